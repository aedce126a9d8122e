//! The registries' answers and codes, quirks included.

use serde_json::{Value, json};
use skew_model::{Admission, Format, Policy, Registry};

use crate::support::{closed, in_draft, modern, object, schemas};

fn with_a(a: Value, required: &[&str]) -> Value {
    object(json!({"a": a}), required)
}

#[test]
fn codes_under_each_policy_and_registry() {
    let (text, none) = (json!({"type": "string"}), object(json!({}), &[]));
    let default = json!({"type": "string", "default": ""});
    let rest = |mut schema: Value| {
        schema["additionalProperties"] = json!({"type": "integer"});
        schema
    };
    let tuple = |items: Value| json!({"type": "array", "items": items});
    // The writer, the reader, and the codes under STRICT, under LENIENT and from Karapace.
    let cases = [
        (
            none.clone(),
            with_a(text.clone(), &[]),
            ["OPTIONAL_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", "", "property_added_to_open_content_model"],
        ),
        (none.clone(), with_a(json!({}), &["a"]), ["", "", "property_added_to_open_content_model"]),
        (
            closed(none.clone()),
            closed(with_a(default, &["a"])),
            ["", "", "required_property_added_to_unopen_content_model"],
        ),
        (
            with_a(text.clone(), &[]),
            with_a(text.clone(), &["a"]),
            ["REQUIRED_ATTRIBUTE_ADDED", "REQUIRED_ATTRIBUTE_ADDED", ""],
        ),
        (none.clone(), closed(none.clone()), ["ADDITIONAL_PROPERTIES_REMOVED", "", "additional_properties_narrowed"]),
        (
            rest(with_a(text.clone(), &[])),
            rest(none),
            [
                "TYPE_CHANGED PROPERTY_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
                "TYPE_CHANGED",
                "property_removed_not_covered_by_partially_open_content_model",
            ],
        ),
        (
            json!({"type": "string", "enum": ["a", "b"]}),
            json!({"type": "string", "enum": ["a"]}),
            ["COMBINED_TYPE_SUBSCHEMAS_CHANGED", "COMBINED_TYPE_SUBSCHEMAS_CHANGED", ""],
        ),
        (
            json!({"type": "number", "multipleOf": 2}),
            json!({"type": "number", "multipleOf": 4}),
            ["MULTIPLE_OF_EXPANDED", "MULTIPLE_OF_EXPANDED", ""],
        ),
        (
            json!({"type": "number"}),
            json!({"type": "number", "exclusiveMinimum": 0}),
            ["EXCLUSIVE_MINIMUM_ADDED", "EXCLUSIVE_MINIMUM_ADDED", "minimum_exclusive_added"],
        ),
        (json!({"not": {"type": "number"}}), json!({"not": {"type": "integer"}}), ["", "", "type_narrowed"]),
        (tuple(text.clone()), json!({"type": "array"}), ["", "", "schema_removed"]),
        (tuple(json!([text])), tuple(json!([text, {}])), ["", "", "item_added_to_open_content_model"]),
        (
            json!({"type": ["string", "null"]}),
            json!({"type": ["null"]}),
            ["SUM_TYPE_NARROWED", "SUM_TYPE_NARROWED", "sum_type_narrowed"],
        ),
    ];
    for (writer, reader, expected) in cases {
        let judges = [
            (Registry::Confluent, Policy::Strict),
            (Registry::Confluent, Policy::Lenient),
            (Registry::Karapace, Policy::Strict),
        ];
        let codes =
            judges.map(|judge| schemas(&writer, &reader).with(|it| (it.registry, it.policy) = judge).codes().join(" "));
        assert_eq!(codes, expected, "{writer} read by {reader}");
    }
}

#[test]
fn a_pass_does_not_rest_on_a_recursive_pair_that_then_failed() {
    // `list` is assumed to pass while `wrapped` is compared, and `first` gets by through its other branch.
    let text = |leaf, others: Value| {
        let list = object(json!({"next": {"$ref": "#/definitions/wrapped"}, "leaf": {"type": leaf}}), &[]);
        let wrapped = with_a(json!({"$ref": "#/definitions/list"}), &[]);
        json!({"properties": {"first": others, "second": {"$ref": "#/definitions/wrapped"}}, "definitions": {"list": list, "wrapped": wrapped}})
    };
    let list = json!({"$ref": "#/definitions/list"});
    assert_eq!(
        schemas(text("number", list.clone()), text("integer", json!({"anyOf": [list, {}]}))).registry(),
        Ok(false)
    );
}

#[test]
fn karapace_has_no_answer_where_it_would_raise() {
    let recursive = with_a(json!({"$ref": "#"}), &[]);
    for (writer, reader, says) in [
        (recursive.clone(), recursive, "recursive"),
        (json!({"dependencies": {"a": ["b"]}}), json!({}), "dependency"),
        (json!({"enum": [1, 2]}), json!({"enum": [1]}), "not a string"),
        (with_a(true.into(), &[]), with_a(true.into(), &[]), "`true` or `false`"),
    ] {
        let reason = schemas(writer, reader).with(|it| it.registry = Registry::Karapace).registry().unwrap_err();
        assert!(reason.contains(says), "{reason}");
    }
}

#[test]
fn karapace_reads_every_schema_as_draft_7() {
    let karapace = |writer, reader| schemas(writer, reader).with(|it| it.registry = Registry::Karapace);
    let case = karapace(json!({}), in_draft("draft-04", json!({"minimum": 0, "exclusiveMinimum": true})));
    assert!(
        matches!(case.format.admission(case.pair().reader, &case.settings), Admission::Refused(why) if why.len() == 1)
    );
    let tuple = |kind| modern(json!({"type": "array", "prefixItems": [{"type": kind}]}));
    assert_eq!(karapace(tuple("string"), tuple("null")).registry(), Ok(true));
}

#[test]
fn only_karapace_takes_reordered_keys_for_the_same_schema() {
    let same = |reader, registry| {
        let case = schemas(r#"{"type":"string","title":"a"}"#, reader).with(|it| it.registry = registry);
        case.format.same(&case.pair())
    };
    let reordered = r#"{"title": "a", "type": "string"}"#;
    assert!(same(r#"{ "type": "string", "title": "a" }"#, Registry::Confluent));
    assert!(!same(reordered, Registry::Confluent) && same(reordered, Registry::Karapace));
}
