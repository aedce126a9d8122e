use std::collections::BTreeMap;

use skew_model::{Finding, Format, Reading, Role, Source, Wire};

use crate::common::{Case, Version, order, record};

#[test]
fn a_remedy_keeps_layout_and_comments() {
    let reader = "{\n\t\"type\": \"record\", \"name\": \"Order\",\n\t\"fields\": [\n\t\t// ISO 4217\n\t\t{\"name\":\"currency\",\"type\":\"string\"} // new\n\t]\n}";
    let case = Case::new(&order(&[]), reader);
    let remedies = case.avro.remedies(&case.pair(), &case.findings(Reading::Whole)[0]);
    let edits: Vec<_> = remedies.iter().map(|remedy| (remedy.edits[0].role, remedy.edits[0].text.clone())).collect();
    let expected = [
        (Role::Reader, reader.replace("\"string\"", "\"string\", \"default\":\"\"")),
        (Role::Reader, reader.replace("\"string\"", "[\"null\", \"string\"], \"default\":null")),
        (Role::Writer, order(&["currency: string"])),
    ];
    assert_eq!(edits, expected);
}

#[test]
fn expand_and_contract_each_have_an_order() {
    let millis = |unit| format!(r#"at: {{"type": "long", "logicalType": "timestamp-{unit}"}}"#);
    let declared = [("cents".to_owned(), "amount".to_owned())];
    for (old, new, renamed, moved) in [
        ("price: long", "amount: long", &[][..], ("price", "amount")),
        ("price: long = 0", r#"amount: "long", "aliases": ["price"] = 0"#, &[], ("price", "amount")),
        ("id: long", "id: string", &[], ("id", "id_v2")),
        (&millis("millis"), &millis("micros"), &[], ("at", "at_v2")),
        ("cents: long", "amount: string", &declared, ("cents", "amount")),
    ] {
        let case = Case::new(&order(&["key: int", old]), &order(&["key: int", new]));
        let ways = case.avro.expand_contract(&case.pair(), renamed);
        assert!(!ways.is_empty(), "{case}");
        for way in ways {
            assert_eq!(way.moved, [(moved.0.into(), moved.1.into())]);
            for (a, b) in [(case.writer.source.main(), &*way.expand), (&way.expand, &way.contract)] {
                for step in [Case::new(a, b), Case::new(b, a)] {
                    assert_eq!((step.registry(), step.wire(Reading::Whole)), (Ok(true), Wire::Safe), "{step}");
                }
            }
        }
    }
}

#[test]
fn variations_parse_and_include_both_halves_of_a_trap() {
    let status = r#"status: {"type": "enum", "name": "Status", "symbols": ["PAID", "SENT"]}"#;
    let case = Case::new(&order(&[status, "id: long", "count: int = 0"]), "\"int\"");
    let variations = case.avro.variations(case.writer.side(0), &case.settings);
    assert!(variations.len() >= 12);
    for variation in &variations {
        assert_eq!(
            case.avro.parse(&Source::alone(&variation.text), &case.settings).problems,
            [],
            "{}",
            variation.title
        );
    }
    let added = Version::new(&case.avro, &variations[0].text);
    let next = case.avro.variations(added.side(0), &case.settings);
    assert_eq!(variations[0].title, "add `channel` with a default");
    assert!(next.iter().any(|variation| variation.title == "drop the default of `channel`"));
}

fn titles(case: &Case, finding: &Finding) -> Vec<String> {
    case.avro.remedies(&case.pair(), finding).into_iter().map(|remedy| remedy.title).collect()
}

#[test]
fn no_fix_for_a_rename_quietly_loses_the_value() {
    let real = Case::new(&order(&["user_name: string"]), &order(&["username: string"]));
    let offered = titles(&real, &real.findings(Reading::Whole)[0]);
    assert_eq!(offered, ["Add `user_name` as an alias of `username`", "Add `username` to v1"]);
    let guessed = Case::new(&order(&["login: string"]), &order(&["username: string"]));
    let offered = titles(&guessed, &guessed.findings(Reading::Whole)[0]);
    assert!(
        offered.contains(&"Make `username` optional, and drop the values written as `login`".into()),
        "{offered:?}"
    );
}

#[test]
fn a_declared_rename_gets_its_alias_whatever_the_rule() {
    let with = |field: &str| order(&[&format!("line: {}", record("Line", &[field]))]);
    let mut case = Case::new(&with("price: int"), &with("amount: long"));
    case.declared = vec!["line.price".into(), "line.amount".into()];
    for rule in ["avro/missing-default", "review/renamed-field-lost"] {
        let guessed_from = Some("line.price".into());
        let finding = Finding { rule: rule.into(), guessed_from, ..case.findings(Reading::Whole).remove(0) };
        let remedies = case.avro.remedies(&case.pair(), &finding);
        assert_eq!(remedies[0].edits[0].text, with(r#"amount: "long", "aliases": ["price"]"#));
        assert!(remedies[1..].iter().all(|remedy| remedy.edits[0].role == Role::Writer));
    }
}

#[test]
fn fixes_for_a_generated_schema_are_about_the_source_column() {
    let at = |name: &str| format!(r#"at: {{"type": "long", "connect.name": "io.debezium.time.{name}"}}"#);
    let case = Case::new(&order(&[&at("Timestamp")]), &order(&[&at("MicroTimestamp"), "region: string"]));
    for finding in case.findings(Reading::Whole) {
        let remedies = case.avro.remedies(&case.pair(), &finding);
        let of_new_version: Vec<_> = remedies.iter().filter(|it| it.edits[0].role == Role::Reader).collect();
        assert!(of_new_version.len() == 2 && of_new_version.iter().all(|it| it.title.contains("source column")));
    }
}

#[test]
fn fixes_and_migrations_edit_a_reference() {
    let mut case = Case::new("\"int\"", "\"int\"");
    let version = |price: &str| {
        let files = BTreeMap::from([("line.avsc".into(), record("Line", &[price]))]);
        let source = Source::new(&order(&["line: Line"]), &files);
        Version { schema: case.avro.parse(&source, &case.settings).schema.unwrap(), source }
    };
    (case.writer, case.reader) = (version("price: double"), version("price: string"));
    let remedies = case.avro.remedies(&case.pair(), &case.findings(Reading::Whole)[0]);
    assert!(remedies.len() == 2 && remedies.iter().all(|remedy| remedy.edits[0].file == 1));
    let draft = case.avro.migrations(&case.pair(), &[]).remove(0);
    assert_eq!(draft.moved, [("line.price".into(), "line.price_v2".into())]);
    assert_eq!(
        draft.expand,
        BTreeMap::from([(1, record("Line", &["price_v2: string = \"\"", "price: double = 0.0"]))])
    );
    assert_eq!(draft.contract, BTreeMap::from([(1, record("Line", &["price_v2: string"]))]));
}

#[test]
fn a_field_with_a_new_meaning_gets_a_successor() {
    let text = order(&["total: long"]);
    let mut case = Case::new(&text, &text);
    case.declared = vec!["total".into()];
    let draft = case.avro.migrations(&case.pair(), &[("total".into(), "total".into())]).remove(0);
    assert_eq!(draft.moved, [("total".into(), "total_v2".into())]);
    assert_eq!(draft.contract[&0], order(&["total_v2: long"]));
}
