//! The rules, and the findings that issues become. Each family's file has its rules, their sentences and their fixes.

mod branches;
mod definitions;
mod objects;
mod readings;
mod registry;
mod renames;
mod samples;
mod scene;
mod types;
mod values;

use scene::{Scene, subject};
use skew_format_kit::check::{self, Catalogue};
use skew_model::{Finding, Reading, Remedy, Wire};

use crate::{
    analysis::{self, Cause, Graphs, Issue},
    base::route,
    edits::editor::Editor,
};

pub struct JsonRules;

impl check::Rules for JsonRules {
    /// The issues that it words.
    type Scope = Cause;
    type Scene<'a> = Scene<'a>;
    type Editor<'a> = Editor<'a>;
}

type Check = check::Check<JsonRules>;

pub static SCHEMAS: Catalogue<JsonRules> = Catalogue(&[
    types::CHECKS,
    values::CHECKS,
    objects::CHECKS,
    renames::CHECKS,
    branches::CHECKS,
    registry::CHECKS,
    readings::CHECKS,
]);
pub static SAMPLES: Catalogue<JsonRules> = Catalogue(&[samples::CHECKS]);

fn check_for(pair: &Graphs, issue: &Issue) -> &'static Check {
    let (catalogue, fallback) = match pair.reader.schema.inferred {
        true => (&SAMPLES, &samples::TYPE),
        false => (&SCHEMAS, &values::REJECTED),
    };
    catalogue.checks().find(|check| check.scope == issue.cause).unwrap_or(fallback)
}

pub fn findings(pair: &Graphs, issues: &[Issue]) -> Vec<Finding> {
    let is_all_safe = issues.iter().all(|issue| issue.wire == Wire::Safe);
    let finding = |issue| {
        let scene = Scene { pair, issue, reader: pair.reader.name, writer: pair.writer.name, is_all_safe };
        let (check, (reader_at, writer_at)) = (check_for(pair, issue), scene.spans());
        let guess = issue.old_route().filter(|_| issue.rename.as_ref().is_some_and(|it| it.is_guess));
        Finding {
            code: issue.code.clone(),
            refuses: issue.code.is_some(),
            reader_at: Some(pair.reader.locate(reader_at)),
            writer_at: writer_at.map(|span| pair.writer.locate(span)),
            guessed_from: guess.map(route::path),
            witness: scene.witness(),
            ..Finding::new(&check.rule, pair, issue.wire, issue.path(), (check.say)(&scene))
        }
    };
    issues.iter().map(finding).collect()
}

/// `whole` holds the pair's own issues. A finding may also come from another reading.
pub fn remedies(pair: &Graphs, finding: &Finding, whole: Vec<Issue>) -> Vec<Remedy> {
    let others = [Reading::Strict, Reading::Path(&finding.path)].into_iter().map(|it| analysis::issues(pair, it));
    for mut issues in [whole].into_iter().chain(others) {
        issues.retain(|issue| check_for(pair, issue).rule.id == finding.rule && issue.path() == finding.path);
        if let Some(first) = issues.first() {
            return check_for(pair, first).remedies(&Editor { pair, issues: &issues, subject: subject(&first.route) });
        }
    }
    Vec::new()
}
