// The changes to one scenario that are not yet saved, and their history.

import { UNCHANGED } from "../core/dom.js";
import { recall, remember } from "../core/storage.js";
import { project } from "./project.js";

/**
 * @typedef {object} Change
 * @property {"number" | "player"} kind
 * @property {string} name A path, or a team.
 * @property {number | string} value
 * @property {number | string} was What the files said when it was made.
 */
/** @typedef {{past: Change[][], now: Change[], future: Change[][]}} History */

const MOST_UNDOS = 100;

/** The steps of one drag are undone together. */
let gesture = "";

/** @type {(a: Change, b: Change) => boolean} */
const isSameKnob = (a, b) => a.kind === b.kind && a.name === b.name;

export function endGesture() {
  gesture = "";
  return UNCHANGED;
}

export class Draft {
  /** @param {string} scenario */
  constructor(scenario) {
    this.key = `draft ${project.id} ${scenario}`;
  }

  /** @returns {History} */
  get history() {
    return recall(this.key) ?? { past: [], now: [], future: [] };
  }

  /** @type {(now: Change[], within?: string) => void} */
  replace(now, within = "") {
    const before = this.history;
    if (JSON.stringify(now) === JSON.stringify(before.now)) return;
    const past = within && within === gesture ? before.past : [...before.past, before.now].slice(-MOST_UNDOS);
    gesture = within;
    remember(this.key, { past, now, future: [] });
  }

  /** A change back to what the files say is no change.
   * @type {(changes: Change[], within?: string) => void} */
  make(changes, within) {
    const now = this.history.now.map((old) => changes.find((change) => isSameKnob(change, old)) ?? old);
    const added = changes.filter((change) => !now.includes(change));
    this.replace(
      [...now, ...added].filter(({ value, was }) => value !== was),
      within,
    );
  }

  undo() {
    const { past, now, future } = this.history;
    if (past.length > 0) remember(this.key, { past: past.slice(0, -1), now: past.at(-1), future: [now, ...future] });
  }

  redo() {
    const { past, now, future } = this.history;
    if (future.length > 0) remember(this.key, { past: [...past, now], now: future[0], future: future.slice(1) });
  }

  /** Drops the changes that the files have come to hold.
   * @param {(change: Change) => boolean} isSaved */
  settle(isSaved) {
    const { now } = this.history;
    if (now.some(isSaved)) remember(this.key, { ...this.history, now: now.filter((change) => !isSaved(change)) });
  }

  /** After a save, undoing makes a draft of the old values.
   * @param {Change[]} saved */
  markSaved(saved) {
    const reversed = saved.map((change) => ({ ...change, value: change.was, was: change.value }));
    remember(this.key, { past: [reversed], now: this.history.now, future: [] });
  }

  /** @param {string} scenario */
  moveTo(scenario) {
    remember(new Draft(scenario).key, this.history);
    remember(this.key, null);
  }
}
