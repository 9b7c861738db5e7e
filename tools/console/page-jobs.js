// The jobs that have failed so often that they wait for an administrator.
import { call, newKey } from "./api.js";
import { change, removalButton } from "./changes.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { button, card, empty, heading, quiet } from "./parts.js";
import { link } from "./router.js";
import { pagedTable } from "./table.js";

/** @import {Column} from "./table.js" */

/** @param {any} row */
function buttons({ instance: id, id: job, name, kind }) {
    const key = newKey();
    return [
        button(t("jobs.retry"), () => change("retry-job", { id, job }, { key }), "small"),
        removalButton(t("delete"), name ?? kind, t("jobs.delete"), (own) =>
            change("delete-job", { id, job }, { key: own }),
        ),
    ];
}

export async function jobsPage() {
    /** @type {Column<any>[]} */
    const columns = [
        [t("column.request"), ({ instance }) => h("a", { href: link("request", instance) }, `#${instance}`)],
        [t("jobs.job"), ({ name, kind }) => h("div", {}, name ?? kind, name && quiet(kind))],
        [t("jobs.error"), ({ error }) => h("code", {}, error)],
        [t("jobs.attempts"), ({ attempts }) => attempts],
        ["", buttons],
    ];
    /** @param {unknown} after */
    async function load(after) {
        const page = await call("parked-jobs", { after });
        return { rows: page.jobs, next: page["next-after"] };
    }
    return [
        heading(t("page.jobs"), t("jobs.lead")),
        card({}, await pagedTable(columns, load, empty("done", t("jobs.empty"), t("jobs.hint")))),
    ];
}
