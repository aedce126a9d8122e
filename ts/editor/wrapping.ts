// Long lines wrap, and go on under their own indentation.

import type { Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export function indentStyle(line: string): string {
  return `--indent: ${line.search(/[^ ]|$/)}ch`;
}

function indents({ viewport, state }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const line = state.doc.lineAt(at);
    ranges.push(Decoration.line({ attributes: { style: indentStyle(line.text) } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(ranges);
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.of(indents)];
