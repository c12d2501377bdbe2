// A text area with no ink of its own, over the same lines in colour. Only the lines in view are drawn.

import { h, once } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { route, visit } from "../../state/route.js";
import { highlighted } from "./highlight.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {{file: string, text: string, saved: string, findings: Finding[], isReadOnly: boolean}} Editing */

/** In pixels, as in the style sheet. */
const LINE_HEIGHT = 20;
const INDENT = "    ";

let scroll = { top: 0, left: 0 };
/** After Escape, Tab moves on and does not indent. */
let isLeaving = false;

/** Findings are of the saved text, so they move with the lines that are added above them, and go if theirs is edited.
 * @type {(lines: string[], saved: string[], findings: Finding[]) => Map<number, Finding[]>} */
function byLine(lines, saved, findings) {
  const added = lines.length - saved.length;
  const placeOf = (/** @type {Finding} */ { line }) => {
    const place = Math.min((line ?? 1) - 1, saved.length - 1);
    return [place, place + added].find((moved) => lines[moved] === saved[place]) ?? -1;
  };
  return Map.groupBy(findings, placeOf);
}

/** @type {(event: KeyboardEvent & {target: HTMLTextAreaElement}, file: string) => void} */
function onKey(event, file) {
  const { target, key } = event;
  const isPlain = !(
    event.shiftKey ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.isComposing ||
    target.readOnly
  );
  const before = target.value.slice(0, target.selectionStart);
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const indents = key === "Tab" && !isLeaving && target.selectionStart === target.selectionEnd;
  const newLine = key === "Enter" && `\n${line.match(/^ */)?.[0]}${/[[({]$/.test(line) ? INDENT : ""}`;
  const inserted = indents ? (/\.tsv$/i.test(file) ? "\t" : INDENT) : newLine;
  // A closing bracket takes the place of one indent.
  if (/^[\])}]$/.test(key) && /^ {4,}$/.test(line) && target.selectionStart === target.selectionEnd) {
    target.selectionStart -= INDENT.length;
  }
  isLeaving = key === "Escape";
  // This is the only way to insert that the browser can undo.
  if (isPlain && inserted && document.execCommand("insertText", false, inserted)) event.preventDefault();
}

/** @type {(area: HTMLTextAreaElement, lines: string[], line: number) => void} */
function goToLine(area, lines, line) {
  if (line > 0) {
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    area.setSelectionRange(start, start);
    area.focus();
    area.scrollTop = (line - 1) * LINE_HEIGHT - area.clientHeight / 3;
  }
  scroll = { top: area.scrollTop, left: area.scrollLeft };
  redraw();
}

/** @type {(editing: Editing, take: (text: string) => void) => Child} */
export function editor({ file, text, saved, findings, isReadOnly }, take) {
  const lines = text.split("\n");
  const marks = byLine(lines, saved.split("\n"), findings);
  const [first, wanted] = [Math.floor(scroll.top / LINE_HEIGHT), Number(route.line)];
  /** @type {(line: string, offset: number) => Child} */
  const row = (line, offset) => {
    const found = marks.get(first + offset) ?? [];
    const look =
      found.length > 0
        ? found.some(({ is_error }) => is_error)
          ? "error"
          : "warning"
        : first + offset + 1 === wanted && "wanted";
    return h(
      "div.row",
      { class: look },
      h("span.gutter", {}, first + offset + 1),
      h(
        "span.code",
        {},
        highlighted(line, file),
        found.map(({ message }) => h("span.remark", {}, message.replaceAll("`", ""))),
      ),
    );
  };
  return h(
    "div.editor",
    {},
    h(
      "div.rows",
      {
        "aria-hidden": true,
        style: { "--up": `${first * LINE_HEIGHT - scroll.top}px`, "--left": `${-scroll.left}px` },
      },
      lines.slice(first, first + Math.ceil(screen.height / LINE_HEIGHT) + 60).map(row),
    ),
    h("textarea", {
      "aria-label": file,
      "aria-description": "Press Escape and then Tab to leave",
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      readonly: isReadOnly,
      value: text,
      oninput: ({ target }) => take(target.value),
      onkeydown: (event) => onKey(event, file),
      onscroll: ({ target }) => (scroll = { top: target.scrollTop, left: target.scrollLeft }),
      after: once(visit, (/** @type {HTMLTextAreaElement} */ area) => goToLine(area, lines, wanted)),
    }),
  );
}
