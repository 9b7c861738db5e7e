// Showing and choosing people.
import { call, session } from "./api.js";
import { h } from "./dom.js";
import { t, wordsFor } from "./language.js";

/** @import {Field} from "./fields.js" */

/**
 * Full names by user name. It holds one page of the users; the others are shown, and typed, by their user names.
 * @type {Map<string, string | null>}
 */
let colleagues = new Map();

export async function loadPeople() {
    /** @type {{users: {name: string, "display-name": string | null}[]}} */
    const { users } = await call("colleagues");
    colleagues = new Map(users.map((user) => [user.name, user["display-name"]]));
}

/** @param {string} name */
export function fullName(name) {
    return colleagues.get(name) || name;
}

/**
 * A name beside a disc with its initial, in a colour that follows from it.
 * @param {string | null | undefined} name
 */
export function person(name) {
    if (!name) return null;
    const element = h(
        "span",
        { class: "person", title: name, "data-initial": [...fullName(name)][0].toUpperCase() },
        fullName(name),
    );
    element.style.setProperty(
        "--hue",
        String([...name].reduce((hue, letter) => (hue * 53 + letter.charCodeAt(0) * 7) % 360, 0)),
    );
    return element;
}

/**
 * A field for somebody's user name, or for several, which suggests the colleagues.
 * @param {string} name
 * @param {string} label
 * @param {"text" | "names"} [type]
 * @returns {Field}
 */
export function personField(name, label, type = "text") {
    const others = [...colleagues].filter(([user]) => user !== session?.name);
    const hint = t(type === "text" ? "hint.user" : "hint.users");
    return { name, label, type, hint, required: true, choices: others.map(([user, shown]) => [user, shown ?? ""]) };
}

/** @param {string[]} names */
export function fullNames(names) {
    return names.map(fullName).join(t("list.separator"));
}

/** @param {string | null | undefined} role */
export function roleName(role) {
    return wordsFor("role", role) ?? role ?? "—";
}
