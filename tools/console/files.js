// Bytes between the user's files and the API, which writes them in hexadecimal.
import { h } from "./dom.js";

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
    return Array.from(bytes, (byte) => HEX[byte]).join("");
}

/** @param {File} file */
export async function readAsHex(file) {
    return toHex(new Uint8Array(await file.arrayBuffer()));
}

/**
 * Save `content` as a file. It is given no media type of its own, so that the browser never shows it as a page of ours.
 * @param {string} name @param {Blob | string | {$bytes: string}} content
 */
export function save(name, content) {
    const bytes =
        content instanceof Blob || typeof content === "string"
            ? content
            : Uint8Array.from(content.$bytes.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60e3);
}
