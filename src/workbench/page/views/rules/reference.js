// The script reference, to search beside the editor.

import { answerTo } from "../../core/asking.js";
import { h } from "../../core/dom.js";
import { matcher } from "../../core/format.js";
import { commandLine } from "../../parts/card.js";
import { searchField } from "../../parts/fields.js";
import { withCode } from "../../parts/findings.js";

/** @typedef {import("../../core/dom.js").Child} Child */
/** @typedef {{term?: string, text: string}} Entry A row of a table, or else a paragraph. */

let query = "";

/** @type {(line: string) => Entry} */
function entryOf(line) {
  const plain = line.replaceAll("**", "").replace(/\[([^\]]+)\]\([^)]*\.md[^)]*\)/g, "$1");
  if (!plain.startsWith("|")) return { text: plain };
  const [term, ...rest] = plain
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"))
    .filter(Boolean);
  return { term, text: rest.join(" · ") };
}

/** @type {(markdown: string) => {title: string, entries: Entry[]}[]} */
const sectionsOf = (markdown) =>
  markdown
    .split("\n## ")
    .slice(1)
    .map((section) => {
      const [title, ...lines] = section.split("\n").filter(Boolean);
      const isRule = (/** @type {string | undefined} */ line) => line?.startsWith("|---");
      return { title, entries: lines.filter((line, place) => !isRule(line) && !isRule(lines[place + 1])).map(entryOf) };
    });

/** @type {(game: import("../../state/game.js").Game) => Child} */
export function reference({ listed }) {
  const isMatch = matcher(query);
  const sections = sectionsOf(answerTo("reference", {}).answer ?? "").map(({ title, entries }) => {
    // A search is for a name, so prose that only mentions it is left out.
    const found = entries.filter(({ term, text }) => !query || (term && isMatch(`${term} ${text}`)));
    return (
      found.length > 0 &&
      h(
        "details",
        { key: `${title} ${query !== ""}`, open: query !== "" },
        h("summary", {}, title),
        found.map(({ term, text }) =>
          h("div.entry", {}, term && h("p.term", {}, withCode(term)), h("p", {}, withCode(text))),
        ),
      )
    );
  });
  return h(
    "div.scrolls.reference",
    {},
    searchField("Find a hook or a function", query, (typed) => (query = typed)),
    listed.kind === "words" && h("p.note", {}, "This is for battles. A word game's hooks are in docs/words.md."),
    sections,
    query && !sections.some(Boolean) && h("p.faint", {}, "Nothing matches."),
    h("p.faint", {}, "² needs ", h("code", {}, "format: 2"), " in pack.ron."),
    commandLine("turnwright reference"),
  );
}
