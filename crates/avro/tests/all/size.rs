//! Inputs on which a careless walk overflows the stack or never ends.

use skew_model::{Client, Format, Payload, Reading, Wire, limits::WITNESSES_PER_PAIR};

use crate::common::{Case, order, record};

/// Asks everything of a pair, on a stack as small as a browser's.
fn survey(writer: String, reader: String, expected: (bool, Wire)) {
    let ask = move || {
        let case = Case::new(&writer, &reader);
        let (avro, pair) = (&case.avro, case.pair());
        let findings = avro.findings(&pair, Reading::Whole);
        assert_eq!((case.registry().unwrap(), avro.wire(&pair, Reading::Whole)), expected);
        assert_eq!(findings.first().map(|finding| finding.wire).unwrap_or_default(), expected.1);
        findings.iter().take(1).for_each(|finding| drop(avro.remedies(&pair, finding)));
        drop((avro.example(&pair, None), avro.outline(pair.reader, pair.settings), avro.migrations(&pair, &[])));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(ask).unwrap().join().unwrap();
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// `Order` holds the last of `links` records, each of which holds the one before in the given fields.
fn chain(links: usize, first: &str, fields: &[&str]) -> String {
    let link = |at: usize| {
        let fields: Vec<String> = fields.iter().map(|field| field.replace('#', &format!("T{at}"))).collect();
        record(&format!("T{}", at + 1), &fields.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let definitions = format!("[\"null\", {}, {}]", record("T0", &[first]), listed(links, link));
    order(&[&format!("unused: {definitions}"), &format!("last: T{links}")])
}

#[test]
fn ten_thousand_fields() {
    let wide = |last: &str| {
        let field = |at| format!(r#"{{"name": "f{at}", "type": "{}"}}"#, if at == 9_999 { last } else { "int" });
        format!(r#"{{"type": "record", "name": "Order", "fields": [{}]}}"#, listed(10_000, field))
    };
    survey(wide("long"), wide("int"), (false, Wire::Fails));
}

#[test]
fn five_thousand_branches_or_symbols() {
    let union = |count, space: &str| {
        format!("[{}]", listed(count, |at| record(&format!("{space}.T{at}"), &[&format!("f{at}: int")])))
    };
    survey(union(5_000, "a"), union(4_999, "a"), (false, Wire::Fails));
    survey(union(5_000, "a"), union(5_001, "b"), (true, Wire::Safe));
    let symbols = |count| {
        format!(r#"{{"type": "enum", "name": "E", "symbols": [{}]}}"#, listed(count, |at| format!("\"S{at}\"")))
    };
    survey(symbols(5_000), symbols(4_999), (false, Wire::Fails));
}

#[test]
fn a_library_that_tries_every_branch_is_unknown_on_a_huge_union() {
    let union = |kind: &str| format!("[{}]", listed(1_000, |at| record(&format!("T{at}"), &[&format!("f: {kind}")])));
    let mut case = Case::new(&union("int"), &union("long"));
    assert_eq!(case.avro.wire(&case.pair(), Reading::Whole), Wire::Safe);
    case.settings.client = Some(Client::Rust);
    assert_eq!(case.avro.wire(&case.pair(), Reading::Whole), Wire::Unknown);
    assert_eq!(case.avro.findings(&case.pair(), Reading::Whole)[0].rule, "avro/too-large");
}

#[test]
fn a_long_chain_of_references() {
    let linked = |first| chain(3_000, first, &["next: #"]);
    survey(linked("id: long"), linked("id: int"), (false, Wire::Fails));
}

#[test]
fn types_that_double_at_each_level() {
    for fields in [["a: #", "b: #"], ["a: [\"null\", \"#\"]", "b: [\"null\", \"#\"]"]] {
        survey(chain(40, "id: long", &fields), chain(40, "id: int", &fields), (false, Wire::Fails));
    }
}

#[test]
fn defaults_that_triple_at_each_level() {
    let reader = chain(40, "id: int = 0", &["a: # = {}", "b: # = {}", "c: # = {}"]);
    let reader = reader.replace(r#""type": "T40"}"#, r#""type": "T40", "default": {}}"#);
    survey(order(&["unused: null"]), reader, (true, Wire::Unknown));
}

#[test]
fn nesting_at_the_limit() {
    let arrays = |leaf: &str| format!("{}\"{leaf}\"{}", r#"{"type": "array", "items": "#.repeat(128), "}".repeat(128));
    survey(arrays("long"), arrays("int"), (false, Wire::Fails));
    let records =
        |leaf: &str| (0..42).fold(leaf.to_owned(), |inner, at| record(&format!("T{at}"), &[&format!("a: {inner}")]));
    survey(records("long"), records("int"), (false, Wire::Fails));
}

#[test]
fn a_message_past_the_limits_is_refused() {
    let list = order(&["next: [\"null\", \"Order\"]"]);
    let nulls = r#"{"type": "array", "items": "null"}"#;
    let (long_list, too_long) = ([vec![2; 100], vec![0]].concat(), [vec![2; 100_000], vec![0]].concat());
    for (schema, bytes, fits) in
        [(&*list, &long_list[..], true), (&list, &too_long, false), (nulls, &[0xFE, 0xFF, 0xFF, 0xFF, 0x7F, 0], false)]
    {
        let case = Case::new(schema, schema);
        match case.avro.write(case.writer.side(0), &case.settings, Payload::Bare(bytes)) {
            Ok(message) => assert!(fits && case.avro.read(&case.pair(), &message).outcome() == Wire::Safe),
            Err(misfit) => assert!(!fits && misfit.reason.contains("the limit is")),
        }
    }
}

#[test]
fn every_finding_is_listed_and_the_first_have_witnesses() {
    let fields: Vec<String> = (0..150).map(|at| format!("f{at}: int")).collect();
    let findings =
        Case::new(&order(&[]), &order(&fields.iter().map(String::as_str).collect::<Vec<_>>())).findings(Reading::Whole);
    assert_eq!((findings.len(), findings.iter().filter(|it| it.witness.is_some()).count()), (150, WITNESSES_PER_PAIR));
}
