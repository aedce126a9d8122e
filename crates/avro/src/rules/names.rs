//! The names of records, enums and fixed types.

use rustc_hash::FxHashSet;
use skew_json_text::edit::quote;
use skew_model::{Example, Remedy, Rule, text::code};

use super::{Check, Scene, Scope, aliases, read_by, unions};
use crate::{
    clients::{AliasUse, Library, Names},
    edits::{Editor, alias_for},
    schema::{Alias, Ty, short},
};

pub static CHECKS: &[&Check] = &[&NAME_MISMATCH, &NAMESPACE_CHANGED];

pub static NAME_MISMATCH: Check = Check {
    rule: Rule {
        id: "avro/name-mismatch",
        explanation: "A record, enum or fixed type has a different name on each side, and the reader has no alias for \
            the writer's. Java's decoder ignores this for records, but the specification and most libraries don't. \
            In Java an alias renames every use of a type, so it can also cause this where the old name is still used.",
        remedy: "Add the writer's full name to the reader's `aliases`, or keep the name.",
        example: Example {
            writer: r#"{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "string"}]}"#,
            reader: r#"{"type": "record", "name": "Purchase", "fields": [{"name": "id", "type": "string"}]}"#,
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: explain_mismatch,
    fixes: &[remove_type_alias, add_type_alias, keep_name],
};

pub static NAMESPACE_CHANGED: Check = Check {
    rule: Rule {
        id: "avro/namespace-changed",
        explanation: "A record, enum or fixed type has moved to another namespace. Registries and Java compare names \
            without the namespace, but the consumer's library compares the full names.",
        remedy: "Keep the namespace. If the library supports aliases, you can add the old full name as one instead.",
        example: Example {
            writer: r#"{"type": "record", "name": "shop.Order", "fields": [{"name": "id", "type": "string"}]}"#,
            reader: r#"{"type": "record", "name": "store.Order", "fields": [{"name": "id", "type": "string"}]}"#,
            ..read_by!(Avsc)
        },
    },
    scope: Scope::Definition,
    say: |scene| format!("{}, and {} compares namespaces too.", both_names(scene), scene.library.name),
    fixes: &[add_type_alias, keep_namespace],
};

fn both_names(scene: &Scene) -> String {
    let Scene { r, w, reader, writer, .. } = scene;
    let (written, wanted) = (code(writer.declared_label()), code(reader.label()));
    format!("The {}{} is called {written} in {w} and {wanted} in {r}", reader.kind.word(), scene.within())
}

fn explain_mismatch(scene: &Scene) -> String {
    let (Scene { r, w, reader, writer, .. }, opening) = (scene, both_names(scene));
    match reader.aliases().iter().find(|alias| short(&alias.full) == short(writer.declared_label())) {
        _ if writer.label() != writer.declared_label() && writer.label() != reader.label() => format!(
            "An alias in {r} renames every {} of {w} to {}, so{} it no longer matches {}.",
            code(writer.declared_label()),
            code(writer.label()),
            scene.within(),
            code(reader.label())
        ),
        Some(alias) if *alias.full != *writer.declared_label() => {
            format!("{opening}. Its alias means {}, which is in another namespace.", code(&alias.full))
        }
        Some(alias) if alias.spelled.starts_with('.') => {
            format!("{opening}. An alias that starts with a dot is not recognised.")
        }
        Some(_) => format!("{opening}. Its alias only counts here if it includes the namespace."),
        None if scene.place.is_other_branch(*reader, *writer) => {
            format!("{}, but {r} reads only {}.", scene.can_be(&code(writer.declared_label())), code(reader.label()))
        }
        None => format!("{opening}, with no alias."),
    }
}

/// What the specification asks for: the same short name, or an alias.
pub fn match_by_specification(reader: Ty, writer: Ty) -> bool {
    reader.short_name() == writer.short_name()
        || reader.short_name() == short(writer.declared_label())
        || reader.aliases().iter().any(|alias| *alias.full == *writer.declared_label())
}

/// For two types of one kind. Java's decoder takes any two records, and there Skew follows the specification.
pub fn match_in(library: &Library, reader: Ty, writer: Ty) -> bool {
    let has_alias =
        |is_it: &dyn Fn(&Alias) -> bool| library.matches_aliases_by_field() && reader.aliases().iter().any(is_it);
    match library.names {
        Names::Short if library.aliases == AliasUse::Rewrites && reader.is_record() => {
            match_by_specification(reader, writer)
        }
        Names::Short => {
            reader.short_name() == writer.short_name()
                || has_alias(&|alias| [writer.label(), writer.short_name()].contains(&&*alias.spelled))
        }
        Names::Full => {
            reader.label() == writer.label()
                || has_alias(&|alias| *alias.full == *writer.label() && !alias.relies_on_dotted_name)
        }
        Names::Ignored => true,
    }
}

/// For two types of one kind.
pub fn mismatch(library: &Library, reader: Ty, writer: Ty) -> Option<&'static Check> {
    if match_in(library, reader, writer) {
        None
    } else if library.aliases == AliasUse::Ignores && reader.aliases().iter().any(|it| *it.full == *writer.label()) {
        Some(&aliases::ALIAS_UNSUPPORTED)
    } else if reader.short_name() == writer.short_name() {
        Some(&NAMESPACE_CHANGED)
    } else {
        Some(&NAME_MISMATCH)
    }
}

pub fn add_type_alias(editor: &Editor) -> Option<Remedy> {
    let (reader, written) = (editor.reader.ty, editor.writer.ty.get().label());
    let is_of_use = editor.library.aliases != AliasUse::Ignores || editor.library.names == Names::Ignored;
    let ty = if reader.is_union() { unions::renamed_to(reader, editor.writer.ty)? } else { reader };
    if !is_of_use || ty.label() == written || editor.reader.is_generated() {
        return None;
    }
    let Some(alias) = ty.aliases().iter().find(|alias| *alias.full == *written) else {
        // No registry recognises an alias with a leading dot, which is the only way to name the null namespace.
        let alias =
            Some(alias_for(written, ty)).filter(|alias| editor.issue.code.is_none() || !alias.starts_with('.'))?;
        let title = format!("Add {} as an alias of {}", code(written), code(ty.short_name()));
        return editor.edit(editor.reader, ty.span, title, |draft| draft.extend(ty.span, "aliases", &[quote(&alias)]));
    };
    // Some registries compare an alias as it is spelled.
    let title = written.contains('.').then(|| format!("Write the alias in full, as {}", code(written)))?;
    editor.edit(editor.reader, ty.span, title, |draft| {
        let aliases = draft.node(ty.span)?.get("aliases")?.as_array()?;
        draft.replace(aliases.iter().find(|it| it.as_str() == Some(&alias.spelled))?, quote(written));
        Some(())
    })
}

/// For an alias that renames the writer's type, or a branch of it, where that is not wanted.
pub fn remove_type_alias(editor: &Editor) -> Option<Remedy> {
    let (reader, written) = (editor.reader.ty, editor.writer.ty);
    let parts = if written.is_union() { written.branches().collect() } else { vec![written] };
    let names: FxHashSet<&str> = parts.into_iter().map(|part| part.get().label()).collect();
    let others = reader.graph.all().filter(|ty| ty.id != reader.id || written.is_union());
    let aliases = others.flat_map(|ty| ty.get().aliases().iter().map(move |alias| (ty, alias)));
    let (ty, alias) =
        aliases.filter(|(ty, alias)| *alias.full != *ty.label() && names.contains(&*alias.full)).last()?;
    let title = format!("Remove the alias {} from {}", code(&alias.spelled), code(ty.short_name()));
    editor.edit(editor.reader, ty.span, title, |draft| {
        draft.prune(ty.span, "aliases", &|it| it.as_str() == Some(&alias.spelled))
    })
}

/// Only where nothing else uses the name, since every use would have to change.
pub fn keep_name(editor: &Editor) -> Option<Remedy> {
    let (end, other) = editor.newer_and_older();
    let (ty, wanted) = (end.ty, other.ty.short_name());
    let uses = ty.graph.all().flat_map(|user| user.get().children()).filter(|&id| id == ty.id).count();
    let title = (uses + usize::from(ty.id == ty.graph.root) == 1).then(|| format!("Keep the name {}", code(wanted)))?;
    editor.edit(end, ty.span, title, |draft| {
        let prefix = draft.node(ty.span)?.get("name")?.as_str()?.strip_suffix(ty.short_name())?;
        draft.set(ty.span, "name", &quote(&format!("{prefix}{wanted}")))
    })
}

fn keep_namespace(editor: &Editor) -> Option<Remedy> {
    let (end, other) = editor.newer_and_older();
    let (ty, namespace) = (end.ty, other.ty.name.as_ref()?.namespace().unwrap_or_default());
    editor.edit(end, ty.span, format!("Keep the full name {}", code(other.ty.label())), |draft| {
        if draft.node(ty.span)?.get("name")?.as_str()?.contains('.') {
            draft.set(ty.span, "name", &quote(other.ty.label()))
        } else {
            draft.set(ty.span, "namespace", &quote(namespace))
        }
    })
}
