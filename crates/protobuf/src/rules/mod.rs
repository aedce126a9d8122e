//! The rules, and the order in which a pair of messages is put to them.

/// A proto3 file with one message, `Order`, for a rule's example.
macro_rules! proto3 {
    ($($line:literal),*) => { concat!("syntax = \"proto3\";\n\nmessage Order {\n", $("  ", $line, "\n",)* "}\n") };
}

macro_rules! proto2 {
    ($($line:literal),*) => { concat!("syntax = \"proto2\";\n\nmessage Order {\n", $("  ", $line, "\n",)* "}\n") };
}

pub(crate) mod defaults;
pub(crate) mod enums;
pub(crate) mod json;
pub(crate) mod lists;
pub(crate) mod needs;
pub(crate) mod numbers;
pub(crate) mod oneofs;
pub(crate) mod refusals;
pub(crate) mod required;
pub(crate) mod strict;
pub(crate) mod types;
pub(crate) mod unknown;

use skew_model::{Reading, Rule, Span, Wire};

use crate::{
    data::Datum,
    schema::{Field, Kind},
    wire::{Link, Scope, between::Between, trial::Trials},
};

pub(crate) const ALL: &[&Rule] = &[
    &numbers::RENUMBERED,
    &numbers::REUSED,
    &numbers::NOT_RESERVED,
    &types::TRUNCATED,
    &types::SIGN_CHANGED,
    &types::REINTERPRETED,
    &types::WIRE_TYPE_CHANGED,
    &types::NOT_TEXT,
    &lists::TO_SINGULAR,
    &lists::TO_MAP,
    &enums::UNKNOWN_VALUE,
    &enums::RENUMBERED,
    &enums::REUSED,
    &oneofs::MERGED,
    &oneofs::UNKNOWN_CASE,
    &required::MISSING,
    &defaults::CHANGED,
    &json::FIELD_RENAMED,
    &json::VALUE_RENAMED,
    &json::TYPE_CHANGED,
    &strict::UNKNOWN,
    &needs::NEVER_WRITTEN,
    &unknown::MISSING_TYPE,
    &unknown::NOT_COMPARED,
    &refusals::PACKAGE,
    &refusals::MESSAGE_REMOVED,
    &refusals::TYPE_CHANGED,
    &refusals::LABEL_CHANGED,
    &refusals::REQUIRED_CHANGED,
    &refusals::ONEOF_CHANGED,
    &refusals::NUMBER_CHANGED,
];

/// What a witness must hold, in the message where the issue lies.
#[derive(Clone)]
pub(crate) enum Proof<'a> {
    /// Anything but this field.
    Without(Option<&'a Field>),
    /// Any values in these fields.
    Samples(Vec<&'a Field>),
    Values(&'a Field, Vec<Datum>),
}

/// A finding before it has words or a witness, which the matrix does without.
pub(crate) struct Issue<'a> {
    pub rule: &'static Rule,
    pub wire: Wire,
    pub reader: Option<&'a Field>,
    pub writer: Option<&'a Field>,
    pub proof: Proof<'a>,
    /// The reader's and the writer's place, if the cause does not lie at the fields.
    pub spans: [Span; 2],
    /// Makes the sentence from the path, which is already marked as code.
    pub say: Box<dyn Fn(&str) -> String + 'a>,
    /// Where other libraries differ.
    pub note: Option<&'static str>,
}

impl<'a> Issue<'a> {
    fn new(rule: &'static Rule, wire: Wire, say: impl Fn(&str) -> String + 'a) -> Self {
        Issue {
            rule,
            wire,
            reader: None,
            writer: None,
            proof: Proof::Without(None),
            spans: Default::default(),
            say: Box::new(say),
            note: None,
        }
    }

    /// An issue that any value of the writer's field shows.
    fn of_field(self, reader: Option<&'a Field>, writer: &'a Field) -> Self {
        Issue { reader, writer: Some(writer), proof: Proof::Samples(vec![writer]), ..self }
    }

    fn shown_by(self, link: Link<'a>, values: Vec<Datum>) -> Self {
        Issue { proof: Proof::Values(link.writer, values), ..self.of_field(Some(link.reader), link.writer) }
    }

    fn shown_by_absence(self, reader: &'a Field, writer: Option<&'a Field>) -> Self {
        Issue { reader: Some(reader), writer, proof: Proof::Without(writer), ..self }
    }

    fn noting(self, note: Option<&'static str>) -> Self {
        Issue { note, ..self }
    }
}

/// Puts one pair's messages to the rules.
pub(crate) struct Judge<'a> {
    trials: &'a Trials,
    enums: enums::Comparisons<'a>,
    between: Between,
    is_strict: bool,
}

