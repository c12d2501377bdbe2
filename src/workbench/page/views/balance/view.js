// The knobs, and all that follows from them.

import { h } from "../../core/dom.js";
import { counted } from "../../core/format.js";
import { finding, link, problemBox } from "../../parts/findings.js";
import { knobPanel } from "../knobs/panel.js";
import { breakdownCard } from "./breakdown.js";
import { curveCard } from "./curve.js";
import { fightsCard } from "./fights.js";
import { healthCard, lengthCard } from "./length.js";
import { outcomesCard } from "./outcomes.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/**
 * @typedef {object} Figures
 * @property {import("../../state/game.js").AskedSim} asked
 * @property {Summary} now
 * @property {Summary} [saved] Only beside a draft.
 */

/** @type {(game: import("../../state/game.js").Game) => Child} */
export function balanceView(game) {
  const results = game.results();
  const problem = game.outline.problem ?? results.now.problem;
  const [now, saved] = [results.now.answer?.summary, results.saved?.answer?.summary];
  const [figures, warnings] = [now && { asked: results.now, now, saved }, game.outline.answer?.warnings ?? []];
  return [
    knobPanel(game),
    h(
      "main.results",
      {},
      problemBox(problem),
      problem?.trial &&
        h(
          "p",
          {},
          link("a", { view: "fight", trial: String(problem.trial), cell: "" }, {}, "Watch the fight that fails"),
        ),
      warnings.length > 0 &&
        h("details.note", {}, h("summary", {}, counted(warnings.length, "warning")), warnings.map(finding)),
      outcomesCard(game, results),
      figures && [
        curveCard(game, figures.now),
        fightsCard(figures),
        h("div.pair", {}, lengthCard(figures), healthCard(figures)),
        breakdownCard(figures),
      ],
    ),
  ];
}
