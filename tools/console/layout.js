// Where the nodes and edges of a diagram go: in layers from the top down, in the manner of Sugiyama.
// Nodes lie in the even layers. An edge has a bend in each layer that it crosses, and one of those holds its label.

/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {from: number, to: number}} Link between two boxes; the size is its label's */
/** @typedef {{cell: Cell, weight: number}} Tie */
/**
 * @typedef {Size & {x: number, y: number, layer: number, order: number, above: Tie[], below: Tie[]}} Cell x and y are
 *     its middle
 */
/** @typedef {{cells: Cell[], label: Cell, upward: boolean}} Route whose cells go from the top down */

const GAP = 14;
const LAYER_GAP = 23;
const MARGIN = 8;
const ORDERING_SWEEPS = 8;
const PLACING_SWEEPS = 40;
const STRAIGHTNESS = 4;

/**
 * Search depth first from each box in turn.
 * @param {number} count @param {Link[]} links
 * @returns the links that close a loop, and the boxes in an order in which the other links all lead forward
 */
function findLoops(count, links) {
    /** @type {Link[][]} */
    const leaving = Array.from({ length: count }, () => []);
    links.forEach((link) => leaving[link.from].push(link));

    const upward = new Set(),
        entered = new Set(),
        finished = new Set();
    for (let root = 0; root < count; root++) {
        for (const path = entered.has(root) ? [] : [root]; path.length > 0;) {
            const box = path[path.length - 1];
            const link = leaving[box].shift();
            entered.add(box);
            if (!link) finished.add(path.pop());
            else if (!entered.has(link.to)) path.push(link.to);
            else if (!finished.has(link.to)) upward.add(link);
        }
    }
    return { upward, sorted: /** @type {number[]} */ ([...finished].reverse()) };
}

/**
 * Each box goes below all that lead to it; one that nothing leads to, just above what it leads to.
 * @param {number[]} sorted
 * @param {number[][]} spans the upper and the lower box of each link
 */
function assignLayers(sorted, spans) {
    const layers = sorted.map(() => 0);
    /** @type {number[][]} */
    const lower = sorted.map(() => []);
    spans.forEach(([top, bottom]) => lower[top].push(bottom));
    for (const box of sorted) lower[box].forEach((next) => (layers[next] = Math.max(layers[next], layers[box] + 2)));
    for (const box of sorted)
        if (layers[box] === 0 && lower[box].length > 0)
            layers[box] = Math.min(...lower[box].map((next) => layers[next])) - 2;
    return layers;
}

/** @param {Size} size @param {number} layer @returns {Cell} */
function newCell({ width, height }, layer) {
    return { width, height, layer, x: 0, y: 0, order: 0, above: [], below: [] };
}

/** @param {Link} link @param {Cell} top @param {Cell} bottom @param {boolean} upward @returns {Route} */
function newRoute(link, top, bottom, upward) {
    const cells = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) cells.push(newCell({ width: 0, height: 0 }, layer));
    cells.push(bottom);

    const label = Object.assign(cells[upward ? cells.length - 2 : 1], { width: link.width, height: link.height });
    for (let i = 1; i < cells.length; i++) {
        const weight = i > 1 && i < cells.length - 1 ? STRAIGHTNESS : 1;
        cells[i - 1].below.push({ cell: cells[i], weight });
        cells[i].above.push({ cell: cells[i - 1], weight });
    }
    return { cells, label, upward };
}

/** @param {Cell[][]} layers */
function countCrossings(layers) {
    let crossings = 0;
    for (const layer of layers) {
        /** @type {number[]} */
        const earlier = [];
        for (const cell of layer) {
            const ends = cell.below.map((tie) => tie.cell.order);
            for (const end of ends) crossings += earlier.filter((other) => other > end).length;
            earlier.push(...ends);
        }
    }
    return crossings;
}

/** @param {Tie[]} ties @param {"x" | "order"} measure */
function mean(ties, measure) {
    const weight = ties.reduce((sum, tie) => sum + tie.weight, 0);
    return { weight, value: ties.reduce((sum, tie) => sum + tie.weight * tie.cell[measure], 0) / weight };
}

