// The one owner of saving: it ties the review on screen to a history entry and to storage. No typed text is dropped
// unless a warning says that it is not saved.

import * as database from "./database";
import { Shelf, type Details } from "./shelf";
import { currentEntry, linkInAddress, newId, pushEntry, replaceEntry, TabMemory, type Entry } from "./tab";
import { titleOf } from "./title";

/** How long typing must pause before the review is saved. Leaving the page saves it at once. */
const QUIET_MS = 500;
/** How long a review can go unsaved while typing never pauses. */
const LONGEST_MS = 5000;

/** What the page does for saving. */
export interface Screen {
  /** Shows no review until `show` is called. */
  clear(): void;
  /** Shows a link, or a review's JSON, or with neither the opening example. */
  show(link: string | undefined, review: string | undefined, isExample: boolean): void;
  /** The JSON of the review that was last shown, begun or changed. */
  snapshot(): string;
  /** Replaces the standing warning. Empty while all is saved. */
  warn(warning: string): void;
  tell(notice: string): void;
}

export interface Listed {
  id: string;
  title: string;
  detail: string;
}

export function savedReviews(screen: Screen): SavedReviews {
  return new SavedReviews(screen);
}

class SavedReviews {
  readonly #memory = new TabMemory();
  readonly #shelf = new Shelf(this.#memory, () => this.#settled());
  /** Tells other tabs the id of each review that is deleted. */
  readonly #deletions = new BroadcastChannel("skew:deleted");
  /** The reviews that this page began with nothing in them to keep. */
  readonly #begunEmpty = new Set<string>();
  /** The review on screen. Absent while one is on its way. */
  #id: string | undefined;
  #isExample = false;
  #arrivals = 0;
  /** An edit that is waiting for typing to pause. */
  #edit: (Details & { since: number; timer: ReturnType<typeof setTimeout> }) | undefined;
  /** How to bring back each review that this page deleted. */
  readonly #removals = new Map<string, Promise<{ restore: () => void }>>();

