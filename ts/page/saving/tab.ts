// What one tab knows across reloads: its history entries, and which stored text each of its reviews stands for.

import { attempt } from "../store";

const MEMORY = "skew:tab";

/** A history entry's state. */
export interface Entry {
  /** The review that it shows. Several entries may show the same one. */
  id: string;
  /** The review itself, for as long as storage does not hold it. */
  review?: string;
  /** The stamp of `review`, if it is work that could not be stored. */
  stamp?: string;
  isExample?: boolean;
}

/** What stands behind an entry's id. */
export interface Known {
  /** The stored review. It changes when this tab's text and another's part ways. */
  storedAs: string;
  /** The stamp of the stored text that this tab last saw or wrote. */
  stamp?: string;
  /** Whether this tab wrote that text. */
  isOwn?: boolean;
  /** A later text of this tab's, which has not reached the database. */
  pending?: { stamp: string; title: string };
  /** Whether another tab deleted it while this one showed it. */
  wasDeleted?: boolean;
}

interface Memory {
  reviews: Record<string, Known>;
  subjects?: { id: string; count: number };
}

export class TabMemory {
  readonly #memory = attempt(() => JSON.parse(sessionStorage.getItem(MEMORY) ?? "") as Memory) ?? { reviews: {} };

  of(id: string): Known {
    return this.#memory.reviews[id] ?? { storedAs: id };
  }

  all(): [string, Known][] {
    return Object.entries(this.#memory.reviews);
  }

  update(id: string, change: Partial<Known>): void {
    this.#memory.reviews[id] = { ...this.of(id), ...change };
    this.#write();
  }

  get subjects(): Memory["subjects"] {
    return this.#memory.subjects;
  }

  set subjects(subjects: Memory["subjects"]) {
    this.#memory.subjects = subjects;
    this.#write();
  }

  #write(): void {
    attempt(() => sessionStorage.setItem(MEMORY, JSON.stringify(this.#memory)));
  }
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join("");
}

export function linkInAddress(): string | undefined {
  return location.hash.startsWith("#review=") ? location.hash : undefined;
}

/** `null` in a new tab. An entry of the first release may have no id. */
export function currentEntry(): Partial<Entry> | null {
  return history.state as Partial<Entry> | null;
}

export function pushEntry(entry: Entry, hash = ""): void {
  record("pushState", entry, hash);
}

/** A link stops describing a review that is edited, while a lesson's address stays. */
export function replaceEntry(entry: Entry): void {
  record("replaceState", entry, linkInAddress() ? "" : location.hash);
}

function record(how: "pushState" | "replaceState", entry: Entry, hash: string): void {
  const address = location.pathname + location.search + hash;
  try {
    history[how](entry, "", address);
  } catch {
    // Browsers limit the size of an entry, and how often one is written.
    attempt(() => history[how]({ id: entry.id }, "", address));
  }
}
