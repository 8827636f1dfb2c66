import type { JSX } from "preact";
import type { Debrief, TaskRecord } from "../views";
import { counted, label, percent, taskTitle } from "../words";

export function Practise({ task }: { task: TaskRecord | null }): JSX.Element | null {
  if (!task) return null;
  return (
    <p>
      <b>Practise next: {taskTitle(task.task)}.</b> Passed {task.passes} of {task.results} so far
      {task.measure !== null && `; most often failed on ${label(task.measure).toLowerCase()}`}.
    </p>
  );
}

export function CompetenceCard({ debrief }: { debrief: Debrief }): JSX.Element | null {
  const { before, after, passes, results } = debrief.competence;
  if (before === null || after === null) {
    if (debrief.state !== "scored") return null;
    return (
      <p class="quiet">
        Competence is unchanged:{" "}
        {debrief.trainee === null ? "no trainee is assigned" : "no task was passed or failed"}.
      </p>
    );
  }
  return (
    <div class="competence" role="group" aria-label="Competence">
      <div class="row">
        <h2 class="grow">Competence</h2>
        <span class="quiet">{percent(before)} before →</span>
        <span>
          <span class="figure">{percent(after)}</span> after
        </span>
      </div>
      <div class="gauge" aria-hidden="true">
        <div class="level" style={{ width: `${100 * after}%` }} />
        <div class="before" style={{ left: `${100 * before}%` }} />
      </div>
      <p class="quiet">
        The chance of being competent. It rests on {counted(results ?? 0, "task result")}, {passes}{" "}
        passed.
      </p>
      <Practise task={debrief.practise} />
    </div>
  );
}
