//! One subject's report. Long lists keep their newest end, unless `all` is set.

use std::cmp::Reverse;

use anstyle::Style;
use skew_model::{ChangeClass, FormatId, Mode, Order, Plan, Report, Transition, Verdict, text};

use super::{evidence, matrix};
use crate::{
    screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, tone_style, wire_style},
    verdict::{Checked, Exit},
};

const TRANSITIONS_SHOWN: usize = 8;
const CHANGES_SHOWN: usize = 20;
const CONCERNS_SHOWN: usize = 6;

pub fn subject(checked: &Checked, pair: Option<(usize, usize)>, all: bool) -> Screen {
    let (mut screen, report) = (Screen::default(), &checked.report);
    let most = |usual| if all { usize::MAX } else { usual };
    if let Some(understood) = &checked.subject.understood {
        screen.line(DIM, understood);
    }
    if Exit::of(report) == Exit::Unusable {
        evidence::notices(&mut screen, checked, all);
        return headline(screen, report);
    }
    screen.line(DIM, about(checked));
    if let Some((engine, (reader, writer))) = checked.subject.engine().zip(pair) {
        let pair = engine.pair(reader, writer);
        screen.heading(&pair.summary);
        evidence::notices(&mut screen, checked, true);
        if let Some(example) = &pair.example {
            evidence::witness(screen.heading("A message that arrives"), example, all);
        }
        return headline(screen, report);
    }
    screen = headline(screen, report);
    screen.line(PLAIN, &report.headline.detail);
    records(&mut screen, checked);
    if !report.transitions.is_empty() {
        modes(&mut screen, report);
        transitions(&mut screen, report, most(TRANSITIONS_SHOWN));
    }
    who_breaks(&mut screen, report, checked.plan.as_ref(), most(CONCERNS_SHOWN));
    if report.versions.len() > 1 {
        matrix::draw(&mut screen, report, all);
    }
    for transition in report.transitions.iter().rev().take(most(1)).rev() {
        changes(&mut screen, checked, transition, most(CHANGES_SHOWN));
    }
    evidence::notices(&mut screen, checked, all);
    screen.gap();
    for note in &report.notes {
        screen.line(DIM, note);
    }
    // By now the top has scrolled away.
    if checked.notices.is_empty() { screen } else { headline(screen, report) }
}

fn about(checked: &Checked) -> String {
    let (review, report) = (&checked.subject.review, &checked.report);
    let registry = if report.format == FormatId::JsonSample { "no registry" } else { review.registry.label() };
    let versions = text::count(report.versions.len(), "version");
    let subject = review.subject.as_ref().map(|subject| format!("{subject}: ")).unwrap_or_default();
    format!("{subject}{}, {versions}, {}, {registry}", report.format.label(), report.mode)
}

fn headline(mut screen: Screen, report: &Report) -> Screen {
    let style = if report.headline.verdict == Verdict::Accepted { GOOD } else { BAD };
    screen.gap().put(style.bold(), &report.headline.registry);
    if !report.headline.wire.is_empty() {
        screen.put(PLAIN, " ").put(tone_style(report.headline.tone).bold(), &report.headline.wire);
    }
    screen.end();
    screen
}

fn answer(accepted: Option<bool>, words: [&str; 3]) -> (Style, String) {
    match accepted {
        Some(true) => (GOOD, words[0].into()),
        Some(false) => (BAD, words[1].into()),
        None => (WARNING, words[2].into()),
    }
}

fn modes(screen: &mut Screen, report: &Report) {
    let cell = |&mode: &Mode| {
        let (style, sign) = answer(report.modes[&mode], ["✓", "✗", "?"]);
        if mode == report.mode {
            (style.bold(), format!("{sign} {mode} (chosen)"))
        } else {
            (style, format!("{sign} {mode}"))
        }
    };
    let rows = [0, 1].map(|first| Mode::SEVEN[first..].iter().step_by(2).map(cell).collect());
    screen.heading("Modes").table("  ", &rows);
}

fn transitions(screen: &mut Screen, report: &Report, most: usize) {
    // The newest few, and then the newest of those that are not accepted.
    let mut shown: Vec<(usize, &Transition)> = report.transitions.iter().rev().enumerate().collect();
    shown.sort_by_key(|(age, transition)| (*age >= 3, transition.accepted == Some(true)));
    let hidden = shown.split_off(most.min(shown.len()));
    shown.sort_by_key(|(_, transition)| transition.to);
    screen.heading("Transitions");
    if !hidden.is_empty() {
        let refused = hidden.iter().filter(|(_, transition)| transition.accepted == Some(false)).count();
        screen.line(DIM, format!("  {} more, of which {refused} refused; --all shows them", hidden.len()));
    }
    let rows = shown.iter().map(|(_, transition)| {
        let order_style = if matches!(transition.order, Order::None | Order::Unknown) { WARNING } else { PLAIN };
        vec![
            (PLAIN, format!("{} → {}", report.versions[transition.from], report.versions[transition.to])),
            answer(transition.accepted, ["accepted", "refused", "no answer"]),
            (order_style, transition.order.label().into()),
            (DIM, transition.notes.join(" ")),
        ]
    });
    screen.table("  ", &rows.collect::<Vec<_>>());
    if let Some(newest) = report.transitions.last() {
        for sentence in [&newest.advice, &newest.rollback] {
            if !sentence.is_empty() && *sentence != report.headline.detail {
                screen.put(PLAIN, "  ").line(PLAIN, sentence);
            }
        }
    }
}

fn who_breaks(screen: &mut Screen, report: &Report, plan: Option<&Plan>, most: usize) {
    if let Some(plan) = plan {
        super::plan::outcomes(screen, &report.versions, plan);
        screen.line(DIM, "  `skew plan` gives the rollout.");
    } else if !report.concerns.is_empty() {
        screen.heading("Who breaks");
        for concern in report.concerns.iter().take(most) {
            screen.put(PLAIN, "  ").line(wire_style(concern.wire), &concern.message);
        }
        evidence::more(screen, report.concerns.len(), most);
    }
}

fn changes(screen: &mut Screen, checked: &Checked, transition: &Transition, most: usize) {
    let Some(engine) = checked.subject.engine() else { return };
    let mut changes = engine.changes(transition.from, transition.to);
    changes.sort_by_key(|change| Reverse(change.class));
    let names = &checked.report.versions;
    screen.heading(format!("Changes from {} to {}", names[transition.from], names[transition.to]));
    if changes.is_empty() {
        screen.line(PLAIN, "  None.");
    }
    for change in changes.iter().take(most) {
        let style = match change.class {
            ChangeClass::Safe => GOOD,
            ChangeClass::Risky => WARNING,
            ChangeClass::Breaking => BAD,
        };
        screen.put(style, format!("  {:10}", change.class.word())).put(PLAIN, &change.message);
        if !change.effect.is_empty() {
            screen.put(DIM, format!(" ({})", change.effect));
        }
        screen.end();
        if let Some(question) = &change.question {
            screen.line(PLAIN, format!("{:12}{question}", ""));
        }
    }
    evidence::more(screen, changes.len(), most);
}

fn records(screen: &mut Screen, checked: &Checked) {
    let Some((engine, block)) = checked.subject.engine().zip(checked.subject.block.as_ref()) else { return };
    screen.gap().line(BOLD, format!("First records of {}", checked.report.versions[block.version]));
    for record in engine.records(block).iter().take(3) {
        screen.line(PLAIN, format!("  {}", text::clip(&record.to_string(), evidence::VALUE_CHARACTERS)));
    }
}
