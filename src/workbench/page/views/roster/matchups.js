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

/** @type {(rate: number, interval: Span) => Child} */
const withInterval = (rate, interval) => [percent(rate), h("span.reach", {}, percentSpan(interval))];

/** @type {(matchups: Matchups) => Child} */
export function standings({ ranking, equilibrium }) {
  const picks = new Map(equilibrium.map((pick) => [pick.name, pick]));
  const rows = ranking.map(({ name, win_rate: { value, interval } }) => {
    const pick = picks.get(name);
    return [
      name,
      h(
        "div.track",
        {},
        h("span.fill", { style: { width: length(value) } }),
        h("span.mark", { style: { left: "50%" } }),
      ),
      withInterval(value, interval),
      pick && (pick.never_picked ? h("span.faint", {}, "never picked") : withInterval(pick.share, pick.interval)),
    ];
  });
  const title = "How often it is picked when both sides pick as well as they can";
  return h("div.standings", {}, table(["Ranking", "", "Mean win rate", h("span", { title }, "Pick rate")], rows));
}
