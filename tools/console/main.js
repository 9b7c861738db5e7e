// The console's entry: it shows the page that the address names, or else asks the user to sign in.
import { connect, Problem, session, sessionEvents } from "./api.js";
import { forgetCaptions } from "./captions.js";
import { fill, h } from "./dom.js";
import { problemBanner } from "./form.js";
import { language, t } from "./language.js";
import { navigation } from "./navigation.js";
import { signInPage } from "./page-sign-in.js";
import { pages } from "./pages.js";
import { button, heading } from "./parts.js";
import { loadPeople } from "./people.js";
import { currentPlace, pageEvents, refresh } from "./router.js";

const root = /** @type {HTMLElement} */ (document.getElementById("root"));

/** @type {ReturnType<typeof newFrame> | null} */
let frame = null;

/** Counts the pages asked for, so that a slow one cannot replace a later one. */
let turn = 0;

function newFrame() {
    const main = h("main");
    const side = navigation();

    fill(
        root,
        h(
            "div",
            { class: "frame" },
            button(t("skip"), () => main.querySelector("h1")?.focus(), "skip"),
            side.element,
            main,
        ),
    );
    return { main, side, language };
}

/** @param {unknown} error @param {() => void} retry */
function failurePage(error, retry) {
    return [heading(t("failure.title")), problemBanner(error), h("div", {}, button(t("failure.retry"), retry))];
}

/** @param {boolean} wasSignedIn */
function askToSignIn(wasSignedIn) {
    turn++;
    frame = null;
    forgetCaptions();
    closeDialogs();
    fill(root, signInPage(wasSignedIn));
    document.title = `${t("sign-in")} · osflow`;
    root.querySelector("input")?.focus();
}

function closeDialogs() {
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
}

/** @param {string} name */
async function contentOf(name) {
    try {
        const page = pages.get(name);
        if (!page) throw new Problem(404, { code: "not-found" });
        return await page(currentPlace());
    } catch (error) {
        if (!(error instanceof Problem)) reportError(error);
        return failurePage(error, refresh);
    }
}

/** @param {boolean} isAnotherPage than the one shown, rather than the same read again */
async function show(isAnotherPage) {
    if (!session) return askToSignIn(false);
    const mine = ++turn;
    if (!frame) await loadPeople().catch(() => null); // user names will do
    if (mine !== turn) return;
    if (frame?.language !== language) frame = newFrame();

    const { main, side } = frame;
    const name = currentPlace().page || "inbox";
    if (isAnotherPage) closeDialogs();
    side.mark(name);
    main.ariaBusy = "true";

    const content = await contentOf(name);
    if (mine !== turn) return;
    fill(main, content);
    main.ariaBusy = null;
    side.recount();
    document.title = `${main.querySelector("h1")?.textContent} · osflow`;
    main.querySelector("h1")?.focus({ preventScroll: true });
    if (isAnotherPage) scrollTo(0, 0);
}

try {
    await connect();
    addEventListener("hashchange", () => show(true));
    pageEvents.addEventListener("refresh", () => show(false));
    sessionEvents.addEventListener("ended", () => askToSignIn(true));
    document.addEventListener("visibilitychange", () => document.hidden || frame?.side.recount());
    await show(true);
} catch (error) {
    fill(
        root,
        h(
            "main",
            { class: "entrance" },
            failurePage(error, () => location.reload()),
        ),
    );
}
