// Which scene of a fight is showing, and the controls that move it.

import { h } from "../../core/dom.js";
import { length } from "../../core/format.js";
import { redraw } from "../../core/frame.js";
import { iconButton, withKeys } from "../../parts/icons.js";

/** @typedef {{scene: number, event: number}} Pick The line of the log that is being explained. */

const SCENE_MS = 750;

/** @type {{fight: string, scene: number, pick?: Pick, isPlaying: boolean, speed: number, timer?: number}} */
export const playback = { fight: "", scene: 0, isPlaying: false, speed: 1 };

/** @type {(scene: Scene) => boolean} */
const isEventful = ({ events }) => events.some(([{ event }, line]) => line !== null && event !== "round");

/** The next scene in a direction in which something happens, or else the end.
 * @type {(scenes: Scene[], direction: number) => number} */
function next(scenes, direction) {
  let place = playback.scene + direction;
  while (scenes[place] && !isEventful(scenes[place])) place += direction;
  return Math.max(0, Math.min(scenes.length - 1, place));
}

/** @type {(scene: number) => void} */
export function show(scene) {
  clearTimeout(playback.timer);
  Object.assign(playback, { scene, isPlaying: false, timer: undefined });
}

/** @type {(pick: Pick) => void} */
export function explain(pick) {
  show(playback.scene);
  playback.pick = pick;
}

/** Another fight starts from its beginning. The same one under new rules keeps its place. The next step is only ever
 * due after a drawing, so playing stops when the view is left.
 * @type {(fight: string, scenes: Scene[]) => void} */
export function follow(fight, scenes) {
  if (fight !== playback.fight) {
    show(0);
    Object.assign(playback, { fight, pick: undefined, isPlaying: !matchMedia("(prefers-reduced-motion)").matches });
  }
  if (playback.scene >= scenes.length - 1) show(Math.max(0, scenes.length - 1));
  if (playback.pick && !scenes[playback.pick.scene]?.events[playback.pick.event]) playback.pick = undefined;
  const step = () => {
    Object.assign(playback, { scene: next(scenes, 1), timer: undefined });
    redraw();
  };
  if (playback.isPlaying) playback.timer ??= setTimeout(step, SCENE_MS / playback.speed);
}

/** @type {(moment: Moment) => string} */
export function momentName({ fight, round, turn }) {
  const parts = [fight && `Fight ${fight}`, round === 0 ? "Set-up" : `Round ${round}`, turn && `Turn ${turn}`];
  return parts.filter(Boolean).join(" · ");
}

/** @type {(scenes: Scene[]) => import("../../core/dom.js").Child} */
export function transport(scenes) {
  const [{ scene, isPlaying, speed }, last] = [playback, scenes.length - 1];
  const toggle = () => {
    show(scene === last ? 0 : scene);
    playback.isPlaying = !isPlaying;
  };
  const name = momentName(scenes[scene].moment);
  return h(
    "div.transport",
    {},
    withKeys(
      iconButton("first", "To the start", () => show(0), scene === 0),
      "Home",
    ),
    withKeys(
      iconButton("back", "Back", () => show(next(scenes, -1)), scene === 0),
      "ArrowLeft",
    ),
    withKeys(iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", toggle), "Space"),
    withKeys(
      iconButton("forward", "Forward", () => show(next(scenes, 1)), scene === last),
      "ArrowRight",
    ),
    withKeys(
      iconButton("last", "To the end", () => show(last), scene === last),
      "End",
    ),
    h(
      "span.slider",
      { style: { "--at": length(scene / last) } },
      h("input", {
        type: "range",
        "aria-label": "Step",
        "aria-valuetext": name,
        min: 0,
        max: last,
        value: scene,
        oninput: ({ target }) => show(target.valueAsNumber),
      }),
    ),
    h("span.moment", {}, name),
    h("button.plain", { title: "Speed", onclick: () => (playback.speed = speed === 4 ? 1 : speed * 2) }, `${speed}×`),
  );
}
