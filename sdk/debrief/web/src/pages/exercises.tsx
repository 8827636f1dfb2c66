import type { JSX } from "preact";
import { useView } from "../api";
import { Badge, StateBadges } from "../parts/badge";
import { type ListProps, PagedTable, Search, pageOf } from "../parts/list";
import { Empty, Loaded } from "../parts/notices";
import { link, refine, useTitle } from "../route";
import type { Exercise } from "../views";
import { minutes, when, who } from "../words";

export function Outcome({ of }: { of: Exercise }): JSX.Element {
  return (
    <>
      {of.results > 0 && (
        <span class="whole">
          {of.passes} of {of.results} passed
        </span>
      )}
      {of.lttc_s !== null && <span class="whole">Clear for {minutes(of.lttc_s)}</span>}
      {of.unsettled > 0 && (
        <Badge tone="doubt" sign="?">
          {of.unsettled} not measurable
        </Badge>
      )}
    </>
  );
}

export function ExerciseTable({
  given,
  rows,
  named,
}: ListProps & { rows: Exercise[]; named: boolean }): JSX.Element {
  return (
    <PagedTable
      given={given}
      rows={rows}
      headings={["Exercise", ...(named ? ["Trainee"] : []), "Scenario", "Result", "Signed"]}
      cells={(row) => (
        <>
          <td>
            <a href={link("debrief", { exercise: row.exercise })}>{when(row.started)}</a>
            <small>{row.exercise}</small>
          </td>
          {named && (
            <td>
              {row.trainee === null ? (
                <Badge tone="doubt" sign="?">
                  Unassigned
                </Badge>
              ) : (
                <a href={link("trainee", { trainee: row.trainee })}>{who(row)}</a>
              )}
              {row.name !== null && <small>{row.trainee}</small>}
            </td>
          )}
          <td>
            {row.scenario}
            {row.station !== null && <small>{row.station}</small>}
          </td>
          <td>
            <div class="row">
              <Outcome of={row} />
              <StateBadges of={row} />
            </div>
          </td>
          <td>
            {row.signed ? (
              <Badge tone="good" sign="✓">
                Signed
              </Badge>
            ) : (
              <span class="quiet">Not yet</span>
            )}
          </td>
        </>
      )}
    />
  );
}

const filters = { "": "All", unassigned: "Unassigned", unsigned: "Unsigned", flagged: "Unusual" };

export function ExercisesPage({ given }: ListProps): JSX.Element {
  useTitle("Exercises");
  const { search, only = "" } = given;
  const list = useView<Exercise[]>(
    "exercises",
    { search, only, newest: true, ...pageOf(given) },
    3000,
  );
  return (
    <>
      <div class="row title">
        <h1 class="grow">Exercises</h1>
        <div class="segments" role="group" aria-label="Show">
          {Object.entries(filters).map(([value, words]) => (
            <button
              key={value}
              aria-pressed={value === only}
              onClick={() => refine({ only: value })}
            >
              {words}
            </button>
          ))}
        </div>
        <Search given={given} label="Search trainee or scenario" />
      </div>
      <Loaded from={list}>
        {(rows) =>
          rows.length > 0 ? (
            <ExerciseTable given={given} rows={rows} named />
          ) : Object.keys(given).length > 0 ? (
            <Empty title="No exercise matches">
              <a href={link("exercises")}>Show them all</a>
            </Empty>
          ) : (
            <Empty title="No exercises yet">
              Run one on a simulator and watch it under <a href={link("live")}>Live</a>, or bring in
              earlier ones with <code>davit import</code>.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
