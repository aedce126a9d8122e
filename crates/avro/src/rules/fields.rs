//! Fields that one side has and the other lacks.

use rustc_hash::FxHashMap;
use skew_model::{Example, Reading, Rule, Wire, text::code};

use super::{Check, Scene, Scope, aliases, defaults, order};
use crate::{
    issue::{Inspection, Issue, Step},
    schema::{
        Field, Kind, Ty,
        defaults::Fallback,
        pairing::{Pairing, pair_fields},
        short,
    },
};

pub static MISSING_DEFAULT: Check = Check {
    rule: Rule {
        id: "avro/missing-default",
        explanation: "The reader has a field that the writer does not write, and no default to fill it with. Being \
            nullable is not a default.",
        remedy: "Give the reader's field a default, or an alias that names the writer's field. Or keep writing it.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "currency", "type": "string"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Scene { r, w, .. } = scene;
        let absence = if scene.writer_is_newer { "no longer writes it" } else { "does not write it" };
        let aside = match scene.field().map(|field| scene.reader.at(field.ty)) {
            _ if scene.issue.source.is_some() => format!(" {}", rename(scene)),
            Some(ty) if ty.is_nullable() => " Allowing null is not a default.".into(),
            Some(ty) if matches!(&ty.kind, Kind::Enum(it) if it.default.is_some()) => {
                " The enum's own default covers unknown symbols, not a missing field.".into()
            }
            _ => String::new(),
        };
        format!("{r} needs {}, {w} {absence}, and {r} gives it no default.{aside}", scene.subject())
    },
};