impl<'a> Judge<'a> {
    pub fn new(trials: &'a Trials, reading: Reading) -> Self {
        Judge { trials, enums: Default::default(), between: Between::default(), is_strict: reading == Reading::Strict }
    }

    /// The issues of two messages' own fields. `via` holds them.
    pub fn message(&mut self, scope: Scope<'a>, via: Option<Link<'a>>) -> Vec<Issue<'a>> {
        let fields = scope.writer.fields.iter();
        if self.is_strict {
            return fields.filter_map(|writer| strict::check(scope, writer, self)).collect();
        }
        if scope.reader.signature == scope.writer.signature {
            let missing = fields.filter(|field| matches!(field.kind, Kind::Missing));
            return missing.filter_map(|field| unknown::missing_type(scope.link_from(field)?)).collect();
        }
        let mut issues = Vec::new();
        fields.for_each(|writer| self.field(scope, writer, &mut issues));
        issues.extend(scope.reader.fields.iter().filter_map(|reader| required::check(scope, reader)));
        issues.extend(scope.reader.oneofs.iter().filter_map(|oneof| oneofs::merged(scope, oneof, None)));
        issues.extend(via.and_then(|via| lists::extra_in_entry(scope, via)));
        issues
    }

    /// The issues of one field that a consumer needs.
    pub fn needed(&mut self, scope: Scope<'a>, reader: &'a Field) -> Vec<Issue<'a>> {
        let mut issues = Vec::new();
        let source = scope.link_to(reader).map(|link| link.writer);
        let namesake =
            scope.writer.named(&reader.name).filter(|it| source.is_none_or(|source| source.number != it.number));
        let predecessor = scope.writer.field(reader.number).filter(|_| source.is_none() && namesake.is_none());
        for writer in [source, namesake, predecessor].into_iter().flatten() {
            self.field(scope, writer, &mut issues);
        }
        issues.retain(|issue| issue.reader.is_some_and(|it| it.number == reader.number));
        issues.extend(required::check(scope, reader));
        issues.extend(scope.reader.oneof_of(reader).and_then(|oneof| oneofs::merged(scope, oneof, Some(reader))));
        if !issues.iter().any(|issue| issue.wire.breaks()) {
            issues.extend(needs::check(scope, reader, &self.between));
        }
        issues
    }

    fn field(&mut self, scope: Scope<'a>, writer: &'a Field, issues: &mut Vec<Issue<'a>>) {
        let mix_up = scope.mix_up(writer, &self.between);
        let mut mixed_up = mix_up.and_then(|mix_up| numbers::mixed_up(scope, writer, mix_up));
        let Some(link) = scope.link_from(writer) else {
            if mix_up.is_none() {
                issues.extend(oneofs::unknown_case(scope, writer).or_else(|| numbers::not_reserved(scope, writer)));
            }
            return issues.extend(mixed_up);
        };
        // Of a field that is read as another, only an error is further news.
        let is_news = |issue: &Issue| mix_up.is_none() || matches!(issue.wire, Wire::Fails | Wire::Unknown);
        let news: Vec<Issue> = self.values(link).into_iter().filter(is_news).collect();
        if let Some((issue, failure)) = mixed_up.as_mut().zip(news.iter().find(|it| it.wire == Wire::Fails)) {
            (issue.wire, issue.proof) = (Wire::Fails, failure.proof.clone());
        }
        issues.extend(mixed_up.into_iter().chain(news));
    }

    fn values(&mut self, link: Link<'a>) -> Vec<Issue<'a>> {
        if let Some(issue) = unknown::missing_type(link) {
            return vec![issue];
        }
        if link.reader.signature == link.writer.signature {
            return Vec::new();
        }
        let mut issues = if lists::hides_values(link) {
            Vec::new()
        } else if enums::applies(link) {
            self.enums.check(link)
        } else {
            types::check(link, self.trials).into_iter().collect()
        };
        if !issues.iter().any(|issue| issue.wire.breaks()) {
            issues.extend(lists::check(link).or_else(|| defaults::check(link)));
        }
        issues
    }
}
