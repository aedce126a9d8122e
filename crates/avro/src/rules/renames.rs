//! A field under two names, with no alias that joins them.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_format_kit::renames::{self, Candidate, Evidence};
use skew_json_text::edit::quote;
use skew_model::{Example, Remedy, Rule, text::code};

use super::{Check, Scene, Scope, fields, order};
use crate::{clients::AliasUse, edits::Editor, schema::Ty};

pub static CHECKS: &[&Check] = &[&HIDDEN_RENAME];

pub static HIDDEN_RENAME: Check = Check {
    rule: Rule {
        id: "avro/hidden-rename",
        explanation: "A field was renamed. The reader skips the value under the other name and uses its default, so \
            nothing fails and the data is lost. A rename counts as real when the names differ only in case or \
            separators, or the writer has the reader's name as an alias. When only the type and position agree, or \
            only a unit in the name differs, it is a guess.",
        remedy: "Give the reader's field an alias, or write both fields until every consumer is upgraded. If the two \
            fields are unrelated, say so in the review.",
        example: Example {
            writer: order!(r#"{"name": "price", "type": "long", "default": 0}"#),
            reader: order!(r#"{"name": "amount", "type": "long", "default": 0}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, source, subject) = (scene, scene.source_name(), scene.subject());
        format!("Reading {w} data, {r} skips {source} and fills {subject} with its default. {}", explain(scene))
    },
    fixes: &[add_alias, fields::keep_writing],
};

/// Why the two fields are taken for one.
pub fn explain(scene: &Scene) -> String {
    let (source, field) = (scene.source_name(), code(scene.field().map_or("", |field| &field.name)));
    let (old, new) = if scene.writer_is_newer { (&field, &source) } else { (&source, &field) };
    match scene.issue.rename {
        Some(Evidence::Alias) => format!("The alias in {} doesn't help: only the reader's aliases count.", scene.w),
        Some(evidence) if evidence.is_guess() => format!("Skew guesses that {old} was renamed to {new}."),
        _ => format!("Avro doesn't know that {old} and {new} are the same field."),
    }
}

/// By the position of the reader's field: the writer's field that nobody reads, and that is the same one renamed.
pub fn find(reader: Ty, writer: Ty, is_read: &[bool]) -> FxHashMap<usize, (usize, Evidence)> {
    if is_read.iter().all(|&is_read| is_read) {
        return FxHashMap::default();
    }
    let ((lost_at, lost), (gained_at, gained)) = (candidates(writer, reader), candidates(reader, writer));
    let found = renames::find(&lost, &gained).into_iter().filter(|it| !is_read[lost_at[it.lost]]);
    found.map(|it| (gained_at[it.gained], (lost_at[it.lost], it.evidence))).collect()
}

/// The fields that `other` lacks, with their positions. They go by the names in the text, as the change list's do.
fn candidates<'t>(record: Ty<'t>, other: Ty) -> (Vec<usize>, Vec<Candidate<'t>>) {
    let shared: FxHashSet<&str> = other.fields().iter().map(|field| &*field.declared).collect();
    let alone = record.fields().iter().enumerate().filter(|(_, field)| !shared.contains(&*field.declared));
    let candidates = alone.enumerate().map(|(earlier, (at, field))| {
        let aliases = field.aliases.iter().map(|alias| &**alias).collect();
        (at, Candidate { name: &field.declared, aliases, kind: record.at(field.ty).words(), position: at - earlier })
    });
    candidates.unzip()
}

pub fn add_alias(editor: &Editor) -> Option<Remedy> {
    let (field, source) = (editor.reader.field?, editor.writer.field?);
    if editor.library.aliases == AliasUse::Ignores || editor.reader.is_generated() {
        return None;
    }
    let title = format!("Add {} as an alias of {}", code(&source.name), code(&field.name));
    editor.edit(editor.reader, field.span, title, |draft| draft.extend(field.span, "aliases", &[quote(&source.name)]))
}
