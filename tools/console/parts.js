// The small pieces that pages share.
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Child} from "./dom.js" */
/** @import {IconName} from "./icons.js" */
/** @typedef {"" | "info" | "good" | "warn" | "bad"} Tone */

const NOTICE_MILLISECONDS = 5000;

/**
 * A page's title, which takes the focus when the page opens.
 * @param {Child} title
 * @param {Child} [lead]
 * @param {Child[]} buttons
 */
export function heading(title, lead, ...buttons) {
    return h(
        "header",
        { class: "heading" },
        h("div", {}, h("h1", { tabindex: -1 }, title), lead && h("p", {}, lead)),
        buttons.length > 0 && h("div", { class: "buttons" }, ...buttons),
    );
}

/** @param {{title?: string, aside?: Child, kind?: string}} about @param {Child[]} children */
export function card({ title, aside, kind = "" }, ...children) {
    return h(
        "section",
        { class: `card ${kind}`, "aria-label": title },
        title && h("header", {}, h("h2", {}, title), aside),
        ...children,
    );
}

/** @param {string} text @param {Tone} [tone] */
export function badge(text, tone = "") {
    return h("span", { class: `badge ${tone}` }, text);
}

/** @param {Child[]} children */
export function marks(...children) {
    return h("span", { class: "marks" }, ...children);
}

/** @param {Child[]} children */
export function quiet(...children) {
    return h("p", { class: "quiet" }, ...children);
}

/** @param {Tone} tone @param {Child[]} children */
export function banner(tone, ...children) {
    return h(
        "div",
        { class: `banner ${tone}` },
        icon(tone === "good" ? "done" : "alert"),
        h("div", { class: "written" }, ...children),
    );
}

/**
 * What stands where there is nothing to list.
 * @param {IconName} picture
 * @param {string} title
 * @param {string} [hint]
 * @param {Child} [next]
 */
export function empty(picture, title, hint, next) {
    return h("div", { class: "empty" }, icon(picture), h("p", {}, title), hint && quiet(hint), next);
}

/** @param {[string, Child][]} pairs */
export function facts(pairs) {
    return h(
        "dl",
        { class: "facts" },
        pairs.map(([name, value]) => [h("dt", {}, name), h("dd", { class: "written" }, value)]),
    );
}

/** @param {IconName} picture @param {Child[]} children */
export function tile(picture, ...children) {
    return h("li", { class: "card tile" }, icon(picture), h("div", {}, ...children));
}

/**
 * Say something briefly, also to a screen reader.
 * @param {string} text
 */
export function notify(text) {
    const notice = h("p", {}, text);
    document.getElementById("notices")?.replaceChildren(notice);
    setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

/**
 * A button that ignores presses while its work goes on, and says so if the work fails.
 * @param {Child} label
 * @param {() => unknown} work
 * @param {string} [kind] its classes
 * @param {string} [name] for a screen reader, if the label says too little
 */
export function button(label, work, kind = "", name = undefined) {
    const element = h("button", { type: "button", class: kind, "aria-label": name }, label);
    element.addEventListener("click", async () => {
        if (element.ariaBusy) return;
        element.ariaBusy = "true";
        try {
            await work();
        } catch (error) {
            notify(/** @type {Error} */ (error).message);
        } finally {
            element.ariaBusy = null;
        }
    });
    return element;
}
