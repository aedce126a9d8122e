//! Changes that a registry refuses. Where the data suffers too, the refusal joins that finding instead.

use skew_model::{Example, Pair, Registry, Rule, text::code};

use crate::{
    registry::{Cause, Refusal},
    schema::{Field, Schema},
};

const ON_KARAPACE: Example = Example { adjust: |settings| settings.registry = Registry::Karapace, ..Example::PLAIN };

pub(crate) const PACKAGE: Rule = Rule {
    id: "protobuf/package-changed",
    explanation: "Confluent refuses any change of package. The bytes hold no names, but generated code, gRPC paths and \
                  `Any` URLs do.",
    remedy: "Restore the package, or register under a new subject.",
    example: Example {
        writer: "syntax = \"proto3\";\npackage shop;\n\nmessage Order {}\n",
        reader: "syntax = \"proto3\";\npackage store;\n\nmessage Order {}\n",
        ..Example::PLAIN
    },
};

pub(crate) const MESSAGE_REMOVED: Rule = Rule {
    id: "protobuf/message-removed",
    explanation: "A registry wants the reader to declare every message that the writer does, used or not. So renaming or \
                  moving one is refused, and under a forward mode so is adding one.",
    remedy: "Keep the declaration. Under a forward mode, put a new message in an imported file.",
    example: Example {
        writer: proto3!("string id = 1;", "message Line {}"),
        reader: proto3!("string id = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const TYPE_CHANGED: Rule = Rule {
    id: "protobuf/type-refused",
    explanation: "A registry compares the names and kinds of types, and refuses some changes that the bytes would bear: a \
                  message under a new name, a message read as bytes, a map read as a list.",
    remedy: "Restore the type, or add a new field beside the old one.",
    example: Example {
        writer: proto3!("message Line { string sku = 1; }", "Line line = 1;"),
        reader: proto3!("message Line { string sku = 1; }", "bytes line = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const LABEL_CHANGED: Rule = Rule {
    id: "protobuf/label-refused",
    explanation: "A registry refuses a new label on a number, a boolean or an enum, even where every value arrives. To \
                  Karapace, having no label is a label too.",
    remedy: "Restore the label, or add a new field beside the old one.",
    example: Example {
        writer: proto3!("optional int32 size = 1;"),
        reader: proto3!("repeated int32 size = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const REQUIRED_CHANGED: Rule = Rule {
    id: "protobuf/required-refused",
    explanation: "Confluent refuses to add or remove a required field, whichever side reads.",
    remedy: "Keep a required field for good, and add new fields as `optional`.",
    example: Example {
        writer: proto2!("optional string id = 1;", "required string currency = 2;"),
        reader: proto2!("optional string id = 1;"),
        ..Example::PLAIN
    },
};

pub(crate) const ONEOF_CHANGED: Rule = Rule {
    id: "protobuf/oneof-refused",
    explanation: "A registry refuses a oneof that loses a member, or that gathers fields which could be set together. \
                  Karapace also counts a member that only moves out.",
    remedy: "Leave the oneof's members as they were.",
    example: Example {
        writer: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
        reader: proto3!("oneof payment {", "  string card = 1;", "}", "string voucher = 2;"),
        ..ON_KARAPACE
    },
};

pub(crate) const NUMBER_CHANGED: Rule = Rule {
    id: "protobuf/number-refused",
    explanation: "Karapace refuses a field that keeps its name under a new number, even in a message that is never sent \
                  in binary.",
    remedy: "Give the field its number back.",
    example: Example {
        writer: proto3!("message Line { string sku = 1; }"),
        reader: proto3!("message Line { string sku = 2; }"),
        ..ON_KARAPACE
    },
};

pub(crate) fn rule(cause: Cause) -> &'static Rule {
    match cause {
        Cause::Package => &PACKAGE,
        Cause::MessageRemoved => &MESSAGE_REMOVED,
        Cause::Kind | Cause::TypeName | Cause::ImportedType => &TYPE_CHANGED,
        Cause::Label => &LABEL_CHANGED,
        Cause::Required => &REQUIRED_CHANGED,
        Cause::LeftOneof | Cause::GatheredInOneof => &ONEOF_CHANGED,
        Cause::Number => &NUMBER_CHANGED,
    }
}

/// What changed, and why the data does not mind, for where it does not.
pub(crate) fn describe(pair: &Pair<Schema>, refusal: &Refusal, path: &str) -> (String, &'static str) {
    let (reading, writing, path) = (pair.reader.name, pair.writer.name, code(path));
    let typed = |field: Option<&Field>| code(field.map(Field::declared_as).unwrap_or_default());
    let retyped = || {
        format!(
            "{path} is {} in {writing} and {} in {reading}",
            typed(refusal.writer_field),
            typed(refusal.reader_field)
        )
    };
    match refusal.cause {
        Cause::Package => {
            let package =
                |schema: &Schema| Some(&schema.main().package).filter(|it| !it.is_empty()).map_or("unset".into(), code);
            let (was, now) = (package(pair.writer.schema), package(pair.reader.schema));
            (format!("The package is {was} in {writing} and {now} in {reading}"), "a package's name is not sent")
        }
        Cause::MessageRemoved => {
            (format!("{writing} declares the message {path} and {reading} does not"), "a message's name is not sent")
        }
        Cause::TypeName => (retyped(), "a type's name is not sent, and the fields fit"),
        Cause::ImportedType => (
            format!("{path} has the imported type {}, which changed", typed(refusal.reader_field)),
            "every value arrives",
        ),
        Cause::Kind | Cause::Label => (retyped(), "every value arrives"),
        Cause::Required if refusal.reader_field.is_some() => {
            (format!("{reading} requires {path}, which {writing} lacks"), "every value arrives")
        }
        Cause::Required => (format!("{writing} requires {path}, which {reading} lacks"), "the reader skips the field"),
        Cause::LeftOneof => {
            (format!("{path} is in a oneof in {writing}, and not in that oneof in {reading}"), "no value is misread")
        }
        Cause::GatheredInOneof => {
            (format!("{reading} gathers {path} and other fields of {writing} in one oneof"), "no value is misread")
        }
        Cause::Number => {
            (format!("{path} has another number in {reading} than in {writing}"), "JSON holds names, not numbers")
        }
    }
}
