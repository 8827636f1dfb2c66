import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useView } from "../api";
import type { ClassList } from "../views";
import { Alert } from "./notices";

export interface Attempt {
  busy: boolean;
  problem: string | null;
  /** Does nothing while the last work is still under way, so a double click counts once. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAttempt(): Attempt {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const underWay = useRef(false);
  const run = (work: () => Promise<unknown>): void => {
    if (underWay.current) return;
    underWay.current = true;
    setBusy(true);
    setProblem(null);
    work()
      .catch((error: unknown) => setProblem(error instanceof Error ? error.message : String(error)))
      .finally(() => {
        underWay.current = false;
        setBusy(false);
      });
  };
  return { busy, problem, run };
}

/** A form's texts, by name. */
export function textsOf(form: FormData): Record<string, string> {
  return Object.fromEntries(
    [...form].filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}

export async function textOf(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and choose it again.`);
  }
}

interface FormProps {
  action: string;
  onSubmit: (form: FormData) => Promise<unknown>;
  onCancel?: () => void;
  children: ComponentChildren;
}

/** Stays as it was typed, with the cause, if what it does is refused. */
export function Form({ action, onSubmit, onCancel, children }: FormProps): JSX.Element {
  const { busy, problem, run } = useAttempt();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        run(() => onSubmit(form));
      }}
    >
      {children}
      {problem !== null && <Alert>{problem}</Alert>}
      <div class="row end">
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button class="primary" disabled={busy}>
          {busy ? "Working…" : action}
        </button>
      </div>
    </form>
  );
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} onClose={onClose} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

/** Closes once its form has been accepted. */
export function FormDialog({
  title,
  onClose,
  action,
  onSubmit,
  children,
}: FormProps & { title: string; onClose: () => void }): JSX.Element {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form action={action} onCancel={onClose} onSubmit={(form) => onSubmit(form).then(onClose)}>
        {children}
      </Form>
    </Dialog>
  );
}

export function Field({
  label,
  children,
}: {
  label: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** Suggests trainees from part of an id or a name, and none until something is typed. */
export function TraineeField({
  initial = "",
  required = false,
}: {
  initial?: string;
  required?: boolean;
}): JSX.Element {
  const [typed, setTyped] = useState(initial);
  const { view } = useView<ClassList>("class", { search: typed, limit: typed === "" ? 0 : 8 });
  const list = useId();
  const named = view?.trainees.find(({ trainee }) => trainee === typed);
  return (
    <>
      <Field label="Trainee">
        <input
          name="trainee"
          list={list}
          value={typed}
          required={required}
          autocomplete="off"
          placeholder="Type part of an id or a name"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </Field>
      <datalist id={list}>
        {view?.trainees.map(({ trainee, name }) => (
          <option key={trainee} value={trainee}>
            {name}
          </option>
        ))}
      </datalist>
      {named?.name && <p class="quiet">{named.name}</p>}
      {typed !== "" && view?.total === 0 && (
        <label class="choice">
          <input type="checkbox" name="new" value="true" /> This is someone new
        </label>
      )}
    </>
  );
}
