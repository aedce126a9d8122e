// The reviews in IndexedDB. docs/saving.md describes the stored form, which later releases must go on reading.

import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from "idb";

/** How long overwritten texts and lists of subjects are kept for the tabs that may still show them. */
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

export interface About {
  id: string;
  title: string;
  versions: number;
  /** Milliseconds since 1970. */
  editedAt: number;
  /** Differs for every text that is saved. */
  stamp: string;
  /** The page that saved it. Only that page may overwrite it without keeping a copy. */
  writer: string;
}

export interface Stored extends About {
  /** A review file. */
  text: string;
}

/** A text that is yet to be stored. */
export interface Draft extends Stored {
  /** The stamp of the stored text that it was edited from. */
  base?: string;
}

interface Schema extends DBSchema {
  about: { key: string; value: About; indexes: { stamp: string } };
  texts: { key: string; value: string };
  overwritten: { key: string; value: Stored & { keptAt: number }; indexes: { id: string; keptAt: number } };
  subjects: { key: string; value: { text: string; keptAt: number }; indexes: { keptAt: number } };
}

const STORES = ["about", "texts", "overwritten", "subjects"] as const;
type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, typeof STORES, Mode>;

let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function connect(): Promise<IDBPDatabase<Schema>> {
  const forget = () => (connection = undefined);
  const database = await openDB<Schema>("skew", 1, {
    upgrade(database) {
      database.createObjectStore("about", { keyPath: "id" }).createIndex("stamp", "stamp");
      database.createObjectStore("texts");
      const overwritten = database.createObjectStore("overwritten", { keyPath: "stamp" });
      overwritten.createIndex("id", "id");
      overwritten.createIndex("keptAt", "keptAt");
      database.createObjectStore("subjects").createIndex("keptAt", "keptAt");
    },
    blocking: () => (database.close(), void forget()),
    terminated: forget,
  });
  return database;
}

/** Does all of `work` or none of it. Rejects if storage is full or blocked. */
async function transact<Mode extends IDBTransactionMode, T>(mode: Mode, work: (it: Transaction<Mode>) => Promise<T>): Promise<T> {
  const database = await (connection ??= connect()).catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  const transaction = database.transaction(STORES, mode);
  try {
    return (await Promise.all([work(transaction), transaction.done]))[0];
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // The failure has ended it already.
    }
    throw transaction.error ?? error;
  }
}

async function withText<Mode extends IDBTransactionMode>(it: Transaction<Mode>, about?: About): Promise<Stored | undefined> {
  const text = about && (await it.objectStore("texts").get(about.id));
  return about && text !== undefined ? { ...about, text } : undefined;
}

async function idOf<Mode extends IDBTransactionMode>(it: Transaction<Mode>, stamp: string): Promise<string | undefined> {
  return (await it.objectStore("about").index("stamp").getKey(stamp)) ?? (await it.objectStore("overwritten").get(stamp))?.id;
}

/** Stores a draft, and gives the id that it got: a new one if another page has changed the review since its base. */
export function save({ text, base, ...about }: Draft): Promise<string> {
  return transact("readwrite", async (it) => {
    const already = await idOf(it, about.stamp);
    if (already) return already;
    const old = await it.objectStore("about").get(about.id);
    if (old?.writer === about.writer) {
      if (old.editedAt > about.editedAt) return about.id;
    } else if (old && old.stamp === base) {
      const overwritten = await withText(it, old);
      if (overwritten) await it.objectStore("overwritten").put({ ...overwritten, keptAt: Date.now() });
    } else if (old) {
      about.id = about.stamp;
    }
    await it.objectStore("texts").put(text, about.id);
    await it.objectStore("about").put(about);
    return about.id;
  });
}

export function read(id: string): Promise<Stored | undefined> {
  return transact("readonly", async (it) => withText(it, await it.objectStore("about").get(id)));
}

/** A text that another page has saved over. */
export function readOverwritten(stamp: string): Promise<Stored | undefined> {
  return transact("readonly", (it) => it.objectStore("overwritten").get(stamp));
}

/** The review that a text was stored as, if it ever was. */
export function find(stamp: string): Promise<string | undefined> {
  return transact("readonly", (it) => idOf(it, stamp));
}

export function all(): Promise<About[]> {
  return transact("readonly", (it) => it.objectStore("about").getAll());
}

/** Deletes a review with its overwritten texts if `isMeant` agrees, and gives what it was. */
export function remove(id: string, isMeant: (stored: Stored) => boolean): Promise<Stored | undefined> {
  return transact("readwrite", async (it) => {
    const stored = await withText(it, await it.objectStore("about").get(id));
    if (!stored || !isMeant(stored)) return undefined;
    const overwritten = it.objectStore("overwritten");
    for (const stamp of await overwritten.index("id").getAllKeys(id)) await overwritten.delete(stamp);
    await it.objectStore("about").delete(id);
    await it.objectStore("texts").delete(id);
    return stored;
  });
}

export async function saveSubjects(id: string, text: string): Promise<void> {
  await transact("readwrite", (it) => it.objectStore("subjects").put({ text, keptAt: Date.now() }, id));
}

export async function readSubjects(id: string): Promise<string | undefined> {
  return (await transact("readonly", (it) => it.objectStore("subjects").get(id)))?.text;
}

export function removeSubjects(id: string): Promise<void> {
  return transact("readwrite", (it) => it.objectStore("subjects").delete(id));
}

export function removeExpired(): Promise<void> {
  const expired = IDBKeyRange.upperBound(Date.now() - KEPT_MS);
  return transact("readwrite", async (it) => {
    for (const name of ["overwritten", "subjects"] as const) {
      const store = it.objectStore(name);
      for (const key of await store.index("keptAt").getAllKeys(expired)) await store.delete(key);
    }
  });
}
