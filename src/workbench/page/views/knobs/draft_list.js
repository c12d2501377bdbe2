// The draft's changes, with the means to undo and to save them.

import { h } from "../../core/dom.js";
import { counted } from "../../core/format.js";
import { iconButton, withKeys } from "../../parts/icons.js";
import { clashes, needsCopy, saveDraft } from "../../state/saving.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */
/** @typedef {import("../../state/draft.js").Change} Change */

/** @type {(game: Game, change: Change, drop: () => void) => Child} */
function clashNote(game, change, drop) {
  const saved = game.savedValue(change);
  if (saved === undefined) {
    return h("p.clash", {}, "This is no longer in the fight. ", h("button", { onclick: drop }, "Drop it"));
  }
  return h(
    "p.clash",
    {},
    h("span", {}, `Its file now says ${saved}.`),
    h("button", { onclick: () => game.draft.make([{ ...change, was: saved }]) }, `Keep ${change.value}`),
    h("button", { onclick: drop }, `Take ${saved}`),
  );
}

/** @type {(game: Game, change: Change, isClash: boolean) => Child} */
function item(game, change, isClash) {
  const { kind, name, value, was } = change;
  const drop = () => game.draft.replace(game.changes.filter((other) => other !== change));
  const label = kind === "player" ? `${name}'s player` : name.slice(name.indexOf(".") + 1);
  return h(
    "li",
    { key: `${kind} ${name}` },
    h("span.name", { title: [name, game.knob(name)?.file].filter(Boolean).join(", in ") }, label),
    h("span.values", {}, h("span.faint", {}, was, " → "), h("b", {}, value)),
    iconButton("close", `Revert ${name}`, drop),
    isClash && clashNote(game, change, drop),
  );
}

/** @type {(game: Game) => Child} */
export function draftList(game) {
  const { draft, changes } = game;
  const [{ past, future }, clashing] = [draft.history, clashes(game)];
  const offersLocal = !game.listed.is_built_in && changes.some(({ kind }) => kind === "number");
  return h(
    "section.draft",
    { "aria-label": "Draft" },
    h(
      "header",
      {},
      h("h2", {}, "Draft"),
      h("span.faint", {}, changes.length > 0 ? counted(changes.length, "change") : "no changes"),
      withKeys(
        iconButton("undo", "Undo", () => draft.undo(), past.length === 0),
        "Control+Z",
      ),
      withKeys(
        iconButton("redo", "Redo", () => draft.redo(), future.length === 0),
        "Control+Shift+Z Control+Y",
      ),
    ),
    h(
      "ul",
      {},
      changes.map((change) => item(game, change, clashing.includes(change))),
    ),
    changes.length > 0 &&
      h(
        "div.actions",
        {},
        withKeys(
          h(
            "button.primary",
            { title: "Write each value to the file that it came from", onclick: () => saveDraft(game) },
            needsCopy(game) ? "Copy out and save" : "Save",
          ),
          "Control+S",
        ),
        offersLocal &&
          h(
            "button",
            {
              title: "Put the values in this scenario's own file, and leave the packs alone",
              onclick: () => saveDraft(game, true),
            },
            "Only here",
          ),
        h("button.plain", { onclick: () => draft.replace([]) }, "Discard"),
      ),
  );
}
