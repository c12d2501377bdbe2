// How many trials an answer rests on, and a way to have more.

import { h } from "../core/dom.js";
import { wantedTrials } from "../state/trials.js";

/** @typedef {import("../core/asking.js").Asked<unknown>} Asked */

const MOST_TRIALS = 1e9;

/** @type {(asked: Asked, details: object, trials: number, text: string) => import("../core/dom.js").Child} */
export function trialCount({ isBusy, isFresh }, details, trials, text) {
  const key = JSON.stringify(details);
  const canStop = isBusy && wantedTrials.has(key);
  const isOff = !canStop && (isBusy || !isFresh || trials >= MOST_TRIALS);
  const onclick = () => isOff || (canStop ? wantedTrials.delete(key) : wantedTrials.set(key, trials * 10));
  const title = canStop ? "Go back to a quick answer" : "Play ten times as many";
  return [
    h("span.trials", {}, text),
    h("button.plain", { "aria-disabled": isOff, title, onclick }, canStop ? "Stop" : "Sharpen"),
  ];
}
