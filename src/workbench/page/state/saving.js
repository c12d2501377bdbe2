// Writes a draft to its files, and copies a built-in game out.

import { counted } from "../core/format.js";
import { request } from "../core/server.js";
import { Draft } from "./draft.js";
import { notify } from "./notice.js";
import { reloadProject } from "./project.js";
import { go, route } from "./route.js";

/** @typedef {import("./game.js").Game} Game */

let isSaving = false;

/** Gives the scenario's name afterwards, or nothing if it could not be copied.
 * @type {(scenario: string) => Promise<string | undefined>} */
export async function copyOut(scenario) {
  const { answer, problem } = await request("copy_out", { scenario });
  if (!answer) return void notify({ text: "Nothing was copied.", problem });
  if (answer.scenario !== scenario) new Draft(scenario).moveTo(answer.scenario);
  const isOpen = route.game === scenario;
  await reloadProject();
  const original = route.file?.replace(/^built-in\//, "/");
  const file = answer.files.find((name) => original && name.endsWith(original)) ?? route.file;
  if (isOpen) go({ ...route, file, game: answer.scenario }, "replaceState");
  else go({ game: answer.scenario });
  notify({ text: `Copied ${counted(answer.files.length, "file")} into this folder. They are yours to edit.` });
  return answer.scenario;
}

/** Whether the draft has nowhere to go until something built in is copied out.
 * @type {(game: Game) => boolean} */
export function needsCopy(game) {
  /** A default is added to its row, which is where that row's other numbers are.
   * @param {Knob | undefined} knob */
  const isBuiltIn = (knob) => {
    if (knob?.source !== "default") return knob?.source === "built_in";
    const start = knob.path.slice(0, -knob.field.length);
    const sources = game.knobs?.numbers.filter(({ path }) => path.startsWith(start)).map(({ source }) => source) ?? [];
    return sources.includes("built_in") && !sources.includes("file");
  };
  return game.listed.is_built_in || game.changes.some(({ name }) => isBuiltIn(game.knob(name)));
}

/** The changes whose values in the files are no longer those that they were made from.
 * @type {(game: Game) => import("./draft.js").Change[]} */
export const clashes = (game) =>
  game.changes.filter((change) => game.knobs && ![change.was, change.value].includes(game.savedValue(change) ?? ""));

/** @type {(scenario: string, changes: Game["changes"], isLocal: boolean) => Promise<void>} */
async function write(scenario, changes, isLocal) {
  const numbers = changes
    .filter(({ kind }) => kind === "number")
    .map(({ name, value, was }) => ({ path: name, value, was }));
  const players = changes.filter(({ kind }) => kind === "player").map(({ name, value }) => `${name}=${value}`);
  const { answer, problem } = await request("save", { scenario, numbers, players, is_local: isLocal });
  if (answer) new Draft(scenario).markSaved(changes);
  await reloadProject();
  /** @type {import("./notice.js").Notice["action"]} */
  const action = isLocal ? undefined : ["Save to this scenario only", () => write(scenario, changes, true)];
  notify(answer ? { text: `Saved to ${answer.join(", ")}.` } : { text: "The draft was not saved.", problem, action });
}

/** `isLocal` puts every number in the scenario's own `set`, and leaves the packs alone.
 * @type {(game: Game, isLocal?: boolean) => Promise<void>} */
export async function saveDraft(game, isLocal = false) {
  const { changes } = game;
  if (isSaving || changes.length === 0) return;
  if (clashes(game).length > 0) {
    return notify({ text: "First choose between the draft and the files, where they differ." });
  }
  isSaving = true;
  const scenario = !isLocal && needsCopy(game) ? await copyOut(game.name) : game.name;
  if (scenario) await write(scenario, changes, isLocal);
  isSaving = false;
}
