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
  // The wind and the buttons lie along the top, and a verdict's label stands above its moment.
  const [top, bottom] = [Math.min(5 * size.em, size.height / 4), size.em];
  const metresPerPixel = Math.max(
    (heightM + 15) / (size.height - top - bottom),
    (widthM + 30) / (size.width - 8 * size.em),
    60 / Math.min(size.width, size.height),
  );
  return {
    north: north + (metresPerPixel * (top - bottom)) / 2,
    east,
    spanM: metresPerPixel * Math.min(size.width, size.height),
  };
}
