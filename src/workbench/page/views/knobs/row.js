// One number: a slider, and a field to type it in.

import { h } from "../../core/dom.js";
import { length } from "../../core/format.js";
import { numberField } from "../../parts/fields.js";
import { endGesture } from "../../state/draft.js";
import { rangeOf } from "../../state/ranges.js";
import { go, route } from "../../state/route.js";

/** @type {(game: import("../../state/game.js").Game, knob: Knob, name: string) => import("../../core/dom.js").Child} */
export function knobRow(game, knob, name) {
  const [value, { low, high, step }] = [game.numberOf(knob), rangeOf(game, knob)];
  const along = (/** @type {number} */ at) => length((at - low) / (high - low));
  const takeUp = () => route.knob === knob.path || go({ knob: knob.path }, "replaceState");
  const classes = [value !== knob.value && "changed", route.knob === knob.path && "in-hand"];
  // A bound that excludes 0 is the least float above it, which would read badly in a message.
  const min = knob.min !== null && Math.abs(knob.min) < 1e-300 ? 0 : knob.min;
  return h(
    "div.knob",
    { key: knob.path, class: classes.filter(Boolean).join(" "), title: knob.path, onpointerdown: takeUp },
    h("span.name", {}, name),
    h(
      "span.slider",
      { style: { "--at": along(value), "--saved": (knob.value - low) / (high - low) } },
      h("input", {
        type: "range",
        "aria-label": knob.path,
        min: low,
        max: high,
        step,
        value,
        onfocus: takeUp,
        oninput: ({ target }) => game.turn(knob, target.valueAsNumber, knob.path),
        onchange: endGesture,
      }),
    ),
    numberField({ label: `${knob.path}, typed`, value, min, max: knob.max, onfocus: takeUp }, (typed) =>
      game.turn(knob, typed),
    ),
  );
}
