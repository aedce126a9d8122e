//! The rules, and the findings that issues become. Each family's file has its rules and their sentences.

mod branches;
mod objects;
mod readings;
mod registry;
pub mod samples;
mod values;

use skew_model::{
    Finding, Mark, MarkKind, Rule, Side, Span, Wire, Witness,
    text::{clip, code},
};

use crate::{
    analysis::{Cause, Graphs, Issue, messages},
    base::{
        graph::Id,
        route::{self, Step},
        values::quoted,
    },
    schema::{Graph, Node},
};

type Sentence = fn(&Told) -> String;

const TABLE: &[(Cause, &Rule, Sentence)] = &[
    (Cause::Type, &values::TYPE, values::wrong_type),
    (Cause::Value, &values::ENUM, values::unknown_value),
    (Cause::Bound, &values::BOUND, values::out_of_bounds),
    (Cause::Text, &values::TEXT, values::wrong_text),
    (Cause::Items, &values::ITEMS, values::wrong_items),
    (Cause::Other, &values::REJECTED, values::rejected),
    (Cause::Missing, &objects::MISSING, objects::missing),
    (Cause::Forbidden, &objects::FORBIDDEN, objects::forbidden),
    (Cause::Name, &objects::NAME, objects::wrong_name),
    (Cause::NoBranch, &branches::NO_BRANCH, branches::no_branch),
    (Cause::Overlap, &branches::OVERLAP, branches::overlap),
    (Cause::Condition, &branches::CONDITION, branches::condition),
    (Cause::OpenObject, &registry::OPEN_OBJECT, registry::open_object),
    (Cause::Refused, &registry::REFUSED, registry::refused),
    (Cause::Unproven, &readings::UNPROVEN, readings::unproven),
    (Cause::Absent, &readings::ABSENT, readings::absent),
    (Cause::Strange, &readings::STRANGE, readings::strange),
];

pub fn all() -> Vec<&'static Rule> {
    TABLE.iter().map(|row| row.1).collect()
}

fn row(cause: Cause) -> (Cause, &'static Rule, Sentence) {
    TABLE.iter().copied().find(|row| row.0 == cause).unwrap_or((cause, &values::REJECTED, values::rejected))
}

pub fn rule_of(pair: &Graphs, issue: &Issue) -> &'static Rule {
    if pair.reader.schema.inferred { samples::rule(issue.cause) } else { row(issue.cause).1 }
}

/// An issue, with the words that sentences about it are made of.
pub struct Told<'a> {
    pair: &'a Graphs<'a>,
    issue: &'a Issue,
    reader: &'a str,
    writer: &'a str,
    /// Whether the wire has an issue anywhere.
    troubled: bool,
}

/// "`lines`", "an item of `lines`" or "the message".
pub fn subject(route: &[Step]) -> String {
    let named = match route::path(route) {
        path if path.is_empty() => "the message".into(),
        path => code(clip(&path, 200)),
    };
    match route.last() {
        Some(Step::Index(_)) => format!("an item of {named}"),
        Some(Step::Key(_)) => format!("a value of {named}"),
        _ => named,
    }
}

impl<'a> Told<'a> {
    fn subject(&self) -> String {
        subject(&self.issue.route)
    }

    /// The object or array that holds the value.
    fn holder(&self) -> String {
        subject(&self.issue.route[..self.issue.route.len().saturating_sub(1)])
    }

