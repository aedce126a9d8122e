//! What happens to the data, for any pair of graphs: the issues that findings are made from.
//!
//! An issue `fails` only once the validator has accepted its message for the writer and rejected it for the reader.
//! Past the limit on witnesses, a pair that already fails lists further issues on the solver's word.

mod coverage;
pub mod messages;
mod places;
mod refusals;
mod renames;
mod strict;
mod walk;

pub use refusals::with_refusals;
pub use renames::Rename;
use serde_json::Value;
use skew_format_kit::findings::{Ranked, sort_worst_first};
use skew_model::{Pair, Reading, Settings, Wire};

use crate::{
    base::{
        Name,
        graph::Id,
        route::{self, Step},
    },
    schema::{Graph, Keyword, ROOT},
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
    RegistryOnly,
    /// The writer does not have a path that a consumer depends on.
    Absent,
    /// A strict reader does not know a property.
    UnknownProperty,
    /// The writer sends a value under a name that the reader has given up for another.
    Renamed,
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
    /// The registry's name for it, if the registry rejects it.
    pub code: Option<String>,
    pub rename: Option<Rename>,
}

impl Issue {
    fn new(cause: Cause, wire: Wire, route: Vec<Step>, keyword: &'static str, reader: Id) -> Issue {
        let (writer, holders, condition, message, doubt, code, rename) = Default::default();
        Issue { cause, wire, route, keyword, reader, writer, holders, condition, message, doubt, code, rename }
    }

    pub fn path(&self) -> String {
        route::path(&self.route)
    }

    /// Where the writer sends the value of a renamed property.
    pub fn old_route(&self) -> Option<&[Step]> {
        self.rename.as_ref().map(|rename| &rename.from[..])
    }

    /// The writer's name for a property that is renamed within its object.
    pub fn old_name(&self) -> Option<&Name> {
        let (last, parent) = self.old_route()?.split_last()?;
        last.name().filter(|_| Some(parent) == self.route.split_last().map(|it| it.1))
    }

    fn doubted(self, doubt: Doubt) -> Issue {
        Issue { cause: Cause::Unproven, wire: Wire::Unknown, doubt: Some(doubt), rename: None, ..self }
    }

    /// With the message that shows it. `None` if there is proved to be none.
    fn shown_by(self, outcome: Outcome) -> Option<Issue> {
        match outcome {
            Ok(message) => message.is_some().then_some(Issue { message, ..self }),
            Err(doubt) => Some(self.doubted(doubt)),
        }
    }

    /// The value at fault.
    pub fn value(&self) -> Option<&Value> {
        route::follow(&self.route, self.message.as_ref()?)
    }
}

impl Ranked for Issue {
    fn wire(&self) -> Wire {
        self.wire
    }

    fn is_rejected(&self) -> bool {
        self.code.is_some()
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

/// A message that the validator accepts for both.
fn readable(pair: &Graphs, solver: &Solver, goal: Goal) -> Outcome {
    let Some(message) = sendable(pair, solver, goal.with([Claim::reader(ROOT)]))? else { return Ok(None) };
    is_valid(pair, solver, pair.reader.schema, &message)?.then_some(Some(message)).ok_or(Doubt::Unconfirmed)
}

/// The pair's own question, which both [`wire`] and [`issues`] start from, so that they agree.
fn any_breaking(pair: &Graphs, solver: &Solver) -> Outcome {
    let (written, read) = (pair.writer.source, pair.reader.source);
    if written.main() == read.main() && written.others().eq(read.others()) {
        return Ok(None);
    }
    breaking(pair, solver, Goal::of([!Claim::reader(ROOT)]))
}

/// Whether it is proved that no message at all is valid.
pub fn accepts_nothing(schema: &Graph) -> bool {
    Solver::new(schema, schema, &Settings::default()).sending_undeclared().find(&Goal::of([Claim::writer(ROOT)]))
        == Ok(None)
}

/// The first inner schema whose bounds or listed values leave no value. Only those that are quick to solve are tried.
pub fn impossible_part(schema: &Graph) -> Option<Id> {
    let is_suspect = |&id: &Id| {
        let has = |is_wanted: fn(&Keyword) -> bool| schema[id].assertions().any(is_wanted);
        let is_plain = schema[id].children().is_empty() && !has(|it| it.word == "pattern");
        let is_bounded =
            has(|it| it.is_bound() && it.is_upper_bound()) && has(|it| it.is_bound() && !it.is_upper_bound());
        (is_bounded || has(|it| it.word == "enum") && has(|it| it.word != "enum")) && is_plain
    };
    let mut suspects = (ROOT + 1..schema.nodes.len()).filter(is_suspect).peekable();
    suspects.peek()?;
    let settings = Settings::default();
    let solver = Solver::new(schema, schema, &settings).sending_undeclared();
    suspects.find(|&id| solver.find(&Goal::of([Claim::writer(id)])) == Ok(None))
}

fn rejections(pair: &Graphs, focus: &str) -> Vec<Issue> {
    let solver = solver(pair);
    let whole = any_breaking(pair, &solver);
    walk::issues(pair, solver, whole, focus)
}

/// The worst issue first.
pub fn issues(pair: &Graphs, reading: Reading) -> Vec<Issue> {
    let mut issues = match reading {
        Reading::Whole => at_path(pair, ""),
        Reading::Strict => strict::issues(pair),
        Reading::Path(path) => at_path(pair, path),
    };
    sort_worst_first(&mut issues);
    issues
}

fn at_path(pair: &Graphs, path: &str) -> Vec<Issue> {
    let mut issues = rejections(pair, path);
    if !path.is_empty() && issues.iter().all(|issue| issue.wire != Wire::Fails) {
        issues.extend(absence(pair, path));
    }
    renames::add(pair, path, &mut issues);
    issues
}

fn absence(pair: &Graphs, path: &str) -> Option<Issue> {
    let (route, nodes) = pair.reader.schema.find(ROOT, path)?;
    let issue = Issue::new(Cause::Absent, Wire::Misreads, route, "", nodes.first().copied().unwrap_or(ROOT));
    if pair.writer.schema.find(ROOT, path).is_some() {
        let outcome = coverage::never_sent(pair, &solver(pair), &issue.route);
        return issue.shown_by(outcome);
    }
    let parent = Goal::default().at(&issue.route[..issue.route.len() - 1]);
    let message = messages::example(pair, parent).or_else(|| messages::example(pair, Goal::default()));
    Some(Issue { message, ..issue })
}

pub fn wire(pair: &Graphs, reading: Reading) -> Wire {
    let worst = |issues: Vec<Issue>| issues.iter().map(|issue| issue.wire).max().unwrap_or_default();
    if reading != Reading::Whole {
        return worst(issues(pair, reading));
    }
    let solver = solver(pair);
    let whole = any_breaking(pair, &solver);
    if matches!(whole, Ok(Some(_))) {
        return Wire::Fails;
    }
    // One hard place must not hide a plain break in another.
    let mut issues = walk::issues(pair, solver, whole, "");
    renames::add(pair, "", &mut issues);
    worst(issues)
}
