// A person's own lists: what waits for them, what they asked for, what they handled and what was copied to them.
import { stepTitle } from "./captions.js";
import { h } from "./dom.js";
import { when } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { empty, heading, marks } from "./parts.js";
import { person } from "./people.js";
import { columns, dueMark, requestList } from "./requests.js";
import { link } from "./router.js";

/** @import {Column} from "./table.js" */

export function newRequestLink() {
    return h("a", { class: "button primary", href: link("new") }, icon("plus"), t("page.new"));
}

export async function inboxPage() {
    const { title, applicant } = columns();
    /** @type {Column<any>[]} */
    const shown = [
        title,
        applicant,
        [t("column.step"), (item) => marks(stepTitle(item.workflow, item.name), dueMark(item.due))],
        [t("column.arrived"), (item) => when(item.since)],
    ];
    return [
        heading(t("page.inbox"), t("inbox.lead")),
        await requestList("inbox", {}, shown, empty("inbox", t("inbox.empty"), t("inbox.hint"))),
    ];
}

export async function minePage() {
    const { title, state, steps, started } = columns();
    const otherwise = empty("file", t("mine.empty"), t("mine.hint"), newRequestLink());
    return [
        heading(t("page.mine"), t("mine.lead")),
        await requestList("mine", { only: "started" }, [title, state, steps, started], otherwise),
    ];
}

export async function handledPage() {
    const otherwise = empty("done", t("handled.empty"), t("handled.hint"));
    return [
        heading(t("page.handled"), t("handled.lead")),
        await requestList("mine", { only: "handled" }, Object.values(columns()), otherwise),
    ];
}

export async function copiesPage() {
    const { title, applicant, state } = columns();
    /** @type {Column<any>[]} */
    const shown = [
        title,
        applicant,
        state,
        [t("column.sender"), (copy) => person(copy.sender)],
        [t("column.arrived"), (copy) => when(copy.sent)],
    ];
    return [
        heading(t("page.copies"), t("copies.lead")),
        await requestList("copies", {}, shown, empty("mail", t("copies.empty"), t("copies.hint"))),
    ];
}
