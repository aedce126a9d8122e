//! Aliases that don't do what their author meant. A registry matches them field by field, but Java's decoder renames
//! the writer's whole schema first, and some libraries ignore them.

use rustc_hash::FxHashMap;
use skew_model::{Example, Remedy, Rule, Wire, text::code};

use super::{Check, Scene, Scope, fields, names, order, read_by};
use crate::{
    clients::{AliasUse, Library},
    edits::Editor,
    issue::{Inspection, Issue, Step, within},
    parse::link::repeated_branch,
    schema::{Field, Ty},
};

pub static CHECKS: &[&Check] =
    &[&AMBIGUOUS_ALIAS, &ALIAS_COLLISION, &ALIAS_BREAKS_DEFAULT, &ALIAS_DIVERTS, &ALIAS_IGNORED, &ALIAS_UNSUPPORTED];

const PRICE: &str = order!(r#"{"name": "price", "type": "long"}"#);
const PRICE_AND_AMOUNT: &str = order!(r#"{"name": "price", "type": "long"}"#, r#"{"name": "amount", "type": "long"}"#);
const AMOUNT_FOR_PRICE: &str = order!(r#"{"name": "amount", "type": "long", "aliases": ["price"]}"#);

pub static AMBIGUOUS_ALIAS: Check = Check {
    rule: Rule {
        id: "avro/ambiguous-alias",
        explanation: "Through its name and aliases, a reader's field matches more than one of the writer's fields, or \
            it lists its own name as an alias. Java's compatibility check throws an exception, and Confluent reports \
            that as incompatible.",
        remedy: "Remove the alias.",
        example: Example { writer: PRICE_AND_AMOUNT, reader: AMOUNT_FOR_PRICE, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, subject, rival) = (scene, scene.subject(), scene.source_name());
        if scene.field().zip(scene.source()).is_some_and(|(field, source)| field.name == source.declared) {
            format!("In {r}, {subject} is an alias of itself, which the registry rejects.")
        } else {
            format!(
                "In {r}, the alias {rival} makes {subject} match more than one field of {w}, which the registry rejects."
            )
        }
    },
    fixes: &[remove_alias],
};

pub static ALIAS_COLLISION: Check = Check {
    rule: Rule {
        id: "avro/alias-collision",
        explanation: "The reader's aliases give the same name to two of the writer's fields, or to two branches of one \
            of its unions. Java can't create a reader, so every message fails.",
        remedy: "Remove the alias for as long as data that has both is read.",
        example: Example { writer: PRICE_AND_AMOUNT, reader: AMOUNT_FOR_PRICE, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (parts, name) = match scene.field().or(scene.source()) {
            Some(field) => ("fields", &*field.name),
            None => ("branches", repeated_branch(&scene.writer.graph.types, &scene.writer).map_or("", |it| it.label())),
        };
        let (Scene { r, w, library, .. }, within, name) = (scene, within(&scene.place.path), code(name));
        format!(
            "The aliases in {r} give two {parts} of {w}{within} the name {name}, so {} can't read the data.",
            library.name
        )
    },
    fixes: &[remove_alias, |editor| names::remove_type_alias(editor).filter(|_| editor.writer.field.is_none())],
};

pub static ALIAS_BREAKS_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/alias-breaks-default",
        explanation: "If the reader has any alias, Java rebuilds the writer's schema and validates its defaults. That \
            fails on a default that was never valid, on a record default that still uses a renamed field's old \
            name, and on a default that holds a record inside itself. Every message then fails.",
        remedy: "Use no aliases while this writer's data is read, or add a new field beside the old one.",
        example: Example {
            writer: order!(r#"{"name": "price", "type": "long", "default": null}"#),
            reader: AMOUNT_FOR_PRICE,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, subject) = (scene, scene.subject());
        format!(
            "Because {r} has aliases, Java validates {w} again, and rejects the default of {subject}. No message can be read."
        )
    },
    fixes: &[remove_writers_default],
};

pub static ALIAS_DIVERTS: Check = Check {
    rule: Rule {
        id: "avro/alias-takes-field",
        explanation: "Because of an alias, two of the reader's fields ask for the same field of the writer. The decoder \
            gives the value to only one of them. The other gets its default, or fails.",
        remedy: "Remove the alias while the reader has both fields.",
        example: Example {
            writer: PRICE,
            reader: order!(
                r#"{"name": "price", "type": "long", "default": 0}"#,
                r#"{"name": "amount", "type": "long", "aliases": ["price"]}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, source) = (scene, scene.source_name());
        format!("Two fields of {r} ask for {source} in {w} data, and only one gets it, so {}.", left_empty(scene))
    },
    fixes: &[remove_alias],
};

pub static ALIAS_IGNORED: Check = Check {
    rule: Rule {
        id: "avro/alias-ignored",
        explanation: "Java applies a field's aliases only if the writer's record has the same full name as the \
            reader's, or one of its aliases. After a move to another namespace, they silently stop working.",
        remedy: "Add the writer's full record name to the reader's `aliases`.",
        example: Example {
            writer: r#"{"type": "record", "name": "shop.Order", "fields": [{"name": "price", "type": "long"}]}"#,
            reader: AMOUNT_FOR_PRICE,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (Scene { r, w, .. }, alias) = (scene, scene.source_name());
        let (written, wanted) = (code(scene.writer.label()), code(scene.reader.label()));
        format!(
            "The alias {alias} doesn't apply, because the record is {written} in {w} and {wanted} in {r}, so {}.",
            left_empty(scene)
        )
    },
    fixes: &[names::add_type_alias],
};

pub static ALIAS_UNSUPPORTED: Check = Check {
    rule: Rule {
        id: "avro/alias-unsupported",
        explanation: "The reader has an alias for a renamed field or type, and the registry accepts that, but the \
            consumer's library ignores aliases. It fails, or uses the field's default instead of the value.",
        remedy: "Keep the old name, or write both fields until every consumer is upgraded.",
        example: Example { writer: PRICE, reader: AMOUNT_FOR_PRICE, ..read_by!(PythonAvro) },
    },
    scope: Scope::Definition,
    say: |scene| {
        let (alias, outcome) = match scene.source() {
            Some(_) => (scene.source_name(), left_empty(scene)),
            None => (code(scene.writer.label()), format!("it doesn't match {}", code(scene.reader.label()))),
        };
        format!("The alias {alias} in {} does nothing in {}, so {outcome}.", scene.r, scene.library.name)
    },
    fixes: &[fields::keep_writing, |editor| names::keep_name(editor).filter(|_| editor.reader.field.is_none())],
};

fn left_empty(scene: &Scene) -> String {
    let has_default = scene.field().is_some_and(|field| field.default.is_some());
    let outcome = if has_default { "gets its default instead" } else { "has no value and no default" };
    format!("{} {outcome}", scene.subject())
}

/// For a library that looks at aliases field by field: pairs the `absent` fields that have one.
pub fn pair_by_alias<'t>(
    library: &Library,
    reader: Ty<'t>,
    writer: Ty<'t>,
    absent: &mut Vec<usize>,
    is_read: &mut [bool],
    out: &mut Inspection<'t>,
) {
    let mut is_paired = vec![false; reader.fields().len()];
    // Where only one field can get a value, the later alias wins.
    for (at, field) in reader.fields().iter().enumerate().rev() {
        let mut needs_source = absent.binary_search(&at).is_ok();
        for source in field.aliases.iter().filter(|it| **it != field.name).filter_map(|it| writer.position_of(it, at)) {
            if std::mem::replace(&mut is_read[source], true) && library.aliases == AliasUse::OneField {
                continue;
            }
            if std::mem::take(&mut needs_source) {
                is_paired[at] = true;
                out.below.push((
                    Step::Field { reader: at, writer: source },
                    reader.field_type(at),
                    writer.field_type(source),
                ));
            } else {
                let collision = Issue::new(&ALIAS_COLLISION, Wire::Fails, reader, writer);
                out.issues.push(Issue { field: Some(at), source: Some(source), ..collision });
            }
        }
    }
    absent.retain(|&at| !is_paired[at]);
}

/// Finds the writer's field that a reader's field asks for, by name or alias, and doesn't get.
pub struct Thwarted<'t> {
    writer: Ty<'t>,
    /// The fields that a reader's alias has renamed, by the names in the text.
    renamed: FxHashMap<&'t str, usize>,
    /// The rule for an alias that names a field of the writer in vain.
    unheeded: &'static Check,
}

impl<'t> Thwarted<'t> {
    pub fn new(library: &Library, writer: Ty<'t>) -> Self {
        let renamed = writer.fields().iter().enumerate().filter(|(_, field)| field.is_renamed());
        let unheeded = match library.aliases {
            AliasUse::Rewrites => &ALIAS_IGNORED,
            AliasUse::OneField | AliasUse::EveryField => &ALIAS_DIVERTS,
            AliasUse::Ignores => &ALIAS_UNSUPPORTED,
        };
        Thwarted { writer, renamed: renamed.map(|(at, it)| (&*it.declared, at)).collect(), unheeded }
    }

    pub fn of(&self, field: &Field) -> Option<(&'static Check, usize)> {
        let diverted = [&field.name].into_iter().chain(&field.aliases).find_map(|name| self.renamed.get(&**name));
        let unheeded = || field.aliases.iter().find_map(|alias| self.writer.position_of(alias, 0));
        diverted.map(|&at| (&ALIAS_DIVERTS, at)).or_else(|| Some((self.unheeded, unheeded()?)))
    }
}

fn remove_alias(editor: &Editor) -> Option<Remedy> {
    let (alias, written) = (&editor.writer.field?.name, editor.writer.ty);
    let is_owner = |record: &Ty| record.id == editor.reader.ty.id || record.short_name() == written.short_name();
    let culprits = editor.reader.ty.graph.all().filter(is_owner).flat_map(Ty::fields).filter_map(|field| {
        let rival = || field.aliases.iter().find(|it| field.name == *alias && written.position_of(it, 0).is_some());
        Some((field, field.aliases.iter().find(|it| *it == alias).or_else(rival)?))
    });
    let (field, alias) = culprits.last()?;
    let title = format!("Remove the alias {} from {}", code(alias), code(&field.name));
    editor.edit(editor.reader, field.span, title, |draft| {
        draft.prune(field.span, "aliases", &|it| it.as_str() == Some(alias))
    })
}

fn remove_writers_default(editor: &Editor) -> Option<Remedy> {
    let field = editor.writer.field?;
    let title = format!("Remove the default of {}", code(&field.name));
    editor.edit(editor.writer, field.span, title, |draft| draft.unset(field.span, "default"))
}
