//! Fields that one side has and the other lacks.

use serde_json::Value;
use skew_model::{
    Example, Reading, Remedy, Rule, Wire,
    text::{clip, code},
};

use super::{Check, Scene, Scope, aliases, defaults, order, renames};
use crate::{
    clients::Library,
    edits::{Editor, print},
    issue::{Inspection, Issue, Step},
    schema::{
        Kind, Ty,
        defaults::Fallback,
        pairing::{Pairing, pair_fields},
    },
};

pub static CHECKS: &[&Check] = &[&MISSING_DEFAULT, &NEVER_WRITTEN, &UNKNOWN_FIELD];

pub static MISSING_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/missing-default",
        explanation: "The reader has a field that the writer doesn't write, and no default to fill it with. Allowing \
            null is not a default.",
        remedy: "Give the reader's field a default, or an alias that names the writer's field. Or keep writing it.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "currency", "type": "string"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Scene { r, w, reader, writer, .. } = scene;
        if scene.place.is_other_branch(*reader, *writer) {
            let (wanted, written, field) = (code(reader.short_name()), code(writer.short_name()), scene.subject());
            return format!(
                "The record {written} of {w} can't be read as the {wanted} of {r}, whose field {field} has no default."
            );
        }
        let absence = if scene.writer_is_newer { "no longer has it" } else { "doesn't have it" };
        let aside = match scene.field().map(|field| scene.reader.at(field.ty)) {
            _ if scene.issue.rename.is_some() => format!(" {}", renames::explain(scene)),
            Some(ty) if ty.is_nullable() => " Allowing null is not a default.".into(),
            Some(ty) if matches!(&ty.kind, Kind::Enum(it) if it.default.is_some()) => {
                " The enum's own default covers unknown symbols, not a missing field.".into()
            }
            _ => String::new(),
        };
        format!("The field {} has no default in {r}, and {w} data {absence}.{aside}", scene.subject())
    },
    fixes: &[renames::add_alias, add_default, make_optional, keep_writing],
};

pub static NEVER_WRITTEN: Check = Check {
    rule: Rule {
        id: "avro/needed-field-defaulted",
        explanation: "A consumer depends on a field that the writer doesn't have. It gets the default instead of a \
            real value.",
        remedy: "Keep writing the field for as long as a consumer depends on it.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "total", "type": "long", "default": 0}"#),
            reading: Reading::Path("total"),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let absence = if scene.writer_is_newer { "no longer" } else { "not" };
        format!(
            "The field {} is {absence} in {} data, so {} always gets its default.",
            scene.subject(),
            scene.w,
            scene.r
        )
    },
    fixes: &[keep_writing],
};

pub static UNKNOWN_FIELD: Check = Check {
    rule: Rule {
        id: "avro/unknown-field",
        explanation: "The writer sends a field that the reader doesn't know. Avro skips it, but a strict consumer \
            rejects the message.",
        remedy: "Upgrade the strict consumer first, or let it ignore unknown fields.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "note", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#),
            reading: Reading::Strict,
            ..Example::PLAIN
        },
    },
    scope: Scope::Strict,
    say: |scene| format!("A strict consumer on {} rejects the field {} in {} data.", scene.r, scene.subject(), scene.w),
    fixes: &[],
};

