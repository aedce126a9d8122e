//! Enum values that the reader lacks, or takes for others.

mod fixes;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use skew_model::{
    Example, Rule, Wire,
    text::{code, count},
};

pub(super) use self::fixes::restore_values;
use super::{Check, Detail, Issue, RaisedFor, Scene, json, types};
use crate::{
    data::Datum,
    edit::fixes::restore,
    schema::EnumValue,
    wire::{
        Link,
        between::Between,
        identity::{Evidence, Fate, fate},
        trial,
    },
};

pub(super) static CHECKS: &[&Check] = &[&UNKNOWN_VALUE, &RENUMBERED, &REUSED];

pub(crate) static UNKNOWN_VALUE: Check = Check {
    rule: Rule {
        id: "protobuf/unknown-enum-value",
        explanation: "The reader has no name for the value. In proto3 it gets a bare number. In proto2 and in JSON the \
                      field stays unset.",
        remedy: "Upgrade consumers first, or make sure that they handle values that they don't know.",
        example: Example {
            writer: proto3!("enum Status { NEW = 0; PAID = 1; HELD = 2; }", "Status status = 1;"),
            reader: proto3!("enum Status { NEW = 0; PAID = 1; }", "Status status = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: &[restore_values, restore],
};

pub(crate) static RENUMBERED: Check = Check {
    rule: Rule {
        id: "protobuf/enum-renumbered",
        explanation: "A binary message holds an enum value's number, not its name, so a value whose number changes is \
                      read as another. Registries don't check enum values.",
        remedy: "Give the values their numbers back.",
        example: Example {
            writer: proto3!("enum Status { NEW = 0; PAID = 1; REFUNDED = 2; }", "Status status = 1;"),
            reader: proto3!("enum Status { NEW = 0; REFUNDED = 1; PAID = 2; }", "Status status = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: &[restore_values, restore],
};

pub(crate) static REUSED: Check = Check {
    rule: Rule {
        id: "protobuf/enum-number-reused",
        explanation: "One number stands for two different enum values, so one is read as the other.",
        remedy: "Give the newer value a number that was never used, and reserve the old one.",
        example: Example {
            writer: proto3!("enum Status { NEW = 0; HELD = 1; }", "Status status = 1;"),
            between: Some(proto3!("enum Status { NEW = 0; }", "Status status = 1;")),
            reader: proto3!("enum Status { NEW = 0; SHIPPED = 1; }", "Status status = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say,
    fixes: &[fixes::take_new_values, restore],
};

/// The writer's values that do not arrive, grouped by their fate.
type Groups<'a> = Vec<Vec<(&'a EnumValue, Fate<'a>)>>;

#[derive(Default)]
pub(super) struct Comparisons<'a> {
    /// By the two enums' signatures, since many fields may share a large enum.
    groups: FxHashMap<(u64, u64), Rc<Groups<'a>>>,
    between: Between,
}

pub(super) fn applies(link: Link) -> bool {
    let are_enums = link.reader.kind.enumeration().is_some() && link.writer.kind.enumeration().is_some();
    are_enums && (link.has_one_shape() || !link.scope.is_json())
}

impl<'a> Comparisons<'a> {
    fn groups(&mut self, link: Link<'a>) -> Rc<Groups<'a>> {
        let Some((reader, writer)) = link.reader.kind.enumeration().zip(link.writer.kind.enumeration()) else {
            return Rc::default();
        };
        let compare = || {
            let mut groups = vec![Vec::new(); 5];
            for value in writer
                .values
                .iter()
                .enumerate()
                .filter(|(at, it)| writer.by_number[&it.number] == *at)
                .map(|(_, it)| it)
            {
                let fate = fate(link.scope.pair, reader, writer, value, &self.between);
                let group = match fate {
                    Fate::Kept => continue,
                    Fate::Moved if reader.value(value.number.into()).is_some() => 0,
                    Fate::Moved => 1,
                    Fate::Reused(_) => 2,
                    Fate::RenamedInJson => 3,
                    Fate::Unknown => 4,
                };
                groups[group].push((value, fate));
            }
            Rc::new(groups)
        };
        self.groups.entry((reader.signature, writer.signature)).or_insert_with(compare).clone()
    }

    pub fn check(&mut self, link: Link<'a>) -> Vec<Issue<'a>> {
        let mut issues: Vec<Issue> = self.groups(link).iter().filter_map(|group| issue(link, group)).collect();
        // Values that moved onto others and values that moved to a free number are one finding, the worse one.
        issues.dedup_by(|next, kept| {
            if next.check == kept.check && next.wire > kept.wire {
                std::mem::swap(next, kept);
            }
            next.check == kept.check
        });
        issues
    }

    /// A value that can be sent and that the reader does not know.
    pub fn unrecognised(&mut self, link: Link<'a>) -> Option<&'a EnumValue> {
        let groups = self.groups(link);
        [1, 3, 4]
            .into_iter()
            .filter_map(|at| groups.get(at))
            .flatten()
            .map(|(value, _)| *value)
            .find(|it| is_sent(link, it))
    }
}

fn is_sent(link: Link, value: &EnumValue) -> bool {
    !link.writer.implicit || value.number != 0
}

fn issue<'a>(link: Link<'a>, group: &[(&'a EnumValue, Fate<'a>)]) -> Option<Issue<'a>> {
    let &(value, fate) = group.iter().find(|(value, _)| is_sent(link, value))?;
    let outcome = Rc::new(trial::worst(link, [vec![Datum::Int(value.number.into())]]));
    let check = match fate {
        Fate::Moved => &RENUMBERED,
        Fate::Reused(_) => &REUSED,
        Fate::RenamedInJson => &json::VALUE_RENAMED,
        Fate::Kept | Fate::Unknown => &UNKNOWN_VALUE,
    };
    let reader = link.reader.kind.enumeration()?;
    let nearest = reader.named(&value.name).or(reader.value(value.number.into()));
    let spans = [nearest.map_or(reader.head.name_span, |it| it.span), value.span];
    let note = (link.scope.is_json() && matches!(fate, Fate::Unknown)).then_some(json::STRICT_PARSERS_FAIL);
    let issue = Issue::new(check, outcome.wire).shown_by(link, outcome.sent.clone()).noting(note);
    let detail = Detail::EnumValue { value, fate, others: group.len() - 1, outcome };
    (issue.wire > Wire::Safe).then(|| Issue { spans, ..issue.with(detail) })
}

pub(super) fn say(scene @ Scene { reading, writing, path, .. }: &Scene) -> String {
    // A plain number that is read as an enum.
    let &Detail::EnumValue { value, fate, others, .. } = scene.detail else { return types::say(scene) };
    let (name, number) = (code(&value.name), value.number);
    let cause = match fate {
        Fate::Moved => match scene.reader.field.and_then(|it| it.kind.enumeration()?.named(&value.name)) {
            Some(moved) => {
                format!("The value {name} is number {number} in {writing} and {} in {reading}", moved.number)
            }
            None => format!("Another value has moved to number {number} in {reading}"),
        },
        Fate::Reused(Evidence::Gap(version)) => {
            format!("Number {number} is unused in {version} and has another name in {reading}")
        }
        Fate::Reused(_) => {
            let (was, now) = (scene.writer.declared_as(), scene.reader.declared_as());
            format!("The enum is {was} in {writing} and {now} in {reading}")
        }
        Fate::RenamedInJson => format!("JSON holds an enum value's name, and {reading} has another name for {name}"),
        Fate::Kept | Fate::Unknown => format!("The value {name} is not in {reading}"),
    };
    let more = if others == 0 { String::new() } else { format!(" This affects {}.", count(others, "more value")) };
    format!("{cause}, so in {path}, {}.{more}", scene.effect())
}