/** @param {Cell[]} layer */
function number(layer) {
    layer.forEach((cell, i) => (cell.order = i));
}

/**
 * Sort each layer by its neighbours in the one before, down and up in turn, and keep the best.
 * @param {Cell[][]} layers
 */
function untangle(layers) {
    let best = layers,
        fewest = Infinity;
    layers.forEach(number);
    for (let sweep = 0; sweep < ORDERING_SWEEPS && fewest > 0; sweep++) {
        const side = sweep % 2 ? "below" : "above";
        /** @param {Cell} cell */
        const wish = (cell) => (cell[side].length > 0 ? mean(cell[side], "order").value : cell.order);
        for (const layer of sweep % 2 ? [...layers].reverse() : layers) number(layer.sort((a, b) => wish(a) - wish(b)));

        const crossings = countCrossings(layers);
        if (crossings < fewest) [best, fewest] = [layers.map((layer) => [...layer]), crossings];
    }
    return best;
}

/**
 * Move the cells as near to their neighbours as they can go: those that would collide move as one block.
 * @param {Cell[]} layer
 */
function settle(layer) {
    /** @type {{value: number, weight: number, cells: Cell[]}[]} */
    const blocks = [];
    const offsets = new Map();
    let used = 0;

    for (const cell of layer) {
        const block = { ...mean([...cell.above, ...cell.below, { cell, weight: 0.01 }], "x"), cells: [cell] };
        offsets.set(cell, used + cell.width / 2);
        used += cell.width + GAP;
        block.value -= offsets.get(cell);
        for (let last; (last = blocks.at(-1)) && last.value > block.value; blocks.pop()) {
            block.value = (block.value * block.weight + last.value * last.weight) / (block.weight + last.weight);
            block.weight += last.weight;
            block.cells = last.cells.concat(block.cells);
        }
        blocks.push(block);
    }
    for (const block of blocks) block.cells.forEach((cell) => (cell.x = block.value + offsets.get(cell)));
}

/**
 * Give each cell its place, and each bend its layer's height.
 * @param {Cell[][]} layers
 * @param {Set<Cell>} boxes
 */
function place(layers, boxes) {
    for (let sweep = 0; sweep < PLACING_SWEEPS; sweep++) (sweep % 2 ? [...layers].reverse() : layers).forEach(settle);

    const cells = layers.flat();
    const left = cells.reduce((least, cell) => Math.min(least, cell.x - cell.width / 2), Infinity) - MARGIN;
    let top = MARGIN,
        right = 0;
    for (const layer of layers) {
        const height = Math.max(0, ...layer.map((cell) => cell.height));
        for (const cell of layer) {
            cell.x -= left;
            cell.y = top + height / 2;
            if (!boxes.has(cell)) cell.height = height;
            right = Math.max(right, cell.x + cell.width / 2);
        }
        top += height + LAYER_GAP;
    }
    return { width: Math.ceil(right + MARGIN), height: Math.ceil(top - LAYER_GAP + MARGIN) };
}

/**
 * @param {Size[]} sizes of the boxes; the first is the start
 * @param {Link[]} links none of which leads from a box to itself
 * @returns a cell for each box and a route for each link, in their order, and the size of it all
 */
export function layOut(sizes, links) {
    const { upward, sorted } = findLoops(sizes.length, links);
    const spans = links.map((link) => (upward.has(link) ? [link.to, link.from] : [link.from, link.to]));
    const boxes = assignLayers(sorted, spans).map((layer, i) => newCell(sizes[i], layer));
    const routes = links.map((link, i) => newRoute(link, boxes[spans[i][0]], boxes[spans[i][1]], upward.has(link)));

    /** @type {Cell[][]} */
    const layers = [];
    for (const cell of [...boxes, ...routes.flatMap((route) => route.cells.slice(1, -1))])
        (layers[cell.layer] ??= []).push(cell);
    return { boxes, routes, ...place(untangle(layers.filter(Boolean)), new Set(boxes)) };
}
