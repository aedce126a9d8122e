//! One subject's report: the assessment, the changes, and then the history as context.

use anstyle::Style;
use skew_model::{Assessment, Mode, Order, Report, Status, Transition, text};

use super::{
    evidence::{self, Detail, labelled},
    matrix,
};
use crate::{
    checked::{Checked, Exit},
    entries::{self, Entry},
    notice::{self, Level, Notice},
    screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, tone_style, wire_style},
};

const TRANSITIONS_SHOWN: usize = 8;

pub fn subject(checked: &Checked, all: bool) -> Screen {
    let (mut screen, report) = (Screen::default(), &checked.report);
    let detail = Detail { all, names_subjects: false };
    let entries = entries::of_subject(checked, all);
    if checked.status() == Some(Status::Invalid) && checked.exit == Exit::Unusable {
        screen.line(BAD.bold(), Status::Invalid.label());
        evidence::entries(&mut screen, &entries, detail);
        checked.subject.understood.iter().for_each(|understood| _ = screen.line(DIM, understood));
        return screen;
    }
    if checked.is_touched() {
        assessment(&mut screen, &report.assessment);
    } else {
        screen.line(BOLD, checked.summary());
    }
    let (changes, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.change.is_some());
    if let Some((from, to)) = report.assessment.from.zip(report.assessment.to).filter(|_| !changes.is_empty()) {
        screen.heading(format!("Changes from {} to {}", report.versions[from], report.versions[to]));
        evidence::entries(&mut screen, &changes, detail);
    }
    let (past, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|entry| entry.is_past);
    evidence::entries(&mut screen, &others, detail);
    if !past.is_empty() {
        evidence::entries(screen.heading("Earlier in the history"), &past, detail);
    }
    if let Some(plan) = checked.plan.as_ref().filter(|plan| !plan.outcomes.is_empty()) {
        super::plan::outcomes(&mut screen, &report.versions, plan);
        screen.line(DIM, "  Run `skew plan` for the rollout.");
    }
    records(&mut screen, checked);
    if !report.transitions.is_empty() {
        modes(&mut screen, report);
    }
    if report.transitions.len() > usize::from(!all) {
        transitions(&mut screen, report, detail.most(TRANSITIONS_SHOWN));
    }
    if all {
        whole_history(&mut screen, checked);
    }
    screen.gap();
    checked.subject.understood.iter().for_each(|understood| _ = screen.line(DIM, understood));
    screen.line(DIM, about(checked, all));
    result(&mut screen, checked);
    screen
}

pub fn assessment(screen: &mut Screen, assessment: &Assessment) {
    let style = tone_style(assessment.status.tone()).bold();
    screen.put(style, format!("{}.", assessment.label())).line(BOLD, format!(" {}", assessment.summary));
    let Assessment { registry, readers, order, .. } = assessment;
    for (label, statement) in [("registry", registry), ("readers", readers), ("order", order)] {
        statement.iter().for_each(|it| labelled(screen, label, tone_style(it.tone), &it.text));
    }
    assessment.libraries_differ.iter().for_each(|sentence| labelled(screen, "libraries", WARNING, sentence));
    assessment.caveats.iter().for_each(|caveat| labelled(screen, "note", PLAIN, caveat));
}

/// One reader against one writer's data.
pub fn pair(checked: &Checked, (reader, writer): (usize, usize), all: bool) -> Screen {
    let Some(engine) = checked.subject.engine().filter(|_| checked.exit != Exit::Unusable) else {
        return subject(checked, all);
    };
    let (mut screen, pair) = (Screen::default(), engine.pair(reader, writer));
    screen.line(BOLD, &pair.summary);
    let found = pair.findings.iter().map(|finding| {
        let level = if finding.refuses || finding.wire.can_read() != Some(true) { Level::Warning } else { Level::Note };
        Notice::of_finding(&checked.subject, level, finding)
    });
    let notices: Vec<_> = checked.notices.iter().filter(|it| it.rule == notice::INPUT).cloned().chain(found).collect();
    let entries: Vec<_> = notices.iter().map(|notice| Entry::of_notice(Some(checked), notice)).collect();
    evidence::entries(&mut screen, &entries, Detail { all, names_subjects: false });
    if let Some(example) = &pair.example {
        evidence::witness(screen.heading("A message that is read correctly"), example, all);
    }
    screen.gap().line(DIM, format!("The newest version: {}", checked.summary()));
    result(&mut screen, checked);
    screen
}

fn about(checked: &Checked, all: bool) -> String {
    let (review, report) = (&checked.subject.review, &checked.report);
    let registry = report.assessment.registry.as_ref().map_or("no registry", |_| review.registry.label());
    let versions = text::count(report.versions.len(), "version");
    let subject = review.subject.as_ref().map(|subject| format!("{subject}: ")).unwrap_or_default();
    let library = report.assessment.library.as_ref().map(|library| format!(" {library}")).unwrap_or_default();
    let more = if all { "" } else { " Add --all for the matrix and the bytes." };
    format!("{subject}{}, {versions}, {}, {registry}.{library}{more}", report.format.label(), report.mode)
}

