// Another run, moved into this one's time and place.

import { range } from "d3-array";
import type { Run } from "../debrief/debrief";
import type { Debrief, Fix, Sample, Task } from "../views";
import { when } from "../words";
import { type Scene, Track, indexAt, sceneOf, targetOf } from "./scene";

/** The other run's track during one stretch of this run. */
export interface Leg {
  fromS: number;
  toS: number;
  /** What to add to the other run's times. */
  shiftS: number;
  track: Track;
}

export interface Overlay {
  title: string;
  shape: string;
  legs: Leg[];
  series: (name: string) => Sample[];
}

const windFrom = ({ chart }: Scene, t: number): number | null =>
  chart.weather[Math.max(0, indexAt(chart.weather, t))]?.[1] ?? null;

/** Targets drift and winds differ, so a task is compared as it lay to its target and to the wind. */
function taskLeg(ours: Task, scene: Scene, theirs: Task | undefined, other: Scene): Leg[] {
  const [target, theirTarget, boat] = [
    targetOf(scene, ours),
    theirs && targetOf(other, theirs),
    other.own,
  ];
  if (
    !theirs ||
    !target ||
    !theirTarget ||
    !boat ||
    ours.start_s === null ||
    theirs.start_s === null
  )
    return [];
  const [wind, theirWind] = [windFrom(scene, ours.start_s), windFrom(other, theirs.start_s)];
  const turnDeg = wind === null || theirWind === null ? 0 : wind - theirWind;
  const [cos, sin] = [Math.cos((turnDeg * Math.PI) / 180), Math.sin((turnDeg * Math.PI) / 180)];
  const shiftS = ours.start_s - theirs.start_s;
  const fixes = range(theirs.start_s, theirs.end_s ?? 0, 0.5).map((t): Fix => {
    const [pose, from, to] = [
      boat.track.at(t),
      theirTarget.track.at(t),
      target.track.at(t + shiftS),
    ];
    const [north, east] = [pose.north - from.north, pose.east - from.east];
    return [
      t + shiftS,
      to.north + north * cos - east * sin,
      to.east + north * sin + east * cos,
      pose.heading === null ? null : pose.heading + turnDeg,
    ];
  });
  return fixes.length > 0
    ? [{ fromS: ours.start_s, toS: ours.end_s ?? 0, shiftS, track: new Track(fixes) }]
    : [];
}

/** With no tasks in common, the runs share a clock, and are lined up on the launch zone if they have one. */
function wholeLeg(scene: Scene, other: Scene): Leg {
  const [zone, theirZone] = [scene, other].map(({ things }) =>
    things.find(({ role }) => role === "launch_zone")?.track.at(0),
  );
  const [to, from] = zone && theirZone ? [zone, theirZone] : [other.origin, scene.origin];
  const fixes = (other.own?.track.fixes ?? []).map(([t, north, east, heading]): Fix => [
    t,
    north + to.north - from.north,
    east + to.east - from.east,
    heading,
  ]);
  return { fromS: 0, toS: scene.chart.end_s, shiftS: 0, track: new Track(fixes) };
}

export function overlayOf(debrief: Debrief, scene: Scene, run: Run): Overlay {
  const other = sceneOf(run.chart);
  const legs = debrief.tasks.flatMap((task) =>
    taskLeg(
      task,
      scene,
      run.debrief.tasks.find((theirs) => theirs.task === task.task),
      other,
    ),
  );
  if (legs.length === 0) legs.push(wholeLeg(scene, other));
  const isOwn = debrief.trainee !== null && run.debrief.trainee === debrief.trainee;
  return {
    title: `${isOwn ? "Same trainee" : "Another trainee"}, ${when(run.debrief.started)}`,
    shape: other.own?.shape ?? "",
    legs,
    series: (name) =>
      legs.flatMap(({ fromS, toS, shiftS, track }) => {
        const samples = (run.chart.series[name] ?? run.debrief.series[name] ?? []).map(
          ([t, value]): Sample => [t + shiftS, value],
        );
        const lastS = Math.min(toS, track.lastS);
        return [...samples.filter(([t]) => t >= fromS && t <= lastS), [lastS, null] as Sample];
      }),
  };
}
