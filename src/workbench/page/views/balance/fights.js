// How far a campaign's runs get.

import { h } from "../../core/dom.js";
import { length, percent } from "../../core/format.js";
import { card } from "../../parts/card.js";
import { beside, table } from "../../parts/table.js";

/** @type {(figures: import("./view.js").Figures) => import("../../core/dom.js").Child} */
export function fightsCard({ asked, now, saved }) {
  if (!now.fights?.length) return undefined;
  /** @type {(summary: Summary | undefined, place: number) => (number | undefined)[]} */
  const ratesOf = (summary, place) => {
    const fight = summary?.fights?.[place];
    if (!summary || !fight) return [];
    return [
      fight.reached / summary.trials,
      fight.reached ? fight.won / fight.reached : undefined,
      fight.party?.hp_share,
    ];
  };
  const rows = now.fights.map(({ name, reached }, place) => [
    `${place + 1}. ${name}`,
    h("div.track", {}, h("span.fill", { style: { width: length(reached / now.trials) } })),
    ...ratesOf(now, place).map((rate, column) => beside(percent, rate, ratesOf(saved, place)[column])),
  ]);
  return card(
    { name: "fights", title: "Fight by fight", asked },
    table(["Fight", "", "Get there", "Of those, win", "HP on arrival"], rows),
  );
}
