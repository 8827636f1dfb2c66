import { createContext } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import type { Session } from "./views";
import { sentence } from "./words";

export type Arguments = Record<string, string | number | boolean | null | undefined>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Who is looking. Null in a saved debrief, which has no server to ask. */
export const Visitor = createContext<Session | null>(null);

export function query(given: Arguments): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined && value !== null && value !== "") search.set(name, String(value));
  }
  const text = search.toString();
  return text === "" ? "" : `?${text}`;
}

export const address = (path: string, given: Arguments = {}): string =>
  `api/${path}${query(given)}`;

async function request<View>(url: string, init?: RequestInit): Promise<View> {
  const response = await fetch(url, init).catch(() => {
    throw new Refusal(0, "Davit does not answer. Check that `davit serve` is still running.");
  });
  const body: unknown = await response.json();
  if (response.ok) return body as View;
  // A session that has expired leads back to signing in.
  if (response.status === 401 && !/^api\/(session|sign-in)/.test(url))
    dispatchEvent(new Event("signedout"));
  throw new Refusal(response.status, sentence((body as { error: string }).error));
}

export const get = <View>(path: string, given?: Arguments): Promise<View> =>
  request(address(path, given));

export const post = <View>(path: string, given: Arguments = {}): Promise<View> =>
  request(address(path), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(given),
  });

export const upload = <View>(path: string, given: Arguments, file: File): Promise<View> =>
  request(address(path, { ...given, file: file.name }), {
    method: "POST",
    headers: { "Content-Type": "application/octet-stream" },
    body: file,
  });

export interface Loading<View> {
  /** The last that arrived, which stays in view while the next is fetched. */
  view?: View;
  refusal?: Refusal;
  reload: () => void;
}

/** Fetches a view, and again after each `everyMs` if that is given. */
export function useView<View>(
  path: string,
  given: Arguments = {},
  everyMs?: number,
): Loading<View> {
  const url = address(path, given);
  const [result, setResult] = useState<Omit<Loading<View>, "reload">>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((count) => count + 1), []);
  useEffect(() => {
    let wanted = true;
    const show = (update: Parameters<typeof setResult>[0]): void => {
      if (wanted) setResult(update);
    };
    request<View>(url).then(
      (view) => show({ view }),
      (error: unknown) => {
        const refusal = error instanceof Refusal ? error : new Refusal(0, String(error));
        show(({ view }) => (refusal.status === 0 ? { view, refusal } : { refusal }));
      },
    );
    return () => {
      wanted = false;
    };
  }, [url, round]);
  useEffect(() => {
    if (everyMs === undefined || !("view" in result || "refusal" in result)) return;
    const timer = setTimeout(reload, everyMs);
    return () => clearTimeout(timer);
  }, [result, everyMs, reload]);
  return { ...result, reload };
}
