// The files that can be opened, by folder.

import { h, once } from "../../core/dom.js";
import { fileName, grouped, matcher } from "../../core/format.js";
import { form, searchField } from "../../parts/fields.js";
import { link } from "../../parts/findings.js";
import { isUnsaved } from "../../state/buffers.js";
import { project } from "../../state/project.js";
import { go } from "../../state/route.js";

/** @typedef {import("../../core/dom.js").Child} Child */

const MOST_FILES = 400;

let [query, isNaming] = ["", false];

/** @type {(path: string) => string} */
const folderOf = (path) => path.slice(0, -fileName(path).length);

/** @type {(open: string) => Child} */
function newFile(open) {
  if (!isNaming) return h("button.plain", { onclick: () => (isNaming = true) }, "New file…");
  const submit = (/** @type {HTMLFormElement} */ own) => {
    isNaming = false;
    go({ file: String(new FormData(own).get("path")).trim(), line: "" });
  };
  const after = once("", (/** @type {HTMLInputElement} */ field) => {
    field.value = open.startsWith("built-in/") ? "rules/" : folderOf(open);
    field.focus();
  });
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && (isNaming = false);
  return form(
    "form",
    submit,
    h("input", { type: "text", name: "path", "aria-label": "The new file's path", after, onkeydown }),
  );
}

/** @type {(game: import("../../state/game.js").Game, open: string, findings: Finding[]) => Child} */
export function fileList(game, open, findings) {
  const files = [...new Set([...project.files, ...(game.outline.answer?.built_in_files ?? []), open])].filter(
    matcher(query),
  );
  /** @param {string} file */
  const entry = (file) => {
    const own = findings.filter((finding) => finding.file === file);
    return link(
      "a",
      { file, line: "" },
      { key: file, title: file, "aria-current": file === open && "page" },
      h("span.name", {}, fileName(file)),
      isUnsaved(file) && h("span.unsaved", { title: "Not saved" }, "●"),
      own.length > 0 &&
        h("span.badge", { class: own.some(({ is_error }) => is_error) ? "error" : "warning" }, own.length),
    );
  };
  return h(
    "nav.files",
    { "aria-label": "Files" },
    searchField("Find a file", query, (typed) => (query = typed)),
    h(
      "div.scrolls",
      {},
      grouped(files.slice(0, MOST_FILES), folderOf)
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([folder, own]) =>
          h("section", { key: folder }, h("h3", { title: folder }, folder || "./"), own.map(entry)),
        ),
      files.length > MOST_FILES && h("p.faint", {}, "Search for the rest."),
    ),
    newFile(open),
  );
}
