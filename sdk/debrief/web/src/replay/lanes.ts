// What is drawn against time, whatever the kind of exercise.

import { max } from "d3-array";
import type { Chart, Debrief, Sample, Stretch } from "../views";
import { knotMps } from "../words";
import type { Overlay } from "./overlay";
import { measureOf } from "./scene";

export interface Line {
  label?: string;
  samples: Sample[];
  /** The value that reaches the top of the lane. */
  top: number;
  words: (value: number) => string;
}

export interface Lane {
  title: string;
  /** Null draws from -1 to 1 with zero in the middle; otherwise the words for the top. */
  topWords: string | null;
  lines: Line[];
  other?: Sample[];
  /** Each value holds until the next. */
  stepped?: boolean;
  /** Small values get more room, since limits lie near zero. */
  rooted?: boolean;
  limits: { stretch: Stretch; value: number }[];
  marked: { stretches: Stretch[]; word: string; tone: "good" | "bad" } | null;
}

const peak = (samples: Sample[], least: number): number =>
  Math.max(least, max(samples, ([, value]) => value) ?? 0);

function taskLimits({ tasks }: Debrief, name: string): Lane["limits"] {
  return tasks.flatMap((task) => {
    const value = measureOf(task, name)?.limit ?? null;
    return value === null || task.start_s === null || task.end_s === null
      ? []
      : [{ stretch: [task.start_s, task.end_s], value }];
  });
}

function speedLane(debrief: Debrief, chart: Chart, overlay?: Overlay): Lane[] {
  const name = "stop_speed_mps" in chart.series ? "stop_speed_mps" : "speed_mps";
  const samples = chart.series[name];
  if (!samples) return [];
  const limit = debrief.metrics.speed_limit_mps ?? null;
  const other = overlay?.series(name);
  const topKn = Math.ceil(peak([...samples, ...(other ?? [])], 1.1 * (limit ?? 1)) / knotMps);
  const holds = debrief.tasks.flatMap((task): Stretch[] => {
    const { t = null, value = null } = measureOf(task, "hold_s") ?? {};
    return t === null || !value ? [] : [[t, t + value]];
  });
  return [
    {
      title: name === "speed_mps" ? "Speed" : "Speed to target",
      topWords: `${topKn} kn`,
      lines: [
        { samples, top: topKn * knotMps, words: (mps) => `${(mps / knotMps).toFixed(1)} kn` },
      ],
      other,
      limits:
        limit === null ? taskLimits(debrief, name) : [{ stretch: [0, chart.end_s], value: limit }],
      marked: chart.stretches.speeding
        ? { stretches: chart.stretches.speeding, word: "over", tone: "bad" }
        : { stretches: holds, word: "held", tone: "good" },
    },
  ];
}

function gapLane(debrief: Debrief, chart: Chart, overlay?: Overlay): Lane[] {
  const samples = chart.series.gap_m;
  if (!samples) return [];
  const top = 10 * Math.ceil(peak(samples, 30) / 10);
  return [
    {
      title: "Gap to target",
      topWords: `${top} m`,
      lines: [{ samples, top, words: (metres) => `${metres.toFixed(metres < 20 ? 1 : 0)} m` }],
      other: overlay?.series("gap_m"),
      rooted: true,
      limits: taskLimits(debrief, "gap_m"),
      marked: null,
    },
  ];
}

function iceLane(debrief: Debrief, chart: Chart, overlay?: Overlay): Lane[] {
  const given = debrief.series.concentration_tenths;
  if (!given) return [];
  const other = overlay?.series("concentration_tenths");
  const top = Math.ceil(peak([...given, ...(other ?? [])], 2));
  return [
    {
      title: "Ice in the zone",
      topWords: `${top}/10`,
      lines: [
        {
          samples: [...given, [chart.end_s, given.at(-1)?.[1] ?? null]],
          top,
          words: (tenths) => `${tenths.toFixed(1)} tenths`,
        },
      ],
      other,
      stepped: true,
      limits: [],
      marked: { stretches: chart.stretches.clear ?? [], word: "clear", tone: "good" },
    },
  ];
}

const share = (value: number): string => `${Math.round(100 * value)}%`;
const side = (value: number, amount: string): string =>
  amount.startsWith("0") ? amount : `${amount} ${value < 0 ? "port" : "stbd"}`;

function controlsLane({ series }: Chart): Lane[] {
  const levers: [string, string, Line["words"]][] = [
    series.throttle
      ? ["throttle", "Throttle", share]
      : ["shaft_rpm", "Shaft", (rpm) => `${Math.round(rpm)} rpm`],
    ["rudder_deg", "Helm", (degrees) => side(degrees, `${Math.round(Math.abs(degrees))}°`)],
    ["bow_thruster", "Bow", (value) => side(value, share(Math.abs(value)))],
    ["stern_thruster", "Stern", (value) => side(value, share(Math.abs(value)))],
  ];
  const lines = levers.flatMap(([name, label, words]): Line[] => {
    const samples = series[name];
    return samples
      ? [
          {
            label,
            samples,
            words,
            top: Math.max(1, max(samples, ([, value]) => Math.abs(value ?? 0)) ?? 0),
          },
        ]
      : [];
  });
  return lines.length > 0
    ? [{ title: "Controls", topWords: null, lines, limits: [], marked: null }]
    : [];
}

export function lanesOf(debrief: Debrief, chart: Chart, overlay?: Overlay): Lane[] {
  return [
    ...iceLane(debrief, chart, overlay),
    ...speedLane(debrief, chart, overlay),
    ...gapLane(debrief, chart, overlay),
    ...controlsLane(chart),
  ];
}
