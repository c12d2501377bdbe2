// The whole page is one function of its state. It is drawn again after an event or an answer, and only then.

import { h, patch } from "./dom.js";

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

/** A view that fails must not leave old figures up as if they were live.
 * @type {(view: () => import("./dom.js").Child) => import("./dom.js").Child} */
function orApology(view) {
  try {
    return view();
  } catch (error) {
    reportError(error);
    const wayOut = h("a", { href: "#view=games" }, "Back to the games");
    return h("div.gone", { role: "alert" }, `This view could not be drawn (${error}). Your changes are kept.`, wayOut);
  }
}

/** @type {(root: Element, view: () => import("./dom.js").Child) => void} */
export function startDrawing(root, view) {
  let drawn = new Map();
  draw = () => {
    /** @type {import("./dom.js").Pass} */
    const pass = { afterEvent: redraw, hooks: [] };
    drawn = patch(root, drawn, [orApology(view)], pass);
    for (const hook of [...pass.hooks, ...endings]) hook();
  };
  redraw();
}
