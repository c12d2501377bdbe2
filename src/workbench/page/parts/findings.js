// Errors and warnings, each with a way to its line.

import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { project } from "../state/project.js";
import { addressOf, go } from "../state/route.js";

/** @typedef {import("../core/dom.js").Child} Child */

const MOST_SHOWN = 5;

/** What is between backticks is set as code.
 * @type {(text: string) => Child} */
export const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? h("code", {}, part) : part));

/** A link to somewhere in the page.
 * @type {(tag: string, to: import("../state/route.js").Route, props: object, ...children: Child[]) => Child} */
export function link(tag, to, props, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return h(tag, { href: addressOf(to), onclick, ...props }, children);
}

/** Opens the editor there, if the file is text.
 * @type {(file: string, line?: number | null, label?: string) => Child} */
export function placeLink(file, line, label = file) {
  const text = line ? `${label}:${line}` : label;
  if (!project.files.includes(file) && !file.startsWith("built-in/")) return h("span.place", {}, label);
  return link("a.place", { view: "rules", file, line: String(line ?? "") }, { title: `Open ${file}` }, text);
}

/** @type {(finding: Finding) => Child} */
export const finding = ({ is_error, message, help, file, line }) =>
  h(
    "div.finding",
    { class: is_error ? "error" : "warning" },
    h("p", {}, h("b", {}, is_error ? "Error " : "Warning "), withCode(message)),
    help && h("p.faint", {}, withCode(sentence(help))),
    file && line && h("p", {}, placeLink(file, line)),
  );

/** @type {(problem?: Problem | null) => Child} */
export const problemBox = (problem) =>
  problem &&
  h(
    "div.problem",
    { role: "alert" },
    problem.findings.slice(0, MOST_SHOWN).map(finding),
    problem.findings.length > MOST_SHOWN && h("p.faint", {}, `And ${problem.findings.length - MOST_SHOWN} more.`),
  );
