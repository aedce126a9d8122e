//! Symbols that the reader does not know.

use rustc_hash::FxHashSet;
use skew_json_text::{Node, edit::quote};
use skew_model::{
    Example, Reading, Remedy, Rule, Wire,
    text::{code, list},
};

use super::{Check, Scene, Scope, order, read_by};
use crate::{
    clients::Library,
    edits::Editor,
    issue::Issue,
    schema::{Kind, Ty},
};

pub static CHECKS: &[&Check] = &[&MISSING_SYMBOL, &SYMBOL_FALLBACK, &ENUM_DEFAULT_UNSUPPORTED, &UNKNOWN_SYMBOL];

const WRITES_REFUNDED: &str = order!(
    r#"{"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OTHER", "PAID", "REFUNDED"]}}"#
);
const FALLS_BACK: &str = order!(
    r#"{"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OTHER", "PAID"], "default": "OTHER"}}"#
);

pub static MISSING_SYMBOL: Check = Check {
    rule: Rule {
        id: "avro/missing-symbol",
        explanation: "The writer can send an enum symbol that the reader doesn't have, and the reader's enum has no \
            default. A default on the field doesn't help.",
        remedy: "Keep the symbol in the reader, or give its enum a default before new symbols are written.",
        example: Example {
            writer: WRITES_REFUNDED,
            reader: order!(
                r#"{"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OTHER", "PAID"]}}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let holder = scene.place.holder.map(|holder| &scene.reader.at(holder.reader.0).fields()[holder.reader.1]);
        let has_default = holder.is_some_and(|field| field.default.as_ref().is_some_and(|it| it.is_string()));
        let aside = if has_default { " The field's default only covers a missing field." } else { "" };
        format!("{}, which {} doesn't know, and its enum has no default.{aside}", opening(scene), scene.r)
    },
    fixes: &[keep_symbols, add_enum_default, hold_back_symbols],
};

pub static SYMBOL_FALLBACK: Check = Check {
    rule: Rule {
        id: "avro/symbol-fallback",
        explanation: "The writer can send an enum symbol that the reader doesn't have. The reader gets its enum's \
            default instead, and can't tell what was written.",
        remedy: "Make sure that consumers treat the default as unknown, or add the symbol to the reader first.",
        example: Example { writer: WRITES_REFUNDED, reader: FALLS_BACK, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Kind::Enum(known) = &scene.reader.kind else { return opening(scene) };
        let default = known.default.map_or("", |position| &known.symbols[position]);
        format!("{}, which {} reads as {}.", opening(scene), scene.r, code(default))
    },
    fixes: &[keep_symbols, hold_back_symbols],
};

pub static ENUM_DEFAULT_UNSUPPORTED: Check = Check {
    rule: Rule {
        id: "avro/enum-default-unsupported",
        explanation: "The writer can send an enum symbol that the reader doesn't have. The reader's enum has a default, \
            so the registry accepts it, but the consumer's library ignores that default and fails.",
        remedy: "Upgrade these consumers before any producer writes the symbol.",
        example: Example { writer: WRITES_REFUNDED, reader: FALLS_BACK, ..read_by!(PythonAvro) },
    },
    scope: Scope::Definition,
    say: |scene| {
        format!(
            "{}, which {} doesn't know, and {} ignores the enum's default.",
            opening(scene),
            scene.r,
            scene.library.name
        )
    },
    fixes: &[keep_symbols, hold_back_symbols],
};

pub static UNKNOWN_SYMBOL: Check = Check {
    rule: Rule {
        id: "avro/unknown-symbol",
        explanation: "The writer can send an enum symbol that the reader doesn't have. A strict consumer rejects it, \
            even if its enum has a default.",
        remedy: "Upgrade the strict consumer first.",
        example: Example { writer: WRITES_REFUNDED, reader: FALLS_BACK, reading: Reading::Strict, ..Example::PLAIN },
    },
    scope: Scope::Strict,
    say: |scene| format!("{}, which a strict consumer on {} rejects.", opening(scene), scene.r),
    fixes: &[],
};

fn opening(scene: &Scene) -> String {
    let symbols: Vec<String> = unknown(scene.reader, scene.writer).map(|(_, symbol)| code(symbol)).collect();
    scene.can_be(&format!("{}{}", if symbols.len() > 1 { "any of " } else { "" }, list(symbols)))
}

/// The writer's symbols that the reader lacks, with their positions.
pub fn unknown<'t>(reader: Ty<'t>, writer: Ty<'t>) -> impl Iterator<Item = (usize, &'t str)> {
    let both = match (&reader.get().kind, &writer.get().kind) {
        (Kind::Enum(known), Kind::Enum(written)) => Some((known, written)),
        _ => None,
    };
    both.into_iter().flat_map(|(known, written)| {
        let symbols = written.symbols.iter().map(|symbol| &**symbol).enumerate();
        symbols.filter(|(_, symbol)| !known.positions.contains_key(*symbol))
    })
}

pub fn inspect(library: &Library, reader: Ty, writer: Ty, out: &mut Vec<Issue>) {
    if unknown(reader, writer).next().is_some() {
        let (check, wire) = match &reader.kind {
            Kind::Enum(known) if known.default.is_none() => (&MISSING_SYMBOL, Wire::Fails),
            _ if library.uses_enum_default => (&SYMBOL_FALLBACK, Wire::Lossy),
            _ => (&ENUM_DEFAULT_UNSUPPORTED, Wire::Fails),
        };
        out.push(Issue::new(check, wire, reader, writer));
        out.push(Issue::new(&UNKNOWN_SYMBOL, Wire::Fails, reader, writer));
    }
}

fn unknown_symbols<'a>(editor: &Editor<'a>) -> Vec<&'a str> {
    unknown(editor.reader.ty, editor.writer.ty).map(|(_, symbol)| symbol).collect()
}

