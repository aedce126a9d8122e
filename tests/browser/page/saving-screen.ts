// The least page that can be saved: a review is one text, and typing appends to it.

import { savedReviews } from "../../../ts/page/saving";

const EXAMPLE = "example";
const state = { text: undefined as string | undefined, warning: "", notice: "" };
const titleOf = (text: string) => text.slice(0, 1000);
const json = (text = "") => JSON.stringify({ skew: 1, subject: titleOf(text), versions: [{ text }] });

// A test fills storage by setting this cookie, which all of its tabs share.
const isFull = (what: string) => document.cookie.includes(what);
const overQuota = () => new DOMException("Full.", "QuotaExceededError");
// eslint-disable-next-line @typescript-eslint/unbound-method -- each is applied to its own `this` below.
const [put, setItem] = [IDBObjectStore.prototype.put, Storage.prototype.setItem];
IDBObjectStore.prototype.put = function (...values) {
  if (isFull("database")) throw overQuota();
  return put.apply(this, values);
};
Storage.prototype.setItem = function (...values) {
  if (this === localStorage && isFull("local")) throw overQuota();
  setItem.apply(this, values);
};

const saved = savedReviews({
  clear: () => (state.text = undefined),
  show(_, review) {
    state.text = review ? (JSON.parse(review) as { versions: { text: string }[] }).versions.at(-1)?.text : EXAMPLE;
    screen.review = review;
  },
  snapshot: () => json(state.text),
  warn: (warning) => (state.warning = warning),
  tell: (notice) => (state.notice = notice),
});

function set(text: string): void {
  state.text = text;
  saved.changed(titleOf(text), 1, text !== EXAMPLE && text !== "");
}

const screen = {
  state,
  saved,
  review: undefined as string | undefined,
  set,
  type: (word: string) => set(`${state.text} ${word}`),
  open(text: string) {
    saved.flush();
    state.text = text;
    saved.begin(undefined, text === EXAMPLE);
    set(text);
  },
};

export type SavingScreen = typeof screen;
Object.assign(window, { app: screen });
void saved.arrive();
