//! Each proof beside its near miss.

use serde_json::{Value, json};
use skew_model::Wire::{self, Fails, Safe, Unknown};

use crate::support::{closed, modern, object, schemas};

#[track_caller]
fn check(writer: Value, safe: Value, near_miss: Value) {
    let wire = |reader| schemas(modern(writer.clone()), modern(reader)).wire();
    assert_eq!((wire(safe), wire(near_miss)), (Safe, Fails));
}

#[test]
fn numbers() {
    check(json!({"type": "integer", "exclusiveMaximum": 10}), json!({"maximum": 9}), json!({"maximum": 8.5}));
    check(json!({"type": "integer", "multipleOf": 1.5}), json!({"multipleOf": 3}), json!({"multipleOf": 6}));
    check(json!({"type": "number", "multipleOf": 0.1}), json!({"multipleOf": 0.01}), json!({"type": "integer"}));
    check(
        json!({"type": "integer", "minimum": 1, "maximum": 3}),
        json!({"enum": [1, 2.0, 3]}),
        json!({"enum": [1, 3]}),
    );
    check(json!({"type": "number", "maximum": 1e300}), json!({"maximum": 1e301}), json!({"maximum": i64::MAX}));
}

#[test]
fn bounds_that_doubles_cannot_tell_apart_are_not_safe() {
    let up_to = |limit: i64| json!({"type": "integer", "maximum": limit});
    assert_eq!(schemas(up_to(i64::MAX), up_to(i64::MAX - 1)).wire(), Unknown);
}

#[test]
fn strings() {
    let matching = |pattern| json!({"type": "string", "pattern": pattern});
    check(matching(r"^\d{5}$"), json!({"maxLength": 5, "pattern": "^[0-9a-f]+$"}), json!({"pattern": "^[1-9]"}));
    check(matching("^(a|b)c?$"), json!({"enum": ["a", "b", "ac", "bc"]}), json!({"enum": ["a", "b", "ac"]}));
    check(matching("^[a-z]+$"), json!({"minLength": 1}), json!({"maxLength": 65535}));
    check(json!({"type": "string"}), matching("^[^]*$"), matching("^.*$"));
}

#[test]
fn a_lookaround_leaves_the_rest_decided() {
    let account = |pattern, age| {
        object(json!({"password": {"type": "string", "pattern": pattern}, "age": {"type": age}}), &["password"])
    };
    let strong = r"^(?=.*[A-Z])(?=.*\d).{8,}$";
    check(account(strong, "integer"), account(strong, "number"), account(strong, "string"));
    check(account(strong, "integer"), account("^.{4,}$", "integer"), account("^(?!.*[A-Z])", "integer"));
    let findings = schemas(account(strong, "integer"), account(r"^(?=.*\d)", "integer")).findings();
    assert_eq!((findings[0].wire, &*findings[0].path), (Unknown, "password"));
    assert!(findings[0].message.contains("`pattern`"));
}

#[test]
fn objects() {
    let map = |values| json!({"type": "object", "patternProperties": {"^x_": {"type": values}}});
    check(
        map("integer"),
        closed(json!({"patternProperties": {"^x": {"type": "number"}}})),
        closed(json!({"patternProperties": {"^x_a": {}}})),
    );
    check(object(json!({"a": {}, "b": {}}), &[]), json!({"maxProperties": 2}), json!({"maxProperties": 1}));
    check(json!({"type": "object", "minProperties": 1}), json!({"not": {"const": {}}}), closed(json!({})));
    check(
        json!({"type": "object", "additionalProperties": {}}),
        json!({"minProperties": 0}),
        json!({"maxProperties": 500}),
    );
}

#[test]
fn unevaluated_properties_see_into_branches() {
    let sealed = |names: Value| json!({"anyOf": [{"properties": {"a": {}}}, {"properties": names}], "unevaluatedProperties": false});
    check(
        object(json!({"a": {}, "b": {"type": "string"}}), &[]),
        sealed(json!({"b": {"type": "string"}})),
        sealed(json!({"b": {"type": "null"}})),
    );
}

#[test]
fn a_message_may_hold_what_several_branches_of_an_any_of_declare() {
    let branches = json!([object(json!({"a": {}}), &["a"]), object(json!({"b": {}}), &["b"])]);
    check(json!({"anyOf": branches}), json!({"minProperties": 1}), json!({"oneOf": branches}));
}

#[test]
fn a_tagged_branch_sends_only_its_own_properties() {
    let union = |card: Value| json!({"oneOf": [object(card, &["kind"]), object(json!({"kind": {"const": "bank"}, "iban": {}}), &["kind"])]});
    let card = json!({"kind": {"const": "card"}});
    check(
        union(card),
        union(json!({"kind": {"const": "card"}, "iban": {"type": "null"}})),
        union(json!({"kind": {"const": "cash"}})),
    );
}

#[test]
fn arrays() {
    let flags = json!({"type": "array", "items": {"type": "boolean"}, "uniqueItems": true});
    check(flags, json!({"maxItems": 2}), json!({"maxItems": 1}));
    let with_a_one = json!({"type": "array", "contains": {"const": 1}, "minContains": 2});
    check(json!({"type": "array"}), json!({"minItems": 0}), json!({"maxItems": 10_000}));
    check(
        with_a_one,
        json!({"contains": {"type": "integer"}, "minContains": 2}),
        json!({"contains": {"type": "integer"}, "maxContains": 5}),
    );
}

#[test]
fn recursion() {
    let tree = |leaf| {
        object(json!({"value": {"type": leaf}, "children": {"type": "array", "items": {"$ref": "#"}}}), &["value"])
    };
    let unrolled =
        object(json!({"value": {}, "children": {"items": object(json!({"children": {"maxItems": 0}}), &[])}}), &[]);
    check(tree("integer"), tree("number"), unrolled);
}

#[test]
fn undeclared_properties_count_only_when_the_setting_says_so() {
    let case = || schemas(object(json!({}), &[]), object(json!({"acres": {"type": "number"}}), &[]));
    assert_eq!(case().wire(), Safe);
    let findings = case().with(|it| it.undeclared_properties = true).findings();
    assert_eq!(
        (findings.len(), findings[0].wire, &*findings[0].rule),
        (1, Fails, "json-schema/property-added-to-open-object")
    );
}

#[test]
fn format_counts_only_when_it_is_enforced() {
    let wire = |writer: Value, reader: Value, enforced| -> Wire {
        schemas(writer, reader).with(|it| it.enforce_format = enforced).wire()
    };
    let text = |format| json!({"type": "string", "format": format});
    assert_eq!([false, true].map(|enforced| wire(text("date"), text("date-time"), enforced)), [Safe, Fails]);
    assert_eq!([false, true].map(|enforced| wire(text("uuid"), json!({"maxLength": 36}), enforced)), [Fails, Safe]);
    assert_eq!(wire(text("uuid"), text("our-own"), true), Safe);
    assert_eq!(wire(text("uri"), text("uri-reference"), true), Unknown);
}
