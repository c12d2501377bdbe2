// Who wins, and how often.

import { h } from "../../core/dom.js";
import { counted, length, percent, percentSpan, teamColour } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { link } from "../../parts/findings.js";
import { icon } from "../../parts/icons.js";
import { trialCount } from "../../parts/trials.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */
/** @typedef {{label: string, colour: string, rate: number, interval?: Span, trial: number | null}} Outcome */

const MOST_OUTCOMES = 16;

/** Every way that a battle can end. In a campaign, each team but the first is a fight.
 * @type {(summary: Summary) => Outcome[]} */
export function outcomesOf({ teams, fights, trials, draws, draw_trial, timeouts, timeout_trial }) {
  /** @type {(name: string, place: number) => string} */
  const labelOf = (name, place) =>
    !fights?.length ? `${name} wins` : place === 0 ? `${name} clears the run` : `Falls at ${name}`;
  return [
    ...teams.map(({ name, win_rate, interval, sample_trial }, place) => ({
      label: labelOf(name, place),
      colour: teamColour(place),
      rate: win_rate,
      interval,
      trial: sample_trial,
    })),
    { label: "Draw", colour: "var(--faint)", rate: draws / trials, trial: draw_trial },
    { label: "Timeout", colour: "var(--faint)", rate: timeouts / trials, trial: timeout_trial },
  ];
}

/** A change that the intervals cannot tell from noise is faint.
 * @type {(now: Outcome, saved: Outcome) => Child} */
function shift(now, saved) {
  const points = (now.rate - saved.rate) * 100;
  const [a, b] = [now, saved].map(({ rate, interval }) => interval ?? [rate, rate]);
  const isNoise = a[0] <= b[1] && b[0] <= a[1];
  const title = isNoise ? "The difference is within noise" : "The difference, in percentage points";
  return h(
    "span.shift",
    { class: isNoise && "noise", title },
    `${points < 0 ? "−" : "+"}${Math.abs(points).toFixed(1)}`,
  );
}

/** `when` says what the other outcome is of.
 * @type {(outcome: Outcome, saved: Outcome | undefined, when: string) => Child} */
function row(outcome, saved, when) {
  const { label, colour, rate, interval, trial } = outcome;
  const savedSpan = saved?.interval && percentSpan(saved.interval);
  return h(
    "div.outcome",
    { key: label, style: { "--colour": colour } },
    h("span.name", {}, label),
    saved && h("span.was", { title: savedSpan }, `${when} ${percent(saved.rate)}`, shift(outcome, saved)),
    h("b.rate", {}, percent(rate)),
    h("span.interval", { title: "The 95% interval" }, interval && percentSpan(interval)),
    h(
      "div.track",
      {},
      h("span.fill", { style: { width: length(rate) } }),
      interval && h("span.reach", { style: { left: length(interval[0]), width: length(interval[1] - interval[0]) } }),
      saved && h("span.mark", { style: { left: length(saved.rate) } }),
    ),
    trial !== null &&
      link(
        "a.watch",
        { view: "fight", trial: String(trial), cell: "" },
        { "aria-label": `Watch: ${label}` },
        icon("play"),
        "Watch",
      ),
  );
}

/** With no draft, the results are set beside any `earlier` ones.
 * @type {(game: Game, results: ReturnType<Game["results"]>, earlier?: Sim) => Child} */
export function outcomesCard(game, { now, saved }, earlier) {
  const summary = now.answer?.summary;
  const compared = saved ? saved.answer : earlier;
  const before = compared && outcomesOf(compared.summary);
  const outcomes = summary ? outcomesOf(summary) : [];
  const commonest = new Set(outcomes.toSorted((a, b) => b.rate - a.rate).slice(0, MOST_OUTCOMES));
  const rows = outcomes
    .filter((outcome) => commonest.has(outcome))
    .map((outcome) => {
      const other = before?.find(({ label }) => label === outcome.label);
      return (
        (outcome.interval || outcome.rate > 0 || (other?.rate ?? 0) > 0) &&
        row(outcome, other, saved ? "saved" : "before")
      );
    });
  const noun = summary?.fights?.length ? "run" : "battle";
  const aside = summary && trialCount(now, { setup: game.setup() }, summary.trials, counted(summary.trials, noun));
  return card(
    { name: "outcomes", title: "Who wins", asked: now, aside },
    rows,
    outcomes.length > MOST_OUTCOMES && h("p.faint", {}, "These are the commonest. The command lists every team."),
    commandLine(now.answer?.command),
  );
}
