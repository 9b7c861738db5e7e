// Users and groups.
import { call, callForAll, session } from "./api.js";
import { change, removalButton } from "./changes.js";
import { h } from "./dom.js";
import { ask, complaintAbout } from "./form.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { badge, button, card, heading, marks, notify, quiet } from "./parts.js";
import { loadPeople, person, roleName } from "./people.js";
import { refresh } from "./router.js";
import { pagedTable } from "./table.js";

/** @import {Field} from "./fields.js" */
/** @import {Column} from "./table.js" */
/**
 * @typedef {{name: string, email: string | null, "display-name": string | null, role: string, groups: string[]}} User
 */

const PAGE_SIZE = 25;
const ROLES = ["user", "administrator"];
const SHORTEST_PASSWORD = 10;

/**
 * People change their own password in the settings, and nobody their own role.
 * @param {User | null} user
 * @param {string[]} groups
 */
function userFields(user, groups) {
    const isSelf = user?.name === session?.name;
    /** @type {(Field | false)[]} */
    const fields = [
        !user && { name: "name", label: t("user.name"), required: true },
        { name: "display-name", label: t("user.display-name"), value: user?.["display-name"] },
        { name: "email", label: t("user.email"), value: user?.email },
        !isSelf && {
            name: "password",
            label: t(user ? "password.new" : "password"),
            type: "password",
            autocomplete: "new-password",
            hint: t(user ? "users.password-kept" : "password.hint"),
        },
        !isSelf && {
            name: "role",
            label: t("user.role"),
            type: "one",
            value: user?.role ?? "user",
            choices: ROLES.map((role) => [role, roleName(role)]),
        },
        groups.length > 0 && {
            name: "groups",
            label: t("groups"),
            type: "several",
            value: user?.groups,
            choices: groups.map((group) => [group, group]),
        },
    ];
    return fields.filter((field) => field !== false);
}

/** @param {string} user @param {User | null} before @param {Record<string, any>} values */
async function saveUser(user, before, { email = "", "display-name": shown = "", password, role, groups = [] }) {
    const had = before?.groups ?? [];

    await call("add-user", { user, email, "display-name": shown });
    for (const group of new Set([...groups, ...had]))
        if (groups.includes(group) !== had.includes(group))
            await call(had.includes(group) ? "remove-member" : "add-member", { group, user });
    if (role && role !== (before?.role ?? "user")) await call("set-role", { user, role });
    if (password) await call("set-password", { user, password });
}

/**
 * Adding a user who exists would change that one. Only an existing user has tokens to list.
 * @param {string} user
 */
function exists(user) {
    return call("tokens", { user }).then(
        () => true,
        (problem) => (problem.status === 404 ? false : Promise.reject(problem)),
    );
}

/** @param {User | null} user @param {string[]} groups */
function askForUser(user, groups) {
    ask({
        title: user ? t("labelled", { label: t("edit"), value: user.name }) : t("users.add"),
        fields: userFields(user, groups),
        submit: t("save"),
        async run(values) {
            if (values.password && [...values.password].length < SHORTEST_PASSWORD)
                throw complaintAbout("password", t("password.hint"));
            if (!user && (groups.includes(values.name) || (await exists(values.name))))
                throw complaintAbout("name", t("users.taken"));
            await saveUser(user?.name ?? values.name, user, values).finally(refresh);
            notify(t("done"));
        },
    });
}

/** @param {string[]} groups @param {string[]} administrators */
function usersTable(groups, administrators) {
    /** @type {Column<User>[]} */
    const columns = [
        [
            t("users.user"),
            (user) => marks(person(user.name), user.role === "administrator" && badge(roleName(user.role), "info")),
        ],
        [t("user.name"), (user) => h("div", {}, user.name, user.email && quiet(user.email))],
        [t("groups"), (user) => user.groups.length > 0 && marks(user.groups.map((group) => badge(group)))],
        [
            "",
            (user) => [
                button(
                    t("edit"),
                    () => askForUser(user, groups),
                    "small",
                    t("labelled", { label: t("edit"), value: user.name }),
                ),
                user.name !== session?.name &&
                    removalButton(t("remove"), user.name, t("users.remove"), () =>
                        change("remove-user", { user: user.name }),
                    ),
            ],
        ],
    ];
    /** @param {User} user */
    async function complete(user) {
        const role = administrators.includes(user.name) ? "administrator" : "user";
        return { ...user, role, groups: await callForAll("groups", "groups", { user: user.name }) };
    }
    /** @param {unknown} after */
    async function load(after) {
        const { users, next } = await call("users", { after, limit: PAGE_SIZE });
        return { rows: await Promise.all(users.map(complete)), next };
    }
    return pagedTable(columns, load, quiet());
}

function askForGroup() {
    ask({
        title: t("groups.add"),
        fields: [{ name: "group", label: t("groups.name"), required: true }],
        submit: t("save"),
        async run({ group }) {
            if (await exists(group)) throw complaintAbout("group", t("users.taken"));
            await change("add-group", { group });
        },
    });
}

/** @param {string[]} groups */
function groupsCard(groups) {
    const rows = groups.map((group) =>
        h(
            "li",
            {},
            h("span", {}, group),
            removalButton(t("remove"), group, t("groups.remove"), () => change("remove-group", { group })),
        ),
    );
    const aside = button([icon("plus"), t("groups.add")], askForGroup, "small");
    return card(
        { title: t("groups"), aside },
        rows.length > 0 ? h("ul", { class: "rows" }, rows) : quiet(t("groups.empty")),
    );
}

export async function usersPage() {
    const [groups, { administrators }] = await Promise.all([
        callForAll("groups", "groups"),
        call("administrators"),
        loadPeople(),
    ]);
    return [
        heading(
            t("page.users"),
            t("users.lead"),
            button([icon("plus"), t("users.add")], () => askForUser(null, groups), "primary"),
        ),
        h("div", { class: "columns uneven" }, card({}, await usersTable(groups, administrators)), groupsCard(groups)),
    ];
}
