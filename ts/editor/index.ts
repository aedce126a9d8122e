// The schema editor: CodeMirror, with the changes from the previous version and the engine's marks.

import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { Annotation, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { changes, compareWith } from "./changes";
import { highlighting } from "./highlighting";
import { type Mark, marks, offsetOf, setMarks } from "./marks";
import { wrapping } from "./wrapping";

/** Marks a change that the page made, and so need not be told of. */
const fromPage = Annotation.define<true>();

export function createEditor(parent: HTMLElement, typed: Editor["typed"], pasted: Editor["pasted"]): Editor {
  return new Editor(parent, typed, pasted);
}

class Editor {
  readonly #view: EditorView;
  /** The texts that have been on screen, by name, each with its cursor and its undo history. */
  readonly #states = new Map<string, EditorState>();
  #arrangement = -1;
  #name = "";
  /** The offset that it is scrolling to. */
  #aim: number | undefined;

  constructor(
    parent: HTMLElement,
    readonly typed: (text: string) => void,
    /** Follows `typed` when a paste has replaced the whole text. */
    readonly pasted: (text: string, before: string) => void,
  ) {
    this.#view = new EditorView({ parent });
  }

  /** Shows `text`. A `name` stands for the same text for as long as `arrangement` stays the same. */
  show(arrangement: number, name: string, text: string, previous?: string): void {
    const view = this.#view;
    const fresh = arrangement !== this.#arrangement;
    if (fresh) this.#states.clear();
    else this.#states.set(this.#name, view.state);
    if (fresh || name !== this.#name) {
      view.setState(this.#states.get(name) ?? EditorState.create({ doc: text, extensions: this.#extensions(name) }));
    }
    const edit = difference(view.state.doc, view.state.toText(text));
    view.dispatch({ changes: edit, annotations: fromPage.of(true) });
    const firstChange = compareWith(view, previous);
    const moved = fresh || name !== this.#name;
    if (moved || edit) this.#scrollTo((this.#aim = edit?.from ?? firstChange ?? 0));
    [this.#arrangement, this.#name] = [arrangement, name];
  }

  mark(json: string): void {
    this.#view.dispatch({ effects: setMarks.of(JSON.parse(json) as Mark[]) });
  }

  goTo(line: number, column: number): void {
    this.#aim = undefined;
    const anchor = offsetOf(this.#view.state.doc, line, column);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 120 }) });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  /**
   * Scrolls the editor alone: CodeMirror's own way would scroll the page to it as well. The heights of wrapped lines
   * are guesses until they are in sight, so it aims again.
   */
  #scrollTo(offset: number, tries = 3): void {
    this.#view.requestMeasure({
      key: this,
      read: (view) => view.lineBlockAt(Math.min(offset, view.state.doc.length)).top - view.scrollDOM.clientHeight / 3,
      write: (top, { scrollDOM }) => {
        if (offset !== this.#aim) return;
        const before = scrollDOM.scrollTop;
        scrollDOM.scrollTop = top;
        if (tries > 1 && scrollDOM.scrollTop !== before) requestAnimationFrame(() => this.#scrollTo(offset, tries - 1));
      },
    });
  }

  #extensions(name: string): Extension {
    return [
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      bracketMatching(),
      highlighting,
      changes,
      marks,
      placeholder("Paste a schema or a sample event, or drop files here"),
      keymap.of([...standardKeymap, ...historyKeymap]),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#report(update)),
    ];
  }

  #report({ docChanged, transactions, changes, state, startState }: ViewUpdate): void {
    if (!docChanged || transactions.some((it) => it.annotation(fromPage))) return;
    const text = state.doc.toString();
    this.typed(text);
    let kept = 0;
    changes.iterGaps((_, __, length) => (kept += length));
    if (kept === 0 && transactions.some((it) => it.isUserEvent("input.paste"))) this.pasted(text, startState.doc.toString());
  }
}

/** The one replacement that turns `from` into `to`, so that the cursor and the marks around it stay put. */
function difference(from: Text, to: Text): { from: number; to: number; insert: string } | undefined {
  if (from.eq(to)) return undefined;
  const [old, next] = [from.toString(), to.toString()];
  const shorter = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === next[start]) start++;
  while (start + end < shorter && old[old.length - 1 - end] === next[next.length - 1 - end]) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}
