//! Output for programs, and for pages other than the terminal.

mod comment;
mod github;
mod junit;
mod table;

use serde::Serialize;
use skew_model::{Assessment, Plan, Problem, Report, Review};

pub use self::{comment::comment, github::github, junit::junit, table::audit_markdown};
use crate::{answers, checked::Exit, entries::Entry, notice::Notice, run::Run, screen::clean};

/// Past this many characters, chat tools and comments may cut a link short.
pub const LONG_LINK: usize = 4000;

pub fn link(playground: &str, review: &Review) -> String {
    format!("{playground}#review={}", skew_intake::link::encode(review))
}

/// An entry as plain lines. Each but the first starts with a word of Skew's own.
fn paragraph(entry: &Entry, with_fix: bool) -> String {
    const NAMES_SHOWN: usize = 25;
    let mut lines = vec![entry.title.to_owned()];
    let mut add = |heading: &str, text: &str| lines.push(format!("{heading}: {text}"));
    entry.consequence.iter().for_each(|consequence| add("effect", consequence));
    entry.example().iter().for_each(|example| add("example", example));
    entry.audience(entry.reach.len() > 1, NAMES_SHOWN).iter().for_each(|(heading, names)| add(heading, names));
    entry.waiver.iter().for_each(|reason| add("waiver", reason));
    if with_fix && let Some(fix) = entry.fixes(1).first() {
        add("fix", &format!("{}. {}", fix.title, fix.caution.as_deref().unwrap_or(&fix.effect)));
    }
    entry.question.iter().for_each(|question| add("question", question));
    for (checked, answer) in entry.answers.iter().filter_map(|answer| Some((entry.checked?, answer))) {
        let (line, destination) = (answers::line(checked, answer), answers::destination(checked, answer));
        line.iter().for_each(|line| add("answer", &format!("{}: add {line} {destination}", answer.label)));
    }
    lines.iter().map(|line| clean(line)).collect::<Vec<_>>().join("\n")
}

#[derive(Serialize)]
struct RunJson<'a> {
    /// That of the subject whose change is worst.
    assessment: Assessment,
    /// False if no subject has a new version or is gone.
    changed: bool,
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
    /// False if it is as it was at the revision that it is compared with.
    changed: bool,
    summary: String,
    notices: &'a [Notice],
    report: &'a Report,
    plan: &'a Option<Plan>,
}

pub fn json(run: &Run) -> impl Serialize {
    let subjects = run.subjects.iter().map(|checked| SubjectJson {
        subject: checked.subject.name(),
        status: checked.exit,
        changed: checked.is_touched(),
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
        assessment: run.assessment(),
        changed: run.has_change(),
        status: run.exit(),
        summary: run.summary(),
        subjects: subjects.collect(),
        notices: &run.notices,
        problems: problems.collect(),
    }
}
