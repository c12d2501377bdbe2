// Where the designer is. It is kept in the address, so that a reload and the Back button work.

import { redraw } from "../core/frame.js";

/**
 * @typedef {object} Route
 * @property {string} [view]
 * @property {string} [game]
 * @property {string} [knob] The path of the one in hand.
 * @property {string} [trial]
 * @property {string} [cell] The JSON of a `Cell`, whose fight is watched in place of the scenario's own.
 * @property {string} [file]
 * @property {string} [line]
 */
/** @typedef {{label: string, set?: string[], pair?: Setup["pair"]}} Cell */

/** @type {() => Route} */
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export let route = read();
/** Grows with each move, even to the same place. */
export let visit = 0;

/** Moving to another game leaves the rest of the route behind.
 * @type {(changes: Route) => string} */
export function addressOf(changes) {
  const kept = changes.game === undefined || changes.game === route.game ? route : {};
  return `#${new URLSearchParams(Object.entries({ ...kept, ...changes }).filter(([, value]) => value))}`;
}

function arrive() {
  route = read();
  visit++;
  redraw();
}

/** @type {(changes: Route, how?: "pushState" | "replaceState") => void} */
export function go(changes, how = "pushState") {
  history[how](null, "", addressOf(changes));
  arrive();
}

/** @returns {Cell | undefined} */
export function openCell() {
  try {
    return JSON.parse(route.cell ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

addEventListener("popstate", arrive);
