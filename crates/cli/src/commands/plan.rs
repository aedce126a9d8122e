//! `skew plan`.

use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use skew_engine::{Engine, Markup};
use skew_model::{Migration, Plan, Problem, Review};

use super::link;
use crate::{
    args::PlanArgs,
    checked::{Checked, Exit},
    input::Unusable,
    screen, terminal,
};

pub fn run(args: &PlanArgs) -> Result<Exit> {
    let mut subject = super::one_subject(&args.input)?;
    let answers = &mut subject.review.deployment;
    answers.old_consumers |= args.old_consumers;
    answers.old_producers |= args.old_producers;
    answers.replay |= args.replay;
    let answers = *answers;
    subject.load();
    let engine = subject.sound_engine()?;
    let mut plan = engine.plan();
    let report = subject.overview();
    let unsaid: Vec<_> = report
        .problems
        .iter()
        .filter(|it| !plan.problems.iter().any(|known| known.message == it.message))
        .cloned()
        .collect();
    plan.problems.splice(0..0, unsaid);
    if plan.problems.iter().any(Problem::is_error) {
        return Err(Unusable(plan.problems).into());
    }
    let is_below_gate = args.gate.fail_on.is_none_or(|threshold| plan.assessment.status < threshold);
    let exit = Exit::passed_if(plan.feasible && is_below_gate);
    if args.record {
        let now = || humantime::format_rfc3339(SystemTime::now()).to_string()[.."2000-01-01".len()].to_owned();
        let link = link::to(engine.review(), &args.playground, &args.input)?;
        screen::print_document(&engine.record(&args.date.clone().unwrap_or_else(now), &link, Markup::Markdown))?;
    } else if args.migrate {
        screen::print_json(&migrated(engine, plan.feasible)?)?;
        return Ok(Exit::Passed);
    } else if args.json {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            plan: &'a Plan,
            migration: Option<Migration>,
        }
        screen::print_json(&Whole { plan: &plan, migration: engine.migration() })?;
    } else {
        let (migration, advice) = (engine.migration(), engine.advice(answers));
        terminal::plan(&Checked::new(subject, report, None, None), &plan, migration.as_ref(), &advice, exit).print()?;
    }
    Ok(exit)
}

fn migrated(engine: &Engine, has_plan: bool) -> Result<Review> {
    let absent = if has_plan {
        "No migration is needed: the plan works as it is."
    } else {
        "Skew found no migration for this change."
    };
    let migration = engine.migration().context(absent)?;
    anyhow::ensure!(!migration.versions.is_empty(), "{}", migration.summary);
    let mut review = engine.review().clone();
    migration.apply(&mut review);
    Ok(review)
}