/// Explains an exit code that the status alone would not lead one to expect.
fn result(screen: &mut Screen, checked: &Checked) {
    let status = checked.report.assessment.status;
    let setting = if checked.waivers.is_some() { "fail_on = \"unsafe\"" } else { "--fail-on unsafe" };
    match (checked.exit, checked.other_failure()) {
        (_, Some(cause)) => screen.line(BAD.bold(), format!("The check fails because {cause}.")),
        (Exit::Failed, _) if status < Status::Rejected => {
            screen.line(BAD.bold(), format!("The check fails because the status is `{status}`."))
        }
        (Exit::Passed, _) if checked.has_waiver() => screen.line(WARNING, "The check passes with a waiver."),
        (Exit::Passed, _) if checked.status() == Some(Status::Unsafe) => screen.line(
            WARNING.bold(),
            format!("The exit code is 0, because the mode accepts this change. To fail on it, use `{setting}`."),
        ),
        _ => screen,
    };
}

fn answer(accepted: Option<bool>, words: [&str; 3]) -> (Style, String) {
    match accepted {
        Some(true) => (PLAIN, words[0].into()),
        Some(false) => (BAD, words[1].into()),
        None => (WARNING, words[2].into()),
    }
}

fn modes(screen: &mut Screen, report: &Report) {
    screen.heading("Modes");
    for accepted in [Some(true), Some(false), None] {
        let modes: Vec<_> =
            Mode::SEVEN.into_iter().filter(|mode| report.modes[mode] == accepted).map(Mode::name).collect();
        let (style, word) = answer(accepted, ["accept", "reject", "no answer"]);
        if !modes.is_empty() {
            labelled(screen, &word, style, &modes.join(", "));
        }
    }
}

fn transitions(screen: &mut Screen, report: &Report, most: usize) {
    // The newest few, and then the newest of those that are not accepted.
    let mut shown: Vec<(usize, &Transition)> = report.transitions.iter().rev().enumerate().collect();
    shown.sort_by_key(|(age, transition)| (*age >= 3, transition.accepted == Some(true)));
    let hidden = shown.split_off(most.min(shown.len()));
    shown.sort_by_key(|(_, transition)| transition.to);
    screen.heading("History");
    if !hidden.is_empty() {
        let rejected = hidden.iter().filter(|(_, transition)| transition.accepted == Some(false)).count();
        screen.line(DIM, format!("  {} more, of which {rejected} rejected; --all shows them", hidden.len()));
    }
    let rows = shown.iter().map(|(_, transition)| {
        let order_style = match transition.order {
            Order::Any => GOOD,
            Order::None | Order::Unknown => WARNING,
            _ => PLAIN,
        };
        vec![
            (PLAIN, format!("{} → {}", report.versions[transition.from], report.versions[transition.to])),
            answer(transition.accepted, ["accepted", "rejected", "no answer"]),
            (order_style, transition.order.label().into()),
            (DIM, transition.notes.join(" ")),
        ]
    });
    screen.table("  ", &rows.collect::<Vec<_>>());
}

fn whole_history(screen: &mut Screen, checked: &Checked) {
    let (report, Some(engine)) = (&checked.report, checked.subject.engine()) else { return };
    report.transitions.last().iter().for_each(|newest| _ = screen.put(PLAIN, "  ").line(PLAIN, &newest.rollback));
    if !report.concerns.is_empty() {
        screen.heading("Who breaks");
        report.concerns.iter().for_each(|it| _ = screen.put(PLAIN, "  ").line(wire_style(it.wire), &it.message));
    }
    if report.versions.len() > 1 {
        matrix::draw(screen, report);
    }
    for Transition { from, to, .. } in report.transitions.iter().rev().skip(1) {
        screen.heading(format!("Changes from {} to {}", report.versions[*from], report.versions[*to]));
        engine.changes(*from, *to).iter().for_each(|change| labelled(screen, change.label(), PLAIN, &change.message));
    }
    screen.gap();
    report.notes.iter().for_each(|note| _ = screen.line(DIM, note));
}

fn records(screen: &mut Screen, checked: &Checked) {
    let Some((engine, block)) = checked.subject.engine().zip(checked.subject.block.as_ref()) else { return };
    screen.heading(format!("First records of {}", checked.report.versions[block.version]));
    for record in engine.records(block).iter().take(3) {
        screen.line(PLAIN, format!("  {}", text::clip(&record.to_string(), evidence::VALUE_CHARACTERS)));
    }
}
