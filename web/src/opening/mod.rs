//! How reviews get onto the page: from the address, from storage, or from what is pasted, dropped and chosen.

mod arrival;
mod dialog;
mod subjects;

use std::sync::Arc;

use leptos::prelude::*;
use skew_model::{FormatId, InputFile, Opened, Review, SubjectAudit, Tone, Verdict, protocol::Request};

use crate::{
    editors::EditorPaste,
    host::{Desk, file_receiver, flag_receiver},
    legacy::{all, card, effect, live, scroller},
    state::{Origin, ReviewKey, State, use_state},
    ui::Dialog,
    versions,
};

/// What was last opened, for as long as some of it is still of use.
#[derive(Clone, Copy)]
struct Inbox {
    state: State,
    /// An input with several subjects.
    subjects: RwSignal<Option<Arc<Opened>>>,
    /// Those of `subjects` that have been audited so far, in their order.
    audits: RwSignal<Vec<SubjectAudit>>,
    picking: RwSignal<bool>,
    /// A container file's first records, one to a line.
    records: RwSignal<String>,
    storage_warning: RwSignal<String>,
    desk: StoredValue<Option<Desk>, LocalStorage>,
}

#[component]
pub fn Opening(input: Vec<InputFile>) -> impl IntoView {
    let state = use_state();
    let (subjects, picking, records, audits, storage_warning) = Default::default();
    let inbox =
        Inbox { state, subjects, audits, picking, records, storage_warning, desk: StoredValue::new_local(None) };
    provide_context(inbox);
    effect(move || {
        if let Some(root) = state.root.get().filter(|_| !state.is_readonly()) {
            let undo = flag_receiver(move |redo| if redo { state.redo() } else { state.undo() });
            state.browser().watch_input(&root, !state.is_embed(), inbox.receiver(), undo);
        }
    });
    arrival::arrive(inbox, input);
    Effect::new(move |last: Option<ReviewKey>| {
        state.revision();
        match last == Some(state.key()) {
            true => inbox.save(),
            false => inbox.records.set(String::new()),
        }
        state.key()
    });
    view! { <Dialog title="Subjects" open=picking wide=true>{subjects::subjects(inbox)}</Dialog> }
}

#[component]
pub fn OpenButtons() -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        {dialog::subjects_button()}
        <button type="button" class="button" on:click=move |_| open.set(true)>"Open"</button>
        <Dialog title="Open" open>{dialog::ways_to_open(open)}</Dialog>
    }
}

#[component]
pub fn StorageWarning() -> impl IntoView {
    let Inbox { state, storage_warning, .. } = expect_context();
    view! {
        <Show when=move || !storage_warning.read().is_empty()>
            <p class="banner" role="alert">
                {storage_warning} " "
                <button type="button" class="link" on:click=move |_| crate::share::download(state)>"Download it as a file"</button>
            </p>
        </Show>
    }
}

pub fn start_new(state: State) {
    begin(state, crate::example::blank());
}

fn begin(state: State, review: Review) {
    if let Some(desk) = use_context::<Inbox>().and_then(|it| it.desk.get_value()) {
        desk.begin(&serde_json::to_string(&review).expect("a review is plain data"));
    }
    state.load(review, Origin::Own);
}

#[component]
pub fn Records() -> impl IntoView {
    let Inbox { records, .. } = expect_context();
    live(move || {
        let text = Some(records.get()).filter(|it| !it.is_empty())?;
        Some(card("records", "The file's first records", scroller("snippet tall", "Records", all![text])))
    })
}

fn pasted(text: String) -> Vec<InputFile> {
    vec![InputFile { path: String::new(), bytes: text.into_bytes() }]
}

/// What was understood and what was wrong, in one line.
fn report(state: State, opened: &Opened) {
    let problems = opened.problems.iter().take(2).map(|problem| {
        let file = problem.file.iter().map(skew_model::text::code);
        let place: Vec<_> = file.chain(problem.line.map(|it| format!("line {it}"))).collect();
        if place.is_empty() { problem.message.clone() } else { format!("{} ({})", problem.message, place.join(", ")) }
    });
    let mut parts: Vec<_> = [opened.understood.clone()].into_iter().chain(problems).collect();
    parts.extend(opened.problems.len().checked_sub(2).filter(|&it| it > 0).map(|it| format!("And {it} more.")));
    let tone = if opened.problems.is_empty() { Tone::Good } else { Tone::Warning };
    state.tell(if opened.reviews.is_empty() { Tone::Bad } else { tone }, parts.join(" ").trim());
}

impl Inbox {
    fn save(self) {
        let (title, versions) = self.state.peek(|review| (review.subject.clone(), review.versions.len()));
        self.desk.get_value().inspect(|desk| desk.changed(&title.unwrap_or_default(), versions));
    }

