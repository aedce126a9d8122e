//! For Protobuf that is sent as JSON, where names matter and numbers do not.

use skew_model::{Encoding, Example, Rule, Wire, text::code};

use super::{Issue, unknown};
use crate::{
    data::well_known,
    schema::Field,
    wire::{Link, Scope},
};

const IN_JSON: Example = Example { adjust: |settings| settings.encoding = Encoding::Json, ..Example::PLAIN };

pub(crate) const FIELD_RENAMED: Rule = Rule {
    id: "protobuf/json-field-renamed",
    explanation: "JSON holds a field's name. The reader does not know the old one, so it skips the value or rejects the \
                  message.",
    remedy: "Keep the old key with `json_name`, or restore the name.",
    example: Example { writer: proto3!("string driver = 1;"), reader: proto3!("string pilot = 1;"), ..IN_JSON },
};

pub(crate) const VALUE_RENAMED: Rule = Rule {
    id: "protobuf/json-enum-renamed",
    explanation: "JSON holds an enum value's name. The reader does not know the old one, so it skips the value or rejects \
                  the message.",
    remedy: "Restore the name.",
    example: Example {
        writer: proto3!("enum Status { NEW = 0; PAID = 1; }", "Status status = 1;"),
        reader: proto3!("enum Status { NEW = 0; SETTLED = 1; }", "Status status = 1;"),
        ..IN_JSON
    },
};

pub(crate) const TYPE_CHANGED: Rule = Rule {
    id: "protobuf/json-type-changed",
    explanation: "The two types look different in JSON, even where their bytes agree: a list against a single value, an \
                  enum's name against a number, text against base64.",
    remedy: "Restore the type, or add a new field beside the old one.",
    example: Example { writer: proto3!("string tags = 1;"), reader: proto3!("repeated string tags = 1;"), ..IN_JSON },
};

pub(super) fn field_renamed<'a>(scope: Scope<'a>, reader: &'a Field, writer: &'a Field) -> Issue<'a> {
    let say = move |path: &str| {
        let (reading, writing) = scope.versions();
        let (key, wanted) = (code(&writer.json_name), code(&reader.json_name));
        format!("{writing} writes the key {key} and {reading} looks for {wanted}, so {path} never gets the value.")
    };
    let note = "A JSON parser that is not told to ignore unknown fields fails on this.";
    Issue::new(&FIELD_RENAMED, Wire::Misreads, say).of_field(Some(reader), writer).noting(Some(note))
}

/// Probes that all arrive prove a scalar safe. A message has too many values for that.
pub(super) fn unproven(link: Link) -> Option<Issue> {
    let sent = link.scope.pair.writer.schema.message_of(link.writer)?;
    let say = move |path: &str| {
        let (was, now) = (code(link.writer.declared_as()), code(link.reader.declared_as()));
        format!(
            "{path} is written as {was} and read as {now}. Skew found no message that breaks, and cannot prove that there is none."
        )
    };
    let issue = || Issue::new(&unknown::NOT_COMPARED, Wire::Unknown, say).of_field(Some(link.reader), link.writer);
    (!(sent.special && well_known::is_one_scalar(&sent.head.name))).then(issue)
}
