//! What a field means when it is not sent.

use skew_model::{Example, Rule, Wire};

use super::{Check, Issue, RaisedFor, Scene, enums};
use crate::{data::Datum, edit::fixes, schema::Field, wire::Link};

pub(super) static CHECKS: &[&Check] = &[&CHANGED];

pub(crate) static CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/default-changed",
        explanation: "Defaults are never sent: each side fills in its own. So a field that the writer leaves unset \
                      means one thing to the writer and another to the reader. An enum's default is its first value.",
        remedy: "Restore the default, or add a new field beside the old one.",
        example: Example {
            writer: proto2!("optional int32 quantity = 1 [default = 1];"),
            reader: proto2!("optional int32 quantity = 1 [default = 5];"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_changed,
    fixes: &[fixes::restore, enums::restore_values, fixes::add_beside],
};

pub(crate) fn differ(Link { reader, writer, .. }: Link) -> bool {
    let has_default = |field: &Field| field.kind.is_scalar() && !field.is_repeated() && !field.required;
    if !has_default(reader) || !has_default(writer) || writer.in_entry {
        return false;
    }
    let is_same = match (&reader.default, &writer.default) {
        (&Datum::Int(read), &Datum::Int(meant)) => match reader.kind.enumeration().zip(writer.kind.enumeration()) {
            Some((reader, writer)) => {
                let here = writer.value(meant).and_then(|it| reader.named(&it.name)).map(|it| i128::from(it.number));
                let there = reader.value(read).and_then(|it| writer.named(&it.name)).map(|it| i128::from(it.number));
                here.map(|it| it == read).or(there.map(|it| it == meant)).unwrap_or(read == meant)
            }
            None => read == meant,
        },
        (Datum::Float(read), Datum::Float(meant)) => read == meant || read.is_nan() && meant.is_nan(),
        (read, meant) => {
            read.is_zero() && meant.is_zero() || read.as_bytes().is_some() && read.as_bytes() == meant.as_bytes()
        }
    };
    !is_same
}

/// What the unset field means to the writer, and what it reads as.
pub(crate) fn meanings(Link { scope, reader, writer }: Link) -> (String, String) {
    (scope.writer_printer().show(writer, &writer.default), scope.reader_printer().show(reader, &reader.default))
}

fn say_changed(scene @ Scene { reading, writing, path, .. }: &Scene) -> String {
    let (meant, read) = scene.link().map(meanings).unwrap_or_default();
    format!("When {path} is not sent, it means {meant} in {writing} and {read} in {reading}.")
}

pub(super) fn check(link: Link) -> Option<Issue> {
    let note = "The example leaves unset fields out, so the difference shows only when code reads the field.";
    let issue = || Issue::new(&CHANGED, Wire::Misreads).shown_by_absence(link.reader, Some(link.writer));
    differ(link).then(|| issue().noting(Some(note)))
}
