// Line icons on a grid of 24. They only decorate: each stands beside words, or in a control that has a label.
import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

const paths = {
    alert: "M12 4 2.5 20h19zM12 10v4M12 17v.1",
    arrow: "M5 12h14M13 6l6 6-6 6",
    back: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
    chart: "M4 4v16h16M8 8h10M8 12h6M8 16h3",
    check: "M5 12.5 10 17l9-10",
    clip: "M19 11l-7 7a4.5 4.5 0 0 1-6.4-6.4l7.5-7.5a3 3 0 0 1 4.3 4.3L10 15.8a1.5 1.5 0 0 1-2.1-2.1L14 7.5",
    clock: `${RING}M12 7v5l3 2`,
    close: "M6 6l12 12M18 6 6 18",
    comment: "M4 5h16v11H10l-4 4v-4H4z",
    done: `${RING}M8 12.5l3 2.5 5-6`,
    edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
    exit: "M10 4H5v16h5M15 8l4 4-4 4M9 12h10",
    file: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
    flag: "M6 21V4h12l-2.5 4L18 12H6",
    flow: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
    globe: `${RING}M3 12h18M12 3c-4.5 5-4.5 13 0 18 4.5-5 4.5-13 0-18`,
    inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
    mail: "M3 5h18v14H3zM3 7l9 6 9-6",
    menu: "M4 7h16M4 12h16M4 17h16",
    people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18 14.5a6 6 0 0 1 3.5 5.5",
    plus: "M12 5v14M5 12h14",
    search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5",
    sliders: "M4 7h8M16 7h4M4 17h4M12 17h8M14 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M10 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
    upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
    return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
}
