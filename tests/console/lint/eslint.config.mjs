import js from "@eslint/js";

const asHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "write"];

export default [
    js.configs.recommended,
    {
        rules: {
            "no-undef": "off", // tsc knows the browser's names
            "no-restricted-properties": ["error", ...asHtml.map((property) => ({ property, message: "Use dom.js." }))],
            "no-eval": "error",
            "no-implied-eval": "error",
            "no-new-func": "error",
            "no-var": "error",
            "prefer-const": "error",
            "max-len": ["error", { code: 120, ignoreStrings: true, ignoreTemplateLiterals: true }],
            eqeqeq: "error",
        },
    },
];
