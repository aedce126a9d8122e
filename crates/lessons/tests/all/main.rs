//! Runs all of the content in `web/assets/` through the real engines.

mod cases;
mod lessons;

use std::{fs, path::Path};

use serde::de::DeserializeOwned;
use skew_engine::Engine;
use skew_lessons::{Claims, fact};
use skew_model::{Action, Break, Plan, Review, Step};

/// The files of one folder, in the page's order.
fn content<T: DeserializeOwned>(folder: &str) -> Vec<T> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/assets").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path| toml::from_str(&fs::read_to_string(path).unwrap()).unwrap_or_else(|it| panic!("{path:?}: {it}"));
    paths.iter().map(read).collect()
}

fn engine(review: &Review) -> Engine {
    let mut review = review.clone();
    let prepared = skew_intake::prepare(&mut review);
    assert_eq!(prepared.problems, []);
    let mut engine = skew_formats::engine(prepared.engine, review.format);
    engine.load(review);
    engine
}

/// A line for each claim that the engine does not bear out, and for each problem that it has with the review.
fn faults(name: &str, review: &Review, claims: &Claims) -> Vec<String> {
    let engine = engine(review);
    let (report, plan) = (engine.report(), engine.plan());
    let wrong = claims.iter().filter_map(|(key, claimed)| {
        let found = fact(&report, key).map_or_else(|| plan_fact(&plan, key), str::to_owned);
        (found != *claimed).then(|| format!("{name}: `{key}` is `{found}`, not `{claimed}`"))
    });
    let errors = report.problems.iter().chain(&plan.problems).filter(|it| it.is_error());
    let silence = claims.is_empty().then(|| format!("{name} claims nothing"));
    wrong.chain(errors.map(|it| format!("{name}: {}", it.message))).chain(silence).collect()
}

fn plan_fact(plan: &Plan, key: &str) -> String {
    let names = |breaks: &[Break]| {
        let mut names: Vec<_> = breaks.iter().map(|it| it.service.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() { "nobody".into() } else { names.join(", ") }
    };
    let words = |Step { what, .. }: &Step| match what.action {
        Action::Deploy => Some(format!("{} {}", what.service.as_ref()?, what.version.as_ref()?)),
        Action::Wait => Some(format!("wait {}", what.days?)),
        Action::Drain => Some("drain".into()),
        Action::SetMode | Action::Register => None,
    };
    match key {
        "breaks" => names(&plan.breaks),
        "already_broken" => names(&plan.already_broken),
        "plan" | "waits" if !plan.feasible => "no plan".into(),
        "plan" => plan.steps.iter().filter_map(words).collect::<Vec<_>>().join(", "),
        "waits" => plan.steps.iter().filter_map(|it| it.what.days).sum::<u32>().to_string(),
        _ => panic!("`{key}` cannot be claimed"),
    }
}

fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
