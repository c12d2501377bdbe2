// How numbers and names are written.

/** Drops the noise in a sum such as 0.1 + 0.2.
 * @type {(value: number) => number} */
export const tidy = (value) => Number(value.toPrecision(12));

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Three digits, or all of the whole part.
 * @type {(value: number) => string} */
export const rough = (value) => (Math.abs(value) >= 100 ? WHOLE : ROUGH).format(value || 0);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A rare thing is not written as 0%, nor a nearly certain one as 100%.
 * @type {(rate: number) => string} */
export function percent(rate) {
  if (rate > 0 && rate < 0.0005) return "<0.1%";
  return rate < 1 && rate >= 0.9995 ? ">99.9%" : `${(rate * 100).toFixed(1)}%`;
}

/** @type {(interval: Span) => string} */
export const percentSpan = ([low, high]) => `${(low * 100).toFixed(1)} – ${(high * 100).toFixed(1)}%`;

/** A share from 0 to 1, as a length in CSS or SVG.
 * @type {(share: number) => string} */
export const length = (share) => `${(Math.max(0, Math.min(1, share || 0)) * 100).toFixed(2)}%`;

/** @type {(text: string) => string} */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(path: string) => string} */
export const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @type {(scenario: string) => string} */
export const gameName = (scenario) => scenario.replace(/^scenarios\//, "").replace(/\.ron$/i, "");

/** @type {(team: number) => string} */
export const teamColour = (team) => `var(--series-${Math.max(team, 0) % 7})`;

/** @type {(text: string) => string} */
const folded = (text) =>
  (/[^ -~]/.test(text) ? text.normalize("NFD").replace(/\p{M}/gu, "") : text).toLowerCase().replaceAll("_", " ");

/** A test for texts that have every word of the query, whatever their case and accents.
 * @type {(query: string) => (text: string) => boolean} */
export function matcher(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  /** @type {(whole: string) => boolean} */
  const hasAll = (whole) => words.every((word) => whole.includes(word));
  return (text) => words.length === 0 || hasAll(folded(text));
}

/** @type {<T>(items: T[], keyOf: (item: T) => string) => [string, T[]][]} */
export const grouped = (items, keyOf) => [...Map.groupBy(items, keyOf)];
