// Fields for typing into.

import { h } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Shape} Shape */
/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {{min?: number | null, max?: number | null, step?: number}} Bounds */
/** @typedef {[string, string | Options][]} Options Each is a value and its text, or a group's label and its options. */

/**
 * Takes a number when it is entered. What is no number, or is out of bounds, gets the browser's own message.
 * @param {Bounds & {label: string, value: number, onfocus?: () => void}} field
 * @param {(value: number) => void} take
 */
export function numberField({ label, value, min, max, step, onfocus }, take) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    if (target.reportValidity()) take(target.valueAsNumber);
  };
  const bounds = { min: min ?? undefined, max: max ?? undefined, step: step ?? "any" };
  return h("input.number", {
    type: "number",
    required: true,
    "aria-label": label,
    ...bounds,
    value,
    onchange,
    onfocus,
  });
}

/** The `/` key leads to the first on the page.
 * @type {(label: string, value: string, take: (query: string) => void) => Shape} */
export const searchField = (label, value, take) =>
  h("input.search", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    value,
    oninput: ({ target }) => take(target.value),
  });

/** @type {(options: Options) => Shape[]} */
const optionsOf = (options) =>
  options.map(([own, inner]) =>
    typeof inner === "string"
      ? h("option", { key: own, value: own }, inner)
      : h("optgroup", { key: own, label: own }, optionsOf(inner)),
  );

/** @type {(label: string, options: Options, value: string, take: (value: string) => void) => Shape} */
export const choice = (label, options, value, take) =>
  h("select", { "aria-label": label, value, onchange: ({ target }) => take(target.value) }, optionsOf(options));

/** @type {(tag: string, submit: (form: HTMLFormElement) => void, ...children: Child[]) => Shape} */
export function form(tag, submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    submit(/** @type {HTMLFormElement} */ (event.target));
  };
  return h(tag, { onsubmit }, children);
}
