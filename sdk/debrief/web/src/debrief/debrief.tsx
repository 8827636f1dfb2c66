// One exercise's debrief, the same on the server and in a saved file.

import type { ComponentChildren, JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { Visitor } from "../api";
import { AnomalyCard } from "../cohort/anomaly";
import { EngagementCards } from "../engagement/card";
import { Badge, StateBadges } from "../parts/badge";
import { Empty, Warnings } from "../parts/notices";
import { Fram } from "../replay/fram";
import { overlayOf } from "../replay/overlay";
import { Player } from "../replay/player";
import { Replay } from "../replay/replay";
import { sceneOf } from "../replay/scene";
import { link, useTitle } from "../route";
import type { Chart, Debrief } from "../views";
import { when, who } from "../words";
import { CompetenceCard } from "./competence";
import { DecideButton } from "./intent";
import { Bookmarks, Measurements, OtherScores } from "./measurements";
import { Decisions, Provenance, SignedChanges } from "./record";
import { TaskCard, TaskSummary } from "./tasks";

export interface Run {
  debrief: Debrief;
  chart: Chart;
}

interface Props {
  debrief: Debrief;
  /** Undefined while it is on its way, and null if there is nothing to draw. */
  chart: Chart | null | undefined;
  other?: Run;
  tools?: ComponentChildren;
}

function Heading({ debrief, tools }: Pick<Props, "debrief" | "tools">): JSX.Element {
  const { trainee, sign_off: signOff, state } = debrief;
  const isServed = useContext(Visitor) !== null;
  const changed = signOff !== null && signOff.changes.length > 0;
  return (
    <div class="row title heading">
      <div>
        <h1>
          {isServed && trainee !== null ? (
            <a class="bare" href={link("trainee", { trainee })}>
              {who(debrief)}
            </a>
          ) : (
            who(debrief)
          )}
        </h1>
        <div class="quiet">
          {[debrief.name && trainee, debrief.scenario, when(debrief.started, true)]
            .filter(Boolean)
            .join(" · ")}
        </div>
      </div>
      <div class="row">
        <StateBadges of={debrief} />
        {signOff && (
          <Badge tone={changed ? "doubt" : "good"} sign={changed ? "!" : "✓"}>
            {changed ? "Changed since signing" : `Signed by ${signOff.by}`}
          </Badge>
        )}
      </div>
      <div class="row on-screen">
        {trainee === null && (
          <DecideButton intent={{ action: "reassign" }} primary>
            Assign a trainee
          </DecideButton>
        )}
        {tools}
        <button onClick={() => print()}>Print</button>
        <DecideButton intent={{ action: "note" }}>Note</DecideButton>
        {state === "scored" && (!signOff || changed) && (
          <DecideButton intent={{ action: "sign" }} primary>
            Sign off
          </DecideButton>
        )}
      </div>
    </div>
  );
}

export function DebriefView({ debrief, chart, other, tools }: Props): JSX.Element {
  useTitle(`${who(debrief)}, ${when(debrief.started)}`);
  const scene = useMemo(() => (chart ? sceneOf(chart) : null), [chart]);
  const isEmpty =
    !scene || (scene.things.length === 0 && (scene.chart.activities ?? []).length === 0);
  const player = useMemo(
    () => (isEmpty ? null : new Player(scene.chart.end_s)),
    [isEmpty, scene?.chart.end_s],
  );
  const overlay = useMemo(
    () => (scene && other ? overlayOf(debrief, scene, other) : undefined),
    [debrief, scene, other],
  );
  const fram = scene?.chart.model && player && (scene.chart.activities ?? []).length > 0 && (
    <Fram
      model={scene.chart.model}
      activities={scene.chart.activities ?? []}
      derived={debrief.anomaly.activities === "derived"}
      player={player}
    />
  );
  const hasPlot = (scene?.things.length ?? 0) > 0;
  if (debrief.state === "recording") {
    return (
      <>
        <Heading debrief={debrief} />
        <Empty title="This exercise is still being recorded">
          Its debrief appears here as soon as it ends.
        </Empty>
      </>
    );
  }
  return (
    <>
      <Heading debrief={debrief} tools={tools} />
      {debrief.state === "void" && (
        <div class="notice doubt">
          This exercise is void. It counts towards neither competence nor the cohort.
        </div>
      )}
      {debrief.state === "failed" && (
        <div class="notice bad">
          Scoring failed; the warnings below say why. Mend the cause, then run{" "}
          <code>davit rescore</code>.
        </div>
      )}

      <div class={chart === undefined || player ? "debrief" : "debrief alone"}>
        {chart === undefined && (
          <div class="replay card">
            <p class="loading" role="status">
              Loading the replay…
            </p>
          </div>
        )}
        {scene && player && (
          <Replay debrief={debrief} scene={scene} player={player} overlay={overlay}>
            {!hasPlot && fram}
          </Replay>
        )}
        <div class="findings">
          <SignedChanges signOff={debrief.sign_off} />
          {debrief.tasks.length > 0 && (
            <section class="card">
              <TaskSummary tasks={debrief.tasks} player={player} />
              <CompetenceCard debrief={debrief} />
            </section>
          )}
          <Warnings warnings={debrief.warnings} />
          {debrief.tasks.map((task) => (
            <TaskCard key={task.task} task={task} scene={scene} player={player} />
          ))}
          <AnomalyCard debrief={debrief} player={player} hasPlot={hasPlot} />
          <Measurements metrics={debrief.metrics} player={player} />
          <EngagementCards cameras={debrief.engagement} player={player} />
          <Bookmarks bookmarks={debrief.bookmarks} player={player} />
          {hasPlot && fram && <section class="card">{fram}</section>}
          <OtherScores scores={debrief.other_scores} />
          <Decisions debrief={debrief} />
          <Provenance debrief={debrief} />
        </div>
      </div>
    </>
  );
}
