//! A field whose real value a consumer must get.

use skew_model::{Example, Reading, Rule, Wire, text::code};

use super::{Issue, numbers};
use crate::{
    schema::Field,
    wire::{Scope, between::Between},
};

pub(crate) const NEVER_WRITTEN: Rule = Rule {
    id: "protobuf/needed-field-missing",
    explanation: "A consumer needs this field, and the writer does not have it. The consumer gets a default, and no error.",
    remedy: "Keep writing the field until no consumer needs it.",
    example: Example {
        writer: proto3!("string id = 1;"),
        reader: proto3!("string id = 1;", "int64 total = 2;"),
        reading: Reading::Path("total"),
        ..Example::PLAIN
    },
};

pub(super) fn check<'a>(scope: Scope<'a>, reader: &'a Field, between: &Between) -> Option<Issue<'a>> {
    let Some(link) = scope.link_to(reader) else { return Some(never_written(scope, reader)) };
    let say =
        move |path: &str| format!("{path} gets the values of {}, which is another field.", code(&link.writer.name));
    let issue = || Issue::new(&numbers::REUSED, Wire::Misreads, say).of_field(Some(reader), link.writer);
    scope.mix_up(link.writer, between).map(|_| issue())
}

pub(crate) fn never_written<'a>(scope: Scope<'a>, reader: &'a Field) -> Issue<'a> {
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        format!(
            "{writing} never writes {path}, so {reading} always reads it as {}.",
            scope.reader_printer().show_unset(reader)
        )
    };
    Issue::new(&NEVER_WRITTEN, Wire::Misreads, say).shown_by_absence(reader, None)
}
