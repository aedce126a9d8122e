// Tells the page what the user does to a text. The page keeps the one undo history, so the editor has none.

import { Annotation, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";

/** Each kind but `more-typing` starts an undo step. */
export type EditKind = "edit" | "more-typing" | "paste-over-all" | "paste-at-cursor";

export interface Listeners {
  /** `inserted` is what the edit put in. */
  edited: (text: string, kind: EditKind, inserted: string) => void;
  undo: (isRedo: boolean) => void;
}

/** Typing that follows a longer pause is a new undo step. */
const PAUSE_MS = 1500;

/** Marks a change that the page made, and so need not be told of. */
const fromPage = Annotation.define<true>();

export function reportEdits({ edited, undo }: Listeners): Extension {
  let typedAt = -Infinity;
  const report = (update: ViewUpdate) => {
    const is = (event: string) => update.transactions.some((it) => it.isUserEvent(event));
    const isOwn = update.docChanged && !update.transactions.some((it) => it.annotation(fromPage));
    const isTyping = isOwn && !["input.paste", "input.drop", "move.drop", "delete.cut"].some(is);
    const continues = isTyping && performance.now() - typedAt < PAUSE_MS;
    if (update.docChanged || update.selectionSet) typedAt = isTyping ? performance.now() : -Infinity;
    if (!isOwn) return;
    let inserted = "";
    update.changes.iterChanges((_fromA, _toA, _fromB, _toB, text) => (inserted += text.toString()));
    const kind = is("input.paste") ? pasteKind(update) : continues ? "more-typing" : "edit";
    edited(update.state.doc.toString(), kind, inserted);
  };
  const travel = (isRedo: boolean) => () => (undo(isRedo), true);
  return [
    EditorView.updateListener.of(report),
    keymap.of([
      { key: "Mod-z", run: travel(false) },
      { key: "Mod-Shift-z", run: travel(true) },
      { key: "Mod-y", run: travel(true) },
    ]),
    // The browser's own Undo, from a menu or a gesture.
    EditorView.domEventHandlers({
      beforeinput: ({ inputType }) => inputType.startsWith("history") && travel(inputType === "historyRedo")(),
    }),
  ];
}

function pasteKind({ changes, startState }: ViewUpdate): EditKind {
  let kept = "";
  changes.iterGaps((from, _, length) => (kept += startState.sliceDoc(from, from + length)));
  return kept.trim() === "" ? "paste-over-all" : "paste-at-cursor";
}

/** Gives the editor the page's text, and returns where it differed. */
export function setText(view: EditorView, text: string): number | undefined {
  const changes = difference(view.state.doc, view.state.toText(text));
  if (!changes) return undefined;
  view.dispatch({ changes, selection: { anchor: changes.from + changes.insert.length }, annotations: fromPage.of(true) });
  return changes.from;
}

/** The one replacement that turns `from` into `to`, so that the marks around it stay put. */
function difference(from: Text, to: Text): { from: number; to: number; insert: string } | undefined {
  if (from.eq(to)) return undefined;
  const [old, next] = [from.toString(), to.toString()];
  const shorter = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === next[start]) start++;
  while (start + end < shorter && old[old.length - 1 - end] === next[next.length - 1 - end]) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}
