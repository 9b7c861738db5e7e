// A person's own settings: who stands in for them, their password and their tokens.
import { call, session } from "./api.js";
import { loadCaptions, workflowTitle } from "./captions.js";
import { change, removalButton } from "./changes.js";
import { h } from "./dom.js";
import { ask, complaintAbout, form } from "./form.js";
import { dateAndTime } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { badge, button, card, facts, heading, marks, quiet } from "./parts.js";
import { person, personField, roleName } from "./people.js";
import { table } from "./table.js";
import { tokensCard } from "./tokens.js";

/** @import {Column} from "./table.js" */

async function askForSubstitute() {
    /** @type {{workflows: string[]}} */
    const { workflows } = await call("workflows");
    await loadCaptions(workflows.map((workflow) => ({ workflow })));
    ask({
        title: t("substitutes.add"),
        fields: [
            personField("substitute", t("substitutes.who")),
            { name: "from", label: t("substitutes.from"), type: "time", hint: t("substitutes.from-hint") },
            { name: "until", label: t("substitutes.until"), type: "time", required: true },
            {
                name: "workflow",
                label: t("workflow"),
                type: "choice",
                hint: t("substitutes.workflow-hint"),
                choices: workflows.map((name) => [name, workflowTitle(name)]),
            },
        ],
        submit: t("save"),
        run: (values) => change("set-substitute", values),
    });
}

/** @param {any[]} periods */
function substitutesCard(periods) {
    /** @type {Column<any>[]} */
    const columns = [
        [t("substitutes.who"), ({ substitute }) => person(substitute)],
        [t("substitutes.absent"), ({ user }) => person(user)],
        [t("substitutes.period"), ({ from, until }) => `${dateAndTime(from)} – ${dateAndTime(until)}`],
        [t("workflow"), ({ workflow }) => (workflow ? workflowTitle(workflow) : t("all"))],
        [
            "",
            ({ user, substitute }) =>
                user === session?.name &&
                removalButton(t("remove"), substitute, t("substitutes.remove"), () =>
                    change("remove-substitute", { substitute }),
                ),
        ],
    ];
    const aside = button([icon("plus"), t("substitutes.add")], askForSubstitute, "small");
    return card(
        { title: t("substitutes"), aside },
        quiet(t("substitutes.lead")),
        periods.length > 0 && table(columns, periods),
    );
}

function passwordCard() {
    const sheet = form({
        fields: [
            {
                name: "current",
                label: t("password.current"),
                type: "password",
                required: true,
                autocomplete: "current-password",
            },
            {
                name: "password",
                label: t("password.new"),
                type: "password",
                required: true,
                autocomplete: "new-password",
                hint: t("password.hint"),
            },
            {
                name: "again",
                label: t("password.again"),
                type: "password",
                required: true,
                autocomplete: "new-password",
            },
        ],
        submit: t("password.change"),
        async run({ current, password, again }) {
            if (password !== again) throw complaintAbout("again", t("password.differs"));
            await change("set-password", { user: session?.name, "current-password": current, password }).catch(
                (problem) => {
                    throw problem.code === "forbidden" ? complaintAbout("current", t("password.wrong")) : problem;
                },
            );
        },
    });
    return card({ title: t("password") }, quiet(t("password.lead")), sheet);
}

function accountCard() {
    const groups = session?.groups ?? [];
    return card(
        { title: t("settings.account") },
        facts([
            [t("user.name"), session?.name],
            [t("user.display-name"), session?.["display-name"] ?? "—"],
            [t("user.role"), roleName(session?.role)],
            [t("groups"), groups.length > 0 ? marks(groups.map((group) => badge(group))) : "—"],
        ]),
    );
}

export async function settingsPage() {
    /** @type {{substitutes: any[]}} */
    const { substitutes } = await call("substitutes");
    await loadCaptions(substitutes.filter(({ workflow }) => workflow));
    return [
        heading(t("page.settings")),
        substitutesCard(substitutes),
        h("div", { class: "columns" }, accountCard(), passwordCard()),
        await tokensCard(),
    ];
}
