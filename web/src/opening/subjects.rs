//! An input's subjects, to pick from, each with its assessment. For a registry's export this is the audit table too.

use std::{cmp::Reverse, sync::Arc};

use leptos::{prelude::*, task::spawn_local_scoped_with_cancellation};
use serde::Deserialize;
use skew_model::{
    Assessment, AuditFlag, AuditFlagKind, AuditModes, Opened, Problem, Review, SubjectAudit, Tone,
    protocol::Request,
    text::{code, count},
};
use skew_page_logic::subjects::edited_documents;
use wasm_bindgen_futures::JsFuture;

use super::saving::Saving;
use crate::{
    state::{Origin, State},
    ui::{Chip, Dialog, Pager, Prose, Sentence, ShowMore, Table},
};

/// The table is sorted again after so many subjects.
const BATCH: usize = 25;
const WARNINGS_SHOWN: usize = 5;
/// Positions in [`SubjectAudit::COLUMNS`]. Owners and approved modes come from `skew.toml`, which the page never sees.
const AUDIT_COLUMNS: [usize; 4] = [2, 5, 6, 7];
const ASSESSMENT: &str = "Newest change";

#[derive(Clone, Copy)]
pub struct Subjects {
    /// Known after a reload, before the list itself is read from storage.
    pub count: RwSignal<usize>,
    state: State,
    saving: Option<Saving>,
    is_open: RwSignal<bool>,
    list: RwSignal<Option<Arc<Opened>>>,
    /// For the subjects that have been checked so far, in the list's order.
    results: RwSignal<Vec<Arc<Checked>>>,
}

struct Checked {
    assessment: Assessment,
    /// Only for an export.
    audit: Option<SubjectAudit>,
}

impl Checked {
    fn urgency(&self) -> u8 {
        let rank = |tone| match tone {
            Tone::Good => 1,
            Tone::Warning => 2,
            Tone::Bad => 3,
        };
        rank(self.assessment.status.tone()).max(self.audit.as_ref().map_or(0, |audit| rank(audit.tone())))
    }
}

impl Subjects {
    pub fn new(state: State, saving: Option<Saving>) -> Subjects {
        let count = RwSignal::new(saving.map_or(0, |saving| saving.reviews().subject_count()));
        let (is_open, list, results) = Default::default();
        Subjects { count, state, saving, is_open, list, results }
    }

    pub fn show(self, opened: Opened) {
        if let Some(saving) = self.saving {
            let json = serde_json::to_string(&opened).expect("reviews are plain data");
            saving.reviews().keep_subjects(&json, opened.reviews.len());
        }
        self.set(opened);
        self.is_open.set(true);
    }

    pub fn reopen(self) {
        let state = self.state;
        state.spawn(async move {
            let Some(list) = self.known_list().await else {
                self.count.set(0);
                return state.tell(Tone::Warning, "This browser no longer has that list. Open its file again.");
            };
            let Some(documents) = state.peek(|open| edited_documents(&list.reviews, open)) else {
                return self.is_open.set(true);
            };
            match state.ask::<Opened>(Request::Subjects(Box::new(documents))).await {
                Ok(mut opened) if opened.reviews.iter().all(|it| it.message.is_some()) => {
                    // The subject on screen keeps its services and answers.
                    let open = state.peek(Review::clone);
                    opened.reviews.iter_mut().filter(|it| it.message == open.message).for_each(|it| *it = open.clone());
                    self.show(opened);
                }
                Ok(_) => {
                    state.tell(Tone::Warning, "Skew finds no list of subjects in the edited document. Check its text.")
                }
                Err(why) => state.tell(Tone::Bad, why),
            }
        });
    }

    async fn known_list(self) -> Option<Arc<Opened>> {
        if self.list.read_untracked().is_none() {
            let json = JsFuture::from(self.saving?.reviews().subjects()).await.ok()?.as_string()?;
            self.set(serde_json::from_str(&json).ok()?);
        }
        self.list.get_untracked()
    }

