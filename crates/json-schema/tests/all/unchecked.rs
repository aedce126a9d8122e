//! Nothing is vouched for unless a rule has judged it.

use serde_json::{Value, json};
use skew_json_schema::JsonSchema;
use skew_model::{Edit, Field, Format, Scrutiny, Source, Wire};

use crate::support::{Case, in_draft, object, problems, schemas};

fn outlines(case: &Case<JsonSchema>) -> [Vec<Field>; 2] {
    [case.pair().writer, case.pair().reader].map(|side| case.format.outline(side, &case.settings))
}

/// What the format says of each trait that differs between two outlines with the same entries.
fn scrutinies(case: &Case<JsonSchema>) -> Vec<Scrutiny> {
    let [old, new] = outlines(case);
    let mut found = Vec::new();
    for (old, new) in old.iter().zip(&new) {
        for (name, _) in old.traits.iter().chain(&new.traits) {
            if old.trait_value(name) != new.trait_value(name) {
                found.push(case.format.scrutiny(Edit::Trait { name, old, new }, &case.settings));
            }
        }
    }
    found.dedup();
    found
}

fn is_question(case: &Case<JsonSchema>) -> bool {
    matches!(scrutinies(case)[..], [Scrutiny::Question(_)])
}

fn warnings(schema: Value) -> Vec<String> {
    problems::<JsonSchema>(&Source::alone(&schema.to_string())).into_iter().map(|it| it.message).collect()
}

#[test]
fn what_no_validator_checks_is_a_question_and_documentation_is_not() {
    for (key, before, after, asks) in [
        ("format", json!("date"), json!("date-time"), true),
        ("contentEncoding", json!("base64"), json!("base32"), true),
        ("x-unit", json!("ms"), json!("s"), true),
        ("unevaluatedProperties", json!(true), json!(false), true),
        ("nullable", json!(true), json!(false), true),
        ("maxLength", json!(8), json!(9), false),
        ("title", json!("a"), json!("b"), false),
        ("example", json!("a"), json!("b"), false),
    ] {
        let wrappers: [fn(Value) -> Value; 2] = [|it| it, |it| json!({"type": "array", "items": it})];
        for wrap in wrappers {
            let with =
                |value| in_draft("draft-07", object(json!({"a": wrap(json!({"type": "string", key: value}))}), &[]));
            let case = schemas(with(&before), with(&after));
            assert!(if asks { is_question(&case) } else { scrutinies(&case) == [Scrutiny::Judged] }, "{key}");
        }
    }
}

#[test]
fn an_enforced_format_is_judged_if_the_validator_knows_it() {
    let case = |new| schemas(json!({"format": "date"}), json!({"format": new})).with(|it| it.enforce_format = true);
    assert_eq!(scrutinies(&case("time")), [Scrutiny::Judged]);
    assert!(is_question(&case("our-own")));
}

#[test]
fn with_no_draft_named_messages_follow_the_keywords_and_the_registry_keeps_to_draft_7() {
    let limited =
        |most| json!({"$ref": "#/definitions/text", "maxLength": most, "definitions": {"text": {"type": "string"}}});
    let tuple = |kind| json!({"type": "array", "prefixItems": [{"type": kind}]});
    for (wide, narrow) in [
        (limited(9), limited(8)),
        (tuple("number"), tuple("integer")),
        (json!({"type": "string", "nullable": true}), json!({"type": "string"})),
    ] {
        let case = schemas(&wide, &narrow);
        assert_eq!((case.wire(), case.registry()), (Wire::Fails, Ok(true)), "{wide}");
        assert_eq!(case.reversed().wire(), Wire::Safe);
        let named = schemas(in_draft("draft-07", wide), in_draft("draft-07", narrow));
        assert!(named.wire() == Wire::Safe && is_question(&named));
    }
}

#[test]
fn a_mistake_in_a_keyword_that_registries_ignore_is_no_error() {
    let text = json!({"$ref": "#/definitions/a", "required": true, "definitions": {"a": {}}});
    assert_eq!(schemas(&text, &text).registry(), Ok(true));
}

#[test]
fn a_slip_is_named_and_an_extension_is_left_alone() {
    assert!(warnings(json!({"type": "object", "requried": ["a"]}))[0].contains("`required`"));
    assert!(warnings(json!({"type": "string", "MaxLength": 1}))[0].contains("`maxLength`"));
    assert!(warnings(json!({"type": "object", "crop": {"type": "string"}}))[0].contains("`properties`"));
    let snowplow = "http://iglucentral.com/schemas/com.snowplowanalytics.self-desc/schema/jsonschema/1-0-0#";
    assert!(warnings(json!({"$schema": snowplow, "self": {}, "type": "object", "x-type": 1, "owner": "a"})).is_empty());
}

#[test]
fn a_file_of_definitions_is_a_question_until_one_is_picked() {
    let library =
        |kind| json!({"$defs": {"Order": object(json!({"qty": {"type": kind}}), &[]), "Note": {}}}).to_string();
    let texts = [library("number"), library("integer")];
    let whole = schemas(&texts[0], &texts[1]);
    assert!(is_question(&whole));
    assert_eq!(whole.format.roots(whole.pair().reader.schema), ["Order", "Note"]);
    let following = |name: &str| Case::<JsonSchema>::parsed_with(&texts, |it| it.message = Some(name.into()));
    assert_eq!([following("Order").wire_at("qty"), following("#/$defs/Order").wire()], [Wire::Fails; 2]);
    assert_eq!(scrutinies(&following("Note")), [Scrutiny::NotFollowed]);
}

#[test]
fn a_property_that_every_branch_requires_is_not_optional() {
    let branch = |kind| object(json!({"id": {"type": "string"}, "kind": {"const": kind}}), &["id"]);
    let [_, outline] = outlines(&schemas("{}", json!({"oneOf": [branch("a"), branch("b")]})));
    assert_eq!([&outline[1].kind, &outline[2].kind], ["string", "optional string"]);
}

#[test]
fn a_schema_that_accepts_nothing_gets_a_warning() {
    let listing = |name: &str| json!({"type": "object", "properties": {name: {}}, "required": ["id"], "additionalProperties": false});
    assert_eq!([listing("Id"), json!(false), listing("id")].map(|it| warnings(it).len()), [1, 1, 0]);
}
