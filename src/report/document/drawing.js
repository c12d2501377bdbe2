// Elements, text and axes. A user's text only ever reaches the page through `textContent`.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number}} Point */

const FONT = { tick: "12px system-ui, sans-serif", title: "14px system-ui, sans-serif" };
const LINE_HEIGHT = 16;
const LABEL_GAP = 6;
const TITLE_ROOM = 24;
const TICK_ROOM = 24;
const COLOUR_COUNT = 7;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** The style sheet has the colours, so a change between light and dark needs no redrawing.
 * @type {(index: number) => string} */
const colourOf = (index) => `var(--series-${index % COLOUR_COUNT})`;

/** @type {(parent: Element, tag: string, className: string, text?: string) => HTMLElement} */
function addHtml(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** @type {(parent: Element, tag: string, attributes?: Attributes) => SVGElement} */
function addSvg(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return parent.appendChild(element);
}

/** @type {(box: Box) => Attributes} */
const placed = ({ left, top, right, bottom }) => ({ x: left, y: top, width: right - left, height: bottom - top });

/** A layer in the same coordinates, which shows nothing outside the box.
 * @type {(svg: Element, box: Box) => SVGElement} */
function addClipped(svg, box) {
  const { x, y, width, height } = placed(box);
  return addSvg(svg, "svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
}

/** A level or upright line, kept to whole pixels.
 * @type {(parent: Element, className: string, box: Box) => SVGElement} */
function addRule(parent, className, { left, top, right, bottom }) {
  return addSvg(parent, "path", { class: className, d: `M${left},${top}L${right},${bottom}` });
}

/** Text centred on `y`, and turned about its anchor by `angle` degrees.
 * @type {(parent: Element, text: string, at: Point, look: {class: string, anchor?: string, angle?: number}) => void} */
function addText(parent, text, { x, y }, { class: className, anchor = "middle", angle = 0 }) {
  const transform = `translate(${Math.round(x)} ${Math.round(y)}) rotate(${angle})`;
  addSvg(parent, "text", { class: className, "text-anchor": anchor, dy: "0.35em", transform }).textContent = text;
}

/** @type {(text: string, font?: string) => number} */
function widthOf(text, font = FONT.tick) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** @type {(texts: string[]) => number} */
const widestOf = (texts) => Math.ceil(greatest([0, ...texts.map((text) => widthOf(text))]));

/** Leaves out the middle, because long names tend to differ at their ends.
 * @type {(text: string, room: number, font?: string) => string} */
function shortened(text, room, font) {
  if (widthOf(text, font) <= room) return text;
  const letters = [...text];
  /** @type {(count: number) => string} */
  const keeping = (count) => {
    const [head, tail] = [Math.ceil(count / 2), letters.length - Math.floor(count / 2)];
    return [...letters.slice(0, head), "…", ...letters.slice(tail)].join("");
  };
  let [fits, overflows] = [0, letters.length];
  while (overflows - fits > 1) {
    const count = Math.floor((fits + overflows) / 2);
    if (widthOf(keeping(count), font) <= room) fits = count;
    else overflows = count;
  }
  return keeping(fits);
}

/** Centred under the box, or as near to that as the figure's width allows.
 * @type {(svg: Element, title: string, box: Box, y: number, width: number) => void} */
function addTitleBelow(svg, title, box, y, width) {
  const text = shortened(title, width - 2, FONT.title);
  const half = widthOf(text, FONT.title) / 2 + 1;
  addText(svg, text, { x: clamp((box.left + box.right) / 2, half, width - half), y }, { class: "title" });
}

/** @type {(svg: Element, title: string, box: Box) => void} */
function addTitleBeside(svg, title, { top, bottom }) {
  const text = shortened(title, bottom - top, FONT.title);
  addText(svg, text, { x: 10, y: (top + bottom) / 2 }, { class: "title", angle: -90 });
}

/** Draws as many ticks as have room for their labels, and gives the place of a value.
 * @param {Element} svg
 * @param {Box} box
 * @param {{span: Span, scale: Scale, width: number, isWhole?: boolean}} axis `width` is the figure's.
 */
function addXAxis(svg, box, { span, scale, width, isWhole }) {
  const toX = linear(span, [box.left, box.right]);
  /** @param {number} most */
  const layOut = (most) => {
    const ticks = roundTicks(span, most, isWhole);
    return writeTicks(ticks, scale).map((text, place) => {
      const [x, half] = [toX(ticks[place]), widthOf(text) / 2 + 1];
      return { text, x, half, centre: clamp(x, half, width - half) };
    });
  };
  let most = clamp(Math.floor((box.right - box.left) / 45), 5, 12);
  let labels = layOut(most);
  const isCrowded = () =>
    labels.slice(1).some(({ centre, half }, last) => centre - half < labels[last].centre + labels[last].half + 8);
  while (most > 1 && isCrowded()) labels = layOut(--most);
  for (const { text, x, centre } of labels) {
    addRule(svg, "grid", { ...box, left: x, right: x });
    addText(svg, text, { x: centre, y: box.bottom + 14 }, { class: "x tick" });
  }
  return toX;
}

/** Two numeric axes, around a box that leaves room for their labels.
 * @param {Element} svg
 * @param {{width: number, height: number}} size
 * @param {{span: Span, title: string, isWhole: boolean}} x
 * @param {{span: Span, title: string, scale: Scale}} y
 */
function addAxes(svg, { width, height }, x, y) {
  const ticks = roundTicks(y.span, Math.floor(height / 42));
  const labels = writeTicks(ticks, y.scale);
  const left = (y.title ? TITLE_ROOM : 0) + widestOf(labels) + LABEL_GAP + 2;
  const box = { left, top: 10, right: width - 10, bottom: height - TICK_ROOM - TITLE_ROOM };
  const toX = addXAxis(svg, box, { ...x, scale: "plain", width });
  const toY = linear(y.span, [box.bottom, box.top]);
  ticks.forEach((tick, place) => {
    addRule(svg, tick === 0 ? "mark" : "grid", { ...box, top: toY(tick), bottom: toY(tick) });
    addText(svg, labels[place], { x: left - LABEL_GAP, y: toY(tick) }, { class: "y tick", anchor: "end" });
  });
  addTitleBelow(svg, x.title, box, height - TITLE_ROOM / 2, width);
  if (y.title) addTitleBeside(svg, y.title, box);
  const fromX = linear([box.left, box.right], x.span);
  /** @type {(dragged: Box) => Zoom | undefined} */
  const zoomTo = (dragged) => {
    /** @type {Span} */
    const span = [fromX(dragged.left), fromX(dragged.right)];
    return isFlat(span) ? undefined : { x: span };
  };
  return { box, toX, toY, fromX, zoomTo };
}
