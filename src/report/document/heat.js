// A grid of win rates.

/** @typedef {{kind: "heat", x: string, y: string, columns: string[], rows: string[], cells: Cell[][]}} Heat */
/** @typedef {Estimate | null} Cell */

const HEAT_COLOURS = { losing: [224, 123, 20], even: [240, 240, 240], winning: [63, 143, 208] };
const MOST_LABELLED_CELLS = 150;
const TALLEST_GRID = 630;
const LONGEST_COLUMN_NAME = 150;
const SMALLEST_FRAMED_CELL = 6;
const NAME_PITCH = { upright: 14, slanted: 20 };
const KEY_ROOM = 62;

/** @type {(percent: number) => string} */
function heatColour(percent) {
  const end = percent < 50 ? HEAT_COLOURS.losing : HEAT_COLOURS.winning;
  const strength = Math.min(Math.abs(percent - 50) / 50, 1);
  return `rgb(${HEAT_COLOURS.even.map((even, channel) => Math.round(even + (end[channel] - even) * strength))})`;
}

/** Every so many of the places below `count`, so that each has `needed` pixels where one place has `pitch`.
 * @type {(count: number, pitch: number, needed: number, round?: (rough: number) => number) => number[]} */
function thinned(count, pitch, needed, round = roundStep) {
  const stride = round(Math.max(needed / pitch, 1));
  return Array.from({ length: Math.ceil(count / stride) }, (_, place) => place * stride);
}

/** An upright key beside the grid, or a level one above it.
 * @type {(svg: Element, box: Box, isLevel: boolean) => void} */
function addColourKey(svg, box, isLevel) {
  const along = linear([0, 100], isLevel ? [box.left, box.right] : [box.bottom, box.top]);
  for (let percent = 0; percent < 100; percent++) {
    const [from, to] = [along(percent), along(percent + 1)];
    const slice = isLevel ? { ...box, left: from, right: to } : { ...box, top: to, bottom: from };
    addSvg(svg, "rect", { class: "key", ...placed(slice), fill: heatColour(percent + 0.5) });
  }
  for (const percent of box.bottom - box.top > 130 ? [0, 25, 50, 75, 100] : [0, 50, 100]) {
    const at = isLevel ? { x: along(percent), y: box.top - 9 } : { x: box.right + 4, y: along(percent) };
    addText(svg, `${percent}%`, at, { class: "tick", anchor: isLevel ? "middle" : "start" });
  }
}

/** Numbers can be skipped, as the reader fills them in. Names are turned first. Gives the height taken.
 * @type {(svg: Element, names: string[], box: Box, width: number) => number} */
function addColumnNames(svg, names, box, width) {
  const pitch = (box.right - box.left) / names.length;
  const turned = thinned(names.length, pitch, NAME_PITCH.upright);
  const needed = widestOf([...turned.map((place) => names[place]), ...names.slice(-1)]) + 10;
  /** @type {(place: number) => number} */
  const centre = (place) => box.left + pitch * (place + 0.5);
  if (needed <= pitch || (needed < 80 && names.every((name) => Number.isFinite(Number(name))))) {
    for (const place of thinned(names.length, pitch, needed)) {
      const [x, half] = [centre(place), widthOf(names[place]) / 2];
      if (x >= half && x + half <= width) addText(svg, names[place], { x, y: box.bottom + 14 }, { class: "x tick" });
    }
    return TICK_ROOM;
  }
  const wouldLoseMuch = centre(0) * Math.SQRT2 < Math.min(needed, LONGEST_COLUMN_NAME) * 0.7;
  const isUpright = wouldLoseMuch || pitch < NAME_PITCH.slanted;
  const labels = turned.map((place) => {
    const room = Math.min(LONGEST_COLUMN_NAME, isUpright ? Infinity : (centre(place) - 6) * Math.SQRT2);
    const [text, at] = [shortened(names[place], room), { x: centre(place), y: box.bottom + 8 }];
    addText(svg, text, at, { class: "x tick", anchor: "end", angle: isUpright ? -90 : -45 });
    return text;
  });
  return Math.ceil(widestOf(labels) * (isUpright ? 1 : Math.SQRT1_2)) + LINE_HEIGHT;
}

/** One path for each colour, and at most one cell for each pixel, keep a huge grid quick.
 * @type {(svg: Element, cells: Cell[][], box: Box, size: Point) => void} */
