// Where requests wait, and for how long.
import { call } from "./api.js";
import { loadCaptions, stepTitle, workflowTitle } from "./captions.js";
import { chart, chartLegend } from "./chart.js";
import { h } from "./dom.js";
import { duration } from "./format.js";
import { t } from "./language.js";
import { card, empty, heading, quiet, tile } from "./parts.js";
import { link } from "./router.js";
import { table } from "./table.js";

/** @import {Column} from "./table.js" */
/** @typedef {{workflow: string, name: string, count: number, mean: number, longest: number}} Wait */

const MOST_BARS = 12;

/** @param {Wait[]} waits the longest first @param {number} overdue how many requests are */
function totals(waits, overdue) {
    const figure = (/** @type {string | number} */ value) => h("p", { class: "figure" }, value);

    return h(
        "ul",
        { class: "tiles totals" },
        tile("inbox", quiet(t("waits.count")), figure(waits.reduce((sum, { count }) => sum + count, 0))),
        tile("alert", quiet(t("overdue")), figure(overdue)),
        tile("clock", quiet(t("waits.longest")), figure(duration(waits[0].longest))),
    );
}

/** @param {Wait[]} waits */
function details(waits) {
    /** @type {Column<Wait>[]} */
    const columns = [
        [
            t("waits.step"),
            ({ workflow, name }) =>
                h(
                    "a",
                    { class: "whole", href: link("search", "", { workflow, state: "activated" }) },
                    stepTitle(workflow, name),
                ),
        ],
        [t("workflow"), ({ workflow }) => workflowTitle(workflow)],
        [t("waits.count"), ({ count }) => count],
        [t("waits.typical"), ({ mean }) => duration(mean)],
        [t("waits.longest"), ({ longest }) => duration(longest)],
    ];
    return table(columns, waits);
}

export async function waitsPage() {
    /** @type {{waits: Wait[]}} */
    const { waits } = await call("waits");
    const top = heading(t("page.waits"), t("waits.lead"));
    if (waits.length === 0) return [top, card({}, empty("chart", t("waits.empty"), t("waits.hint")))];

    const [overdue] = await Promise.all([call("count", { where: { overdue: true } }), loadCaptions(waits)]);
    waits.sort((a, b) => b.longest - a.longest);
    const bars = waits.slice(0, MOST_BARS).map(({ workflow, name, mean, longest }) => ({
        label: stepTitle(workflow, name),
        note: workflowTitle(workflow),
        typical: mean,
        longest,
    }));
    return [
        top,
        totals(waits, overdue.count),
        card({ title: t("waits.by-step"), aside: chartLegend() }, chart(bars)),
        card({}, details(waits)),
    ];
}
