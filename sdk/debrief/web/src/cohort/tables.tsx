import type { JSX } from "preact";
import { Badge } from "../parts/badge";
import { type ListProps, PagedTable, pageOf } from "../parts/list";
import { link } from "../route";
import { minutes, sentence, when, who } from "../words";
import { RunBadge, replayOf, runVerdicts } from "./verdicts";
import { type CohortRun, type Comparison, type Side, resultWords } from "./views";

function Cells({ run }: { run: CohortRun }): JSX.Element {
  const {
    verdict,
    first_verdict: first,
    standing_verdict: standing,
    performance: result,
    onset_s: onset,
  } = run;
  return (
    <>
      <td class="run-name">
        <a href={link("debrief", { exercise: run.exercise })}>{run.exercise}</a>
        <small>
          {[run.trainee && who(run), run.group, run.started && when(run.started)]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </td>
      <td>
        <RunBadge verdict={verdict} />{" "}
        {run.review !== null && <Badge tone="plain">{sentence(run.review)}</Badge>}
        {standing !== null && standing !== verdict && (
          <small>Among all runs: {runVerdicts[standing].word}</small>
        )}
        {first !== null && first !== standing && (
          <small>On the day: {runVerdicts[first].word}</small>
        )}
      </td>
      <td>{run.score?.toFixed(1)}</td>
      <td class="whole">
        {result && resultWords(result.metric, result.value)}
        <small>{result?.verdict}</small>
      </td>
      <td>{run.explanation !== null && `${sentence(run.explanation)}.`}</td>
      <td class="whole">
        {run.explanation !== null && (
          <a href={replayOf(run)}>{onset === null ? "Throughout" : `From ${minutes(onset)}`}</a>
        )}
      </td>
      <td>
        {run.nearest !== null && (
          <a href={link("debrief", { exercise: run.nearest, t: onset })}>{run.nearest}</a>
        )}
      </td>
    </>
  );
}

/** The most unusual first. */
export function RunTable({ given, runs }: ListProps & { runs: CohortRun[] }): JSX.Element {
  const { offset, limit } = pageOf(given);
  const sorted = [...runs].sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  return (
    <PagedTable
      given={given}
      rows={sorted.slice(offset, offset + limit)}
      headings={["Run", "Verdict", "Score", "Result", "Why", "When", "Nearest ordinary run"]}
      cells={(run) => <Cells run={run} />}
    />
  );
}

export function GroupTable({ comparison }: { comparison: Comparison }): JSX.Element {
  const { groups, couplings, similarity, p_value: chance } = comparison;
  const result = ({ metric, median_performance: value }: Side): string =>
    metric === null || value === null ? "–" : resultWords(metric, value);
  const rows = [
    ["Runs", ...groups.map(({ runs }) => runs)],
    ["Flagged", ...groups.map(({ flags }) => flags)],
    ["Median result", ...groups.map(result)],
    ["Similarity within the group", ...groups.map((side) => side.similarity?.toFixed(3) ?? "–")],
    ...couplings.map(({ from_name: from, to_name: to, aspect, mean_counts: counts }) => [
      `${from} → ${to} (${aspect}), uses in a run`,
      ...counts.map((count) => count.toFixed(1)),
    ]),
  ];
  return (
    <section class="card" aria-label="Two groups">
      <h2>Two groups</h2>
      <p>
        <b>
          {chance <= 0.05 ? "They worked differently" : "They differ no more than chance allows"}
        </b>{" "}
        (p = {chance.toFixed(3)}, by shuffling the runs). The mean similarity between them is{" "}
        {similarity.toFixed(3)}.
      </p>
      <table>
        <thead>
          <tr>
            <td />
            {groups.map(({ group }) => (
              <th key={group}>{group}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
