// A table of figures.

import { h } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** The first cell of a row names it. If it is the only one, it heads the rows that follow.
 * @type {(headings: Child[], rows: Child[][]) => Child} */
export const table = (headings, rows) =>
  h(
    "table.figures",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map(([name, ...cells]) =>
        h(
          "tr",
          {},
          h("th", cells.length ? { scope: "row" } : { colspan: headings.length }, name),
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );

/** A figure, after what it was with the saved values if that reads differently.
 * @type {(write: (value: number) => string, now?: number, saved?: number) => Child} */
export const beside = (write, now, saved) =>
  now !== undefined && [
    saved !== undefined && write(saved) !== write(now) && h("span.was", {}, `${write(saved)} → `),
    write(now),
  ];
