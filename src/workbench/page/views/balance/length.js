// How long a battle takes, and how HP runs down over it.

import { h } from "../../core/dom.js";
import { rough, teamColour } from "../../core/format.js";
import { card } from "../../parts/card.js";
import { histogram, line, plot, ticksOf } from "../../parts/plot.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("./view.js").Figures} Figures */

/** The chart of HP ends once fewer battles than this share are still going. */
const NEARLY_OVER = 0.005;
const MOST_TEAMS = 12;

/** @type {(figures: Figures) => Child} */
export function lengthCard({ asked, now: { rounds }, saved }) {
  const aside = `90% take ${rough(rounds.percentiles.p5)} to ${rough(rounds.percentiles.p95)}`;
  return card(
    { name: "length", title: "Length", asked, aside },
    h(
      "p.headline",
      {},
      h("b", {}, rough(rounds.mean)),
      " rounds",
      saved && h("span.was", {}, `saved ${rough(saved.rounds.mean)}`),
    ),
    histogram("round", rounds, saved?.rounds),
  );
}

/** @type {(figures: Figures) => Child} */
export function healthCard({ asked, now, saved }) {
  const both = [now, saved].flatMap((summary) => summary?.hp_by_round ?? []);
  const ends = both.map(
    ({ rounds, going }) => rounds[going.findIndex((share) => share < NEARLY_OVER)] ?? rounds.at(-1),
  );
  const end = Math.max(1, ...ends);
  const top = Math.max(...both.flatMap(({ teams }) => teams.map(({ hp }) => Math.max(...hp)))) * 1.05 || 1;
  const shapes = both.map(({ rounds, teams }, version) =>
    teams.slice(0, MOST_TEAMS).map(({ hp }, team) =>
      line(
        rounds.filter((round) => round <= end).map((round, place) => [round / end, hp[place] / top]),
        teamColour(team),
        version ? "saved" : "",
      ),
    ),
  );
  return card(
    { name: "health", title: "Mean HP by round", asked, aside: saved && "dashed: saved" },
    h(
      "p.legend",
      {},
      now.hp_by_round.teams
        .slice(0, MOST_TEAMS)
        .map(({ name }, team) => h("span.team", { style: { "--colour": teamColour(team) } }, name)),
    ),
    plot({ label: "Each team's mean HP, by round", x: ticksOf([0, end], 7, true), y: ticksOf([0, top], 3), shapes }),
  );
}
