import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** A saved file may be opened where storage is forbidden; the choice then lasts only for the visit. */
function stored(theme?: string): string | null {
  try {
    if (theme !== undefined) localStorage.setItem("davit-theme", theme);
    return localStorage.getItem("davit-theme");
  } catch {
    return theme ?? null;
  }
}

export function Banner({ children }: { children?: ComponentChildren }): JSX.Element {
  const [theme, setTheme] = useState(
    () => stored() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
  );
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const other = theme === "dark" ? "light" : "dark";
  return (
    <header class="banner">
      <span class="brand">Davit</span>
      {children ?? <span class="grow" />}
      <button onClick={() => setTheme(stored(other) ?? other)}>
        {other === "dark" ? "Dark" : "Light"}
      </button>
    </header>
  );
}
