// Tables, whole or a page at a time.
import { h } from "./dom.js";
import { t } from "./language.js";
import { button } from "./parts.js";

/** @import {Child} from "./dom.js" */
/** @template Row @typedef {[title: string, cell: (row: Row) => Child]} Column one without a title holds buttons */

/** @template Row @param {Column<Row>[]} columns @param {Row} row */
function tableRow(columns, row) {
    return h(
        "tr",
        {},
        columns.map(([title, cell]) =>
            h("td", { "data-label": title || null }, title ? cell(row) : h("div", { class: "buttons" }, cell(row))),
        ),
    );
}

/** @template Row @param {Column<Row>[]} columns @param {Row[]} rows */
export function table(columns, rows) {
    const titles = columns.map(([title]) =>
        h("th", { scope: "col" }, title || h("span", { class: "unseen" }, t("column.actions"))),
    );
    return h(
        "table",
        {},
        h("thead", {}, h("tr", {}, titles)),
        h(
            "tbody",
            {},
            rows.map((row) => tableRow(columns, row)),
        ),
    );
}

/**
 * Put a button after `list` that adds the following pages to it.
 * @param {HTMLElement} list @param {Element} holder of the items
 * @param {unknown} cursor @param {(cursor: unknown) => Promise<{items: HTMLElement[], next: unknown}>} load
 */
export function withMore(list, holder, cursor, load) {
    const more = button(t("more"), async () => {
        const { items, next } = await load(cursor);
        holder.append(...items);
        items[0]?.setAttribute("tabindex", "-1");
        items[0]?.focus({ preventScroll: true });
        if (!(cursor = next)) more.remove();
    });
    return h("div", { class: "listing" }, list, Boolean(cursor) && more);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns @param {(cursor: unknown) => Promise<{rows: Row[], next: unknown}>} load
 * @param {HTMLElement} otherwise what to show if there is no row
 */
export async function pagedTable(columns, load, otherwise) {
    const first = await load(null);
    if (first.rows.length === 0 && !first.next) return otherwise;

    const list = table(columns, first.rows);
    return withMore(list, list.tBodies[0], first.next, async (cursor) => {
        const { rows, next } = await load(cursor);
        return { items: rows.map((row) => tableRow(columns, row)), next };
    });
}
