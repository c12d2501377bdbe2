// Charts. Every place is a share of the frame, so they follow its size without being measured.

import { h } from "../core/dom.js";
import { counted, length, percent, rough, tidy } from "../core/format.js";
import { roundUp } from "../state/ranges.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {[x: number, y: number]} Point From 0 to 1, and from the bottom. */
/** @typedef {[share: number, label: string]} Tick */

const TICK = new Intl.NumberFormat("en", { maximumFractionDigits: 9 });

/** @type {(span: Span, most: number, isWhole?: boolean) => Tick[]} */
export function ticksOf([low, high], most, isWhole = false) {
  if (!(high > low)) return [];
  const step = roundUp(Math.max((high - low) / most, isWhole ? 1 : 0));
  const [first, last] = [Math.ceil(tidy(low / step)), Math.floor(tidy(high / step))];
  const values = Array.from({ length: last - first + 1 }, (_, place) => tidy((first + place) * step));
  return values.map((value) => [(value - low) / (high - low), TICK.format(value || 0)]);
}

/** @type {(points: Point[]) => string} */
const trace = (points) => points.map(([x, y]) => `${x.toFixed(4)},${(1 - y).toFixed(4)}`).join(" ");

/** @type {(points: Point[], colour: string, look?: string) => Child} */
export const line = (points, colour, look) =>
  h("polyline.line", { class: look, points: trace(points), stroke: colour });

/** @type {(points: Point[], colour: string) => Child} */
export const band = (points, colour) => h("polygon.band", { points: trace(points), fill: colour });

/**
 * @param {{label: string, x: Tick[], y: Tick[], shapes: Child, events?: import("../core/dom.js").Props}} chart
 * @param {Child[]} marks Elements to lay over it.
 */
export const plot = ({ label, x, y, shapes, events }, ...marks) =>
  h(
    "div.plot",
    { role: "img", "aria-label": label, ...events },
    y.map(([share, text]) => h("span.y", { style: { bottom: length(share) } }, h("span", {}, text))),
    x.map(([share, text]) => h("span.x", { style: { left: length(share) } }, text)),
    h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, shapes),
    marks,
  );

/** A whole quantity's bars, with the outline of another's.
 * @type {(noun: string, now: Distribution, before?: Distribution) => Child} */
export function histogram(noun, now, before) {
  /** @param {Distribution} [distribution] */
  const barsOf = (distribution) =>
    distribution?.histogram.map(({ low, high, count }) => {
      const last = Math.max(low, Math.ceil(high) - 1);
      const share = count / distribution.count;
      const name = last > low ? `${rough(low)} to ${counted(last, noun)}` : counted(low, noun);
      return { from: low - 0.5, to: last + 0.5, height: share / (last - low + 1), title: `${name}: ${percent(share)}` };
    }) ?? [];
  const [bars, outline] = [barsOf(now), barsOf(before)];
  const all = [...bars, ...outline];
  const [low, high] = [Math.min(...all.map(({ from }) => from)) - 1, Math.max(...all.map(({ to }) => to)) + 1];
  const top = Math.max(...all.map(({ height }) => height)) * 1.05;
  const across = (/** @type {number} */ value) => (value - low) / (high - low);
  /** @type {Point[]} */
  const steps = outline.flatMap(({ from, to, height }) => [
    [across(from), height / top],
    [across(to), height / top],
  ]);
  const shapes = before && line([[steps[0][0], 0], ...steps, [steps[steps.length - 1][0], 0]], "var(--ink)", "saved");
  const y = ticksOf([0, top * 100], 3).map(([share, text]) => /** @type {Tick} */ ([share, `${text}%`]));
  return plot(
    { label: `How many ${noun}s it takes`, x: ticksOf([low, high], 7, true), y, shapes },
    bars.map(({ from, to, height, title }) =>
      h("span.column", {
        title,
        style: { left: length(across(from)), width: length((to - from) / (high - low)), height: length(height / top) },
      }),
    ),
  );
}
