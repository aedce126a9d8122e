//! Findings that come from what a review declares, whatever its format. Their examples are Avro.

use skew_model::{Example, Rule};

pub(crate) const ALL: &[&Rule] = &[&RENAME_LOST, &MEANING_CHANGED, &crate::services::NEEDED_FIELD_CHANGED];

pub(crate) const RENAME_LOST: Rule = Rule {
    id: "review/renamed-field-lost",
    explanation: "The review's `renamed` says that two names are one field, here `price` and `amount`. The decoder \
        does not know that: it skips the written name, and gives the reader a default or nothing.",
    remedy: "Write both names until every reader has moved, or use the format's own way to rename, such as an alias.",
    example: Example {
        writer: r#"{"type":"record","name":"Product","fields":[{"name":"price","type":"int","default":0}]}"#,
        reader: r#"{"type":"record","name":"Product","fields":[{"name":"amount","type":"long","default":0}]}"#,
        ..Example::PLAIN
    },
};

pub(crate) const MEANING_CHANGED: Rule = Rule {
    id: "review/meaning-changed",
    explanation: "The review's `meaning_changed` lists a field that a consumer needs, here `total`. It decodes as \
        before, and the consumer draws the wrong conclusion from it.",
    remedy: "Put the new meaning in a new field, and keep writing the old one until its readers have moved.",
    example: Example {
        writer: r#"{"type":"record","name":"Order","fields":[{"name":"total","type":"long","doc":"After discounts"}]}"#,
        reader: r#"{"type":"record","name":"Order","fields":[{"name":"total","type":"long","doc":"Before discounts"}]}"#,
        ..Example::PLAIN
    },
};
