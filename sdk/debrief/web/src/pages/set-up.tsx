// Bringing in a class list or a scenario.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { post, upload } from "../api";
import { Dialog, Field, Form, textOf, textsOf } from "../parts/form";

interface UploadProps {
  title: string;
  action: string;
  /** Gives sentences that say what came of it. */
  send: (form: FormData) => Promise<string[]>;
  children: ComponentChildren;
}

function Upload({ title, action, send, children }: UploadProps): JSX.Element {
  const [stage, setStage] = useState<"closed" | "open" | string[]>("closed");
  const close = (): void => setStage("closed");
  return (
    <>
      <button onClick={() => setStage("open")}>{title}</button>
      {stage !== "closed" && (
        <Dialog title={title} onClose={close}>
          {stage === "open" ? (
            <Form action={action} onCancel={close} onSubmit={(form) => send(form).then(setStage)}>
              {children}
            </Form>
          ) : (
            <>
              <div role="status">
                {stage.map((line) => (
                  <p key={line}>{line}</p>
                ))}
              </div>
              <div class="row end">
                <button class="primary" onClick={close}>
                  Done
                </button>
              </div>
            </>
          )}
        </Dialog>
      )}
    </>
  );
}

interface Enrolled {
  added: number;
  changed: number;
  unchanged: number;
  warnings: string[];
}

export function ImportClass({ onDone }: { onDone: () => void }): JSX.Element {
  const send = async (form: FormData): Promise<string[]> => {
    const { added, changed, unchanged, warnings } = await upload<Enrolled>(
      "class",
      textsOf(form),
      form.get("list") as File,
    );
    onDone();
    return [`Trainees: ${added} new, ${changed} changed, ${unchanged} as before.`, ...warnings];
  };
  return (
    <Upload title="Import a class list" action="Import" send={send}>
      <p>
        A table saved as CSV, with the column <code>trainee</code> for ids and, if you like,{" "}
        <code>name</code> and <code>class</code>.
      </p>
      <Field label="File">
        <input name="list" type="file" required />
      </Field>
      <Field label="Class, for rows that name none">
        <input name="class" />
      </Field>
      <Field label="Encoding">
        <select name="encoding">
          <option value="UTF-8">UTF-8</option>
          <option value="windows-1252">windows-1252 (Excel’s plain CSV)</option>
          <option value="utf-16">utf-16 (Excel’s Unicode text)</option>
        </select>
      </Field>
    </Upload>
  );
}

export function AddScenario(): JSX.Element {
  const send = async (form: FormData): Promise<string[]> => {
    const file = form.get("scenario") as File;
    const rubric = form.get("rubric") as File;
    const model = form.get("model") as File;
    const { scenario } = await post<{ scenario: string }>("scenarios", {
      file: file.name,
      text: await textOf(file),
      rubric: rubric.name === "" ? undefined : await textOf(rubric),
      model: model.name === "" ? undefined : await textOf(model),
    });
    return [`The scenario ${scenario} is in force for exercises that begin from now on.`];
  };
  return (
    <Upload title="Add a scenario" action="Add" send={send}>
      <p>
        A TOML file of what the simulator does not send: tasks, targets, hulls, wind or the launch
        zone.
      </p>
      <Field label="Scenario file">
        <input name="scenario" type="file" required />
      </Field>
      <Field label="Its rubric, if it names one">
        <input name="rubric" type="file" />
      </Field>
      <Field label="Its FRAM model, if it names one">
        <input name="model" type="file" />
      </Field>
    </Upload>
  );
}
