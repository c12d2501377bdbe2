// A sweep as a grid: its longest axis across, and the others down.

import { rateGrid } from "./grid.js";

/** @type {(sweep: Sweep) => import("../../core/dom.js").Child} */
export function sweepGrid({ axes, team, cells }) {
  const across = axes.reduce((longest, axis) => (axis.values.length > longest.values.length ? axis : longest));
  // The first axis changes slowest.
  const strides = axes.map((_, place) => axes.slice(place + 1).reduce((size, { values }) => size * values.length, 1));
  const stride = strides[axes.indexOf(across)];
  /** @type {(row: number, column: number) => number} */
  const indexOf = (row, column) => (Math.floor(row / stride) * across.values.length + column) * stride + (row % stride);
  /** @type {(index: number) => (string | number)[]} */
  const valuesAt = (index) =>
    axes.map(({ values }, place) => values[Math.floor(index / strides[place]) % values.length]);
  const rowName = (/** @type {number} */ row) =>
    valuesAt(indexOf(row, 0))
      .filter((_, place) => axes[place] !== across)
      .join(", ");
  return rateGrid({
    caption: `The win rate of ${team}, with ${across.paths.replaceAll(",", " and ")} across.`,
    columns: across.values.map(String),
    rows: Array.from(
      { length: (strides[0] * axes[0].values.length) / across.values.length },
      (_, row) => rowName(row) || team,
    ),
    cellAt(row, column) {
      const index = indexOf(row, column);
      const rate = cells[index]?.find(({ name }) => name === team);
      const set = valuesAt(index).map((value, place) => `${axes[place].paths}=${value}`);
      return rate && { rate: { value: rate.win_rate, interval: rate.interval }, fight: { label: set.join(", "), set } };
    },
  });
}
