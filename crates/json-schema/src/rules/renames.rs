//! A property that the writer and the reader know by different names.

use skew_model::{Example, Remedy, Role, Rule, text::code};

use super::{Check, Scene};
use crate::{
    analysis::{Cause, Issue},
    base::{Name, graph::Id, route},
    edits::editor::{Editor, definition, lister, name},
};

pub static CHECKS: &[&Check] = &[&HIDDEN_RENAME];

static HIDDEN_RENAME: Check = Check {
    rule: Rule {
        id: "json-schema/hidden-rename",
        explanation: "An optional property seems to be renamed. The reader ignores the value under the other name, so \
                      nothing fails and the value is lost. Names that differ only in case or separators count as a \
                      rename. If only the type and the position agree, Skew asks you.",
        remedy: "Keep the old name, or send both names until every consumer reads the new one.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"user_name": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"userName": {"type": "string"}}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Renamed,
    say: hidden_rename,
    fixes: &[
        |editor| keep_both(editor, Role::Reader),
        |editor| keep_both(editor, Role::Writer),
        |editor| use_other_name(editor, Role::Reader),
        |editor| use_other_name(editor, Role::Writer),
    ],
};

fn old_path(issue: &Issue) -> String {
    code(route::path(issue.old_route().unwrap_or_default()))
}

pub fn hidden_rename(scene: &Scene) -> String {
    let (Scene { reader, writer, issue, .. }, subject) = (scene, scene.subject());
    let outcome = match issue.rename.as_ref().is_some_and(|it| it.is_guess) {
        true => "If this is a rename, the value is lost with no error",
        false => "The value is lost with no error",
    };
    format!("Producers on {writer} send {}, but {reader} looks for {subject}. {outcome}.", old_path(issue))
}

/// A further sentence for a missing property that the writer seems to have under another name.
pub fn aside(scene: &Scene) -> String {
    let Some(rename) = &scene.issue.rename else { return String::new() };
    let verb = if rename.is_guess { "may be" } else { "is" };
    format!(" In {} it {verb} called {}.", scene.writer, old_path(scene.issue))
}

/// The name and the object of the side in `role`, and those of the other side.
fn names<'a>(editor: &Editor, issue: &'a Issue, role: Role) -> Option<[(&'a Name, Id); 2]> {
    let ((reader, writer, _), to, from) = (editor.words(), name(issue)?, issue.old_name()?);
    let (read, written) =
        ((to, lister(reader.schema, issue.reader, to)), (from, lister(writer.schema, issue.writer?, from)));
    Some(if role == Role::Reader { [read, written] } else { [written, read] })
}

pub fn use_other_name(editor: &Editor, role: Role) -> Option<Remedy> {
    let (edited, [(own, _), (other, _)]) = (editor.sides(role).0, names(editor, &editor.issues[0], role)?);
    editor.remedy(format!("Rename {} to {} in {}", code(own), code(other), edited.name), |it, issue| {
        let [(_, id), _] = names(editor, issue, role)?;
        it.of(role).rename_property(id, own, other);
        it.of(role).set_required(id, own, false);
        it.of(role).set_required(id, other, edited.schema[id].required.contains(own));
        Some(())
    })
}

/// A writer sends both names. A reader knows both, and requires only what the writer always sends.
pub fn keep_both(editor: &Editor, role: Role) -> Option<Remedy> {
    let ((edited, other_side), [(own, _), (other, _)]) = (editor.sides(role), names(editor, &editor.issues[0], role)?);
    let title = match role {
        Role::Reader => format!("In {}, keep {}, with {} optional beside it", edited.name, code(other), code(own)),
        Role::Writer => format!("In {}, send both {} and {}", edited.name, code(own), code(other)),
    };
    editor.remedy(title, |it, issue| {
        let [(_, id), (_, other_id)] = names(editor, issue, role)?;
        it.of(role).add_property(id, other, definition(other_side, other_id, other)?);
        it.of(role).set_required(id, other, other_side.schema[other_id].required.contains(other));
        if role == Role::Reader {
            it.reader.set_required(id, own, false);
        }
        Some(())
    })
}
