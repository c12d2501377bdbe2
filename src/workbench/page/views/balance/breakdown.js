// Which units, moves and effects did it.

import { h } from "../../core/dom.js";
import { counted, grouped, length, percent, rough, teamColour } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { beside, table } from "../../parts/table.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("./view.js").Figures} Figures */

const PAGE_OF_UNITS = 24;

let mostUnits = PAGE_OF_UNITS;

/** @type {(value: number) => string} */
const amount = (value) => (value === 0 ? "–" : value < 0.01 ? "<0.01" : rough(value));

/** @type {(figures: Figures, causes: Cause[], colour: string) => Child} */
function unitHeading({ now, saved }, [{ unit, team }], colour) {
  const survival = (/** @type {Summary | undefined} */ summary) =>
    summary?.units.find((other) => other.name === unit && other.team === team)?.survival.mean;
  const effects = now.uptime.filter(
    (row) => row.unit === unit && row.team === team && row.share < 1 && row.share >= 0.005,
  );
  return h(
    "div.unit-heading",
    {},
    h("b.team", { style: { "--colour": colour } }, unit ?? "No unit"),
    survival(now) !== undefined && h("span", {}, "survives ", beside(percent, survival(now), survival(saved))),
    effects.map(({ effect, share }) =>
      h("span.chip", { title: "The share of its turns under this effect" }, `${effect} ${Math.round(share * 100)}%`),
    ),
  );
}

/** @type {(figures: Figures) => Child} */
export function breakdownCard(figures) {
  const { asked, now, saved } = figures;
  const keyOf = (/** @type {Cause} */ { team, unit, cause }) => JSON.stringify([team, unit, cause]);
  const before = new Map(saved?.breakdown.map((row) => [keyOf(row), row]));
  const top = now.breakdown.reduce((most, { damage, healing }) => Math.max(most, damage + healing), 0);
  const units = grouped(now.breakdown, (row) => keyOf({ ...row, cause: null }));
  const rows = units.slice(0, mostUnits).flatMap(([, causes]) => {
    const team = now.teams.findIndex(({ name }) => name === causes[0].team);
    const colour = team < 0 ? "var(--faint)" : teamColour(team);
    const row = (/** @type {Cause} */ cause) => [
      cause.cause ?? "a formula",
      h(
        "div.track",
        { style: { "--colour": colour } },
        h("span.fill", { style: { width: length(cause.damage / top) } }),
        h("span.fill.healing", { style: { left: length(cause.damage / top), width: length(cause.healing / top) } }),
      ),
      .../** @type {const} */ (["damage", "healing", "uses"]).map((key) =>
        beside(amount, cause[key], before.get(keyOf(cause))?.[key]),
      ),
    ];
    return [[unitHeading(figures, causes, colour)], ...causes.map(row)];
  });
  const tally = (/** @type {{name: string, mean: number}} */ { name, mean }) => [
    name,
    beside(amount, mean, saved?.tallies?.find((other) => other.name === name)?.mean),
  ];
  return card(
    { name: "breakdown", title: "Breakdown", asked, aside: `means for a ${now.fights?.length ? "run" : "battle"}` },
    table(["Move or effect", "", "Damage", "Healing", "Uses"], rows),
    units.length > mostUnits &&
      h(
        "button.plain",
        { onclick: () => (mostUnits += PAGE_OF_UNITS) },
        `${counted(units.length - mostUnits, "more unit")}…`,
      ),
    now.tallies && now.tallies.length > 0 && table(["Tally", "Mean"], now.tallies.map(tally)),
    commandLine(asked.answer?.command),
  );
}
