// All that has happened to a request, newest first.
import { call } from "./api.js";
import { actionTitle, describeVariables, stepTitle } from "./captions.js";
import { h } from "./dom.js";
import { duration, when } from "./format.js";
import { icon } from "./icons.js";
import { t, wordsFor } from "./language.js";
import { badge, quiet } from "./parts.js";
import { fullName, fullNames } from "./people.js";
import { stateName, statusName } from "./requests.js";
import { withMore } from "./table.js";
import { isRefusal, toneOf } from "./verdicts.js";

/** @import {Graph} from "./diagram.js" */
/** @import {IconName} from "./icons.js" */
/** @import {Tone} from "./parts.js" */

const PAGE_SIZE = 50;

/** @type {Record<string, [IconName, Tone]>} */
const LOOKS = {
    started: ["plus", "info"],
    route: ["back", "warn"],
    copy: ["mail", ""],
    comment: ["comment", ""],
    attachment: ["clip", ""],
    variables: ["edit", ""],
    state: ["clock", "warn"],
    ended: ["flag", "info"],
};

/**
 * The people who got a copy, the version that the request moved to, or where it was returned to.
 * @param {any} event
 */
function recipients({ workflow, details: { to, applicant } }) {
    if (Array.isArray(to)) return fullNames(to);
    if (typeof to === "number") return to;
    return applicant ? t("return.applicant") : stepTitle(workflow, to ?? "");
}

/** @param {any} event */
function isStay({ kind }) {
    return kind === "step" || kind === "task";
}

/**
 * Passing a gateway, a start or an end is for the diagram to show, and a step that had tasks is told by those.
 * @param {any[]} events @param {Graph} graph
 */
function worthTelling(events, graph) {
    const passages = graph.nodes.filter(({ shape }) => shape !== "box").flatMap(({ name, key }) => [name, key]);
    const untold = new Set([
        ...passages,
        ...events.filter(({ kind }) => kind === "task").map(({ activity }) => activity),
    ]);
    const told = new Set(events.filter(({ kind }) => kind !== "step").map(({ time, comment }) => `${time} ${comment}`));
    const addsSomething = (/** @type {any} */ { time, comment, changes }) =>
        changes.length > 0 || (comment && !told.has(`${time} ${comment}`));

    // A return or the like has its own line. Beside it, a task that it ended would read as a cancelled request.
    const routed = new Set(events.filter(({ kind }) => kind === "route").map(({ time }) => time));
    const isSideEffect = (/** @type {any} */ { kind, time, status, action, changes }) =>
        kind === "task" && routed.has(time) && (status === "cancelled" || action === "resubmit") && !changes.length;

    // BPMN's history has an activity's id where the others have its name.
    const titles = new Map(graph.nodes.map(({ key, name }) => [key, name]));

    return events
        .filter((event) => !isSideEffect(event))
        .filter((event) => event.kind !== "step" || !untold.has(event.activity) || addsSomething(event))
        .map((event) => ({ ...event, activity: titles.get(event.activity) ?? event.activity }));
}

/** @param {any} event @returns {[IconName, Tone]} */
function lookOf(event) {
    if (!isStay(event)) return LOOKS[event.kind] ?? ["arrow", ""];
    if (!event.action) return ["arrow", ""];
    return isRefusal(event.action) ? ["close", "bad"] : ["check", toneOf(event.action) || "info"];
}

/** @param {any} event */
function sentence(event) {
    const { workflow, kind, action } = event;
    const step = stepTitle(workflow, event.name ?? event.activity ?? "");

    if (isStay(event)) {
        const outcome = action ? actionTitle(workflow, action) : (statusName(event.status) ?? t("event.passed"));
        return badge(outcome, toneOf(action ?? ""));
    }

    if (kind === "ended" && event.caller) return t("event.ended-by");

    const values = {
        step,
        name: event.name,
        owner: fullName(event.owner),
        to: recipients(event),
        state: stateName(event.status),
    };
    return (
        wordsFor("event", `${kind}.${action}`, values) ??
        wordsFor("event", kind, values) ??
        [kind, action].filter(Boolean).join(": ")
    );
}

/**
 * What a request began with is shown as its data, and not here again.
 * @param {any} event
 */
function changes({ workflow, kind, changes: all }) {
    const shown = kind === "started" ? [] : all.filter((/** @type {any} */ change) => !change.local);
    const variables = Object.fromEntries(
        shown.map((/** @type {any} */ { name, value, size }) => [name, size ? "…" : value]),
    );
    return describeVariables(workflow, variables).map(([label, value]) => quiet(t("labelled", { label, value })));
}

/** @param {any} event */
function item(event) {
    const [picture, tone] = lookOf(event);
    const place = isStay(event) && stepTitle(event.workflow, event.name ?? event.activity ?? "");
    const took = event.duration >= 60e3 && t("event.took", { time: duration(event.duration) });

    return h(
        "li",
        {},
        h("span", { class: `dot ${tone}` }, icon(picture)),
        h(
            "div",
            {},
            h(
                "div",
                { class: "what" },
                h(
                    "p",
                    {},
                    event.caller && [h("b", { title: event.caller }, fullName(event.caller)), " "],
                    sentence(event),
                ),
                when(event.time),
            ),
            (place || took) && quiet([place, took].filter(Boolean).join(" · ")),
            changes(event),
            event.comment && h("blockquote", { class: "written" }, event.comment),
        ),
    );
}

/** @param {number | string} id @param {unknown} [before] */
export function readTimeline(id, before) {
    return call("timeline", { id, before, limit: PAGE_SIZE });
}

/** @param {number} id @param {any} first the page from readTimeline() @param {Graph} graph */
export function timeline(id, first, graph) {
    const list = h("ol", { class: "timeline" }, worthTelling(first.events, graph).map(item));

    return withMore(list, list, first["next-before"], async (before) => {
        const page = await readTimeline(id, before);
        return { items: worthTelling(page.events, graph).map(item), next: page["next-before"] };
    });
}
