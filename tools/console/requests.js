// How a request appears in lists.
import { call } from "./api.js";
import { isFinalStep, loadCaptions, requestTitle, stepTitle } from "./captions.js";
import { h } from "./dom.js";
import { caption, when } from "./format.js";
import { t, wordsFor } from "./language.js";
import { badge, card, marks, quiet } from "./parts.js";
import { person } from "./people.js";
import { link } from "./router.js";
import { pagedTable } from "./table.js";
import { toneOf } from "./verdicts.js";

/** @import {Tone} from "./parts.js" */
/** @import {Column} from "./table.js" */

const PAGE_SIZE = 25;

/** Ends that tell nothing, such as the ids that modelling tools give to those without a name. */
const PLAIN_END = /^((the)?end|finished|event_|sid-)/i;

/** @type {Record<string, Tone>} */
const TONES = { activated: "info", suspended: "warn", killed: "bad" };

/** @param {string} state */
export function stateName(state) {
    return wordsFor("state", state) ?? state;
}

/**
 * A completed request may have been granted or refused. Where its language has no outcomes, its last step tells.
 * @param {any} request with its captions loaded
 */
export async function withOutcome(request) {
    if (request.state !== "completed" || request.outcome) return request;

    const [last] = request.history ?? (await call("history", { id: request.id, limit: 1 })).history;
    return { ...request, outcome: last && (isFinalStep(request.workflow, last.name) ? last.name : last.status) };
}

/** @param {any} request */
export function stateBadge({ workflow, state, outcome }) {
    if (state === "completed" && outcome && !PLAIN_END.test(outcome))
        return badge(stepTitle(workflow, outcome), toneOf(outcome));
    return badge(wordsFor("outcome", outcome) ?? stateName(state), TONES[state]);
}

/** @param {string | null} due */
export function dueMark(due) {
    if (!due) return null;
    return Date.parse(due) < Date.now()
        ? badge(t("overdue"), "bad")
        : h("span", { class: "quiet" }, t("due"), when(due));
}

/** @param {string | null} status a definition's own word, or a task's */
export function statusName(status) {
    return status && (wordsFor("step", status.toLowerCase()) ?? caption(status));
}

/**
 * The columns that lists choose from.
 * @returns {Record<string, Column<any>>}
 */
export function columns() {
    return {
        title: [
            t("column.request"),
            (row) => [
                marks(
                    h("a", { class: "whole", href: link("request", row.id) }, requestTitle(row)),
                    row.unread && badge(t("unread"), "info"),
                ),
                row["business-key"] && quiet(row["business-key"]),
            ],
        ],
        applicant: [t("column.applicant"), (row) => person(row.initiator)],
        state: [t("column.state"), stateBadge],
        steps: [
            t("column.step"),
            ({ workflow, steps, ended }) =>
                ended
                    ? null
                    : [...new Set(steps.map((/** @type {any} */ step) => stepTitle(workflow, step.name)))].join(
                          t("list.separator"),
                      ),
        ],
        started: [t("column.started"), (row) => when(row.started)],
    };
}

/**
 * A card with the pages of an operation that lists requests.
 * @param {string} operation
 * @param {Record<string, unknown>} members
 * @param {Column<any>[]} shown
 * @param {HTMLElement} otherwise
 */
export async function requestList(operation, members, shown, otherwise) {
    /** @param {unknown} after */
    async function load(after) {
        const page = await call(operation, { ...members, after, limit: PAGE_SIZE });
        const rows = page.instances ?? page.items;
        await loadCaptions(rows);
        return { rows: await Promise.all(rows.map(withOutcome)), next: page.next };
    }
    return card({}, await pagedTable(shown, load, otherwise));
}
