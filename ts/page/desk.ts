// One tab's saved work and browser history. Each review that is opened gets a history entry, and is saved under an id
// of its own once it is edited, so that opening one never overwrites another.

import * as store from "./store";
import { titleOf } from "./saving/title";

/** How long typing must pause before the review is saved. Leaving the page saves it at once. */
const QUIET_MS = 800;
const FULL = "This browser's storage is full, so this review is not saved. Delete earlier reviews under Open.";
const BLOCKED = "This browser blocks storage, so this review will be lost when the tab closes.";

/** A history entry's state. With neither field, it is the opening example. */
interface Entry {
  id?: string;
  /** A review that is not in storage: it is unedited, or storage refused it. */
  review?: string;
}

/** Shows a link, or a review's JSON, or with neither the opening example. */
type Show = (link?: string, review?: string) => void;

export function linkInAddress(): string | undefined {
  return location.hash.startsWith("#review=") ? location.hash : undefined;
}

export function openDesk(show: Show, snapshot: () => string, warn: (warning: string) => void): Desk {
  return new Desk(show, snapshot, warn);
}

function record(how: "pushState" | "replaceState", entry: Entry, hash?: string): void {
  // A link stops describing a review that is edited, while a lesson's address outlasts a save.
  const kept = how === "replaceState" && !linkInAddress() ? location.hash : "";
  const address = location.pathname + location.search + (hash ?? kept);
  try {
    history[how](entry, "", address);
  } catch {
    // Browsers limit the size of an entry.
    history[how]({ id: entry.id }, "", address);
  }
}

class Desk {
  #id: string | undefined;
  /** The stamp of the stored review that this tab's text comes from. */
  #stamp: string | undefined;
  /** Absent until this tab edits the review. */
  #edit: Omit<store.About, "stamp"> | undefined;
  /** The entry that holds the review, for as long as storage refuses it. */
  #refused: Entry | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly show: Show,
    private readonly snapshot: () => string,
    private readonly warn: (warning: string) => void,
  ) {
    addEventListener("pagehide", () => this.#flush());
    document.addEventListener("visibilitychange", () => this.#flush());
    addEventListener("popstate", () => {
      // The entry that the edit belongs to is no longer the current one.
      if (this.#timer !== undefined) this.#save();
      this.arrive();
    });
    addEventListener("storage", ({ key, newValue }) => {
      const savedOver = this.#id && store.isAbout(key, this.#id) && newValue !== null;
      if (savedOver && this.#edit) record("replaceState", this.#save());
    });
  }

  /** Shows what the current history entry stands for. A new tab takes up the latest work. */
  arrive(): void {
    this.detach();
    const link = linkInAddress();
    if (link) return this.show(link);
    const entry = (history.state as Entry | null) ?? { id: store.all()[0]?.id };
    const saved = entry.id && !entry.review ? store.review(entry.id) : undefined;
    if (entry.id && saved) [this.#id, this.#stamp] = [entry.id, store.about(entry.id)?.stamp];
    if (!history.state) history.replaceState(entry, "");
    this.show(undefined, entry.review ?? saved);
  }

  begin(review: string): void {
    this.#flush();
    this.detach();
    record("pushState", { review });
  }

  /** Goes to another of the page's addresses. Its entry stands for the same review, to come back to. */
  visit(hash: string): void {
    this.#flush();
    record("pushState", linkInAddress() ? { review: this.snapshot() } : ((history.state as Entry | null) ?? {}), hash);
  }

  reopen(id: string): void {
    this.#flush();
    record("pushState", { id });
    this.arrive();
  }

  detach(): void {
    this.#id = this.#stamp = this.#edit = this.#refused = undefined;
    this.warn("");
  }

  changed(title: string, versions: number): void {
    // A reload ignores what is put in history while the page is leaving, so the id has to be there by then.
    if (this.#timer === undefined) record("replaceState", this.#refused ?? { id: this.#claim() });
    this.#edit = { title, versions, editedAt: Date.now() };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#flush(), QUIET_MS);
  }

  /** The saved reviews other than the one on screen. */
  earlier(): { id: string; title: string; detail: string }[] {
    const others = store.all().filter(({ id }) => id !== this.#id);
    return others.map(({ id, title, versions, editedAt }) => {
      const when = new Date(editedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return { id, title: title || titleOf(store.review(id)), detail: `${versions} version${versions === 1 ? "" : "s"}, ${when}` };
    });
  }

  forget(id: string): void {
    store.remove(id);
    // There may now be room.
    if (this.#edit) record("replaceState", this.#save());
  }

  #flush(): void {
    if (this.#timer !== undefined) record("replaceState", this.#save());
  }

  /** The id to save under: a new one if there is none yet, or if another tab has saved over this one. */
  #claim(): string {
    if (!this.#id || store.about(this.#id)?.stamp !== this.#stamp) [this.#id, this.#stamp] = [store.newId(), undefined];
    return this.#id;
  }

  /** Gives the history entry that finds the review again. */
  #save(): Entry {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const review = this.snapshot();
    if (!this.#edit) return { review };
    const id = this.#claim();
    try {
      const stamp = store.newId();
      store.save(id, { ...this.#edit, stamp }, review);
      [this.#stamp, this.#refused] = [stamp, undefined];
      this.warn("");
      return { id };
    } catch (error) {
      this.warn(error instanceof DOMException && error.name === "QuotaExceededError" ? FULL : BLOCKED);
      return (this.#refused = { review });
    }
  }
}
