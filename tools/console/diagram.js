// A workflow's diagram as SVG, with an instance's path and position.
import { call } from "./api.js";
import { actionTitle, stepTitle } from "./captions.js";
import { h, svg } from "./dom.js";
import { t } from "./language.js";
import { layOut } from "./layout.js";
import { letter, typeset } from "./lettering.js";

/** @import {Cell, Route} from "./layout.js" */
/** @import {Block} from "./lettering.js" */
/**
 * @typedef {{id: number, parent: number | null, key: string | null, name: string | null, shape: string, mark: string |
 *     null, label: string[]}} GraphNode
 */
/**
 * @typedef {{from: number, to: number, label: string[], automatic?: boolean, taken?: boolean, nests?: boolean}}
 *     GraphEdge
 */
/** @typedef {{nodes: GraphNode[], edges: GraphEdge[]}} Graph */
/** @typedef {{node: GraphNode, text: Block, width: number, height: number, loop?: GraphEdge, loopText: Block}} Shape */

const NODE_ROOM = 132;
const LABEL_ROOM = 96;
const DOT = 16;
const POINT = 12; // of a gateway's sides
const LOOP = 22;
const ARROW = 7;
const PORT_GAP = 22;
const SMALLEST_SCALE = 0.72;

/** @param {GraphEdge | undefined} edge */
function edgeText(edge) {
    return typeset(
        (edge?.label ?? []).map((text) => ({ text, size: 11.5, weight: 400 })),
        LABEL_ROOM,
    );
}

/** @param {GraphNode} node @param {Graph} graph @returns {Shape} */
function shapeOf(node, graph) {
    const [title, ...details] = node.label;
    const isMinor = node.shape === "note" || node.shape === "diamond";
    const text = typeset(
        [
            { text: title, size: isMinor ? 11.5 : 13, weight: isMinor ? 400 : 600 },
            ...details.map((detail) => ({ text: detail, size: 11.5, weight: 400 })),
        ],
        NODE_ROOM,
    );
    const loop = graph.edges.find((edge) => edge.from === node.id && edge.to === node.id);
    const size = isMinor
        ? { width: text.width + 2 * POINT + 8, height: text.height + 12 }
        : { width: Math.max(text.width + 26, 84), height: text.height + 20 };
    return {
        node,
        text,
        loop,
        loopText: edgeText(loop),
        ...(text.lines.length > 0 ? size : { width: DOT, height: DOT }),
    };
}

/** @param {string} title */
function noteTitle(title) {
    return t(title === "from" ? "diagram.from" : title === "to" ? "diagram.to" : "diagram.anywhere");
}

/**
 * A loop takes room on both sides, which keeps its node in the middle of its cell.
 * @param {Shape} shape
 */
function roomFor({ width, height, loop, loopText }) {
    return loop
        ? { width: width + 2 * (LOOP + loopText.width + 6), height: Math.max(height, loopText.height) }
        : { width, height };
}

/**
 * What stands for a nest's frame: a line to each node in it that no other there leads to.
 * @param {Graph} graph
 * @returns {GraphEdge[]}
 */
function nestEdges({ nodes, edges }) {
    const parents = new Map(nodes.map((node) => [node.id, node.parent]));
    const reached = new Set(
        edges.filter(({ from, to }) => from !== to && parents.get(from) === parents.get(to)).map(({ to }) => to),
    );
    return nodes.flatMap(({ id, parent }) =>
        parent === null || reached.has(id) ? [] : [{ from: parent, to: id, label: [], nests: true }],
    );
}

/** @param {Shape} shape @param {Cell} cell */
function drawOutline({ node, width, height }, { x, y }) {
    const left = x - width / 2,
        top = y - height / 2;

    if (node.shape === "start" || node.shape === "end") return svg("circle", { cx: x, cy: y, r: DOT / 2 - 1 });
    if (node.shape === "diamond")
        return svg("path", {
            d: `M${left} ${y}L${left + POINT} ${top}h${width - 2 * POINT}L${left + width} ${y}l${-POINT} ${height / 2}H${left + POINT}z`,
        });
    return svg("rect", {
        x: left,
        y: top,
        width,
        height,
        rx: node.shape === "event" || node.shape === "last-box" ? Math.min(height / 2, 20) : 8,
    });
}

