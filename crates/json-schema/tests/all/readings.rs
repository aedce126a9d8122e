//! Consumers that look at one path, and strict ones.

use serde_json::{Value, json};
use skew_model::{
    Format, Reading,
    Wire::{Fails, Misreads, Safe},
};

use crate::support::{closed, object, schemas, worst};

fn order(line: Value) -> Value {
    object(json!({"id": {"type": "string"}, "lines": {"type": ["array", "null"], "items": line}}), &["id"])
}

#[test]
fn a_path_is_hurt_only_by_what_is_on_the_way_or_below() {
    let line = |quantity| closed(object(json!({"sku": {"type": "string"}, "quantity": {"type": quantity}}), &[]));
    let case = schemas(order(line("number")), order(line("integer")));
    assert_eq!(
        ["id", "lines.sku", "lines.quantity", "lines"].map(|path| case.wire_at(path)),
        [Safe, Safe, Fails, Fails]
    );
    let case = schemas(order(json!({"type": "string"})), order(line("integer")));
    assert_eq!(["id", "lines.sku"].map(|path| case.wire_at(path)), [Safe, Fails]);
}

#[test]
fn a_path_that_the_writer_lacks_misreads_unless_it_is_required() {
    let line = |required| order(object(json!({"sku": {"type": "string"}}), required));
    let without = order(object(json!({"code": {"type": "string"}}), &[]));
    assert_eq!(schemas(&without, line(&[])).wire_at("lines.sku"), Misreads);
    assert_eq!(schemas(&without, line(&["sku"])).wire_at("lines.sku"), Fails);
    assert_eq!(schemas(line(&[]), line(&[])).wire_at("lines.sku"), Safe);
}

#[test]
fn every_use_of_a_shared_schema_is_hurt() {
    let uses: serde_json::Map<_, _> =
        (0..30).map(|nth| (format!("p{nth}"), json!({"$ref": "#/definitions/money"}))).collect();
    let prices = |amount| json!({"properties": uses, "definitions": {"money": object(json!({"amount": {"type": amount}}), &[])}});
    assert_eq!(schemas(prices("number"), prices("integer")).wire_at("p29.amount"), Fails);
}

#[test]
fn paths_lead_through_maps_unions_constants_and_dotted_names() {
    let inner = |kind| object(json!({"a.b": {"type": kind}, "other": {}}), &[]);
    let wrappers: [fn(Value) -> Value; 3] = [
        |inner| json!({"type": "object", "additionalProperties": inner}),
        |inner| json!({"oneOf": [{"type": "null"}, inner]}),
        |inner| json!({"anyOf": [object(json!({}), &["x"]), inner]}),
    ];
    for wrap in wrappers {
        let case = schemas(wrap(inner("number")), wrap(inner("integer")));
        assert!(case.format.has_path(case.pair().reader.schema, &case.settings, "a.b"));
        assert_eq!((case.wire_at("a.b"), case.wire_at("other")), (Fails, Safe));
    }
    assert_eq!(schemas(json!({"const": {"a.b": 0.5}}), inner("integer")).wire_at("a.b"), Fails);
}

#[test]
fn a_strict_reader_rejects_what_it_does_not_list_but_takes_a_map() {
    let strict = |writer: &Value, reader| worst(&schemas(order(writer.clone()), order(reader)).read(Reading::Strict));
    let line = object(json!({"sku": {}, "note": {}}), &[]);
    assert_eq!(strict(&line, object(json!({"sku": {}}), &[])), Fails);
    assert_eq!(strict(&line, object(json!({"sku": {}, "note": {"type": "null"}, "more": {}}), &[])), Safe);
    assert_eq!(strict(&line, json!({"type": "object"})), Safe);
}

/// Events of two kinds, with `id` in those named. `nest` puts it deeper.
fn events(with_id: &str, nest: fn(Value) -> Value, form: &str) -> Value {
    let branch = |kind: &str| {
        let own = if with_id.contains(kind) { json!({"id": {"type": "string"}, "at": {}}) } else { json!({"at": {}}) };
        json!({"allOf": [object(json!({"kind": {"const": kind}}), &["kind"]), nest(object(own, &[]))]})
    };
    match form {
        "if" => {
            json!({"type": "object", "if": object(json!({"kind": {"const": "a"}}), &[]), "then": branch("a"), "else": branch("b")})
        }
        _ => json!({form: [branch("a"), branch("b")]}),
    }
}

#[test]
fn a_property_that_leaves_or_joins_one_branch_is_noticed_although_another_has_it() {
    type Nest = fn(Value) -> Value;
    let nests: [(&str, Nest); 2] = [("id", |it| it), ("data.id", |it| object(json!({"data": it}), &[]))];
    for (form, (path, nest)) in ["oneOf", "anyOf", "if"].into_iter().flat_map(|form| nests.map(|it| (form, it))) {
        let case = |writer, reader| schemas(events(writer, nest, form), events(reader, nest, form));
        let needs = [case("a", "ab"), case("ab", "a"), case("a", "a")].map(|case| case.wire_at(path));
        assert_eq!(needs, [Misreads, Safe, Safe], "{path} under {form}");
        let strict = [case("ab", "a"), case("a", "ab"), case("a", "a")].map(|case| worst(&case.read(Reading::Strict)));
        assert_eq!(strict, [Fails, Safe, Safe], "{path} under {form}");
        assert_eq!(case("a", "ab").read(Reading::Path(path))[0].witness.as_ref().unwrap().written["kind"], "b");
    }
}

#[test]
fn a_strict_reader_rejects_what_a_free_form_object_may_hold() {
    let case = schemas(json!({"type": "object"}), object(json!({"sku": {}}), &[]));
    assert_eq!(worst(&case.read(Reading::Strict)), Fails);
}
