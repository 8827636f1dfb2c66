// The page's place is in the address's fragment, so that links, Back and reloading all work.

import { useEffect, useState } from "preact/hooks";
import { type Arguments, query } from "./api";

export interface Route {
  page: string;
  given: Partial<Record<string, string>>;
}

export const link = (page: string, given: Arguments = {}): string => `#/${page}${query(given)}`;

function current(): Route {
  const [, page = "", search] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, given: Object.fromEntries(new URLSearchParams(search)) };
}

/** Changes a list's filter or its page without adding to the history. A new filter starts at the top. */
export function refine(changes: Arguments): void {
  const { page, given } = current();
  location.replace(link(page, { ...given, offset: undefined, ...changes }));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = (): void => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Davit`;
  }, [title]);
}
