import type { ComponentChildren, JSX } from "preact";
import type { Player } from "../replay/player";

interface Props {
  player: Player | null;
  t: number | null | undefined;
  /** How many metres the chart then shows round the boat; by default it stays as it is. */
  closeUpM?: number;
  class: string;
  onJump?: () => void;
  children: ComponentChildren;
}

/** Takes the replay to a moment when it is clicked, if there is a replay and a moment. */
export function Moment({ player, t, closeUpM, class: name, onJump, children }: Props): JSX.Element {
  if (!player || t === null || t === undefined) return <div class={name}>{children}</div>;
  return (
    <button
      class={`moment ${name}`}
      onClick={() => {
        player.jump(t, closeUpM);
        onJump?.();
      }}
    >
      {children}
    </button>
  );
}
