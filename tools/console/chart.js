// A bar chart of waiting times, as SVG. It is as wide as its place, and each label stands above its bar.
import { h, svg } from "./dom.js";
import { duration, unitOf } from "./format.js";
import { t } from "./language.js";

/** @typedef {{label: string, note: string, typical: number, longest: number}} Bar in milliseconds */

const ROW = 50;
const BAR = 16;
const AXIS = 22;
const MOST_INTERVALS = 4;

/**
 * Round marks in one unit, of which the last is not below `greatest`.
 * @param {number} greatest
 */
function scaleFor(greatest) {
    const unit = unitOf(greatest);
    const least = Math.max(greatest / unit[1] / MOST_INTERVALS, 1);
    const magnitude = 10 ** Math.floor(Math.log10(least));
    const step = unit[1] * magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= least) ?? 10);
    const ticks = Array.from({ length: Math.max(Math.ceil(greatest / step), 1) + 1 }, (_, i) => i * step);
    return { unit, ticks, end: ticks[ticks.length - 1] };
}

/** @param {Bar[]} bars */
export function chart(bars) {
    const { unit, ticks, end } = scaleFor(Math.max(...bars.map((bar) => bar.longest)));
    const share = (/** @type {number} */ time) => `${(100 * time) / end}%`;
    const bottom = bars.length * ROW;

    const grid = ticks.map((tick) => [
        svg("line", { x1: share(tick), x2: share(tick), y1: 0, y2: bottom }),
        svg(
            "text",
            {
                class: "scale",
                x: share(tick),
                y: bottom + AXIS / 2,
                "text-anchor": tick === 0 ? "start" : tick === end ? "end" : "middle",
            },
            duration(tick, unit),
        ),
    ]);
    const rows = bars.map(({ label, note, typical, longest }, i) => {
        const place = { y: i * ROW + 22, height: BAR, rx: 3 };
        return [
            svg("text", { x: 6, y: i * ROW + 10 }, label, svg("tspan", { dx: 8 }, note)),
            svg("rect", { ...place, class: "longest", width: share(Math.max(longest, end / 200)) }),
            svg("rect", { ...place, class: "typical", width: share(Math.max(typical, end / 200)) }),
        ];
    });
    return h(
        "div",
        { class: "chart" },
        svg("svg", { height: bottom + AXIS, role: "img", "aria-label": t("waits.chart") }, grid, rows),
    );
}

export function chartLegend() {
    return h(
        "p",
        { class: "legend" },
        h("span", { class: "typical" }, t("waits.typical")),
        h("span", {}, t("waits.longest")),
    );
}
