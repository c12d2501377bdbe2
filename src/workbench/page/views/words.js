// A word scenario: one game's log, and its simulation.

import { answerTo } from "../core/asking.js";
import { h } from "../core/dom.js";
import { counted, length, percent, rough } from "../core/format.js";
import { card, commandLine } from "../parts/card.js";
import { numberField } from "../parts/fields.js";
import { link, problemBox } from "../parts/findings.js";
import { histogram } from "../parts/plot.js";
import { table } from "../parts/table.js";
import { go, route } from "../state/route.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** @type {["revealed" | "determined" | "lost" | "unfinished", string][]} */
const ENDINGS = [
  ["revealed", "Word revealed"],
  ["determined", "Word determined"],
  ["lost", "Guesser lost"],
  ["unfinished", "Unfinished"],
];

/** @type {(summary: WordSummary) => Child} */
const figures = (summary) => [
  ENDINGS.filter(([key]) => summary[key] > 0).map(([key, label]) =>
    h(
      "div.outcome",
      { key },
      h("span.name", {}, label),
      h("b.rate", {}, percent(summary[key] / summary.trials)),
      h("div.track", {}, h("span.fill", { style: { width: length(summary[key] / summary.trials) } })),
    ),
  ),
  h(
    "div.pair",
    {},
    h("div", {}, h("h3", {}, `Guesses: ${rough(summary.guesses.mean)} on average`), histogram("turn", summary.guesses)),
    h(
      "div",
      {},
      h("h3", {}, `Misses: ${rough(summary.misses.mean)} on average`),
      histogram("wrong letter", summary.misses),
    ),
  ),
  summary.hardest.length > 0 &&
    table(
      ["Hardest words", "Games", "Guesses", "Misses"],
      summary.hardest.map(({ word, games, guesses, misses, sample_trial }) => [
        link("a", { trial: String(sample_trial) }, { title: "Show a game" }, word),
        rough(games),
        rough(guesses),
        rough(misses),
      ]),
    ),
];

/** @type {(game: import("../state/game.js").Game) => Child} */
export function wordsView({ name: scenario }) {
  const trial = Number(route.trial) || 1;
  const log = answerTo("word_log", { scenario, trial }, { subject: scenario });
  const sim = answerTo("word_sim", { scenario });
  const picker = numberField({ label: "Trial", value: trial, min: 1, step: 1 }, (next) =>
    go({ trial: String(next) }, "replaceState"),
  );
  return h(
    "main.results",
    {},
    problemBox(log.problem ?? sim.problem),
    h(
      "div.pair",
      {},
      card(
        { name: "word-log", title: "One game", asked: log, aside: h("label", {}, "Trial ", picker) },
        h("pre", { tabindex: 0 }, log.answer?.log),
        commandLine(log.answer?.command),
      ),
      card(
        {
          name: "outcomes",
          title: "How it goes",
          asked: sim,
          aside: sim.answer && counted(sim.answer.summary.trials, "game"),
        },
        sim.answer && figures(sim.answer.summary),
        commandLine(sim.answer?.command),
      ),
    ),
  );
}
