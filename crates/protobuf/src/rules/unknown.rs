//! What Skew cannot tell.

use skew_model::{Example, Pair, Rule, Wire, text::code};

use super::Issue;
use crate::{
    data::sample::MAX_DEPTH,
    roots,
    schema::{Kind, Schema},
    wire::{Link, Scope, walk::MAX_NODES},
};

const WITH_MONEY: &str = "syntax = \"proto3\";\nimport \"money.proto\";\n\nmessage Order {\n  Money total = 1;\n}\n";

pub(crate) const MISSING_TYPE: Rule = Rule {
    id: "protobuf/type-in-missing-import",
    explanation: "The field's type is declared in a file that Skew does not have, so it may have changed in any way.",
    remedy: "Add the imported file to each version.",
    example: Example { writer: WITH_MONEY, reader: WITH_MONEY, ..Example::PLAIN },
};

pub(crate) const NOT_COMPARED: Rule = Rule {
    id: "protobuf/not-compared",
    explanation: "Skew cannot tell which message reads which, or cannot follow them to the end.",
    remedy: "Choose the message to follow, and check the rest with messages of your own.",
    example: Example {
        writer: "syntax = \"proto3\";\n\nmessage Order {}\nmessage Refund {}\n",
        reader: "syntax = \"proto3\";\n\nmessage Purchase {}\nmessage Return {}\n",
        ..Example::PLAIN
    },
};

pub(super) fn missing_type(link: Link) -> Option<Issue> {
    let pair = link.scope.pair;
    let missing = [link.reader, link.writer].into_iter().find(|field| matches!(field.kind, Kind::Missing))?;
    let say = move |path: &str| {
        format!("{path} cannot be checked: its type, {}, is in a missing import.", code(&missing.type_name))
    };
    let issue = || Issue::new(&MISSING_TYPE, Wire::Unknown, say).of_field(Some(link.reader), link.writer);
    (!std::ptr::eq(pair.reader.schema, pair.writer.schema)).then(issue)
}

/// For a pair in which no root matches. A file without messages sends and reads nothing.
pub(crate) fn no_root<'a>(pair: &'a Pair<'a, Schema>) -> Option<Issue<'a>> {
    let say = move |_: &str| {
        let (reading, writing) = (pair.reader.name, pair.writer.name);
        match roots::chosen(pair.settings) {
            Some(name) => format!("The message {} is not in both {writing} and {reading}.", code(name)),
            None => {
                format!("{writing} and {reading} have no message in common, so Skew cannot tell which one reads which.")
            }
        }
    };
    let has_messages = !pair.reader.schema.roots.is_empty() && !pair.writer.schema.roots.is_empty();
    (has_messages && !std::ptr::eq(pair.reader.schema, pair.writer.schema))
        .then(|| Issue::new(&NOT_COMPARED, Wire::Unknown, say))
}

pub(crate) fn too_deep(scope: Scope) -> Issue {
    let say = move |_: &str| {
        let name = code(&scope.reader.head.short_name);
        format!(
            "{name} lies over {MAX_DEPTH} messages deep, which is too deep to show. Choose it as the message to follow."
        )
    };
    Issue::new(&NOT_COMPARED, Wire::Unknown, say)
}

pub(crate) fn too_many<'a>() -> Issue<'a> {
    Issue::new(&NOT_COMPARED, Wire::Unknown, |_| format!("Skew stopped after comparing {MAX_NODES} pairs of messages."))
}
