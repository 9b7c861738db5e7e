// What a definition calls itself, its steps, its actions and its inputs, in the user's language where it says so.
import { call } from "./api.js";
import { caption, valueText } from "./format.js";
import { language, t, wordsFor } from "./language.js";
import { fullNames } from "./people.js";

/** @import {Input} from "./inputs.js" */
/** @typedef {{name: string, label: string, "label-zh"?: string, isFinal?: boolean}} Named */
/** @typedef {{title: Named, steps: Named[], actions: Named[], inputs: Input[]}} Captions */

/** The task that the engine gives the applicant of a returned request. */
const AMEND = "Amend";

/** @type {Map<string, Captions | null>} */
const known = new Map();

/**
 * A member such as `label`, or its Chinese `label-zh`.
 * @param {Record<string, any>} row
 * @returns {string}
 */
export function localized(row, member = "label") {
    return (language === "zh-CN" && row[`${member}-zh`]) || caption(row[member] ?? "");
}

/**
 * A part of BPMN goes by its id, and has its name as a meta.
 * @param {{name: string, meta: Record<string, string>, actions?: unknown[]}} part @returns {Named}
 */
function named({ name, meta, actions }) {
    return {
        name,
        label: meta.title ?? meta.name ?? name,
        "label-zh": meta["title.zh"],
        isFinal: actions?.length === 0,
    };
}

/** @param {string} workflow @returns {Promise<Captions>} */
async function read(workflow) {
    const described = await call("describe", { workflow });
    /** @type {any[]} */
    const steps = described.steps;
    const actions = [
        ...described["initial-actions"],
        ...steps.flatMap((step) => step.actions),
        ...described["global-actions"],
    ];
    const inputs = [described, ...actions, ...steps].flatMap((part) => part.inputs);

    return {
        title: named({ name: workflow, meta: described.meta }),
        steps: steps.map(named),
        actions: actions.map(named),
        inputs,
    };
}

/**
 * Fetch those of these workflows, once. One that is gone or broken keeps its plain names.
 * @param {{workflow: string}[]} rows
 */
export async function loadCaptions(rows) {
    const missing = new Set(rows.map(({ workflow }) => workflow).filter((workflow) => !known.get(workflow)));
    await Promise.all(
        [...missing].map(async (workflow) => known.set(workflow, await read(workflow).catch(() => null))),
    );
}

export function forgetCaptions() {
    known.clear();
}

/** @param {string} workflow */
export function workflowTitle(workflow) {
    return localized(known.get(workflow)?.title ?? { label: workflow });
}

/** @param {{workflow: string, id: number}} request */
export function requestTitle({ workflow, id }) {
    return t("request.title", { workflow: workflowTitle(workflow), id });
}

/** @param {string} workflow @param {string} name */
export function stepTitle(workflow, name) {
    const label = name === AMEND ? t("return.amend") : name;
    return localized(known.get(workflow)?.steps.find((step) => step.name === name) ?? { label });
}

/**
 * Whether no action leaves the step.
 * @param {string} workflow
 * @param {string} name
 */
export function isFinalStep(workflow, name) {
    return Boolean(known.get(workflow)?.steps.some((step) => step.name === name && step.isFinal));
}

/**
 * The commonest actions have words of ours, for definitions that give none.
 * @param {{label: string, "label-zh"?: string | null}} action
 */
export function actionLabel(action) {
    return action["label-zh"]
        ? localized(action)
        : (wordsFor("action", action.label.toLowerCase()) ?? localized(action));
}

/** @param {string} workflow @param {string} name */
export function actionTitle(workflow, name) {
    return actionLabel(known.get(workflow)?.actions.find((action) => action.name === name) ?? { label: name });
}

/** @param {Input | undefined} input @param {any} value */
function inputText(input, value) {
    const choice = input?.choices.find((offered) => offered.value === value);

    if (choice) return localized(choice);
    if (input?.type.startsWith("user") && value) return fullNames([value].flat().map(String));
    return valueText(
        input?.type === "date" && /^\d{4}-\d\d-\d\d$/.test(value) ? { $time: `${value}T00:00:00.000Z` } : value,
    );
}

/** @param {string} name @param {any} value */
function isTally(name, value) {
    return name === "tally" && Array.isArray(value?.approvers);
}

/**
 * Variables as labels and values, those of the declared inputs first. The signers' tally is there for conditions.
 * @param {string} workflow
 * @param {Record<string, unknown>} variables
 * @returns {[string, string][]}
 */
export function describeVariables(workflow, variables) {
    const inputs = known.get(workflow)?.inputs ?? [];
    const names = new Set([...inputs.map(({ name }) => name), ...Object.keys(variables)]);

    return [...names]
        .filter((name) => Object.hasOwn(variables, name) && !isTally(name, variables[name]))
        .map((name) => {
            const input = inputs.find((declared) => declared.name === name);
            return [input ? localized(input) : caption(name), inputText(input, variables[name])];
        });
}
