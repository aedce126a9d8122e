//! Asks intake where an input lands, and carries out the answer. Nothing here decides where.

use std::sync::Arc;

use leptos::prelude::*;
use skew_model::{Arrival, Block, Choice, InputFile, Landing, Placement, Problem, Review, Tone, protocol::Request};

use super::{describe, dialog::OpenForm, pasted, saving::Saving, subjects::Subjects};
use crate::{
    editors::EditorPaste,
    state::{Origin, ReviewKey, State, Tab},
};

#[derive(Clone, Copy)]
pub struct Placer {
    pub state: State,
    /// Absent in an embed.
    pub saving: Option<Saving>,
    pub form: OpenForm,
    pub subjects: Subjects,
    /// A container file's first records, one to a line, and the review that they belong to.
    pub records: RwSignal<Option<(ReviewKey, String)>>,
    /// Pastes in the editors that intake has yet to look at, oldest first.
    waiting: StoredValue<Vec<Paste>>,
}

/// What has arrived, and is not in the review.
#[derive(Clone)]
struct Input {
    files: Arc<Vec<InputFile>>,
    over: Option<usize>,
    at_cursor: bool,
    is_example: bool,
}

/// A paste that is in an editor already, so that a plain schema never waits for the worker. Whatever has been typed
/// into it since goes wherever it goes.
#[derive(Clone)]
struct Paste {
    key: ReviewKey,
    /// The version's name, since versions can move while a question stands.
    version: String,
    before: String,
    /// What was pasted, if some of `before` stayed around it.
    at_cursor: Option<String>,
    was_example: bool,
    /// The review's revision just after the paste.
    revision: usize,
}

impl Paste {
    /// Takes the paste out of `review`. `None` if it is no longer there.
    fn take_from(&self, review: &mut Review) -> Option<Input> {
        let index = review.index_of(&self.version).filter(|&index| review.versions[index].text != self.before)?;
        let text = std::mem::replace(&mut review.versions[index].text, self.before.clone());
        let files = Arc::new(pasted(self.at_cursor.clone().unwrap_or(text)));
        Some(Input { files, over: Some(index), at_cursor: self.at_cursor.is_some(), is_example: self.was_example })
    }
}

impl Placer {
    pub fn new(state: State, saving: Option<Saving>) -> Placer {
        let (form, subjects) = (OpenForm::default(), Subjects::new(state, saving));
        Placer { state, saving, form, subjects, records: RwSignal::new(None), waiting: StoredValue::default() }
    }

    /// Takes what was dropped, chosen, or pasted outside the editors.
    pub fn receive(self, files: Result<Vec<InputFile>, String>) {
        match files {
            Ok(files) if self.form.takes_text(&files) => {}
            Ok(files) => self.take(files),
            Err(why) => self.reject(why),
        }
    }

    pub fn take(self, files: Vec<InputFile>) {
        self.form.is_busy.set(true);
        self.state.tell(Tone::Good, "Opening…");
        let is_example = untrack(|| self.state.is_untouched_example());
        self.state.spawn(self.place(Input { files: Arc::new(files), over: None, at_cursor: false, is_example }, None));
    }

    pub fn follow_up(
        self,
        EditorPaste { version, before, at_cursor, over_untouched_example: was_example }: EditorPaste,
    ) {
        let state = self.state;
        let (key, version, revision) = untrack(|| (state.key(), state.name(version), state.revision()));
        self.waiting.write_value().push(Paste { key, version, before, at_cursor, was_example, revision });
        if self.waiting.read_value().len() == 1 {
            state.spawn(async move {
                while let Some(paste) = self.waiting.with_value(|waiting| waiting.first().cloned()) {
                    let done = paste.revision;
                    self.place_paste(paste, None).await;
                    self.waiting.write_value().retain(|it| it.revision > done);
                }
            });
        }
    }

    fn revision(self) -> usize {
        untrack(|| self.state.revision())
    }

    /// `None` if the review changed in the meantime, and the answer may no longer hold.
    async fn ask(self, input: &Input, review: Review, choice: Option<Choice>) -> Option<Placement> {
        let (mut arrival, revision) = (Arrival::new(input.files.to_vec(), review), self.revision());
        (arrival.over, arrival.at_cursor) = (input.over, input.at_cursor);
        (arrival.is_example, arrival.choice) = (input.is_example, choice);
        let placement = self.state.ask(Request::Place(Box::new(arrival))).await.unwrap_or_else(|why| {
            // A paste is better left in its editor than taken out unread.
            let mut failure =
                Placement::new(if input.over.is_some() { Landing::AsPasted } else { Landing::Rejected }, "");
            failure.problems.push(Problem::error(format!("Skew couldn't work out what that is. {why}")));
            failure
        });
        (self.revision() == revision).then_some(placement)
    }

    async fn place(self, mut input: Input, choice: Option<Choice>) {
        let placement = loop {
            match self.ask(&input, self.state.peek(Review::clone), choice).await {
                Some(placement) => break placement,
                None => input.is_example = untrack(|| self.state.is_untouched_example()),
            }
        };
        self.carry_out(placement, input);
    }

