import type { ComponentChildren, JSX } from "preact";
import type { Loading } from "../api";

export function Empty({
  title,
  children,
}: {
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

export function Alert({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="notice bad" role="alert">
      {children}
    </div>
  );
}

/** Shows a view once it has arrived; until then, that it is on its way or why it is not. */
export function Loaded<View>({
  from,
  children,
}: {
  from: Loading<View>;
  children: (view: View) => ComponentChildren;
}): JSX.Element {
  const { view, refusal, reload } = from;
  const isFinal = refusal?.status === 403 || refusal?.status === 404;
  return (
    <>
      {refusal && (
        <Alert>
          <span class="grow">{refusal.message}</span>
          {isFinal ? <a href="#/">Go to the start</a> : <button onClick={reload}>Try again</button>}
        </Alert>
      )}
      {view !== undefined
        ? children(view)
        : !refusal && (
            <p class="loading" role="status">
              Loading…
            </p>
          )}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): JSX.Element | null {
  if (warnings.length === 0) return null;
  return (
    <section class="card">
      <h2>Warnings about the data</h2>
      <ul>
        {warnings.map((warning) => (
          <li key={warning}>{warning}</li>
        ))}
      </ul>
    </section>
  );
}
