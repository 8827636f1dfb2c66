import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Arguments, post, useView } from "../api";
import { Field, FormDialog, TraineeField, textsOf, useAttempt } from "../parts/form";
import { Alert } from "../parts/notices";
import type { Scenario, Station } from "../views";
import { minutes, taskTitle } from "../words";

type Order = (action: string, given?: Arguments) => Promise<Station>;

interface DialogProps {
  station: Station;
  order: Order;
  onClose: () => void;
}

function ChooseDialog({
  station,
  order,
  onClose,
  starts,
}: DialogProps & { starts: boolean }): JSX.Element {
  const { view: scenarios } = useView<Scenario[]>("scenarios");
  const { trainee, scenario } = station.chosen;
  const [picked, setPicked] = useState(scenario);
  const names = new Set([
    ...(scenario === null ? [] : [scenario]),
    ...(scenarios ?? []).map((known) => known.scenario),
  ]);
  return (
    <FormDialog
      title={starts ? `Start a run on ${station.station}` : `Who is on ${station.station}?`}
      action={starts ? "Start" : "Save"}
      onClose={onClose}
      onSubmit={(form) => order(starts ? "start" : "assign", textsOf(form))}
    >
      <p>
        {starts
          ? "For a simulator that sends only motion. Recording starts with its next message."
          : station.state === "recording" && station.trainee === null
            ? "This applies to the run under way."
            : "This applies to the next run, unless its simulator names a trainee or a scenario itself."}
      </p>
      <TraineeField initial={trainee ?? ""} />
      <Field label="Scenario">
        <select
          name="scenario"
          required={starts}
          value={picked ?? (starts ? [...names][0] : "")}
          onChange={(event) => setPicked(event.currentTarget.value)}
        >
          {[...names].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
          {!starts && <option value="">As the simulator says</option>}
        </select>
      </Field>
      {starts && scenarios?.length === 0 && (
        <Alert>There is no scenario yet. Close this, and add one first.</Alert>
      )}
    </FormDialog>
  );
}

function TaskDialog({ station, order, onClose }: DialogProps): JSX.Element {
  return (
    <FormDialog
      title="Set a task"
      action="Set it now"
      onClose={onClose}
      onSubmit={(form) => order("task", textsOf(form))}
    >
      <p>If a task is set again, its last try counts.</p>
      {station.tasks.map(({ task }) => (
        <label key={task} class="choice">
          <input type="radio" name="task" value={task} required /> {taskTitle(task)}
        </label>
      ))}
    </FormDialog>
  );
}

function StopDialog({ station, order, onClose }: DialogProps): JSX.Element {
  return (
    <FormDialog
      title={`Stop the run on ${station.station}`}
      action="Stop and score"
      onClose={onClose}
      onSubmit={(form) => order("stop", textsOf(form))}
    >
      <label class="choice">
        <input type="radio" name="abort" value="false" defaultChecked /> It is complete: judge the
        task under way as it stands
      </label>
      <label class="choice">
        <input type="radio" name="abort" value="true" /> It was cut short: an undecided task is not
        a fail
      </label>
    </FormDialog>
  );
}

function Bookmark({ order }: { order: Order }): JSX.Element {
  const { busy, problem, run } = useAttempt();
  const [marked, setMarked] = useState<number | null>(null);
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(async () => {
          setMarked((await order("bookmark", textsOf(new FormData(form)))).elapsed_s);
          form.reset();
        });
      }}
    >
      <input
        class="grow"
        name="text"
        aria-label="What happened"
        placeholder="Remark (optional)"
        autocomplete="off"
      />
      <button disabled={busy}>Bookmark</button>
      {marked !== null && (
        <span class="quiet" role="status">
          Marked at {minutes(marked)}
        </span>
      )}
      {problem !== null && <Alert>{problem}</Alert>}
    </form>
  );
}

export function StationControls({
  station,
  reload,
}: {
  station: Station;
  reload: () => void;
}): JSX.Element {
  const [open, setOpen] = useState<"start" | "assign" | "task" | "stop" | null>(null);
  const { busy, problem, run } = useAttempt();
  const order: Order = (action, given) =>
    post<Station>(`station/${action}`, { ...given, station: station.station }).finally(reload);
  const dialog = { station, order, onClose: () => setOpen(null) };
  const opens = (which: typeof open, words: string, primary = false): JSX.Element => (
    <button class={primary ? "primary" : undefined} onClick={() => setOpen(which)}>
      {words}
    </button>
  );
  const orders = (action: string, words: string, given?: Arguments): JSX.Element => (
    <button
      class={given && station.begun_by !== "simulator" ? "primary" : undefined}
      disabled={busy}
      onClick={() => run(() => order(action, given))}
    >
      {words}
    </button>
  );
  const { state, next_task: task } = station;
  return (
    <>
      <div class="row">
        {state === "waiting" && opens("start", "Start a run", station.sending)}
        {state !== "waiting" && task !== null && orders("task", `Next: ${task}`, { task })}
        {state !== "waiting" && station.tasks.length > 0 && opens("task", "Any task")}
        {(state === "waiting" || station.trainee === null) && opens("assign", "Choose trainee")}
        {state === "recording" && opens("stop", "Stop")}
        {state === "starting" && orders("stop", "Cancel the start")}
        {state === "waiting" && !station.sending && orders("remove", "Remove")}
      </div>
      {state === "recording" && <Bookmark key={station.exercise} order={order} />}
      {problem !== null && <Alert>{problem}</Alert>}
      {(open === "start" || open === "assign") && (
        <ChooseDialog {...dialog} starts={open === "start"} />
      )}
      {open === "task" && <TaskDialog {...dialog} />}
      {open === "stop" && <StopDialog {...dialog} />}
    </>
  );
}
