//! Runs all of the content in `web/assets/` through the real engines.

mod cases;
mod lessons;
mod practice;

use std::{fs, path::Path};

use serde::de::DeserializeOwned;
use skew_engine::Engine;
use skew_lessons::{Claims, Evidence, message_pair};
use skew_model::Review;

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

fn with_evidence<T>(review: &Review, claims: &Claims, read: impl FnOnce(Evidence) -> T) -> T {
    let engine = engine(review);
    let (report, plan) = (engine.report(), engine.plan());
    let message = message_pair(&report.versions, claims).map(|(reader, writer)| engine.pair(reader, writer));
    read(Evidence::new(&report, &plan, message.as_ref()))
}

/// A line for each claim that the engine does not bear out, and for each problem that it has with the review.
fn faults(name: &str, review: &Review, claims: &Claims) -> Vec<String> {
    let mut faults: Vec<_> = with_evidence(review, claims, |evidence| {
        let found = claims.iter().map(|(key, claimed)| (key, claimed, evidence.value_of(key)));
        let wrong = found.filter(|(_, claimed, found)| found.as_ref() != Some(claimed));
        wrong.map(|(key, claimed, found)| format!("{name}: `{key}` is {found:?}, not `{claimed}`")).collect()
    });
    let engine = engine(review);
    let errors = engine.report().problems.into_iter().chain(engine.plan().problems).filter(|it| it.is_error());
    faults.extend(errors.map(|it| format!("{name}: {}", it.message)));
    faults.extend(claims.is_empty().then(|| format!("{name} claims nothing")));
    faults
}

fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
