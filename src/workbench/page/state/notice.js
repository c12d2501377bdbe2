// What came of the last thing that was done.

import { redraw } from "../core/frame.js";

/** @typedef {{text: string, problem?: Problem, action?: [label: string, act: () => unknown]}} Notice */

const SHOWN_MS = 6000;

/** @type {Notice | undefined} */
export let notice;
/** @type {number | undefined} */
let timer;

/** One with a problem stays until it is dismissed.
 * @type {(next?: Notice) => void} */
export function notify(next) {
  notice = next;
  clearTimeout(timer);
  if (next && !next.problem) timer = setTimeout(notify, SHOWN_MS);
  redraw();
}
