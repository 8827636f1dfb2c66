// The JSON that the API gives. docs/api.md says what each field means.

import type { Performance } from "./cohort/views";
import type { Engagement } from "./engagement/states";

export type Verdict = "pass" | "fail" | "not_measurable" | "not_attempted";
export type RunVerdict = "flag" | "watch" | "normal" | "too_few";

export interface Session {
  user: string | null;
  role: "operator" | "instructor" | "trainee";
  trainee: string | null;
}

export interface Exercise {
  exercise: string;
  trainee: string | null;
  name: string | null;
  scenario: string;
  kind: string;
  state: "recording" | "pending" | "scored" | "failed" | "void";
  started: string | null;
  station: string | null;
  messages: number;
  lost: number;
  signed: boolean;
  passes: number;
  results: number;
  unsettled: number;
  flagged: boolean;
  aborted: boolean;
  lttc_s: number | null;
}

export interface Decision {
  decision: number;
  exercise: string | null;
  action:
    | "adopt"
    | "erase"
    | "override"
    | "reassign"
    | "void"
    | "rubric"
    | "review"
    | "note"
    | "sign"
    | "undo";
  task: string | null;
  value: string | null;
  previous: string | null;
  by: string;
  reason: string | null;
  made: string;
  undoes: number | null;
  undone_by: number | null;
}

export interface Measure {
  name: string;
  value: number | null;
  limit: number | null;
  comparison: string;
  source: string | null;
  verdict: Verdict;
  t: number | null;
  note: string | null;
}

export interface Task {
  task: string;
  verdict: Verdict;
  machine_verdict: Verdict;
  override: Decision | null;
  reason: string | null;
  judge: string | null;
  target: string | null;
  start_s: number | null;
  end_s: number | null;
  measures: Measure[];
}

export interface TaskRecord {
  task: string;
  passes: number;
  results: number;
  measure: string | null;
}

export interface Competence {
  before: number | null;
  after: number | null;
  passes: number | null;
  results: number | null;
}

export interface Advice {
  calibrated: boolean;
  competences: { name: string; after: number; low: number; high: number }[];
  results: {
    task: string;
    verdict: Verdict;
    competence: string;
    change: number;
    chance: number;
    surprising: boolean;
  }[];
  next: { task: string; chance: number }[];
  most_informative: string | null;
  diagnoses: { fact: string; states: Record<string, number> }[];
  measures: {
    measure: string;
    fails: number;
    results: number;
    class: { fails: number; results: number } | null;
  }[];
}

export interface Anomaly {
  verdict: RunVerdict | null;
  first_verdict: RunVerdict | null;
  onset_s: number | null;
  explanation: string | null;
  cohort_size: number | null;
  activities: string | null;
  review: "confirmed" | "dismissed" | null;
  performance: Performance | null;
}

export interface Change {
  part: "trainee" | "void" | "task" | "measure" | "limit" | "metric" | "competence" | "anomaly";
  task: string | null;
  name: string | null;
  signed: string | number | boolean | null;
  now: string | number | boolean | null;
}

export interface SignOff {
  by: string;
  made: string;
  sha256: string;
  changes: Change[];
}

/** A time, and a value that is null where there is no data. */
export type Sample = [t: number, value: number | null];
export type Stretch = [from: number, to: number];

export interface Debrief extends Exercise {
  tasks: Task[];
  metrics: Record<string, number | null>;
  series: Record<string, Sample[]>;
  competence: Competence;
  advice: Advice | null;
  practise: TaskRecord | null;
  anomaly: Anomaly;
  other_scores: Record<string, Record<string, string | number | null>>;
  engagement: Engagement[];
  bookmarks: { t: number; text: string | null }[];
  decisions: Decision[];
  sign_off: SignOff | null;
  sha256: string;
  warnings: string[];
  provenance: { plugin: string; sha256: string | null; rules: Record<string, string> }[];
  scenario_sha256: string | null;
}

export type Fix = [t: number, north: number, east: number, heading: number | null];
export type Weather = [t: number, from: number | null, mps: number | null, waves: number | null];
export type Activity = [t: number, from: string, to: string, aspect: string];

export interface Entity {
  id: string;
  role: string;
  fixed: boolean;
  recovered_s: number | null;
  outline: [forward: number, starboard: number][];
  track: Fix[];
}

export interface FramModel {
  functions: { id: string; name: string; foreground: boolean; x: number; y: number }[];
  couplings: { from: string; to: string; aspect: string }[];
}

export interface Chart {
  end_s: number;
  entities: Entity[];
  weather: Weather[];
  contacts: [t: number, id: string][];
  series: Record<string, Sample[]>;
  stretches: Record<string, Stretch[]>;
  model?: FramModel;
  activities?: Activity[];
}

export interface Trainee {
  trainee: string;
  name: string | null;
  class: string | null;
  history: {
    exercise: string;
    competence: number;
    passes: number;
    results: number;
    started: string | null;
    tasks: Record<string, Verdict>;
  }[];
  tasks: TaskRecord[];
  advice: Advice | null;
  practise: TaskRecord | null;
  warnings: string[];
}

export type Concern = "low_competence" | "fell" | "flagged" | "unsettled";

export interface ClassRow {
  trainee: string;
  name: string | null;
  class: string | null;
  competence: number | null;
  trend: number[];
  passes: number;
  results: number;
  exercises: number;
  latest: string | null;
  attention: Concern[];
}

export interface ClassList {
  classes: string[];
  total: number;
  need_attention: number;
  trainees: ClassRow[];
}

export interface Scenario {
  scenario: string;
  kind: string;
  tasks: { task: string; target: string }[];
}

export interface Station {
  station: string;
  state: "recording" | "starting" | "waiting";
  sending: boolean;
  paused: boolean;
  begun_by: "simulator" | "operator" | null;
  exercise: string | null;
  trainee: string | null;
  name: string | null;
  scenario: string | null;
  elapsed_s: number | null;
  task: string | null;
  next_task: string | null;
  tasks: Scenario["tasks"];
  rate_hz: number;
  silent_s: number | null;
  lost: number;
  problem: string | null;
  chosen: { trainee: string | null; scenario: string | null };
  last_exercise: Exercise | null;
  chart: Chart | null;
}

export interface Status {
  hub_running: boolean;
  hub_trouble: string | null;
  free_disk_bytes: number;
  unassigned: number;
  unsigned: number;
  stations: Station[];
}
