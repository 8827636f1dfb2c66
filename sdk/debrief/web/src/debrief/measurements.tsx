// The cards about a run as a whole.

import type { JSX } from "preact";
import type { Player } from "../replay/player";
import type { Debrief } from "../views";
import { label, minutes, quantity } from "../words";
import { Moment } from "./moment";

const headlines = ["lttc_s", "clear_total_s", "over_speed_s"];
/** These show elsewhere: as a moment to jump to, a limit, and the length of the time axis. */
const drawn = ["lttc_from_s", "speed_limit_mps", "duration_s"];

/** A simulator's own metric may be a fraction of a second, or negative. */
const reading = (name: string, value: number | null): string =>
  name.endsWith("_s") && value !== null && (value >= 60 || headlines.includes(name))
    ? minutes(value)
    : quantity(name, value);

export function Measurements({
  metrics,
  player,
}: {
  metrics: Debrief["metrics"];
  player: Player | null;
}): JSX.Element | null {
  const others = Object.entries(metrics).filter(
    ([name]) => !headlines.includes(name) && !drawn.includes(name),
  );
  const shown = headlines.filter((name) => name in metrics);
  if (others.length + shown.length === 0) return null;
  const limit = metrics.speed_limit_mps ?? null;
  return (
    <section class="card" aria-label="Measurements">
      <div class="task-summary">
        {shown.map((name) => (
          <Moment
            key={name}
            class="tile"
            player={player}
            t={name === "lttc_s" ? metrics.lttc_from_s : null}
          >
            <span>
              {name === "over_speed_s" && limit !== null
                ? `Time over ${quantity("_mps", limit)}`
                : label(name)}
            </span>
            <b class={metrics[name] === null ? "quiet" : "figure"}>
              {reading(name, metrics[name] ?? null)}
            </b>
          </Moment>
        ))}
      </div>
      {others.length > 0 && (
        <dl class="readings">
          {others.map(([name, value]) => (
            <div key={name}>
              <dt>{label(name)}</dt>
              <dd>{reading(name, value)}</dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}

export function Bookmarks({
  bookmarks,
  player,
}: {
  bookmarks: Debrief["bookmarks"];
  player: Player | null;
}): JSX.Element | null {
  if (bookmarks.length === 0) return null;
  return (
    <section class="card" aria-label="Bookmarks">
      <h2>Bookmarks</h2>
      <div>
        {bookmarks.map(({ t, text }, index) => (
          <Moment key={index} class="entry" player={player} t={t}>
            <span>
              <span aria-hidden="true">◆ </span>
              {text ?? "Marked during the run"}
            </span>
            <time>{minutes(t)}</time>
          </Moment>
        ))}
      </div>
    </section>
  );
}

export function OtherScores({ scores }: { scores: Debrief["other_scores"] }): JSX.Element {
  return (
    <>
      {Object.entries(scores).map(([scorer, values]) => (
        <section key={scorer} class="card">
          <h2>{label(scorer)}</h2>
          <dl class="readings">
            {Object.entries(values).map(([name, value]) => (
              <div key={name}>
                <dt>{label(name)}</dt>
                <dd>{typeof value === "string" ? value : reading(name, value)}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </>
  );
}
