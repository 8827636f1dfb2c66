// A chart made ready to draw at any moment. On the page, x is east and y is south.

import { bisector } from "d3-array";
import type { Chart, Entity, Fix, Sample, Task } from "../views";

export interface Pose {
  north: number;
  east: number;
  heading: number | null;
}

const byTime = bisector((row: readonly [number, ...unknown[]]) => row[0]);

/** The index of the last row at or before `t`; -1 if there is none. */
export const indexAt = (rows: readonly (readonly [number, ...unknown[]])[], t: number): number =>
  byTime.right(rows, t) - 1;

const between = (a: number | null, b: number | null, share: number): number | null =>
  a === null || b === null ? a : a + (b - a) * share;

/** Null before the first sample and where there is no data. */
export function valueAt(samples: Sample[], t: number): number | null {
  const i = indexAt(samples, t);
  const [from, to] = [samples[i], samples[i + 1]];
  if (!from) return null;
  return to ? between(from[1], to[1], (t - from[0]) / (to[0] - from[0])) : from[1];
}

export class Track {
  readonly path: string;
  /** Where each fix ends in `path`, so that the part sailed so far is a slice of it. */
  private readonly ends: number[] = [];

  constructor(readonly fixes: Fix[]) {
    let path = "";
    for (const [, north, east] of fixes) {
      path += `${path === "" ? "M" : "L"}${east.toFixed(2)} ${(-north).toFixed(2)}`;
      this.ends.push(path.length);
    }
    this.path = path;
  }

  get firstS(): number {
    return this.fixes[0]?.[0] ?? 0;
  }
  get lastS(): number {
    return this.fixes.at(-1)?.[0] ?? 0;
  }

  /** Outside its fixes it stays at the nearest. */
  at(t: number): Pose {
    const i = Math.max(0, indexAt(this.fixes, t));
    const from = this.fixes[i] ?? [0, 0, 0, null];
    const to = this.fixes[i + 1] ?? from;
    const share = to[0] > from[0] ? Math.max(0, t - from[0]) / (to[0] - from[0]) : 0;
    return {
      north: from[1] + (to[1] - from[1]) * share,
      east: from[2] + (to[2] - from[2]) * share,
      heading: between(from[3], to[3], share),
    };
  }

  pathUntil(t: number): string {
    const end = this.ends[indexAt(this.fixes, t)];
    const { north, east } = this.at(t);
    return end === undefined ? "" : `${this.path.slice(0, end)}L${east} ${-north}`;
  }
}

export interface Thing extends Omit<Entity, "track"> {
  track: Track;
  /** The outline as a path, bow up. */
  shape: string;
  radiusM: number;
}

export interface Scene {
  chart: Chart;
  things: Thing[];
  own?: Thing;
  /** Positions count from here, since browsers draw in single precision. */
  origin: { north: number; east: number };
}

export function sceneOf(chart: Chart): Scene {
  const first = chart.entities.find(({ role }) => role === "own_ship") ?? chart.entities[0];
  const [, north = 0, east = 0] = first?.track[0] ?? [];
  const things = chart.entities.map((entity): Thing => ({
    ...entity,
    track: new Track(entity.track.map(([t, n, e, heading]) => [t, n - north, e - east, heading])),
    // A closed path of one point still has round ends, which is how a person's zone is drawn.
    shape: `M${entity.outline.map(([forward, starboard]) => `${starboard} ${-forward}`).join("L")}Z`,
    radiusM: Math.max(...entity.outline.map((corner) => Math.hypot(...corner))),
  }));
  return {
    chart,
    things,
    own: things.find(({ role }) => role === "own_ship"),
    origin: { north, east },
  };
}

export const placed = ({ north, east, heading }: Pose): string =>
  `translate(${east} ${-north}) rotate(${heading ?? 0})`;

export const targetOf = (scene: Scene, task: Task): Thing | undefined =>
  scene.things.find(({ id }) => id === task.target);

export const measureOf = (task: Task, name: string): Task["measures"][number] | undefined =>
  task.measures.find((measure) => measure.name === name);

/** The moment at which the boat was nearest its target, in the attempt that was judged. */
export const judgedS = (task: Task): number | null => measureOf(task, "gap_m")?.t ?? null;

/** A view wide enough for the stop zone, and close enough to show the gap. */
export function closeUpM(task: Task): number {
  const gap = measureOf(task, "gap_m");
  return 30 + 2.2 * Math.max(gap?.limit ?? 0, gap?.value ?? 0);
}
