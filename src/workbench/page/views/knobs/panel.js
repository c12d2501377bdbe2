// Every knob, in groups that fold, under a search.

import { h } from "../../core/dom.js";
import { counted, gameName, grouped, matcher } from "../../core/format.js";
import { searchField } from "../../parts/fields.js";
import { route } from "../../state/route.js";
import { draftList } from "./draft_list.js";
import { playerRow } from "./player.js";
import { knobRow } from "./row.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */
/** @typedef {{id: string, title: string, kind: string, size: number, isChanged: boolean, rows: () => Child}} Group */

const KINDS = { unit: "unit", team: "team", param: "", move: "move", effect: "effect", chart: "type", table: "table" };
/** Groups start open until they hold this many knobs between them. */
const OPEN_ROWS = { browsing: 20, searching: 60 };
const PAGE_OF_GROUPS = 60;

let [searched, query, mostGroups] = ["", "", PAGE_OF_GROUPS];
/** The groups that were folded or unfolded by hand.
 * @type {Map<string, boolean>} */
const toggled = new Map();

/** @type {(knob: Knob) => string} */
const titleOf = ({ kind, owner, row }) => (kind === "param" ? "Params" : row === null ? owner : `${owner} ${row}`);

/** A unit and its template may have one name, and both give a stat.
 * @type {(knob: Knob, group: Knob[]) => string} */
function labelOf({ kind, path, field }, group) {
  const isTwin = path.startsWith("units.") && group.some((other) => other.path !== path && other.field === field);
  return kind === "chart" ? `against ${field}` : isTwin ? `${field} (this fight)` : field;
}

/** @type {(game: Game, knobs: Knob[]) => Group[]} */
function groupsOf(game, knobs) {
  const changed = new Set([...game.changes.map(({ name }) => name), route.knob]);
  const order = Object.keys(KINDS);
  const sorted = knobs.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  return grouped(sorted, (knob) => `${knob.kind} ${titleOf(knob)}`).map(([id, own]) => {
    const rows = () => own.map((knob) => knobRow(game, knob, labelOf(knob, own)));
    const isChanged = own.some(({ path }) => changed.has(path));
    return { id, title: titleOf(own[0]), kind: KINDS[own[0].kind], size: own.length, isChanged, rows };
  });
}

/** @type {(game: Game, isMatch: (text: string) => boolean) => Group[]} */
function playerGroup(game, isMatch) {
  const teams = game.teams.filter((team) => isMatch(`players ${team} script random search`));
  const rows = () => teams.map((team) => playerRow(game, team));
  const isChanged = game.changes.some(({ kind }) => kind === "player");
  return teams.length > 0 ? [{ id: "players", title: "Players", kind: "", size: teams.length, isChanged, rows }] : [];
}

/** @type {(game: Game, groups: Group[]) => Child} */
function folds(game, groups) {
  let room = query ? OPEN_ROWS.searching : OPEN_ROWS.browsing;
  return groups.slice(0, mostGroups).map(({ id, title, kind, size, isChanged, rows }, place) => {
    const key = `${game.name} ${query} ${id}`;
    room -= size;
    // One that holds the knob in hand stays open when another is taken up.
    if (isChanged && !toggled.has(key)) toggled.set(key, true);
    const isOpen = toggled.get(key) ?? (room >= 0 || place === 0);
    return h(
      "section.group",
      { key: id },
      h(
        "h3",
        {},
        h(
          "button",
          { "aria-expanded": isOpen, onclick: () => toggled.set(key, !isOpen) },
          h("span.title", {}, title),
          h("span.kind", {}, kind),
          !isOpen && h("span.size", {}, size),
        ),
      ),
      isOpen && rows(),
    );
  });
}

/** `entrants` are templates whose knobs are wanted, with every move's, whether or not they are in the scenario.
 * @type {(game: Game, entrants?: string[]) => Child} */
export function knobPanel(game, entrants = []) {
  const search = (/** @type {string} */ typed) =>
    ([searched, query, mostGroups] = [gameName(game.name), typed, PAGE_OF_GROUPS]);
  if (searched !== gameName(game.name)) search("");
  const isMatch = matcher(query);
  const bears = (/** @type {Knob} */ { is_in_play, kind, owner }) =>
    is_in_play || (kind === "move" ? entrants.length > 0 : entrants.includes(owner));
  const knobs = (game.knobs?.numbers ?? []).filter((knob) => bears(knob) && isMatch(`${knob.kind} ${knob.path}`));
  const numbers = groupsOf(game, knobs);
  const early = numbers.filter(({ id }) => /^(unit|team|param) /.test(id)).length;
  const groups = numbers.toSpliced(early, 0, ...playerGroup(game, isMatch));
  return h(
    "aside.knobs",
    { "aria-label": "Knobs" },
    searchField("Find a number", query, search),
    h(
      "div.groups",
      {},
      folds(game, groups),
      groups.length > mostGroups &&
        h(
          "button.plain.more",
          { onclick: () => (mostGroups += PAGE_OF_GROUPS) },
          `${counted(groups.length - mostGroups, "more group")}…`,
        ),
      game.knobs && groups.length === 0 && h("p.faint.empty", {}, "No number in this fight matches."),
    ),
    draftList(game),
  );
}
