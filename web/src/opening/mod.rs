//! How reviews get onto the page: from the address, from storage, or from what is pasted, dropped and chosen.

mod arrival;
mod dialog;
mod subjects;

use std::sync::Arc;

pub use arrival::arrive;
pub use dialog::{subjects_button, ways_to_open};
use leptos::prelude::*;
use skew_model::{FormatId, InputFile, Opened, Review, SubjectAudit, Tone, Verdict, protocol::Request};

use crate::{
    host::{file_receiver, flag_receiver},
    panels,
    state::{Overview, State},
    ui::{all, card, effect, live, scroller},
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
}

/// Listens for drops, and returns the dialog that picks a subject.
pub fn provide(state: State) -> AnyView {
    let (subjects, picking, records) = (RwSignal::new(None), RwSignal::new(false), RwSignal::new(String::new()));
    let inbox = Inbox { state, subjects, audits: RwSignal::default(), picking, records };
    provide_context(inbox);
    effect(move || {
        state.opened.track();
        records.set(String::new());
    });
    effect(move || {
        if let Some(root) = state.root.get().filter(|_| !state.options.readonly) {
            let undo = flag_receiver(move |redo| if redo { state.redo() } else { state.undo() });
            state.browser().watch_input(&root, !state.options.embed, inbox.receiver(), undo);
        }
    });
    panels::dialog(state, "Subjects", "wide", picking, |it| it.subjects)
}

pub fn subjects(_: State, _: RwSignal<bool>) -> AnyView {
    subjects::subjects(expect_context())
}

pub fn records(_: State) -> AnyView {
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
    fn receiver(self) -> wasm_bindgen::JsValue {
        file_receiver(move |files| match files {
            Ok(files) if versions::take_missing(self.state, &files) => {}
            Ok(files) => self.take(files),
            Err(why) => self.state.tell(Tone::Bad, why),
        })
    }

    fn take(self, files: Vec<InputFile>) {
        self.state.tell(Tone::Good, "Opening…");
        self.state.ask(Request::Open(files), move |answer| match answer {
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
        state.open(opened.reviews[index].clone());
        state.save();
        report(state, opened);
        if let Some(block) = opened.block.clone().filter(|_| index == 0) {
            state.ask(Request::Records(block), move |lines| self.records.set(lines.unwrap_or_default()));
        }
    }
}

/// Follows up a paste that replaced the editor's whole text, in case it is more than a plain schema.
/// The paste has already been typed in, so that a plain schema never waits for this.
pub fn paste_handler(state: State) -> impl Fn(String, String) {
    let inbox: Inbox = expect_context();
    move |text, before| {
        let (revision, index) = (state.revision.get_untracked(), state.version.get_untracked());
        if state.file.read_untracked().is_some() {
            return;
        }
        // Read now, while the report is still the one from before the paste.
        let format = untrack(|| state.format());
        state.ask(Request::Open(pasted(text.clone())), move |answer: Result<Opened, String>| {
            let Some(opened) = answer.ok().filter(|_| state.revision.get_untracked() == revision) else { return };
            match &opened.reviews[..] {
                [] => {}
                [review] if !opened.is_review && is_one_version(review) => unwrap(inbox, index, &text, format, opened),
                _ => {
                    state.edit_version(index, |version| version.text = before);
                    inbox.accept(opened);
                }
            }
        });
    }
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
    let revision = state.revision.get_untracked();
    state.ask(Request::Glance(Box::new(review)), move |answer: Result<Overview, String>| {
        let foreign = answer.is_ok_and(|Overview(it)| it.format != format && it.headline.verdict != Verdict::Invalid);
        if !foreign || state.revision.get_untracked() != revision {
            return;
        }
        if state.peek(|ours| ours.versions.len() == 1) {
            state.edit(|ours| ours.format = None);
        } else {
            state.tell(Tone::Warning, format!("That text is in another format than this review ({}).", format.label()));
            state.offer("Start a new review with it", move || inbox.open(&opened, 0));
        }
    });
}
