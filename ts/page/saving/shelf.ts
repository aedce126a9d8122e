// One tab's view of the saved reviews: the database, with the drafts that have not reached it on top.

import * as database from "./database";
import type { About, Draft } from "./database";
import * as journal from "./journal";
import { newId, type Entry, type TabMemory } from "./tab";

export type Details = Pick<About, "title" | "versions">;
export type Failure = "full" | "blocked";

export interface Found {
  text: string;
  /** Whether it is this tab's text, which another tab had saved over. */
  isRecovered?: boolean;
}

export class Shelf {
  /** Why the last draft could not be stored. */
  failure: Failure | undefined;
  readonly #page = newId();
  /** By the id of their history entries. */
  readonly #drafts = new Map<string, Draft>();
  /** Drafts from an earlier load of this tab, which stay in the journal until a later one is there or is stored. */
  readonly #outdated = new Map<string, Draft>();
  /** Orders this page's drafts even if the clock is set back. */
  #lastEditedAt = 0;
  #work: Promise<unknown>;

  constructor(
    private readonly memory: TabMemory,
    /** Called whenever drafts have been stored, or have failed to be. */
    private readonly onSettled: () => void,
  ) {
    this.#work = this.#takeOverJournal();
  }

  draft(id: string): Draft | undefined {
    return this.#drafts.get(id);
  }

  /** The titles of the reviews whose latest text is not in the database, by id. */
  unsaved(): Map<string, string> {
    return new Map(this.memory.all().flatMap(([id, { pending }]) => (pending ? [[id, pending.title] as const] : [])));
  }

  keep(id: string, text: string, { title, versions }: Details): void {
    const { storedAs, stamp: base } = this.memory.of(id);
    const [writer, earlier] = [`${this.#page}/${id}`, this.#drafts.get(id)];
    if (earlier && earlier.writer !== writer) this.#outdated.set(id, earlier);
    const editedAt = (this.#lastEditedAt = Math.max(Date.now(), this.#lastEditedAt + 1));
    this.#adopt(id, { id: storedAs, base, stamp: newId(), writer, title, versions, editedAt, text });
    void this.store();
  }

  /** Tries to store every draft. */
  store(): Promise<void> {
    return this.#inTurn(async () => {
      let failure: Failure | undefined;
      for (const id of [...this.#drafts.keys()]) failure = (await this.#storeDraft(id)) ?? failure;
      this.failure = failure;
      if (failure) this.writeJournal();
      this.onSettled();
    });
  }

  /** Gives whether every draft will outlast this tab. */
  writeJournal(): boolean {
    const written = [...this.#drafts].map(([id, draft]) => {
      if (!draft.writer.startsWith(this.#page)) return true;
      const hadRoom = journal.write(draft);
      if (hadRoom) this.#eraseOutdated(id);
      return hadRoom;
    });
    return written.every(Boolean);
  }

  /** The newest text that this tab has for an entry's review. */
  find(entry: Entry): Promise<Found | undefined> {
    return this.#inTurn(async () => {
      const [draft, known] = [this.#drafts.get(entry.id), this.memory.of(entry.id)];
      if (draft) return { text: draft.text };
      if (entry.review && entry.stamp && entry.stamp === known.pending?.stamp) return undefined;
      const stored = await database.read(known.storedAs).catch(() => undefined);
      if (known.isOwn && known.stamp && stored && stored.stamp !== known.stamp) {
        const own = await database.readOverwritten(known.stamp).catch(() => undefined);
        if (own) this.keep(entry.id, own.text, own);
        if (own) return { text: own.text, isRecovered: true };
      }
      if (stored && stored.stamp !== known.stamp) this.memory.update(entry.id, { stamp: stored.stamp, isOwn: false });
      if (stored) this.memory.update(entry.id, { wasDeleted: false });
      return stored && { text: stored.text };
    });
  }

  /** Every review, newest first, each under an id that a history entry can have. */
  list(): Promise<(Details & { id: string; editedAt: number; isSaved: boolean })[]> {
    return this.#inTurn(async () => {
      const unsaved = [...this.unsaved()].map(([id, title]) => {
        const { versions = 0, editedAt = 0 } = this.#drafts.get(id) ?? {};
        return { id, title, versions, editedAt, isSaved: false };
      });
      const stored = (await database.all().catch(() => [])).map((about) => ({ ...about, id: this.#idFor(about), isSaved: true }));
      const saved = stored.filter(({ id }) => !unsaved.some((it) => it.id === id));
      return [...unsaved, ...saved].sort((a, b) => b.editedAt - a.editedAt);
    });
  }

  /**
   * Deletes a review. Gives the id of what left the database, and a way to bring it back. With `onlyOwn`, and for a
   * draft, a text that another tab has saved since stays.
   */
  remove(id: string, onlyOwn = false): Promise<{ storedAs?: string; restore: () => void }> {
    return this.#inTurn(async () => {
      const [draft, { storedAs, stamp }] = [this.#drafts.get(id), this.memory.of(id)];
      const isMeant = (it: About) => it.stamp === stamp || !(onlyOwn || draft);
      const stored = await database.remove(storedAs, isMeant).catch((error: unknown) => {
        if (!draft) throw error;
      });
      if (draft) journal.erase(draft);
      this.#eraseOutdated(id);
      this.#drafts.delete(id);
      this.memory.update(id, { storedAs: stored?.id ?? newId(), stamp: undefined, isOwn: false, pending: undefined });
      // There may now be room for other drafts.
      void this.store();
      const last = draft ?? stored;
      const restore = () => {
        if (last) this.#adopt(id, { ...last, writer: `${this.#page}/${id}` });
        void this.store();
      };
      return { storedAs: stored?.id, restore };
    });
  }

  /** The id under which this tab sees the stored text, and not an older one of its own. */
  #idFor({ id, stamp }: About): string {
    const sees = this.memory.all().find(([, it]) => it.storedAs === id && (it.stamp === stamp || !it.isOwn));
    if (sees) return sees[0];
    if (!this.memory.all().some(([known]) => known === id)) return id;
    const another = newId();
    this.memory.update(another, { storedAs: id });
    return another;
  }

  #adopt(id: string, draft: Draft): void {
    this.#drafts.set(id, draft);
    this.memory.update(id, { pending: { stamp: draft.stamp, title: draft.title }, wasDeleted: false });
  }

