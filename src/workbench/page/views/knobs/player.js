// Who chooses for a team.

import { h } from "../../core/dom.js";
import { choice } from "../../parts/fields.js";

const KINDS = new Map([
  ["script", "By the pack's script"],
  ["random", "At random"],
  ["search:20", "A quick search"],
  ["search", "A full search (slow)"],
]);

/** @type {(game: import("../../state/game.js").Game, team: string) => import("../../core/dom.js").Child} */
export function playerRow(game, team) {
  const knob = /** @type {const} */ ({ kind: "player", name: team });
  const [was, value] = [String(game.savedValue(knob)), String(game.draftValue(knob))];
  const kinds = [...new Set([...KINDS.keys(), was, value])];
  return h(
    "label.knob.player",
    { key: team, class: value !== was && "changed" },
    h("span.name", {}, team),
    choice(
      `Player of ${team}`,
      kinds.map((kind) => [kind, KINDS.get(kind) ?? kind]),
      value,
      (kind) => game.draft.make([{ ...knob, value: kind, was }]),
    ),
  );
}
