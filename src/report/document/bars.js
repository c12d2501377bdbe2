// Bars with their intervals, and histograms.

/** @typedef {{kind: "bars", scale: Scale, bars: [string, Estimate][]}} Bars */
/** @typedef {{low: number, width: number, weights: number[]}} Histogram */
/** @typedef {{kind: "histograms", x: string, series: [string, Histogram][]}} Histograms */

const BAR_ROOM = 28;
const HISTOGRAM_HEIGHT = 280;
const HATCHES = ["", "M0,8L8,0M-1,1L1,-1M7,9L9,7", "M3,4h2", "M0,0L8,8M0,8L8,0"];
let patternCount = 0;

/** @type {(svg: Element, figure: Bars, view: View) => Drawing} */
function drawBars(svg, { scale, bars }, { width }) {
  const widest = widestOf(bars.map(([name]) => name));
  // On a phone a long name goes above its bar, where it has the whole width.
  const isStacked = widest > width * 0.45 && width < 600;
  const nameRoom = isStacked ? width - 20 : Math.min(widest, width * 0.45);
  const pitch = BAR_ROOM + (isStacked ? LINE_HEIGHT : 0);
  const left = isStacked ? 4 : nameRoom + LABEL_GAP + 2;
  const box = { left, top: 6, right: width - 10, bottom: 6 + pitch * Math.max(bars.length, 1) };
  const values = bars.flatMap(([, bar]) => [bar.value, ...endsOf(bar)]).filter(Number.isFinite);
  const [low, high] = spanOf([0, ...values], 0.04);
  const isNegative = values.some((value) => value < 0);
  const toX = addXAxis(svg, box, { span: [isNegative ? low : 0, high], scale, width });
  addRule(svg, "mark", { ...box, left: toX(0), right: toX(0) });

  bars.forEach(([name, bar], place) => {
    const y = box.top + pitch * (place + 1) - BAR_ROOM / 2;
    const at = isStacked ? { x: left + 4, y: y - 20 } : { x: left - LABEL_GAP, y };
    addText(svg, shortened(name, nameRoom), at, { class: "y tick", anchor: isStacked ? "start" : "end" });
    if (!Number.isFinite(bar.value)) return;
    const [start, end] = [Math.min(0, bar.value), Math.max(0, bar.value)].map(toX);
    const fill = colourOf(bar.value < 0 ? 1 : 0);
    addSvg(svg, "rect", { class: "bar", ...placed({ left: start, right: end, top: y - 11, bottom: y + 11 }), fill });
    const [from, to] = endsOf(bar).map(toX);
    if (to > from) addSvg(svg, "path", { class: "error", d: `M${from},${y - 4}v8m0,-4H${to}m0,-4v8` });
  });

  /** @type {Drawing["inspect"]} */
  const inspect = (pointer, highlights) => {
    const place = clamp(Math.floor((pointer.y - box.top) / pitch), 0, bars.length - 1);
    const [name, bar] = bars[place];
    const top = box.top + pitch * place;
    addSvg(highlights, "rect", { class: "shade", ...placed({ ...box, top, bottom: top + pitch }) });
    return { heading: name, rows: Number.isFinite(bar.value) ? [{ name: "", value: writeEstimate(bar, scale) }] : [] };
  };
  // A name can be pointed at too, to read the whole of it.
  return { height: box.bottom + TICK_ROOM, box: { ...box, left: 0 }, isEmpty: bars.length === 0, inspect };
}

/** @type {(svg: Element, index: number) => Attributes} */
function addHatching(svg, index) {
  const [id, colour] = [`hatching-${patternCount++}`, colourOf(index)];
  const pattern = addSvg(svg, "pattern", { id, width: 8, height: 8, patternUnits: "userSpaceOnUse" });
  addSvg(pattern, "rect", { width: 8, height: 8, fill: colour, opacity: 0.3 });
  addSvg(pattern, "path", { d: HATCHES[index % HATCHES.length], stroke: colour, "stroke-linecap": "round" });
  return { class: "bins", fill: `url(#${id})`, stroke: colour };
}

/** @type {Swatch} */
function addHatchedSwatch(svg, index) {
  addSvg(svg, "rect", { ...addHatching(svg, index), x: 4, y: 1, width: 22, height: 10 });
}

/** @type {(svg: Element, figure: Histograms, view: View) => Drawing} */
function drawHistograms(svg, { x, series }, { width, hidden, zoom }) {
  // Bars of other widths compare only as shares of one unit.
  const unit = series.length > 0 ? least(series.map(([, histogram]) => histogram.width)) : 1;
  const isCentred = series.every(([, histogram]) => histogram.width === 1);
  const shown = series.flatMap(([name, { low, width: step, weights }], index) => {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const bins = weights.map((weight, place) => {
      const [from, share] = [low + place * step, weight / total];
      const start = from - (isCentred ? 0.5 : 0);
      const label = step === 1 ? writeExactly(from) : `${writeExactly(from)} to under ${writeExactly(from + step)}`;
      return { label, start, end: start + step, share, height: share * (unit / step) };
    });
    return total > 0 && step > 0 && !hidden.has(index) ? [{ name, index, bins }] : [];
  });
  const all = shown.flatMap(({ bins }) => bins);
  const span = zoom?.x ?? spanOf(all.flatMap(({ start, end }) => [start, end]), 0.01);
  /** @type {(bin: {start: number, end: number}) => boolean} */
  const isInside = ({ start, end }) => end > span[0] && start < span[1];
  const tallest = greatest([0, ...all.filter(isInside).map(({ height }) => height)]) || 1;
  const { box, toX, toY, fromX, zoomTo } = addAxes(
    svg,
    { width, height: HISTOGRAM_HEIGHT },
    { span, title: x, isWhole: isCentred },
    { span: [0, tallest * 1.05], title: `share per ${writeRounded(unit, 4)}`, scale: "rate" },
  );
  /** @type {(bin: {start: number, end: number, height: number}) => string} */
  const outline = ({ start, end, height }) =>
    `M${Math.max(toX(start), box.left)},${box.bottom}V${toY(height)}H${Math.min(toX(end), box.right)}V${box.bottom}Z`;
  for (const { index, bins } of shown) {
    const drawn = bins.filter((bin) => bin.share > 0 && isInside(bin));
    addSvg(svg, "path", { ...addHatching(svg, index), d: drawn.map(outline).join("") });
  }

  /** @type {Drawing["inspect"]} */
  const inspect = (pointer, highlights) => {
    const at = fromX(pointer.x);
    const here = shown.flatMap(({ name, index, bins }) => {
      const bin = bins.find(({ start, end }) => at >= start && at < end);
      return bin ? [{ name, index, bin }] : [];
    });
    if (here.length === 0) return undefined;
    for (const { bin } of here) addSvg(highlights, "path", { class: "shade", d: outline(bin) });
    const isShared = here.every(({ bin }) => bin.label === here[0].bin.label);
    const rows = here.map(({ name, index, bin }) => {
      return { name, index, value: (isShared ? "" : `${bin.label}: `) + writeRate(bin.share) };
    });
    return { heading: isShared ? `${x} ${here[0].bin.label}` : x, rows };
  };
  return { height: HISTOGRAM_HEIGHT, box, isEmpty: all.length === 0, inspect, zoomTo };
}
