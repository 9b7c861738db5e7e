// One field of a form: its label, its control, and the place for a complaint.
import { h, uniqueId } from "./dom.js";
import { t } from "./language.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {keyof typeof kinds} [type] text unless given
 * @property {boolean} [required]
 * @property {any} [value] what it starts with
 * @property {[value: unknown, label: string][]} [choices] all that is allowed, or for text some suggestions
 * @property {string} [hint]
 * @property {(value: unknown) => string} [check] what is wrong with a value that is given, or ""
 * @property {string} [autocomplete]
 */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement | HTMLFieldSetElement} Control */
/**
 * @typedef {{control: Control, beside?: Element, read: () => unknown}} Entry `read` gives undefined for none, or throws
 *     a complaint
 */

/** @param {string} type @param {Field} field @param {(text: string) => unknown} convert @returns {Entry} */
function input(type, field, convert, value = field.value) {
    const beside =
        field.choices &&
        h(
            "datalist",
            { id: uniqueId() },
            field.choices.map(([name, label]) => h("option", { value: String(name) }, label)),
        );
    const control = h("input", { type, value, list: beside?.id, autocomplete: field.autocomplete ?? "off" });

    function read() {
        const text = type === "password" ? control.value : control.value.trim();
        if (control.validity.badInput) throw new Error(t("field.incomplete"));
        return text ? convert(text) : undefined;
    }
    return { control, beside, read };
}

/**
 * Full-width digits, which a Chinese keyboard types, count too.
 * @param {Field} field
 * @param {RegExp} form
 * @param {string} complaint
 */
function numeral(field, form, complaint) {
    const entry = input("text", field, (text) => {
        const plain = text.normalize("NFKC").replace("。", ".");
        if (!form.test(plain) || Math.abs(Number(plain)) > Number.MAX_SAFE_INTEGER) throw new Error(complaint);
        return Number(plain);
    });
    entry.control.inputMode = "decimal";
    return entry;
}

/**
 * Several names in one line. Each suggestion completes the last of them.
 * @param {Field} field
 */
function names(field) {
    const entry = input("text", field, (text) =>
        text
            .split(/[,，、;；]/)
            .map((name) => name.trim())
            .filter(Boolean),
    );

    entry.control.addEventListener("input", () => {
        const earlier = /** @type {HTMLInputElement} */ (entry.control).value.match(/^.*[,，、;；]\s*/)?.[0] ?? "";
        entry.beside
            ?.querySelectorAll("option")
            .forEach((option, i) => (option.value = earlier + field.choices?.[i][0]));
    });
    return entry;
}

/**
 * What a control for a local date and time wants.
 * @param {string | undefined} time
 */
function localTime(time) {
    return time && new Date(Date.parse(time) - new Date(time).getTimezoneOffset() * 60e3).toISOString().slice(0, 16);
}

/** @param {Field} field @param {"checkbox" | "radio"} type */
function boxes({ choices = [], value }, type) {
    const name = uniqueId();
    const all = choices.map(([choice]) => h("input", { type, name, checked: [value].flat().includes(choice) }));
    const labels = all.map((box, i) => h("label", { class: "choice" }, box, choices[i][1]));
    return {
        control: h("fieldset", { class: "field" }, labels),
        read: () => choices.filter((_, i) => all[i].checked).map(([choice]) => choice),
    };
}

/** @satisfies {Record<string, (field: any) => Entry>} */
const kinds = {
    text: (field) => input("text", field, String),
    password: (field) => input("password", field, String),
    names,
    number: (field) => numeral(field, /^[-+]?(\d+\.?\d*|\.\d+)$/, t("field.number")),
    integer: (field) => numeral(field, /^[-+]?\d+$/, t("field.integer")),
    date: (field) => input("date", field, String, field.value?.slice(0, 10)),
    time: (field) => input("datetime-local", field, (text) => new Date(text).toISOString(), localTime(field.value)),
    several: (field) => boxes(field, "checkbox"),
    one(field) {
        const { control, read } = boxes(field, "radio");
        return { control, read: () => read()[0] };
    },
    lines({ value }) {
        const control = h("textarea", { rows: 3 }, value);
        return { control, read: () => control.value.trim() || undefined };
    },
    boolean({ value }) {
        const control = h("input", { type: "checkbox", checked: value === true });
        return { control, read: () => control.checked };
    },
    choice(/** @type {{choices: [unknown, string][], value: unknown}} */ { choices, value }) {
        const options = choices.map(([choice, label]) => h("option", { selected: choice === value }, label));
        const control = h("select", {}, h("option"), options);
        return { control, read: () => choices[control.selectedIndex - 1]?.[0] };
    },
    file() {
        const control = h("input", { type: "file" });
        return { control, read: () => control.files?.[0] };
    },
};

/** @param {Field} field @param {Control} control */
function labelled(field, control) {
    const words = [field.label, field.required && h("span", { class: "quiet", "aria-hidden": "true" }, " *")];

    if (control instanceof HTMLFieldSetElement) {
        control.prepend(h("legend", {}, words));
        return control;
    }
    return field.type === "boolean"
        ? h("label", { class: "choice" }, control, field.label)
        : [h("label", { for: control.id }, words), control];
}

/** @param {Field} field */
export function makeField(field) {
    /** @type {Entry} */
    const { control, beside, read } = kinds[field.type ?? "text"](field);
    const hint = field.hint ? h("p", { class: "quiet", id: uniqueId() }, field.hint) : null;
    const complaint = h("p", { class: "complaint", id: uniqueId() });

    Object.assign(control, { id: uniqueId(), name: field.name, ariaRequired: field.required ? "true" : null });
    control.setAttribute("aria-describedby", `${hint?.id ?? ""} ${complaint.id}`.trim());
    return {
        name: field.name,
        element: h("div", { class: "field" }, labelled(field, control), beside, hint, complaint),
        read() {
            const value = read();
            if (field.required && (value === undefined || (Array.isArray(value) && value.length === 0)))
                throw new Error(t("field.required"));
            const flaw = value !== undefined && field.check?.(value);
            if (flaw) throw new Error(flaw);
            return value;
        },
        /** @param {string} text "" for none */
        complain(text) {
            complaint.textContent = text;
            control.ariaInvalid = text ? "true" : null;
        },
    };
}
