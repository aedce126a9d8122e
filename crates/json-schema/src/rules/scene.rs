//! What a rule's sentence is made of, and the places and the example message that go with it.

use skew_model::{
    Side, Span, Wire, Witness,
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
    validator::Formats,
};

/// An issue, with the words that sentences about it are made of.
pub struct Scene<'a> {
    pub pair: &'a Graphs<'a>,
    pub issue: &'a Issue,
    pub reader: &'a str,
    pub writer: &'a str,
    /// Whether no real message is harmed anywhere.
    pub is_all_safe: bool,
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

impl<'a> Scene<'a> {
    pub fn subject(&self) -> String {
        subject(&self.issue.route)
    }

    /// The object or array that holds the value.
    pub fn holder(&self) -> String {
        subject(&self.issue.route[..self.issue.route.len().saturating_sub(1)])
    }

    pub fn node(&self) -> &'a Node {
        &self.pair.reader.schema[self.issue.reader]
    }

    /// The writer's node with the same keyword.
    pub fn counterpart(&self) -> Option<Id> {
        self.pair.writer.schema.holder(self.issue.writer?, self.issue.keyword)
    }

    /// The keyword as each side has it: "`maxLength: 20`".
    pub fn keywords(&self) -> (String, Option<String>) {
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
    pub fn such_as(&self) -> String {
        self.issue.value().map(|value| format!(", such as {}", quoted(value))).unwrap_or_default()
    }

    pub fn spans(&self) -> (Span, Option<Span>) {
        let (issue, reader, writer) = (self.issue, self.pair.reader.schema, self.pair.writer.schema);
        let of_keyword =
            |node: &Node| node.keyword(issue.keyword).filter(|_| !reader.inferred).map_or(node.place(), |it| it.span);
        let of_name = |schema: &Graph, id: Id| {
            let found = schema.step(&schema.about([id]), issue.route.last()?)?;
            found.into_iter().find_map(|id| Some(schema[id].property.as_ref()?.1))
        };
        let names_a_property = matches!(issue.keyword, "required" | "properties")
            || (issue.cause == Cause::RegistryOnly && issue.keyword == "additionalProperties");
        match (issue.cause, issue.holders) {
            (Cause::Condition, _)
                if let Some(dependency) = issue
                    .condition
                    .and_then(|it| self.node().keyword(it.1))
                    .filter(|_| issue.keyword == "required") =>
            {
                (dependency.span, None)
            }
            (Cause::UnknownProperty, _) => (reader[issue.reader].place(), issue.writer.map(|id| writer[id].place())),
            (Cause::Forbidden, Some((holder, _))) if self.node().property.is_none() => {
                let closing = reader[holder].written.iter().find(|it| it.value == self.node().span);
                (closing.map_or(self.node().span, |it| it.span), issue.writer.map(|id| writer[id].place()))
            }
            _ if let Some(old_name) = issue.old_name() => {
                let old = issue.writer.and_then(|id| writer.step(&writer.about([id]), &Step::Name(old_name.clone())));
                let writer_at = old.and_then(|ids| Some(writer[*ids.first()?].place()));
                (of_name(reader, issue.reader).unwrap_or(of_keyword(self.node())), writer_at)
            }
            _ if names_a_property => (
                of_name(reader, issue.reader).unwrap_or(of_keyword(self.node())),
                issue.writer.and_then(|id| of_name(writer, id)),
            ),
            _ => (of_keyword(self.node()), self.counterpart().or(issue.writer).map(|id| of_keyword(&writer[id]))),
        }
    }

    /// Whether the reader gives the missing property a default.
    pub fn has_default(&self) -> bool {
        let reader = self.pair.reader.schema;
        let own = self.issue.route.last().and_then(|step| reader.step(&reader.about([self.issue.reader]), step));
        reader.about(own.unwrap_or_default()).iter().any(|&id| reader[id].default.is_some())
    }

    pub fn witness(&self) -> Option<Witness> {
        let (issue, message) = (self.issue, self.issue.message.clone()?);
        let witness = match issue.cause {
            Cause::UnknownProperty => {
                let name = code(issue.route.last()?.name()?);
                messages::rejected(message, route::pointer(&issue.route), format!("unknown property {name}"))
            }
            Cause::Absent | Cause::Renamed => messages::lost(self.pair, message, &issue.route, issue.old_route()),
            _ => messages::witness(self.pair, message, &issue.route),
        };
        Some(Witness { notes: Vec::from_iter(self.note()), ..witness })
    }

    fn note(&self) -> Option<String> {
        let (issue, writer) = (self.issue, self.pair.writer.schema);
        if issue.wire == Wire::Safe {
            let path = code(issue.path());
            return Some(format!("This message is valid for {}, although it doesn't declare {path}.", self.writer));
        }
        if issue.cause == Cause::Missing && self.has_default() {
            return Some("A consumer that fills in defaults before it validates would accept this message.".into());
        }
        let format = writer[writer.holder(issue.writer?, "format")?].format.as_ref()?;
        let format_text = code(format!("format: {format}"));
        (!Formats::default().accept(format, issue.value()?)).then(|| {
            format!(
                "This value doesn't match {format_text} in {}. If producers keep to it, set `enforce_format`.",
                self.writer
            )
        })
    }
}
