// Finding any request. The filters are kept in the address, so that a search can be bookmarked and gone back to.
import { call } from "./api.js";
import { loadCaptions, workflowTitle } from "./captions.js";
import { h } from "./dom.js";
import { form } from "./form.js";
import { t } from "./language.js";
import { card, empty, heading } from "./parts.js";
import { columns, requestList, stateName } from "./requests.js";
import { go, link } from "./router.js";

/** @import {Field} from "./fields.js" */
/** @import {Place} from "./router.js" */

/**
 * The start of a day here, or of one so many days later.
 * @param {string} date
 */
function midnight(date, later = 0) {
    const day = new Date(`${date}T00:00`);
    day.setDate(day.getDate() + later);
    return day.toJSON() ?? date;
}

/**
 * The query's test for each filter.
 * @type {Record<string, (text: string) => object>}
 */
const tests = {
    key: (text) => ({
        any: [{ "business-key": text }, ...(/^#?\d{1,15}$/.test(text) ? [{ id: Number(text.replace("#", "")) }] : [])],
    }),
    workflow: (workflow) => ({ workflow }),
    state: (state) => (state === "overdue" ? { overdue: true } : { state }),
    applicant: (initiator) => ({ initiator }),
    holder: (name) => ({ any: [{ "step.owner": name }, { "task.user": name }, { "task.group": name }] }),
    from: (date) => ({ started: { ge: midnight(date) } }),
    until: (date) => ({ started: { lt: midnight(date, 1) } }),
};

/** @param {string[]} workflows @returns {Field[]} */
function filters(workflows) {
    /** @type {[string, string][]} */
    const states = ["activated", "suspended", "completed", "killed"].map((state) => [state, stateName(state)]);
    return [
        { name: "key", label: t("search.key") },
        {
            name: "workflow",
            label: t("workflow"),
            type: "choice",
            choices: workflows.map((name) => [name, workflowTitle(name)]),
        },
        { name: "state", label: t("column.state"), type: "choice", choices: [...states, ["overdue", t("overdue")]] },
        { name: "applicant", label: t("column.applicant") },
        { name: "holder", label: t("search.holder") },
        { name: "from", label: t("search.from"), type: "date" },
        { name: "until", label: t("search.until"), type: "date" },
    ];
}

/** @param {Place} place */
export async function searchPage({ query }) {
    const all = Object.entries(tests).flatMap(([name, test]) => (query.get(name) ? [test(query.get(name) ?? "")] : []));
    const [{ workflows }, found] = await Promise.all([
        call("workflows"),
        requestList(
            "query",
            { where: all.length > 0 ? { all } : null, descending: true },
            Object.values(columns()),
            empty("search", t("search.empty"), t("search.hint")),
        ),
    ]);
    await loadCaptions(workflows.map((/** @type {string} */ workflow) => ({ workflow })));

    const sheet = form(
        {
            fields: filters(workflows).map((field) => ({ ...field, value: query.get(field.name) })),
            submit: t("page.search"),
            run: (values) => go(link("search", "", values)),
        },
        all.length > 0 && h("a", { class: "button", href: link("search") }, t("search.clear")),
    );
    sheet.classList.add("filters");
    return [heading(t("page.search"), t("search.lead")), card({}, sheet), found];
}
