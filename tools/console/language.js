// The language of the console's own words: the one chosen before, or else the browser's.
import { english } from "./english.js";
import { chinese } from "./chinese.js";

/** @typedef {keyof typeof english} Key */

export const languages = { en: { name: "English", words: english }, "zh-CN": { name: "简体中文", words: chinese } };

const STORED_AS = "osflow.language";

/** @returns {keyof typeof languages} */
function preferred() {
    const wishes = [localStorage.getItem(STORED_AS) ?? "", ...navigator.languages];
    return wishes
        .find((tag) => /^(en|zh)\b/i.test(tag))
        ?.toLowerCase()
        .startsWith("zh")
        ? "zh-CN"
        : "en";
}

export let language = preferred();
document.documentElement.lang = language;

/** @param {string} tag */
export function chooseLanguage(tag) {
    localStorage.setItem(STORED_AS, tag);
    document.documentElement.lang = language = preferred();
}

/**
 * The words for `key`, with each `{name}` filled in.
 * @param {Key} key
 * @param {Record<string, unknown>} [values]
 */
export function t(key, values = {}) {
    return languages[language].words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ""));
}

/**
 * The words for a name that comes from the server, such as a state or an error's code; undefined if there are none.
 * @param {string} topic @param {string | null | undefined} name @param {Record<string, unknown>} [values]
 */
export function wordsFor(topic, name, values) {
    const key = `${topic}.${name}`;
    return Object.hasOwn(english, key) ? t(/** @type {Key} */ (key), values) : undefined;
}
