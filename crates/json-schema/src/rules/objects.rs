//! A property that is missing, or that should not be there.

use skew_model::{
    Example, Remedy, Role, Rule,
    text::{clip, code},
};

use super::{
    Check, Scene,
    definitions::{use_readers_definition, use_readers_keyword, use_writers_definition, use_writers_keyword},
    renames,
};
use crate::{
    analysis::{Cause, Issue},
    base::{graph::Id, route::Step},
    edits::{
        editor::{Editor, Patches, definition, lister, name},
        patch::portable,
    },
    schema::ROOT,
};

pub static CHECKS: &[&Check] = &[&MISSING, &FORBIDDEN, &NAME];

static MISSING: Check = Check {
    rule: Rule {
        id: "json-schema/required-property-missing",
        explanation: "The reader requires a property that the writer may leave out, or doesn't have. A `default` \
                      doesn't help: validators don't fill it in, although Confluent's check assumes that they do.",
        remedy: "Keep the property optional in the reader until every message has it.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"crop": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"crop": {"type": "string"}}, "required": ["crop"]}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Missing,
    say: missing,
    fixes: &[
        |editor| renames::keep_both(editor, Role::Reader),
        |editor| renames::keep_both(editor, Role::Writer),
        |editor| renames::use_other_name(editor, Role::Reader),
        |editor| renames::use_other_name(editor, Role::Writer),
        |editor| editor.remedy(format!("Make {} optional", editor.subject), make_optional),
        make_optional_under_lenient,
        make_optional_and_close,
        always_send,
    ],
};

/// Whether the writer has the missing property at all, if only in another branch.
pub fn is_sometimes_sent(scene: &Scene) -> bool {
    let (issue, writer) = (scene.issue, scene.pair.writer.schema);
    issue.writer.zip(issue.route.last()).is_some_and(|(id, step)| writer.step(&writer.about([id]), step).is_some())
        || (issue.message.is_some() && issue.rename.is_none() && writer.find(ROOT, &issue.path()).is_some())
}

fn missing(scene: &Scene) -> String {
    let (Scene { reader, writer, .. }, subject) = (scene, scene.subject());
    let fate = if is_sometimes_sent(scene) { "can leave it out" } else { "doesn't have it" };
    let default = if scene.has_default() { " Its default doesn't help: validators don't fill it in." } else { "" };
    format!("Consumers on {reader} require {subject}, but {writer} {fate}.{}{default}", renames::aside(scene))
}

/// A renamed property that is optional would lose its value with no error.
fn make_optional(it: &mut Patches, issue: &Issue) -> Option<()> {
    let name = name(issue).filter(|_| issue.rename.as_ref().is_none_or(|rename| rename.is_guess))?;
    it.reader.set_required(issue.reader, name, false);
    Some(())
}

/// Whether a registry would still reject the property once it is optional.
fn is_new_in_open_object(editor: &Editor) -> bool {
    let writer = editor.pair.writer.schema;
    editor.issues.iter().filter(|issue| issue.code.is_some()).any(|issue| {
        issue.writer.zip(name(issue)).is_some_and(|(id, name)| {
            let object = &writer[lister(writer, id, name)];
            let is_open = object.slot("additionalProperties").is_none_or(|id| writer[id].literal == Some(true));
            is_open && !object.properties.contains_key(name)
        })
    })
}

fn make_optional_under_lenient(editor: &Editor) -> Option<Remedy> {
    let title = format!("Make {} optional, and switch to the LENIENT policy", editor.subject);
    is_new_in_open_object(editor).then(|| editor.lenient(title, make_optional))?
}

fn make_optional_and_close(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = is_new_in_open_object(editor).then(|| editor.words())?;
    let title = format!("Make {subject} optional, and close the object in {} and {}", writer.name, reader.name);
    editor.remedy(title, |it, issue| {
        it.reader.close(issue.reader)?;
        it.writer.close(lister(writer.schema, issue.writer?, name(issue)?))?;
        make_optional(it, issue)
    })
}

fn always_send(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Always send {subject} in {}", writer.name), |it, issue| {
        let name = name(issue).filter(|_| issue.rename.is_none())?;
        let id = lister(writer.schema, issue.writer?, name);
        let added = definition(reader, issue.reader, name).filter(|_| !writer.schema[id].properties.contains_key(name));
        added.into_iter().for_each(|json| it.writer.add_property(id, name, json));
        it.writer.set_required(id, name, true);
        Some(())
    })
}

