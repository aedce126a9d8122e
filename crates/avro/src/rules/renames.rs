//! A field under two names, with no alias that joins them.

use rustc_hash::FxHashMap;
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
            separators, or the writer has the reader's name as an alias. It is a guess when the names differ only in \
            a unit or a plural, or when two fields of one sort of type share a position or a word, or are the only \
            ones that came and went.",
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
pub fn find(reader: Ty, writer: Ty, absent: &[usize], is_read: &[bool]) -> FxHashMap<usize, (usize, Evidence)> {
    let unread: Vec<usize> = (0..is_read.len()).filter(|&source| !is_read[source]).collect();
    if unread.is_empty() {
        return FxHashMap::default();
    }
    let (lost, gained) = (candidates(writer, &unread, reader), candidates(reader, absent, writer));
    renames::find(&lost, &gained).into_iter().map(|it| (absent[it.gained], (unread[it.lost], it.evidence))).collect()
}

/// The fields at `positions`, which are in order, as the change list sees them: by the names in the text.
fn candidates<'t>(record: Ty<'t>, positions: &[usize], other: Ty) -> Vec<Candidate<'t>> {
    // To the change list, a field that only an alias joins to the other side is not one that both have.
    let mut by_alias = Vec::new();
    if record.fields().iter().chain(other.fields()).any(|field| !field.aliases.is_empty()) {
        let is_joined = |&at: &usize| {
            let name = &record.fields()[at].declared;
            other.position_of(name, at).is_none_or(|it| other.fields()[it].declared != *name)
                && positions.binary_search(&at).is_err()
        };
        by_alias.extend((0..record.fields().len()).filter(is_joined));
    }
    let candidate = |(earlier, &at): (usize, &usize)| {
        let field = &record.fields()[at];
        let position = at - earlier - by_alias.partition_point(|&joined| joined < at);
        let aliases = field.aliases.iter().map(|alias| &**alias).collect();
        Candidate { name: &field.declared, aliases, kind: record.at(field.ty).words(), position }
    };
    positions.iter().enumerate().map(candidate).collect()
}

pub fn add_alias(editor: &Editor) -> Option<Remedy> {
    let (field, source) = (editor.reader.field?, editor.writer.field?);
    if editor.library.aliases == AliasUse::Ignores || editor.reader.is_generated() {
        return None;
    }
    let title = format!("Add {} as an alias of {}", code(&source.name), code(&field.name));
    editor.edit(editor.reader, field.span, title, |draft| draft.extend(field.span, "aliases", &[quote(&source.name)]))
}
