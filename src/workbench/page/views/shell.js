// The bar along the top, the view under it, and what is laid over both.

import { h } from "../core/dom.js";
import { gameName, grouped } from "../core/format.js";
import { connection } from "../core/server.js";
import { storage } from "../core/storage.js";
import { choice } from "../parts/fields.js";
import { link, problemBox } from "../parts/findings.js";
import { iconButton } from "../parts/icons.js";
import { Game } from "../state/game.js";
import { notice, notify } from "../state/notice.js";
import { connect, project } from "../state/project.js";
import { go, route } from "../state/route.js";
import { copyOut } from "../state/saving.js";
import { balanceView } from "./balance/view.js";
import { fightView } from "./fight/view.js";
import { gamesView } from "./games.js";
import { rosterView } from "./roster/view.js";
import { rulesView } from "./rules/view.js";
import { wordsView } from "./words.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {[name: string, label: string, draw: (game: Game) => Child]} Tab */

/** @type {Tab[]} */
const BATTLE_TABS = [
  ["balance", "Balance", balanceView],
  ["fight", "Fight", fightView],
  ["rules", "Rules", rulesView],
  ["roster", "Roster", rosterView],
];
/** @type {Tab[]} */
const WORD_TABS = [
  ["words", "Game", wordsView],
  ["rules", "Rules", rulesView],
];

function listedGame() {
  const own = project.games.filter(({ is_built_in }) => !is_built_in);
  const name = route.game ?? project.first_scenario ?? (own.length === 1 ? own[0].name : "");
  const named = (/** @type {string} */ wanted) => project.games.find((game) => game.name === wanted);
  // A built-in game may since have been copied out.
  return route.view === "games" ? undefined : (named(name) ?? named(`scenarios/${name}.ron`));
}

/** @type {(game: Game, tabs: Tab[], open: Tab) => Child} */
function gameBar(game, tabs, open) {
  const groups = grouped(project.games, ({ is_built_in }) => (is_built_in ? "Built in" : project.name));
  /** @type {import("../parts/fields.js").Options} */
  const options = groups.map(([label, games]) => [label, games.map(({ name }) => [name, gameName(name)])]);
  return [
    choice("Scenario", options, game.name, (name) => go({ game: name, view: route.view })),
    h(
      "nav",
      { "aria-label": "Views" },
      tabs.map(([view, label]) =>
        link("a", { game: game.name, view }, { "aria-current": view === open[0] && "page" }, label),
      ),
    ),
    h("span.about", { title: game.listed.about }, game.listed.about),
    game.listed.is_built_in && h("button", { onclick: () => copyOut(game.name) }, "Copy out to edit"),
  ];
}

const goneBanner = () =>
  h(
    "div.gone",
    { role: "alert" },
    h(
      "p",
      {},
      h("b", {}, "The server has gone. "),
      "Run ",
      h("code", {}, "turnwright serve"),
      " again, and open the address that it prints. ",
      "Your draft and unsaved edits will be there if the port is the same.",
    ),
    h("button", { onclick: connect }, "Try again"),
  );

function toast() {
  if (!notice) return undefined;
  const { text, problem, action } = notice;
  return h(
    "div.toast",
    {},
    h("div", {}, h("p", {}, text), problemBox(problem), action && h("button", { onclick: action[1] }, action[0])),
    iconButton("close", "Dismiss", () => notify()),
  );
}

/** @returns {Child} */
export function shell() {
  const listed = listedGame();
  // It stays open, whatever other scenarios come and go.
  if (listed && route.game !== listed.name) go({ ...route, game: listed.name }, "replaceState");
  const game = listed && new Game(listed);
  const tabs = listed?.kind === "words" ? WORD_TABS : BATTLE_TABS;
  const open = tabs.find(([name]) => name === route.view) ?? tabs[0];
  document.title = [game && gameName(game.name), "Turnwright"].filter(Boolean).join(" · ");
  return [
    h(
      "header.bar",
      {},
      link(
        "a.brand",
        { view: "games", game: "" },
        { title: "All games" },
        h("img", { src: "icon.svg", alt: "" }),
        "Turnwright",
      ),
      game && gameBar(game, tabs, open),
    ),
    connection.isGone && goneBanner(),
    storage.hasFailed &&
      h("div.gone", { role: "alert" }, "This browser is not keeping your changes: save before you close the page."),
    game ? h("div.view", { key: `${open[0]} ${game.name}`, class: open[0] }, open[2](game)) : project.id && gamesView(),
    h("div", { role: "status" }, toast()),
  ];
}
