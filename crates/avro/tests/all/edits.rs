use skew_model::{Format, Reading, Role, Wire};

use crate::common::{Case, Version, order};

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
            case.avro.parse(&skew_model::Source::alone(&variation.text), &case.settings).problems,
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