static FORBIDDEN: Check = Check {
    rule: Rule {
        id: "json-schema/property-not-allowed",
        explanation: "The reader's object is closed (`additionalProperties: false`), so it rejects a message with any \
                      property that it doesn't list, even an optional one.",
        remedy: "List the property in the reader and upgrade consumers first, or open the reader's object.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "crop": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}}, "additionalProperties": false}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Forbidden,
    say: forbidden,
    fixes: &[declare_in_reader, open_reader, remove_from_writer, use_writers_definition, use_readers_definition],
};

fn forbidden(scene: &Scene) -> String {
    let Scene { reader, writer, issue, .. } = scene;
    let sent = match issue.route.last() {
        Some(Step::Key(key)) => format!("other properties in {}, such as {}", scene.holder(), code(clip(key, 60))),
        _ => scene.subject(),
    };
    match scene.node().property {
        Some(_) => format!("Producers on {writer} can send {sent}, which {reader} forbids."),
        None => format!(
            "Producers on {writer} can send {sent}, but {reader}'s object is closed, so it rejects any property that \
             it doesn't list."
        ),
    }
}

/// The reader's object that the property is in.
fn holder(issue: &Issue) -> Id {
    issue.holders.map_or(issue.reader, |holders| holders.0)
}

pub fn declare_in_reader(editor: &Editor) -> Option<Remedy> {
    let (reader, writer, subject) = editor.words();
    editor.remedy(format!("Declare {subject} in {}", reader.name), |it, issue| {
        let (name, json) = (name(issue)?, issue.writer.map_or("{}".into(), |id| portable(writer, id)));
        let id = issue.holders.map_or_else(|| lister(reader.schema, issue.reader, name), |holders| holders.0);
        match reader.schema[id].properties.get(name) {
            Some(&forbidden) => it.reader.replace(reader.schema[forbidden].span, json),
            None => it.reader.add_property(id, name, json),
        }
        Some(())
    })
}

fn open_reader(editor: &Editor) -> Option<Remedy> {
    let reader = editor.pair.reader;
    editor.remedy(format!("Open {}'s object", reader.name), |it, issue| {
        let closing = reader.schema[holder(issue)].slots.iter().find(|slot| slot.1 == issue.reader)?;
        it.reader.unset(holder(issue), closing.0);
        Some(())
    })
}

pub fn remove_from_writer(editor: &Editor) -> Option<Remedy> {
    let (_, writer, subject) = editor.words();
    editor.remedy(format!("Remove {subject} from {}", writer.name), |it, issue| {
        it.writer.remove_property(lister(writer.schema, issue.holders?.1?, name(issue)?), name(issue)?);
        Some(())
    })
}

static NAME: Check = Check {
    rule: Rule {
        id: "json-schema/property-name-rejected",
        explanation: "The writer can send a property whose name the reader's `propertyNames` rejects. Registries don't \
                      compare this keyword.",
        remedy: "Widen `propertyNames` so that it accepts every name that the writer uses.",
        example: Example {
            writer: r#"{"type": "object", "properties": {"OrderId": {"type": "string"}}}"#,
            reader: r#"{"type": "object", "propertyNames": {"pattern": "^[a-z_]+$"}}"#,
            ..Example::PLAIN
        },
    },
    scope: Cause::Name,
    say: |scene| {
        let (Scene { reader, writer, .. }, subject, keyword) = (scene, scene.subject(), scene.keywords().0);
        format!("Producers on {writer} can send a property in {subject} whose name {reader}'s {keyword} rejects.")
    },
    fixes: &[use_writers_keyword, use_readers_keyword, use_writers_definition, use_readers_definition],
};
