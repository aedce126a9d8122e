//! Nothing is safe unless a rule judges it.

use skew_model::{Edit, Format, Reading, Scrutiny, Wire};

use crate::common::{Case, order};

/// A field of each type, and what the format says of each trait that differs.
fn scrutinised(old: &str, new: &str) -> Vec<Scrutiny> {
    let case = field_case(old, new);
    let [old, new] =
        [case.writer.side(0), case.reader.side(1)].map(|it| case.avro.outline(it, &case.settings).remove(1));
    let mut names: Vec<&str> = old.traits.iter().chain(&new.traits).map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| old.trait_value(name) != new.trait_value(name));
    names.iter().map(|name| case.avro.scrutiny(Edit::Trait { name, old: &old, new: &new }, &case.settings)).collect()
}

fn field_case(old: &str, new: &str) -> Case {
    Case::new(&order(&[&format!("a: {old}")]), &order(&[&format!("a: {new}")]))
}

fn connect(stored: &str, name: &str) -> String {
    format!(r#"{{"type": "{stored}", "connect.version": 1, "connect.name": "{name}"}}"#)
}

#[test]
fn an_unknown_attribute_is_never_vouched_for() {
    let unit = |unit: &str| format!(r#"{{"type": "long", "unit": "{unit}"}}"#);
    for (old, new) in [
        (unit("ms"), unit("s")),
        ("long".into(), unit("s")),
        // Named like something that the rules judge.
        (r#""long", "size": 1"#.into(), r#""long", "size": 2"#.into()),
        // Behind the same attribute on the field.
        (unit("ms") + r#", "unit": "ms""#, unit("s") + r#", "unit": "ms""#),
    ] {
        assert_eq!(scrutinised(&old, &new), [Scrutiny::Unjudged], "{old} to {new}");
    }
}

#[test]
fn a_custom_type_that_changes_is_a_question() {
    let logical = |name: &str| format!(r#"{{"type": "string", "logicalType": "{name}"}}"#);
    for (old, new) in [
        (logical("iso-date"), logical("us-date")),
        (connect("string", "io.debezium.time.ZonedTime"), connect("string", "io.debezium.time.ZonedTimestamp")),
    ] {
        assert!(matches!(scrutinised(&old, &new)[..], [Scrutiny::Question(_)]), "{old} to {new}");
    }
}

#[test]
fn a_hint_for_a_code_generator_is_harmless() {
    assert_eq!(scrutinised("string", r#"{"type": "string", "avro.java.string": "String"}"#), [Scrutiny::Judged]);
    assert_eq!(scrutinised("string", r#"{"type": "string", "java-class": "java.lang.String"}"#), []);
}

#[test]
fn connect_types_are_judged_as_logical_types() {
    let decimal = |scale: u8| {
        let parameters = format!(r#", "connect.parameters": {{"scale": "{scale}"}}}}"#);
        connect("bytes", "org.apache.kafka.connect.data.Decimal").replace('}', &parameters)
    };
    let millis = connect("long", "io.debezium.time.Timestamp");
    for (old, new, rules) in [
        (&millis, connect("long", "io.debezium.time.MicroTimestamp"), &["avro/time-unit"][..]),
        (&millis, connect("long", "io.debezium.time.MicroTime"), &["avro/logical-type-changed"]),
        (&millis, connect("long", "org.apache.kafka.connect.data.Timestamp"), &[]),
        (&decimal(2), decimal(4), &["avro/decimal-scale"]),
    ] {
        let findings = field_case(old, &new).findings(Reading::Whole);
        assert_eq!(findings.iter().map(|it| &it.rule).collect::<Vec<_>>(), rules);
        assert!(findings.iter().all(|it| it.witness.as_ref().unwrap().outcome() == Wire::Misreads));
        assert_eq!(scrutinised(old, &new), []);
    }
}
