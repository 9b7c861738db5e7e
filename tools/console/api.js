// Calling the server. Where each operation lives is read from its OpenAPI file.
import { toHex } from "./files.js";
import { t, wordsFor } from "./language.js";

/** @typedef {{name: string, "display-name": string | null, role: string, groups: string[], csrf: string}} Session */
/**
 * @typedef {{key?: string, revision?: number}} Guards against a change being made twice, or on the strength of a stale
 *     page
 */

/** A refusal, or a failure to reach the server. Its message is in the user's language; `detail` is the server's own. */
export class Problem extends Error {
    /**
     * @param {number} status
     * @param {{code?: string, detail?: string, fields?: {field: string | null, message: string}[]}} body
     */
    constructor(status, { code = "", detail = "", fields = [] }) {
        super(wordsFor("status", String(status)) ?? wordsFor("error", code) ?? t("error.other"));
        this.status = status;
        this.code = code;
        this.detail = detail;
        this.fields = fields;
    }
}

/**
 * Who is signed in.
 * @type {Session | null}
 */
export let session = null;

/** Sends "ended" when the server no longer knows the session. */
export const sessionEvents = new EventTarget();

/** @type {Map<string, {method: string, path: string}>} */
const routes = new Map();

/**
 * @param {string} method
 * @param {string} path below the API; it is relative, so that a proxy may put us under any prefix
 * @param {object} [body]
 * @param {Guards} [guards]
 * @returns {Promise<any>}
 */
async function send(method, path, body, { key, revision } = {}) {
    const headers = new Headers();
    if (body) headers.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
    if (session) headers.set("X-CSRF-Token", session.csrf);
    if (key) headers.set("Idempotency-Key", key);
    if (revision !== undefined) headers.set("If-Match", `"${revision}"`);

    const content = body instanceof Blob ? body : JSON.stringify(body);
    const response = await fetch(`api${path}`, { method, headers, body: content, cache: "no-store" }).catch(() => {
        throw new Problem(0, {});
    });
    if (response.headers.has("Content-Disposition")) return response.blob();

    const reply = await response.json().catch(() => ({}));
    if (response.ok) return reply;
    if (response.status === 401 && session) {
        session = null;
        sessionEvents.dispatchEvent(new Event("ended"));
    }
    throw new Problem(response.status, reply);
}

/** @param {Record<string, unknown>} members */
function queryOf(members) {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(members))
        for (const item of [value].flat())
            query.append(name, typeof item === "object" ? JSON.stringify(item) : String(item));
    return query.toString().replaceAll("+", "%20");
}

/**
 * Run an operation, and give its reply, which for a file is a Blob, or throw a Problem. Members that are null or
 * undefined are left out.
 * @param {string} name
 * @param {Record<string, unknown>} [members]
 * @param {Guards} [guards]
 * @param {Blob} [upload] for an operation that takes a file as its body
 */
export function call(name, members = {}, guards = {}, upload = undefined) {
    const route = routes.get(name);
    if (!route) return Promise.reject(new Problem(404, { code: "not-found", detail: name }));

    const rest = Object.fromEntries(
        Object.entries(members).filter(([, value]) => value !== null && value !== undefined),
    );
    const path = route.path.replace(/\{([^}]+)\}/g, (_, member) => {
        delete rest[member];
        return encodeURIComponent(String(members[member]));
    });
    const inQuery = upload || route.method === "GET" || route.method === "DELETE";
    return inQuery
        ? send(route.method, `${path}?${queryOf(rest)}`, upload, guards)
        : send(route.method, path, rest, guards);
}

/**
 * Every item of a list that comes in pages.
 * @param {string} name
 * @param {string} list
 * @param {Record<string, unknown>} [members]
 */
export async function callForAll(name, list, members = {}) {
    const items = [];
    let after = null;
    do {
        const page = await call(name, { ...members, after });
        items.push(...page[list]);
        after = page.next;
    } while (after);
    return items;
}

export function newKey() {
    return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

/** Learn the routes, and whether somebody is still signed in. */
export async function connect() {
    const { paths } = await send("GET", "/openapi.json");
    for (const [path, methods] of Object.entries(paths))
        for (const [method, { operationId }] of Object.entries(methods))
            routes.set(operationId, { method: method.toUpperCase(), path: path.replace(/^\/api\//, "/") });
    session = await send("GET", "/session").catch((problem) =>
        problem.status === 401 ? null : Promise.reject(problem),
    );
}

/** @param {string} name @param {string} password */
export async function signIn(name, password) {
    session = await send("POST", "/session", { name, password });
}

export async function signOut() {
    await send("DELETE", "/session");
    session = null;
}

export function isAdministrator() {
    return session?.role === "administrator";
}
