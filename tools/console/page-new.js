// Starting a request: choosing what for, and filling in its form.
import { call, Problem } from "./api.js";
import { actionLabel, loadCaptions, workflowTitle } from "./captions.js";
import { diagram, readGraph } from "./diagram.js";
import { h } from "./dom.js";
import { form } from "./form.js";
import { fieldFor, inputsFrom } from "./inputs.js";
import { t } from "./language.js";
import { card, empty, heading, notify, quiet, tile } from "./parts.js";
import { go, link } from "./router.js";

/** @import {Input} from "./inputs.js" */
/** @import {Place} from "./router.js" */
/** @typedef {{workflow: string, action: string | number | null, label: string, inputs: Input[]}} Start */

/** @param {Start[]} starts */
function choices(starts) {
    const tiles = starts.map((start) => {
        const href = link("new", start.workflow, { action: String(start.action ?? "") });
        const hasSiblings = starts.some((other) => other !== start && other.workflow === start.workflow);
        return tile(
            "file",
            h("a", { class: "whole", href }, workflowTitle(start.workflow)),
            hasSiblings && quiet(actionLabel(start)),
        );
    });
    return [
        heading(t("page.new"), t("new.lead")),
        tiles.length > 0 ? h("ul", { class: "tiles" }, tiles) : card({}, empty("file", t("new.empty"), t("new.hint"))),
    ];
}

/** @param {Start} start */
async function application(start) {
    const { workflow, action, inputs } = start;
    const [graph] = await Promise.all([readGraph({ workflow }), loadCaptions([start])]);
    const sheet = form(
        {
            fields: inputs.map((input) => fieldFor(input)),
            submit: t("new.submit"),
            async run(values, key) {
                const { id } = await call(
                    "initialize",
                    { workflow, action, inputs: inputsFrom(inputs, values) },
                    { key },
                );
                notify(t("new.done"));
                go(link("request", id));
            },
        },
        h("a", { class: "button", href: link("new") }, t("back")),
    );
    return [
        heading(workflowTitle(workflow), t("new.form-lead")),
        h(
            "div",
            { class: "columns" },
            card({ title: t("request.data") }, inputs.length === 0 && quiet(t("new.no-inputs")), sheet),
            card({ title: t("diagram") }, diagram(workflow, graph)),
        ),
    ];
}

/** @param {Place} place */
export async function newPage({ subject, query }) {
    /** @type {{starts: Start[]}} */
    const { starts } = await call("startable");
    if (!subject) return loadCaptions(starts).then(() => choices(starts));

    const start = starts.find(
        ({ workflow, action }) =>
            workflow === subject && (!query.has("action") || query.get("action") === String(action)),
    );
    if (!start) throw new Problem(404, { code: "not-found" });
    return application(start);
}
