// Sets the knob in hand from a target win rate.

import { answerTo, forget } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { percent } from "../../core/format.js";
import { redraw } from "../../core/frame.js";
import { commandLine } from "../../parts/card.js";
import { form, numberField } from "../../parts/fields.js";
import { problemBox } from "../../parts/findings.js";
import { rangeOf } from "../../state/ranges.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

const TOLERANCE = "1%";

export const target = { percent: 50 };

/** The last search, for as long as the knob in hand and the rest of the draft stay the same.
 * @type {{context: string, details: object, answer?: Tuned, problem?: Problem} | undefined} */
let search;

/** @type {(game: Game, knob: Knob, tuned: Tuned) => Child} */
function verdict(game, knob, { fit: { value, win_rate = 0, miss, nearest = [] } }) {
  if (value !== undefined) return h("p", {}, "Found ", h("b", {}, value), `, which gives ${percent(win_rate)}.`);
  const offer = (/** @type {Reading} */ reading) =>
    h(
      "button",
      { onclick: () => game.turn(knob, reading.value) },
      `${reading.value} gives ${percent(reading.win_rate)}`,
    );
  const why =
    miss === "inside_jump" ? "The win rate jumps past the target." : "No value in this range reaches the target.";
  return h("p.offers", {}, why, nearest.map(offer));
}

/** @type {(game: Game, knob: Knob, team: string, teamChoice: Child) => Child} */
export function targetForm(game, knob, team, teamChoice) {
  const setup = game.setup(knob.path);
  const context = JSON.stringify([setup, knob.path]);
  if (search?.context !== context) search = undefined;
  if (search && !search.answer && !search.problem) {
    const { answer, problem } = answerTo("tune", search.details);
    Object.assign(search, { answer, problem });
    if (answer?.fit.value !== undefined) game.turn(knob, answer.fit.value);
    if (answer) redraw();
  }
  const isBusy = search && !search.answer && !search.problem;
  const submit = () => {
    const { low, high, step } = rangeOf(game, knob);
    // A fraction may be finer than its slider.
    const range = { path: knob.path, low, high, step: step < 1 ? Number((step / 10).toPrecision(3)) : step };
    forget("tune");
    search = isBusy
      ? undefined
      : { context, details: { setup, range, target: `${team}=${target.percent}%`, tolerance: TOLERANCE } };
  };
  return [
    form(
      "form.target",
      submit,
      "Make",
      teamChoice,
      "win",
      numberField(
        { label: "Target win rate", value: target.percent, min: 0, max: 100 },
        (typed) => (target.percent = typed),
      ),
      "%",
      h("button", { class: !isBusy && "primary" }, isBusy ? "Stop" : "Find the value"),
    ),
    search &&
      h(
        "div.verdict",
        { role: "status" },
        isBusy && h("p.waiting", {}, "Searching…"),
        problemBox(search.problem),
        search.answer && [verdict(game, knob, search.answer), commandLine(search.answer.command)],
      ),
  ];
}
