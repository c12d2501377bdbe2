// The teams as one scene leaves them.

import { h } from "../../core/dom.js";
import { length, rough, teamColour, tidy } from "../../core/format.js";
import { explain, playback } from "./playback.js";

/** @typedef {import("../../core/dom.js").Child} Child */

const MOST_UNITS = 60;

/** @type {(effects: string[]) => Child} */
const chips = (effects) => effects.map((effect) => h("span.chip", {}, effect));

/** Explains whatever last changed a unit's HP, or else its set-up.
 * @type {(scenes: Scene[], name: string) => void} */
function explainHp(scenes, name) {
  const changesHp = (/** @type {Scene["events"][0]} */ [{ event, target, unit }]) =>
    ["damage", "heal", "revive", "summon"].includes(event) && (target ?? unit) === name;
  const scene = scenes.findLastIndex(({ events }, place) => place <= playback.scene && events.some(changesHp));
  explain(scene < 0 ? { scene: 0, event: 0 } : { scene, event: scenes[scene].events.findLastIndex(changesHp) });
}

/** @type {(scenes: Scene[], unit: UnitView) => Child} */
function unitTile(scenes, { name, hp, max_hp, is_on_field, stats, effects }) {
  const before = scenes[playback.scene - 1]?.units.find((other) => other.name === name)?.hp ?? hp;
  const isActing = scenes[playback.scene].events.some(([{ event, unit }]) => event === "turn" && unit === name);
  const state = hp <= 0 ? "fallen" : !is_on_field ? "reserve" : isActing && "acting";
  const change = tidy(Number((hp - before).toFixed(6)));
  return h(
    "li.unit",
    { key: name, class: state },
    h("span.name", {}, name, (state === "fallen" || state === "reserve") && h("span.faint", {}, ` ${state}`)),
    change !== 0 &&
      h(
        "b.change",
        { key: `change ${playback.scene}`, class: change > 0 && "gain" },
        `${change > 0 ? "+" : "−"}${Math.abs(change)}`,
      ),
    h("button.figure", { title: "Why?", onclick: () => explainHp(scenes, name) }, `${hp}/${max_hp}`),
    h(
      "div.track",
      { role: "meter", "aria-label": `HP of ${name}`, "aria-valuenow": hp, "aria-valuemax": max_hp },
      h("span.fill.lost", { style: { width: length(before / max_hp) } }),
      h("span.fill", { style: { width: length(hp / max_hp) } }),
    ),
    h(
      "div.chips",
      {},
      stats.map(([stat, value]) => h("span.stat", {}, `${stat} ${rough(value)}`)),
      chips(effects),
    ),
  );
}

/** @type {(scenes: Scene[]) => Child} */
export function board(scenes) {
  const { teams, units, effects } = scenes[playback.scene];
  const side = (/** @type {Scene["teams"][0]} */ team, /** @type {number} */ place) => {
    const own = units.filter((unit) => unit.team === place);
    const isOneUnit = own.length === 1 && own[0].name === team.name;
    const stats = Object.entries(team.stats).map(([stat, value]) => h("span.stat", {}, `${stat} ${value}`));
    return (
      own.length > 0 &&
      h(
        "section.side",
        { key: team.name, style: { "--colour": teamColour(place) } },
        h("h3.chips", {}, !isOneUnit && h("span.team", {}, team.name), stats, chips(team.effects)),
        h(
          "ul",
          {},
          own.slice(0, MOST_UNITS).map((unit) => unitTile(scenes, unit)),
        ),
        own.length > MOST_UNITS && h("p.faint", {}, `And ${own.length - MOST_UNITS} more.`),
      )
    );
  };
  return h(
    "div.board",
    {},
    effects.length > 0 && h("p.chips", {}, "Over the field", chips(effects)),
    h("div.sides", {}, teams.map(side)),
  );
}
