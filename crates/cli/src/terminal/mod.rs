//! Output for people.

mod audit;
mod evidence;
mod matrix;
mod plan;
mod report;
mod run;
mod snippet;

use skew_model::{Problem, Trial, text};

pub use self::{
    audit::audit,
    plan::plan,
    report::{pair, subject},
    run::run,
};
use crate::{
    input::Subject,
    screen::{BAD, BOLD, DIM, PLAIN, Screen, WARNING, wire_style},
};

/// A problem whose text is not at hand.
pub fn loose_problem(screen: &mut Screen, problem: &Problem) {
    let (style, word) = if problem.is_error() { (BAD, "error") } else { (WARNING, "warning") };
    let file = problem.file.as_ref().filter(|file| !problem.message.contains(*file));
    let place = match (file, problem.location()) {
        (Some(file), Some(at)) => format!("{file}:{}:{}: ", at.line, at.column),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    };
    screen.put(style.bold(), word).line(PLAIN, format!(": {place}{}", problem.message));
}

pub fn trial(subject: &Subject, writer: usize, trial: &Trial) -> Screen {
    let mut screen = Screen::default();
    let name = |version| subject.review.name_of(version);
    screen.line(DIM, &trial.understood);
    if let Some(misfit) = &trial.misfit {
        let at = if misfit.path.is_empty() { String::new() } else { format!(" at {}", text::code(&misfit.path)) };
        let message = format!("The message does not fit {}{at}: {}", name(writer), misfit.reason);
        loose_problem(&mut screen, &Problem::error(message));
    }
    if let Some(first) = trial.reads.first() {
        screen.heading(format!("{} writes", name(writer)));
        evidence::written(&mut screen, &first.witness, usize::MAX);
    }
    for alike in trial.reads.chunk_by(|a, b| (&a.witness.read, &a.witness.error) == (&b.witness.read, &b.witness.error))
    {
        let readers = text::list(alike.iter().map(|read| name(read.reader)));
        screen.gap().put(BOLD, format!("{readers}: ")).line(wire_style(alike[0].wire), alike[0].wire.word());
        evidence::outcome(&mut screen, &alike[0].witness, usize::MAX);
    }
    screen
}
