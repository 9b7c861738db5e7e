// Asking for a change and making it, after which the page is read again.
import { call, Problem } from "./api.js";
import { ask } from "./form.js";
import { t } from "./language.js";
import { button, notify } from "./parts.js";
import { refresh } from "./router.js";

/** @import {Child} from "./dom.js" */
/** @import {Guards} from "./api.js" */
/** @import {Field} from "./fields.js" */

/**
 * A refusal may mean that the page is stale, so it is read again then too.
 * @param {string} operation
 * @param {Record<string, unknown>} members
 * @param {Guards} [guards]
 * @param {Blob} [upload]
 */
export async function change(operation, members, guards, upload) {
    try {
        await call(operation, members, guards, upload);
    } catch (error) {
        if (error instanceof Problem && ["conflict", "invalid-action", "invalid-state"].includes(error.code)) refresh();
        throw error;
    }
    notify(t("done"));
    refresh();
}

/**
 * What people write beside a decision. No declared input can have its name.
 * @type {(required?: boolean) => Field}
 */
export const commentField = (required = false) => ({ name: ":comment", label: t("comment"), type: "lines", required });

/**
 * A small button for what cannot be undone, which asks first.
 * @param {string} label
 * @param {string} subject
 * @param {string} warning
 * @param {(key: string) => Promise<unknown>} run
 * @param {Child} [face]
 */
export function removalButton(label, subject, warning, run, face = label) {
    const title = t("labelled", { label, value: subject });
    return button(
        face,
        () => ask({ title, lead: warning, submit: label, look: "primary danger", run: (_, key) => run(key) }),
        "small danger",
        title,
    );
}
