import { useEffect, useReducer } from "preact/hooks";
import type { Camera } from "./camera";

export const speeds = [0.5, 1, 2, 4, 8, 16, 32, 64];

/** The replay's clock and camera. Only what shows them is drawn again as it plays. */
export class Player {
  /** It starts at the end, where the whole track is drawn. */
  t: number;
  playing = false;
  speed: number;
  /** Null shows the whole run. */
  camera: Camera | null = null;
  /** The camera keeps own ship in the middle. */
  follows = false;

  private readonly listeners = new Set<() => void>();
  private frame = 0;

  constructor(readonly endS: number) {
    this.t = endS;
    this.speed = endS > 900 ? 16 : 4;
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.pause();
    };
  }

  seek(t: number): void {
    this.t = Math.min(Math.max(t, 0), this.endS);
    this.tell();
  }

  jump(t: number, closeUpM?: number): void {
    this.pause();
    if (closeUpM !== undefined) this.look({ north: 0, east: 0, spanM: closeUpM }, true);
    this.seek(t);
  }

  look(camera: Camera | null, follows = false): void {
    this.camera = camera;
    this.follows = follows;
    this.tell();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.tell();
  }

  toggle(): void {
    if (this.playing) {
      this.pause();
      return;
    }
    this.playing = true;
    this.seek(this.t >= this.endS ? 0 : this.t);
    let last = performance.now();
    const advance = (): void => {
      const now = performance.now();
      // A tab that was hidden carries on from where it was.
      this.seek(this.t + (Math.min(now - last, 500) / 1000) * this.speed);
      last = now;
      if (this.t < this.endS) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.frame = requestAnimationFrame(advance);
  }

  private pause(): void {
    cancelAnimationFrame(this.frame);
    this.playing = false;
    this.tell();
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Draws the component again whenever the player changes. */
export function usePlayer(player: Player): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    redraw(undefined);
    return player.listen(() => redraw(undefined));
  }, [player]);
}
