//! A oneof holds one member at a time.

use skew_format_kit::check::Fix;
use skew_model::{
    Example, Remedy, Rule, Wire,
    text::{code, list},
};

use super::{Check, Checks, Detail, Issue, Proof, RaisedFor, Scene};
use crate::{
    data::encode::WireType,
    edit::{View, fixes},
    schema::{Field, Label, Oneof},
    wire::{Link, Scope},
};

pub(super) static CHECKS: &[&Check] = &[&MERGED, &UNKNOWN_CASE];

pub(super) const FIXES: &[Fix<Checks>] = &[fixes::bring_back, leave_oneof, rejoin_oneof];

pub(crate) static MERGED: Check = Check {
    rule: Rule {
        id: "protobuf/oneof-drops-field",
        explanation: "The writer can set both fields, and the reader has them in one oneof, which keeps only the last.",
        remedy: "Keep the fields apart. Only one existing field can safely move into a new oneof.",
        example: Example {
            writer: proto3!("string card = 1;", "string voucher = 2;"),
            reader: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_merged,
    fixes: FIXES,
};

pub(crate) static UNKNOWN_CASE: Check = Check {
    rule: Rule {
        id: "protobuf/unknown-oneof-case",
        explanation: "The reader skips a oneof member that it doesn't know, so the oneof looks as if it was never set.",
        remedy: "Upgrade consumers first, or make sure that they handle an unset oneof.",
        example: Example {
            writer: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
            reader: proto3!("oneof payment {", "  string card = 1;", "}"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_unknown_case,
    fixes: FIXES,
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
    let wire = if scope.is_json() { Wire::Fails } else { Wire::Misreads };
    let issue = Issue::new(&MERGED, wire).of_field(Some(first.reader), first.writer).with(Detail::Rival(rival.reader));
    Some(Issue { proof: Proof::Samples(vec![first.writer, rival.writer]), ..issue })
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
    Some(Issue::new(&UNKNOWN_CASE, Wire::Lossy).of_field(None, writer).with(Detail::Oneof(oneof)))
}

fn say_merged(Scene { reading, writing, path, wire, detail, .. }: &Scene) -> String {
    let rival = if let Detail::Rival(rival) = detail { code(&rival.name) } else { "another field".into() };
    let effect = if *wire == Wire::Fails { "the message can't be parsed".into() } else { format!("{path} is lost") };
    format!("A message of {writing} can set both {path} and {rival}. They share a oneof in {reading}, so {effect}.")
}

fn say_unknown_case(Scene { reading, writing, path, detail, .. }: &Scene) -> String {
    let oneof = if let Detail::Oneof(oneof) = detail { format!(" {}", code(&oneof.name)) } else { String::new() };
    format!("The field {path} is not in {reading}, so when {writing} sends it, the oneof{oneof} reads as not set.")
}

/// Takes out the members that the other side keeps apart from the oneof's own, or does not have at all.
fn leave_oneof(view: &View) -> Option<Remedy> {
    let (home, away, field, mut draft) = (view.here.message?, view.there.message?, view.here.field?, view.draft());
    let oneof = home.oneof_of(field)?;
    let origin = |member: &Field| away.field(member.number).map(|it| away.oneof_of(it).map(|it| it.name.as_str()));
    let mut leaving: Vec<&Field> = match view.there.field {
        Some(_) => home.members(oneof).filter(|it| origin(it).is_some_and(|name| name != Some(&oneof.name))).collect(),
        None => vec![field],
    };
    if leaving.len() == oneof.numbers.len() {
        leaving.pop();
    }
    for member in &leaving {
        let label = away.field(member.number).map(|it| it.label).filter(|it| *it == Label::Optional);
        let declaration = draft.spell(view.side, member, label.unwrap_or(Label::None), &member.name, member.number);
        draft.take_out(home, member, Some(&declaration));
    }
    let names = list(leaving.iter().map(|it| code(&it.name)));
    view.remedy(format!("Move {names} out of the oneof {}", code(&oneof.name)), draft)
}

fn rejoin_oneof(view: &View) -> Option<Remedy> {
    let ((home, away, field, theirs), mut draft) = (view.both()?, view.draft());
    let name = &away.oneof_of(theirs)?.name;
    let oneof = home.oneofs.iter().find(|it| it.name == *name && !it.numbers.contains(&field.number))?;
    draft.take_out(home, field, None);
    let declaration = draft.spell_in_oneof(view.side, field, &field.name, field.number);
    draft.add_inside(oneof.span, [declaration]);
    view.remedy(format!("Move {} into the oneof {}", code(&field.name), code(name)), draft)
}
