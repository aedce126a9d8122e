//! For Protobuf that is sent as JSON, where names matter and numbers do not.

use skew_model::{Encoding, Example, Remedy, Rule, Span, Wire, text::code};

use super::{Check, Issue, RaisedFor, Scene, Site, enums, types, unknown::Doubt};
use crate::{
    data::well_known,
    edit::{View, fixes},
    schema::Field,
    wire::Link,
};

pub(super) static CHECKS: &[&Check] = &[&FIELD_RENAMED, &VALUE_RENAMED, &TYPE_CHANGED];

const IN_JSON: Example = Example { adjust: |settings| settings.encoding = Encoding::Json, ..Example::PLAIN };

pub(super) const STRICT_PARSERS_FAIL: &str = "A JSON parser fails on this unless it is told to ignore unknown fields.";

pub(crate) static FIELD_RENAMED: Check = Check {
    rule: Rule {
        id: "protobuf/json-field-renamed",
        explanation: "JSON holds a field's name. The reader doesn't know the old one, so it skips the value or rejects \
                      the message.",
        remedy: "Keep the old key with `json_name`, or restore the name.",
        example: Example { writer: proto3!("string driver = 1;"), reader: proto3!("string pilot = 1;"), ..IN_JSON },
    },
    scope: RaisedFor::Whole,
    say: say_field_renamed,
    fixes: &[keep_json_name, fixes::restore],
};

pub(crate) static VALUE_RENAMED: Check = Check {
    rule: Rule {
        id: "protobuf/json-enum-renamed",
        explanation: "JSON holds an enum value's name. The reader doesn't know the old one, so it skips the value or \
                      rejects the message.",
        remedy: "Restore the name.",
        example: Example {
            writer: proto3!("enum Status { NEW = 0; PAID = 1; }", "Status status = 1;"),
            reader: proto3!("enum Status { NEW = 0; SETTLED = 1; }", "Status status = 1;"),
            ..IN_JSON
        },
    },
    scope: RaisedFor::Whole,
    say: enums::say,
    fixes: &[enums::restore_values, fixes::restore],
};

pub(crate) static TYPE_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/json-type-changed",
        explanation: "The two types look different in JSON, even if they are compatible in binary: a list and a single \
                      value, an enum's name and a number, or text and base64.",
        remedy: "Restore the type, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("string tags = 1;"),
            reader: proto3!("repeated string tags = 1;"),
            ..IN_JSON
        },
    },
    scope: RaisedFor::Whole,
    say: types::say,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(super) fn field_renamed<'a>(reader: &'a Field, writer: &'a Field) -> Issue<'a> {
    Issue::new(&FIELD_RENAMED, Wire::Misreads).of_field(Some(reader), writer).noting(Some(STRICT_PARSERS_FAIL))
}

fn say_field_renamed(Scene { reading, writing, path, reader, writer, .. }: &Scene) -> String {
    let key = |site: &Site| code(site.field.map_or("", |it| &it.json_name));
    let (sent, wanted) = (key(writer), key(reader));
    format!("The JSON key is {sent} in {writing} and {wanted} in {reading}, so {path} never gets the value.")
}

/// Probes that all arrive prove a scalar safe. A message has too many values for that.
pub(super) fn unproven(link: Link) -> Option<Issue> {
    let sent = link.scope.pair.writer.schema.message_of(link.writer)?;
    let is_scalar = sent.special && well_known::is_one_scalar(&sent.head.name);
    (!is_scalar).then(|| Doubt::Unproven.issue().of_field(Some(link.reader), link.writer))
}

fn keep_json_name(view: &View) -> Option<Remedy> {
    let ((_, _, field, theirs), mut draft) = (view.both()?, view.draft());
    let option = format!("json_name = {}", serde_json::Value::from(theirs.json_name.as_str()));
    let rest = view.side.source.slice(Span { start: field.spans.number.end, ..field.spans.whole });
    match rest.find('[') {
        _ if rest.contains("json_name") => return None,
        Some(bracket) => draft.insert(field.spans.number.end as usize + bracket + 1, &format!("{option}, ")),
        None => draft.insert(field.spans.number.end as usize, &format!(" [{option}]")),
    }
    view.remedy(format!("Keep the key {} with `json_name`", code(&theirs.json_name)), draft)
}
