//! A field whose real value a consumer must get.

use skew_model::{Example, Reading, Rule, Wire, text::code};

use super::{Check, Detail, Issue, RaisedFor, Scene, numbers};
use crate::{
    edit::fixes,
    schema::{Field, Message},
    wire::{Scope, between::Between},
};

pub(super) static CHECKS: &[&Check] = &[&NEVER_WRITTEN];

pub(crate) static NEVER_WRITTEN: Check = Check {
    rule: Rule {
        id: "protobuf/needed-field-missing",
        explanation: "A consumer depends on this field, and the writer doesn't have it. The consumer gets a default, \
                      with no error.",
        remedy: "Keep writing the field until no consumer depends on it.",
        example: Example {
            writer: proto3!("string id = 1;"),
            reader: proto3!("string id = 1;", "int64 total = 2;"),
            reading: Reading::Path("total"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Path,
    say,
    fixes: &[fixes::bring_back, fixes::bring_back_message],
};

pub(super) fn check<'a>(scope: Scope<'a>, reader: &'a Field, between: &Between) -> Option<Issue<'a>> {
    let Some(link) = scope.link_to(reader) else { return Some(never_written(reader)) };
    let issue = || Issue::new(&numbers::REUSED, Wire::Misreads).of_field(Some(reader), link.writer);
    scope.mix_up(link.writer, between).map(|_| issue())
}

pub(crate) fn never_written(reader: &Field) -> Issue<'_> {
    Issue::new(&NEVER_WRITTEN, Wire::Misreads).shown_by_absence(reader, None)
}

/// For a path in a message of the reader that the writer lacks.
pub(crate) fn message_never_written<'a>(reader: &'a Message, path: &str) -> Issue<'a> {
    Issue { path: Some(path.into()), ..Issue::new(&NEVER_WRITTEN, Wire::Misreads).with(Detail::Message(reader)) }
}

fn say(scene @ Scene { reading, writing, path, .. }: &Scene) -> String {
    match scene.scope().zip(scene.reader.field) {
        Some((scope, field)) => {
            let unset = scope.reader_printer().show_unset(field);
            format!("The field {path} is not in {writing}, so {reading} always reads it as {unset}.")
        }
        None => {
            let message = code(scene.reader.message.map_or("", |it| &it.head.short_name));
            format!("The message {message} is not in {writing}, so nothing writes {path}.")
        }
    }
}
