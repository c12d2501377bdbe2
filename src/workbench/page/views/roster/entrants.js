// Who takes part in the round robin.

import { h } from "../../core/dom.js";
import { recall, remember } from "../../core/storage.js";
import { choice, form } from "../../parts/fields.js";
import { iconButton } from "../../parts/icons.js";
import { project } from "../../state/project.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

const USUAL_ENTRANTS = 12;
const MOST_ENTRANTS = 60;

/** @type {(game: Game) => string} */
const keyOf = (game) => `roster ${project.id} ${game.name}`;

/** The templates in the fight come first.
 * @type {(knobs: Knobs) => Roster} */
function usualRoster({ templates, templates_in_play, common_values }) {
  const chosen = [...new Set([...templates_in_play, ...templates])].slice(0, USUAL_ENTRANTS);
  return chosen.length < 2 ? { templates: [], with: [] } : { templates: chosen, with: common_values };
}

/** With no templates, the entrants are the scenario's teams.
 * @type {(game: Game, knobs: Knobs) => Roster} */
export function rosterOf(game, knobs) {
  /** @type {Roster | null} */
  const chosen = recall(keyOf(game));
  const templates = chosen?.templates.filter((name) => knobs.templates.includes(name)) ?? [];
  return chosen && (templates.length > 1 || chosen.templates.length === 0)
    ? { ...chosen, templates }
    : usualRoster(knobs);
}

/** @type {(others: string[], add: (name: string) => void) => Child} */
function adder(others, add) {
  const take = (/** @type {HTMLInputElement} */ field) => {
    const name = others.find((other) => other.toLowerCase() === field.value.trim().toLowerCase());
    field.setCustomValidity(name || !field.value ? "" : "No other template has this name.");
    if (!field.reportValidity() || !name) return;
    field.value = "";
    add(name);
  };
  return form(
    "form",
    (own) => take(/** @type {HTMLInputElement} */ (own.elements[0])),
    h("input", {
      type: "text",
      list: "templates",
      placeholder: `Add one of ${others.length}…`,
      "aria-label": "Add a template",
      oninput: ({ target }) => target.setCustomValidity(""),
      onchange: ({ target }) => others.includes(target.value) && take(target),
    }),
    h(
      "datalist",
      { id: "templates" },
      others.map((name) => h("option", {}, name)),
    ),
  );
}

/** @type {(game: Game, roster: Roster) => Child} */
export function entrantPicker(game, roster) {
  const [all, { templates }] = [game.knobs?.templates ?? [], roster];
  const choose = (/** @type {Partial<Roster>} */ changes) => remember(keyOf(game), { ...roster, ...changes });
  const [others, areTemplates] = [all.filter((name) => !templates.includes(name)), templates.length > 0];
  const switchTo = (/** @type {string} */ kind) =>
    remember(keyOf(game), kind === "teams" ? { templates: [], with: [] } : null);
  const chip = (/** @type {string} */ name) =>
    h(
      "span.chip",
      { key: name },
      name,
      iconButton(
        "close",
        `Leave out ${name}`,
        () => choose({ templates: templates.filter((other) => other !== name) }),
        templates.length <= 2,
      ),
    );
  return h(
    "div.entrants",
    {},
    h(
      "div.controls",
      {},
      all.length > 1 &&
        game.teams.length <= MOST_ENTRANTS &&
        choice(
          "Entrants",
          [
            ["templates", "Templates"],
            ["teams", "This scenario's teams"],
          ],
          areTemplates ? "templates" : "teams",
          switchTo,
        ),
      areTemplates &&
        others.length > 0 &&
        (templates.length < MOST_ENTRANTS
          ? adder(others, (name) => choose({ templates: [...templates, name] }))
          : h("span.faint", {}, `The grid holds ${MOST_ENTRANTS}.`)),
      areTemplates &&
        others.length > 0 &&
        all.length <= MOST_ENTRANTS &&
        h("button", { onclick: () => choose({ templates: all }) }, "Add all"),
      h(
        "label",
        {},
        "All with",
        h("input", {
          type: "text",
          placeholder: "stat=value",
          value: roster.with.join(" "),
          onchange: ({ target }) =>
            choose({
              with: target.value
                .replace(/\s*=\s*/g, "=")
                .split(/[\s,]+/)
                .filter(Boolean),
            }),
        }),
      ),
    ),
    h("div.chips", {}, templates.map(chip)),
  );
}