pub static HIDDEN_RENAME: Check = Check {
    rule: Rule {
        id: "avro/hidden-rename",
        explanation: "A field seems to have been renamed. The reader skips the value under the other name and takes \
            its default, so nothing fails and the data is gone. Skew guesses a rename when a record loses exactly one \
            field and gains one of the same type, and knows it when the writer's field has the reader's as an alias.",
        remedy: "Give the reader's field an alias, or write both fields until every reader has moved. If the two \
            fields are unrelated, say so in the review.",
        example: Example {
            writer: order!(r#"{"name": "price", "type": "long", "default": 0}"#),
            reader: order!(r#"{"name": "amount", "type": "long", "default": 0}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Scene { r, w, .. } = scene;
        let (source, subject) = (scene.source_name(), scene.subject());
        format!("{w} writes {source}, which {r} skips, and {r} fills {subject} with its default. {}", rename(scene))
    },
};

pub static NEVER_WRITTEN: Check = Check {
    rule: Rule {
        id: "avro/needed-field-defaulted",
        explanation: "A consumer needs the real value of a field that the writer does not have, so it gets the \
            default instead.",
        remedy: "Keep writing the field for as long as a consumer needs it.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "total", "type": "long", "default": 0}"#),
            reading: Reading::Path("total"),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let absence = if scene.writer_is_newer { "no longer writes" } else { "does not write" };
        format!("{} {absence} {}, so {} only ever gets its default.", scene.w, scene.subject(), scene.r)
    },
};

pub static UNKNOWN_FIELD: Check = Check {
    rule: Rule {
        id: "avro/unknown-field",
        explanation: "The writer sends a field that the reader does not know. Avro skips it, but a strict consumer \
            rejects the message.",
        remedy: "Deploy the strict consumer first, or let it ignore unknown fields.",
        example: Example {
            writer: order!(r#"{"name": "id", "type": "string"}"#, r#"{"name": "note", "type": "string"}"#),
            reader: order!(r#"{"name": "id", "type": "string"}"#),
            reading: Reading::Strict,
            ..Example::PLAIN
        },
    },
    scope: Scope::Strict,
    say: |scene| format!("{} writes {}, which a strict reader of {} rejects.", scene.w, scene.subject(), scene.r),
};

/// Whether the issue's rename is Skew's guess, and not stated by an alias of the writer's.
pub fn is_guess(scene: &Scene) -> bool {
    let stated = scene.source().zip(scene.field()).is_some_and(|(source, field)| source.aliases.contains(&field.name));
    scene.issue.assumes_rename && !stated
}

fn rename(scene: &Scene) -> String {
    let (source, field) = (scene.source_name(), code(scene.field().map_or("", |field| &field.name)));
    let (old, new) = if scene.writer_is_newer { (&field, &source) } else { (&source, &field) };
    if is_guess(scene) {
        format!("It looks as if {old} was renamed to {new}; that is a guess.")
    } else {
        format!("{} has {field} as an alias of {source}, but only a reader's aliases count.", scene.w)
    }
}

/// Pairs the fields of two records by name, and judges those that are left over.
pub fn inspect<'t>(reader: Ty<'t>, writer: Ty<'t>, out: &mut Inspection<'t>) {
    let (mut absent, mut is_read) = (Vec::new(), vec![false; writer.fields().len()]);
    pair_fields(reader, writer, out.differing_only, &mut is_read, |Pairing { field, source }| match source {
        Some(source) => {
            let step = Step::Field { reader: field, writer: source };
            out.below.push((step, reader.field_type(field), writer.field_type(source)));
        }
        None => absent.push(field),
    });
    let unread: Vec<usize> = (0..is_read.len()).filter(|&source| !is_read[source]).collect();
    let unknown = Issue::new(&UNKNOWN_FIELD, Wire::Fails, reader, writer);
    out.issues.extend(unread.iter().map(|&source| Issue { source: Some(source), ..unknown }));
    if absent.is_empty() {
        return;
    }
    let sources = Sources::new(writer, &unread);
    for &at in &absent {
        let field = &reader.fields()[at];
        let guess = match (&absent[..], &unread[..]) {
            (&[_], &[source]) if same_type(reader.at(field.ty), writer.field_type(source)) => Some(source),
            _ => None,
        };
        let wire = if field.default.is_some() { Wire::Misreads } else { Wire::Fails };
        let about = |check, source| Issue { field: Some(at), source, ..Issue::new(check, wire, reader, writer) };
        let renamed = sources.by_alias.get(&*field.name).copied().or(guess);
        // A default that cannot be used hides nothing.
        let renamed = renamed.filter(|_| field.fallback != Fallback::Unusable);
        if let Some((check, source)) = sources.thwarted(field, writer) {
            out.issues.push(about(check, Some(source)));
        } else if field.default.is_none() || renamed.is_some() {
            let check = if field.default.is_some() { &HIDDEN_RENAME } else { &MISSING_DEFAULT };
            out.issues.push(Issue { assumes_rename: renamed.is_some(), ..about(check, renamed) });
        }
        out.issues.extend(defaults::trouble(field).map(|(check, wire)| Issue { wire, ..about(check, None) }));
    }
}

/// The writer's fields by the other names that they have or had.
struct Sources<'t> {
    /// Those that a reader's alias has renamed.
    by_declared_name: FxHashMap<&'t str, usize>,
    /// Those that nobody reads, by the writer's own aliases.
    by_alias: FxHashMap<&'t str, usize>,
}

impl<'t> Sources<'t> {
    fn new(writer: Ty<'t>, unread: &[usize]) -> Self {
        let fields = writer.fields();
        let renamed = fields.iter().enumerate().filter(|(_, field)| field.is_renamed());
        let aliases = unread.iter().flat_map(|&at| fields[at].aliases.iter().map(move |alias| (&**alias, at)));
        Sources { by_declared_name: renamed.map(|(at, it)| (&*it.declared, at)).collect(), by_alias: aliases.collect() }
    }

    /// A writer's field that `field` asks for, by name or alias, and does not get.
    fn thwarted(&self, field: &Field, writer: Ty) -> Option<(&'static Check, usize)> {
        let mut names = [&field.name].into_iter().chain(&field.aliases);
        let diverted = names.find_map(|name| self.by_declared_name.get(&**name));
        let ignored = || field.aliases.iter().find_map(|alias| writer.position_of(alias, 0));
        diverted.map(|&at| (&aliases::ALIAS_DIVERTS, at)).or_else(|| ignored().map(|at| (&aliases::ALIAS_IGNORED, at)))
    }
}

/// Named types count as the same by their names, and a union's order does not matter.
fn same_type(reader: Ty, writer: Ty) -> bool {
    if reader.is_union() && writer.is_union() {
        fn sorted(union: Ty<'_>) -> Vec<Ty<'_>> {
            let mut branches: Vec<Ty> = union.branches().collect();
            branches.sort_by_key(|branch| short(branch.get().label()));
            branches
        }
        let (known, written) = (sorted(reader), sorted(writer));
        return known.len() == written.len() && known.into_iter().zip(written).all(|(r, w)| same_type(r, w));
    }
    reader.same_kind(&writer)
        && reader.logical == writer.logical
        && reader.short_name() == writer.short_name()
        && reader.element().zip(writer.element()).is_none_or(|(r, w)| same_type(reader.at(r), writer.at(w)))
}
