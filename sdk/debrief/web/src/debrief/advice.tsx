import type { JSX } from "preact";
import { Badge, VerdictSign } from "../parts/badge";
import type { Advice, TaskRecord } from "../views";
import { label, percent, sentence, taskTitle } from "../words";

function points(change: number): string {
  const whole = Math.round(100 * change);
  return `${whole > 0 ? "+" : whole < 0 ? "−" : ""}${Math.abs(whole)}`;
}

/** The interval on the main competence, as a sentence. */
export function LikelyRange({ advice }: { advice: Advice | null }): JSX.Element | null {
  const main = advice?.competences[0];
  if (!main) return null;
  return (
    <>
      {" "}
      The model&rsquo;s own numbers are{" "}
      {advice.calibrated ? "fitted to limited data" : "only estimates"}, so it may well lie anywhere
      from {percent(main.low)} to {percent(main.high)}.
    </>
  );
}

function Forecast({ advice }: { advice: Advice }): JSX.Element {
  const isSeveral = advice.competences.length > 1;
  return (
    <table class="forecast">
      <thead>
        <tr>
          <th>Task</th>
          <th>Moved competence</th>
          <th>Pass next time</th>
        </tr>
      </thead>
      <tbody>
        {advice.next.map(({ task, chance }) => {
          const result = advice.results.find((r) => r.task === task);
          return (
            <tr key={task}>
              <td>{label(task)}</td>
              <td>
                {result && (
                  <>
                    <VerdictSign verdict={result.verdict} /> {points(result.change)} points
                    {isSeveral && ` ${result.competence}`}{" "}
                    {result.surprising && (
                      <Badge tone="doubt">Surprising: {percent(result.chance)} chance</Badge>
                    )}
                  </>
                )}
              </td>
              <td class="whole">{percent(chance)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function WorstMeasure({ advice }: { advice: Advice }): JSX.Element | null {
  const worst = advice.measures[0];
  if (!worst) return null;
  return (
    <p>
      Fails most on <b>{label(worst.measure).toLowerCase()}</b>: {worst.fails} of {worst.results}{" "}
      times ({percent(worst.fails / worst.results)})
      {worst.class &&
        `, against ${percent(worst.class.fails / worst.class.results)} in the rest of the class`}
      .
    </p>
  );
}

function Practise({ task }: { task: TaskRecord }): JSX.Element {
  return (
    <p>
      <b>Practise next: {taskTitle(task.task)}.</b>{" "}
      {task.results === 0 ? "Not tried yet" : `Passed ${task.passes} of ${task.results} so far`}
      {task.measure !== null && `; most often failed on ${label(task.measure).toLowerCase()}`}.
    </p>
  );
}

interface Props {
  advice: Advice | null;
  practise: TaskRecord | null;
}

export function AdviceView({ advice, practise }: Props): JSX.Element {
  return (
    <div class="advice" role="group" aria-label="Advice">
      {practise && <Practise task={practise} />}
      {advice && (
        <>
          <WorstMeasure advice={advice} />
          {advice.competences.slice(1).map(({ name, after, low, high }) => (
            <p key={name}>
              {sentence(name)}: <b>{percent(after)}</b>{" "}
              <span class="quiet">
                ({percent(low)} to {percent(high)})
              </span>
            </p>
          ))}
          <Forecast advice={advice} />
          {advice.most_informative !== null && (
            <p class="quiet">
              The task that would tell the most about them: {taskTitle(advice.most_informative)}.
            </p>
          )}
          {advice.diagnoses.map(({ fact, states }) => (
            <p key={fact} class="quiet">
              Their {fact} is not recorded. The results suggest{" "}
              {Object.entries(states)
                .map(([state, chance]) => `${state} ${percent(chance)}`)
                .join(", ")}
              .
            </p>
          ))}
        </>
      )}
    </div>
  );
}
