//! Types that differ, and promotions that change a value.

use serde_json::Value;
use skew_json_text::{Node, edit};
use skew_model::{
    Example, Remedy, Rule, Wire,
    text::{code, count},
};

use super::{Check, Scene, Scope, logical, order, read_by};
use crate::{
    clients::{Items, Library, Text},
    edits::{Editor, End, namespace_of, optional, print, successor_name},
    issue::Step,
    schema::{Kind, Ty},
};

pub static CHECKS: &[&Check] = &[&TYPE_MISMATCH, &PROMOTION_UNSUPPORTED, &FIXED_SIZE, &ROUNDED, &NOT_TEXT];

pub static TYPE_MISMATCH: Check = Check {
    rule: Rule {
        id: "avro/type-mismatch",
        explanation: "The reader's type is not the writer's, and Avro can't promote one to the other. It only promotes \
            int to long, float or double; long to float or double; float to double; and string to bytes and back.",
        remedy: "Widen the reader's type to a union of both, or add a new field beside the old one.",
        example: Example {
            writer: order!(r#"{"name": "total", "type": "long"}"#),
            reader: order!(r#"{"name": "total", "type": "int"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { r, reader, writer, .. } = *scene;
        if matches!(writer.kind, Kind::Null) || matches!(scene.place.route.as_deref(), Some([.., Step::Branch(_)])) {
            format!("{}, but {r} accepts only {}.", scene.can_be(&value_of(writer)), code(reader.words()))
        } else if reader.promotes_to(&writer) {
            format!("{}. Avro never narrows a number, even one that would fit.", scene.both_types())
        } else {
            format!("{}. Avro doesn't convert between the two.", scene.both_types())
        }
    },
    fixes: &[widen, add_beside],
};

pub static PROMOTION_UNSUPPORTED: Check = Check {
    rule: Rule {
        id: "avro/promotion-unsupported",
        explanation: "The specification allows this change of type, so the registry accepts it, but the consumer's \
            library doesn't support it. Examples are string to bytes, another type for an array's items, and a union \
            that is read as a plain type.",
        remedy: "Keep the type, and add a new field beside the old one.",
        example: Example {
            writer: order!(r#"{"name": "sizes", "type": {"type": "array", "items": "int"}}"#),
            reader: order!(r#"{"name": "sizes", "type": {"type": "array", "items": "long"}}"#),
            ..read_by!(PythonAvro)
        },
    },
    scope: Scope::Use,
    say: |scene| {
        if scene.writer.is_record() {
            let (name, library) = (code(scene.reader.short_name()), scene.library.name);
            return format!(
                "The type {name} is an `error` in one version and a `record` in the other, which {library} can't convert."
            );
        }
        let change = if scene.writer.is_union() { "read a union as a plain type" } else { "convert between the two" };
        format!("{}, and {} can't {change}.", scene.both_types(), scene.library.name)
    },
    fixes: &[add_beside],
};

pub static FIXED_SIZE: Check = Check {
    rule: Rule {
        id: "avro/fixed-size",
        explanation: "A fixed type has a different size on each side.",
        remedy: "Keep the size, and add a new field for the new one.",
        example: Example {
            writer: order!(r#"{"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 16}}"#),
            reader: order!(r#"{"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 32}}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let size = |ty: Ty| if let Kind::Fixed(size) = ty.kind { size } else { 0 };
        let (Scene { r, w, .. }, written) = (scene, count(size(scene.writer), "byte"));
        format!("In {w} data, {} has {written}, but {r} expects {}.", scene.subject(), size(scene.reader))
    },
    fixes: &[logical::match_writer, logical::match_reader, add_beside],
};

pub static ROUNDED: Check = Check {
    rule: Rule {
        id: "avro/lost-precision",
        explanation: "A whole number is promoted to a type that can't hold all its digits. A float is exact up to \
            16,777,216, and a double up to 9,007,199,254,740,992.",
        remedy: "If the numbers can be that large, widen the reader's type to a union that keeps the writer's.",
        example: Example {
            writer: order!(r#"{"name": "total", "type": "int"}"#),
            reader: order!(r#"{"name": "total", "type": "float"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let is_float = matches!(scene.library.promoted(&scene.writer.kind, &scene.reader.kind), Kind::Float);
        let limit = if is_float { "16,777,216" } else { "9,007,199,254,740,992" };
        format!("{}, which rounds numbers above {limit}.", scene.both_types())
    },
    fixes: &[widen, add_beside],
};

pub static NOT_TEXT: Check = Check {
    rule: Rule {
        id: "avro/bytes-not-text",
        explanation: "Bytes are read as a string. In Java, whatever is not UTF-8 becomes a replacement character, with \
            no error. Some other libraries fail on it.",
        remedy: "Keep reading bytes, or add a new field for the text.",
        example: Example {
            writer: order!(r#"{"name": "signature", "type": "bytes"}"#),
            reader: order!(r#"{"name": "signature", "type": "string"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| match scene.issue.wire {
        Wire::Fails => format!("{}, and {} fails on bytes that are not UTF-8.", scene.both_types(), scene.library.name),
        _ => format!("{}. Bytes that are not UTF-8 become replacement characters.", scene.both_types()),
    },
    fixes: &[widen, add_beside],
};

/// "null", or the type as code.
pub fn value_of(ty: Ty) -> String {
    if matches!(ty.kind, Kind::Null) { "null".into() } else { code(ty.words()) }
}

/// For two types of different kinds.
pub fn mismatch(library: &Library, reader: Ty, writer: Ty) -> Option<&'static Check> {
    let check = if writer.promotes_to(&reader) { &PROMOTION_UNSUPPORTED } else { &TYPE_MISMATCH };
    (!library.promotes(&writer, &reader)).then_some(check)
}

/// For two arrays or two maps. Items that no library could read are judged where they lie.
pub fn item_mismatch(library: &Library, reader: Ty, writer: Ty) -> Option<&'static Check> {
    let (wanted, written) = (reader.at(reader.element()?), writer.at(writer.element()?));
    let is_allowed = wanted.is_union() || written.is_union() || written.promotes_to(&wanted);
    (library.items == Items::SameKind && !wanted.same_kind(&written) && is_allowed).then_some(&PROMOTION_UNSUPPORTED)
}

pub fn promotion(library: &Library, reader: Ty, writer: Ty) -> Option<(&'static Check, Wire)> {
    match (&writer.kind, library.promoted(&writer.kind, &reader.kind)) {
        (Kind::Int, Kind::Float) | (Kind::Long, Kind::Float | Kind::Double) => Some((&ROUNDED, Wire::Lossy)),
        (Kind::Bytes, Kind::String) if library.text == Text::RejectsInvalid => Some((&NOT_TEXT, Wire::Fails)),
        (Kind::Bytes, Kind::String) => Some((&NOT_TEXT, Wire::Misreads)),
        _ => None,
    }
}

/// Lets the reader accept the writer's type as well. A column can only be made nullable.
pub fn widen(editor: &Editor) -> Option<Remedy> {
    let (end @ End { ty, holder, .. }, written) = (editor.reader, editor.writer.ty);
    let title = match (&written.kind, end.is_generated()) {
        (Kind::Null, true) => format!("Make the source column {} nullable", end.subject()),
        (Kind::Null, false) => format!("Let {} be null", end.subject()),
        (_, true) => return None,
        (_, false) => format!("Widen {} to accept {} too", end.subject(), code(written.words())),
    };
    let (field, namespace) = (holder.map(|it| it.1), holder.and_then(|it| namespace_of(it.0)));
    let outer = field.map_or(ty.graph.root(), |field| ty.at(field.ty));
    editor.edit(end, field.map_or(outer.span, |field| field.span), title, |draft| {
        let (node, is_branch) = locate(outer, draft.type_node(field)?, ty)?;
        let added = draft.printer.ty(written, namespace)?;
        // The first branch stays first where a default depends on it.
        let goes_first = matches!(written.kind, Kind::Null) && field.is_none_or(|it| it.default.is_none());
        match (ty.is_union(), goes_first) {
            (true, true) => draft.edits.push(edit::insert(draft.text, node, 0, &added)),
            (true, false) => draft.edits.push(edit::append(draft.text, node, &[added])),
            _ if is_branch => draft.replace(node, format!("{}, {added}", draft.source(node))),
            (false, true) => draft.replace(node, optional(draft.source(node))),
            (false, false) => draft.replace(node, format!("[{}, {added}]", draft.source(node))),
        }
        Some(())
    })
}

/// In the newer version: gives the field its old type back, and moves its own type to a new optional field.
pub fn add_beside(editor: &Editor) -> Option<Remedy> {
    let (end, other) = editor.newer_and_older();
    let ((record, field), (other_record, other_field)) = (end.holder?, other.holder?);
    let name = successor_name(&field.name, [record, other_record]);
    let (kept, added) = if end.is_generated() { ("the source column ", "a column ") } else { ("", "") };
    let title = format!("Keep {kept}{} as it was, and add {added}{} beside it", code(&field.name), code(&name));
    editor.edit(end, field.span, title, |draft| {
        let node = draft.type_node(Some(field))?;
        let restored = draft.printer.ty(other_record.at(other_field.ty), namespace_of(record))?;
        let branches = node.as_array().unwrap_or(std::slice::from_ref(node));
        let kept: Vec<&str> = branches.iter().map(|it| draft.source(it)).filter(|it| *it != "\"null\"").collect();
        let added = (!kept.is_empty()).then(|| print::field(&name, &optional(&kept.join(", ")), Some(&Value::Null)))?;
        draft.replace(node, restored);
        match &other_field.default {
            Some(default) => draft.set(field.span, "default", &default.to_string())?,
            None => draft.unset(field.span, "default")?,
        }
        let fields = draft.node(record.span)?.get("fields")?;
        let position = record.position_of(&field.name, 0)?;
        draft.edits.push(edit::insert(draft.text, fields, position + 1, &added));
        Some(())
    })
}

/// The node for `wanted` within the text of `ty`, short of any record, and whether it is a branch of a union.
fn locate<'n>(ty: Ty, node: &'n Node<'n>, wanted: Ty) -> Option<(&'n Node<'n>, bool)> {
    match ty.kind {
        _ if ty.id == wanted.id => Some((node, false)),
        Kind::Array(items) => locate(ty.at(items), node.get("items")?, wanted),
        Kind::Map(values) => locate(ty.at(values), node.get("values")?, wanted),
        _ => ty.branches().zip(node.as_array()?).find_map(|(branch, node)| {
            locate(branch, node, wanted).map(|(found, is_branch)| (found, is_branch || branch.id == wanted.id))
        }),
    }
}
