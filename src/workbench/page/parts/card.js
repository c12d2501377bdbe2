// The frame around an answer: its title, how fresh it is, and its command.

import { h } from "../core/dom.js";
import { connection } from "../core/server.js";
import { notify } from "../state/notice.js";
import { iconButton } from "./icons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {import("../core/asking.js").Asked<unknown>} Asked */

/** @type {(command: string) => Promise<void>} */
const copy = (command) =>
  navigator.clipboard.writeText(command).then(
    () => notify({ text: "Copied. Run it in the project's folder." }),
    () => notify({ text: "The browser would not copy it: select the command instead." }),
  );

/** @type {(command?: string) => Child} */
export const commandLine = (command) =>
  command &&
  h(
    "div.command",
    {},
    h("code", { title: command }, command),
    iconButton("copy", "Copy the command", () => copy(command)),
  );

/** @type {(asked: Asked) => boolean} */
const isStale = ({ answer, problem }) => answer !== undefined && (problem !== undefined || connection.isGone);

/**
 * @param {{name: string, title: Child, asked: Asked, aside?: Child}} frame `name` is its class.
 * @param {Child[]} children
 */
export const card = ({ name, title, asked, aside }, ...children) =>
  h(
    `section.card.${name}`,
    { class: isStale(asked) && "stale", "aria-busy": asked.isBusy },
    h(
      "header",
      {},
      h("h2", {}, title),
      isStale(asked) && h("span.badge.warning", { title: "These are the last good results" }, "Stale"),
      h("div.aside", {}, asked.answer === undefined && asked.isBusy ? "Working…" : aside),
    ),
    children,
  );
