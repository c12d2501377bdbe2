// A view names the answers that it shows, each time that it is drawn. A changed question takes the place of the older
// one in its lane, and one that is no longer named is stopped.

import { afterEachDrawing, redraw } from "./frame.js";
import { connection, follow, newTicket, post } from "./server.js";

/**
 * @template T
 * @typedef {object} Asked
 * @property {T} [answer] The last good one.
 * @property {T} [earlier] The last from before the files changed.
 * @property {Problem} [problem] Why there is none that is newer.
 * @property {boolean} isFresh Whether the answer is to the question as it now stands.
 * @property {boolean} isBusy
 */
/**
 * @typedef {object} Lane
 * @property {string} subject
 * @property {string} question As it was last sent, with the version of the files.
 * @property {string} answered The same, for the answer that is kept.
 * @property {import("./server.js").Ticket} [ticket] While work goes on.
 * @property {number} [patience] A timer, until the first answer or a moment has passed.
 * @property {boolean} isWanted
 * @property {number} [version] Of the files that the answer is from.
 * @property {any} [answer]
 * @property {any} [earlier]
 * @property {Problem} [problem]
 */

/** Were each step of a drag to cancel the last, no estimate would ever come. */
const PATIENCE_MS = 150;

/** @type {Map<string, Lane>} */
const lanes = new Map();
let version = 0;

/** Has every question asked again, because the files have changed. */
export function askAgain() {
  version++;
  redraw();
}

/** @type {(lane: Lane) => void} */
function endPatience(lane) {
  clearTimeout(lane.patience);
  lane.patience = undefined;
  redraw();
}

/** @type {(name: string, lane: Lane, question: object, text: string) => void} */
function send(name, lane, question, text) {
  const [ticket, sentAt] = [newTicket(name), version];
  Object.assign(lane, { ticket, question: text, patience: setTimeout(endPatience, PATIENCE_MS, lane) });
  follow(ticket, question, ({ answer, problem, is_done, is_stopped }) => {
    if (lane.ticket !== ticket) return false;
    const hasAnswer = answer !== undefined && answer !== null;
    if (hasAnswer && lane.version !== sentAt) lane.earlier = lane.answer;
    if (hasAnswer) Object.assign(lane, { answer, answered: text, version: sentAt, problem: undefined });
    if (problem && !connection.isGone) lane.problem = problem;
    if (is_done) lane.ticket = undefined;
    // The server stops work for a page that was asleep.
    if (is_stopped) lane.question = "";
    if (hasAnswer || is_done) endPatience(lane);
    return true;
  });
}

/** @type {(lane: Lane) => void} */
function stop(lane) {
  if (!lane.ticket) return;
  post({ stop: lane.ticket });
  clearTimeout(lane.patience);
  Object.assign(lane, { ticket: undefined, patience: undefined, question: "" });
}

/**
 * @template {keyof Answers} K
 * @param {K} kind
 * @param {object} details
 * @param {object} [options]
 * @param {string} [options.lane]
 * @param {unknown} [options.subject] The last answer stays up while this is the same.
 * @param {boolean} [options.givesWay] Whether a new subject waits a moment, so that other answers come first.
 * @returns {Asked<Answers[K]>}
 */
export function answerTo(kind, details, { lane: name = kind, subject: about = details, givesWay } = {}) {
  const [subject, text] = [JSON.stringify(about), JSON.stringify([version, details])];
  let lane = lanes.get(name);
  if (lane?.subject !== subject) {
    forget(name);
    lane = { subject, question: "", answered: "", isWanted: true };
    if (givesWay) lane.patience = setTimeout(endPatience, PATIENCE_MS, lane);
    lanes.set(name, lane);
  }
  lane.isWanted = true;
  if (lane.question !== text && !lane.patience && !connection.isGone) send(name, lane, { [kind]: details }, text);
  const { answer, earlier, problem, answered, ticket, patience } = lane;
  return { answer, earlier, problem, isFresh: answered === text, isBusy: (ticket ?? patience) !== undefined };
}

/** @type {(name: string) => void} */
export function forget(name) {
  const lane = lanes.get(name);
  if (lane) stop(lane);
  lanes.delete(name);
}

afterEachDrawing(() => {
  for (const lane of lanes.values()) {
    if (!lane.isWanted) stop(lane);
    lane.isWanted = false;
  }
});
