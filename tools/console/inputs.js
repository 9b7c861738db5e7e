// From the inputs that a definition declares to the fields of a form, and back.
import { localized } from "./captions.js";
import { t } from "./language.js";
import { personField } from "./people.js";

/** @import {Field} from "./fields.js" */
/**
 * @typedef {{name: string, type: string, required: boolean, label: string, min: any, max: any, default: any,
 *     choices: {value: string}[]}} Input
 */

/** @type {Record<string, Field["type"]>} */
const FIELD_TYPES = {
    "long-text": "lines",
    integer: "integer",
    number: "number",
    boolean: "boolean",
    date: "date",
};

/** @param {Input} input */
function hintFor({ type, min, max }) {
    if (min === null && max === null) return undefined;

    const range = t(min === null ? "hint.most" : max === null ? "hint.least" : "hint.between", { min, max });
    return type.endsWith("text") ? t("hint.characters", { range }) : range;
}

/** @param {Input} input @param {any} value */
function isInRange({ type, min, max }, value) {
    const measure = type.endsWith("text") ? [...value].length : value;
    return (min === null || measure >= min) && (max === null || measure <= max);
}

/** @param {Input} input @returns {Field} */
function plainField(input) {
    const { name, type, required } = input;
    const label = localized(input);

    if (type === "user" || type === "users") return personField(name, label, type === "user" ? "text" : "names");
    if (type === "choice")
        return { name, label, type, choices: input.choices.map((choice) => [choice.value, localized(choice)]) };
    // A box left empty by oversight would say no.
    if (type === "boolean" && required)
        return {
            name,
            label,
            type: "one",
            choices: [
                [true, t("yes")],
                [false, t("no")],
            ],
        };

    const range = hintFor(input);
    const check = (/** @type {unknown} */ value) => (isInRange(input, value) ? "" : t("field.range", { range }));
    return { name, label, type: FIELD_TYPES[type], hint: range, check };
}

/** @param {Input} input @param {any} [value] what the instance has under that name @returns {Field} */
export function fieldFor(input, value) {
    const shown = Array.isArray(value) ? value.join(", ") : typeof value === "object" ? value?.$time : value;
    return { ...plainField(input), required: input.required, value: shown ?? input.default ?? undefined };
}

/**
 * Where a definition names no type, text counts as a number or a boolean if that loses nothing.
 * @param {unknown} text
 */
function guess(text) {
    if (text === "true" || text === "false") return text === "true";
    return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

/**
 * The declared inputs among a form's values.
 * @param {Input[]} inputs
 * @param {Record<string, unknown>} values
 */
export function inputsFrom(inputs, values) {
    return Object.fromEntries(
        inputs.map(({ name, type }) => [name, type === "any" ? guess(values[name]) : values[name]]),
    );
}
