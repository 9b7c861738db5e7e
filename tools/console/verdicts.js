// Whether a definition's own word says yes or no. That only chooses a colour, never what happens.

/** @import {Tone} from "./parts.js" */

const NO = /^(reject|refus|den[yi]|declin|disapprov|veto|cancel|not? )|拒绝|驳回|不同意|[不未]通过|否决|撤销|取消/i;
const YES = /^(approv|accept|grant|agree)|同意|通过|批准/i;

/** @param {string} word */
export function isRefusal(word) {
    return NO.test(word);
}

/** @param {string} word @returns {Tone} */
export function toneOf(word) {
    return isRefusal(word) ? "bad" : YES.test(word) ? "good" : "";
}
