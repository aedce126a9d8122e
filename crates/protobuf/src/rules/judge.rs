//! The order in which a pair of messages is put to the rules.

use skew_model::{Reading, Wire};

use super::{Issue, defaults, enums, lists, needs, numbers, oneofs, required, strict, types, unknown};
use crate::{
    schema::{Field, Kind},
    wire::{Link, Scope, between::Between, trial::Trials},
};

/// Puts one pair's messages to the rules.
pub(crate) struct Judge<'a> {
    pub(super) trials: &'a Trials,
    pub(super) enums: enums::Comparisons<'a>,
    between: Between,
    pub is_strict: bool,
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
        let replaced = unknown::built_in_replaced(link).filter(|_| mix_up.is_none());
        let news: Vec<Issue> = self.values(link).into_iter().filter(is_news).chain(replaced).collect();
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
