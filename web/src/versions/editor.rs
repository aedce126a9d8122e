//! The bridge to CodeMirror, which is loaded on demand.

use leptos::{html, prelude::*};
use skew_model::{Review, Tone};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::marks::marks;
use crate::{
    host::{Editor, EditorModule, text_receiver},
    opening,
    state::State,
    ui::effect,
};

struct Running(Editor);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// A version's main text, or one of its files.
pub fn text_of<'a>(review: &'a Review, version: usize, file: Option<&str>) -> Option<&'a str> {
    let version = review.versions.get(version)?;
    file.map_or(Some(&version.text), |name| version.files.get(name)).map(String::as_str)
}

/// The live version before the one in the editor.
pub fn previous(state: State) -> Option<usize> {
    let version = state.version.get();
    state.with(|review| review.versions.iter().take(version).rposition(|it| !it.deleted))
}

pub fn editor(state: State, diff: RwSignal<bool>) -> AnyView {
    let parent = NodeRef::<html::Div>::new();
    let running = RwSignal::new_local(None::<Running>);
    let pasted = Closure::<dyn Fn(String, String)>::new(opening::paste_handler(state)).into_js_value();
    let typed = text_receiver(move |text| state.type_text(text));
    let module = JsFuture::from(state.host().editor());
    spawn_local(async move {
        let module = module.await;
        match (module, parent.try_get_untracked().flatten()) {
            (_, None) => {}
            (Ok(module), Some(parent)) => {
                let editor = module.unchecked_ref::<EditorModule>().create_editor(&parent, typed, pasted);
                running.set(Some(Running(editor)));
            }
            (Err(_), _) => state.tell(Tone::Bad, "The editor could not be loaded. Reload the page to try again."),
        }
    });
    let editor = move || running.read().as_ref().map(|it| it.0.clone());
    effect(move || {
        let Some(editor) = editor() else { return };
        show(state, &editor, diff.get());
        if let Some(at) = state.destination.get() {
            state.destination.write_untracked().take();
            editor.go_to(at.line, at.column);
        }
        untrack(|| mark(state, &editor));
    });
    effect(move || editor().into_iter().for_each(|editor| mark(state, &editor)));
    view! { <div node_ref=parent class="editor"></div> }.into_any()
}

fn show(state: State, editor: &Editor, diff: bool) {
    let (version, file) = (state.version.get(), state.file.get());
    let name = format!("{} of {}", file.as_deref().unwrap_or("Schema"), state.name(version));
    let previous = previous(state).filter(|_| diff);
    state.with(|review| {
        let text = |version| text_of(review, version, file.as_deref());
        editor.show(state.arrangement.get(), &name, text(version).unwrap_or_default(), previous.and_then(text));
    });
}

/// Marks for older text would land on the wrong lines. Until new ones come, the editor moves the old with the text.
fn mark(state: State, editor: &Editor) {
    if state.is_current() && state.shown().is_current() && state.reasons().is_current() {
        editor.set_marks(&serde_json::to_string(&marks(state)).expect("marks are plain data"));
    }
}