function addCells(svg, cells, box, size) {
  const rows = thinned(cells.length, size.y, 1, Math.ceil);
  const columns = thinned(cells[0].length, size.x, 1, Math.ceil);
  const gap = Math.min(size.x, size.y) >= SMALLEST_FRAMED_CELL ? 1 : 0;
  const xs = [...columns, cells[0].length].map((column) => Math.round(box.left + column * size.x));
  const ys = [...rows, cells.length].map((row) => Math.round(box.top + row * size.y));
  const isFew = cells.length * cells[0].length <= MOST_LABELLED_CELLS;
  const isLabelled = isFew && size.y >= LINE_HEIGHT && size.x >= widthOf("100") * 0.8;
  const isRoomy = size.x > widthOf("100%") + 2;
  const layer = addSvg(svg, "g", { class: "cells" });
  /** @type {Map<number, string>} */
  const paths = new Map();
  rows.forEach((row, down) => {
    columns.forEach((column, across) => {
      const value = cells[row][column]?.value ?? undefined;
      if (value === undefined) return;
      const percent = Math.round(value * 100);
      const [left, top, right, bottom] = [xs[across], ys[down], xs[across + 1] - gap, ys[down + 1] - gap];
      paths.set(percent, `${paths.get(percent) ?? ""}M${left},${top}H${right}V${bottom}H${left}Z`);
      if (!isLabelled) return;
      const centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
      addText(svg, isRoomy ? `${percent}%` : `${percent}`, centre, { class: isRoomy ? "cell" : "small cell" });
    });
  });
  for (const [percent, d] of paths) addSvg(layer, "path", { d, fill: heatColour(percent) });
}

/** @type {(svg: Element, figure: Heat, view: View) => Drawing} */
function drawHeat(svg, figure, { width, zoom }) {
  const [across, down] = [zoom?.x ?? [0, figure.columns.length], zoom?.y ?? [0, figure.rows.length]];
  const [columns, rows] = [figure.columns.slice(...across), figure.rows.slice(...down)];
  const cells = figure.cells.slice(...down).map((row) => row.slice(...across));
  if (columns.length === 0 || rows.length === 0) {
    return { height: 60, box: { left: 0, top: 0, right: width, bottom: 60 }, isEmpty: true, inspect: () => undefined };
  }
  const isNarrow = width < 500;
  const gridHeight = clamp(40 * rows.length, 64, TALLEST_GRID);
  const named = thinned(rows.length, gridHeight / rows.length, NAME_PITCH.upright);
  const nameRoom = Math.min(widestOf(named.map((row) => rows[row])), width * 0.36);
  const [left, top] = [(figure.y ? TITLE_ROOM : 0) + nameRoom + LABEL_GAP + 2, isNarrow ? 38 : 10];
  const box = { left, top, right: width - (isNarrow ? 4 : KEY_ROOM), bottom: top + gridHeight };
  const size = { x: (box.right - left) / columns.length, y: gridHeight / rows.length };

  addCells(svg, cells, box, size);
  for (const row of named) {
    const at = { x: left - LABEL_GAP, y: top + size.y * (row + 0.5) };
    addText(svg, shortened(rows[row], nameRoom), at, { class: "y tick", anchor: "end" });
  }
  const height = box.bottom + addColumnNames(svg, columns, box, width) + TITLE_ROOM;
  addTitleBelow(svg, figure.x, box, height - TITLE_ROOM / 2, width);
  if (figure.y) addTitleBeside(svg, figure.y, box);
  const levelKey = { left: width - 170, right: width - 20, top: 20, bottom: 30 };
  const uprightKey = { left: box.right + 12, right: box.right + 24, top, bottom: top + Math.min(gridHeight, 300) };
  addColourKey(svg, isNarrow ? levelKey : uprightKey, isNarrow);

  /** @type {(x: number) => number} */
  const columnAt = (x) => clamp(Math.floor((x - left) / size.x), 0, columns.length - 1);
  /** @type {(y: number) => number} */
  const rowAt = (y) => clamp(Math.floor((y - top) / size.y), 0, rows.length - 1);
  /** @type {Drawing["inspect"]} */
  const inspect = (pointer, highlights) => {
    const [row, column] = [rowAt(pointer.y), columnAt(pointer.x)];
    const cell = cells[row][column];
    if (!cell || !Number.isFinite(cell.value)) return undefined;
    const [x, y] = [left + column * size.x, top + row * size.y];
    addSvg(highlights, "rect", { class: "frame", x, y, width: size.x, height: size.y });
    const heading = [`${figure.y} ${rows[row]}`, `${figure.x} ${columns[column]}`].map((part) => part.trim());
    return { heading: heading.filter(Boolean).join(", "), rows: [{ name: "", value: writeEstimate(cell, "rate") }] };
  };
  /** @type {Drawing["zoomTo"]} */
  const zoomTo = (dragged) => ({
    x: [across[0] + columnAt(dragged.left), across[0] + columnAt(dragged.right) + 1],
    y: [down[0] + rowAt(dragged.top), down[0] + rowAt(dragged.bottom) + 1],
  });
  return { height, box, isEmpty: false, inspect, zoomTo, zoomsDown: true };
}
