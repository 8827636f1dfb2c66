import { line } from "d3-shape";
import type { JSX } from "preact";
import { useView } from "../api";
import { Badge, type Tone } from "../parts/badge";
import { type ListProps, PagedTable, Search, pageOf } from "../parts/list";
import { Empty, Loaded } from "../parts/notices";
import { link, refine, useTitle } from "../route";
import type { ClassList, ClassRow, Concern } from "../views";
import { counted, percent, when, who } from "../words";
import { ImportClass } from "./set-up";

const concerns: Record<Concern, [Tone, string, string]> = {
  low_competence: ["bad", "!", "Under 50%"],
  fell: ["bad", "↓", "Fell sharply"],
  flagged: ["doubt", "▲", "Unusual run"],
  unsettled: ["doubt", "?", "Task to mark by eye"],
};

function Trend({ values }: { values: number[] }): JSX.Element {
  const points = values.map((value, i): [number, number] => [
    values.length > 1 ? 4 + (72 * i) / (values.length - 1) : 76,
    28 - 24 * value,
  ]);
  return (
    <svg class="trend" viewBox="0 0 80 32" role="img" aria-label={values.map(percent).join(", ")}>
      <path class="grid" d="M0 16H80" />
      <path class="line" d={line()(points) ?? ""} />
      {points.map(([x, y]) => (
        <circle key={x} cx={x} cy={y} r={2.2} />
      ))}
    </svg>
  );
}

function Cells(row: ClassRow): JSX.Element {
  return (
    <>
      <td>
        <a href={link("trainee", { trainee: row.trainee })}>{who(row)}</a>
        <small>{[row.name && row.trainee, row.class].filter(Boolean).join(" · ")}</small>
      </td>
      <td>
        <div class="row">
          {row.attention.map((concern) => {
            const [tone, sign, words] = concerns[concern];
            return (
              <Badge key={concern} tone={tone} sign={sign}>
                {words}
              </Badge>
            );
          })}
        </div>
      </td>
      <td>
        {row.competence === null ? (
          <span class="quiet">No tasks yet</span>
        ) : (
          <div class="row whole">
            <b class="share">{percent(row.competence)}</b>
            <Trend values={row.trend} />
          </div>
        )}
      </td>
      <td class="whole">{row.results > 0 && `${row.passes} of ${row.results}`}</td>
      <td>
        {row.exercises}
        {row.latest !== null && <small>last {when(row.latest).split(",")[0]}</small>}
      </td>
    </>
  );
}

export function ClassPage({ given }: ListProps): JSX.Element {
  useTitle("Class");
  const list = useView<ClassList>(
    "class",
    { class: given.class, search: given.search, ...pageOf(given) },
    10_000,
  );
  const classes = list.view?.classes ?? [];
  return (
    <>
      <div class="row title">
        <h1 class="grow">Class</h1>
        {classes.length > 0 && (
          <select
            aria-label="Class"
            value={given.class ?? ""}
            onChange={(event) => refine({ class: event.currentTarget.value })}
          >
            <option value="">Every class</option>
            {classes.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
        <Search given={given} label="Search name or id" />
        <ImportClass onDone={list.reload} />
      </div>
      <Loaded from={list}>
        {(view) =>
          view.trainees.length > 0 ? (
            <>
              <p>
                {counted(view.total, "trainee")};{" "}
                <b>
                  {view.need_attention} {view.need_attention === 1 ? "needs" : "need"} attention
                </b>
                .{" "}
                <span class="quiet">
                  An unusual run, or a task to mark by eye, stops counting once its debrief is
                  signed.
                </span>
              </p>
              <PagedTable
                given={given}
                rows={view.trainees}
                cells={Cells}
                headings={["Trainee", "Needs attention", "Competence", "Tasks passed", "Exercises"]}
              />
            </>
          ) : Object.keys(given).length > 0 ? (
            <Empty title="No trainee matches">
              <a href={link("class")}>Show them all</a>
            </Empty>
          ) : (
            <Empty title="No trainees yet">
              Import a class list, or run an exercise that names its trainee.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
