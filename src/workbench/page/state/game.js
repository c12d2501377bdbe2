// The open scenario: its knobs as they are saved, and as the draft has them.

import { answerTo, forget } from "../core/asking.js";
import { tidy } from "../core/format.js";
import { Draft } from "./draft.js";
import { withTrials } from "./trials.js";

/** @typedef {import("./draft.js").Change} Change */
/** @typedef {import("../core/asking.js").Asked<Sim>} AskedSim */

const SHARE_DECIMALS = 4;

/** @type {WeakMap<Knobs, Map<string, Knob>>} */
const indexes = new WeakMap();

/** @type {(knobs: Knobs) => Map<string, Knob>} */
function byPath(knobs) {
  const index = indexes.get(knobs) ?? new Map(knobs.numbers.map((knob) => [knob.path, knob]));
  indexes.set(knobs, index);
  return index;
}

/** It is made afresh for each drawing. */
export class Game {
  /** @param {Listed} listed */
  constructor(listed) {
    this.listed = listed;
    this.name = listed.name;
    this.draft = new Draft(listed.name);
    this.outline = answerTo("outline", { scenario: listed.name });
    this.knobs = this.outline.answer?.knobs ?? undefined;
    if (this.outline.isFresh) this.draft.settle((change) => this.savedValue(change) === change.value);
  }

  get changes() {
    return this.draft.history.now;
  }

  get teams() {
    return this.knobs?.players.map(([team]) => team) ?? [];
  }

  /** @param {string} [path] */
  knob(path) {
    return this.knobs && byPath(this.knobs).get(path ?? "");
  }

  /** What the files say now. There is nothing if the knob has gone from them.
   * @param {Pick<Change, "kind" | "name">} change */
  savedValue({ kind, name }) {
    return kind === "number" ? this.knob(name)?.value : this.knobs?.players.find(([team]) => team === name)?.[1];
  }

  /** @param {Pick<Change, "kind" | "name">} knob */
  draftValue(knob) {
    return (
      this.changes.find(({ kind, name }) => kind === knob.kind && name === knob.name)?.value ?? this.savedValue(knob)
    );
  }

  /** @param {Knob} knob */
  numberOf({ path }) {
    return Number(this.draftValue({ kind: "number", name: path }));
  }

  /** The other shares of the same whole make room, in proportion.
   * @type {(knob: Knob, value: number, gesture?: string) => void} */
  turn(knob, value, gesture) {
    const isFellow = (/** @type {Knob} */ other) =>
      other.path !== knob.path && other.owner === knob.owner && other.share_of === knob.share_of;
    const fellows = (knob.share_of && this.knobs?.numbers.filter(isFellow)) || [];
    const total = fellows.reduce((sum, fellow) => sum + this.numberOf(fellow), 0);
    let left = 1 - value;
    const shares = fellows.map((fellow, place) => {
      const part = (1 - value) * (total > 0 ? this.numberOf(fellow) / total : 1 / fellows.length);
      const share = place === fellows.length - 1 ? left : Math.min(left, Number(part.toFixed(SHARE_DECIMALS)));
      left -= share;
      return { knob: fellow, value: tidy(Number(share.toFixed(10))) };
    });
    /** @type {(turned: {knob: Knob, value: number}) => Change} */
    const change = ({ knob, value }) => ({ kind: "number", name: knob.path, value, was: knob.value });
    this.draft.make([{ knob, value }, ...shares].map(change), gesture);
  }

  /** The scenario with the draft, but for one path.
   * @type {(without?: string) => Required<Omit<Setup, "pair">>} */
  setup(without) {
    const live = this.changes.filter((change) => !this.knobs || this.savedValue(change) !== undefined);
    /** @param {Change["kind"]} wantedKind */
    const flags = (wantedKind) =>
      live.filter(({ kind, name }) => kind === wantedKind && name !== without).map((it) => `${it.name}=${it.value}`);
    return { scenario: this.name, set: flags("number"), players: flags("player") };
  }

  /** The results as things stand and, if there is a draft, those of the saved values.
   * @returns {{now: AskedSim, saved?: AskedSim}} */
  results() {
    const [setup, subject] = [this.setup(), this.name];
    const isDraft = setup.set.length + setup.players.length > 0;
    const draft = isDraft ? answerTo("sim", withTrials({ setup }), { lane: "draft", subject }) : forget("draft");
    const saved = answerTo("sim", withTrials({ setup: { ...setup, set: [], players: [] } }), {
      lane: "saved",
      subject,
    });
    if (!draft) return { now: saved };
    return { now: { ...draft, answer: draft.answer ?? saved.answer, isBusy: draft.isBusy || saved.isBusy }, saved };
  }
}
