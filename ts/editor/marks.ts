// Findings and problems on their lines.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** As `web/src/editors/marks.rs` writes it. */
export interface Mark {
  at: { line: number; column: number; end_line: number; end_column: number };
  tone: "bad" | "warning";
  message: string;
}

export const setMarks = StateEffect.define<Mark[]>();

/** The engine's columns count characters; the editor's offsets count UTF-16 units. */
export function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  if (!/[\ud800-\udbff]/.test(text)) return Math.min(to, from + Math.max(0, column - 1));
  return from + [...text].slice(0, column - 1).join("").length;
}

function decorate(doc: Text, all: Mark[]): DecorationSet {
  const distinct = new Map(all.map((mark) => [JSON.stringify(mark), mark]));
  const ranges = [...distinct.values()].flatMap(({ at, tone, message }) => {
    const from = offsetOf(doc, at.line, at.column);
    const line = doc.lineAt(from);
    // A whole record may be at fault. Its first line is enough.
    const to = Math.min(line.to, offsetOf(doc, at.end_line, at.end_column));
    const attributes = { title: message };
    const whole = Decoration.line({ class: `marked-${tone}`, attributes }).range(line.from);
    return from < to ? [whole, Decoration.mark({ class: `under-${tone}`, attributes }).range(from, to)] : [whole];
  });
  return Decoration.set(ranges, true);
}

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, newDoc }) {
    const set = effects.find((effect) => effect.is(setMarks));
    return set ? decorate(newDoc, set.value) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