/// Pairs the fields of two records, and judges those that are left over.
pub fn inspect<'t>(library: &Library, reader: Ty<'t>, writer: Ty<'t>, out: &mut Inspection<'t>) {
    let (mut absent, mut is_read) = (Vec::new(), vec![false; writer.fields().len()]);
    pair_fields(reader, writer, out.differing_only, &mut is_read, |Pairing { field, source }| match source {
        Some(source) => {
            let step = Step::Field { reader: field, writer: source };
            out.below.push((step, reader.field_type(field), writer.field_type(source)));
        }
        None => absent.push(field),
    });
    if library.matches_aliases_by_field() {
        aliases::pair_by_alias(library, reader, writer, &mut absent, &mut is_read, out);
    }
    let unknown = Issue::new(&UNKNOWN_FIELD, Wire::Fails, reader, writer);
    let unread = (0..is_read.len()).filter(|&source| !is_read[source]);
    out.issues.extend(unread.map(|source| Issue { source: Some(source), ..unknown }));
    if absent.is_empty() {
        return;
    }
    if let Some(&at) = absent.iter().find(|&&at| out.verdict_only && reader.fields()[at].default.is_none()) {
        return out.issues.push(Issue { field: Some(at), ..Issue::new(&MISSING_DEFAULT, Wire::Fails, reader, writer) });
    }
    let (renames, thwarted) =
        (renames::find(reader, writer, &absent, &is_read), aliases::Thwarted::new(library, writer));
    for at in absent {
        let (field, fallback) = (&reader.fields()[at], library.fallback(&reader.fields()[at]));
        let wire = if field.default.is_some() { Wire::Misreads } else { Wire::Fails };
        let about = |check, source| Issue { field: Some(at), source, ..Issue::new(check, wire, reader, writer) };
        // A default that cannot be used hides nothing.
        let (source, rename) = renames.get(&at).copied().filter(|_| fallback != Fallback::Unusable).unzip();
        if let Some((check, source)) = thwarted.of(field) {
            out.issues.push(about(check, Some(source)));
        } else if field.default.is_none() || rename.is_some() {
            let check = if field.default.is_some() { &renames::HIDDEN_RENAME } else { &MISSING_DEFAULT };
            out.issues.push(Issue { rename, ..about(check, source) });
        }
        out.issues.extend(defaults::check(fallback).map(|(check, wire)| Issue { wire, ..about(check, None) }));
    }
}

/// A default in place of a renamed field's value loses that value. So there is no such fix for a real rename, and for
/// a guess the title says what it costs.
fn unless_it_loses_data(editor: &Editor, title: String) -> Option<String> {
    match editor.issue.rename.zip(editor.writer.field) {
        Some((evidence, source)) => {
            evidence.is_guess().then(|| format!("{title}, and drop the values written as {}", code(&source.name)))
        }
        None => Some(title),
    }
}

pub fn add_default(editor: &Editor) -> Option<Remedy> {
    let (end, field) = (editor.reader, editor.reader.field?);
    let default = print::blank(end.ty.at(field.ty))?.to_string();
    let column = if end.is_generated() { "the source column " } else { "" };
    let title = format!("Give {column}{} the default {}", code(&field.name), code(clip(&default, 24)));
    editor
        .edit(end, field.span, unless_it_loses_data(editor, title)?, |draft| draft.set(field.span, "default", &default))
}

pub fn make_optional(editor: &Editor) -> Option<Remedy> {
    let (end, field) = (editor.reader, editor.reader.field?);
    let ty = Some(end.ty.at(field.ty)).filter(|&ty| print::blank(ty) != Some(Value::Null))?;
    let name = code(&field.name);
    let title = match (end.is_generated(), ty.is_nullable()) {
        (true, true) => format!("Remove the default of the source column {name}"),
        (true, false) => format!("Make the source column {name} nullable"),
        (false, true) => format!("Put null first in {name} and make it the default"),
        (false, false) => format!("Make {name} optional"),
    };
    editor.edit(end, field.span, unless_it_loses_data(editor, title)?, |draft| draft.make_optional(ty, field))
}

pub fn keep_writing(editor: &Editor) -> Option<Remedy> {
    let (owner, field, end) = (editor.reader.ty, editor.reader.field?, editor.writer);
    let aliased = end.field.filter(|source| source.aliases.contains(&field.name));
    let default = field.default.as_ref().filter(|_| editor.library.fallback(field) == Fallback::Usable);
    let (name, writer) = (code(&field.name), editor.pair.writer);
    let title = match editor.is_newer(end) {
        true if end.is_generated() => format!("Keep the source column {name}"),
        // A version in between may have dropped it, and then there is nothing to keep.
        true if writer.index > editor.pair.reader.index + 1 => format!("Put {name} back in {}", writer.name),
        true => format!("Keep writing {name}"),
        false => format!("Add {name} to {}", writer.name),
    };
    let title = if aliased.is_some() { format!("{title}, and remove the alias") } else { title };
    editor.edit(end, end.ty.span, title, |draft| {
        // With both fields in one record, the alias would take the old field's value away from it.
        if let Some(source) = aliased {
            draft.prune(source.span, "aliases", &|it| it.as_str() == Some(&field.name))?;
        }
        let kept = draft.foreign_field(end.ty, (owner, field), default)?;
        draft.extend(end.ty.span, "fields", &[kept])
    })
}
