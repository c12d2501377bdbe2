// The editor, between the project's files and what comes of them.

import { answerTo } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { counted } from "../../core/format.js";
import { card, commandLine } from "../../parts/card.js";
import { finding, problemBox } from "../../parts/findings.js";
import { route } from "../../state/route.js";
import { outcomesCard } from "../balance/outcomes.js";
import { filePane } from "./file_pane.js";
import { fileList } from "./files.js";
import { reference } from "./reference.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {import("../../state/game.js").Game} Game */

const MOST_FINDINGS = 100;

let showsReference = false;

/** @type {(asked: import("../../core/asking.js").Asked<Answers["check"]>, findings: Finding[]) => Child} */
function findingsCard(asked, findings) {
  const errors = findings.filter(({ is_error }) => is_error).length;
  const aside = asked.answer && `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}`;
  return card(
    { name: "findings", title: "Check", asked, aside },
    problemBox(asked.problem),
    asked.answer && findings.length === 0 && h("p.faint", {}, "No mistakes in the saved files."),
    findings.slice(0, MOST_FINDINGS).map(finding),
    commandLine(asked.answer?.command),
  );
}

/** @type {(game: Game) => Child} */
export function rulesView(game) {
  const file = route.file ?? (game.listed.is_built_in ? `built-in/${game.name}.ron` : game.name);
  const results = game.listed.kind === "words" ? undefined : game.results();
  const checked = answerTo("check", { scenario: game.name });
  // Some mistakes show only once a battle reaches them.
  const known = checked.answer?.findings ?? [];
  const isNew = (/** @type {Finding} */ { message, line }) =>
    !known.some((other) => other.message === message && other.line === line);
  const findings = [...(results?.now.problem?.findings.filter(isNew) ?? []), ...known];
  /** @type {(label: string, isReference: boolean) => Child} */
  const tab = (label, isReference) =>
    h(
      "button",
      { "aria-pressed": showsReference === isReference, onclick: () => (showsReference = isReference) },
      label,
    );
  return [
    fileList(game, file, findings),
    filePane(
      game,
      file,
      findings.filter((each) => each.file === file),
    ),
    h(
      "aside.beside",
      { "aria-label": "Results and reference" },
      h("div.switch", {}, tab("Results", false), tab("Reference", true)),
      showsReference
        ? reference(game)
        : h(
            "div.scrolls",
            {},
            results && outcomesCard(game, results, results.now.earlier),
            findingsCard(checked, findings),
          ),
    ),
  ];
}
