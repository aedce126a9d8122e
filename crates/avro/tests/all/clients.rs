//! The same change, read by each library.

use skew_model::{Client, Format, FormatId, Reading, Wire, Wire::*};

use crate::common::{Case, order, record};

#[test]
fn each_library_has_its_own_answer() {
    let time = |unit: &str| format!(r#"a: {{"type": "long", "logicalType": "timestamp-{unit}"}}"#);
    let debezium = |name: &str| format!(r#"a: {{"type": "long", "connect.name": "io.debezium.time.{name}"}}"#);
    let symbols = |more: &str| format!(r#"a: {{"type": "enum", "name": "E", "default": "A", "symbols": ["A"{more}]}}"#);
    let (card, cash) = (record("Card", &["id: int"]), record("Cash", &["id: int"]));
    // Java, fastavro, Python's avro, avsc and Rust.
    let changes: [(&str, &str, [Wire; 5]); 12] = [
        ("a: int", "a: long", [Safe; 5]),
        ("a: int", "a: float", [Lossy, Safe, Safe, Safe, Lossy]),
        ("a: bytes", "a: string", [Misreads, Fails, Fails, Misreads, Fails]),
        ("a: int", r#"b: "int", "aliases": ["a"]"#, [Safe, Safe, Fails, Safe, Fails]),
        ("a: int", r#"b: "int", "aliases": ["a"] = 0"#, [Safe, Safe, Misreads, Safe, Misreads]),
        ("a: string", "b: double = 0", [Safe, Safe, Fails, Safe, Safe]),
        ("a: int", r#"b: ["string", "null"] = null"#, [Safe, Safe, Fails, Fails, Fails]),
        (&symbols(", \"B\""), &symbols(""), [Lossy, Lossy, Fails, Lossy, Lossy]),
        (&time("millis"), &time("micros"), [Misreads, Safe, Safe, Misreads, Fails]),
        (&debezium("Timestamp"), &debezium("MicroTimestamp"), [Misreads; 5]),
        (
            &format!("a: {}", record("x.A", &[])),
            &format!("a: {}", record("y.A", &[])),
            [Safe, Safe, Fails, Fails, Safe],
        ),
        (&format!("a: {cash}"), &format!("a: [{card}, {cash}]"), [Safe, Safe, Safe, Safe, Misreads]),
    ];
    for (writer, reader, expected) in changes {
        // One instance answers for all of them, so nothing that it remembers may carry over.
        let mut case = Case::new(&order(&[writer]), &order(&[reader]));
        for (client, expected) in Client::of(FormatId::Avro).zip(expected) {
            case.settings.client = Some(client);
            assert_eq!((case.registry(), case.wire(Reading::Whole)), (Ok(true), expected), "{client} {case}");
        }
    }
}

#[test]
fn pythons_avro_cannot_find_a_type_that_left_its_namespace() {
    let node = r#"{"type": "record", "name": "Node", "namespace": "", "fields": [{"name": "next", "type": ["null", "Node"]}]}"#;
    for (outer, expected) in [("shop.Order", Fails), ("Order", Safe)] {
        let text = record(outer, &[&format!("first: {node}")]);
        let mut case = Case::new(&text, &text);
        assert_eq!(case.wire(Reading::Whole), Safe);
        case.settings.client = Some(Client::PythonAvro);
        assert_eq!(case.wire(Reading::Whole), expected);
    }
}

#[test]
fn an_alias_is_not_offered_to_a_library_that_ignores_it() {
    let mut case = Case::new(&order(&["zip: string"]), &order(&["ZIP: string"]));
    for (client, is_offered) in [(Client::Fastavro, true), (Client::PythonAvro, false)] {
        case.settings.client = Some(client);
        let remedies = case.avro.remedies(&case.pair(), &case.findings(Reading::Whole)[0]);
        assert_eq!(remedies.iter().any(|remedy| remedy.edits[0].text.contains("aliases")), is_offered);
    }
}

#[test]
fn a_field_that_arrives_by_alias_is_there_for_a_consumer_that_depends_on_it() {
    let mut case = Case::new(&order(&["a: int"]), &order(&[r#"b: "int", "aliases": ["a"] = 0"#]));
    for (client, expected) in [(Client::Avsc, Safe), (Client::PythonAvro, Misreads)] {
        case.settings.client = Some(client);
        assert_eq!(case.wire(Reading::Path("b")), expected);
    }
}
