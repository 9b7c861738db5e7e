// Pages are told apart by the address's fragment, such as #/requests/7, so the server has one page to serve.

/** @typedef {{subject: string, query: URLSearchParams}} Place what follows the page's name */

/** Sends "refresh" when the page is to be read again. */
export const pageEvents = new EventTarget();

/** @param {string} page @param {string | number} [subject] @param {Record<string, string | undefined>} [query] */
export function link(page, subject = "", query = {}) {
    const given = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
    return `#/${page}${subject === "" ? "" : `/${encodeURIComponent(subject)}`}${given.size > 0 ? `?${given}` : ""}`;
}

/** @returns {Place & {page: string}} */
export function currentPlace() {
    const [, page = "", subject = "", query = ""] = location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)$/) ?? [];
    try {
        return { page, subject: decodeURIComponent(subject), query: new URLSearchParams(query) };
    } catch {
        return { page, subject, query: new URLSearchParams(query) }; // a stray percent sign
    }
}

export function refresh() {
    pageEvents.dispatchEvent(new Event("refresh"));
}

/** @param {string} address from link() */
export function go(address) {
    if (location.hash === address) refresh();
    else location.hash = address;
}
