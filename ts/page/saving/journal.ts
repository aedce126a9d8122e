// Drafts in local storage, on their way to the database. A page that is closing can't wait for IndexedDB, but it can
// write here. The first release kept its reviews here too, so they move to the database in the same way.

import { attempt } from "../store";
import type { Draft } from "./database";
import { titleOf } from "./title";

const DRAFT = "skew:draft:";
const FIRST_ABOUT = "skew:about:";
const FIRST_REVIEW = "skew:review:";

/** Whether there was room. */
export function write(draft: Draft): boolean {
  return attempt(() => (localStorage.setItem(DRAFT + draft.writer, JSON.stringify(draft)), true)) ?? false;
}

/** Leaves a later draft by the same writer alone. */
export function erase({ writer, editedAt }: Draft): void {
  const key = writer.startsWith(FIRST_REVIEW) ? writer : DRAFT + writer;
  if ((readOne(key)?.editedAt ?? Infinity) > editedAt) return;
  localStorage.removeItem(key);
  if (key === writer) localStorage.removeItem(FIRST_ABOUT + key.slice(FIRST_REVIEW.length));
}

/** Oldest first. */
export function read(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => readOne(key) ?? []).sort((a, b) => a.editedAt - b.editedAt);
}

function readOne(key: string): Draft | undefined {
  if (key.startsWith(FIRST_REVIEW)) return readFirstForm(key);
  const draft = key.startsWith(DRAFT) ? parsed<Draft>(key) : undefined;
  return typeof draft?.text === "string" ? draft : undefined;
}

/** The review was written before its details, so full storage could leave it without them. */
function readFirstForm(key: string): Draft | undefined {
  const [id, text] = [key.slice(FIRST_REVIEW.length), attempt(() => localStorage.getItem(key))];
  const about = parsed<Partial<Draft> & { form: number }>(FIRST_ABOUT + id) ?? { form: 1 };
  if (!text || about.form !== 1) return undefined;
  const { title, versions = parsed<{ versions?: unknown[] }>(key)?.versions?.length ?? 0, editedAt = 0, stamp = "" } = about;
  return { id, text, title: title || titleOf(text), versions, editedAt, stamp: `${id}.${stamp}`, writer: key };
}

function parsed<T>(key: string): T | undefined {
  return attempt(() => JSON.parse(localStorage.getItem(key) ?? "") as T) ?? undefined;
}
