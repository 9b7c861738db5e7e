// Tokens for the HTTP API: a person's own or, for an administrator, everybody's and those of applications.
import { call, isAdministrator } from "./api.js";
import { change, removalButton } from "./changes.js";
import { h } from "./dom.js";
import { ask, dialog } from "./form.js";
import { when } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { badge, banner, button, card, quiet } from "./parts.js";
import { person } from "./people.js";
import { refresh } from "./router.js";
import { table } from "./table.js";

/** @import {Field} from "./fields.js" */
/** @import {Column} from "./table.js" */

/** @param {{name: string, secret: string}} token */
function showSecret({ name, secret }) {
    const text = h("input", { readonly: true, value: secret, "aria-label": t("tokens.secret") });

    text.addEventListener("focus", () => text.select());
    dialog(name, (close) => [
        banner("warn", t("tokens.once")),
        text,
        h("div", { class: "buttons" }, button(t("close"), close)),
    ]);
}

function askForToken() {
    /** @type {Field[]} */
    const fields = [
        { name: "name", label: t("tokens.name"), required: true },
        { name: "days", label: t("tokens.days"), type: "integer", hint: t("tokens.days-hint") },
    ];
    if (isAdministrator()) fields.push({ name: "application", label: t("tokens.application"), type: "boolean" });
    ask({
        title: t("tokens.add"),
        fields,
        submit: t("tokens.add"),
        async run(values) {
            showSecret(await call("create-token", values));
            refresh();
        },
    });
}

export async function tokensCard() {
    const { tokens } = await call("tokens");
    /** @type {Column<any>[]} */
    const columns = [
        [t("tokens.name"), ({ name }) => name],
        [t("tokens.holder"), ({ user }) => person(user) ?? badge(t("role.application"), "warn")],
        [t("tokens.created"), ({ created }) => when(created)],
        [t("tokens.expires"), ({ expires }) => when(expires) ?? t("tokens.never")],
        [
            "",
            ({ name, token }) =>
                removalButton(t("tokens.revoke"), name, t("tokens.revoke-lead"), () =>
                    change("revoke-token", { token }),
                ),
        ],
    ];
    const aside = button([icon("plus"), t("tokens.add")], askForToken, "small");
    return card({ title: t("tokens"), aside }, quiet(t("tokens.lead")), tokens.length > 0 && table(columns, tokens));
}
