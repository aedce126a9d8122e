//! Consumers as they really read: with another library, with the writer's schema, or with a schema of their own.

use serde_json::{Value, json};
use skew_model::{Plan, Status, Wire};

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
    let debezium = |name: &str| json!({"type": "long", "connect.name": format!("io.debezium.time.{name}")});
    let decimal = |scale: u8| json!({"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": scale});
    let cases = [
        (debezium("Timestamp"), debezium("MicroTimestamp"), true),
        (decimal(2), decimal(4), true),
        (json!("string"), json!({"type": "string", "x-owner": "sales"}), false),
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
fn with_no_reader_schema_and_no_listed_fields_a_removed_or_retyped_field_needs_review() {
    let (id, x) = (json!({"name": "id", "type": "string"}), json!({"name": "x", "type": "int", "default": 0}));
    let status = |old: Value, new: Value| {
        let plan = plan(&old, &new, &[billing(json!({"uses_writer_schema": true}))]);
        assert!(plan.breaks.is_empty() && plan.problems[0].message.contains("`billing`"));
        (plan.assessment.status, plan.unproven.len())
    };
    assert_eq!(status(json!([id]), json!([id, x])), (Status::Safe, 0));
    assert_eq!(status(json!([id, x]), json!([id])), (Status::NeedsReview, 1));
    assert_eq!(status(json!([id]), field("id", "bytes".into())), (Status::NeedsReview, 1));
}

#[test]
fn each_consumer_reads_with_its_own_library_or_else_with_that_of_the_review() {
    let version = |namespace| json!({"text": json!({"type": "record", "name": "Order", "namespace": namespace, "fields": []}).to_string()});
    let consumer = |name, client: Value| service(name, "consumer", "v1", json!({"client": client}));
    let services =
        [shop(), consumer("plain", Value::Null), consumer("java", "java".into()), consumer("node", "avsc".into())];
    let plan = |client: Value| {
        open(json!({"client": client, "versions": [version("a"), version("b")], "services": services})).plan()
    };
    assert_eq!(broken(&plan(Value::Null)), ["node"]);
    assert_eq!(broken(&plan("avsc".into())), ["plain", "node"]);
}

#[test]
fn a_tolerant_consumer_ignores_a_property_that_its_closed_schema_lacks() {
    let closed = |properties: Value| json!({"text": json!({"type": "object", "properties": properties, "additionalProperties": false}).to_string()});
    let versions = [closed(json!({})), closed(json!({"note": {"type": "string"}}))];
    let services = [shop(), billing(json!({})), service("zod", "consumer", "v1", json!({"tolerant": true}))];
    assert_eq!(
        broken(&open(json!({"format": "json-schema", "versions": versions, "services": services})).plan()),
        ["billing"]
    );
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
