// The stored form, which later releases must go on reading:
//   skew:review:ID  a review file
//   skew:about:ID   an `About`, so that the list of earlier reviews need not parse them all
//   skew:theme      "light" or "dark"

const FORM = 1;
const ABOUT = "skew:about:";
const REVIEW = "skew:review:";
const THEME = "skew:theme";

export interface About {
  title: string;
  versions: number;
  /** Milliseconds since 1970. */
  editedAt: number;
  /** Differs after every save, so that a tab can tell when another has saved over its review. */
  stamp: string;
}

/** Even reading throws where storage is blocked. The first save says so. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join("");
}

export function about(id: string): About | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(ABOUT + id) ?? "") as About & { form: number });
  return stored?.form === FORM ? stored : undefined;
}

export function review(id: string): string | undefined {
  return attempt(() => localStorage.getItem(REVIEW + id)) ?? undefined;
}

/** Newest first. */
export function all(): (About & { id: string })[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(ABOUT))
    .flatMap((key) => {
      const id = key.slice(ABOUT.length);
      const found = about(id);
      return found ? [{ ...found, id }] : [];
    })
    .sort((a, b) => b.editedAt - a.editedAt);
}

/** Throws if storage is full or blocked. */
export function save(id: string, details: About, text: string): void {
  localStorage.setItem(REVIEW + id, text);
  localStorage.setItem(ABOUT + id, JSON.stringify({ form: FORM, ...details }));
}

export function remove(id: string): void {
  localStorage.removeItem(ABOUT + id);
  localStorage.removeItem(REVIEW + id);
}

export function isAbout(key: string | null, id: string): boolean {
  return key === ABOUT + id;
}

export function savedTheme(): string {
  return attempt(() => localStorage.getItem(THEME)) ?? "";
}

export function saveTheme(theme: string): void {
  attempt(() => localStorage.setItem(THEME, theme));
}
