// Small pictures for buttons.

import { h } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Shape} Shape */

const PATHS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  first: "M4 3.5v9M12 3.5L7.5 8l4.5 4.5",
  last: "M12 3.5v9M4 3.5L8.5 8 4 12.5",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8 6 12.5",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h7v7H6zM10 3.5V3H3v7h.5",
};

/** @type {(name: keyof typeof PATHS) => Shape} */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: PATHS[name] }));

/** A button that is off keeps the focus, which a disabled one would drop.
 * @type {(name: keyof typeof PATHS, label: string, act: () => unknown, isOff?: boolean) => Shape} */
export const iconButton = (name, label, act, isOff = false) =>
  h(
    "button.plain.square",
    { type: "button", title: label, "aria-label": label, "aria-disabled": isOff, onclick: () => isOff || act() },
    icon(name),
  );

/** Gives a control its shortcuts, with spaces between them.
 * @type {(control: Shape, keys: string) => Shape} */
export function withKeys(control, keys) {
  const title = `${control.props.title} (${keys.split(" ")[0].replace("Control", "Ctrl").replace("Arrow", "")})`;
  return { ...control, props: { ...control.props, title, "aria-keyshortcuts": keys } };
}
