// The first screen: the project's scenarios, and the built-in games.

import { h } from "../core/dom.js";
import { gameName, grouped, matcher } from "../core/format.js";
import { searchField } from "../parts/fields.js";
import { link, withCode } from "../parts/findings.js";
import { project } from "../state/project.js";
import { route } from "../state/route.js";
import { copyOut } from "../state/saving.js";

/** @typedef {import("../core/dom.js").Child} Child */

let query = "";

/** A scenario that has its pack's name shows all of that pack.
 * @type {(game: Listed) => boolean} */
const isWhole = ({ name, packs, kind }) => name === packs[0] || kind === "campaign";

/** @type {(game: Listed) => Child} */
const tile = ({ name, about, kind, is_built_in }) =>
  h(
    "li.tile",
    { key: name },
    link("a", { game: name, view: "" }, {}, gameName(name)),
    h("p.faint", {}, withCode(about)),
    h(
      "footer",
      {},
      h("span.badge", {}, kind),
      is_built_in && h("button.plain", { "aria-label": `Copy out ${name}`, onclick: () => copyOut(name) }, "Copy out"),
    ),
  );

/** @type {(title: Child, games: Listed[]) => Child} */
const shelf = (title, games) =>
  games.length > 0 && h("section", {}, h("h2", {}, title), h("ul.tiles", {}, games.map(tile)));

/** @returns {Child} */
export function gamesView() {
  const isMatch = matcher(query);
  const found = project.games.filter(({ name, about, packs }) => isMatch(`${name} ${about} ${packs.join(" ")}`));
  const hasOwn = project.games.some(({ is_built_in }) => !is_built_in);
  const builtIn = found.filter(({ is_built_in }) => is_built_in);
  const examples = grouped(
    builtIn.filter((game) => !isWhole(game)),
    ({ packs }) => packs[0],
  );
  const isMissing = route.game && route.view !== "games";
  return h(
    "main.games",
    {},
    h(
      "header",
      {},
      h(
        "div",
        {},
        h("h1", {}, "Pick a game to balance"),
        h(
          "p.faint",
          {},
          hasOwn
            ? "Open one of your scenarios, or try a built-in game."
            : "This folder has no scenarios yet. Open a built-in game to try it, and copy it out to make it yours.",
        ),
      ),
      searchField("Find a game", query, (typed) => (query = typed)),
    ),
    isMissing && h("p.note", { role: "alert" }, `${route.game} is no longer in the project.`),
    shelf(
      `In ${project.name}`,
      found.filter(({ is_built_in }) => !is_built_in),
    ),
    shelf("Built-in games", builtIn.filter(isWhole)),
    examples.map(([pack, games]) => shelf([h("span.faint", {}, "Examples on the pack "), pack], games)),
    found.length === 0 && h("p.faint", {}, "No game matches."),
  );
}