/** @param {GraphEdge} edge @param {string} line @param {string} head @param {SVGElement[]} label */
function drawArrow(edge, line, head, label) {
    const kinds = ["edge", edge.taken && "taken", edge.automatic && "automatic", edge.nests && "nests"];
    return svg(
        "g",
        { class: kinds.filter(Boolean).join(" ") },
        svg("path", { class: "line", d: line }),
        svg("path", { class: "head", d: head }),
        label,
    );
}

/** @param {Shape} shape @param {Cell} cell */
function drawLoop({ loop, loopText, width }, { x, y }) {
    const side = x + width / 2;
    const label = letter(loopText, { x: side + LOOP + 4 + loopText.width / 2, y });
    return (
        loop &&
        drawArrow(
            loop,
            `M${side} ${y - 7}h12a7 7 0 0 1 0 14H${side + ARROW}`,
            `M${side} ${y + 7}l${ARROW} -4v8z`,
            label,
        )
    );
}

/**
 * Where an edge meets a node: the edges of a side are spread along it, in the order of where they go.
 * @param {Shape} shape
 * @param {Cell} cell
 * @param {"above" | "below"} side
 * @param {Cell} next
 */
function port(shape, cell, side, next) {
    const others = cell[side].map((tie) => tie.cell).sort((a, b) => a.x - b.x);
    const gap = Math.min(PORT_GAP, Math.max(shape.width - 3 * POINT, 0) / Math.max(others.length - 1, 1));
    return {
        x: cell.x + (others.indexOf(next) - (others.length - 1) / 2) * gap,
        y: cell.y + (side === "below" ? shape.height : -shape.height) / 2,
    };
}

/**
 * A smooth path that never swings out beyond its points, and is vertical at its ends.
 * @param {{x: number, y: number}[]} points
 */
function curveThrough(points) {
    const leans = points.slice(1).map((next, i) => (next.x - points[i].x) / (next.y - points[i].y));
    const lean = (/** @type {number} */ i) => (leans[i - 1] * leans[i] > 0 ? 2 / (1 / leans[i - 1] + 1 / leans[i]) : 0);

    return points
        .map(({ x, y }, i) => {
            if (i === 0) return `M${x} ${y}`;
            const last = points[i - 1];
            const reach = (y - last.y) / 2.5;
            return `C${last.x + lean(i - 1) * reach} ${last.y + reach} ${x - lean(i) * reach} ${y - reach} ${x} ${y}`;
        })
        .join("");
}

/** @param {GraphEdge} edge @param {Block} text @param {Route} route @param {Map<Cell, Shape>} shapes */
function drawEdge(edge, text, { cells, label, upward }, shapes) {
    const [first, ...bends] = upward ? [...cells].reverse() : cells;
    const last = /** @type {Cell} */ (bends.pop());
    const down = upward ? -1 : 1;
    const start = port(/** @type {Shape} */ (shapes.get(first)), first, upward ? "above" : "below", bends[0]);
    const tip = port(
        /** @type {Shape} */ (shapes.get(last)),
        last,
        upward ? "below" : "above",
        bends[bends.length - 1],
    );

    // It goes straight through a layer of nodes, so that it touches none.
    const stops = bends.flatMap(({ x, y, height, layer }) =>
        layer % 2
            ? [{ x, y }]
            : [
                  { x, y: y - (down * height) / 2 },
                  { x, y: y + (down * height) / 2 },
              ],
    );
    const line = curveThrough([start, ...stops, { x: tip.x, y: tip.y - down * ARROW }]);

    const backing = svg("rect", {
        x: label.x - text.width / 2 - 4,
        y: label.y - text.height / 2,
        width: text.width + 8,
        height: text.height,
        rx: 5,
    });
    return drawArrow(
        edge,
        line,
        `M${tip.x} ${tip.y}l-4 ${-down * ARROW}h8z`,
        text.lines.length > 0 ? [backing, ...letter(text, label)] : [],
    );
}

