// `drawFigure`, the one function that the scripts give to a page.

/** @typedef {Curves | Heat | Bars | Histograms} Figure The JSON of `Figure` in mod.rs. */
/** @typedef {{x: Span, y?: Span}} Zoom */
/** @typedef {{width: number, hidden: Set<number>, zoom?: Zoom}} View */
/**
 * @typedef {object} Drawing
 * @property {number} height
 * @property {Box} box Where the pointer is followed.
 * @property {boolean} isEmpty
 * @property {(pointer: Point, highlights: Element) => Tip | undefined} inspect
 * @property {(dragged: Box) => Zoom | undefined} [zoomTo]
 * @property {boolean} [zoomsDown]
 */
/**
 * @typedef {object} Plan
 * @property {(svg: Element, view: View) => Drawing} draw
 * @property {string[]} names Of the series.
 * @property {unknown[]} axes What a zoom is measured along.
 * @property {Swatch} [swatch]
 */

const NARROWEST_FIGURE = 200;

/** @type {WeakMap<Element, {subject: string, view: View, redraw: () => void}>} */
const drawn = new WeakMap();

const resizes = new ResizeObserver((entries) => {
  // Redrawing changes heights, which an observer must not do while it is being told of them.
  requestAnimationFrame(() => {
    for (const { target } of entries) {
      const state = drawn.get(target);
      if (state && state.view.width !== roomIn(target)) state.redraw();
    }
  });
});

/** @type {(element: Element) => number} */
const roomIn = (element) => Math.max(element.clientWidth, NARROWEST_FIGURE);

/** @type {(figure: Figure) => Plan} */
function planOf(figure) {
  switch (figure.kind) {
    case "curves": {
      const names = figure.series.map(({ name }) => name);
      return { draw: (svg, view) => drawCurves(svg, figure, view), names, axes: [figure.x], swatch: addLineSwatch };
    }
    case "histograms": {
      const [names, swatch] = [figure.series.map(([name]) => name), addHatchedSwatch];
      return { draw: (svg, view) => drawHistograms(svg, figure, view), names, axes: [figure.x], swatch };
    }
    case "heat":
      return { draw: (svg, view) => drawHeat(svg, figure, view), names: [], axes: [figure.columns, figure.rows] };
    case "bars":
      return { draw: (svg, view) => drawBars(svg, figure, view), names: [], axes: [] };
    default:
      throw new Error("it is of an unknown kind");
  }
}

/** One chart that fails must not take the others with it.
 * @type {(element: Element, draw: () => void) => void} */
function drawOrExplain(element, draw) {
  try {
    draw();
  } catch (error) {
    drawn.delete(element);
    const reason = error instanceof Error ? error.message : error;
    element.textContent = `This chart could not be drawn (${reason}). Its figures are under "All the data".`;
  }
}

/** @type {(stage: HTMLElement, label: string, plan: Plan, view: View, redraw: () => void) => void} */
function drawStage(stage, label, { draw, names, swatch }, view, redraw) {
  stage.replaceChildren();
  const svg = addSvg(stage, "svg", { class: "chart", role: "img", "aria-label": label });
  const drawing = draw(svg, view);
  const { height, box } = drawing;
  const size = { width: view.width, height, viewBox: `0 0 ${view.width} ${height}` };
  for (const [name, value] of Object.entries(size)) svg.setAttribute(name, String(value));
  /** @param {Zoom} [zoom] */
  const setZoom = (zoom) => {
    view.zoom = zoom;
    redraw();
  };
  if (drawing.isEmpty) {
    svg.replaceChildren();
    addText(svg, "Nothing to show", { x: view.width / 2, y: (box.top + box.bottom) / 2 }, { class: "title" });
  } else {
    followPointer(stage, svg, drawing, { swatch: names.length > 1 ? swatch : undefined, setZoom });
  }
  if (view.zoom) addHtml(stage, "button", "reset", "Reset zoom").addEventListener("click", () => setZoom());
}

/**
 * Draws a figure in place of whatever the element holds, and again whenever the element's width changes.
 * Called again with the same axes and series, it keeps the reader's zoom and hidden series.
 * @param {HTMLElement} element
 * @param {Figure} figure
 */
function drawFigure(element, figure) {
  drawOrExplain(element, () => {
    const plan = planOf(figure);
    const subject = JSON.stringify([figure.kind, plan.axes, plan.names]);
    const before = drawn.get(element);
    /** @type {View} */
    const view = before?.subject === subject ? before.view : { width: 0, hidden: new Set() };
    const redraw = (width = roomIn(element)) => {
      view.width = width;
      drawOrExplain(element, () => drawStage(stage, element.getAttribute("aria-label") ?? "", plan, view, redraw));
    };
    element.classList.add("figure");
    // Measuring an emptied element would shorten the page, and so scroll it.
    const width = roomIn(element);
    element.replaceChildren();
    if (plan.swatch && plan.names.length > 1) addLegend(element, plan.names, plan.swatch, view.hidden, redraw);
    const stage = addHtml(element, "div", "stage");
    drawn.set(element, { subject, view, redraw });
    resizes.observe(element);
    redraw(width);
  });
}

Object.assign(globalThis, { drawFigure });
