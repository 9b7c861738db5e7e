// Signing in.
import { Problem, signIn } from "./api.js";
import { h } from "./dom.js";
import { form } from "./form.js";
import { t } from "./language.js";
import { brand, languageButton } from "./navigation.js";
import { banner, card, heading } from "./parts.js";
import { refresh } from "./router.js";

/** @param {boolean} wasSignedIn */
export function signInPage(wasSignedIn) {
    const sheet = form({
        fields: [
            { name: "name", label: t("user.name"), required: true, autocomplete: "username" },
            {
                name: "password",
                label: t("password"),
                type: "password",
                required: true,
                autocomplete: "current-password",
            },
        ],
        submit: t("sign-in"),
        async run({ name, password }) {
            await signIn(name, password).catch((error) => {
                throw error instanceof Problem && error.status === 401 ? new Error(t("sign-in.wrong")) : error;
            });
            refresh();
        },
    });
    sheet.querySelector("input")?.setAttribute("autocapitalize", "none");
    return h(
        "main",
        { class: "entrance" },
        brand(),
        card({}, heading(t("sign-in"), t("sign-in.lead")), wasSignedIn && banner("warn", t("status.401")), sheet),
        languageButton(),
    );
}
