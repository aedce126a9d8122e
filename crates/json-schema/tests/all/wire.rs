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
fn an_open_object_that_declares_no_properties_may_hold_anything() {
    for free in
        [json!({"type": "object"}), json!({"type": "object", "additionalProperties": true}), object(json!({}), &[])]
    {
        for narrower in
            [closed(json!({})), json!({"additionalProperties": {"type": "string"}}), json!({"maxProperties": 9})]
        {
            check(free.clone(), json!({"additionalProperties": {}}), narrower);
        }
    }
}

#[test]
fn an_object_whose_properties_are_declared_in_a_branch_is_not_free_form() {
    let event = |data: Value| {
        let branch = |kind, data| json!({"properties": {"kind": {"const": kind}, "data": {"properties": data}}});
        let mut envelope = object(json!({"kind": {}, "data": {"type": "object"}}), &["kind"]);
        envelope["anyOf"] = json!([branch("paid", data), branch("sent", json!({"carrier": {}}))]);
        envelope
    };
    let total = |kind| json!({"total": {"type": kind}, "note": {"type": "string"}});
    check(event(json!({"total": {"type": "number"}})), event(total("number")), event(total("integer")));
}

#[test]
fn a_tolerant_consumer_ignores_unknown_properties_and_nothing_else() {
    let wire = |writer: &Value, reader: &Value| schemas(writer, reader).with(|it| it.tolerant = true).wire();
    let line = |properties| json!({"type": "array", "items": closed(object(properties, &[]))});
    let old = line(json!({"sku": {"type": "string"}}));
    assert_eq!(wire(&line(json!({"sku": {"type": "string"}, "note": {}})), &old), Safe);
    assert_eq!(wire(&line(json!({"sku": {}, "note": {}})), &old), Fails);
    let either =
        |more: Value| json!({"oneOf": [closed(object(json!({"a": {}, "c": {}}), &["a"])), closed(object(more, &[]))]});
    assert_eq!(wire(&either(json!({"b": {}, "d": {}})), &either(json!({"b": {}}))), Safe);
}

#[test]
fn an_example_keeps_to_the_writers_format_or_says_that_it_does_not() {
    let witness = |reader| {
        let id = |schema| object(json!({"id": schema}), &[]);
        schemas(id(json!({"type": "string", "format": "uuid"})), id(reader)).findings().remove(0).witness.unwrap()
    };
    let kept = witness(json!({"pattern": "^[0-9a-f-]+$"}));
    assert!(kept.written["id"].as_str().unwrap().len() == 36 && kept.notes.is_empty());
    assert!(witness(json!({"minLength": 36})).notes[0].contains("`enforce_format`"));
}

#[test]
fn a_break_in_a_tagged_tuple_is_named_by_its_property() {
    let message =
        |tag, id| json!({"type": "array", "items": [{"const": tag}, object(json!({"id": {"type": id}}), &[])]});
    let stream = |id| json!({"anyOf": [message("insert", id), message("delete", "string")]});
    assert_eq!(schemas(stream("number"), stream("integer")).findings()[0].path, "id");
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
    let case = || schemas(object(json!({"plot": {}}), &[]), object(json!({"acres": {"type": "number"}}), &[]));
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
