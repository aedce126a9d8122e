//! A oneof holds one member at a time.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Issue, Proof};
use crate::{
    data::encode::WireType,
    schema::{Field, Oneof},
    wire::{Link, Scope},
};

pub(crate) const MERGED: Rule = Rule {
    id: "protobuf/oneof-drops-field",
    explanation: "The writer can set both fields, and the reader has them in one oneof, which keeps only the last.",
    remedy: "Keep the fields apart. Only one existing field can safely move into a new oneof.",
    example: Example {
        writer: proto3!("string card = 1;", "string voucher = 2;"),
        reader: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
        ..Example::PLAIN
    },
};

pub(crate) const UNKNOWN_CASE: Rule = Rule {
    id: "protobuf/unknown-oneof-case",
    explanation: "The reader skips a member of a oneof that it does not know, and cannot tell that from a oneof that was \
                  never set.",
    remedy: "Deploy readers that know the member first, or make sure that they handle an unset oneof.",
    example: Example {
        writer: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
        reader: proto3!("oneof payment {", "  string card = 1;", "}"),
        ..Example::PLAIN
    },
};

/// With `needed`, only if that member is the one to be dropped.
pub(super) fn merged<'a>(scope: Scope<'a>, oneof: &'a Oneof, needed: Option<&'a Field>) -> Option<Issue<'a>> {
    let arrives = |link: &Link| scope.is_json() || WireType::sent_by(link.writer).fits(link.reader);
    let links = || scope.reader.members(oneof).filter_map(|member| scope.link_to(member)).filter(arrives);
    let first = links().find(|link| needed.is_none_or(|it| it.number == link.reader.number))?;
    let is_rival = |link: &Link| {
        let is_later =
            link.writer.number > first.writer.number || scope.is_json() && link.writer.number != first.writer.number;
        is_later && (link.writer.oneof.is_none() || link.writer.oneof != first.writer.oneof)
    };
    let rival = links().find(is_rival)?;
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        let effect =
            if scope.is_json() { "so the message cannot be parsed".into() } else { format!("so {path} vanishes") };
        let (rival, oneof) = (code(&rival.reader.name), code(&oneof.name));
        format!("{writing} can set both {path} and {rival}. {reading} has them in the oneof {oneof}, {effect}.")
    };
    let issue = Issue::new(&MERGED, if scope.is_json() { Wire::Fails } else { Wire::Misreads }, say);
    Some(Issue {
        proof: Proof::Samples(vec![first.writer, rival.writer]),
        ..issue.of_field(Some(first.reader), first.writer)
    })
}

impl<'a> Scope<'a> {
    /// The reader's oneof that a field which the reader lacks is a case of.
    pub(crate) fn oneof_without(self, writer: &'a Field) -> Option<&'a Oneof> {
        let written = self.writer.oneof_of(writer)?;
        // A few members are enough to find a renamed oneof, and keep a huge one linear.
        let by_member =
            || self.writer.members(written).take(8).find_map(|it| self.reader.oneof_of(self.link_from(it)?.reader));
        by_member().or_else(|| self.reader.oneofs.iter().take(64).find(|it| it.name == written.name))
    }
}

pub(super) fn unknown_case<'a>(scope: Scope<'a>, writer: &'a Field) -> Option<Issue<'a>> {
    let oneof = scope.oneof_without(writer)?;
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        format!(
            "{reading} does not know {path}, so when {writing} sends it, the oneof {} reads as not set.",
            code(&oneof.name)
        )
    };
    Some(Issue::new(&UNKNOWN_CASE, Wire::Lossy, say).of_field(None, writer))
}
