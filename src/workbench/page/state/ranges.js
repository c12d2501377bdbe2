// How far each slider goes, and in what steps.

import { tidy } from "../core/format.js";

/** @typedef {{low: number, high: number, step: number}} Range */
/** @typedef {import("./game.js").Game} Game */

const CURVE_STEPS = 25;
const FINEST_STEP = 1e-6;

/** A range stays put while its slider is dragged, and grows for a value that is typed.
 * @type {Map<string, Range>} */
const ranges = new Map();

/** The least round number that is no less.
 * @type {(value: number, factors?: number[]) => number} */
export function roundUp(value, factors = [1, 2, 5]) {
  const power = 10 ** Math.floor(Math.log10(value));
  return tidy(power * (factors.find((factor) => tidy(factor * power) >= value) ?? 10));
}

/** The largest power of ten, up to `step`, that the value is a multiple of.
 * @type {(value: number, step: number) => number} */
const stepFor = (value, step) =>
  step <= FINEST_STEP || Number.isInteger(tidy(value / step)) ? step : stepFor(value, tidy(step / 10));

/** @type {(knob: Knob, low: number, high: number, step: number) => Range} */
function within({ min, max }, low, high, step) {
  const [least, most] = [Math.max(low, min ?? -Infinity), Math.min(high, max ?? Infinity)];
  const first = tidy(Math.ceil(tidy(least / step)) * step);
  return { low: first < least ? tidy(first + step) : first, high: tidy(Math.floor(tidy(most / step)) * step), step };
}

/** A column's other values say whether it is whole, and what is large for it.
 * @type {(game: Game, knob: Knob) => Range} */
function guess(game, knob) {
  const { value, kind, field, min, max } = knob;
  if (kind === "chart") return within(knob, 0, Math.max(3, Math.ceil(value * 2)), 0.05);
  if (knob.share_of) return within(knob, 0, 1, 0.01);
  const column = game.knobs?.numbers.filter((other) => other.kind === kind && other.field === field) ?? [];
  const size = Math.abs(value) || column.reduce((most, other) => Math.max(most, Math.abs(other.value)), 0);
  const isWhole = column.every((other) => Number.isInteger(other.value)) && (max ?? Infinity) > 1;
  const usual = isWhole ? 10 : size < 0.05 && size > 0 ? 0 : 1;
  const reach = roundUp(
    Math.max(!isWhole && size < 1 ? Math.min(size * 2, 1) : size * 2, usual),
    [1, 2, 3, 4, 5, 6, 8],
  );
  const isBounded = min !== null && max !== null && max - min <= Math.max(1, reach * 10);
  const [low, high] = isBounded ? [min, max] : [value < 0 ? -reach : 0, reach];
  const step = 10 ** Math.floor(Math.log10((high - low || 1) / 50));
  return within(knob, low, high, isWhole ? 1 : tidy(step));
}

/** @type {(game: Game, knob: Knob) => Range} */
export function rangeOf(game, knob) {
  const [key, value] = [`${game.name} ${knob.path}`, game.numberOf(knob)];
  let range = ranges.get(key) ?? guess(game, knob);
  // A fraction in a whole range means that fractions are wanted.
  const step = range.step === 1 && !Number.isInteger(value) ? Math.min(0.1, stepFor(value, 1)) : range.step;
  if (step !== range.step || value < range.low || value > range.high) {
    const [low, high] = [
      Math.floor(Math.min(value, range.low)),
      value > range.high ? roundUp(Math.abs(value) * 1.2 || 1) : range.high,
    ];
    range = within(knob, value < range.low ? low : range.low, high, step);
  }
  ranges.set(key, range);
  return range;
}

/** @type {(game: Game, knob: Knob, low: number, high: number) => void} */
export function setRange(game, knob, low, high) {
  const step = stepFor(high, stepFor(low, rangeOf(game, knob).step));
  if (low < high) ranges.set(`${game.name} ${knob.path}`, within(knob, low, high, step));
}

/** The same range in a few long steps, which end within it.
 * @type {(range: Range) => Range} */
export function coarse({ low, high, step }) {
  const count = Math.max(1, Math.round((high - low) / step));
  const least = Math.ceil(count / CURVE_STEPS);
  const fitting = Array.from({ length: Math.min(least + 1, 1000) }, (_, more) => least + more);
  const stride = fitting.find((each) => count % each === 0) ?? least;
  return { low, high: tidy(low + Math.floor(count / stride) * stride * step), step: tidy(stride * step) };
}

/** The slider's nearest value.
 * @type {(range: Range, value: number) => number} */
export const snapped = ({ low, high, step }, value) =>
  Math.max(low, Math.min(high, tidy(Math.round(value / step) * step)));
