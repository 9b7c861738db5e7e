// Text in SVG, which does not wrap by itself. It is measured in the page's font, so Chinese gets the room it needs.
import { svg } from "./dom.js";

/** @typedef {{text: string, size: number, weight: number}} Line */
/** @typedef {{lines: Line[], width: number, height: number}} Block */

const LEADING = 1.35;
const MOST_LINES = 4;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {string} text @param {number} room */
function wrap(text, room) {
    const fits = (/** @type {string} */ line) => ruler.measureText(line.trim()).width <= room;
    const pieces = [...words.segment(text.replace(/\s+/g, " "))].flatMap(({ segment }) =>
        fits(segment) ? [segment] : [...segment],
    );
    const lines = [""];

    for (const piece of pieces) {
        if (fits(lines[lines.length - 1] + piece) || /^[,.:;)\]，。、：；）]$/.test(piece))
            lines[lines.length - 1] += piece;
        else if (lines.length < MOST_LINES) lines.push(piece);
        else return [...lines.slice(0, -1), `${lines.at(-1)}…`];
    }
    return lines;
}

/**
 * Wrap each paragraph to `room`.
 * @param {Line[]} paragraphs
 * @param {number} room
 * @returns {Block}
 */
export function typeset(paragraphs, room) {
    const family = getComputedStyle(document.body).fontFamily;
    /** @type {Block} */
    const block = { lines: [], width: 0, height: 0 };

    for (const paragraph of paragraphs.filter(({ text }) => text.trim())) {
        ruler.font = `${paragraph.weight} ${paragraph.size}px ${family}`;
        for (const text of wrap(paragraph.text, room).map((line) => line.trim())) {
            block.lines.push({ ...paragraph, text });
            block.width = Math.max(block.width, ruler.measureText(text).width);
            block.height += paragraph.size * LEADING;
        }
    }
    return block;
}

/**
 * The lines of `block`, centred on a point.
 * @param {Block} block
 * @param {{x: number, y: number}} middle
 */
export function letter(block, { x, y }) {
    let bottom = y - block.height / 2;

    return block.lines.map(({ text, size, weight }) => {
        bottom += size * LEADING;
        return svg("text", { x, y: bottom - (size * LEADING) / 2, "font-size": size, "font-weight": weight }, text);
    });
}
