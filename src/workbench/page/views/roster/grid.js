// A grid of win rates, in which each cell opens its fight.

import { h } from "../../core/dom.js";
import { length, percent, percentSpan } from "../../core/format.js";
import { go } from "../../state/route.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {{rate: Estimate, fight: import("../../state/route.js").Cell}} GridCell */
/** @typedef {(row: number, column: number) => GridCell | undefined} CellAt */
/** @typedef {{caption: string, columns: string[], rows: string[], cellAt: CellAt}} Grid */

const [MOST_ROWS, MOST_COLUMNS, MOST_LABELLED_COLUMNS] = [60, 100, 16];
/** @type {Record<string, Span | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The grid is one stop for Tab, and the arrows move within it.
 * @param {KeyboardEvent & {target: Element, currentTarget: HTMLTableElement}} event */
function onArrow(event) {
  const [move, cell] = [ARROWS[event.key], event.target.closest("td")];
  if (!move || !cell) return;
  event.preventDefault();
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement).rowIndex;
  const after = (/** @type {number} */ steps) =>
    event.currentTarget.rows[row + move[0] * steps]?.cells[cell.cellIndex + move[1] * steps]?.querySelector("button");
  // The diagonal is empty.
  (after(1) ?? after(2))?.focus();
}

/** @type {(cell: GridCell, isLabelled: boolean, isFirst: boolean) => Child} */
function cellButton({ rate: { value, interval }, fight }, isLabelled, isFirst) {
  const title = `${fight.label}: ${percent(value)} (${percentSpan(interval)})`;
  const style = {
    "--side": value < 0.5 ? "var(--losing)" : "var(--winning)",
    "--strength": length(Math.abs(value - 0.5) * 2),
  };
  const onclick = () => go({ view: "fight", cell: JSON.stringify(fight), trial: "" });
  return h(
    "button",
    { title, "aria-label": title, style, tabindex: isFirst ? 0 : -1, onclick },
    isLabelled && Math.round(value * 100),
  );
}

/** @type {(grid: Grid) => Child} */
export function rateGrid({ caption, columns, rows, cellAt }) {
  const shown = columns.slice(0, MOST_COLUMNS);
  const [isLabelled, areNumbers] = [
    shown.length <= MOST_LABELLED_COLUMNS,
    shown.every((name) => Number.isFinite(Number(name))),
  ];
  const stride = areNumbers && !isLabelled ? Math.ceil(shown.length / 12) : 1;
  const first = cellAt(0, 0) ? 0 : 1;
  const cellOf = (/** @type {number} */ row, /** @type {number} */ column) => {
    const cell = cellAt(row, column);
    return h("td", {}, cell && cellButton(cell, isLabelled, row === 0 && column === first));
  };
  const style = {
    "--letters": Math.max(...rows.slice(0, MOST_ROWS).map((name) => name.length)),
    "--columns": shown.length,
  };
  return h(
    "div.grid",
    {},
    h("p.faint", {}, caption, " Click a cell to watch that fight."),
    h(
      "table",
      {
        class: `${!areNumbers && shown.length > 6 ? "turned" : ""} ${isLabelled ? "" : "dense"}`,
        style,
        onkeydown: onArrow,
      },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          shown.map((name, column) =>
            h("th", { scope: "col", title: name }, h("span", {}, column % stride === 0 && name)),
          ),
        ),
      ),
      h(
        "tbody",
        {},
        rows.slice(0, MOST_ROWS).map((name, row) =>
          h(
            "tr",
            {},
            h("th", { scope: "row", title: name }, name),
            shown.map((_, column) => cellOf(row, column)),
          ),
        ),
      ),
    ),
    h("p.key", {}, "0%", h("span.ramp"), "100%"),
    (rows.length > MOST_ROWS || columns.length > MOST_COLUMNS) &&
      h(
        "p.note",
        {},
        `The grid shows the first ${MOST_ROWS} rows and ${MOST_COLUMNS} columns. The command gives them all.`,
      ),
  );
}