    fn set(self, opened: Opened) {
        self.count.set(opened.reviews.len());
        self.results.set(Vec::new());
        self.list.set(Some(Arc::new(opened)));
    }

    /// One subject at a time, so that the review on screen is still answered in between.
    async fn check_the_rest(self, list: Arc<Opened>) {
        let done = self.results.read_untracked().len();
        for (index, review) in list.reviews.iter().enumerate().skip(done) {
            let checked = check(self.state, &list, review).await;
            self.results.write_untracked().push(Arc::new(checked));
            if index.is_multiple_of(BATCH) || index + 1 == list.reviews.len() {
                self.results.notify();
            }
        }
    }

    /// Shows the subject as the user left it, and perhaps one reader's findings on one writer's data.
    fn pick(self, index: usize, pair: Option<(usize, usize)>) {
        let Some(list) = self.list.get_untracked() else { return };
        let state = self.state;
        self.is_open.set(false);
        state.spawn(async move {
            let review = &list.reviews[index];
            match self.saving.map(Saving::reviews) {
                Some(saved) => {
                    _ = JsFuture::from(saved.open(&saved.subject_id(index), serde_json::to_string(review).ok())).await
                }
                None => state.replace(review.clone(), Origin::Own),
            }
            if state.peek(|shown| shown.versions == review.versions) {
                state.pick_pair(pair);
            } else {
                state.tell(Tone::Good, format!("Opened {} with your earlier edits.", code(name_of(review))));
            }
        });
    }
}

fn name_of(review: &Review) -> &str {
    review.subject.as_deref().unwrap_or("Untitled")
}

async fn check(state: State, list: &Opened, review: &Review) -> Checked {
    #[derive(Deserialize)]
    struct Assessed {
        assessment: Assessment,
    }

    let report = state.ask::<Assessed>(Request::Glance(Box::new(review.clone()))).await;
    let assessment = report.map_or_else(Assessment::invalid, |report| report.assessment);
    if !list.is_export {
        return Checked { assessment, audit: None };
    }
    let is_stated = review.subject.as_ref().is_some_and(|it| list.mode_known.contains(it));
    let modes = AuditModes { in_force: is_stated.then_some(review.mode), approved: None };
    let audit = state.ask::<SubjectAudit>(Request::Audit { review: Box::new(review.clone()), modes }).await;
    let mut audit = audit.unwrap_or_else(|why| SubjectAudit::unusable(review, modes, &[Problem::error(why)]));
    audit.flags.retain(|flag| flag.kind != AuditFlagKind::NoOwner);
    Checked { assessment, audit: Some(audit) }
}

#[component]
pub fn SubjectsDialog(subjects: Subjects) -> impl IntoView {
    view! {
        <Dialog title="Subjects" open=subjects.is_open wide=true>
            {move || subjects.list.get().map(|list| view! { <SubjectList subjects list /> })}
        </Dialog>
    }
}

