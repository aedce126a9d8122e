// Small settings in local storage. docs/saving.md lists the keys, which later releases must go on reading.

const THEME = "skew:theme";

/** Even reading throws where storage is blocked. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function savedTheme(): string {
  return attempt(() => localStorage.getItem(THEME)) ?? "";
}

export function saveTheme(theme: string): void {
  attempt(() => localStorage.setItem(THEME, theme));
}
