// For console_test.py: draws seeded random graphs, and gives the text that leaves its box or the picture, or that meets other text.
const done = arguments[0];
const names = ["Go", "等待部门经理和人事部门经理共同审批", "Waiting for the head of the department", "W".repeat(90), "审批 review"];
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
const holds = (a, b) => a.left <= b.left + 1 && b.right <= a.right + 1 && a.top <= b.top + 2 && b.bottom <= a.bottom + 2;
const place = (element) => element.getBoundingClientRect();

function randomGraph(count) {
    const shape = () => ["box", "diamond", "last-box"][below(3)];
    const nodes = Array.from({ length: count }, (_, id) => ({ id, parent: null, shape: shape(), label: [names[below(5)]] }));
    const ends = new Set(Array.from({ length: 2 * count }, () => `${below(count)} ${below(count)}`));
    const edges = [...ends].map((pair) => pair.split(" ").map(Number)).map(([from, to]) => ({ from, to, label: [names[below(5)]] }));
    return { nodes, edges };
}

import("./diagram.js").then(({ diagram }) => {
    const clashes = [];
    for (let count = 1; count <= 14; count++) {
        const frame = document.body.appendChild(diagram("", randomGraph(count)));
        const nodes = [...frame.querySelectorAll(".node")];
        const boxes = [...nodes, ...frame.querySelectorAll(".edge rect")].map(place);
        if (nodes.length !== count) clashes.push(`${count}: ${nodes.length} nodes are drawn`);
        if (boxes.some((a, i) => boxes.slice(0, i).some((b) => meet(a, b)))) clashes.push(`${count}: boxes meet`);
        if (!boxes.every((box) => holds(place(frame.firstChild), box))) clashes.push(`${count}: a box is cut off`);
        for (const [outline, ...lines] of nodes.map((node) => [...node.children].map(place)))
            if (!lines.every((line) => holds(outline, line))) clashes.push(`${count}: text leaves its box`);
        frame.remove();
    }
    return clashes;
}).then(done, (error) => done([String(error)]));
