// The bar with the places to go: at the side of a wide window, and behind a button in a narrow one.
import { call, isAdministrator, session, signOut } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { chooseLanguage, language, languages, t } from "./language.js";
import { newRequestLink } from "./page-lists.js";
import { button } from "./parts.js";
import { person } from "./people.js";
import { go, link, refresh } from "./router.js";

/** @import {IconName} from "./icons.js" */

const EVERYBODYS = /** @type {const} */ ([
    ["inbox", "inbox"],
    ["mine", "file"],
    ["handled", "done"],
    ["copies", "mail"],
]);
const ADMINISTRATORS = /** @type {const} */ ([
    ["search", "search"],
    ["workflows", "flow"],
    ["waits", "chart"],
    ["jobs", "alert"],
    ["users", "people"],
]);
const MOST_COUNTED = 99;

export function brand() {
    return h("p", { class: "brand" }, h("img", { src: "logo.svg", alt: "", width: 30, height: 30 }), "osflow");
}

/** It names the other language, in that language. */
export function languageButton() {
    const other = language === "en" ? "zh-CN" : "en";
    const change = () => {
        chooseLanguage(other);
        refresh();
    };
    return button([icon("globe"), h("span", { lang: other }, languages[other].name)], change, "plain small");
}

/** @param {readonly [(typeof EVERYBODYS | typeof ADMINISTRATORS)[number][0] | "settings", IconName]} place */
function placeLink([page, picture]) {
    return h(
        "a",
        { class: "place", href: link(page), "data-page": page },
        icon(picture),
        t(`page.${page}`),
        h("span", { class: "count" }),
    );
}

async function leave() {
    await signOut();
    go(link("inbox"));
}

export function navigation() {
    const menu = h("button", { class: "plain", "aria-label": t("menu"), "aria-expanded": "false" }, icon("menu"));
    const account = h(
        "div",
        { class: "account" },
        placeLink(["settings", "sliders"]),
        person(session?.name),
        h("div", { class: "buttons" }, languageButton(), button([icon("exit"), t("sign-out")], leave, "plain small")),
    );
    const administration = isAdministrator()
        ? [h("h2", {}, t("administration")), ...ADMINISTRATORS.map(placeLink)]
        : [];
    const places = h(
        "nav",
        { "aria-label": t("menu") },
        newRequestLink(),
        EVERYBODYS.map(placeLink),
        administration,
        account,
    );
    const element = h("header", { class: "side" }, h("div", { class: "bar" }, brand(), menu), places);

    /** @param {boolean} isOpen */
    function unfold(isOpen) {
        menu.ariaExpanded = String(element.classList.toggle("open", isOpen));
    }

    /**
     * A count is no more than a hint, so a failure leaves the last one.
     * @param {string} page
     * @param {Promise<any[]>} items
     */
    async function count(page, items) {
        const found = (await items.catch(() => null))?.length;
        if (found !== undefined)
            places
                .querySelector(`[data-page=${page}] .count`)
                ?.replaceChildren(found > MOST_COUNTED ? `${MOST_COUNTED}+` : String(found || ""));
    }

    menu.addEventListener("click", () => unfold(menu.ariaExpanded !== "true"));
    places.addEventListener("click", ({ target }) => {
        if (target instanceof Element && target.closest("a")?.hash === location.hash) refresh();
    });
    return {
        element,
        /** @param {string} page */
        mark(page) {
            unfold(false);
            places
                .querySelectorAll("a")
                .forEach((place) => (place.ariaCurrent = place.dataset.page === page ? "page" : null));
        },
        recount() {
            count(
                "inbox",
                call("inbox", { limit: MOST_COUNTED + 1 }).then(({ items }) => items),
            );
            count(
                "copies",
                call("copies", { unread: true, limit: MOST_COUNTED + 1 }).then(({ instances }) => instances),
            );
        },
    };
}
