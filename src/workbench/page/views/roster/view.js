// Who beats whom, and the scenario's saved study.

import { answerTo } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { counted } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { problemBox, withCode } from "../../parts/findings.js";
import { trialCount } from "../../parts/trials.js";
import { withTrials } from "../../state/trials.js";
import { knobPanel } from "../knobs/panel.js";
import { entrantPicker, rosterOf } from "./entrants.js";
import { matchupGrid, standings } from "./matchups.js";
import { findingsOf, report } from "./report.js";
import { sweepGrid } from "./sweep.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

/** @type {(game: Game, roster: Roster) => Child} */
function matchupsCard(game, roster) {
  const setup = game.setup();
  // A kind of player belongs to a team of the scenario.
  if (roster.templates.length > 0) setup.players = [];
  const asked = answerTo("matchups", withTrials({ setup, roster }), { subject: [game.name, roster] });
  const { answer } = asked;
  const trials = answer?.matchups.trials;
  const aside = trials && trialCount(asked, { setup, roster }, trials, `${counted(trials, "battle")} a pair`);
  return card(
    { name: "matchups", title: "Who beats whom", asked, aside },
    entrantPicker(game, roster),
    problemBox(asked.problem),
    setup.players.length < game.setup().players.length &&
      h("p.note", {}, "The draft's players are left out: templates play by the pack's script."),
    answer && [
      matchupGrid(answer.matchups, roster),
      standings(answer.matchups),
      findingsOf(answer.report),
      commandLine(answer.command),
    ],
  );
}

/** @type {(game: Game) => Child} */
function studyCard(game) {
  if (!game.outline.answer?.has_study) {
    return h("p.hint", {}, withCode("This scenario has no saved study. A lab command's `--save` writes one."));
  }
  const asked = answerTo("study", { setup: game.setup() }, { subject: game.name });
  const { answer } = asked;
  const grid =
    (answer?.sweep && sweepGrid(answer.sweep)) ??
    (answer?.matchups && matchupGrid(answer.matchups, { templates: [], with: [] }));
  return card(
    { name: "study", title: "Saved study", asked, aside: answer && asked.isBusy && "a first look" },
    problemBox(asked.problem),
    answer && [grid, findingsOf(answer.report), report(answer.report, grid !== undefined), commandLine(answer.command)],
  );
}

/** @type {(game: Game) => Child} */
export function rosterView(game) {
  const roster = game.knobs && rosterOf(game, game.knobs);
  return [
    knobPanel(game, roster?.templates),
    h("main.results", {}, roster ? [matchupsCard(game, roster), studyCard(game)] : problemBox(game.outline.problem)),
  ];
}
