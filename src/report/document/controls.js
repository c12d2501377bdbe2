// What a reader can do to a figure: hide series, point at values, and zoom.

/** @typedef {{heading: string, rows: {name: string, value: string, index?: number}[], note?: string}} Tip */
/** @typedef {(svg: Element, index: number) => void} Swatch */

/** A hand that drags across also strays a little up or down. */
const SHORTEST_DRAG = { x: 8, y: 20 };
const TIP_GAP = 14;

/** @type {(parent: Element, swatch: Swatch, index: number) => void} */
function addSwatch(parent, swatch, index) {
  swatch(addSvg(parent, "svg", { class: "swatch", width: 30, height: 12, "aria-hidden": "true" }), index);
}

/** A click hides or shows a series. A double click shows it alone, or shows them all again.
 * @type {(parent: Element, names: string[], swatch: Swatch, hidden: Set<number>, redraw: () => void) => void} */
function addLegend(parent, names, swatch, hidden, redraw) {
  const legend = addHtml(parent, "div", "legend");
  const showState = () =>
    entries.forEach((entry, index) => entry.setAttribute("aria-pressed", String(!hidden.has(index))));
  const entries = names.map((name, index) => {
    const entry = Object.assign(addHtml(legend, "button", ""), { type: "button" });
    addSwatch(entry, swatch, index);
    addHtml(entry, "span", "", name);
    entry.addEventListener("click", () => {
      if (!hidden.delete(index)) hidden.add(index);
      showState();
      redraw();
    });
    entry.addEventListener("dblclick", () => {
      const wasAlone = hidden.size === names.length - 1 && !hidden.has(index);
      hidden.clear();
      for (const other of names.keys()) if (!wasAlone && other !== index) hidden.add(other);
      showState();
      redraw();
    });
    return entry;
  });
  showState();
}

/** Beside the pointer if it fits, or else above, where a finger does not cover it.
 * @type {(stage: HTMLElement, tip: Tip, pointer: Point, swatch?: Swatch) => void} */
function addTip(stage, { heading, rows, note }, { x, y }, swatch) {
  const tip = addHtml(stage, "div", "tip");
  addHtml(tip, "div", "heading", heading);
  for (const { name, value, index } of rows) {
    const row = addHtml(tip, "div", "row");
    if (swatch && index !== undefined) {
      addSwatch(row, swatch, index);
      addHtml(row, "span", "name", name);
    }
    addHtml(row, "span", "value", value);
  }
  if (note) addHtml(tip, "div", "note", note);
  const { offsetWidth: width, offsetHeight: height } = tip;
  const beside = [x + TIP_GAP, x - TIP_GAP - width].find((left) => left >= 0 && left + width <= stage.clientWidth);
  const top = beside === undefined ? y - height - 2 * TIP_GAP : clamp(y - height / 2, 0, stage.clientHeight - height);
  tip.style.left = `${beside ?? clamp(x - width / 2, 0, stage.clientWidth - width)}px`;
  tip.style.top = `${Math.max(top, -stage.getBoundingClientRect().top)}px`;
}

function clearTips() {
  for (const tip of document.querySelectorAll(".figure .tip, .figure .highlights > *")) tip.remove();
}

/**
 * @param {HTMLElement} stage
 * @param {SVGElement} svg
 * @param {Drawing} drawing
 * @param {{swatch?: Swatch, setZoom: (zoom?: Zoom) => void}} options
 */
function followPointer(stage, svg, { box, inspect, zoomTo, zoomsDown }, { swatch, setZoom }) {
  const highlights = addSvg(svg, "g", { class: "highlights" });
  const surface = addSvg(svg, "rect", { class: zoomTo ? "surface zooms" : "surface", ...placed(box) });
  /** @type {Point | undefined} */
  let dragStart;

  /** @type {(event: PointerEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = svg.getBoundingClientRect();
    return { x: clamp(clientX - left, box.left, box.right), y: clamp(clientY - top, box.top, box.bottom) };
  };
  /** A drag along one axis takes the whole of the other.
   * @type {(end: Point) => Box | undefined} */
  const draggedTo = (end) => {
    if (!dragStart) return undefined;
    const [[left, right], [top, bottom]] = [[dragStart.x, end.x], [dragStart.y, end.y]].map((ends) => {
      return ends.sort((a, b) => a - b);
    });
    const [isAcross, isDown] = [right - left >= SHORTEST_DRAG.x, zoomsDown && bottom - top >= SHORTEST_DRAG.y];
    if (!isAcross && !isDown) return undefined;
    return { ...box, ...(isAcross ? { left, right } : {}), ...(isDown ? { top, bottom } : {}) };
  };
  /** @param {PointerEvent} event */
  const show = (event) => {
    clearTips();
    const pointer = pointOf(event);
    const dragged = draggedTo(pointer);
    if (dragged) addSvg(highlights, "rect", { class: "shade", ...placed(dragged) });
    const tip = dragged ? undefined : inspect(pointer, highlights);
    if (tip) addTip(stage, tip, pointer, swatch);
  };

  surface.addEventListener("pointermove", show);
  surface.addEventListener("pointerdown", (event) => {
    dragStart = zoomTo && event.button === 0 ? pointOf(event) : undefined;
    show(event);
    // Only a real pointer can be captured.
    if (event.isTrusted) surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointerup", (event) => {
    const dragged = draggedTo(pointOf(event));
    dragStart = undefined;
    const zoom = dragged && zoomTo?.(dragged);
    if (zoom) setZoom(zoom);
  });
  surface.addEventListener("pointercancel", () => {
    dragStart = undefined;
    clearTips();
  });
  // A finger leaves as soon as it lifts, so its tip stays until the next touch.
  surface.addEventListener("pointerleave", (event) => event.pointerType === "touch" || clearTips());
  surface.addEventListener("dblclick", () => setZoom());
}

document.addEventListener("pointerdown", clearTips, { capture: true });
