// Colours one line of Rhai, RON or a table.

import { h } from "../../core/dom.js";

const LONGEST_COLOURED = 2000;
const KEYWORDS =
  "fn|let|const|if|else|for|in|while|loop|return|break|continue|switch|true|false|this|try|catch|throw|None|Some";
const NUMBER = String.raw`(?<number>(?<![\p{L}\w])\d[\d_]*(?:\.\d+)?)`;
const CODE = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*.*?\*\/)`,
    String.raw`(?<string>"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b)`,
    String.raw`(?<call>\b[A-Za-z_]\w*(?=\())`,
    NUMBER,
  ].join("|"),
  "gu",
);
const TABLE = new RegExp(`(?<comment>[,;])|${NUMBER}`, "gu");

/** @type {(line: string, file: string) => import("../../core/dom.js").Child} */
export function highlighted(line, file) {
  if (line.length > LONGEST_COLOURED) return line;
  const parts = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of line.matchAll(/\.(rhai|ron)$/i.test(file) ? CODE : TABLE)) {
    parts.push(line.slice(end, index), h(`span.is-${Object.keys(groups).find((kind) => groups[kind])}`, {}, token));
    end = index + token.length;
  }
  return [...parts, line.slice(end)];
}
