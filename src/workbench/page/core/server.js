// Calls to the server, and whether it is still there.

import { redraw } from "./frame.js";

/** @typedef {[lane: string, serial: number]} Ticket */
/** @typedef {{answer?: any, problem?: Problem, is_done: boolean, is_stopped?: boolean}} News */

/** Each tab has lanes of its own. */
const PAGE = crypto.randomUUID();
const FORBIDDEN = 403;
let serial = 0;

export const connection = { isGone: false };

/** @type {(message: string, help?: string) => Problem} */
export const problemOf = (message, help) => ({ findings: [{ is_error: true, message, help }] });

/** @type {(lane: string) => Ticket} */
export const newTicket = (lane) => [`${PAGE} ${lane}`, ++serial];

/** A call that fails is given news of that.
 * @type {(call: object, signal?: AbortSignal) => Promise<any>} */
export async function post(call, signal) {
  try {
    const response = await fetch("api", { method: "POST", body: JSON.stringify(call), signal });
    if (response.ok) return await response.json();
    // A server that was started again has another secret.
    if (response.status !== FORBIDDEN) return { is_done: true, problem: problemOf(await response.text()) };
  } catch {
    if (signal?.aborted) return null;
  }
  connection.isGone = true;
  redraw();
  return { is_done: true, problem: problemOf("the server has gone") };
}

/** Passes on the news of a question until it is done, or `hear` gives false.
 * @type {(ticket: Ticket, question: object, hear: (news: News) => boolean) => Promise<void>} */
export async function follow(ticket, question, hear) {
  /** @type {News} */
  let news = await post({ ask: [ticket, question] });
  while (hear(news) && !news.is_done) news = await post({ follow: ticket });
}

/** Asks once, for what a click does.
 * @type {<K extends keyof Answers>(kind: K, details: object) => Promise<{answer?: Answers[K], problem?: Problem}>} */
export async function request(kind, details) {
  /** @type {{answer?: any, problem?: Problem}} */
  const result = {};
  await follow(newTicket(`request ${serial}`), { [kind]: details }, ({ answer, problem, is_stopped }) => {
    result.answer = answer ?? result.answer;
    result.problem = is_stopped ? problemOf("the server gave up waiting for this page", "try again") : problem;
    return true;
  });
  // The caller goes on first.
  setTimeout(redraw);
  return result;
}