    fn node(&self) -> &'a Node {
        &self.pair.reader.schema[self.issue.reader]
    }

    /// The writer's node with the same keyword.
    fn counterpart(&self) -> Option<Id> {
        self.pair.writer.schema.holder(self.issue.writer?, self.issue.keyword)
    }

    /// The keyword as each side has it: "`maxLength: 20`".
    fn keywords(&self) -> (String, Option<String>) {
        let word = self.issue.keyword;
        let spelled = |side: Side<Graph>, id: Id| {
            let node = &side.schema[id];
            let written = node.keyword(word)?;
            let value = side.source.slice(written.value).split_whitespace().collect::<Vec<_>>().join(" ");
            Some(code(format!("{}: {}", node.bound_word(written.keyword), clip(&value, 60))))
        };
        let reader = spelled(self.pair.reader, self.issue.reader).unwrap_or_else(|| code(word));
        (reader, self.counterpart().and_then(|id| spelled(self.pair.writer, id)))
    }

    /// ", such as `12`", if there is a value to show.
    fn such_as(&self) -> String {
        self.issue.value().map(|value| format!(", such as {}", quoted(value))).unwrap_or_default()
    }

    fn spans(&self) -> (Span, Option<Span>) {
        let (issue, reader, writer) = (self.issue, self.pair.reader.schema, self.pair.writer.schema);
        let of_keyword =
            |node: &Node| node.keyword(issue.keyword).filter(|_| !reader.inferred).map_or(node.place(), |it| it.span);
        let of_name = |schema: &Graph, id: Id| {
            let found = schema.step(&schema.about([id]), issue.route.last()?)?;
            found.into_iter().find_map(|id| Some(schema[id].property.as_ref()?.1))
        };
        let names_a_property = matches!(issue.keyword, "required" | "properties")
            || (issue.cause == Cause::Refused && issue.keyword == "additionalProperties");
        match (issue.cause, issue.holders) {
            (Cause::Condition, _)
                if let Some(dependency) = issue
                    .condition
                    .and_then(|it| self.node().keyword(it.1))
                    .filter(|_| issue.keyword == "required") =>
            {
                (dependency.span, None)
            }
            (Cause::Strange, _) => (reader[issue.reader].place(), issue.writer.map(|id| writer[id].place())),
            (Cause::Forbidden, Some((holder, _))) if self.node().property.is_none() => {
                let closing = reader[holder].written.iter().find(|it| it.value == self.node().span);
                (closing.map_or(self.node().span, |it| it.span), issue.writer.map(|id| writer[id].place()))
            }
            _ if names_a_property => (
                of_name(reader, issue.reader).unwrap_or(of_keyword(self.node())),
                issue.writer.and_then(|id| of_name(writer, id)),
            ),
            _ => (of_keyword(self.node()), self.counterpart().or(issue.writer).map(|id| of_keyword(&writer[id]))),
        }
    }

    fn witness(&self) -> Option<Witness> {
        let (issue, message) = (self.issue, self.issue.message.clone()?);
        let path = code(issue.path());
        if issue.cause == Cause::Strange {
            return Some(messages::rejected(message, route::pointer(&issue.route), format!("unknown property {path}")));
        }
        let mut witness = messages::witness(self.pair, message, &issue.route);
        if issue.cause == Cause::Absent {
            let text = format!("{path} never arrives");
            witness.marks.retain(|mark| !mark.text.starts_with(&path));
            witness.marks.insert(0, Mark { kind: MarkKind::Lost, written: None, read: None, text });
        } else if issue.wire == Wire::Safe {
            witness.notes.push(format!("{} allows this message, but does not declare {path}.", self.writer));
        } else if issue.cause == Cause::Missing && objects::has_default(self) {
            witness.notes.push("A reader that fills in defaults before it validates would accept this message.".into());
        }
        Some(witness)
    }
}

pub fn findings(pair: &Graphs, issues: &[Issue]) -> Vec<Finding> {
    let troubled = issues.iter().any(|issue| issue.wire != Wire::Safe);
    let finding = |issue| {
        let told = Told { pair, issue, reader: pair.reader.name, writer: pair.writer.name, troubled };
        let (reader_at, writer_at) = told.spans();
        Finding {
            code: issue.code.clone(),
            refuses: issue.code.is_some(),
            reader_at: Some(pair.reader.locate(reader_at)),
            writer_at: writer_at.map(|span| pair.writer.locate(span)),
            witness: told.witness(),
            ..Finding::new(rule_of(pair, issue), pair, issue.wire, issue.path(), row(issue.cause).2(&told))
        }
    };
    issues.iter().map(finding).collect()
}
