// Keys that work wherever the focus is. Each presses the control that names it in `aria-keyshortcuts`.

const SAVE = "Control+S";
const TEXT_FIELDS = "textarea, input[type=search], input[type=text]";

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const own = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Control+${shiftKey ? "Shift+" : ""}${own}` : own;
}

/** Whether a key means something to the control that has the focus.
 * @type {(focused: Element, name: string) => boolean} */
function keeps(focused, name) {
  if (name === SAVE) return false;
  if (focused.matches(TEXT_FIELDS)) return true;
  if (name === "Space") return focused.matches("button, summary, select");
  return name !== "/" && !name.startsWith("Control") && focused.matches("input, select");
}

/** @param {KeyboardEvent} event */
export function onShortcut(event) {
  const { target, key } = event;
  if (event.defaultPrevented || event.altKey || !key || !(target instanceof Element)) return;
  const name = nameOf(event);
  const find = () => document.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}"]`);
  if (keeps(target, name) || (name !== SAVE && !find())) return;
  event.preventDefault();
  // A number that is being typed is entered, and the page drawn, before the control is pressed.
  if (target.matches("input.number")) target.dispatchEvent(new Event("change"));
  queueMicrotask(() => {
    const control = find();
    if (control instanceof HTMLInputElement) control.select();
    else if (control instanceof HTMLElement) control.click();
  });
}
