// The win rate along the whole range of the knob in hand.

import { answerTo } from "../../core/asking.js";
import { UNCHANGED, h } from "../../core/dom.js";
import { counted, fileName, length, percent, percentSpan, teamColour } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { choice, numberField } from "../../parts/fields.js";
import { placeLink, problemBox } from "../../parts/findings.js";
import { band, line, plot, ticksOf } from "../../parts/plot.js";
import { trialCount } from "../../parts/trials.js";
import { endGesture } from "../../state/draft.js";
import { coarse, rangeOf, setRange, snapped } from "../../state/ranges.js";
import { route } from "../../state/route.js";
import { withTrials } from "../../state/trials.js";
import { target, targetForm } from "./target.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */
/** @typedef {import("../../parts/plot.js").Point} Point */

const NOT_ASKED = { isFresh: true, isBusy: false };

let followed = "";

/** @type {(game: Game, knob: Knob, curve: Curve | undefined, teams: TeamRate[], team: number) => Child} */
function chart(game, knob, curve, teams, team) {
  const [range, colour, value] = [rangeOf(game, knob), teamColour(team), game.numberOf(knob)];
  const across = (/** @type {number} */ at) => (at - range.low) / (range.high - range.low);
  const readings = (curve?.points ?? []).filter(
    (point) => point.teams[team] && point.value >= range.low && point.value <= range.high,
  );
  /** @type {(read: (rate: TeamRate) => number) => Point[]} */
  const points = (read) => readings.map((point) => [across(point.value), read(point.teams[team])]);
  const shapes = [
    band([...points(({ interval }) => interval[0]), ...points(({ interval }) => interval[1]).reverse()], colour),
    line(
      points(({ win_rate }) => win_rate),
      colour,
    ),
    line(
      [
        [0, target.percent / 100],
        [1, target.percent / 100],
      ],
      "var(--accent)",
      "saved",
    ),
  ];
  const drag = (/** @type {PointerEvent & {currentTarget: Element}} */ { currentTarget, clientX, pointerId, type }) => {
    if (type === "pointerdown") currentTarget.setPointerCapture(pointerId);
    if (!currentTarget.hasPointerCapture(pointerId)) return UNCHANGED;
    const { left, width } = currentTarget.getBoundingClientRect();
    game.turn(knob, snapped(range, range.low + ((clientX - left) / width) * (range.high - range.low)), knob.path);
  };
  const events = { onpointerdown: drag, onpointermove: drag, onlostpointercapture: endGesture };
  /** @type {import("../../parts/plot.js").Tick[]} */
  const y = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, `${share * 100}%`]);
  /** @type {(at: number, rate: number) => Record<string, string>} */
  const placed = (at, rate) => ({ left: length(across(at)), bottom: length(rate), "--colour": colour });
  const x = ticksOf([range.low, range.high], 10, range.step >= 1);
  return plot(
    { label: `The win rate of ${teams[team].name} along ${knob.path}`, x, y, shapes, events },
    readings.map(({ value: at, teams: { [team]: rate } }) =>
      h("span.reading", {
        style: placed(at, rate.win_rate),
        title: `${at}: ${percent(rate.win_rate)} (${percentSpan(rate.interval)})`,
      }),
    ),
    value !== knob.value &&
      h("span.rule.saved", { style: { left: length(across(knob.value)) } }, h("span", {}, "saved")),
    h("span.rule", { style: { left: length(across(value)) } }, h("span", {}, value)),
    h("span.handle", { style: placed(value, teams[team].win_rate) }),
  );
}

/** @type {(knob: Knob) => Child} */
const origin = ({ file, line, cell }) =>
  !file ? "a default" : cell ? `${cell} of ${file}` : placeLink(file, line, fileName(file));

/** @type {(game: Game, summary: Summary) => Child} */
export function curveCard(game, { teams }) {
  const knob = game.knob(route.knob);
  if (!knob) {
    return h(
      "p.hint",
      {},
      "Drag any number on the left. Its whole curve shows here, and you can set it from a target win rate.",
    );
  }
  const title = [h("code", {}, knob.path), h("span.origin", {}, origin(knob))];
  if (knob.share_of) {
    const why = `This is a share of ${knob.share_of}, so the other shares move with it. It has no curve or target.`;
    return card({ name: "curve", title, asked: NOT_ASKED }, h("p.faint", {}, why));
  }
  const [range, setup] = [rangeOf(game, knob), game.setup(knob.path)];
  const team = Math.max(
    0,
    teams.findIndex(({ name }) => name === followed),
  );
  const details = { setup, range: { path: knob.path, ...coarse(range) }, team: teams[0].name };
  const curve = answerTo("curve", withTrials(details), { subject: [game.name, knob.path], givesWay: true });
  const teamChoice = choice(
    "Team",
    teams.map(({ name }) => [name, name]),
    teams[team].name,
    (name) => (followed = name),
  );
  const aside =
    curve.answer && trialCount(curve, details, curve.answer.trials, `${counted(curve.answer.trials, "trial")} a point`);
  return card(
    { name: "curve", title, asked: curve, aside },
    !game.outline.problem && problemBox(curve.problem),
    chart(game, knob, curve.answer, teams, team),
    h(
      "div.controls",
      {},
      targetForm(game, knob, teams[team].name, teamChoice),
      h(
        "span.range",
        {},
        "Range",
        numberField({ label: "Lowest value", value: range.low }, (low) => setRange(game, knob, low, range.high)),
        "to",
        numberField({ label: "Highest value", value: range.high }, (high) => setRange(game, knob, range.low, high)),
      ),
    ),
    commandLine(curve.answer?.command),
  );
}
