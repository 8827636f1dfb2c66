import type { JSX } from "preact";
import { VerdictBadge, VerdictSign, verdicts } from "../parts/badge";
import { closeUp } from "../replay/camera";
import { Picture } from "../replay/picture";
import type { Player } from "../replay/player";
import { type Scene, closeUpM, judgedS } from "../replay/scene";
import type { Measure, Task } from "../views";
import { label, minutes, quantity, sentence, taskTitle, when } from "../words";
import { DecideButton } from "./intent";
import { Moment } from "./moment";

const bounds = new Map([
  ["<=", "at most"],
  ["<", "under"],
  [">=", "at least"],
]);
const sources = new Map([
  ["published", "published"],
  ["davit", "Davit’s"],
  ["centre", "the centre’s"],
]);

const cardId = (task: Task): string => `task-${task.task}`;

function limitWords({ name, comparison, limit }: Measure): string {
  const bound = bounds.get(comparison);
  return bound === undefined ? "none allowed" : `${bound} ${quantity(name, limit)}`;
}

export function TaskSummary({
  tasks,
  player,
}: {
  tasks: Task[];
  player: Player | null;
}): JSX.Element {
  return (
    <div class="task-summary">
      {tasks.map((task) => (
        <Moment
          key={task.task}
          class={`tile ${verdicts[task.verdict].tone}`}
          player={player}
          t={judgedS(task) ?? task.start_s}
          closeUpM={closeUpM(task)}
          onJump={() =>
            document
              .getElementById(cardId(task))
              ?.scrollIntoView({ block: "nearest", behavior: "smooth" })
          }
        >
          <span>{label(task.task)}</span>
          <b>
            <span aria-hidden="true">{verdicts[task.verdict].sign}</span>{" "}
            {verdicts[task.verdict].word}
          </b>
          {task.override && <small>overridden</small>}
        </Moment>
      ))}
    </div>
  );
}

function Overruled({ task }: { task: Task }): JSX.Element | null {
  if (!task.override) return null;
  return (
    <div class="notice">
      <div>
        The machine’s verdict was <VerdictBadge verdict={task.machine_verdict} />.{" "}
        {task.override.by} decided on {when(task.override.made)}: <q>{task.override.reason}</q>
      </div>
    </div>
  );
}

/** On paper there is no replay, so each task shows the moment that it was judged on. */
function Snapshot({ task, scene }: { task: Task; scene: Scene | null }): JSX.Element | null {
  const t = judgedS(task);
  if (!scene?.own || t === null) return null;
  return (
    <figure class="snapshot sea">
      <Picture
        scene={scene}
        t={t}
        tasks={[task]}
        size={{ width: 260, height: 260, em: 14 }}
        camera={closeUp(scene.own, t, closeUpM(task))}
        small
      />
    </figure>
  );
}

export function TaskCard({
  task,
  scene,
  player,
}: {
  task: Task;
  scene: Scene | null;
  player: Player | null;
}): JSX.Element {
  const { start_s: from, end_s: to } = task;
  const isUnsettled = task.verdict === "not_measurable" || task.verdict === "not_attempted";
  return (
    <section class="card task" id={cardId(task)} aria-label={task.task}>
      <div class="row">
        <h2>{taskTitle(task.task)}</h2>
        <VerdictBadge verdict={task.verdict} />
        <span class="quiet grow whole period">
          {from !== null && to !== null && `${minutes(from)} to ${minutes(to)}`}
        </span>
        <DecideButton intent={{ action: "override", task }}>
          {isUnsettled && !task.override ? "Mark by eye" : "Override"}
        </DecideButton>
      </div>
      <Overruled task={task} />
      {task.judge === "reported" && (
        <p class="quiet">This verdict came with the data, so the rubric was not applied.</p>
      )}
      {task.measures.length === 0 && task.reason !== null && <p>{sentence(task.reason)}.</p>}
      {task.measures.length > 0 && (
        <div class="task-body">
          <div class="grow">
            {task.measures.map((measure) => (
              <Moment
                key={measure.name}
                class={`measure ${measure.verdict}`}
                player={player}
                t={measure.t}
                closeUpM={closeUpM(task)}
              >
                <VerdictSign verdict={measure.verdict} />
                <span class="said">
                  {sentence(
                    measure.note ??
                      `${label(measure.name)}: ${quantity(measure.name, measure.value)}`,
                  )}
                </span>
                <span class="limit">
                  {limitWords(measure)}
                  {measure.source !== null && (
                    <small> {sources.get(measure.source) ?? measure.source}</small>
                  )}
                </span>
                <time>{measure.t !== null && minutes(measure.t)}</time>
              </Moment>
            ))}
          </div>
          <Snapshot task={task} scene={scene} />
        </div>
      )}
    </section>
  );
}
