// The JSON that the server's `answers/` give, as far as the page reads it.

type Span = [number, number];
type Estimate = { value: number; interval: Span };
type Commanded = { command: string };

type Finding = { is_error: boolean; message: string; help?: string | null; file?: string | null; line?: number | null };
type Problem = { findings: Finding[]; trial?: number | null };

type Roster = { templates: string[]; with: string[] };
type Setup = { scenario: string; set?: string[]; players?: string[]; pair?: [[string, string], Roster] };

type Listed = {
  name: string;
  about: string;
  kind: "battle" | "campaign" | "words";
  packs: string[];
  is_built_in: boolean;
};
type Project = {
  id: string;
  name: string;
  stamp: string;
  first_scenario: string | null;
  games: Listed[];
  files: string[];
};

type Knob = {
  path: string;
  kind: "param" | "team" | "unit" | "move" | "effect" | "chart" | "table";
  owner: string;
  row: string | null;
  field: string;
  value: number;
  min: number | null;
  max: number | null;
  share_of: string | null;
  is_in_play: boolean;
  source: "file" | "workbook" | "built_in" | "override" | "default";
  file: string | null;
  line: number | null;
  cell: string | null;
};
type Knobs = {
  numbers: Knob[];
  players: [team: string, kind: string][];
  templates_in_play: string[];
  templates: string[];
  common_values: string[];
};
type Outline = { knobs: Knobs | null; has_study: boolean; built_in_files: string[]; warnings: Finding[] };

type TeamRate = { name: string; win_rate: number; interval: Span; sample_trial: number | null };
type Distribution = {
  count: number;
  mean: number;
  percentiles: { p5: number; p95: number };
  histogram: { low: number; high: number; count: number }[];
};
type Cause = {
  unit: string | null;
  team: string | null;
  cause: string | null;
  uses: number;
  damage: number;
  healing: number;
};
type FightSummary = { name: string; reached: number; won: number; party: { hp_share: number } | null };
type Summary = {
  trials: number;
  teams: TeamRate[];
  draws: number;
  draw_trial: number | null;
  timeouts: number;
  timeout_trial: number | null;
  rounds: Distribution;
  units: { name: string; team: string; survival: { mean: number } }[];
  breakdown: Cause[];
  uptime: { unit: string; team: string; effect: string; share: number }[];
  tallies?: { name: string; mean: number }[];
  hp_by_round: { rounds: number[]; going: number[]; teams: { name: string; hp: number[] }[] };
  fights?: FightSummary[];
};
type Sim = Commanded & { summary: Summary };
type Curve = Commanded & { points: { value: number; teams: TeamRate[] }[]; trials: number };
type Reading = { value: number; win_rate: number };
type Tuned = Commanded & { fit: Partial<Reading> & { miss?: "out_of_reach" | "inside_jump"; nearest?: Reading[] } };

type Moment = { fight: number | null; round: number; turn: number | null };
type BattleEvent = { event: string; unit?: string; target?: string; lost?: number; amount?: number };
type UnitView = {
  name: string;
  team: number;
  hp: number;
  max_hp: number;
  is_on_field: boolean;
  stats: [string, number][];
  effects: string[];
};
type Scene = {
  moment: Moment;
  events: [BattleEvent, string | null][];
  units: UnitView[];
  teams: { name: string; stats: Record<string, unknown>; effects: string[] }[];
  effects: string[];
};
type Replay = Commanded & { scenes: Scene[]; failure: Problem | null; is_cut_short: boolean; trial: number };
type Step = {
  kind: string;
  depth: number;
  text: string;
  value: string | null;
  file: string | null;
  line: number | null;
};
type Working = Commanded & { steps: Step[]; failure: Problem | null };

type Matchups = {
  trials: number;
  entrants: string[];
  matrix: ({ win_rate: Estimate } | null)[][];
  ranking: { name: string; win_rate: Estimate }[];
  equilibrium: { name: string; share: number; interval: Span; never_picked: boolean }[];
};
type Sweep = { axes: { paths: string; values: (number | string)[] }[]; team: string; cells: TeamRate[][] };
type Studied = Commanded & { report: string; matchups?: Matchups; sweep?: Sweep };

type WordSummary = Record<"trials" | "revealed" | "determined" | "lost" | "unfinished", number> & {
  guesses: Distribution;
  misses: Distribution;
  hardest: { word: string; games: number; guesses: number; misses: number; sample_trial: number }[];
};

/** By the name of the question. */
type Answers = {
  project: Project;
  outline: Outline;
  sim: Sim;
  curve: Curve;
  tune: Tuned;
  matchups: Studied & { matchups: Matchups };
  study: Studied;
  fight: Replay;
  next_alike: number;
  explain: Working;
  word_sim: Commanded & { summary: WordSummary };
  word_log: Commanded & { log: string };
  check: Commanded & { findings: Finding[] };
  reference: string;
  read: { text: string | null; is_built_in?: boolean; is_windows_1252?: boolean };
  write: { is_written: boolean; base: string; text: string };
  save: string[];
  copy_out: { scenario: string; files: string[] };
};

/** From `report.js`, which holds a report's own charts. */
declare function drawFigure(element: HTMLElement, figure: unknown): void;
