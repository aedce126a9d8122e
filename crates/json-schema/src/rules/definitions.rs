//! Fixes that many rules share: one side takes over a keyword or a whole definition from the other.

use skew_model::{
    Remedy, Role, Side,
    text::{code, list},
};

use crate::{
    analysis::Issue,
    base::{graph::Id, only},
    edits::{editor::Editor, patch::portable},
    schema::{Graph, ROOT},
};

fn keywords(editor: &Editor) -> String {
    list(editor.issues.iter().map(|issue| code(issue.keyword)).collect::<indexmap::IndexSet<_>>())
}

fn value<'a>(side: Side<'a, Graph>, id: Id, word: &str) -> Option<&'a str> {
    Some(side.source.slice(side.schema[id].keyword(word)?.value))
}

/// The writer's node with the keyword at fault.
fn counterpart(editor: &Editor, issue: &Issue) -> Option<Id> {
    editor.pair.writer.schema.holder(issue.writer?, issue.keyword)
}

pub fn use_writers_keyword(editor: &Editor) -> Option<Remedy> {
    let ((reader, writer, subject), words) = (editor.words(), keywords(editor));
    let title = match counterpart(editor, &editor.issues[0]) {
        Some(_) => format!("Use {}'s {words} for {subject} in {}", writer.name, reader.name),
        None => format!("Remove {words} from {subject} in {}", reader.name),
    };
    editor.remedy(title, |it, issue| {
        match counterpart(editor, issue).and_then(|id| value(writer, id, issue.keyword)) {
            Some(json) => it.reader.set(issue.reader, issue.keyword, json),
            None => it.reader.unset(issue.reader, issue.keyword),
        }
        Some(())
    })
}

pub fn use_readers_keyword(editor: &Editor) -> Option<Remedy> {
    let ((reader, writer, subject), words) = (editor.words(), keywords(editor));
    editor.remedy(format!("Use {}'s {words} for {subject} in {}", reader.name, writer.name), |it, issue| {
        let id = counterpart(editor, issue).or(issue.writer.map(|id| writer.schema.meant[id]))?;
        it.writer.set(id, issue.keyword, value(reader, issue.reader, issue.keyword)?);
        Some(())
    })
}

pub fn use_writers_definition(editor: &Editor) -> Option<Remedy> {
    copy_definition(editor, Role::Reader)
}

pub fn use_readers_definition(editor: &Editor) -> Option<Remedy> {
    copy_definition(editor, Role::Writer)
}

fn copy_definition(editor: &Editor, role: Role) -> Option<Remedy> {
    let ((edited, other), path) = (editor.sides(role), Some(editor.issues[0].path()).filter(|it| !it.is_empty())?);
    let sole = |side: Side<Graph>| only(side.schema.find(ROOT, &path)?.1.into_iter());
    let (own, copied) = (sole(edited)?, sole(other)?);
    editor.remedy(format!("In {}, define {} as {} does", edited.name, code(&path), other.name), |it, _| {
        it.of(role).replace(edited.schema[own].span, portable(other, copied));
        Some(())
    })
}
