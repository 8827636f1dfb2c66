import { extent } from "d3-array";
import type { Size } from "../parts/size";
import type { Pose, Scene, Thing, Track } from "./scene";

/** North is up. `spanM` metres fit across the shorter side. */
export interface Camera {
  north: number;
  east: number;
  spanM: number;
}

export const pixelsPerMetre = (camera: Camera, size: Size): number =>
  Math.min(size.width, size.height) / camera.spanM;

export const closeUp = (thing: Thing, t: number, spanM: number): Camera => ({
  ...thing.track.at(t),
  spanM,
});

/**
 * Takes in own ship's track and the tracks `also`, and all else as it lay at the `moments`, but for
 * the ice, which stretches far beyond where the work is done.
 */
export function fitting(
  scene: Scene,
  size: Size,
  moments: (thing: Thing) => number[],
  also: Track[] = [],
): Camera {
  const whole = (track: Track, radiusM: number): (Omit<Pose, "heading"> & { radiusM: number })[] =>
    track.fixes.map(([, north, east]) => ({ north, east, radiusM }));
  const reaches = [
    ...also.flatMap((track) => whole(track, 0)),
    ...scene.things.flatMap((thing) => {
      const { track, radiusM, role } = thing;
      if (thing === scene.own || !scene.own) return whole(track, radiusM);
      return role === "floe" ? [] : moments(thing).map((t) => ({ ...track.at(t), radiusM }));
    }),
  ];
  const range = (axis: "north" | "east"): [number, number] => {
    const [least = 0, most = 0] = extent(
      reaches.flatMap((at) => [at[axis] - at.radiusM, at[axis] + at.radiusM]),
    );
    return [(least + most) / 2, most - least];
  };
  const [[north, heightM], [east, widthM]] = [range("north"), range("east")];
  const metresPerPixel = Math.max(
    (heightM + 30) / (size.height - 3 * size.em),
    (widthM + 30) / (size.width - 8 * size.em),
  );
  return { north, east, spanM: Math.max(60, metresPerPixel * Math.min(size.width, size.height)) };
}
