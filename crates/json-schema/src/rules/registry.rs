//! What only the registry minds.

use skew_model::{Example, Rule, Wire, text::code};

use super::Told;

pub const OPEN_OBJECT: Rule = Rule {
    id: "json-schema/property-added-to-open-object",
    explanation: "An object is open unless it says `additionalProperties: false`, so its messages may already hold the \
                  new property with any value, and giving it a type narrows that. A closed object can gain optional \
                  properties, but then its older readers reject the messages that carry them.",
    remedy: "If producers send only what they declare, switch the subject to Confluent's LENIENT policy. Otherwise \
             close the object in every version, and deploy consumers first.",
    example: Example {
        writer: r#"{"type": "object", "properties": {"plot": {"type": "string"}}}"#,
        reader: r#"{"type": "object", "properties": {"plot": {"type": "string"}, "acres": {"type": "number"}}}"#,
        ..Example::PLAIN
    },
};

pub fn open_object(told: &Told) -> String {
    let (Told { reader, writer, issue, pair, .. }, subject) = (told, told.subject());
    let registry = pair.settings.registry.label();
    let outcome = match issue.wire {
        Wire::Safe => format!(
            "{registry} refuses to let {reader} narrow that, though it is harmless if producers send only what they declare"
        ),
        _ => format!("{reader} rejects some of those"),
    };
    format!(
        "{writer}'s object is open, so its messages may already hold {subject} with any value, and {outcome}. \
         A closed object (`additionalProperties: false`) can gain optional properties, but its older readers reject them."
    )
}

pub const REFUSED: Rule = Rule {
    id: "json-schema/refused-by-registry",
    explanation: "The registry compares schemas keyword by keyword, and refuses some changes that no message would \
                  notice, such as an `enum` widened to `string` or a wider `pattern`.",
    remedy: "Write the change in a form that the registry follows, or relax the mode for this one registration.",
    example: Example {
        writer: r#"{"type": "string", "pattern": "^a$"}"#,
        reader: r#"{"type": "string", "pattern": "^[ab]$"}"#,
        ..Example::PLAIN
    },
};

pub fn refused(told: &Told) -> String {
    let Told { reader, writer, issue, pair, .. } = told;
    let harmless =
        if told.troubled { String::new() } else { format!(", although {reader} accepts all that {writer} sends") };
    let (registry, name) = (pair.settings.registry.label(), code(issue.code.as_deref().unwrap_or_default()));
    format!("{registry} refuses the change to {} as {name}{harmless}.", told.subject())
}
