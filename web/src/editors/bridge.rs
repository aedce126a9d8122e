//! The bridge to CodeMirror, which is downloaded on demand. `ts/editor/` is its other end.

use leptos::{html, prelude::*};
use serde::Serialize;
use skew_model::text::{code, list};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{marks::marks, text_of};
use crate::{
    details::use_details,
    host::{Editor, EditorModule},
    opening,
    state::{FocusRequest, Selection, Side, State, TextEdit, use_state},
};

/// A paste that has just changed a version's main text, as an undo step of its own.
pub struct EditorPaste {
    pub version: usize,
    /// The version's text until then.
    pub before: String,
    /// What was pasted, if some of that text stayed around it.
    pub at_cursor: Option<String>,
    pub over_untouched_example: bool,
}

/// Which texts are on screen. The editors start afresh when it changes.
#[derive(Clone, PartialEq, Serialize)]
struct Layout {
    /// Differs for each review.
    review: String,
    /// From left to right.
    panes: Vec<Pane>,
}

#[derive(Clone, PartialEq, Serialize)]
struct Pane {
    version: usize,
    label: String,
    placeholder: String,
}

/// An editor, with the callbacks that it holds.
struct Running {
    editor: Editor,
    _on_edit: Closure<dyn Fn(usize, String, String, String)>,
    _on_undo: Closure<dyn Fn(bool)>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.editor.destroy();
    }
}

#[component]
pub fn CodeEditors(
    /// Whether both versions show.
    is_paired: Memo<bool>,
) -> impl IntoView {
    let (state, details) = (use_state(), use_details());
    let parent = NodeRef::<html::Div>::new();
    let module = LocalResource::new(move || JsFuture::from(state.host().editor()));
    let running = RwSignal::new_local(None::<Running>);
    let editor = move || running.read().as_ref().map(|it| it.editor.clone());
    Effect::new(move |_| {
        let (module, parent) = module.get()?.ok().zip(parent.get())?;
        running.set(Some(start(state, module.unchecked_ref(), &parent)));
        Some(())
    });
    let layout = Memo::new(move |_| to_json(&layout(state, is_paired.get())));
    Effect::new(move |_| {
        let editor = editor()?;
        let selection = state.selection();
        show_texts(state, &editor, &layout.read(), &selection, is_paired.get());
        if let Some(request) = state.focus_request.get() {
            state.focus_request.write_untracked().take();
            match request {
                FocusRequest::Editor => editor.focus(selection.active_version()),
                FocusRequest::At(at) => editor.go_to(selection.active_version(), at.line, at.column),
            }
        }
        // Marks for older text would land on the wrong lines. Until new ones come, the editor moves the old ones along.
        if details.version.is_current() && details.picked_pair.is_current() {
            for version in selection.old.into_iter().chain([selection.new]) {
                editor.set_marks(version, &to_json(&marks(state, details, version)));
            }
        }
        Some(())
    });
    view! {
        <Show when=move || module.get().is_some_and(|it| it.is_err())>
            <p class="aside" role="alert">"The editor couldn't be downloaded. Check your connection, and reload."</p>
        </Show>
        <div node_ref=parent class="editor"></div>
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the editor is sent only plain data")
}

fn start(state: State, module: &EditorModule, parent: &web_sys::Element) -> Running {
    // Like the view's own event handlers, it can reach the context.
    let owner = Owner::current().expect("an effect has an owner").downgrade();
    let on_edit = Closure::new(move |version, text, kind: String, inserted| {
        owner.upgrade().inspect(|it| it.with(|| untrack(|| take_edit(state, version, text, &kind, inserted))));
    });
    let on_undo = Closure::new(move |is_redo| if is_redo { state.redo() } else { state.undo() });
    Running { editor: module.create_editor(parent, &on_edit, &on_undo), _on_edit: on_edit, _on_undo: on_undo }
}

fn layout(state: State, is_paired: bool) -> Layout {
    let selection = state.selection();
    let pane = |version: usize| {
        let name = state.name(version);
        let placeholder = match &selection.file {
            Some(file) => format!("{name} has no {file}. Paste its text here."),
            None if version == selection.new && selection.old.is_some() => "Paste the proposed schema here".into(),
            None => "Paste the current schema here".into(),
        };
        Pane { version, label: format!("{} of {name}", selection.file.as_deref().unwrap_or("Schema")), placeholder }
    };
    let panes = match selection.old.filter(|_| is_paired) {
        Some(old) => vec![pane(old), pane(selection.new)],
        None => vec![pane(selection.active_version())],
    };
    Layout { review: format!("{:?}", state.key()), panes }
}

/// A single editor shows the older text too, as removed lines.
fn show_texts(state: State, editor: &Editor, layout: &str, selection: &Selection, is_paired: bool) {
    let review = state.review();
    let text = |version| text_of(&review, version, selection.file.as_deref()).unwrap_or_default();
    match selection.old {
        Some(old) if !is_paired && selection.active == Side::Old => editor.show(layout, None, text(old)),
        old => editor.show(layout, old.map(text), text(selection.new)),
    }
}

/// `kind` is an `EditKind` of `ts/editor/edits.ts`.
fn take_edit(state: State, version: usize, text: String, kind: &str, inserted: String) {
    match kind {
        "paste-over-all" => take_paste(state, version, text, None),
        "paste-at-cursor" => take_paste(state, version, text, Some(inserted)),
        _ => state.type_or_propose(TextEdit { version, text, continues: kind == "more-typing" }),
    }
}

fn take_paste(state: State, version: usize, text: String, at_cursor: Option<String>) {
    let Selection { old, new, file, .. } = state.selection();
    let text_now = |version| state.peek(|it| text_of(it, version, file.as_deref()).unwrap_or_default().to_owned());
    let (before, over_untouched_example) = (text_now(version), state.is_untouched_example());
    if before == text {
        return;
    }
    state.type_text(TextEdit { version, text, continues: false });
    if let Some(file) = &file {
        let supplied = state.finish_supplying();
        if supplied.len() > 1 {
            state.confirm(format!("Added {} to {}.", code(file), list(supplied.iter().map(|&it| state.name(it)))));
        }
        return;
    }
    if at_cursor.is_none() && old == Some(version) && text_now(new).is_empty() {
        state.focus_editor(new);
    }
    if !state.options().nested {
        opening::editor_pasted(EditorPaste { version, before, at_cursor, over_untouched_example });
    }
}
