// A round robin's grid and its ranking.

import { h } from "../../core/dom.js";
import { length, percent, percentSpan } from "../../core/format.js";
import { table } from "../../parts/table.js";
import { rateGrid } from "./grid.js";

/** @typedef {import("../../core/dom.js").Child} Child */

/** @type {(matchups: Matchups, roster: Roster) => Child} */
export const matchupGrid = ({ entrants, matrix }, roster) =>
  rateGrid({
    caption: "How often each row beats each column, in percent.",
    columns: entrants,
    rows: entrants,
    cellAt(row, column) {
      const [rate, first, second] = [matrix[row][column]?.win_rate, entrants[row], entrants[column]];
      return rate && { rate, fight: { label: `${first} against ${second}`, pair: [[first, second], roster] } };
    },
  });

/** @type {(matchups: Matchups) => Child} */
export function standings({ ranking, equilibrium }) {
  const picked = h("span", { title: "How often it is picked when both sides pick as well as they can" }, "Pick rate");
  const rows = ranking.map(({ name, win_rate: { value, interval } }) => [
    name,
    h("div.track", {}, h("span.fill", { style: { width: length(value) } }), h("span.mark", { style: { left: "50%" } })),
    percent(value),
    h("span.faint", {}, percentSpan(interval)),
    ...(equilibrium ? [percent(equilibrium.find((entrant) => entrant.name === name)?.share ?? 0)] : []),
  ]);
  return table(["Ranking", "", "Mean win rate", "Interval", ...(equilibrium ? [picked] : [])], rows);
}
