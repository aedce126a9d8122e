// For a single editor: the lines that were added and removed since the older version.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { changedLines } from "./diff";
import { indentStyle } from "./wrapping";

/** Typing moves the old decorations along, and the texts are compared again once it pauses. */
const PAUSE_MS = 200;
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

/** Indentation and trailing commas do not count. */
const keyOf = (line: string): string => line.trim().replace(/,$/, "");

function decorate(doc: Text, previous: string | undefined): DecorationSet {
  if (!previous || doc.length === 0) return Decoration.none;
  const before = previous.split(/\r\n?|\n/);
  const ranges: Range<Decoration>[] = [];
  for (const { fromA, toA, fromB, toB } of changedLines(before, doc.toJSON(), keyOf)) {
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

export function compareWith(view: EditorView, previous: string | undefined): void {
  view.dispatch({ effects: setComparison.of({ previous, decorations: decorate(view.state.doc, previous) }) });
}

export function comparedText(view: EditorView): string | undefined {
  return view.state.field(comparison).previous;
}

export function firstChange(view: EditorView): number {
  const { decorations } = view.state.field(comparison);
  return decorations.size > 0 ? decorations.iter().from : 0;
}

const refresh = ViewPlugin.define((view) => {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    update({ docChanged }: ViewUpdate) {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(() => compareWith(view, comparedText(view)), PAUSE_MS);
    },
    destroy: () => clearTimeout(timer),
  };
});

export const changes = [comparison, refresh];
