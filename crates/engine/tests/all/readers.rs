//! Consumers as they really read: with another library, with the writer's schema, or with a schema of their own.

use serde_json::{Value, json};
use skew_model::{Plan, Wire};

use crate::written::{avro, billing, broken, deploys, open, service, shop};

fn plan(old: &Value, new: &Value, consumers: &[Value]) -> Plan {
    let versions = [old, new].map(|fields| json!({"text": avro(fields.clone())}));
    open(json!({"versions": versions, "services": ([&[shop()], consumers].concat())})).plan()
}

fn field(name: &str, kind: Value) -> Value {
    json!([{"name": name, "type": kind}])
}

fn enumeration(name: &str, symbols: &[&str]) -> Value {
    json!({"type": "enum", "name": name, "symbols": symbols})
}

#[test]
fn code_with_no_reader_schema_breaks_only_when_its_field_is_absent_or_of_another_type() {
    let time = |unit: &str| json!({"type": "long", "logicalType": format!("timestamp-{unit}")});
    let cases = [
        (enumeration("State", &["NEW"]), enumeration("State", &["NEW", "HELD"]), false),
        (enumeration("State", &["NEW"]), enumeration("Stage", &["NEW"]), false),
        (json!("long"), json!("int"), false),
        (json!(["null", "string"]), json!("string"), false),
        (json!("string"), json!(["null", "string"]), true),
        (json!("string"), json!("bytes"), true),
        (json!("int"), json!("string"), true),
        (time("millis"), time("micros"), true),
    ];
    let consumer = [billing(json!({"uses_writer_schema": true, "needs": ["x"]}))];
    for (old, new, breaks) in cases {
        let plan = plan(&field("x", old.clone()), &field("x", new.clone()), &consumer);
        assert_eq!(!plan.breaks.is_empty(), breaks, "{old} to {new}");
        assert!(
            plan.breaks
                .iter()
                .all(|it| it.finding.as_ref().unwrap().witness.as_ref().unwrap().outcome() == Wire::Misreads)
        );
    }
}

#[test]
fn aliases_and_defaults_do_nothing_without_a_reader_schema() {
    let old = json!([{"name": "zip", "type": "string", "default": ""}]);
    let new = json!([{"name": "postcode", "type": "string", "aliases": ["zip"]}]);
    let plan = plan(&old, &new, &[billing(json!({"uses_writer_schema": true, "needs": ["zip"]}))]);
    assert_eq!((broken(&plan), plan.feasible), (vec!["billing"], false));
    assert_eq!(plan.breaks[0].finding.as_ref().unwrap().rule, "review/needed-field-changed");
}

#[test]
fn a_consumer_with_no_reader_schema_and_no_listed_fields_gets_a_warning() {
    let plan = plan(&field("x", "int".into()), &json!([]), &[billing(json!({"uses_writer_schema": true}))]);
    assert!(plan.breaks.is_empty() && plan.problems[0].message.contains("`billing`"));
}

#[test]
fn a_consumer_keeps_its_own_schema_through_the_plan() {
    let (id, depot) = (json!({"name": "id", "type": "string"}), json!({"name": "depot", "type": "string"}));
    let own = |name, fields| service(name, "consumer", "v1", json!({"schema": avro(fields)}));
    let (old, new) = (json!([id, depot]), json!([id]));
    let spared = plan(&old, &new, &[billing(json!({})), own("counter", json!([id]))]);
    assert_eq!((broken(&spared), deploys(&spared)), (vec!["billing"], vec!["billing v2".into(), "shop v2".into()]));

    let stuck = plan(&old, &new, &[own("router", json!([depot]))]);
    let finding = stuck.breaks[0].finding.as_ref().unwrap();
    assert_eq!((stuck.feasible, finding.reader, finding.writer, &finding.reader_at), (false, 0, 1, &None));
}

#[test]
fn a_consumer_that_cannot_be_modelled_is_an_error_that_names_it() {
    let fields = field("x", "int".into());
    for details in [
        json!({"schema": "{"}),
        json!({"client": "prost"}),
        json!({"schema": avro(json!([])), "uses_writer_schema": true}),
    ] {
        let plan = plan(&fields, &fields, &[billing(details)]);
        assert!(plan.problems[0].is_error() && plan.problems[0].message.contains("`billing`"), "{:?}", plan.problems);
    }
}
