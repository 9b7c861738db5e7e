// The definitions: all of them with their state, or one with its diagram and versions.
import { call, Problem } from "./api.js";
import { forgetCaptions, loadCaptions, workflowTitle } from "./captions.js";
import { change, removalButton } from "./changes.js";
import { diagram, readGraph } from "./diagram.js";
import { h } from "./dom.js";
import { save } from "./files.js";
import { when } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { badge, banner, button, card, empty, facts, heading, marks, quiet } from "./parts.js";
import { go, link, refresh } from "./router.js";
import { table } from "./table.js";
import { askForDefinition } from "./upload.js";

/** @import {Place} from "./router.js" */
/** @import {Column} from "./table.js" */
/** @typedef {{version: number, deployed: string | null}} Version */
/**
 * @typedef {{workflow: string, language: string | null, version: number | null, file: string | null, versions:
 *     Version[], error: string | null}} Definition
 */

/** @type {Record<string, string>} */
const LANGUAGES = { osworkflow: "OSWorkflow", jpdl3: "jPDL 3", jpdl4: "jPDL 4", bpmn: "BPMN 2.0" };

/** @param {Definition} definition */
function languageOf({ language }) {
    return language && (LANGUAGES[language] ?? language);
}

/** @param {Definition} definition */
function health({ error, version }) {
    if (!error) return badge(t("workflows.good"), "good");
    return version ? badge(t("workflows.stale"), "warn") : badge(t("workflows.broken"), "bad");
}

/** A definition that does not load fails this, and the list then says why. */
async function reload() {
    forgetCaptions();
    await change("reload", {}).catch((problem) => {
        refresh();
        throw problem;
    });
}

/** @param {string} [workflow] */
function uploadButton(workflow) {
    return button([icon("upload"), t("upload")], () => askForDefinition(workflow), "primary");
}

/** @param {Definition[]} definitions */
function list(definitions) {
    /** @type {Column<Definition>[]} */
    const columns = [
        [
            t("workflow"),
            (row) => [
                h("a", { class: "whole", href: link("workflows", row.workflow) }, workflowTitle(row.workflow)),
                quiet(row.workflow),
            ],
        ],
        [t("workflows.language"), languageOf],
        [t("workflows.version"), ({ version }) => version],
        [t("column.state"), (row) => h("div", {}, health(row), row.error && h("p", {}, h("code", {}, row.error)))],
    ];
    return [
        heading(t("page.workflows"), t("workflows.lead"), button(t("workflows.reload"), reload), uploadButton()),
        card(
            {},
            definitions.length > 0
                ? table(columns, definitions)
                : empty("flow", t("workflows.empty"), t("workflows.hint")),
        ),
    ];
}

/**
 * Only a version that was deployed can be fetched or removed.
 * @param {Definition} definition
 * @param {Version} row
 */
function versionRow({ workflow, version: serving }, { version, deployed }) {
    const name = t("workflows.version-name", { version });
    const download = async () => {
        const [{ source }, { deployments }] = await Promise.all([
            call("deployed-source", { workflow, version }),
            call("deployments", { workflow }),
        ]);
        save(
            deployments.find((/** @type {Version} */ row) => row.version === version)?.file ?? `${workflow}.xml`,
            source,
        );
    };
    const undeploy = async () => {
        await call("undeploy", { workflow, version });
        forgetCaptions();
        go(link("workflows"));
    };
    return h(
        "li",
        {},
        h("div", {}, marks(name, version === serving && badge(t("workflows.serving"), "info")), quiet(when(deployed))),
        deployed &&
            h(
                "div",
                { class: "buttons" },
                button(t("workflows.download"), download, "small"),
                removalButton(t("remove"), name, t("workflows.undeploy"), undeploy),
            ),
    );
}

/** @param {Definition} definition */
async function single(definition) {
    const { workflow, version, versions, file, error } = definition;
    const [graph] = await Promise.all([version ? readGraph({ workflow }) : null, loadCaptions([definition])]);
    const about = facts([
        [t("workflows.name"), workflow],
        [t("workflows.language"), languageOf(definition) ?? "—"],
        [t("file"), file ?? "—"],
    ]);
    const history =
        versions.length > 0 &&
        card(
            { title: t("workflows.versions") },
            h(
                "ul",
                { class: "rows" },
                versions.map((row) => versionRow(definition, row)),
            ),
        );

    return [
        heading(
            [workflowTitle(workflow), " ", health(definition)],
            null,
            h("a", { class: "button", href: link("search", "", { workflow }) }, t("workflows.requests")),
            uploadButton(workflow),
        ),
        error && banner("bad", error),
        h(
            "div",
            { class: "columns" },
            h("div", { class: "stack" }, card({}, about), history),
            graph && card({ title: t("diagram") }, diagram(workflow, graph)),
        ),
    ];
}

/** @param {Place} place */
export async function workflowsPage({ subject }) {
    /** @type {{definitions: Definition[]}} */
    const { definitions } = await call("definitions");
    if (!subject) return loadCaptions(definitions).then(() => list(definitions));

    const definition = definitions.find(({ workflow }) => workflow === subject);
    if (!definition) throw new Problem(404, { code: "not-found" });
    return single(definition);
}
