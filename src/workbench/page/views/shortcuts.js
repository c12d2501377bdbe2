// Keys that work wherever the focus is. Each presses the control that names it in `aria-keyshortcuts`.

const TEXT_FIELDS = "textarea, select, input:not([type=range], [type=checkbox])";

/** @param {KeyboardEvent} event */
export function onShortcut(event) {
  if (event.defaultPrevented || event.altKey || !(event.target instanceof Element)) return;
  const isCommand = event.ctrlKey || event.metaKey;
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const name = isCommand ? `Control+${event.shiftKey ? "Shift+" : ""}${key}` : key;
  // A control keeps the keys that mean something to it.
  const keeps = isCommand
    ? name !== "Control+S" && event.target.matches("textarea, input[type=search], input[type=text]")
    : event.target.matches(TEXT_FIELDS) || event.target.matches(key === "Space" ? "button, summary" : key === "/" ? "textarea" : "input");
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(name)}"]`);
  if (keeps || !(control instanceof HTMLElement)) return;
  event.preventDefault();
  // A number that is being typed is entered first.
  if (event.target.matches("input.number")) event.target.dispatchEvent(new Event("change"));
  if (control instanceof HTMLInputElement) control.select();
  else queueMicrotask(() => control.click());
}
