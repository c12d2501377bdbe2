// Lines, each within its band.

/** @typedef {[number, Estimate]} Reading */
/** @typedef {{name: string, points: Reading[]}} Series */
/** @typedef {{kind: "curves", x: string, scale: Scale, band: string, marks: number[], series: Series[]}} Curves */

const DASHES = ["none", "8 6", "2 4", "9 4 2 4", "15 6", "15 4 2 4 2 4"];
const CURVES_HEIGHT = 350;
const MOST_MARKERS = 25;
const MOST_TIP_ROWS = 12;
/** Browsers drop a path that strays far beyond this many pixels. */
const FARTHEST = 1e6;

/** @type {(index: number) => Attributes} */
function lineLook(index) {
  return { class: "line", stroke: colourOf(index), "stroke-dasharray": DASHES[index % DASHES.length] };
}

/** @type {Swatch} */
function addLineSwatch(svg, index) {
  addSvg(svg, "path", { ...lineLook(index), d: "M0,6H30" });
}

/** The points within the span, and the next on each side, so that a line runs to the edge.
 * @type {(points: Reading[], span: Span) => Reading[]} */
function reaching(points, [low, high]) {
  return points.filter(([x], place) => (points[place + 1]?.[0] ?? x) >= low && (points[place - 1]?.[0] ?? x) <= high);
}

/** @type {<T>(items: T[], distance: (item: T) => number) => T} */
const nearest = (items, distance) => items.reduce((best, item) => (distance(item) < distance(best) ? item : best));

/** @type {(svg: Element, figure: Curves, view: View) => Drawing} */
function drawCurves(svg, { x, scale, band, marks, series }, { width, hidden, zoom }) {
  const shown = series
    .map(({ name, points }, index) => {
      const known = points.filter(([at, y]) => Number.isFinite(at) && Number.isFinite(y.value));
      return { name, index, points: known.sort(([a], [b]) => a - b) };
    })
    .filter(({ index }) => !hidden.has(index));
  const xs = shown.flatMap(({ points }) => points.map(([at]) => at));
  const hasMarkers = shown.some(({ points }) => points.length <= MOST_MARKERS);
  const span = zoom?.x ?? spanOf(xs, hasMarkers ? 0.02 : 0);
  const curves = shown.map((curve) => {
    const inside = curve.points.filter(([at]) => at >= span[0] && at <= span[1]);
    return { ...curve, inside, points: reaching(curve.points, span) };
  });
  const ys = curves.flatMap(({ points }) => points.flatMap(([, y]) => [y.value, ...endsOf(y)]));
  const { box, toX, toY, zoomTo } = addAxes(
    svg,
    { width, height: CURVES_HEIGHT },
    { span, title: band ? `${x} (bands: ${band})` : x, isWhole: xs.every(Number.isInteger) && span[1] - span[0] >= 2 },
    { span: scale === "rate" ? [-0.02, 1.02] : spanOf([...ys, ...marks], 0.05), title: "", scale },
  );

  const layer = addClipped(svg, box);
  for (const mark of marks) addRule(layer, "mark", { ...box, top: toY(mark), bottom: toY(mark) });
  /** @type {(points: Reading[], read: (y: Estimate) => number) => string} */
  const trace = (points, read) =>
    points.map(([at, y]) => `${clamp(toX(at), -FARTHEST, FARTHEST).toFixed(1)},${toY(read(y)).toFixed(1)}`).join(" ");
  for (const { index, points } of curves) {
    const outline = `${trace(points, (y) => endsOf(y)[0])} ${trace([...points].reverse(), (y) => endsOf(y)[1])}`;
    // A lone point's band has no area but that of its outline.
    const stroke = points.length === 1 ? colourOf(index) : "none";
    addSvg(layer, "polygon", { class: "band", points: outline, fill: colourOf(index), stroke });
  }
  for (const { index, points, inside } of curves) {
    addSvg(layer, "polyline", { ...lineLook(index), points: trace(points, (y) => y.value) });
    for (const [at, y] of inside.length <= MOST_MARKERS ? inside : []) {
      addSvg(svg, "circle", { class: "marker", cx: toX(at), cy: toY(y.value), r: 3, fill: colourOf(index) });
    }
  }

  /** @type {Drawing["inspect"]} */
  const inspect = (pointer, highlights) => {
    /** @type {(reading: Reading) => number} */
    const across = ([at]) => Math.abs(toX(at) - pointer.x);
    const closest = curves
      .filter(({ inside }) => inside.length > 0)
      .map(({ name, index, inside }) => ({ name, index, reading: nearest(inside, across) }));
    if (closest.length === 0) return undefined;
    const [at] = nearest(closest, ({ reading }) => across(reading)).reading;
    const here = closest
      .filter(({ reading }) => reading[0] === at)
      .map(({ name, index, reading: [, y] }) => ({ name, index, y, away: Math.abs(toY(y.value) - pointer.y) }));
    const listed = here.sort((a, b) => a.away - b.away).slice(0, MOST_TIP_ROWS).sort((a, b) => a.index - b.index);
    addRule(highlights, "mark", { ...box, left: toX(at), right: toX(at) });
    for (const { index, y } of listed) {
      addSvg(highlights, "circle", { cx: toX(at), cy: toY(y.value), r: 4.5, fill: colourOf(index) });
    }
    return {
      heading: `${x} ${writeExactly(at)}`,
      rows: listed.map(({ name, index, y }) => ({ name, index, value: writeEstimate(y, scale) })),
      note: here.length > listed.length ? `The nearest ${listed.length} of ${here.length}` : "",
    };
  };
  return { height: CURVES_HEIGHT, box, isEmpty: xs.length === 0, inspect, zoomTo };
}