    async fn place_paste(self, paste: Paste, choice: Option<Choice>) {
        let state = self.state;
        let (placement, input, later, before) = loop {
            let mut review = state.peek(Review::clone);
            // Pastes that followed this one before its answer came are not part of the review that it arrived in.
            let later = self.waiting.with_value(|waiting| {
                let later = waiting.iter().rev().filter(|it| it.revision > paste.revision && it.key == paste.key);
                later
                    .filter(|it| it.version != paste.version && it.at_cursor.is_none())
                    .filter_map(|it| it.take_from(&mut review))
                    .collect::<Vec<_>>()
            });
            let input = paste.take_from(&mut review).filter(|_| untrack(|| state.key()) == paste.key);
            let Some(input) = input else { return };
            if let Some(placement) = self.ask(&input, review.clone(), choice).await {
                break (placement, input, later, review);
            }
        };
        // What has been typed beside a paste at a cursor can't be told from it, so then it stays.
        let is_typed_beside = input.at_cursor && self.revision() != paste.revision;
        if is_typed_beside {
            return;
        }
        if placement.landing == Landing::AsPasted || placement.landing == Landing::Question && !input.at_cursor {
            return self.ask_about_paste(placement, paste);
        }
        // A document's subjects are parts of the two texts, which must stay if the list is closed with none picked.
        if matches!(&placement.landing, Landing::Subjects(opened) if opened.reviews.iter().all(|it| it.message.is_some()))
        {
            return self.carry_out(placement, input);
        }
        if self.revision() == paste.revision {
            state.retract();
        } else {
            state.edit(|review| *review = before);
        }
        self.waiting.write_value().retain(|it| it.revision <= paste.revision);
        self.carry_out(placement, input);
        for input in later.into_iter().rev() {
            self.place(Input { over: None, is_example: false, ..input }, None).await;
        }
    }

    /// The paste stays in its editor until the user picks another place for it.
    fn ask_about_paste(self, placement: Placement, paste: Paste) {
        let (state, is_question) = (self.state, placement.landing == Landing::Question);
        if placement.offers.is_empty() && placement.problems.is_empty() {
            return;
        }
        self.announce(&placement, is_question);
        for offer in placement.offers {
            let paste = paste.clone();
            state.offer(offer.label, move || state.spawn(self.place_paste(paste.clone(), Some(offer.choice))));
        }
        if is_question {
            state.offer("Undo the paste", move || state.edit(|review| drop(paste.take_from(review))));
        }
    }

    fn carry_out(self, mut placement: Placement, input: Input) {
        let (state, revision) = (self.state, self.revision());
        let landing = std::mem::replace(&mut placement.landing, Landing::AsPasted);
        let is_question = landing == Landing::Question;
        match landing {
            Landing::Rejected => {
                return self.reject(format!("{} {}", describe(&placement.problems), placement.message));
            }
            Landing::Subjects(opened) => {
                self.form.finish();
                state.notice.set(None);
                return self.subjects.show(*opened);
            }
            Landing::Edit { review, .. } if untrack(|| state.is_arriving()) => self.open(*review, None),
            Landing::Edit { review, version } => {
                state.edit(|ours| *ours = *review);
                state.select(version);
                self.focus_empty_version();
            }
            Landing::Open { review, block } => self.open(*review, block),
            _ => {}
        }
        self.form.finish();
        self.announce(&placement, is_question);
        let has_changed = self.revision() != revision;
        for offer in placement.offers {
            let input = input.clone();
            state.offer(offer.label, move || {
                if has_changed {
                    state.retract();
                }
                // A question stands through edits, which make an example the user's own.
                let is_example = input.is_example && untrack(|| state.is_untouched_example());
                state.spawn(self.place(Input { is_example, ..input.clone() }, Some(offer.choice)));
            });
        }
        if has_changed {
            state.offer("Undo", move || state.undo());
        }
    }

    fn open(self, review: Review, block: Option<Block>) {
        let state = self.state;
        state.replace(review, Origin::Own);
        self.focus_empty_version();
        if let Some(block) = block {
            let key = untrack(|| state.key());
            state.tab.set(Tab::Messages);
            state.spawn(
                async move { self.records.set(state.ask(Request::Records(block)).await.ok().map(|it| (key, it))) },
            );
        }
    }

    /// The next paste most likely belongs there.
    fn focus_empty_version(self) {
        if let Some(index) =
            self.state.peek(|review| review.versions.iter().position(|it| it.text.is_empty() && !it.registered))
        {
            self.state.focus_editor(index);
        }
    }

    fn announce(self, placement: &Placement, is_question: bool) {
        let tone = if is_question || !placement.problems.is_empty() { Tone::Warning } else { Tone::Good };
        self.state.tell(tone, format!("{} {}", placement.message, describe(&placement.problems)).trim());
        if is_question {
            self.state.keep_notice();
        }
    }

    fn reject(self, why: String) {
        self.form.is_busy.set(false);
        if self.form.is_open.get_untracked() {
            self.state.notice.set(None);
            self.form.error.set(why);
        } else {
            self.state.tell(Tone::Bad, why.trim());
        }
    }
}
