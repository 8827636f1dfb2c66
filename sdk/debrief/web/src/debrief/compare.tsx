import type { JSX } from "preact";
import { get, useView } from "../api";
import { Field, FormDialog } from "../parts/form";
import { Alert } from "../parts/notices";
import type { Chart, Debrief, Exercise } from "../views";
import { minutes, when } from "../words";
import type { Run } from "./debrief";

function describe(run: Exercise): string {
  const parts = [
    when(run.started),
    run.results > 0 && `${run.passes} of ${run.results} passed`,
    run.lttc_s !== null && `clear for ${minutes(run.lttc_s)}`,
    run.flagged && "unusual",
  ];
  return parts.filter(Boolean).join(", ");
}

/** This is on the projector, so other trainees' runs go by their date and result alone. */
export function CompareDialog({
  debrief,
  onChoose,
  onClose,
}: {
  debrief: Debrief;
  onChoose: (run: Run) => void;
  onClose: () => void;
}): JSX.Element {
  const wanted = { scenario: debrief.scenario, newest: true, limit: 100 };
  const { view: recent } = useView<Exercise[]>("exercises", wanted);
  const { view: own } = useView<Exercise[]>("exercises", { ...wanted, trainee: debrief.trainee });
  const isOwn = (run: Exercise): boolean => run.trainee !== null && run.trainee === debrief.trainee;
  const usable = (run: Exercise): boolean =>
    run.exercise !== debrief.exercise && run.state === "scored";
  const groups = {
    "This trainee’s runs": (own ?? []).filter((run) => usable(run) && isOwn(run)),
    "Other trainees’ runs": (recent ?? []).filter((run) => usable(run) && !isOwn(run)),
  };
  const runs = Object.values(groups).flat();

  const choose = async (form: FormData): Promise<void> => {
    const given = { exercise: runs[Number(form.get("run"))]?.exercise };
    const [other, chart] = await Promise.all([
      get<Debrief>("debrief", given),
      get<Chart | null>("chart", given),
    ]);
    if (!chart?.entities.some(({ role }) => role === "own_ship"))
      throw new Error("That run has no track. Choose another.");
    onChoose({ debrief: other, chart });
  };
  return (
    <FormDialog
      title="Lay another run over this one"
      action="Show it"
      onSubmit={choose}
      onClose={onClose}
    >
      <Field label={`A run of ${debrief.scenario}`}>
        <select name="run" required>
          {own &&
            recent &&
            Object.entries(groups).map(
              ([title, members]) =>
                members.length > 0 && (
                  <optgroup key={title} label={title}>
                    {members.map((run) => (
                      <option key={run.exercise} value={runs.indexOf(run)}>
                        {describe(run)}
                      </option>
                    ))}
                  </optgroup>
                ),
            )}
        </select>
      </Field>
      {own && recent && runs.length === 0 && <Alert>This scenario has no other run yet.</Alert>}
      {debrief.tasks.length > 0 && (
        <p class="quiet">Each task is lined up on its start, its target and the wind.</p>
      )}
    </FormDialog>
  );
}