/** @param {Graph} graph */
function draw(graph) {
    const shapes = graph.nodes.map((node) => shapeOf(node, graph));
    const places = new Map(graph.nodes.map((node, i) => [node.id, i]));
    const edges = [...graph.edges.filter((edge) => edge.from !== edge.to), ...nestEdges(graph)];
    const texts = edges.map(edgeText);
    const links = edges.map((edge, i) => ({
        from: places.get(edge.from) ?? 0,
        to: places.get(edge.to) ?? 0,
        width: texts[i].width + 4,
        height: texts[i].height,
    }));
    const { boxes, routes, width, height } = layOut(shapes.map(roomFor), links);
    const shapeAt = new Map(boxes.map((cell, i) => [cell, shapes[i]]));

    const current = graph.nodes.filter((node) => node.mark === "current").map((node) => node.label[0]);
    const description =
        current.length > 0 ? t("diagram.at", { steps: current.join(t("list.separator")) }) : t("diagram");
    const picture = svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": description },
        edges.map((edge, i) => drawEdge(edge, texts[i], routes[i], shapeAt)),
        shapes.map((shape, i) => drawLoop(shape, boxes[i])),
        shapes.map((shape, i) =>
            svg(
                "g",
                { class: `node ${shape.node.shape} ${shape.node.mark ?? ""}` },
                drawOutline(shape, boxes[i]),
                letter(shape.text, boxes[i]),
            ),
        ),
    );
    picture.style.minWidth = `${width * SMALLEST_SCALE}px`;
    return picture;
}

/**
 * Put the labels into the user's language. Who has a step is said elsewhere on the page.
 * @param {string} workflow
 * @param {Graph} graph
 * @returns {Graph}
 */
function translate(workflow, { nodes, edges }) {
    // A note lists steps by their numbers, so the steps then keep theirs.
    const isNumbered = nodes.some(({ shape, label }) => shape === "note" && label.length > 1);
    /** @param {GraphNode} node */
    const labelOf = ({ shape, name, label: [title, ...rest] }) =>
        shape === "note" ? [noteTitle(title), ...rest] : [isNumbered ? title : stepTitle(workflow, name || title)];

    // A fork whose branches are under way is not where people would say that the request is.
    /** @param {GraphNode} node */
    const markOf = ({ id, shape, mark }) =>
        shape === "diamond" && edges.some(({ from, taken }) => taken && from === id) ? "passed" : mark;

    return {
        nodes: nodes.map((node) => ({ ...node, label: labelOf(node), mark: markOf(node) })),
        edges: edges.map((edge) => ({ ...edge, label: edge.label.map((name) => actionTitle(workflow, name)) })),
    };
}

/**
 * It shrinks a little to fit, and beyond that scrolls, starting where the instance is.
 * @param {string} workflow @param {Graph} graph
 */
export function diagram(workflow, graph) {
    const picture = draw(translate(workflow, graph));
    const frame = h("div", { class: "diagram", tabindex: 0, role: "group", "aria-label": t("diagram") }, picture);
    const shown = new ResizeObserver(() => {
        const focus = (picture.querySelector(".current") ?? picture.querySelector(".node"))?.getBoundingClientRect();
        const view = frame.getBoundingClientRect();
        if (focus) frame.scrollLeft += focus.x + focus.width / 2 - view.x - view.width / 2;
        shown.disconnect();
    });
    shown.observe(frame);
    return frame;
}

/** @param {{id: string} | {workflow: string}} subject an instance or a workflow @returns {Promise<Graph>} */
export async function readGraph(subject) {
    const reply = await call("id" in subject ? "graph-instance" : "graph-workflow", { ...subject, format: "json" });
    return JSON.parse(reply.diagram);
}

export function legend() {
    return h(
        "p",
        { class: "legend" },
        h("span", { class: "passed" }, t("diagram.passed")),
        h("span", { class: "current" }, t("diagram.current")),
    );
}
