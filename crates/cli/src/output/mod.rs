//! Output for programs, and for pages other than the terminal.

mod github;
mod junit;
mod markdown;

use serde::Serialize;
use skew_model::{Plan, Problem, Report, Review};

pub use self::{
    github::github,
    junit::junit,
    markdown::{audit_markdown, markdown},
};
use crate::{
    notice::Notice,
    verdict::{Exit, Run},
};

/// Past this many characters, chat tools and comments may cut a link short.
pub const LONG_LINK: usize = 4000;

pub fn link(playground: &str, review: &Review) -> String {
    format!("{playground}#review={}", skew_intake::link::encode(review))
}

#[derive(Serialize)]
struct RunJson<'a> {
    status: Exit,
    summary: String,
    subjects: Vec<SubjectJson<'a>>,
    notices: &'a [Notice],
    /// Every subject's, so that exit code 2 always comes with `problems`.
    problems: Vec<&'a Problem>,
}

#[derive(Serialize)]
struct SubjectJson<'a> {
    subject: String,
    status: Exit,
    summary: String,
    notices: &'a [Notice],
    report: &'a Report,
    plan: &'a Option<Plan>,
}

pub fn json(run: &Run) -> impl Serialize {
    let subjects = run.subjects.iter().map(|checked| SubjectJson {
        subject: checked.subject.name(),
        status: checked.status,
        summary: checked.summary(),
        notices: &checked.notices,
        report: &checked.report,
        plan: &checked.plan,
    });
    let problems = run
        .subjects
        .iter()
        .flat_map(|it| it.report.problems.iter().chain(it.plan.iter().flat_map(|plan| &plan.problems)));
    RunJson {
        status: run.status(),
        summary: run.summary(),
        subjects: subjects.collect(),
        notices: &run.notices,
        problems: problems.collect(),
    }
}
