//! An input's subjects, to pick from. For a registry's export this is the audit table.

use std::sync::Arc;

use leptos::prelude::*;
use skew_model::{
    AuditFlag, AuditFlagKind, AuditModes, Opened, Problem, SubjectAudit, Tone, protocol::Request, text::count,
};

use super::Inbox;
use crate::legacy::{
    Pager, all, button, cell, chip, item, list, live, para, prose, row, sentence, table, text_field, tone_class,
};

/// The table is drawn again after so many subjects.
const BATCH: usize = 25;
/// Positions in [`SubjectAudit::COLUMNS`]. Owners and approved modes come from `skew.toml`, which the page never sees.
const COLUMNS: [usize; 6] = [0, 1, 2, 5, 6, 7];

/// Audits the subjects one at a time, so that the review on screen is still answered in between.
pub fn audit_next(inbox: Inbox, opened: Arc<Opened>) {
    let Some(review) = opened.reviews.get(inbox.audits.read_untracked().len()) else { return };
    let stated = review.subject.as_ref().is_some_and(|it| opened.mode_known.contains(it));
    let modes = AuditModes { in_force: stated.then_some(review.mode), approved: None };
    let request = Request::Audit { review: Box::new(review.clone()), modes };
    inbox.state.ask_then(request, move |answer: Result<SubjectAudit, String>| {
        if !inbox.subjects.read_untracked().as_ref().is_some_and(|it| Arc::ptr_eq(it, &opened)) {
            return;
        }
        let index = inbox.audits.read_untracked().len();
        let unusable = |why| SubjectAudit::unusable(&opened.reviews[index], modes, &[Problem::error(why)]);
        let mut audit = answer.unwrap_or_else(unusable);
        audit.flags.retain(|it| it.kind != AuditFlagKind::NoOwner);
        inbox.audits.write_untracked().push(audit);
        if index.is_multiple_of(BATCH) || index + 1 == opened.reviews.len() {
            inbox.audits.notify();
        }
        audit_next(inbox, opened);
    });
}

pub fn subjects(inbox: Inbox) -> AnyView {
    let (pager, filter) = (Pager::new(50), RwSignal::new(String::new()));
    let summary = live(move || {
        let opened = inbox.subjects.get()?;
        let left = opened.reviews.len() - inbox.audits.read().len();
        let progress =
            (opened.is_export && left > 0).then(|| para("muted", format!("{} to go…", count(left, "subject"))));
        let problems: Vec<_> = opened.problems.iter().take(5).map(|it| prose("aside", &it.message)).collect();
        Some(all![prose("", &opened.understood), problems, progress])
    });
    let rows = live(move || {
        let (opened, audits, filter) = (inbox.subjects.get()?, inbox.audits.read(), filter.read().to_ascii_lowercase());
        let mut indexes = Vec::new();
        for tone in [Some(Tone::Bad), Some(Tone::Warning), Some(Tone::Good), None] {
            let name = |index: usize| opened.reviews[index].subject.as_deref().unwrap_or_default().to_ascii_lowercase();
            let alike = (0..opened.reviews.len()).filter(|&index| audits.get(index).map(SubjectAudit::tone) == tone);
            indexes.extend(alike.filter(|&index| name(index).contains(&filter)));
        }
        let rows = indexes.iter().take(pager.shown()).map(|&index| subject(inbox, &opened, index, audits.get(index)));
        let columns = COLUMNS.map(|at| SubjectAudit::COLUMNS[at]);
        let columns = &columns[..if opened.is_export { COLUMNS.len() } else { 2 }];
        Some(all![table("Subjects", columns, rows.collect()), pager.more(indexes.len())])
    });
    all![summary, text_field("Find a subject", String::new(), move |text| filter.set(text)), rows]
}

fn subject(inbox: Inbox, opened: &Arc<Opened>, index: usize, audit: Option<&SubjectAudit>) -> AnyView {
    let opener = |pair: Option<(usize, usize)>| {
        let opened = opened.clone();
        move || {
            inbox.open(&opened, index);
            inbox.state.pick_pair(pair);
            inbox.picking.set(false);
        }
    };
    let review = &opened.reviews[index];
    let name = button(review.subject.as_deref().unwrap_or("Untitled"), opener(None)).class("link strong");
    let figures = match audit.map(SubjectAudit::cells) {
        Some(cells) => COLUMNS[1..].iter().map(|&at| cell("", cells[at].as_str())).collect(),
        None => vec![cell("", review.versions.len().to_string())],
    };
    let flag = |flag: &AuditFlag| {
        let label = chip(tone_class(flag.tone), if flag.tone == Tone::Bad { "problem" } else { "note" });
        let show = flag.pair.map(|pair| button("Show it", opener(Some(pair))).class("link"));
        item("", all![label, " ", sentence(&flag.message), " ", show])
    };
    let flags = audit.filter(|it| !it.flags.is_empty()).map(|audit| {
        let flags = list("plain", audit.flags.iter().map(flag).collect::<Vec<_>>());
        row("flags", view! { <td colspan=COLUMNS.len().to_string()>{flags}</td> }.into_any())
    });
    all![row("", all![cell("", name), figures]), flags]
}
