//! A value that the reader does not take.

use skew_model::{Example, Rule, text::list};

use super::Told;
use crate::base::{route::Step, types::Types, values::quoted};

pub const TYPE: Rule = Rule {
    id: "json-schema/type-mismatch",
    explanation: "The writer can send a type of value that the reader does not accept. Validators convert nothing: \
                  `\"12\"` is not a number, and `null` needs to be listed like any other type.",
    remedy: "Let the reader accept both types, or put the new type in a new property beside the old one.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"total": {"type": "integer"}}}"#,
        reader: r#"{"type": "object", "properties": {"total": {"type": "string"}}}"#,
        ..Example::PLAIN
    },
};

pub fn wrong_type(told: &Told) -> String {
    let Told { reader, writer, issue, pair, .. } = told;
    let accepted = pair.reader.schema.types(issue.reader);
    let declared = issue.writer.map_or(Types::ALL, |id| pair.writer.schema.types(id));
    let subject = told.subject();
    match declared {
        Types::ALL => {
            format!("{reader} takes {subject} only as {}, but {writer} sets no type for it.", accepted.phrase())
        }
        _ => {
            let rejected = Some(declared & !accepted).filter(|&it| it != Types::NONE).or(issue.value().map(Types::of));
            format!(
                "{writer} can send {subject} as {}, but {reader} takes only {}.",
                rejected.unwrap_or(declared).phrase(),
                accepted.phrase()
            )
        }
    }
}

pub const ENUM: Rule = Rule {
    id: "json-schema/unknown-value",
    explanation: "The writer can send a value that is not in the reader's `enum` or `const`. There is no fallback \
                  value in JSON Schema, so the whole message is rejected.",
    remedy: "Add the value to the reader, and deploy the readers before anything sends it.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"soil": {"enum": ["clay", "loam", "peat"]}}}"#,
        reader: r#"{"type": "object", "properties": {"soil": {"enum": ["clay", "loam"]}}}"#,
        ..Example::PLAIN
    },
};

pub fn unknown_value(told: &Told) -> String {
    let Told { reader, writer, issue, pair, .. } = told;
    let known = told.node().values.as_deref().filter(|_| issue.keyword == "enum").or(told.node().constant.as_deref());
    match (issue.writer.and_then(|id| pair.writer.schema.logic().values(id)), known) {
        (Some(sent), Some(known)) => {
            format!(
                "{writer} can send {} for {}, which {reader} does not list.",
                list(sent.missing_from(known).map(quoted)),
                told.subject()
            )
        }
        _ => format!(
            "{reader} takes only listed values for {}, but {writer} can send others{}.",
            told.subject(),
            told.such_as()
        ),
    }
}

pub const BOUND: Rule = Rule {
    id: "json-schema/out-of-bounds",
    explanation: "The reader limits a number, a length or a count more tightly than the writer does.",
    remedy: "Keep the wider limit in the reader until no data beyond the new one can reach it.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"sku": {"type": "string", "maxLength": 12}}}"#,
        reader: r#"{"type": "object", "properties": {"sku": {"type": "string", "maxLength": 8}}}"#,
        ..Example::PLAIN
    },
};

pub fn out_of_bounds(told: &Told) -> String {
    let (Told { reader, writer, .. }, (limit, own)) = (told, told.keywords());
    let own = own.map_or("sets no such limit".into(), |own| format!("has {own}"));
    format!("{reader} has {limit} for {}, but {writer} {own}.", told.subject())
}

pub const TEXT: Rule = Rule {
    id: "json-schema/string-mismatch",
    explanation: "The writer can send a string that misses the reader's `pattern`, or its `format` where that is \
                  enforced. Patterns are compared by the strings that they match, not by their text.",
    remedy: "Widen the reader's pattern so that it matches the old strings too, or drop it.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"zip": {"type": "string", "pattern": "^\\d{4,5}$"}}}"#,
        reader: r#"{"type": "object", "properties": {"zip": {"type": "string", "pattern": "^\\d{5}$"}}}"#,
        ..Example::PLAIN
    },
};

pub fn wrong_text(told: &Told) -> String {
    let Told { reader, writer, .. } = told;
    format!(
        "{reader} has {} for {}, but {writer} can send strings that miss it{}.",
        told.keywords().0,
        told.subject(),
        told.such_as()
    )
}

pub const ITEMS: Rule = Rule {
    id: "json-schema/array-mismatch",
    explanation: "The reader asks something of an array as a whole that the writer does not promise: distinct items, \
                  an item of some kind, or no items past the end of a tuple.",
    remedy: "Drop the demand from the reader, or make the writer promise it first.",
    example: Example {
        writer: r#"{"type": "array", "items": {"type": "string"}}"#,
        reader: r#"{"type": "array", "items": {"type": "string"}, "uniqueItems": true}"#,
        ..Example::PLAIN
    },
};

pub fn wrong_items(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    match (issue.keyword, issue.route.last()) {
        ("false", Some(Step::Index(index))) => {
            format!("{reader} allows no item {} in {}, but {writer} can send one.", index + 1, told.holder())
        }
        ("uniqueItems", _) => {
            format!("{reader} wants the items of {} to differ, but {writer} can repeat one.", told.subject())
        }
        _ => rejected(told),
    }
}

pub const REJECTED: Rule = Rule {
    id: "json-schema/value-rejected",
    explanation: "The writer can send a value that another of the reader's keywords, such as `not`, rejects.",
    remedy: "Drop the keyword from the reader, or give the writer the same one first.",
    example: Example {
        writer: r#"{"type": "string"}"#,
        reader: r#"{"type": "string", "not": {"const": "none"}}"#,
        ..Example::PLAIN
    },
};

pub fn rejected(told: &Told) -> String {
    let Told { reader, writer, issue, .. } = told;
    let judge =
        if told.node().has(issue.keyword) { format!("{reader}'s {}", told.keywords().0) } else { reader.to_string() };
    format!("{judge} rejects values that {writer} can send for {}{}.", told.subject(), told.such_as())
}
