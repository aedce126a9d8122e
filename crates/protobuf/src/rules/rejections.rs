//! Changes that a registry rejects. Where real messages suffer too, the rejection joins that finding instead.

mod rename;

use skew_model::{Example, Registry, Rule, text::code};

use self::rename::rename_back;
use super::{Check, Detail, RaisedFor, Scene, numbers, oneofs, required};
use crate::{edit::fixes, registry::Cause, schema::Schema};

pub(super) static CHECKS: &[&Check] =
    &[&PACKAGE, &MESSAGE_REMOVED, &TYPE_CHANGED, &LABEL_CHANGED, &REQUIRED_CHANGED, &ONEOF_CHANGED, &NUMBER_CHANGED];

const ON_KARAPACE: Example = Example { adjust: |settings| settings.registry = Registry::Karapace, ..Example::PLAIN };

pub(crate) static PACKAGE: Check = Check {
    rule: Rule {
        id: "protobuf/package-changed",
        explanation: "Confluent rejects any change of package. Messages hold no names, but generated code, gRPC paths \
                      and `Any` URLs do.",
        remedy: "Restore the package, or register under a new subject.",
        example: Example {
            writer: "syntax = \"proto3\";\npackage shop;\n\nmessage Order {}\n",
            reader: "syntax = \"proto3\";\npackage store;\n\nmessage Order {}\n",
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_package,
    fixes: &[fixes::restore_package],
};

pub(crate) static MESSAGE_REMOVED: Check = Check {
    rule: Rule {
        id: "protobuf/message-removed",
        explanation: "A registry wants the reader to declare every message that the writer does, used or not. So it \
                      rejects renaming or moving a message, and under a forward mode it rejects adding one.",
        remedy: "Keep the declaration. Under a forward mode, put a new message in an imported file.",
        example: Example {
            writer: proto3!("string id = 1;", "message Line {}"),
            reader: proto3!("string id = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: |Scene { reading, writing, path, .. }| format!("The message {path} is in {writing} but not in {reading}."),
    fixes: &[rename_back, fixes::bring_back_message],
};

pub(crate) static TYPE_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/type-refused",
        explanation: "A registry compares the names and kinds of types. It rejects some changes that real messages \
                      would survive: a message under a new name, a message read as bytes, or a map read as a list.",
        remedy: "Restore the type, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("message Line { string sku = 1; }", "Line line = 1;"),
            reader: proto3!("message Line { string sku = 1; }", "bytes line = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_type,
    fixes: &[rename_back, fixes::restore, fixes::add_beside, fixes::make_it_a_new_field],
};

pub(crate) static LABEL_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/label-refused",
        explanation: "A registry rejects a new label on a number, a boolean or an enum, even if every value is still \
                      read. Karapace also rejects adding or removing a label.",
        remedy: "Restore the label, or add a new field beside the old one.",
        example: Example {
            writer: proto3!("optional int32 size = 1;"),
            reader: proto3!("repeated int32 size = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_type,
    fixes: fixes::FOR_A_CHANGED_TYPE,
};

pub(crate) static REQUIRED_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/required-refused",
        explanation: "Confluent rejects adding or removing a required field, whichever side reads.",
        remedy: "Never remove a required field, and add new fields as `optional`.",
        example: Example {
            writer: proto2!("optional string id = 1;", "required string currency = 2;"),
            reader: proto2!("optional string id = 1;"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_required,
    fixes: required::FIXES,
};

pub(crate) static ONEOF_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/oneof-refused",
        explanation: "A registry rejects a oneof that loses a member, or that takes in fields which could be set \
                      together. Karapace also rejects moving a member out.",
        remedy: "Leave the oneof's members as they were.",
        example: Example {
            writer: proto3!("oneof payment {", "  string card = 1;", "  string voucher = 2;", "}"),
            reader: proto3!("oneof payment {", "  string card = 1;", "}", "string voucher = 2;"),
            ..ON_KARAPACE
        },
    },
    scope: RaisedFor::Whole,
    say: say_oneof,
    fixes: oneofs::FIXES,
};

pub(crate) static NUMBER_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/number-refused",
        explanation: "Karapace rejects a field that keeps its name under a new number, even in a message that is never \
                      sent in binary.",
        remedy: "Give the field its number back.",
        example: Example {
            writer: proto3!("message Line { string sku = 1; }"),
            reader: proto3!("message Line { string sku = 2; }"),
            ..ON_KARAPACE
        },
    },
    scope: RaisedFor::Whole,
    say: |Scene { reading, writing, path, .. }| {
        format!("The field {path} has different numbers in {writing} and {reading}.")
    },
    fixes: &[numbers::restore_numbers, fixes::restore, fixes::make_it_a_new_field],
};

pub(crate) fn check(cause: Cause) -> &'static Check {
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

fn say_package(Scene { pair, reading, writing, .. }: &Scene) -> String {
    let package =
        |schema: &Schema| Some(&schema.main().package).filter(|it| !it.is_empty()).map_or("unset".into(), code);
    format!(
        "The package is {} in {writing} and {} in {reading}.",
        package(pair.writer.schema),
        package(pair.reader.schema)
    )
}

fn say_type(scene @ Scene { path, .. }: &Scene) -> String {
    match scene.detail {
        Detail::Rejected(Cause::ImportedType) => {
            format!("The field {path} has the imported type {}, which changed.", scene.reader.declared_as())
        }
        _ => format!("{}.", scene.retyped()),
    }
}

fn say_required(Scene { reading, writing, path, reader, .. }: &Scene) -> String {
    let (having, lacking) = if reader.field.is_some() { (reading, writing) } else { (writing, reading) };
    format!("The field {path} is required in {having}, and is not in {lacking}.")
}

fn say_oneof(Scene { reading, writing, path, detail, .. }: &Scene) -> String {
    match detail {
        Detail::Rejected(Cause::GatheredInOneof) => {
            format!("The field {path} shares a oneof in {reading} with fields that are apart from it in {writing}.")
        }
        _ => format!("The field {path} is in a oneof in {writing}, and not in that oneof in {reading}."),
    }
}