  constructor(private readonly screen: Screen) {
    addEventListener("beforeunload", (event) => this.#leave() || event.preventDefault());
    addEventListener("pagehide", () => this.#leave());
    document.addEventListener("visibilitychange", () => void (document.hidden ? this.#leave() : this.#shelf.store()));
    addEventListener("popstate", () => this.#travelled());
    this.#deletions.onmessage = ({ data }: MessageEvent<string | undefined>) => this.#deletedElsewhere(data);
  }

  /** The id of the review on screen. */
  get id(): string | undefined {
    return this.#id;
  }

  /** Shows what the current history entry stands for. A new tab takes up the latest work. */
  async arrive(fallback?: string): Promise<void> {
    const [arrival, link, state] = [++this.#arrivals, linkInAddress(), currentEntry()];
    this.#id = undefined;
    this.screen.clear();
    const latest = state || link ? undefined : (await this.#shelf.list())[0];
    const entry: Entry = link ? { id: newId() } : { review: fallback, ...state, id: state?.id ?? latest?.id ?? newId() };
    const found = await this.#shelf.find(entry);
    if (arrival !== this.#arrivals) return;
    const review = found?.text ?? entry.review;
    [this.#id, this.#isExample] = [entry.id, !link && !found && (entry.isExample ?? !review)];
    // The user may have followed a link within the page meanwhile, to an entry that names no review yet.
    if (!link && !currentEntry()?.id) replaceEntry({ ...entry, isExample: this.#isExample });
    if (!found && !entry.stamp) this.#begunEmpty.add(entry.id);
    this.screen.show(link, review, this.#isExample);
    if (found?.isRecovered) this.screen.tell("Another tab has changed this review, so this tab now has a copy of its own.");
    if (!link && !review && state?.id && !state.isExample) this.screen.tell("That review is no longer in this browser's storage.");
    if (!found && review && entry.stamp) this.#keep(entry.id, review);
    this.#showWarning();
  }

  /** Call it just before the page itself swaps in another review. */
  flush(): void {
    const [id, edit] = [this.#id, this.#edit];
    clearTimeout(edit?.timer);
    this.#edit = undefined;
    if (!id || !edit) return;
    const text = this.screen.snapshot();
    this.#shelf.keep(id, text, { ...edit, title: edit.title || titleOf(text) });
  }

  /** Gives the review that the page swapped in a history entry. With an `id`, it is one that was on screen before. */
  begin(id: string | undefined, isExample: boolean): string {
    this.#arrivals++;
    [this.#id, this.#isExample] = [id ?? newId(), isExample];
    if (!id) this.#begunEmpty.add(this.#id);
    pushEntry(this.#entry(this.#id));
    this.#showWarning();
    return this.#id;
  }

  /** Saves the review soon. An untouched example and an empty review have nothing to keep, and stay in their entry. */
  changed(title: string, versions: number, hasWork: boolean): void {
    const id = this.#id;
    if (!id) return;
    const since = this.#edit?.since ?? Date.now();
    clearTimeout(this.#edit?.timer);
    if (!hasWork && this.#begunEmpty.has(id)) {
      this.#edit = undefined;
      const { stamp, pending } = this.#memory.of(id);
      if (stamp ?? pending) this.#shelf.remove(id, true).catch(() => undefined);
      return replaceEntry({ id, review: this.screen.snapshot(), isExample: this.#isExample });
    }
    // A reload ignores what is put in history while the page is leaving, so the id has to be there by then.
    if (linkInAddress() || currentEntry()?.isExample) replaceEntry({ id });
    const timer = setTimeout(() => this.flush(), Math.min(QUIET_MS, since + LONGEST_MS - Date.now()));
    this.#edit = { title, versions, since, timer };
  }

  /** Goes to another of the page's addresses. Its entry stands for the same review, to come back to. */
  visit(hash: string): void {
    this.flush();
    if (this.#id) return pushEntry(this.#entry(this.#id), hash);
    history.pushState(null, "", location.pathname + location.search + hash);
  }

  /** Shows a saved review, or else `fallback` under that id. */
  open(id: string, fallback?: string): Promise<void> {
    this.flush();
    pushEntry({ id, review: fallback });
    return this.arrive(fallback);
  }

  /** Stops this tab from saving over a review that it can't read. */
  detach(): void {
    [this.#id, this.#isExample] = [newId(), true];
    this.#begunEmpty.add(this.#id);
    replaceEntry({ id: this.#id, isExample: true });
  }

  /** Tries again to save what the warning is about. */
  retry(): void {
    if (this.#id && this.#memory.of(this.#id).wasDeleted) this.#keep(this.#id, this.screen.snapshot());
    void this.#shelf.store();
  }

  /** The reviews other than the one on screen, newest first. */
  async list(): Promise<Listed[]> {
    const others = (await this.#shelf.list()).filter(({ id }) => id !== this.#id);
    return others.map(({ id, title, versions, editedAt, isSaved }) => {
      const when = new Date(editedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      return { id, title, detail: isSaved ? `${versions} version${versions === 1 ? "" : "s"}, ${when}` : "not saved" };
    });
  }

  /** Deletes a review at once, which makes room. Its text stays in memory for `undoRemove`. */
  async remove(id: string): Promise<void> {
    const removal = this.#shelf.remove(id);
    this.#removals.set(id, removal);
    this.#deletions.postMessage((await removal).storedAs);
  }

  async undoRemove(id: string): Promise<void> {
    const removal = this.#removals.get(id);
    this.#removals.delete(id);
    (await removal?.catch(() => undefined))?.restore();
  }

  /** How many subjects are in the list that this tab last opened. */
  get subjectCount(): number {
    return this.#memory.subjects?.count ?? 0;
  }

  /** The id under which one of that list's subjects is saved, so that picking it again shows its edits. */
  subjectId(index: number): string {
    return `${this.#memory.subjects?.id}/${index}`;
  }

  /** Without room, the list lasts until a reload. It holds nothing that the user typed. */
  keepSubjects(json: string, count: number): void {
    const [id, earlier] = [newId(), this.#memory.subjects];
    this.#memory.subjects = { id, count };
    if (earlier) database.removeSubjects(earlier.id).catch(() => undefined);
    database.saveSubjects(id, json).catch(() => undefined);
  }

  async subjects(): Promise<string | undefined> {
    const id = this.#memory.subjects?.id;
    return id && database.readSubjects(id).catch(() => undefined);
  }

  #keep(id: string, text: string): void {
    const { subject, versions } = JSON.parse(text) as { subject?: string; versions: unknown[] };
    this.#shelf.keep(id, text, { title: subject ?? titleOf(text), versions: versions.length });
  }

  /** The entry for the review on screen. It holds the review too, unless the database does. */
  #entry(id: string): Entry {
    const [draft, known] = [this.#shelf.draft(id), this.#memory.of(id)];
    if (draft) return { id, review: draft.text, stamp: draft.stamp };
    return known.stamp && !known.wasDeleted ? { id } : { id, review: this.screen.snapshot(), isExample: this.#isExample };
  }

  #travelled(): void {
    this.flush();
    const entry = currentEntry();
    // An address that was typed has no entry of ours yet.
    if (this.#id && !entry && !linkInAddress()) replaceEntry(this.#entry(this.#id));
    else if (!this.#id || linkInAddress() || entry?.id !== this.#id) void this.arrive();
  }

  /** Gives whether all work will outlast this tab. */
  #leave(): boolean {
    this.flush();
    const isSafe = this.#shelf.writeJournal();
    if (!isSafe && this.#id && this.#shelf.draft(this.#id)) replaceEntry(this.#entry(this.#id));
    return isSafe;
  }

  #deletedElsewhere(storedAs: string | undefined): void {
    const id = this.#id;
    if (!id || this.#memory.of(id).storedAs !== storedAs || this.#edit || this.#shelf.draft(id)) return;
    this.#memory.update(id, { wasDeleted: true });
    replaceEntry(this.#entry(id));
    this.#showWarning();
  }

  #settled(): void {
    const [id, entry] = [this.#id, currentEntry()];
    const isOutdated = id && (this.#shelf.draft(id) ? this.#shelf.failure : entry?.review && this.#memory.of(id).stamp);
    if (id && entry?.id === id && isOutdated) replaceEntry(this.#entry(id));
    this.#showWarning();
  }

  #showWarning(): void {
    const { failure } = this.#shelf;
    // A draft that is merely on its way is no cause for a warning.
    const unsaved = [...this.#shelf.unsaved()].filter(([id]) => failure ?? !this.#shelf.draft(id));
    const names = unsaved.map(([id, title]) => (id === this.#id ? "this review" : `\`${title.replaceAll("`", "")}\``));
    const what = `${new Intl.ListFormat("en").format(names)} ${names.length > 1 ? "are" : "is"} not saved`;
    if (names.length === 0) {
      const wasDeleted = this.#id && this.#memory.of(this.#id).wasDeleted;
      this.screen.warn(wasDeleted ? "This review was deleted in another tab, so it is not saved." : "");
    } else if (failure === "full") {
      this.screen.warn(`This browser's storage is full, so ${what}. Delete earlier reviews under Open to make room.`);
    } else if (failure) {
      this.screen.warn(`This browser blocks storage, so ${what}.`);
    } else {
      this.screen.warn(`The latest text of ${what}. The browser's Back button may still reach it.`);
    }
  }
}
