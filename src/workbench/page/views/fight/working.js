// How the numbers of one line of the log were worked out, down to the lines of script.

import { answerTo } from "../../core/asking.js";
import { h, once } from "../../core/dom.js";
import { fileName } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { placeLink, problemBox } from "../../parts/findings.js";
import { momentName, playback } from "./playback.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("./playback.js").Pick} Pick */

const MOST_STEPS = 1500;
/** The lines of so many scripts are quoted. */
const MOST_SCRIPTS = 4;

/** The steps that lead to the picked line: those since the line before it.
 * @type {(steps: Step[], scenes: Scene[], pick: Pick) => Span} */
function stretchOf(steps, scenes, pick) {
  const { moment, events } = scenes[pick.scene];
  const text = events[pick.event][1];
  // The same words may come several times in a turn or a round.
  const isCovered = (/** @type {Scene} */ { moment: other }) =>
    other.fight === moment.fight && (moment.turn === null ? other.round === moment.round : other.turn === moment.turn);
  const earlier = [
    ...scenes
      .slice(0, pick.scene)
      .filter(isCovered)
      .flatMap((scene) => scene.events),
    ...events.slice(0, pick.event),
  ];
  const places = steps.flatMap((step, place) => (step.kind === "event" && step.text === text ? [place] : []));
  const end = places[earlier.filter(([, line]) => line === text).length] ?? steps.length - 1;
  const start = steps.findLastIndex(({ kind }, place) => place < end && (kind === "event" || kind === "turn"));
  return [places.length > 0 ? start + 1 : 0, end];
}

/** The line of script behind each step, where it is not that of the step before.
 * @type {(steps: Step[]) => Map<Step, string | undefined>} */
function quotes(steps) {
  const scripted = steps.filter(({ file, kind }) => file?.endsWith(".rhai") && kind !== "function");
  const files = [...new Set(scripted.map(({ file }) => file).reverse())].slice(0, MOST_SCRIPTS);
  const texts = new Map(
    files.map((file, place) => [
      file,
      answerTo("read", { file }, { lane: `quote ${place}` }).answer?.text?.split("\n"),
    ]),
  );
  const firsts = scripted.filter(
    ({ file, line }, place) => file !== scripted[place - 1]?.file || line !== scripted[place - 1]?.line,
  );
  return new Map(firsts.map((step) => [step, texts.get(step.file)?.[(step.line ?? 0) - 1]?.trim()]));
}

/** @type {(steps: Step[], stretch: Span) => Child} */
function tree(steps, [start, end]) {
  const [first, quoted] = [Math.max(0, end - MOST_STEPS / 2), quotes(steps.slice(start, end + 1))];
  const reveal = once(
    JSON.stringify([playback.pick, steps.length, [...quoted.values()]]),
    (/** @type {HTMLElement} */ list) => {
      const line = /** @type {HTMLElement | null} */ (list.querySelector(".picked"));
      list.scrollTop = line ? line.offsetTop + line.offsetHeight + 40 - list.clientHeight : 0;
    },
  );
  return h(
    "ol.steps",
    { after: reveal, tabindex: 0 },
    steps.slice(first, first + MOST_STEPS).map((step, offset) => {
      const [{ kind, depth, text, value, file, line }, place] = [step, first + offset];
      const role = place === end && kind === "event" ? "picked" : place >= start && place <= end ? "leading" : "";
      return h(
        "li",
        { class: `is-${kind} ${role}`, style: { "--depth": depth } },
        quoted.get(step) && h("code.quote", {}, quoted.get(step)),
        h("span.text", {}, text, value !== null && [" = ", h("b", {}, value)]),
        file && placeLink(file, line, fileName(file)),
      );
    }),
    steps.length > MOST_STEPS && h("li.faint", {}, "The command prints every step."),
  );
}

/** @type {(setup: Setup, trial: number, scenes: Scene[]) => Child} */
export function workingCard(setup, trial, scenes) {
  const { pick } = playback;
  if (!pick) return h("p.hint.working", {}, "Click a number in the log or on the board to see how it was worked out.");
  const { moment } = scenes[pick.scene];
  const asked = answerTo("explain", { setup, trial, moment });
  const { answer } = asked;
  return card(
    { name: "working", title: "Why", asked, aside: momentName(moment) },
    problemBox(asked.problem),
    answer && [tree(answer.steps, stretchOf(answer.steps, scenes, pick)), commandLine(answer.command)],
  );
}