fn keep_symbols(editor: &Editor) -> Option<Remedy> {
    let (symbols, ty) = (unknown_symbols(editor), editor.reader.ty);
    let (verb, place) = if editor.is_newer(editor.reader) { ("Keep", "in") } else { ("Add", "to") };
    let title = format!("{verb} {} {place} {}", list(symbols.iter().map(code)), code(ty.short_name()));
    let quoted: Vec<String> = symbols.into_iter().map(quote).collect();
    editor.edit(editor.reader, ty.span, title, |draft| draft.extend(ty.span, "symbols", &quoted))
}

fn add_enum_default(editor: &Editor) -> Option<Remedy> {
    let ty = Some(editor.reader.ty).filter(|_| editor.library.uses_enum_default)?;
    let Kind::Enum(known) = &ty.kind else { return None };
    let existing = ["UNKNOWN", "UNSPECIFIED", "OTHER"].into_iter().find(|&symbol| known.positions.contains_key(symbol));
    let symbol = existing.unwrap_or("UNKNOWN");
    let title = format!("Make {} the default of {}", code(symbol), code(ty.short_name()));
    editor.edit(editor.reader, ty.span, title, |draft| {
        if existing.is_none() {
            draft.extend(ty.span, "symbols", &[quote(symbol)])?;
        }
        draft.set(ty.span, "default", &quote(symbol))
    })
}

fn hold_back_symbols(editor: &Editor) -> Option<Remedy> {
    let (symbols, span) = (unknown_symbols(editor), editor.writer.ty.span);
    let Kind::Enum(written) = &editor.writer.ty.kind else { return None };
    let (named, is_newer) = (list(symbols.iter().map(code)), editor.is_newer(editor.writer));
    let title = if is_newer { format!("Don't add {named} yet") } else { format!("Stop writing {named}") };
    let symbols: FxHashSet<&str> = Some(symbols).filter(|it| it.len() < written.symbols.len())?.into_iter().collect();
    let is_new = |node: &Node| node.as_str().is_some_and(|symbol| symbols.contains(symbol));
    editor.edit(editor.writer, span, title, |draft| draft.prune(span, "symbols", &is_new))
}
