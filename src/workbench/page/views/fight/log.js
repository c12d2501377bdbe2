// What has happened so far. Each number in it can be explained.

import { h, once } from "../../core/dom.js";
import { explain, playback } from "./playback.js";

/** @typedef {import("../../core/dom.js").Child} Child */

const MOST_SCENES = 200;
const NUMBER = /((?<![\p{L}\w])\d+(?:[.,/]\d+)*)/u;
const HEADINGS = ["start", "fight_start", "rest", "round", "fight_end", "end"];

/** Marks each number that is not the end of a unit's name.
 * @type {(text: string, units: UnitView[]) => Child} */
function withFigures(text, units) {
  const isOfName = (/** @type {string} */ upToIt) => units.some(({ name }) => upToIt.endsWith(name));
  return text
    .split(NUMBER)
    .map((part, place, parts) =>
      place % 2 && !isOfName(parts.slice(0, place + 1).join("")) ? h("b.figure", {}, part) : part,
    );
}

/** @type {(text: string, kind: string, units: UnitView[], pick: import("./playback.js").Pick) => Child} */
function logLine(text, kind, units, pick) {
  const isPicked = playback.pick?.scene === pick.scene && playback.pick.event === pick.event;
  const onclick = () => getSelection()?.isCollapsed !== false && explain(pick);
  const isHeading = HEADINGS.includes(kind);
  const parts = isHeading ? text : withFigures(text, units);
  return h(
    "button.line",
    { class: `${isHeading ? "heading" : ""} is-${kind}`, "aria-pressed": isPicked, onclick },
    parts,
  );
}

/** @type {(scenes: Scene[]) => Child} */
export function log(scenes) {
  const first = Math.max(0, playback.scene - MOST_SCENES);
  const toEnd = once(`${playback.fight} ${playback.scene}`, (list) => (list.scrollTop = list.scrollHeight));
  return h(
    "ol.lines",
    { after: toEnd },
    first > 0 && h("li.faint", {}, "Step back for earlier lines."),
    scenes.slice(first, playback.scene + 1).map(({ events, units }, place) =>
      h(
        "li",
        { key: first + place, class: first + place === playback.scene && "current" },
        events.map(
          ([{ event: kind }, text], event) => text && logLine(text, kind, units, { scene: first + place, event }),
        ),
      ),
    ),
  );
}