  async #storeDraft(id: string): Promise<Failure | undefined> {
    const draft = this.#drafts.get(id);
    if (!draft) return undefined;
    try {
      // An earlier draft may have been stored since this one was made.
      const known = this.memory.of(id);
      const storedAs = await database.save({ ...draft, id: known.storedAs, base: known.stamp });
      this.memory.update(id, { storedAs, stamp: draft.stamp, isOwn: true });
    } catch (error) {
      return failureOf(error);
    }
    journal.erase(draft);
    this.#eraseOutdated(id);
    if (this.#drafts.get(id) !== draft) return undefined;
    this.#drafts.delete(id);
    this.memory.update(id, { pending: undefined });
    return undefined;
  }

  #eraseOutdated(id: string): void {
    const outdated = this.#outdated.get(id);
    if (outdated) journal.erase(outdated);
    this.#outdated.delete(id);
  }

  /** Stores what closed pages left behind. What still finds no room becomes this tab's to warn about. */
  async #takeOverJournal(): Promise<void> {
    await database.removeExpired().catch(() => undefined);
    for (const draft of journal.read()) {
      try {
        await database.save(draft);
        journal.erase(draft);
      } catch (error) {
        this.failure = failureOf(error);
        const own = this.memory.all().find(([, it]) => it.pending?.stamp === draft.stamp);
        if (!own) this.memory.update(draft.stamp, { storedAs: draft.id, stamp: draft.base });
        this.#adopt(own?.[0] ?? draft.stamp, draft);
      }
    }
    for (const [id, { pending }] of this.memory.all()) {
      if (!pending || this.#drafts.has(id)) continue;
      const storedAs = await database.find(pending.stamp).catch(() => undefined);
      if (storedAs) this.memory.update(id, { storedAs, stamp: pending.stamp, isOwn: true, pending: undefined });
      // It was another tab's draft, and that tab has gone on from it.
      else if (id === pending.stamp) this.memory.update(id, { pending: undefined });
    }
  }

  /** Reads see every write that was asked for before them. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#work.then(work);
    this.#work = done.catch(() => undefined);
    return done;
  }
}

function failureOf(error: unknown): Failure {
  return error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
}
