// The lines that were added and removed since the previous version.

import { Change, diff } from "@codemirror/merge";
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { indentStyle } from "./wrapping";

/** Typing moves the old decorations along, and the texts are compared again once it pauses. */
const PAUSE_MS = 200;
const DIFF_MS = 20;
const REMOVED_LINES_SHOWN = 12;

interface Comparison {
  previous?: string;
  decorations: DecorationSet;
}

const setComparison = StateEffect.define<Comparison>();
const added = Decoration.line({ class: "added" });

class Removed extends WidgetType {
  constructor(readonly lines: string[]) {
    super();
  }

  override eq(other: Removed): boolean {
    return this.lines.join("\n") === other.lines.join("\n");
  }

  /** The stylesheet draws the lines, so that they are no part of the text box's value. */
  toDOM(): HTMLElement {
    const rest = this.lines.length - REMOVED_LINES_SHOWN;
    const shown = rest > 1 ? [...this.lines.slice(0, REMOVED_LINES_SHOWN), `… ${rest} more lines`] : this.lines;
    const block = Object.assign(document.createElement("div"), { className: "removed", ariaHidden: "true" });
    for (const line of shown) {
      const row = block.appendChild(document.createElement("div"));
      row.dataset.text = line || " ";
      row.style.cssText = indentStyle(line);
    }
    return block;
  }
}

/** The ranges of lines that differ. Indentation and trailing commas do not count. */
function changedLines(before: string[], after: string[]): Change[] {
  // Each distinct line becomes one character, so that whole lines are compared.
  const codes = new Map([["{", "\0"]]);
  const encode = (line: string) => {
    const key = line.trim().replace(/,$/, "");
    if (!codes.has(key)) codes.set(key, String.fromCharCode(codes.size % 0xd800));
    return codes.get(key);
  };
  const [a, b] = [before.map(encode).join(""), after.map(encode).join("")];
  return diff(a, b, { timeout: DIFF_MS }).map((change) => {
    const { fromA, toA, fromB, toB } = change;
    // An object that came or went starts at its own brace, and does not end at its neighbour's.
    const slides = [a[fromA - 1], b[fromB - 1], a[toA - 1], b[toB - 1]].every((code) => code === "\0");
    return slides ? new Change(fromA - 1, toA - 1, fromB - 1, toB - 1) : change;
  });
}

function decorate(doc: Text, previous: string | undefined): DecorationSet {
  if (!previous || doc.length === 0) return Decoration.none;
  const before = previous.split(/\r\n?|\n/);
  const ranges: Range<Decoration>[] = [];
  for (const { fromA, toA, fromB, toB } of changedLines(before, doc.toJSON())) {
    const lines = before.slice(fromA, toA);
    if (lines.some((line) => line.trim())) {
      const [at, side] = fromB < doc.lines ? [doc.line(fromB + 1).from, -1] : [doc.length, 1];
      ranges.push(Decoration.widget({ widget: new Removed(lines), block: true, side }).range(at));
    }
    for (let line = fromB + 1; line <= toB; line++) ranges.push(added.range(doc.line(line).from));
  }
  return Decoration.set(ranges, true);
}

const comparison = StateField.define<Comparison>({
  create: () => ({ decorations: Decoration.none }),
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setComparison))?.value ?? { ...old, decorations: old.decorations.map(changes) },
  provide: (field) => EditorView.decorations.from(field, (it) => it.decorations),
});

/** Gives the offset of the first change. */
export function compareWith(view: EditorView, previous: string | undefined): number | undefined {
  const decorations = decorate(view.state.doc, previous);
  view.dispatch({ effects: setComparison.of({ previous, decorations }) });
  return decorations.size > 0 ? decorations.iter().from : undefined;
}

const refresh = ViewPlugin.define((view) => {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    update({ docChanged }: ViewUpdate) {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => compareWith(view, view.state.field(comparison).previous), PAUSE_MS);
    },
    destroy: () => clearTimeout(timer),
  };
});

export const changes = [comparison, refresh];
