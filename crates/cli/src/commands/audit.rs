//! `skew audit`.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    panic::{self, AssertUnwindSafe},
    thread,
};

use anyhow::{Result, bail};
use serde::Serialize;
use skew_model::{AuditModes, Problem, Review, SubjectAudit, Tone, text};

use crate::{
    args::{AuditArgs, AuditOutput},
    checked::Exit,
    input::{Subject, Tree, open},
    output, parallel,
    progress::Progress,
    project::Project,
    screen, terminal,
};

#[derive(Serialize)]
pub struct Audit {
    pub summary: String,
    /// By name.
    pub subjects: Vec<SubjectAudit>,
    pub problems: Vec<Problem>,
}

pub fn run(args: &AuditArgs) -> Result<Exit> {
    let project = Project::find(args.config.as_deref())?;
    let files = match args.registry.connect(&args.settings)? {
        Some(registry) => registry.everything()?.into(),
        None if args.exports.is_empty() => open::read(&Tree::Working, &["-".into()])?,
        None => open::read(&Tree::Working, &args.exports)?,
    };
    let mut opened = open::reviews(&files, None)?;
    if opened.reviews.iter().any(|review| review.subject.is_none()) {
        bail!("This names no subjects, so it is not a registry's export. `skew audit --help` shows how to get one.");
    }
    let mode_known: BTreeSet<String> = mem::take(&mut opened.mode_known).into_iter().collect();
    let exported: BTreeSet<String> = opened.reviews.iter().filter_map(|review| review.subject.clone()).collect();
    let names = project.as_ref().map(|project| project.registered_names(&exported)).unwrap_or_default();
    // A table of the registry's own name sorts after one without `-value`, and so wins.
    let tables: BTreeMap<_, _> = names.iter().filter_map(|&(table, registered)| Some((registered?, table))).collect();
    let jobs = opened.reviews.into_iter().map(|mut review| {
        let name = review.subject.clone().unwrap_or_default();
        let in_force = Some(review.mode).filter(|_| mode_known.contains(&name)).or(args.settings.mode);
        let approved = project.as_ref().and_then(|project| project.describe(tables.get(&name)?, &mut review));
        args.settings.apply(&mut review);
        (review, AuditModes { in_force, approved })
    });
    let mut subjects = audit_all(jobs.collect())?;
    subjects.sort_by(|a, b| skew_intake::natural_order(&a.subject, &b.subject));

    let absent = text::list(names.iter().filter(|(_, registered)| registered.is_none()).map(|it| text::code(it.0)));
    if !absent.is_empty() {
        let source = if args.registry.url.is_some() { "the registry" } else { "this export" };
        opened.problems.push(Problem::warning(format!("In skew.toml but not in {source}: {absent}.")));
    }
    let status = Exit::passed_if(subjects.iter().all(|subject| subject.tone() != Tone::Bad));
    let audit = Audit { summary: summary(&subjects), subjects, problems: opened.problems };
    match if args.json { AuditOutput::Json } else { args.output } {
        AuditOutput::Human => terminal::audit(&audit).print(),
        AuditOutput::Json => screen::print_json(&audit),
        AuditOutput::Markdown => screen::print_document(&output::audit_markdown(&audit)),
    }?;
    Ok(status)
}

fn summary(subjects: &[SubjectAudit]) -> String {
    let count = |tone| subjects.iter().filter(|subject| subject.tone() == tone).count();
    let (bad, warned, good) = (count(Tone::Bad), count(Tone::Warning), count(Tone::Good));
    format!("{}: {bad} with errors, {warned} with only warnings, {good} clean.", text::count(subjects.len(), "subject"))
}

fn audit_all(jobs: Vec<(Review, AuditModes)>) -> Result<Vec<SubjectAudit>> {
    let progress = Progress::new("subjects", jobs.len());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    parallel::try_map(jobs, cores, |job| anyhow::Ok(audit_one(job)).inspect(|_| progress.advance(1)))
}

fn audit_one((review, modes): (Review, AuditModes)) -> SubjectAudit {
    let mut subject = Subject::new(review, Vec::new());
    let judge = || {
        subject.load();
        subject.engine().map(|engine| engine.audit(modes)).ok_or_else(|| subject.overview().problems)
    };
    // Even a fault of Skew's own must cost only the one subject.
    let crashed = |_| Err(vec![Problem::error("Skew crashed on it. Please report this.")]);
    let judged = panic::catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(crashed);
    judged.unwrap_or_else(|problems| SubjectAudit::unusable(&subject.review, modes, &problems))
}
