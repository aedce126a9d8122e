//! How many messages go wrong for each reader, by cause.

use std::sync::Arc;

use leptos::prelude::*;
use skew_model::{BatchCause, BatchMisfit, BatchReader, BatchReport, ReasonKind, Tone, Wire, text};

use crate::{
    findings::ExampleMessage,
    state::use_state,
    ui::{Disclosure, Look, Prose, Sentence, Sign},
};

const LINES_SHOWN: usize = 3;

#[component]
pub fn Progress(lines: usize, share: f64) -> impl IntoView {
    view! { <label class="stack muted">{format!("Read {} so far…", text::count(text::thousands(lines), "message"))} <progress value=share /></label> }
}

#[component]
pub fn ManyMessages(report: Arc<BatchReport>) -> impl IntoView {
    let BatchReport { summary, understood, messages, misfits, readers, .. } = BatchReport::clone(&report);
    // A faulty version or service keeps the messages from the listed consumers.
    let is_review_faulty = untrack(|| use_state().report())
        .is_some_and(|report| report.assessment.reasons.iter().any(|it| it.kind == ReasonKind::InvalidInput));
    let look = match readers.first().map_or(Wire::Safe, |worst| worst.wire) {
        Wire::Safe if messages == 0 || !misfits.is_empty() || is_review_faulty => Look::of_tone(Tone::Warning),
        worst => Look::of_wire(worst),
    };
    let readers = readers.into_iter().filter(|_| messages > 0).enumerate();
    view! {
        <div class="stack" role="status">
            <h3><Sign look /> " " <Sentence text=summary /></h3>
            {readers.map(|(index, reader)| view! { <Reader is_in_summary={index == 0 && reader.wire != Wire::Safe} reader /> }).collect_view()}
            {misfits.into_iter().map(|group| view! { <Prose class="warning" text=describe(&group) /> }).collect_view()}
            <Prose class="muted" text=understood />
        </div>
    }
}

#[component]
fn Reader(
    reader: BatchReader,
    /// Whether it is the worst, which the report's own summary is about.
    is_in_summary: bool,
) -> impl IntoView {
    let BatchReader { reader, wire, summary, causes, .. } = reader;
    let cause = |(index, cause): (usize, BatchCause)| {
        let BatchCause { path, count, lines, example: witness, writer, .. } = cause;
        let heading =
            format!("{}{} ({})", text::count(text::thousands(count), "message"), at(&path), numbered(&lines, count));
        let example = view! { <ExampleMessage witness reader writer /> };
        match is_in_summary && index == 0 {
            true => view! { <Prose text=heading /> {example} }.into_any(),
            false => view! { <Disclosure summary=heading.replace('`', "")>{example}</Disclosure> }.into_any(),
        }
    };
    view! {
        <div class="finding">
            {(!is_in_summary).then(|| view! { <h3><Sign look=Look::of_wire(wire) /> " " <Sentence text=summary /></h3> })}
            {causes.into_iter().enumerate().map(cause).collect_view()}
        </div>
    }
}

fn describe(BatchMisfit { misfit, count, lines, .. }: &BatchMisfit) -> String {
    format!("No version fits {}{}: {}", numbered(lines, *count), at(&misfit.path), misfit.reason)
}

fn at(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!(" at {}", text::code(path)) }
}

/// Such as "lines 3, 9, 12 and 40 more".
fn numbered(first: &[usize], count: usize) -> String {
    let shown = &first[..first.len().min(LINES_SHOWN)];
    let rest = (count > shown.len()).then(|| format!("{} more", text::thousands(count - shown.len())));
    format!(
        "{} {}",
        if count == 1 { "line" } else { "lines" },
        text::list(shown.iter().map(usize::to_string).chain(rest))
    )
}
