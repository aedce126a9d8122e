//! What happens to the data, for any pair of graphs: the issues that findings are made from.
//!
//! An issue `fails` only once the validator has accepted its message for the writer and rejected it for the reader.
//! Past the limit on witnesses, a pair that already fails lists further issues on the solver's word.

pub mod messages;
mod refusals;
mod strict;
mod walk;

pub use refusals::with_refusals;
use serde_json::Value;
use skew_model::{Pair, Reading, Wire};

use crate::{
    base::{
        graph::Id,
        route::{self, Step},
    },
    schema::{Graph, ROOT},
    solve::{Claim, Doubt, Goal, Outcome, Solver},
    validator::validate_counting,
};

pub type Graphs<'a> = Pair<'a, Graph>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Type,
    Value,
    Bound,
    Text,
    Missing,
    Forbidden,
    Name,
    Items,
    NoBranch,
    Overlap,
    Condition,
    Other,
    Unproven,
    /// An optional property was added to an open object.
    OpenObject,
    /// Only the registry minds.
    Refused,
    /// The writer does not have a path that is needed.
    Absent,
    /// A strict reader does not know a property.
    Strange,
}

impl Cause {
    /// What it usually means when this keyword rejects a value.
    pub fn of(keyword: &str) -> Cause {
        match keyword {
            "type" => Cause::Type,
            "enum" | "const" => Cause::Value,
            "pattern" | "format" => Cause::Text,
            "required" => Cause::Missing,
            "false" => Cause::Forbidden,
            "propertyNames" => Cause::Name,
            "uniqueItems" | "contains" | "minContains" | "maxContains" => Cause::Items,
            "anyOf" | "oneOf" => Cause::NoBranch,
            "if" | "dependencies" | "dependentRequired" | "dependentSchemas" => Cause::Condition,
            word if ["min", "max", "exclusive", "multiple"].iter().any(|start| word.starts_with(start)) => Cause::Bound,
            _ => Cause::Other,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Issue {
    pub cause: Cause,
    pub wire: Wire,
    /// To the value at fault, or to where a missing one would be.
    pub route: Vec<Step>,
    pub keyword: &'static str,
    /// The reader's node that has the keyword.
    pub reader: Id,
    /// The writer's node for the same value as `reader`.
    pub writer: Option<Id>,
    /// The two sides' nodes for the object or array that holds that value.
    pub holders: Option<(Id, Option<Id>)>,
    /// The reader's node and keyword whose condition brings `keyword` into force.
    pub condition: Option<(Id, &'static str)>,
    pub message: Option<Value>,
    pub doubt: Option<Doubt>,
    /// The registry's name for it, if the registry refuses it.
    pub code: Option<String>,
}

impl Issue {
    fn new(cause: Cause, wire: Wire, route: Vec<Step>, keyword: &'static str, reader: Id) -> Issue {
        let (writer, holders, condition, message, doubt, code) = Default::default();
        Issue { cause, wire, route, keyword, reader, writer, holders, condition, message, doubt, code }
    }

    pub fn path(&self) -> String {
        route::path(&self.route)
    }

    /// The value at fault.
    pub fn value(&self) -> Option<&Value> {
        route::follow(&self.route, self.message.as_ref()?)
    }
}

fn solver<'a>(pair: &Graphs<'a>) -> Solver<'a> {
    Solver::new(pair.writer.schema, pair.reader.schema, pair.settings)
}

/// The validator's work comes out of the solver's steps, so that the two are bounded together.
fn is_valid(pair: &Graphs, solver: &Solver, schema: &Graph, message: &Value) -> Result<bool, Doubt> {
    let mut cost = 0;
    let outcome = validate_counting(schema, pair.settings.enforce_format, message, "", &mut cost);
    solver.charge(cost);
    outcome.map(|rejection| rejection.is_none())
}

/// A message that the validator accepts for the writer.
fn sendable(pair: &Graphs, solver: &Solver, goal: Goal) -> Outcome {
    let Some(message) = solver.find(&goal.with([Claim::writer(ROOT)]))? else { return Ok(None) };
    is_valid(pair, solver, pair.writer.schema, &message)?.then_some(Some(message)).ok_or(Doubt::Unconfirmed)
}

/// A message that the validator accepts for the writer and rejects for the reader.
fn breaking(pair: &Graphs, solver: &Solver, goal: Goal) -> Outcome {
    let Some(message) = sendable(pair, solver, goal)? else { return Ok(None) };
    (!is_valid(pair, solver, pair.reader.schema, &message)?).then_some(Some(message)).ok_or(Doubt::Unconfirmed)
}

/// The pair's own question, which both [`wire`] and [`issues`] start from, so that they agree.
fn any_breaking(pair: &Graphs, solver: &Solver) -> Outcome {
    let (written, read) = (pair.writer.source, pair.reader.source);
    if written.main() == read.main() && written.others().eq(read.others()) {
        return Ok(None);
    }
    breaking(pair, solver, Goal::of([!Claim::reader(ROOT)]))
}

fn rejections(pair: &Graphs, focus: &str) -> Vec<Issue> {
    let solver = solver(pair);
    let whole = any_breaking(pair, &solver);
    walk::issues(pair, solver, whole, focus)
}

/// The worst issue first.
pub fn issues(pair: &Graphs, reading: Reading) -> Vec<Issue> {
    let mut issues = match reading {
        Reading::Whole | Reading::Path("") => rejections(pair, ""),
        Reading::Strict => strict::issues(pair),
        Reading::Path(path) => {
            let mut issues = rejections(pair, path);
            issues.extend(absence(pair, path).filter(|_| issues.iter().all(|issue| issue.wire != Wire::Fails)));
            issues
        }
    };
    issues.sort_by_key(|issue| std::cmp::Reverse(issue.wire));
    issues
}

fn absence(pair: &Graphs, path: &str) -> Option<Issue> {
    let (route, nodes) =
        pair.reader.schema.find(ROOT, path).filter(|_| pair.writer.schema.find(ROOT, path).is_none())?;
    let parent = Goal::default().at(&route[..route.len() - 1]);
    let message = messages::example(pair, parent).or_else(|| messages::example(pair, Goal::default()));
    Some(Issue {
        message,
        ..Issue::new(Cause::Absent, Wire::Misreads, route, "", nodes.first().copied().unwrap_or(ROOT))
    })
}

pub fn wire(pair: &Graphs, reading: Reading) -> Wire {
    let worst = |issues: Vec<Issue>| issues.iter().map(|issue| issue.wire).max().unwrap_or_default();
    if reading != Reading::Whole {
        return worst(issues(pair, reading));
    }
    let solver = solver(pair);
    match any_breaking(pair, &solver) {
        Ok(found) => found.map_or(Wire::Safe, |_| Wire::Fails),
        // One hard place must not hide a plain break in another.
        doubt => worst(walk::issues(pair, solver, doubt, "")),
    }
}
