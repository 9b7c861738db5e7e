// The questions for sending a request back.
import { call } from "./api.js";
import { stepTitle } from "./captions.js";
import { t } from "./language.js";
import { fullNames } from "./people.js";

/** @import {Field} from "./fields.js" */

/** @param {{id: number, workflow: string}} request @param {{task: number | null}} offer @returns {Promise<Field[]>} */
export async function whereToReturn({ id, workflow }, { task }) {
    /** @type {{targets: {to: string | null, name: string, applicant: boolean, "done-by": string[]}[]}} */
    const { targets } = await call("return-targets", { id, task });
    /** @type {[string | null, string][]} */
    const choices = targets.map(({ to, name, applicant, "done-by": people }) => {
        const label = applicant ? t("column.applicant") : stepTitle(workflow, name);
        return [to, people.length > 0 ? t("labelled", { label, value: fullNames(people) }) : label];
    });
    return [
        { name: "to", label: t("return.target"), type: "one", value: choices[0]?.[0], choices },
        {
            name: "straight-back",
            label: t("return.then"),
            type: "one",
            value: false,
            choices: [
                [false, t("return.again")],
                [true, t("return.straight")],
            ],
        },
    ];
}
