// The whole page is one function of its state. It is drawn again after each event and each answer, and at no other time.

import { patch } from "./dom.js";

/** @type {(() => void)[]} */
const endings = [];
let draw = () => {};
let isDue = false;

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @type {(ending: () => void) => void} */
export function afterEachDrawing(ending) {
  endings.push(ending);
}

/** @type {(root: Element, view: () => import("./dom.js").Child) => void} */
export function startDrawing(root, view) {
  let drawn = new Map();
  draw = () => {
    /** @type {import("./dom.js").Pass} */
    const pass = { afterEvent: redraw, hooks: [] };
    drawn = patch(root, drawn, [view()], pass);
    for (const hook of [...pass.hooks, ...endings]) hook();
  };
  redraw();
}
