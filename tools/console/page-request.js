// One request: its data, where it is, what has happened, and what the user may do.
import { call, isAdministrator } from "./api.js";
import { describeVariables, loadCaptions, requestTitle, stepTitle } from "./captions.js";
import { change, commentField } from "./changes.js";
import { diagram, legend, readGraph } from "./diagram.js";
import { h } from "./dom.js";
import { save } from "./files.js";
import { ask, form } from "./form.js";
import { dateAndTime, fileSize, when } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { offersCard } from "./offers.js";
import { banner, button, card, facts, heading, marks, quiet } from "./parts.js";
import { fullName, person } from "./people.js";
import { dueMark, stateBadge, withOutcome } from "./requests.js";
import { link } from "./router.js";
import { signerCards } from "./signers.js";
import { readTimeline, timeline } from "./timeline.js";

/** @import {Offer} from "./offers.js" */
/** @import {Leaf} from "./dom.js" */

/**
 * An administrator may stop a request, for a while or for good.
 * @param {any} request
 */
function stateButtons({ id, state, revision, ended }) {
    const next = /** @type {const} */ ([state === "suspended" ? "activated" : "suspended", "killed"]);

    return (isAdministrator() && !ended ? next : []).map((wanted) => {
        const label = t(`set-state.${wanted}`);
        /** @param {any} values @param {string} key */
        const run = (values, key) =>
            change("set-state", { id, state: wanted, comment: values[":comment"] }, { key, revision });
        const look = wanted === "killed" ? "primary danger" : "primary";
        return button(
            label,
            () =>
                ask({
                    title: label,
                    lead: t(`set-state.${wanted}.lead`),
                    fields: [commentField()],
                    submit: label,
                    look,
                    run,
                }),
            "small",
        );
    });
}

/** @param {number} id */
function requestLink(id) {
    return h("a", { href: link("request", id) }, `#${id}`);
}

/** @param {any} request */
function dataCard({ workflow, variables, initiator, parent, children, "business-key": key }) {
    const isInHeading = (/** @type {[string, unknown]} */ [name, value]) =>
        /^(applicant|initiator)$/.test(name) && value === initiator;
    const pairs = describeVariables(
        workflow,
        Object.fromEntries(Object.entries(variables).filter((variable) => !isInHeading(variable))),
    );
    const related = [parent, ...children].filter(Boolean).map(requestLink);

    return card(
        { title: t("request.data") },
        pairs.length > 0
            ? facts(key ? [[t("business-key"), key], ...pairs] : pairs)
            : quiet(key ?? t("request.no-data")),
        related.length > 0 && quiet(marks(t("request.related"), related)),
    );
}

/** @param {any} work a task or a step */
function holders({ assignee, owner, candidates = [] }) {
    return (assignee ?? owner) ? [assignee ?? owner] : candidates;
}

/**
 * The open tasks or, where there are none, the current steps; those of one name together. A task of a called workflow
 * is done on the page of its own request, so it leads there.
 * @param {any} request
 */
function waitingCard({ id, workflow, tasks, steps, ended }) {
    /** @type {any[]} */
    const open = tasks.length > 0 ? tasks : steps;
    const rows = [...new Set(open.map(({ name }) => name))].map((name) => {
        const alike = open.filter((work) => work.name === name);
        const called = [...new Set(alike.map(({ instance }) => instance ?? id))].filter((other) => other !== id);
        const title = marks(
            h("h3", {}, stepTitle(workflow, name ?? "")),
            called.map(requestLink),
            dueMark(alike[0].due),
        );
        return h(
            "li",
            {},
            h("div", {}, title, quiet(t("request.arrived"), when(alike[0].started))),
            marks(alike.flatMap(holders).map(person)),
        );
    });
    return !ended && rows.length > 0 && card({ title: t("request.waiting") }, h("ul", { class: "rows" }, rows));
}

/** @param {number} id */
function askForFile(id) {
    ask({
        title: t("attach"),
        fields: [{ name: "file", label: t("file"), type: "file", required: true }],
        submit: t("attach"),
        run: ({ file }, key) => change("attach", { id, name: file.name, type: file.type || null }, { key }, file),
    });
}

/** @param {number} id @param {any[]} attachments @param {boolean} mayAttach */
function attachmentsCard(id, attachments, mayAttach) {
    const rows = attachments.map(({ attachment, name, size, caller }) =>
        h(
            "li",
            {},
            button(name, async () => save(name, await call("download", { id, attachment })), "link"),
            quiet([fullName(caller), fileSize(size)].filter(Boolean).join(" · ")),
        ),
    );
    const aside = mayAttach && button([icon("clip"), t("attach")], () => askForFile(id), "small");
    return (
        (mayAttach || rows.length > 0) &&
        card({ title: t("request.attachments"), aside }, rows.length > 0 && h("ul", { class: "rows" }, rows))
    );
}

/** @param {number} id */
function commentForm(id) {
    return form({
        fields: [{ ...commentField(), label: t("request.add-comment") }],
        submit: t("request.send-comment"),
        look: "small",
        run: ({ ":comment": text }, key) => text && change("comment", { id, text }, { key }),
    });
}

/** @param {{subject: string}} place @returns {Promise<Leaf[]>} */
export async function requestPage({ subject: id }, marksRead = true) {
    // First, so that its revision, which guards every change, is not newer than anything else on the page.
    const request = await call("show", { id });
    const [{ offers }, events, { attachments }, signing, graph] = await Promise.all([
        call("offers", { id }),
        readTimeline(id),
        call("attachments", { id }),
        call("signers", { id }),
        readGraph({ id }),
        loadCaptions([request]),
    ]);
    const mayDo = (/** @type {string} */ op) => offers.some((/** @type {Offer} */ offer) => offer.op === op);
    const failures = request.jobs.filter((/** @type {any} */ job) => job.parked);

    // Opening a copy is reading it. That counts as a change, so the page begins again from the new revision.
    if (mayDo("mark-read") && marksRead) {
        await call("mark-read", { id });
        return requestPage({ subject: id }, false);
    }

    return [
        heading(
            [requestTitle(request), " ", stateBadge(await withOutcome(request))],
            marks(person(request.initiator), h("span", {}, request.initiator && "· ", dateAndTime(request.started))),
            ...stateButtons(request),
        ),
        failures.length > 0 &&
            banner(
                "warn",
                t("request.stuck"),
                " ",
                isAdministrator() && h("a", { href: link("jobs") }, t("page.jobs")),
            ),
        offersCard(request, offers),
        h(
            "div",
            { class: "columns" },
            h(
                "div",
                { class: "stack" },
                dataCard(request),
                attachmentsCard(request.id, attachments, mayDo("attach")),
                card(
                    { title: t("request.history") },
                    timeline(request.id, events, graph),
                    mayDo("comment") && commentForm(request.id),
                ),
            ),
            h(
                "div",
                { class: "stack" },
                waitingCard(request),
                signerCards(request.workflow, signing),
                card({ title: t("diagram"), aside: legend() }, diagram(request.workflow, graph)),
            ),
        ),
    ];
}
