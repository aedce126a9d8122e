// Compares texts by the line. Schemas repeat themselves so much that a comparison by the character pairs the wrong lines.

import { Change, diff, getChunks } from "@codemirror/merge";
import type { Range } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const DIFF_MS = 20;

/** The ranges of lines whose keys differ. */
export function changedLines(before: string[], after: string[], keyOf: (line: string) => string): Change[] {
  // Each distinct line becomes one character.
  const codes = new Map<string, string>();
  const encode = (line: string) => {
    const key = keyOf(line);
    if (!codes.has(key)) codes.set(key, String.fromCharCode(1 + (codes.size % 0xd7ff)));
    return codes.get(key);
  };
  const [a, b] = [before.map(encode).join(""), after.map(encode).join("")];
  let reached = 0;
  return diff(a, b, { timeout: DIFF_MS }).map((change) => {
    const { fromA, toA, fromB, toB } = change;
    // An object that came or went starts at its own brace, and does not end at its neighbour's.
    const slides = fromA > reached && before[fromA - 1]?.trim() === "{" && a[toA - 1] === b[toB - 1] && a[toA - 1] === a[fromA - 1];
    reached = toA;
    return slides ? new Change(fromA - 1, toA - 1, fromB - 1, toB - 1) : change;
  });
}

/** Finds the changed lines first, and then what changed within them. */
export function diffByLine(a: string, b: string): Change[] {
  const [before, after] = [a.split(/(?<=\n)/), b.split(/(?<=\n)/)];
  const [startsA, startsB] = [starts(before), starts(after)];
  return changedLines(before, after, (line) => line).flatMap((lines) => {
    const [fromA, fromB] = [startsA[lines.fromA] ?? 0, startsB[lines.fromB] ?? 0];
    const [toA, toB] = [startsA[lines.toA] ?? 0, startsB[lines.toB] ?? 0];
    // Whole lines start at the line break before them. Otherwise the merge view slides them on to the next line.
    const areWhole = (fromA === toA || fromB === toB) && a[toA - 1] === "\n" && b[toB - 1] === "\n" && fromA > 0 && fromB > 0;
    if (areWhole) return [new Change(fromA - 1, toA - 1, fromB - 1, toB - 1)];
    const within = diff(a.slice(fromA, toA), b.slice(fromB, toB), { scanLimit: 500, timeout: DIFF_MS });
    return within.map((it) => new Change(fromA + it.fromA, fromA + it.toA, fromB + it.fromB, fromB + it.toB));
  });
}

/** The offset of each line, and of the end. */
function starts(lines: string[]): number[] {
  let offset = 0;
  return [0, ...lines.map((line) => (offset += line.length))];
}

const wholeLine = Decoration.line({ class: "whole-line" });

/** Marks the lines that only one side has, since there is nothing to pick out within them. */
export const wholeLines = EditorView.decorations.of(({ state, viewport }) => {
  const { chunks = [], side } = getChunks(state) ?? {};
  const ranges: Range<Decoration>[] = [];
  for (const chunk of chunks.filter((it) => it.fromA === it.toA || it.fromB === it.toB)) {
    const [from, to] = side === "a" ? [chunk.fromA, chunk.toA] : [chunk.fromB, chunk.toB];
    for (let at = Math.max(from, viewport.from); at < to && at <= viewport.to; at = state.doc.lineAt(at).to + 1) {
      ranges.push(wholeLine.range(at));
    }
  }
  return Decoration.set(ranges);
});
