//! `skew plan`.

use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use skew_engine::{Engine, Markup};
use skew_model::{Answers, Migration, Plan, Problem, Review};

use super::link;
use crate::{args::PlanArgs, input::Unusable, screen, terminal, verdict::Exit};

pub fn run(args: &PlanArgs) -> Result<Exit> {
    let subject = super::one_subject(&args.input)?;
    let engine = subject.sound_engine()?;
    let mut plan = engine.plan();
    plan.problems.splice(0..0, subject.warnings.iter().cloned());
    if plan.problems.iter().any(Problem::is_error) {
        return Err(Unusable(plan.problems).into());
    }
    let answers = Answers { old_consumers: args.old_consumers, old_producers: args.old_producers, replay: args.replay };
    if args.record {
        let now = || humantime::format_rfc3339(SystemTime::now()).to_string()[.."2000-01-01".len()].to_owned();
        let link = link::to(engine.review(), &args.playground, &args.input)?;
        screen::print_document(&engine.record(&args.date.clone().unwrap_or_else(now), &link, Markup::Markdown))?;
    } else if args.migrate {
        screen::print_json(&migrated(engine)?)?;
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
        terminal::plan(&subject, &plan, engine.migration().as_ref(), &engine.advice(answers)).print()?;
    }
    let is_stopped = args.gate.fail_on.is_some_and(|threshold| plan.assessment.status >= threshold);
    Ok(Exit::passed_if(plan.feasible && !is_stopped))
}

fn migrated(engine: &Engine) -> Result<Review> {
    let migration = engine.migration().context("No migration is needed: a deploy order works as it is.")?;
    anyhow::ensure!(!migration.versions.is_empty(), "{}", migration.summary);
    let mut review = engine.review().clone();
    review.versions.splice(migration.replaces..=migration.replaces, migration.versions);
    Ok(review)
}
