import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Badge, StateBadges } from "../parts/badge";
import { useSize } from "../parts/size";
import { fitting } from "../replay/camera";
import { Picture } from "../replay/picture";
import { sceneOf } from "../replay/scene";
import { link } from "../route";
import type { Chart, Exercise, Station } from "../views";
import { minutes, sentence, taskTitle, who } from "../words";
import { Outcome } from "./exercises";
import { StationControls } from "./station-controls";

function State({ station }: { station: Station }): JSX.Element {
  if (station.state === "starting")
    return (
      <Badge tone="doubt" sign="…">
        Starts with the next message
      </Badge>
    );
  if (station.state === "waiting") {
    return station.sending ? (
      <Badge tone="doubt" sign="○">
        Sending, not recording
      </Badge>
    ) : (
      <Badge tone="plain" sign="○">
        Waiting
      </Badge>
    );
  }
  if (station.paused)
    return (
      <Badge tone="doubt" sign="‖">
        Paused
      </Badge>
    );
  return station.sending ? (
    <Badge tone="live" sign="●">
      Recording
    </Badge>
  ) : (
    <Badge tone="doubt" sign="‖">
      Waiting, may be paused
    </Badge>
  );
}

function LiveTrack({ chart }: { chart: Chart | null }): JSX.Element {
  const [box, size] = useSize();
  const scene = useMemo(() => chart && sceneOf(chart), [chart]);
  return (
    <div class="live-track sea" ref={box}>
      {scene && size ? (
        <Picture
          scene={scene}
          t={Infinity}
          size={size}
          camera={fitting(scene, size, () => [Infinity])}
          small
        />
      ) : (
        <p class="quiet">No positions yet</p>
      )}
    </div>
  );
}

function LastRun({ run }: { run: Exercise }): JSX.Element {
  return (
    <div class="row last-run">
      <a href={link("debrief", { exercise: run.exercise })}>Debrief the last run</a>
      <span class="quiet grow">{who(run)}</span>
      <Outcome of={run} />
      <StateBadges of={run} />
    </div>
  );
}

function age(seconds: number | null): string {
  if (seconds === null) return "None yet";
  if (seconds < 2) return "Just now";
  return seconds < 90
    ? `${Math.round(seconds)} s ago`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min ago`
      : `${Math.round(seconds / 3600)} h ago`;
}

export function StationCard({
  station,
  reload,
}: {
  station: Station;
  reload: () => void;
}): JSX.Element {
  const nobody = station.state === "waiting" ? "No trainee chosen" : "Unassigned";
  return (
    <section class="card station" aria-label={station.station}>
      <div class="row">
        <h2 class="grow">{station.station}</h2>
        <State station={station} />
      </div>
      <div class="row">
        <div class="grow">
          <div class="lead">{station.trainee === null ? nobody : who(station)}</div>
          <div class="quiet">
            {station.scenario ?? "No scenario chosen"}
            {station.task !== null && ` · ${taskTitle(station.task)}`}
          </div>
        </div>
        {station.elapsed_s !== null && (
          <span class="figure" role="timer" aria-label="Elapsed">
            {minutes(station.elapsed_s)}
          </span>
        )}
      </div>
      <LiveTrack chart={station.chart} />
      <dl class="readings">
        <div>
          <dt>Messages</dt>
          <dd>{Math.round(station.rate_hz).toLocaleString("en")}/s</dd>
        </div>
        <div>
          <dt>Last message</dt>
          <dd>{age(station.silent_s)}</dd>
        </div>
        <div>
          <dt>Lost</dt>
          <dd>
            {station.lost > 0 ? (
              <Badge tone="bad" sign="!">
                {station.lost}
              </Badge>
            ) : (
              "None"
            )}
          </dd>
        </div>
      </dl>
      {station.problem !== null && <div class="notice doubt">{sentence(station.problem)}</div>}
      <StationControls station={station} reload={reload} />
      {station.last_exercise && <LastRun run={station.last_exercise} />}
    </section>
  );
}
