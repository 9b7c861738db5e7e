// Usage: leave.mjs PACKAGE-JSON ADDRESS APPLICANT-TOKEN MANAGER-TOKEN HR-TOKEN
// Validates ./openapi.json, generates a client from it, and takes a leave request to its end with that client.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const [tools, baseUrl, ...tokens] = process.argv.slice(2);
const require = createRequire(tools);
const description = () => JSON.parse(readFileSync("openapi.json", "utf8"));

await require("@apidevtools/swagger-parser").validate(description());

const typescript = require("typescript");
// Node.js 18 cannot load its CommonJS form.
const { generateApi } = await import(require.resolve("swagger-typescript-api").replace(/\.cjs$/, ".js"));
const { files } = await generateApi({ spec: description(), output: false, silent: true });
const compiled = typescript.transpileModule(files[0].fileContent, { compilerOptions: { target: "es2022", module: "es2022" } });
writeFileSync("client.mjs", compiled.outputText);

const { Api } = await import(resolve("client.mjs"));
const [ann, bo, cy] = tokens.map(
    (token) => new Api({ baseUrl, securityWorker: () => ({ headers: { Authorization: `Bearer ${token}` } }) }).api,
);

await assert.rejects(ann.initialize({ workflow: "leave", inputs: { days: 0 } }), ({ error }) => error.fields[0].field === "days");
const { id } = (await ann.initialize({ workflow: "leave", inputs: { days: 5, reason: "探亲" } })).data;
for (const approver of [bo, cy]) {
    const [item] = (await approver.inbox({ limit: 10 })).data.items;
    await approver.do(item.id, "approve", { comment: "Enjoy", revision: item.revision });
}

const { state, variables } = (await ann.show(id)).data;
assert.deepEqual([state, variables.reason], ["completed", "探亲"]);
