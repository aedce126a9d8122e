//! Symbols that the reader does not know.

use skew_model::{
    Example, Reading, Rule, Wire,
    text::{code, list},
};

use super::{Check, Scene, Scope, order};
use crate::{
    issue::Issue,
    schema::{Kind, Ty},
};

const WRITES_REFUNDED: &str = order!(
    r#"{"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OTHER", "PAID", "REFUNDED"]}}"#
);
const FALLS_BACK: &str = order!(
    r#"{"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OTHER", "PAID"], "default": "OTHER"}}"#
);

pub static MISSING_SYMBOL: Check = Check {
    rule: Rule {
        id: "avro/missing-symbol",
        explanation: "The writer can send an enum symbol that the reader does not have, and the reader's enum has no \
            default. A default on the field does not help.",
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
        format!("{}, which {} does not know, and its enum has no default.{aside}", opening(scene), scene.r)
    },
};

pub static SYMBOL_FALLBACK: Check = Check {
    rule: Rule {
        id: "avro/symbol-fallback",
        explanation: "The writer can send an enum symbol that the reader does not have. The reader gets its enum's \
            default instead, and cannot tell what was written.",
        remedy: "Make sure that consumers treat the default as unknown, or add the symbol to the reader first.",
        example: Example { writer: WRITES_REFUNDED, reader: FALLS_BACK, ..Example::PLAIN },
    },
    scope: Scope::Definition,
    say: |scene| {
        let Kind::Enum(known) = &scene.reader.kind else { return opening(scene) };
        let default = known.default.map_or("", |position| &known.symbols[position]);
        format!("{}, which {} reads as {}.", opening(scene), scene.r, code(default))
    },
};

pub static UNKNOWN_SYMBOL: Check = Check {
    rule: Rule {
        id: "avro/unknown-symbol",
        explanation: "The writer can send an enum symbol that the reader does not have. A strict consumer rejects it, \
            even if its enum has a default.",
        remedy: "Deploy the strict consumer first.",
        example: Example { writer: WRITES_REFUNDED, reader: FALLS_BACK, reading: Reading::Strict, ..Example::PLAIN },
    },
    scope: Scope::Strict,
    say: |scene| format!("{}, which a strict reader of {} rejects.", opening(scene), scene.r),
};

fn opening(scene: &Scene) -> String {
    let symbols = list(unknown(scene.reader, scene.writer).map(|(_, symbol)| code(symbol)));
    format!("{} can write {symbols}{}", scene.w, scene.within())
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

pub fn inspect(reader: Ty, writer: Ty, out: &mut Vec<Issue>) {
    if unknown(reader, writer).next().is_some() {
        let falls_back = matches!(&reader.kind, Kind::Enum(known) if known.default.is_some());
        let (check, wire) = if falls_back { (&SYMBOL_FALLBACK, Wire::Lossy) } else { (&MISSING_SYMBOL, Wire::Fails) };
        out.push(Issue::new(check, wire, reader, writer));
        out.push(Issue::new(&UNKNOWN_SYMBOL, Wire::Fails, reader, writer));
    }
}
