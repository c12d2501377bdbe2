// One file: its text, whether that is saved, and what has happened to it meanwhile.

import { answerTo } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { problemBox } from "../../parts/findings.js";
import { withKeys } from "../../parts/icons.js";
import { bufferOf, discard, edit, hasConflict, isUnsaved, saveFile } from "../../state/buffers.js";
import { copyOut } from "../../state/saving.js";
import { editor } from "./editor.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

/** @type {(game: Game, file: string, read: Answers["read"], isFresh: boolean) => Child} */
function note(game, file, { text, is_built_in, is_windows_1252 }, isFresh) {
  const buffer = isUnsaved(file) ? bufferOf(file) : null;
  if (is_built_in) {
    return game.outline.answer?.built_in_files.includes(file)
      ? ["This file is built in. ", h("button", { onclick: () => copyOut(game.name) }, "Copy the game out to edit it")]
      : "These are Turnwright's own defaults. A pack replaces one by defining a function of the same name.";
  }
  if (buffer && hasConflict(buffer.text)) {
    return [
      "Another program changed the same lines. Yours are above the =======, and its own are below. ",
      "Keep what you want, delete the markers, and save.",
    ];
  }
  if (text === null) return "There is no such file. Saving makes it.";
  if (buffer && isFresh && buffer.base !== text) {
    return "Another program has changed this file. Saving keeps both its changes and yours.";
  }
  const convert = () => saveFile(file, buffer ?? { base: text, text }, true);
  return is_windows_1252 && ["This file is in Windows-1252. ", h("button", { onclick: convert }, "Save it as UTF-8")];
}

/** @type {(game: Game, file: string, findings: Finding[]) => Child} */
export function filePane(game, file, findings) {
  const { answer, problem, isFresh } = answerTo("read", { file });
  const onDisk = answer?.text ?? "";
  if (isFresh && (bufferOf(file)?.isSaved || bufferOf(file)?.text === answer?.text)) discard(file);
  const [buffer, isDirty] = [bufferOf(file), isUnsaved(file)];
  const [message, text] = [answer && note(game, file, answer, isFresh), buffer?.text ?? onDisk];
  const save = h(
    "button.primary",
    { title: "Save", "aria-disabled": !isDirty, onclick: () => isDirty && buffer && saveFile(file, buffer) },
    "Save",
  );
  return h(
    "main.file",
    { key: file },
    h(
      "header",
      {},
      h("h2", { title: file }, file),
      isDirty && h("button.plain", { onclick: () => discard(file) }, "Discard edits"),
      answer && !answer.is_built_in && withKeys(save, "Control+S"),
    ),
    problemBox(problem),
    message && h("p.note", { role: "status" }, message),
    (answer || buffer) &&
      editor({ file, text, saved: onDisk, findings, isReadOnly: answer?.is_built_in ?? false }, (typed) =>
        edit(file, onDisk, typed),
      ),
  );
}
