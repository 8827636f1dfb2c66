// The scene at one moment: hulls to scale, tracks, stop zones and wind.

import { tickStep, ticks } from "d3-array";
import type { JSX } from "preact";
import { verdicts } from "../parts/badge";
import type { Size } from "../parts/size";
import type { Task, Weather } from "../views";
import { knotMps } from "../words";
import { type Camera, pixelsPerMetre } from "./camera";
import type { Overlay } from "./overlay";
import {
  type Pose,
  type Scene,
  type Thing,
  indexAt,
  judgedS,
  measureOf,
  placed,
  targetOf,
} from "./scene";

interface Props {
  scene: Scene;
  /** Infinity draws each thing where it was last seen. */
  t: number;
  size: Size;
  camera: Camera;
  tasks?: Task[];
  overlay?: Overlay;
  small?: boolean;
}

type ToPixels = (at: Omit<Pose, "heading">) => [number, number];

const layers = [
  "floe",
  "launch_zone",
  "vessel",
  "other",
  "life_raft",
  "rescue_craft",
  "person",
  "own_ship",
];
const names = new Map([["launch_zone", "Launch zone"]]);

function isThere({ fixed, track, role, recovered_s: recovered }: Thing, t: number): boolean {
  if (fixed || t === Infinity) return true;
  if (t < track.firstS - 0.01 || (recovered !== null && t > recovered)) return false;
  return role !== "floe" || t <= track.lastS + 30;
}

/** All within the limit of the target's hull: its outline, stroked twice as wide as the limit. */
function StopZone({
  scene,
  task,
  t,
  scale,
}: {
  scene: Scene;
  task: Task;
  t: number;
  scale: number;
}): JSX.Element | null {
  const target = targetOf(scene, task);
  const limit = measureOf(task, "gap_m")?.limit;
  if (!target || limit === null || limit === undefined) return null;
  return (
    <g class="stop-zone" transform={placed(target.track.at(t))}>
      <path class="edge" d={target.shape} stroke-width={2 * limit} />
      <path class="inside" d={target.shape} stroke-width={Math.max(0, 2 * limit - 3 / scale)} />
    </g>
  );
}

function Wind({
  weather,
  size,
  small,
}: {
  weather: Weather | undefined;
  size: Size;
  small: boolean;
}): JSX.Element | null {
  const [, from = null, mps = null, waves = null] = weather ?? [];
  if (from === null) return null;
  const r = (small ? 0.9 : 1.4) * size.em;
  const bearing = String(Math.round(((from % 360) + 360) % 360)).padStart(3, "0");
  const speed = mps === null ? "" : `${Math.round(mps / knotMps)} kn`;
  return (
    <g class="wind" transform={`translate(${r + 8} ${r + 8})`}>
      <circle r={r} />
      <path
        d="M0 0.8L0.45 0.05H0.14V-0.8H-0.14V0.05H-0.45Z"
        transform={`rotate(${from}) scale(${r})`}
      />
      <text x={r + 8} dy={small ? "0.35em" : "-0.2em"}>
        {small ? speed : `Wind ${speed} from ${bearing}°`}
      </text>
      {!small && waves !== null && (
        <text x={r + 8} dy="1.05em" class="minor">
          Waves {waves.toFixed(1)} m
        </text>
      )}
    </g>
  );
}

function Grid({
  camera,
  size,
  toPixels,
}: {
  camera: Camera;
  size: Size;
  toPixels: ToPixels;
}): JSX.Element {
  const scale = pixelsPerMetre(camera, size);
  const stepM = tickStep(0, camera.spanM, 5);
  const lines = (middle: number, pixels: number): number[] => {
    const [first, last] = [-1, 1].map(
      (side) => Math.round((middle + (side * pixels) / scale / 2) / stepM) + side,
    );
    return ticks(first ?? 0, last ?? 0, (last ?? 0) - (first ?? 0)).map((i) => i * stepM);
  };
  const across = lines(camera.east, size.width).map(
    (east) => `M${toPixels({ north: 0, east })[0]} 0V${size.height}`,
  );
  const down = lines(camera.north, size.height).map(
    (north) => `M0 ${toPixels({ north, east: 0 })[1]}H${size.width}`,
  );
  return <path class="graticule" d={[...across, ...down].join("")} />;
}

function ScaleBar({ camera, size }: { camera: Camera; size: Size }): JSX.Element {
  const stepM = tickStep(0, camera.spanM, 5);
  const length = stepM * pixelsPerMetre(camera, size);
  return (
    <g class="scale-bar" transform={`translate(12 ${size.height - 12})`}>
      <path d={`M0 -6V0H${length}V-6`} />
      <text x={length + 6}>{stepM} m · north up</text>
    </g>
  );
}

