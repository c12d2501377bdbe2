// Numbers: their ranges, their places on an axis, and how they are written.

/** @typedef {"plain" | "rate" | "points" | "change"} Scale */
/** @typedef {[number, number]} Span */
/** @typedef {{value: number, interval: Span}} Estimate */

/** Any narrower, as a share of its ends, and a span has too few floats in it to tick. */
const NARROWEST_SPAN = 1e-11;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** `Math.max(...values)` overflows the stack on a long list.
 * @type {(values: number[]) => number} */
const greatest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);

/** @type {(values: number[]) => number} */
const least = (values) => values.reduce((most, value) => Math.min(most, value), Infinity);

/** Drops the noise in a sum such as 0.1 + 0.2.
 * @type {(value: number) => number} */
const tidy = (value) => Number(value.toPrecision(14));

/** JSON has `null` for a number that is not finite.
 * @type {(estimate: Estimate) => Span} */
const endsOf = ({ value, interval: [low, high] }) => [low ?? value, high ?? value];

/** @type {(span: Span) => boolean} */
const isFlat = ([low, high]) => high - low <= Math.max(Math.abs(high) * NARROWEST_SPAN, 1e-300);

/** A span that holds all the values and is never flat, with a share of itself spare at each end.
 * @type {(values: number[], spare?: number) => Span} */
function spanOf(values, spare = 0) {
  if (values.length === 0) return [0, 1];
  const [low, high] = [least(values), greatest(values)];
  const flatMargin = Number.isInteger(low) ? Math.max(1, Math.abs(low) / 100) : Math.abs(low) / 10 + 1e-300;
  const margin = isFlat([low, high]) ? flatMargin : high * spare - low * spare;
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

/** Maps one span onto another. It works in halves, because the widest spans overflow.
 * @type {(from: Span, to: Span) => (value: number) => number} */
function linear([low, high], [start, end]) {
  return (value) => {
    const share = (value / 2 - low / 2) / (high / 2 - low / 2);
    return start * (1 - share) + end * share;
  };
}

/** The least of 1, 2 or 5 times a power of ten that is no less than `rough`.
 * @type {(rough: number) => number} */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= tidy(rough)) ?? 10);
}

/** The multiples of a round step that cuts the span into at most `most` parts.
 * @type {(span: Span, most: number, isWhole?: boolean) => number[]} */
function roundTicks([low, high], most, isWhole = false) {
  const step = roundStep(Math.max(high / most - low / most, isWhole ? 1 : 0));
  const [first, last] = [Math.ceil(tidy(low / step)), Math.floor(tidy(high / step))];
  return Array.from({ length: last - first + 1 }, (_, place) => tidy((first + place) * step));
}

/** @type {(value: number) => boolean} */
const needsExponent = (value) => value !== 0 && (Math.abs(value) < 1e-5 || Math.abs(value) >= 1e15);

const IN_FULL = new Intl.NumberFormat("en", { maximumSignificantDigits: 14 });
const COMPACT = new Intl.NumberFormat("en", { maximumSignificantDigits: 14, notation: "compact" });

/** @type {(value: number) => string} */
const writeExactly = (value) => (needsExponent(value) ? tidy(value).toExponential() : IN_FULL.format(value || 0));

/** @type {(value: number, digits: number) => string} */
function writeRounded(value, digits) {
  const keepsWholePart = Math.abs(value) >= 10 ** digits && !needsExponent(value);
  return writeExactly(keepsWholePart ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** A rare thing is not written as 0%, nor a nearly certain one as 100%.
 * @type {(rate: number) => string} */
function writeRate(rate) {
  const fromCertain = tidy(Math.min(Math.abs(rate), Math.abs(1 - rate)));
  if (fromCertain < 1e-12 || fromCertain >= 0.001) return `${Math.abs(rate * 100).toFixed(1)}%`;
  if (rate < 0.5) return `${writeRounded(rate * 100, 2)}%`;
  return `${(rate * 100).toFixed(-1 - Math.floor(Math.log10(fromCertain)))}%`;
}

/** @type {(value: number, scale: Scale) => string} */
function writeValue(value, scale) {
  const sign = value > 0 ? "+" : "";
  if (scale === "rate") return writeRate(value);
  if (scale === "points") return `${sign}${(value * 100).toFixed(2)}%`;
  return scale === "change" ? sign + writeRounded(value, 3) : writeRounded(value, 4);
}

/** @type {(estimate: Estimate, scale: Scale) => string} */
function writeEstimate(estimate, scale) {
  const [value, low, high] = [estimate.value, ...endsOf(estimate)].map((each) => writeValue(each, scale));
  return low === value && high === value ? value : `${value} (${low} to ${high})`;
}

/** The ticks of one axis share a notation.
 * @type {(ticks: number[], scale: Scale) => string[]} */
function writeTicks(ticks, scale) {
  const isShare = scale === "rate" || scale === "points";
  const values = ticks.map((tick) => (isShare ? tidy(tick * 100) : tick));
  const hasExponents = values.some(needsExponent);
  const isCompact = values.some((value) => Math.abs(value) >= 1e5) && values.every((value) => value % 1000 === 0);
  return values.map((value) => {
    const sign = scale === "points" && value > 0 ? "+" : "";
    const notation = isCompact ? COMPACT : IN_FULL;
    return sign + (hasExponents && value ? value.toExponential() : notation.format(value || 0)) + (isShare ? "%" : "");
  });
}
