// Forms, by themselves or in a dialog. A form is sent once at a time, and shows each complaint beside its field.
import { newKey, Problem } from "./api.js";
import { fill, h, uniqueId } from "./dom.js";
import { makeField } from "./fields.js";
import { t } from "./language.js";
import { banner, button } from "./parts.js";

/** @import {Child} from "./dom.js" */
/** @import {Field} from "./fields.js" */
/**
 * @typedef {object} Form
 * @property {Field[]} [fields]
 * @property {string} submit the button's words
 * @property {string} [look] the button's classes
 * @property {(values: Record<string, any>, key: string) => unknown} run `key` is the same each time that this form is
 *     sent
 */

/**
 * Refuse what is in a field, as a validator would.
 * @param {string} field
 * @param {string} message
 */
export function complaintAbout(field, message) {
    return new Problem(422, { code: "invalid-input", fields: [{ field, message }] });
}

/** @param {unknown} error */
export function problemBanner(error) {
    const detail = error instanceof Problem && error.detail;
    return banner("bad", /** @type {Error} */ (error).message, detail && h("p", { class: "quiet" }, detail));
}

/** @param {ReturnType<typeof makeField>[]} fields */
function readAll(fields) {
    const values = [],
        complaints = [];

    for (const { name, read } of fields) {
        try {
            values.push([name, read()]);
        } catch (error) {
            complaints.push({ field: name, message: /** @type {Error} */ (error).message });
        }
    }
    if (complaints.length > 0) throw new Problem(422, { fields: complaints });
    return Object.fromEntries(values);
}

/**
 * Put each complaint beside its field.
 * @param {ReturnType<typeof makeField>[]} fields
 * @param {unknown} error
 * @returns what is left to say
 */
function distribute(fields, error) {
    const complaints = error instanceof Problem ? error.fields : [];
    const strays = complaints.filter(({ field }) => !fields.some(({ name }) => name === field));

    for (const { name, complain } of fields)
        complain(
            complaints.flatMap(({ field, message }) => (field === name ? [message] : [])).join(t("list.separator")),
        );
    if (complaints.length === 0) return problemBanner(error);
    return strays.map(({ field, message }) => banner("bad", field ? `${field}: ${message}` : message));
}

/** @param {Form} about @param {Child[]} otherButtons */
export function form({ fields: wanted = [], submit, look = "primary", run }, ...otherButtons) {
    const fields = wanted.map(makeField);
    const alert = h("div", { role: "alert", class: "stack", hidden: true });
    const buttons = h(
        "div",
        { class: "buttons" },
        h("button", { type: "submit", class: look }, submit),
        ...otherButtons,
    );
    const element = h(
        "form",
        { novalidate: true, onsubmit: send },
        fields.map((field) => field.element),
        alert,
        buttons,
    );
    const key = newKey();

    /** @param {Event} event */
    async function send(event) {
        event.preventDefault();
        if (element.ariaBusy) return;
        element.ariaBusy = "true";
        alert.hidden = true;
        fields.forEach((field) => field.complain(""));
        try {
            await run(readAll(fields), key);
        } catch (error) {
            fill(alert, distribute(fields, error));
            alert.hidden = !alert.hasChildNodes();
            /** @type {HTMLElement | null} */ (
                element.querySelector("fieldset[aria-invalid] input, [aria-invalid]:not(fieldset)")
            )?.focus();
        } finally {
            element.ariaBusy = null;
        }
    }
    return element;
}

/**
 * Show `content` above the page until it calls `close`, or the user presses Escape.
 * @param {string} title
 * @param {(close: () => void) => Child} content
 */
export function dialog(title, content) {
    const name = h("h2", { id: uniqueId() }, title);
    const element = h("dialog", { "aria-labelledby": name.id });

    element.addEventListener("close", () => element.remove());
    fill(
        element,
        name,
        h(
            "div",
            { class: "stack" },
            content(() => element.close()),
        ),
    );
    document.body.append(element);
    element.showModal();
}

/**
 * A form in a dialog, which closes when the form has succeeded.
 * @param {Form & {title: string, lead?: string}} about
 */
export function ask(about) {
    dialog(about.title, (close) => [
        about.lead && h("p", {}, about.lead),
        form(
            { ...about, run: (values, key) => Promise.resolve(about.run(values, key)).then(close) },
            button(t("dismiss"), close),
        ),
    ]);
}
