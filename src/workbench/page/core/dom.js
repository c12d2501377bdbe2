// Describes elements, and makes the page match. A string only ever becomes a text node, so users' text stays text.

/**
 * @typedef {object} Special
 * @property {string | number} [key] Tells it from its siblings, so that it keeps its element when they change.
 * @property {Record<string, string | number>} [style]
 * @property {string | number} [value]
 * @property {(element: any) => void} [after] Is called after each drawing.
 */
/** @typedef {{[name: `on${string}`]: ((event: any) => unknown) | undefined}} Handlers */
/** @typedef {Special & Handlers & Record<string, unknown>} Props */
/** @typedef {{tag: string, props: Props, children: Child[]}} Shape */
/** @typedef {Shape | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Nested} Child */
/** @typedef {Child[]} Nested */
/** An element's `text` is its tag's classes.
 * @typedef {{node: Element | Text, props: Props, inner: Map<string, Drawn>, text: string}} Drawn */
/** @typedef {{afterEvent: () => void, hooks: (() => void)[]}} Pass */

const SVG = "http://www.w3.org/2000/svg";
const NO_CHILDREN = new Map();

/** What a handler gives to spare the page a drawing. */
export const UNCHANGED = Symbol("unchanged");

/** `tag` may have classes, as in `div.card.wide`.
 * @type {(tag: string, props?: Props, ...children: Child[]) => Shape} */
export const h = (tag, props = {}, ...children) => ({ tag, props, children });

/** Names each child by its key or else by its place, which a sibling that comes and goes does not move.
 * @type {(children: Child[], prefix: string, named: Map<string, Shape | string>) => Map<string, Shape | string>} */
function flatten(children, prefix, named) {
  children.forEach((child, place) => {
    if (Array.isArray(child)) flatten(child, `${prefix}${place}.`, named);
    else if (typeof child === "string" || typeof child === "number") named.set(`${prefix}${place}`, String(child));
    else if (child) named.set(`${prefix}${child.props.key ?? place}:${child.tag}`, child);
  });
  return named;
}

/** @type {(parent: Element, shape: Shape | string) => Drawn} */
function create(parent, shape) {
  if (typeof shape === "string") return { node: new Text(shape), props: {}, inner: NO_CHILDREN, text: shape };
  const [tag, ...classes] = shape.tag.split(".");
  const node =
    tag === "svg" || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (classes.length > 0) node.classList.add(...classes);
  return { node, props: {}, inner: NO_CHILDREN, text: classes.join(" ") };
}

/** @type {(element: HTMLElement, before: Props["style"], style: Props["style"]) => void} */
function setStyle(element, before = {}, style = {}) {
  for (const name in before) if (!(name in style)) element.style.removeProperty(name);
  for (const name in style) if (style[name] !== before[name]) element.style.setProperty(name, String(style[name]));
}

/** @type {(drawn: Drawn, element: HTMLElement, name: string, before: Props, pass: Pass) => void} */
function setProp(drawn, element, name, before, pass) {
  const value = drawn.props[name];
  if (value === before[name] || name === "key" || name === "value" || name === "after") return;
  if (name === "style") setStyle(element, before.style, drawn.props.style);
  else if (name === "class") element.setAttribute(name, `${drawn.text} ${value || ""}`);
  else if (name.startsWith("on")) {
    if (name in before) return;
    const handle = (/** @type {Event} */ event) => {
      if (drawn.props[/** @type {`on${string}`} */ (name)]?.(event) !== UNCHANGED) pass.afterEvent();
    };
    Object.assign(element, { [name]: handle });
  } else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** The caret stays where it was.
 * @type {(field: HTMLInputElement, value: string) => void} */
function setValue(field, value) {
  const caret = field instanceof HTMLTextAreaElement ? field.selectionStart : null;
  field.value = value;
  if (caret !== null) field.setSelectionRange(caret, caret);
}

/** @type {(drawn: Drawn, element: HTMLInputElement, shape: Shape, pass: Pass) => void} */
function update(drawn, element, { props, children }, pass) {
  const before = drawn.props;
  drawn.props = props;
  for (const name in before) if (!(name in props)) setProp(drawn, element, name, before, pass);
  for (const name in props) setProp(drawn, element, name, before, pass);
  if (children.length > 0 || drawn.inner.size > 0) drawn.inner = patch(element, drawn.inner, children, pass);
  // What is being typed is left alone.
  if (props.value !== undefined && (props.value !== before.value || element !== document.activeElement)) {
    if (element.value !== String(props.value)) setValue(element, String(props.value));
  }
  if (props.after) pass.hooks.push(() => props.after?.(element));
}

/** Keeps every element that it can, and with them the focus, the scrolling and any drag.
 * @type {(parent: Element, before: Map<string, Drawn>, children: Child[], pass: Pass) => Map<string, Drawn>} */
export function patch(parent, before, children, pass) {
  const [shapes, after] = [flatten(children, "", new Map()), new Map()];
  for (const [name, { node }] of before) if (!shapes.has(name)) node.remove();
  let next = parent.firstChild;
  for (const [name, shape] of shapes) {
    const drawn = before.get(name) ?? create(parent, shape);
    if (drawn.node === next) next = next.nextSibling;
    else parent.insertBefore(drawn.node, next);
    if (typeof shape !== "string") update(drawn, /** @type {HTMLInputElement} */ (drawn.node), shape, pass);
    else if (drawn.text !== shape) drawn.node.nodeValue = drawn.text = shape;
    after.set(name, drawn);
  }
  return after;
}

/** @type {WeakMap<Element, unknown>} */
const lastCause = new WeakMap();

/** An `after` that acts on an element once for each `cause`.
 * @type {<E extends Element>(cause: unknown, act: (element: E) => void) => (element: E) => void} */
export const once = (cause, act) => (element) => {
  if (lastCause.has(element) && lastCause.get(element) === cause) return;
  lastCause.set(element, cause);
  act(element);
};
