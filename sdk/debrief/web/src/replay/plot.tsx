// The replay's chart, which can be dragged, pinched and zoomed.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { type Size, useSize } from "../parts/size";
import type { Task } from "../views";
import { type Camera, closeUp, fitting, pixelsPerMetre } from "./camera";
import type { Overlay } from "./overlay";
import { Picture } from "./picture";
import { type Player, usePlayer } from "./player";
import { type Scene, type Thing, judgedS } from "./scene";

interface Props {
  scene: Scene;
  tasks: Task[];
  player: Player;
  overlay?: Overlay;
}

/** The camera after the picture is scaled about its top left corner and then moved, in pixels. */
function moved(camera: Camera, size: Size, factor: number, dx: number, dy: number): Camera {
  const spanM = camera.spanM / factor;
  if (spanM < 5 || spanM > 2e5) return camera;
  const scale = pixelsPerMetre(camera, size);
  const shift = (middle: number, by: number): number => ((middle - by) / factor - middle) / scale;
  return {
    north: camera.north - shift(size.height / 2, dy),
    east: camera.east + shift(size.width / 2, dx),
    spanM,
  };
}

export function Plot({ scene, tasks, player, overlay }: Props): JSX.Element {
  usePlayer(player);
  const [box, size] = useSize();
  const whole = useMemo(() => {
    const moments = ({ id }: Thing): number[] => {
      const judged = tasks
        .filter(({ target }) => target === id)
        .flatMap((task) => judgedS(task) ?? []);
      return judged.length > 0 ? judged : [0];
    };
    return (
      size &&
      fitting(
        scene,
        size,
        moments,
        overlay?.legs.map(({ track }) => track),
      )
    );
  }, [scene, tasks, size, overlay]);
  const current = (): Camera | null =>
    player.follows && player.camera && scene.own
      ? closeUp(scene.own, player.t, player.camera.spanM)
      : (player.camera ?? whole);

  const move = (factor: number, dx: number, dy: number): void => {
    const from = current();
    if (from && size)
      player.look(moved(from, size, factor, dx, dy), player.follows && factor !== 1);
  };
  const latestMove = useRef(move);
  latestMove.current = move;
  useEffect(() => {
    if (!box.current) return;
    let last = zoomIdentity;
    const follow = ({ transform: now }: D3ZoomEvent<HTMLDivElement, unknown>): void => {
      const factor = now.k / last.k;
      latestMove.current(factor, now.x - factor * last.x, now.y - factor * last.y);
      last = now;
    };
    select(box.current).call(zoom<HTMLDivElement, unknown>().on("zoom", follow));
  }, [box]);
  const zoomBy = (factor: number) => (): void => {
    if (size) move(factor, ((1 - factor) * size.width) / 2, ((1 - factor) * size.height) / 2);
  };

  const camera = current();
  return (
    <div class="plot">
      <div class="sea" ref={box}>
        {size && camera && (
          <Picture
            scene={scene}
            t={player.t}
            size={size}
            camera={camera}
            tasks={tasks}
            overlay={overlay}
          />
        )}
      </div>
      <div class="row view-buttons on-screen">
        <div class="segments">
          <button aria-pressed={player.camera === null} onClick={() => player.look(null)}>
            Whole run
          </button>
          {scene.own && (
            <button
              aria-pressed={player.follows}
              onClick={() =>
                player.look({ north: 0, east: 0, spanM: 50 + 6 * (scene.own?.radiusM ?? 0) }, true)
              }
            >
              Follow
            </button>
          )}
        </div>
        <div class="segments">
          <button aria-label="Zoom in" onClick={zoomBy(1.6)}>
            +
          </button>
          <button aria-label="Zoom out" onClick={zoomBy(1 / 1.6)}>
            −
          </button>
        </div>
      </div>
      {overlay && (
        <div class="legend">
          <span class="swatch" /> This run <span class="swatch other" /> {overlay.title}
        </div>
      )}
    </div>
  );
}
