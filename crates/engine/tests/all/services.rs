//! What breaks one consumer and spares another, in the real formats.

use serde_json::{Value, json};

use crate::written::{avro, json_schema, open, proto};

/// The outcome for a consumer on v1 when its producer goes from v1 to v2.
fn outcome(format: &str, old: &str, new: Value, mut consumer: Value) -> String {
    consumer
        .as_object_mut()
        .unwrap()
        .extend(json!({"name": "c", "role": "consumer", "version": "v1"}).as_object().unwrap().clone());
    let services = [json!({"name": "p", "role": "producer", "version": "v1"}), consumer];
    let plan = open(json!({"format": format, "versions": [{"text": old}, new], "services": services})).plan();
    assert!(
        plan.breaks.iter().all(|it| it.finding.as_ref().is_some_and(|it| it.witness.is_some())),
        "{format}: {:?}",
        plan.breaks
    );
    plan.outcomes.get(1).map_or_else(|| plan.problems[0].message.clone(), |it| it.label.clone())
}

/// In each format, a schema with `id` and an optional `note`, and one with `id` alone.
fn with_and_without_a_note() -> [(&'static str, String, String); 4] {
    let id = json!({"name": "id", "type": "string"});
    let text = json!({"type": "string"});
    [
        ("avro", avro(json!([id, {"name": "note", "type": "string", "default": ""}])), avro(json!([id]))),
        ("protobuf", proto("string id = 1; string note = 2;"), proto("string id = 1;")),
        (
            "json-schema",
            json_schema(json!({"id": text, "note": text}), &["id"]),
            json_schema(json!({"id": text}), &["id"]),
        ),
        ("json-sample", "{\"id\": \"a\", \"note\": \"b\"}\n{\"id\": \"c\"}".into(), "{\"id\": \"a\"}".into()),
    ]
}

#[test]
fn a_harmless_removal_breaks_the_consumer_that_needs_the_field() {
    for (format, with, without) in with_and_without_a_note() {
        let fate = |needs| outcome(format, &with, json!({"text": without}), json!({"needs": [needs]}));
        assert_eq!([fate("id"), fate("note")], ["reads it", "loses `note`"], "{format}");
        assert_eq!(fate("nose"), "`c` depends on `nose`, but no version has that field.", "{format}");
    }
}

#[test]
fn a_harmless_addition_breaks_the_strict_consumer() {
    for (format, with, without) in with_and_without_a_note() {
        let fate = |strict| outcome(format, &without, json!({"text": with}), json!({"strict": strict}));
        assert_eq!([fate(false), fate(true)], ["reads it", "rejects it"], "{format}");
    }
}

#[test]
fn a_change_of_meaning_breaks_only_those_that_need_the_field() {
    for (format, schema, _) in with_and_without_a_note() {
        let fate = |needs| {
            outcome(format, &schema, json!({"text": schema, "meaning_changed": ["note"]}), json!({"needs": [needs]}))
        };
        assert_eq!([fate("id"), fate("note")], ["reads it", "misunderstands `note`"], "{format}");
    }
}

#[test]
fn a_need_sees_a_reused_type_at_its_own_path() {
    let schema = |fields| {
        avro(
            json!([{"name": "net", "type": {"type": "record", "name": "Money", "fields": fields}}, {"name": "tax", "type": "Money"}]),
        )
    };
    let old =
        schema(json!([{"name": "value", "type": "long"}, {"name": "currency", "type": "string", "default": "EUR"}]));
    let new = json!({"text": schema(json!([{"name": "value", "type": "long"}]))});
    let fate = |needs| outcome("avro", &old, new.clone(), json!({"needs": [needs]}));
    assert_eq!(
        [fate("tax.value"), fate("tax.currency"), fate("tax")],
        ["reads it", "loses `tax.currency`", "loses `tax.currency`"]
    );
}

#[test]
fn an_enum_fallback_is_a_loss_only_where_it_is_needed() {
    let schema = |symbols| {
        avro(json!([{"name": "tier", "type": {"type": "enum", "name": "Tier", "symbols": symbols, "default": "DAY"}}]))
    };
    let fate =
        |consumer| outcome("avro", &schema(json!(["DAY"])), json!({"text": schema(json!(["DAY", "YEAR"]))}), consumer);
    assert_eq!([fate(json!({})), fate(json!({"needs": ["tier"]}))], ["reads it, with some loss", "loses `tier`"]);
}

#[test]
fn a_name_that_passes_to_another_field_does_not_meet_a_need() {
    let schema = avro(
        json!([{"name": "net", "type": "long"}, {"name": "gross", "type": "long"}, {"name": "id", "type": "long"}]),
    );
    let swapped = json!({"text": schema, "renamed": {"net": "gross", "gross": "net"}});
    let fate = |needs| outcome("avro", &schema, swapped.clone(), json!({"needs": [needs], "decodes": "needed"}));
    assert_eq!([fate("id"), fate("net")], ["reads it", "loses `net`"]);
}
