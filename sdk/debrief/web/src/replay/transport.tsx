// Play, speed and the keyboard.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { minutes } from "../words";
import { type Player, speeds, usePlayer } from "./player";

function press(player: Player, event: KeyboardEvent, marks: number[]): boolean {
  const step = event.shiftKey ? 10 : 1;
  const gear = (by: number): number => speeds[speeds.indexOf(player.speed) + by] ?? player.speed;
  const keys: Partial<Record<string, () => void>> = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.seek(player.t - step),
    ArrowRight: () => player.seek(player.t + step),
    Home: () => player.seek(0),
    End: () => player.seek(player.endS),
    "+": () => player.setSpeed(gear(1)),
    "=": () => player.setSpeed(gear(1)),
    "-": () => player.setSpeed(gear(-1)),
    n: () => player.seek(Math.min(player.endS, ...marks.filter((t) => t > player.t + 0.05))),
    p: () => player.seek(Math.max(0, ...marks.filter((t) => t < player.t - 1))),
  };
  keys[event.key]?.();
  return event.key in keys;
}

/** Keys stay with a form, and Space with any button that is not part of the replay. */
function isForReplay({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || !(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, select, input:not([type=range])")) return false;
  return key !== " " || target.closest("button:not(.moment, .replay *), summary") === null;
}

/** `marks` are the moments that N and P step between. */
export function Transport({ player, marks }: { player: Player; marks: number[] }): JSX.Element {
  usePlayer(player);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (isForReplay(event) && press(player, event, marks)) event.preventDefault();
    };
    // Some browsers click the focused button when Space comes up, whatever became of its going down.
    const onRelease = (event: KeyboardEvent): void => {
      if (event.key === " " && isForReplay(event)) event.preventDefault();
    };
    addEventListener("keydown", onKey);
    addEventListener("keyup", onRelease);
    return () => {
      removeEventListener("keydown", onKey);
      removeEventListener("keyup", onRelease);
    };
  }, [player, marks]);
  return (
    <div class="row transport on-screen">
      <button class="primary play" onClick={() => player.toggle()}>
        <svg viewBox="0 0 10 10" aria-hidden="true">
          <path d={player.playing ? "M1 0h3v10H1zM6 0h3v10H6z" : "M1 0l9 5-9 5z"} />
        </svg>
        {player.playing ? "Pause" : "Play"}
      </button>
      <select
        aria-label="Speed"
        value={player.speed}
        onChange={(event) => {
          player.setSpeed(Number(event.currentTarget.value));
          event.currentTarget.blur();
        }}
      >
        {speeds.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <span class="whole">
        <b class="now" role="timer">
          {minutes(player.t)}
        </b>{" "}
        <span class="quiet">of {minutes(player.endS)}</span>
      </span>
      <small class="keys grow">
        <span>
          <kbd>Space</kbd> play
        </span>{" "}
        <span>
          <kbd>←</kbd>
          <kbd>→</kbd> step
        </span>{" "}
        <span>
          <kbd>+</kbd>
          <kbd>−</kbd> speed
        </span>{" "}
        <span>
          <kbd>N</kbd>
          <kbd>P</kbd> marks
        </span>
      </small>
    </div>
  );
}
