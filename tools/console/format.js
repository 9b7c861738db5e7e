// Times, sizes and values as people read them.
import { h } from "./dom.js";
import { language, t } from "./language.js";

const UNITS = /** @type {const} */ ([
    ["day", 86400e3],
    ["hour", 3600e3],
    ["minute", 60e3],
    ["second", 1e3],
]);
const DAYS_TOLD_RELATIVELY = 7;

/** @param {number} milliseconds */
export function unitOf(milliseconds) {
    return UNITS.find(([, size]) => Math.abs(milliseconds) >= size) ?? UNITS[UNITS.length - 1];
}

/** @param {number} milliseconds */
export function duration(milliseconds, [unit, size] = unitOf(milliseconds)) {
    const amount = milliseconds / size;
    const maximumFractionDigits = amount < 10 && size > 60e3 ? 1 : 0;
    return amount.toLocaleString(language, { style: "unit", unit, unitDisplay: "short", maximumFractionDigits });
}

/** @param {string} time in ISO 8601 */
export function dateAndTime(time) {
    return new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * "3 hours ago" or, further off, the date.
 * @param {string | null | undefined} time
 */
export function when(time) {
    if (!time) return null;
    const offset = Date.parse(time) - Date.now();
    const [unit, size] = unitOf(offset);
    let text = new Intl.RelativeTimeFormat(language).format(Math.round(offset / size), unit);
    if (unit === "second") text = t("time.now");
    if (unit === "day" && Math.abs(offset / size) > DAYS_TOLD_RELATIVELY)
        text = new Date(time).toLocaleDateString(language, { dateStyle: "medium" });
    return h("time", { datetime: time, title: dateAndTime(time) }, text);
}

/** @param {number} bytes */
export function fileSize(bytes) {
    const [unit, size] = bytes >= 1e6 ? ["megabyte", 1e6] : ["kilobyte", 1e3];
    return Math.max(bytes / size, 0.1).toLocaleString(language, { style: "unit", unit, maximumFractionDigits: 1 });
}

/**
 * A name from a definition as a caption: "first_day" becomes "First day".
 * @param {string} name
 */
export function caption(name) {
    return name.replaceAll("_", " ").replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/**
 * A variable's value. A time at midnight in UTC is how a date alone is kept.
 * @param {any} value
 * @returns {string}
 */
export function valueText(value) {
    if (value === null || value === undefined || value === "") return "—";
    if (typeof value === "boolean") return t(value ? "yes" : "no");
    if (typeof value !== "object") return String(value);
    if (Array.isArray(value)) return value.map(valueText).join(t("list.separator"));
    if (value.$time?.endsWith("T00:00:00.000Z"))
        return new Date(value.$time).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" });
    if (value.$time) return dateAndTime(value.$time);
    if (value.$bytes !== undefined) return fileSize(value.$bytes.length / 2);
    return value.$double ?? JSON.stringify(value.$map ?? value);
}
