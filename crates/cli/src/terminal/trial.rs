//! What readers get from the user's own messages.

use skew_model::{BatchReport, Problem, Trial, Wire, Witness, text};

use super::{evidence, loose_problem};
use crate::{
    input::Subject,
    screen::{BOLD, DIM, PLAIN, Screen, WARNING, wire_style},
};

const CAUSES_SHOWN: usize = 5;

fn at(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!(" at {}", text::code(path)) }
}

pub fn trial(subject: &Subject, writer: usize, trial: &Trial) -> Screen {
    let mut screen = Screen::default();
    let name = |version| subject.review.name_of(version);
    let is_understood = !trial.understood.is_empty();
    if is_understood {
        screen.line(DIM, &trial.understood);
    }
    if let Some(misfit) = &trial.misfit {
        let message = match is_understood {
            true => format!("The message does not fit {}{}: {}", name(writer), at(&misfit.path), misfit.reason),
            false => misfit.reason.clone(),
        };
        loose_problem(&mut screen, &Problem::error(message));
    }
    if let Some(first) = trial.reads.first() {
        screen.heading(format!("{} writes", name(writer)));
        evidence::written(&mut screen, &first.witness, usize::MAX);
    }
    for alike in trial.consumers.chunk_by(|a, b| (a.reader, &a.witness) == (b.reader, &b.witness)) {
        let (consumers, read) = (text::list(alike.iter().map(|it| text::code(&it.service))), &alike[0]);
        let heading = format!("{consumers}, on {}: ", name(read.reader));
        screen.gap().put(BOLD, heading).line(wire_style(read.wire), read.wire.word());
        evidence::outcome(&mut screen, &read.witness, usize::MAX);
    }
    for alike in trial.reads.chunk_by(|a, b| (&a.witness.read, &a.witness.error) == (&b.witness.read, &b.witness.error))
    {
        let readers = text::list(alike.iter().map(|read| name(read.reader)));
        screen.gap().put(BOLD, format!("{readers}: ")).line(wire_style(alike[0].wire), alike[0].wire.word());
        evidence::outcome(&mut screen, &alike[0].witness, usize::MAX);
    }
    screen
}

pub fn batch(report: &BatchReport) -> Screen {
    let mut screen = Screen::default();
    let worst = report.readers.first().map_or(Wire::Safe, |reader| reader.wire);
    let is_complete = report.messages > 0 && report.bad_lines == 0;
    let style = if worst == Wire::Safe && !is_complete { WARNING } else { wire_style(worst) };
    screen.line(style.bold(), &report.summary).line(DIM, &report.understood);
    for (index, reader) in report.readers.iter().enumerate().filter(|_| report.messages > 0) {
        // The summary is the worst reader's.
        if index > 0 || worst == Wire::Safe {
            screen.gap().line(wire_style(reader.wire), &reader.summary);
        }
        for cause in reader.causes.iter().take(CAUSES_SHOWN) {
            let heading = format!("  {}{}", text::count(text::thousands(cause.count), "message"), at(&cause.path));
            screen.gap().put(BOLD, heading).line(DIM, lines(&cause.lines, cause.count));
            let marks = cause.example.marks.iter().filter(|mark| mark.kind.wire() == cause.wire).cloned().collect();
            evidence::witness(&mut screen, &Witness { hex: None, marks, ..cause.example.clone() }, false);
        }
        if reader.causes.len() > CAUSES_SHOWN {
            screen.line(
                DIM,
                format!("  and {}; --json lists them", text::count(reader.causes.len() - CAUSES_SHOWN, "more cause")),
            );
        }
    }
    if !report.misfits.is_empty() {
        screen.heading("Input that fits no writer");
    }
    for group in &report.misfits {
        let heading = format!("  {}{}", text::count(text::thousands(group.count), "line"), at(&group.misfit.path));
        screen.put(WARNING, heading).put(DIM, lines(&group.lines, group.count));
        screen.line(PLAIN, format!(": {}", text::clip(&group.misfit.reason, evidence::VALUE_CHARACTERS)));
    }
    screen
}

/// Such as " (lines 3, 9, 12, …)".
fn lines(numbers: &[usize], count: usize) -> String {
    let shown: Vec<_> =
        numbers.iter().map(usize::to_string).chain((count > numbers.len()).then(|| "…".into())).collect();
    format!(" (line{} {})", if count == 1 { "" } else { "s" }, shown.join(", "))
}
