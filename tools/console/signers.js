// Countersigning: who signs at the current steps and how they have voted, and the questions for changing who does.
import { call, session } from "./api.js";
import { stepTitle } from "./captions.js";
import { h } from "./dom.js";
import { t, wordsFor } from "./language.js";
import { badge, card, marks, quiet } from "./parts.js";
import { fullName, person, personField } from "./people.js";

/** @import {Field} from "./fields.js" */
/** @import {Tone} from "./parts.js" */

/** @type {Record<string, Tone>} */
const TONES = { open: "warn", approved: "good", rejected: "bad" };

/** @param {any} signer */
function row({ signer, state, "added-by": addedBy }) {
    return h(
        "li",
        {},
        marks(person(signer), addedBy && quiet(t("signers.added-by", { name: fullName(addedBy) }))),
        badge(wordsFor("signer", state) ?? state, TONES[state]),
    );
}

/** @param {string} workflow @param {{ballots: any[], signers: any[]}} reply of the operation `signers` */
export function signerCards(workflow, { ballots, signers }) {
    return ballots.map(({ step, order, veto, needed, yes }) =>
        card(
            {
                title: t("labelled", { label: t("signers"), value: stepTitle(workflow, step) }),
                aside: badge(t("signers.tally", { yes, needed }), "info"),
            },
            h("ul", { class: "rows" }, signers.filter((signer) => signer.step === step).map(row)),
            quiet([wordsFor("signers", order), veto && t("signers.veto")].filter(Boolean).join(" ")),
        ),
    );
}

/** @returns {Field[]} */
export function whomToAdd() {
    const places = /** @type {const} */ (["beside", "before", "after"]);
    return [
        personField("signer", t("signers.who")),
        {
            name: "place",
            label: t("signers.place"),
            type: "one",
            value: places[0],
            choices: places.map((place) => [place, t(`signers.${place}`)]),
        },
    ];
}

/** @param {{id: number}} request @returns {Promise<Field[]>} */
export async function whomToRemove({ id }) {
    /** @type {{signers: any[]}} */
    const { signers } = await call("signers", { id });
    const own = signers.filter(
        (signer) => signer["added-by"] === session?.name && ["open", "waiting"].includes(signer.state),
    );
    return [
        {
            name: "signer",
            label: t("signers.who"),
            type: "one",
            required: true,
            value: own[0]?.signer,
            choices: own.map(({ signer }) => [signer, fullName(signer)]),
        },
    ];
}
