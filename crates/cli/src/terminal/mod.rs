//! Output for people.

mod audit;
mod evidence;
mod matrix;
mod plan;
mod report;
mod run;
mod snippet;
mod trial;

use skew_model::Problem;

pub use self::{
    audit::audit,
    plan::plan,
    report::{pair, subject},
    run::run,
    trial::{batch, trial},
};
use crate::screen::{BAD, PLAIN, Screen, WARNING};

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