#[component]
fn SubjectList(subjects: Subjects, list: Arc<Opened>) -> impl IntoView {
    spawn_local_scoped_with_cancellation(subjects.check_the_rest(list.clone()));
    let (pager, filter, total) = (Pager::new(50), RwSignal::new(String::new()), list.reviews.len());
    let warnings =
        list.problems.iter().take(WARNINGS_SHOWN).map(|it| view! { <Prose text=it.message.clone() class="aside" /> });
    let (warnings, understood) = (warnings.collect_view(), list.understood.clone());
    let audited = AUDIT_COLUMNS.iter().filter(|_| list.is_export).map(|&at| SubjectAudit::COLUMNS[at]);
    let columns: Vec<_> = ["Subject", ASSESSMENT, "Versions"].into_iter().chain(audited).map(String::from).collect();
    let has_mode = |review: &Review| review.subject.as_ref().is_some_and(|it| list.mode_known.contains(it));
    let assumed = list.reviews.iter().find(|review| !has_mode(review)).map(|review| review.mode);
    let assumption = assumed.map(|mode| format!("A subject with no stated mode is checked under {mode}."));
    let list = StoredValue::new(list);
    let matches = Memo::new(move |_| {
        let (list, results, wanted) = (list.read_value(), subjects.results.read(), filter.read().trim().to_lowercase());
        let mut indexes: Vec<_> =
            (0..total).filter(|&it| name_of(&list.reviews[it]).to_lowercase().contains(&wanted)).collect();
        indexes.sort_by_key(|&index| Reverse(results.get(index).map(|it| it.urgency())));
        indexes
    });
    let progress = Signal::derive(move || match total.saturating_sub(subjects.results.read().len()) {
        0 => String::new(),
        left => format!("{} left to check…", count(left, "subject")),
    });
    view! {
        <Prose text=format!("{understood} {}", assumption.unwrap_or_default()) />
        {warnings}
        <div class="subject-search">
            <label class="field">
                <span>"Find a subject"</span>
                <input type="text" spellcheck="false" on:input=move |event| filter.set(event_target_value(&event)) />
            </label>
            <span class="muted">{progress}</span>
        </div>
        <div class="subjects">
            <Table label="Subjects" columns>
                <For each=move || matches.get().into_iter().take(pager.shown()) key=|index| *index let:index>
                    <SubjectRow subjects list index />
                </For>
            </Table>
        </div>
        <Show when=move || matches.read().is_empty()><p class="muted">"No subject has that in its name."</p></Show>
        <ShowMore pager total=Signal::derive(move || matches.read().len()) />
    }
}

#[component]
fn SubjectRow(subjects: Subjects, list: StoredValue<Arc<Opened>>, index: usize) -> impl IntoView {
    let (name, versions) =
        list.with_value(|it| (name_of(&it.reviews[index]).to_owned(), it.reviews[index].versions.len()));
    let is_checked = Memo::new(move |_| index < subjects.results.read().len());
    let checked = move || is_checked.get().then(|| subjects.results.read_untracked().get(index).cloned()).flatten();
    let status = move || {
        let assessment = checked()?.assessment.clone();
        let (tone, label) = (assessment.status.tone(), assessment.label());
        Some(view! { <Chip tone=Some(tone)>{label}</Chip> })
    };
    let figures = move || {
        let cells = checked()?.audit.as_ref()?.cells();
        Some(AUDIT_COLUMNS.map(|at| view! { <td data-label=SubjectAudit::COLUMNS[at]>{cells[at].clone()}</td> }))
    };
    let notes = move || {
        let checked = checked()?;
        let summary = (checked.assessment.status.tone() != Tone::Good).then(|| checked.assessment.summary.clone());
        let flags = checked.audit.as_ref().map(|audit| audit.flags.clone()).unwrap_or_default();
        (summary.is_some() || !flags.is_empty()).then(|| {
            let flags = flags.into_iter().map(|flag| view! { <Flag subjects index flag /> }).collect_view();
            let summary = summary.map(|text| view! { <li><Sentence text /></li> });
            view! { <tr class="flags"><td colspan=3 + AUDIT_COLUMNS.len()><ul class="plain">{summary}{flags}</ul></td></tr> }
        })
    };
    view! {
        <tr>
            <td><button type="button" class="link strong" on:click=move |_| subjects.pick(index, None)>{name}</button></td>
            <td>{status}</td>
            <td data-label="Versions">{versions}</td>
            {figures}
        </tr>
        {notes}
    }
}

#[component]
fn Flag(subjects: Subjects, index: usize, flag: AuditFlag) -> impl IntoView {
    let show = flag.pair.map(|pair| {
        view! { <button type="button" class="link" on:click=move |_| subjects.pick(index, Some(pair))>"Show it"</button> }
    });
    view! {
        <li>
            <Chip tone=Some(flag.tone)>{if flag.tone == Tone::Bad { "problem" } else { "note" }}</Chip>
            " " <Sentence text=flag.message /> " " {show}
        </li>
    }
}
