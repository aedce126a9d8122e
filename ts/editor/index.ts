// The schema editors: two side by side with their lines aligned, or one. `web/src/editors/bridge.rs` drives them.

import { standardKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { MergeView } from "@codemirror/merge";
import type { EditorStateConfig, Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { changes, comparedText, compareWith, firstChange } from "./changes";
import { diffByLine, wholeLines } from "./diff";
import { type EditKind, reportEdits, setText } from "./edits";
import { highlighting } from "./highlighting";
import { type Mark, marks, offsetOf, setMarks } from "./marks";
import { wrapping } from "./wrapping";

interface Pane {
  version: number;
  label: string;
  placeholder: string;
}

type OnEdit = (version: number, text: string, kind: EditKind, inserted: string) => void;
type OnUndo = (isRedo: boolean) => void;

export function createEditor(parent: HTMLElement, onEdit: OnEdit, onUndo: OnUndo): Editor {
  return new Editor(parent, onEdit, onUndo);
}

class Editor {
  #layout = "";
  /** By version, from left to right. */
  #views = new Map<number, EditorView>();
  /** What each view holds, by version. The page sends its texts far more often than they differ. */
  #texts = new Map<number, string>();
  #merge: MergeView | undefined;
  /** The offset that it is scrolling to. */
  #aim: number | undefined;

  constructor(
    private readonly parent: HTMLElement,
    private readonly onEdit: OnEdit,
    private readonly onUndo: OnUndo,
  ) {}

  /** `text` goes in the last pane of the layout. `older` goes in the one before, or else shows as removed lines. */
  show(layout: string, older: string | undefined, text: string): void {
    if (layout !== this.#layout) return this.#build(layout, older, text);
    const texts = this.#merge ? [older ?? "", text] : [text];
    for (const [index, [version, view]] of [...this.#views].entries()) {
      const wanted = texts[index] ?? "";
      const changedAt = wanted === this.#texts.get(version) ? undefined : setText(view, wanted);
      this.#texts.set(version, wanted);
      if (!this.#merge && (changedAt !== undefined || comparedText(view) !== older)) compareWith(view, older);
      if (changedAt !== undefined) this.#scrollTo(view, changedAt);
    }
  }

  setMarks(version: number, json: string): void {
    this.#views.get(version)?.dispatch({ effects: setMarks.of(JSON.parse(json) as Mark[]) });
  }

  focus(version: number): void {
    this.#views.get(version)?.focus();
    this.parent.scrollIntoView({ block: "nearest" });
  }

  goTo(version: number, line: number, column: number): void {
    const view = this.#views.get(version);
    if (!view) return;
    this.#aim = undefined;
    const anchor = offsetOf(view.state.doc, line, column);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 80 }) });
    view.focus();
  }

  destroy(): void {
    this.#aim = undefined;
    if (this.#merge) this.#merge.destroy();
    else this.#views.forEach((view) => view.destroy());
    this.#views.clear();
    this.#texts.clear();
    this.#merge = undefined;
  }

  #build(layout: string, older: string | undefined, text: string): void {
    const { parent } = this;
    const [first, second] = (JSON.parse(layout) as { panes: [Pane, Pane?] }).panes;
    const focused = [...this.#views.values()].findIndex((view) => view.hasFocus);
    // A single editor may be either one of the two that take its place.
    const wasSecond = this.#merge ? focused > 0 : second && this.#views.has(second.version);
    const typedIn = [...this.#views.values()][focused]?.state;
    const root = parent.getRootNode() instanceof ShadowRoot ? (parent.getRootNode() as ShadowRoot) : document;
    this.destroy();
    this.#layout = layout;
    if (second) {
      const [a, b] = [this.#config(first, older ?? "", wholeLines), this.#config(second, text, wholeLines)];
      const merge = (this.#merge = new MergeView({ a, b, parent, root, gutter: false, diffConfig: { override: diffByLine } }));
      this.#views.set(first.version, merge.a).set(second.version, merge.b);
    } else {
      const view = new EditorView({ ...this.#config(first, text, changes), parent, root });
      this.#views.set(first.version, view);
      compareWith(view, older);
    }
    this.#showFirstChange();
    const next = focused >= 0 ? this.#views.get((wasSecond && second ? second : first).version) : undefined;
    // Typing in a registered version moves the text to a new one, and must go on where it was.
    if (typedIn && next?.state.doc.eq(typedIn.doc)) next.dispatch({ selection: typedIn.selection });
    next?.focus();
  }

  #config({ version, label, placeholder: hint }: Pane, doc: string, more: Extension): EditorStateConfig {
    const edited = (text: string, kind: EditKind, inserted: string) => {
      this.#aim = undefined;
      this.#texts.set(version, text);
      this.onEdit(version, text, kind, inserted);
      // The cursor is at the end of what was pasted, which is seldom where the change is.
      if (kind === "paste-over-all") requestAnimationFrame(() => this.#showFirstChange());
    };
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      bracketMatching(),
      highlighting,
      marks,
      placeholder(hint),
      reportEdits({ edited, undo: this.onUndo }),
      keymap.of(standardKeymap),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.editorAttributes.of((view) => (view.state.doc.length === 0 ? { class: "empty" } : null)),
      more,
    ];
    return { doc, extensions };
  }

  #showFirstChange(): void {
    const view = [...this.#views.values()].at(-1);
    if (!view) return;
    if (!this.#merge) compareWith(view, comparedText(view));
    this.#scrollTo(view, this.#merge ? (this.#merge.chunks[0]?.fromB ?? 0) : firstChange(view));
  }

  /**
   * Scrolls the editor alone: CodeMirror's own way would scroll the page to it as well. The heights of wrapped lines
   * are guesses until they are in sight, so it aims again.
   */
  #scrollTo(view: EditorView, offset: number, tries = 4): void {
    const scroller = this.#merge?.dom ?? view.scrollDOM;
    this.#aim = offset;
    view.requestMeasure({
      key: this,
      read: () => view.lineBlockAt(Math.min(offset, view.state.doc.length)).top,
      write: (top) => {
        if (offset !== this.#aim) return;
        const { scrollTop, clientHeight } = scroller;
        if (top < scrollTop || top > scrollTop + clientHeight * 0.8) scroller.scrollTop = top - clientHeight / 3;
        requestAnimationFrame(() => {
          // The merge view aligns its sides by those guesses too, and doesn't look again unless it is asked to.
          this.#merge?.reconfigure({});
          if (tries > 1 && offset === this.#aim) this.#scrollTo(view, offset, tries - 1);
        });
      },
    });
  }
}
