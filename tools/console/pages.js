// The table of pages, by the first word of their address.
import { jobsPage } from "./page-jobs.js";
import { copiesPage, handledPage, inboxPage, minePage } from "./page-lists.js";
import { newPage } from "./page-new.js";
import { requestPage } from "./page-request.js";
import { searchPage } from "./page-search.js";
import { settingsPage } from "./page-settings.js";
import { usersPage } from "./page-users.js";
import { waitsPage } from "./page-waits.js";
import { workflowsPage } from "./page-workflows.js";

/** @import {Leaf} from "./dom.js" */
/** @import {Place} from "./router.js" */

/** @type {Map<string, (place: Place) => Promise<Leaf[]>>} */
export const pages = new Map(
    Object.entries({
        inbox: inboxPage,
        mine: minePage,
        handled: handledPage,
        copies: copiesPage,
        new: newPage,
        request: requestPage,
        settings: settingsPage,
        search: searchPage,
        workflows: workflowsPage,
        waits: waitsPage,
        jobs: jobsPage,
        users: usersPage,
    }),
);
