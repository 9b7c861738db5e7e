// The buttons for what the user may do to a request now, and the dialogs behind them. The server says which there are.
import { session } from "./api.js";
import { actionLabel, localized, stepTitle } from "./captions.js";
import { change, commentField } from "./changes.js";
import { h } from "./dom.js";
import { ask } from "./form.js";
import { fieldFor, inputsFrom } from "./inputs.js";
import { t, wordsFor } from "./language.js";
import { button, card } from "./parts.js";
import { personField } from "./people.js";
import { whereToReturn } from "./returning.js";
import { whomToAdd, whomToRemove } from "./signers.js";
import { isRefusal } from "./verdicts.js";

/** @import {Field} from "./fields.js" */
/** @import {Input} from "./inputs.js" */
/**
 * @typedef {{op: string, label: string, inputs: Input[], task: number | null, "task-name": string | null,
 *     action: unknown, transition: string | null}} Offer
 */

/** These have their own places on the page. */
const ELSEWHERE = ["comment", "attach", "mark-read"];

const recipient = () => [personField("to", t("offer.to"))];

/**
 * What an operation needs beyond what its offer says: a field for each member.
 * @type {Record<string, (request: any, offer: Offer) => Field[] | Promise<Field[]>>}
 */
const questions = {
    transfer: recipient,
    delegate: recipient,
    "add-signer": whomToAdd,
    "remove-signer": whomToRemove,
    cc: () => [personField("to", t("offer.to"), "names")],
    return: whereToReturn,
};

/** @param {Offer} offer */
function isDecision({ op }) {
    return op === "do" || op === "complete" || op === "resubmit";
}

/** @param {Offer} offer */
function labelOf(offer) {
    return isDecision(offer) ? actionLabel(offer) : localized(offer);
}

/** @param {any} request @param {Offer} offer */
async function open(request, offer) {
    const { op, task, action, transition, inputs } = offer;
    const asked = (await questions[op]?.(request, offer)) ?? [];
    // Applicants amend what they entered. An approver must not begin from the answers of the one before.
    const earlier = new Map(request.initiator === session?.name ? Object.entries(request.variables) : []);

    ask({
        title: labelOf(offer),
        lead: wordsFor("offer", op),
        fields: [...asked, ...inputs.map((input) => fieldFor(input, earlier.get(input.name))), commentField()],
        submit: labelOf(offer),
        look: isRefusal(offer.label) ? "primary danger" : "primary",
        run(values, key) {
            const answers = Object.fromEntries(asked.map(({ name }) => [name, values[name]]));
            const given = inputs.length > 0 ? inputsFrom(inputs, values) : null;
            const members = {
                id: request.id,
                task,
                action,
                transition,
                ...answers,
                inputs: given,
                comment: values[":comment"],
            };
            return change(op, members, { key, revision: request.revision });
        },
    });
}

/**
 * The first decision that is no refusal stands out, and decisions come first.
 * @param {any} request
 * @param {Offer[]} offers
 */
function buttons(request, offers) {
    const main =
        offers.find((offer) => isDecision(offer) && !isRefusal(offer.label)) ??
        offers.find(({ op }) => op === "claim" || op === "resolve");
    const rank = (/** @type {Offer} */ offer) => (offer === main ? 0 : !isDecision(offer) ? 2 : 1);
    const look = (/** @type {Offer} */ offer) => (offer === main ? "primary" : isRefusal(offer.label) ? "danger" : "");

    return h(
        "div",
        { class: "buttons" },
        [...offers]
            .sort((a, b) => rank(a) - rank(b))
            .map((offer) => button(labelOf(offer), () => open(request, offer), look(offer))),
    );
}

/**
 * Nothing if there is nothing to do. With several tasks, each has a row.
 * @param {any} request
 * @param {Offer[]} all
 */
export function offersCard(request, all) {
    const offers = all.filter(({ op }) => !ELSEWHERE.includes(op));
    const tasks = new Map(offers.flatMap((offer) => (offer.task ? [[offer.task, offer["task-name"]]] : [])));
    if (offers.length === 0) return null;

    const rows = [...tasks.keys(), null].map((task) => {
        const own = offers.filter((offer) => offer.task === task);
        return own.length > 0
            ? [task && h("h3", {}, stepTitle(request.workflow, tasks.get(task) ?? "")), buttons(request, own)]
            : [];
    });
    const isTurn = offers.some((offer) => isDecision(offer) && !isRefusal(offer.label));
    return card(
        { title: t(isTurn ? "offers.turn" : "offers.title"), kind: isTurn ? "turn" : "" },
        tasks.size > 1 ? rows : buttons(request, offers),
    );
}
