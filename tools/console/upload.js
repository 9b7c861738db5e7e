// Deploying a definition: the file is checked first, and what the linter finds is shown before anything changes.
import { call } from "./api.js";
import { forgetCaptions } from "./captions.js";
import { h } from "./dom.js";
import { readAsHex } from "./files.js";
import { ask, dialog, form } from "./form.js";
import { t, wordsFor } from "./language.js";
import { badge, banner, button, notify } from "./parts.js";
import { go, link } from "./router.js";

/** @import {Tone} from "./parts.js" */
/** @typedef {{line: number | null, kind: string, message: string}} Finding */

/** @type {Record<string, Tone>} */
const TONES = { fault: "bad", warning: "warn", need: "info" };

/** @param {Finding} finding */
function row({ line, kind, message }) {
    return h(
        "li",
        {},
        badge(wordsFor("finding", kind) ?? kind, TONES[kind]),
        h("p", { class: "written" }, line ? t("upload.line", { line, message }) : message),
    );
}

/** @param {{file: string, hex: string}} source @param {string | undefined} workflow @param {Finding[]} findings */
function review(source, workflow, findings) {
    const isFaulty = findings.some(({ kind }) => kind === "fault");

    async function deploy() {
        const deployed = await call("deploy-source", { ...source, workflow });
        forgetCaptions();
        notify(t("upload.done", deployed));
        go(link("workflows", deployed.workflow));
    }
    dialog(source.file, (close) => [
        isFaulty
            ? banner("bad", t("upload.faulty"))
            : findings.length > 0
              ? banner("warn", t("upload.doubtful"))
              : banner("good", t("upload.clean")),
        findings.length > 0 && h("ul", { class: "rows findings" }, findings.map(row)),
        isFaulty
            ? h("div", { class: "buttons" }, button(t("close"), close))
            : form({ submit: t("upload.deploy"), run: () => deploy().then(close) }, button(t("dismiss"), close)),
    ]);
}

/** @param {string} [workflow] of which this is to be a new version */
export function askForDefinition(workflow) {
    ask({
        title: t("upload"),
        fields: [
            { name: "file", label: t("file"), type: "file", required: true, hint: t("upload.file-hint") },
            { name: "workflow", label: t("workflows.name"), value: workflow, hint: t("upload.name-hint") },
        ],
        submit: t("upload.check"),
        async run(values) {
            const source = { file: values.file.name, hex: await readAsHex(values.file) };
            review(source, values.workflow, (await call("check-source", source)).findings);
        },
    });
}