function Labels({
  things,
  t,
  toPixels,
  scale,
  size,
  small,
}: {
  things: Thing[];
  t: number;
  toPixels: ToPixels;
  scale: number;
  size: Size;
  small: boolean;
}): JSX.Element {
  return (
    <>
      {things
        .filter(({ role }) => role !== "floe")
        .map((thing) => {
          const pose = thing.track.at(t);
          const [x, y] = toPixels(pose);
          const radius = thing.radiusM * scale;
          // What would be too small to see gets a symbol.
          const ring = radius < 0.35 * size.em && thing.role !== "launch_zone" ? 0.4 * size.em : 0;
          return (
            <g key={thing.id} class={`marker ${thing.role}`} transform={`translate(${x} ${y})`}>
              {ring > 0 &&
                (thing.role === "own_ship" && pose.heading !== null ? (
                  <path
                    class="hull own_ship"
                    d="M0 -1.6L1 1L0 0.5L-1 1Z"
                    transform={`rotate(${pose.heading}) scale(${ring})`}
                  />
                ) : (
                  <circle class="ring" r={ring} />
                ))}
              {thing.radiusM === 0 && <circle r={0.16 * size.em} />}
              {!small && thing.role !== "own_ship" && (
                <text
                  class="minor"
                  text-anchor="middle"
                  y={
                    radius > 5 * size.em && thing.role === "vessel"
                      ? 0
                      : Math.max(radius, ring) + 0.7 * size.em
                  }
                  dy="0.35em"
                >
                  {names.get(thing.role) ?? thing.id}
                </text>
              )}
            </g>
          );
        })}
    </>
  );
}

function OtherRun({ overlay, t }: { overlay: Overlay; t: number }): JSX.Element {
  const leg = overlay.legs.find(({ fromS, toS }) => t >= fromS && t <= toS);
  const isOver = overlay.legs.every(({ toS }) => t >= toS);
  return (
    <g class="other-run">
      {(leg && !isOver ? [leg] : overlay.legs).map(({ fromS, track }) => (
        <path key={fromS} class="track" d={track.path} />
      ))}
      {leg && <path class="hull" d={overlay.shape} transform={placed(leg.track.at(t))} />}
    </g>
  );
}

export function Picture({
  scene,
  t,
  size,
  camera,
  tasks = [],
  overlay,
  small = false,
}: Props): JSX.Element {
  const { own, chart } = scene;
  const scale = pixelsPerMetre(camera, size);
  const toPixels: ToPixels = ({ north, east }) => [
    size.width / 2 + (east - camera.east) * scale,
    size.height / 2 - (north - camera.north) * scale,
  ];
  const things = scene.things
    .filter((thing) => isThere(thing, t))
    .sort((a, b) => layers.indexOf(a.role) - layers.indexOf(b.role));
  // A task that is over stays on the chart as it was at the moment that it was judged on.
  const shown = tasks.flatMap((task) => {
    const judged = judgedS(task);
    if (judged === null || t < (task.start_s ?? 0)) return [];
    const isOver = t >= (task.end_s ?? 0) && !small;
    return [{ task, isOver, at: isOver ? judged : t }];
  });
  const past = own
    ? shown.filter(({ isOver }) => isOver).map((mark) => ({ ...mark, pose: own.track.at(mark.at) }))
    : [];
  return (
    <svg
      class={small ? "picture small" : "picture"}
      viewBox={`0 0 ${size.width} ${size.height}`}
      font-size={size.em}
      role="img"
      aria-label="Chart"
    >
      <g transform={`translate(${toPixels({ north: 0, east: 0 }).join(" ")}) scale(${scale})`}>
        {shown.map(({ task, isOver, at }) => (
          <g key={task.task} opacity={isOver ? 0.5 : 1}>
            <StopZone scene={scene} task={task} t={at} scale={scale} />
          </g>
        ))}
      </g>
      <Grid camera={camera} size={size} toPixels={toPixels} />
      <g transform={`translate(${toPixels({ north: 0, east: 0 }).join(" ")}) scale(${scale})`}>
        {scene.things.map(
          (thing) =>
            thing !== own &&
            thing.role !== "floe" && (
              <path key={thing.id} class="drift" d={thing.track.pathUntil(t)} />
            ),
        )}
        {things.map(
          (thing) =>
            thing !== own && (
              <path
                key={thing.id}
                class={`hull ${thing.role}`}
                d={thing.shape}
                transform={placed(thing.track.at(t))}
              />
            ),
        )}
        {overlay && <OtherRun overlay={overlay} t={t} />}
        {own && (
          <>
            {!small && <path class="track ahead" d={own.track.path} />}
            <path class="track" d={own.track.pathUntil(t)} />
            {past.map(({ task, pose }) => (
              <path key={task.task} class="hull ghost" d={own.shape} transform={placed(pose)} />
            ))}
            <path class="hull own_ship" d={own.shape} transform={placed(own.track.at(t))} />
          </>
        )}
      </g>
      <Labels things={things} t={t} toPixels={toPixels} scale={scale} size={size} small={small} />
      {past.map(({ task, pose }) => {
        const [x, y] = toPixels(pose);
        const { tone, sign } = verdicts[task.verdict];
        return (
          <text
            key={task.task}
            class={`verdict ${tone}`}
            x={x}
            y={y - (own?.radiusM ?? 0) * scale - 0.4 * size.em}
            text-anchor="middle"
          >
            {sign} {task.task}
          </text>
        );
      })}
      <Wind weather={chart.weather[indexAt(chart.weather, t)]} size={size} small={small} />
      <ScaleBar camera={camera} size={size} />
    </svg>
  );
}
