//! Sample events.

use serde_json::{Value, json};
use skew_json_schema::JsonSample;
use skew_model::{Format, FormatId, Source, Wire};

use crate::support::{judge, problems, samples};

fn converted(text: &str, format: FormatId) -> Value {
    let case = samples(text, text);
    let conversions = case.format.conversions(case.pair().reader.schema);
    conversions.iter().find(|it| it.format == format).unwrap().text.parse().unwrap()
}

#[test]
fn lines_concatenated_values_and_an_array_give_one_shape() {
    let (a, b) = (r#"{"id": 1, "note": "x"}"#, r#"{"id": 2.0}"#);
    for text in [format!("{a}\n{b}\n"), format!("{a}{b}"), format!("[{a}, {b}]"), format!("{a},\r\n{b}")] {
        let schema = converted(&text, FormatId::JsonSchema);
        assert_eq!(schema["properties"], json!({"id": {"type": "number"}, "note": {"type": "string"}}), "{text}");
        assert_eq!(schema["required"], json!(["id"]));
        assert!([a, b].iter().all(|sample| judge(&schema)(&sample.parse().unwrap())));
    }
}

#[test]
fn avro_gets_legal_distinct_names_and_null_defaults() {
    let avro = converted(
        r#"{"2-a": {"x": [1]}, "2_a": {"x": []}, "note": "n"} {"2-a": {"x": []}, "2_a": {"x": []}}"#,
        FormatId::Avro,
    );
    let fields = avro["fields"].as_array().unwrap();
    assert_eq!(fields.iter().map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>(), ["_2_a", "_2_a1", "note"]);
    assert_ne!(fields[0]["type"]["name"], fields[1]["type"]["name"]);
    assert_eq!(fields[2], json!({"name": "note", "type": ["null", "string"], "default": null}));
}

#[test]
fn an_event_that_looks_like_a_schema_is_still_an_event() {
    let case = samples(json!({"type": "object", "title": "a"}), json!({"type": "object", "title": 1}));
    assert_eq!((case.wire(), case.registry()), (Wire::Fails, Ok(false)));
}

#[test]
fn a_witness_is_one_of_the_users_events_where_one_breaks() {
    let events = [json!({"id": "A", "total": 1}), json!({"id": "B", "total": "1"})];
    let findings = samples(json!(events), &events[0]).findings();
    assert_eq!(findings[0].witness.as_ref().unwrap().written, events[1]);
}

#[test]
fn what_the_samples_leave_open_is_said() {
    let warnings = problems::<JsonSample>(&Source::alone(r#"{"coupon": null, "lines": []}"#));
    assert!(warnings[0].message.contains("`coupon`") && warnings[1].message.contains("`lines`"));
    let case = samples(json!({"lines": []}), json!({"lines": [{"sku": "A"}]}));
    assert_eq!((case.wire(), case.reversed().wire()), (Wire::Safe, Wire::Safe));
}

#[test]
fn migrations_move_each_old_path_to_where_its_value_now_is() {
    let subscription = (
        json!({"id": "S-2", "customer_id": "C-7", "plan": "team"}),
        json!({"id": "S-2", "account_id": "C-7", "plan": {"code": "team", "period": "yearly"}}),
        vec![("customer_id", "account_id"), ("plan", "plan_v2.code")],
    );
    let money = (
        json!({"lines": [{"total_cents": 2500}]}),
        json!({"lines": [{"amount": {"value": 2500, "currency": "EUR"}}]}),
        vec![("lines.total_cents", "lines.amount.value")],
    );
    for (old, new, moved) in [subscription, money] {
        let case = samples(&old, new);
        let way = &case.format.expand_contract(&case.pair(), &[])[0];
        assert_eq!(way.moved.iter().map(|it| (&*it.0, &*it.1)).collect::<Vec<_>>(), moved);
        assert_eq!(
            (samples(&way.expand, old).wire(), samples(&way.expand, &way.contract).wire()),
            (Wire::Safe, Wire::Safe)
        );
    }
}

#[test]
fn variations_change_every_sample() {
    let text = "{\"id\": 1, \"tag\": \"a\"}\n{\"id\": 2}";
    let case = samples(text, text);
    let variations = case.format.variations(case.pair().reader, &case.settings);
    let wire = |title: &str| samples(text, &variations.iter().find(|it| it.title == title).unwrap().text).wire();
    assert_eq!((wire("add an optional `note`"), wire("turn `id` into a string")), (Wire::Safe, Wire::Fails));
    assert!(
        variations.iter().all(|it| problems::<JsonSample>(&Source::alone(&it.text)).iter().all(|it| !it.is_error()))
    );
}