    fn receiver(self) -> wasm_bindgen::JsValue {
        file_receiver(move |files| match files {
            Ok(files) if versions::take_missing(self.state, &files) => {}
            Ok(files) => self.take(files),
            Err(why) => self.state.tell(Tone::Bad, why),
        })
    }

    fn take(self, files: Vec<InputFile>) {
        self.state.tell(Tone::Good, "Opening…");
        self.state.ask_then(Request::Open(files), move |answer| match answer {
            Ok(opened) => self.accept(opened),
            Err(why) => self.state.tell(Tone::Bad, format!("That could not be opened. {why}")),
        });
    }

    fn accept(self, opened: Opened) {
        let state = self.state;
        match &opened.reviews[..] {
            [] => report(state, &opened),
            [review] if !opened.is_export && self.joins(&opened, review) => {
                state.edit(|ours| versions::append(ours, review.versions[0].clone()));
                state.select(state.peek(|ours| ours.versions.len() - 1));
                report(state, &opened);
                state.offer("Open it on its own instead", move || {
                    state.undo();
                    self.open(&opened, 0);
                });
            }
            [_] if !opened.is_export => self.open(&opened, 0),
            reviews => {
                if reviews.len() == 1 {
                    self.open(&opened, 0);
                } else {
                    state.notice.set(None);
                    self.picking.set(true);
                }
                let opened = Arc::new(opened);
                self.audits.write().clear();
                self.subjects.set(Some(opened.clone()));
                if opened.is_export {
                    subjects::audit_next(self, opened);
                }
            }
        }
    }

    /// A lone schema is the next version of the user's own work in the same format, but never of the example.
    fn joins(self, opened: &Opened, review: &Review) -> bool {
        let format = untrack(|| self.state.format());
        let own_work = self.state.peek(|ours| {
            ours.versions != crate::example::picked_orders().versions
                && ours.versions.iter().all(|it| !it.text.is_empty())
        });
        let lone = !opened.is_review && opened.block.is_none() && review.versions.len() == 1;
        lone && own_work && review.format.is_none_or(|it| it == format)
    }

    fn open(self, opened: &Opened, index: usize) {
        let state = self.state;
        self.desk.get_value().inspect(|desk| {
            desk.begin(&serde_json::to_string(&opened.reviews[index]).expect("a review is plain data"))
        });
        state.load(opened.reviews[index].clone(), Origin::Own);
        self.save();
        report(state, opened);
        if let Some(block) = opened.block.clone().filter(|_| index == 0) {
            state.ask_then(Request::Records(block), move |lines| self.records.set(lines.unwrap_or_default()));
        }
    }
}

/// Follows up a paste that replaced the editor's whole text, in case it is more than a plain schema.
/// The paste has already been typed in, so that a plain schema never waits for this.
pub fn editor_pasted(state: State, paste: EditorPaste) {
    let EditorPaste { version: index, file, text, before, over_untouched_example } = paste;
    let Some(inbox) = use_context::<Inbox>().filter(|_| file.is_none()) else { return };
    let (revision, format) = untrack(|| (state.revision(), state.format()));
    state.ask_then(Request::Open(pasted(text.clone())), move |answer: Result<Opened, String>| {
        let Some(opened) = answer.ok().filter(|_| state.revision() == revision) else { return };
        match &opened.reviews[..] {
            [] => {}
            [review] if !opened.is_review && is_one_version(review) => unwrap(inbox, index, &text, format, opened),
            _ if over_untouched_example => inbox.accept(opened),
            _ => {
                state.edit_version(index, |version| version.text = before);
                inbox.accept(opened);
            }
        }
    });
}

/// Several samples pasted together describe one version.
fn is_one_version(review: &Review) -> bool {
    review.versions.len() == 1 || review.format == Some(FormatId::JsonSample)
}

fn unwrap(inbox: Inbox, index: usize, text: &str, format: FormatId, opened: Opened) {
    let (state, review) = (inbox.state, opened.reviews[0].clone());
    if review.versions.len() == 1 && review.versions[0].text.trim() != text.trim() {
        state.edit_version(index, |version| {
            version.text = review.versions[0].text.clone();
            version.files.extend(review.versions[0].files.clone());
        });
        report(state, &opened);
    }
    // A schema in another format than the review's is more likely the start of a new one.
    let revision = untrack(|| state.revision());
    state.ask_then(Request::Glance(Box::new(review)), move |answer: Result<skew_model::Report, String>| {
        let foreign = answer.is_ok_and(|it| it.format != format && it.headline.verdict != Verdict::Invalid);
        if !foreign || untrack(|| state.revision()) != revision {
            return;
        }
        if state.peek(|ours| ours.versions.iter().filter(|it| !it.text.is_empty()).count() == 1) {
            state.edit(|ours| ours.format = None);
        } else {
            state.tell(Tone::Warning, format!("That text is in another format than this review ({}).", format.label()));
            state.offer("Start a new review with it", move || inbox.open(&opened, 0));
        }
    });
}
