//! Users' own messages, examples, and the outline.

use serde_json::json;
use skew_model::{Format, MarkKind, Payload};

use crate::support::{object, schemas};

#[test]
fn an_own_message_is_checked_against_its_writer_and_then_read() {
    let order = |line| object(json!({"lines": {"type": "array", "items": object(line, &[])}}), &[]);
    let writer = order(json!({"quantity": {"type": "number"}, "note": {}}));
    let case = schemas(writer, order(json!({"quantity": {"type": "integer"}, "unit": {"default": "kg"}})));
    let write = |text: &str| case.format.write(case.pair().writer, &case.settings, Payload::Framed(text.as_bytes()));
    let read = |text| case.format.read(&case.pair(), &write(text).unwrap());

    assert_eq!(write(r#"{"lines": [{}, {"quantity": "2"}]}"#).unwrap_err().path, "lines.quantity");
    assert_eq!(write("{").unwrap_err().path, "");
    assert_eq!(read(r#"{"lines": [{}, {"quantity": 1.5}]}"#).marks[0].written.as_deref(), Some("/lines/1/quantity"));
    let marks = read(r#"{"lines": [{"note": 1}]}"#).marks;
    assert_eq!(marks.iter().map(|mark| mark.kind).collect::<Vec<_>>(), [MarkKind::Skipped, MarkKind::Defaulted]);
}

#[test]
fn an_example_is_filled_in_and_avoids_the_default_on_its_path() {
    let fields = json!({"email": {"type": "string"}, "tags": {"type": "array", "items": {"enum": ["a"]}}, "retries": {"type": ["null", "integer"], "default": 0}});
    let case = schemas(object(fields, &[]), "{}");
    let written = |through| case.format.example(&case.pair(), through).unwrap().written;
    assert_eq!(written(None), json!({"email": "ada@example.com", "tags": ["a"], "retries": 0}));
    assert_eq!(written(Some("retries"))["retries"], 1);
}

#[test]
fn a_property_that_only_one_of_several_branches_requires_is_optional() {
    let case =
        schemas("{}", json!({"oneOf": [object(json!({"a": {"type": "null"}}), &["a"]), object(json!({}), &["b"])]}));
    assert_eq!(case.format.outline(case.pair().reader, &case.settings)[1].kind, "optional null");
}

#[test]
fn the_outline_merges_branches_and_cuts_recursion() {
    let line =
        json!({"oneOf": [object(json!({"sku": {"type": "string", "maxLength": 8}}), &["sku"]), {"type": "null"}]});
    let fields = json!({"lines": {"type": "array", "items": line}, "parent": {"$ref": "#"}, "state": {"enum": ["open", "paid"]}});
    let case = schemas("{}", object(fields, &["lines"]));
    let outline = case.format.outline(case.pair().reader, &case.settings);
    let shown: Vec<_> = outline.iter().map(|field| format!("{}: {}", field.path, field.kind)).collect();
    assert_eq!(
        shown,
        [
            ": object",
            "lines: array of object or null",
            "parent: optional object",
            "state: optional string",
            "lines.sku: string"
        ]
    );
    assert_eq!((&outline[3].members[1][..], &outline[4].traits[..]), ("paid", &[("maxLength".into(), "8".into())][..]));
}
