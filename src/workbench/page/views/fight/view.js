// One trial, turn by turn.

import { answerTo } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { counted, gameName, percent } from "../../core/format.js";
import { request } from "../../core/server.js";
import { card, commandLine } from "../../parts/card.js";
import { numberField } from "../../parts/fields.js";
import { link, problemBox } from "../../parts/findings.js";
import { notify } from "../../state/notice.js";
import { go, openCell, route } from "../../state/route.js";
import { outcomesOf } from "../balance/outcomes.js";
import { board } from "./board.js";
import { log } from "./log.js";
import { follow, transport } from "./playback.js";
import { workingCard } from "./working.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

/** @type {(trial: number) => void} */
const watch = (trial) => go({ trial: String(trial) }, "replaceState");

/** @type {(setup: Setup, trial: number) => Promise<void>} */
async function watchAnother(setup, trial) {
  const { answer, problem } = await request("next_alike", { setup, trial });
  if (answer) watch(answer);
  else notify({ text: "No other was found.", problem });
}

/** @type {(summary: Summary | undefined, setup: Setup, trial: number) => Child} */
function samples(summary, setup, trial) {
  const outcomes = summary ? outcomesOf(summary) : [];
  return h(
    "div.samples",
    { role: "group", "aria-label": "Samples" },
    outcomes.map(
      ({ label, colour, rate, trial: sample }) =>
        sample !== null &&
        h(
          "button.sample",
          { key: label, style: { "--colour": colour }, "aria-pressed": sample === trial, onclick: () => watch(sample) },
          h("span.team", {}, label),
          h("span.faint", {}, percent(rate)),
        ),
    ),
    h("label", {}, "Trial", numberField({ label: "Trial", value: trial, min: 1, max: 1e15, step: 1 }, watch)),
    h(
      "button",
      { title: "The next trial that ends the same way", onclick: () => watchAnother(setup, trial) },
      "Another like it",
    ),
  );
}

/** @type {(game: Game) => Child} */
export function fightView(game) {
  const [cell, own, trial] = [openCell(), game.setup(), Math.max(1, Math.floor(Number(route.trial)) || 1)];
  const setup = { ...own, set: [...own.set, ...(cell?.set ?? [])], pair: cell?.pair };
  const subject = [gameName(game.name), route.cell];
  const replay = answerTo("fight", { setup, trial }, { subject });
  const sim = cell ? answerTo("sim", { setup }, { lane: "cell", subject }) : game.results().now;
  const [scenes, shown] = [replay.answer?.scenes ?? [], replay.answer?.trial ?? trial];
  if (replay.answer) follow(JSON.stringify([subject, shown]), scenes);
  const changes = game.changes.length;
  return h(
    "main",
    {},
    cell &&
      h(
        "p.note",
        {},
        h("b", {}, cell.label),
        ", from the roster. ",
        link("a", { cell: "", trial: "" }, {}, "Watch the scenario's own fight"),
      ),
    samples(sim.answer?.summary, setup, trial),
    problemBox(replay.problem ?? replay.answer?.failure),
    h(
      "div.stage",
      {},
      card(
        {
          name: "arena",
          title: `Trial ${shown}`,
          asked: replay,
          aside: changes > 0 && `with the draft's ${counted(changes, "change")}`,
        },
        scenes.length > 0 && [transport(scenes), board(scenes)],
        replay.answer?.is_cut_short &&
          h("p.note", {}, "This fight is too long to show whole. Its command prints all of it."),
        commandLine(replay.answer?.command),
      ),
      card({ name: "log", title: "Log", asked: replay }, scenes.length > 0 && log(scenes)),
      scenes.length > 0 && workingCard(setup, shown, scenes),
    ),
  );
}
