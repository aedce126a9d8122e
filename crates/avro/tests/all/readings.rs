use skew_model::{Format, Reading, Wire};

use crate::common::{Case, order, record};

#[test]
fn a_path_sees_only_its_own_trouble() {
    let case =
        Case::new(&order(&["id: string", "total: long"]), &order(&["id: string", "total: int", "note: string = \"\""]));
    assert_eq!(case.wire(Reading::Whole), Wire::Fails);
    assert_eq!(case.wire(Reading::Path("id")), Wire::Safe);
    assert_eq!(case.wire(Reading::Path("total")), Wire::Fails);
    let needed = &case.findings(Reading::Path("note"))[0];
    assert_eq!((needed.wire, needed.witness.as_ref().unwrap().outcome()), (Wire::Misreads, Wire::Misreads));
}

#[test]
fn a_path_is_followed_through_every_use_of_a_type() {
    let with = |zip: &str| {
        order(&[&format!("from: {}", record("Place", &[zip])), r#"to: {"type": "array", "items": "Place"}"#])
    };
    let case = Case::new(&with("zip: int"), &with("zip: string"));
    assert_eq!(case.findings(Reading::Whole).len(), 1);
    assert_eq!(case.findings(Reading::Path("to.zip"))[0].path, "to.zip");
    assert_eq!(case.wire(Reading::Path("to")), Wire::Fails);
}

#[test]
fn a_defaulted_parent_loses_a_need_and_a_written_null_does_not() {
    let place = format!("to: [\"null\", {}] = null", record("Place", &["zip: int"]));
    assert_eq!(Case::new(&order(&[]), &order(&[&place])).wire(Reading::Path("to.zip")), Wire::Misreads);
    assert_eq!(Case::new(&order(&[&place, "id: int"]), &order(&[&place])).wire(Reading::Path("to.zip")), Wire::Safe);
}

#[test]
fn strictness_adds_only_what_the_reader_does_not_know() {
    assert_eq!(Case::new(&order(&["id: long"]), &order(&["id: int", "new: int"])).wire(Reading::Strict), Wire::Safe);
    let findings = Case::new(&order(&["id: int", "note: string"]), &order(&["id: int"])).findings(Reading::Strict);
    assert_eq!((&*findings[0].path, findings[0].wire), ("note", Wire::Fails));
}

#[test]
fn a_rename_is_real_by_its_spelling_and_else_a_guess() {
    // The reader's path, and the writer's if it is a guess.
    let renames = |writer: &[&str], reader: &[&str]| -> Vec<String> {
        let findings = Case::new(&order(writer), &order(reader)).findings(Reading::Whole);
        assert!(findings.iter().all(|it| it.wire.breaks()));
        findings
            .into_iter()
            .map(|it| it.guessed_from.map_or(it.path.clone(), |from| format!("{}? {from}", it.path)))
            .collect()
    };
    assert_eq!(renames(&["price: long"], &["amount: long = 0"]), ["amount? price"]);
    assert_eq!(renames(&["price: long"], &["amount: long"]), ["amount? price"]);
    assert_eq!(renames(&["wait_ms: int"], &["wait_seconds: long = 0"]), ["wait_seconds? wait_ms"]);
    assert_eq!(
        renames(&["a_id: int", "b_id: int"], &["note: int = 0", "B_ID: long = 0", "aId: int = 0"]),
        ["B_ID", "aId"]
    );
    assert_eq!(renames(&["price: long"], &["amount: int = 0"]), ["amount? price"]);
    assert!(renames(&["price: string"], &["amount: int = 0"]).is_empty());
    // A field that an alias joins doesn't count towards a position.
    let joined = r#"b: "string", "aliases": ["a"]"#;
    let reader = ["amount: long = 0", joined, "id: int", "note: long = 0"];
    assert_eq!(renames(&["a: string", "price: long", "id: int"], &reader), ["amount? price"]);
}

#[test]
fn a_declared_path_is_never_guessed() {
    for declared in ["price", "amount"] {
        let mut case = Case::new(&order(&["price: long"]), &order(&["amount: long = 0"]));
        assert_eq!(case.wire(Reading::Whole), Wire::Misreads);
        case.declared = vec![declared.into()];
        assert_eq!(case.findings(Reading::Whole), []);
        assert_eq!(case.avro.example(&case.pair(), None).unwrap().outcome(), Wire::Safe);
        assert_eq!(case.findings(Reading::Path("amount"))[0].rule, "avro/needed-field-defaulted");
    }
}

#[test]
fn what_no_message_can_hold_harms_nobody() {
    let case = Case::new(
        r#"{"type": "array", "items": {"type": "enum", "name": "E", "symbols": []}}"#,
        r#"{"type": "array", "items": "int"}"#,
    );
    assert_eq!((case.registry(), case.wire(Reading::Whole)), (Ok(false), Wire::Safe));
}

/// Each answer was confirmed with Java 1.12.1.
#[test]
fn java_can_fail_before_it_reads_a_byte() {
    let size = r#"size: {"type": "enum", "name": "Size", "symbols": ["S"]} = "M""#;
    let (card, cash) = (record("Card", &[size]), record("Cash", &[]));
    let itself = "next: [\"Order\", \"null\"] = {\"next\": null}";
    for (writer, reader) in [
        (format!("[{cash}]"), format!("[{card}, {cash}]")),
        (order(&[]), order(&["next: Order = {}"])),
        (order(&[itself, "a: int"]), order(&[itself, r#"b: "int", "aliases": ["a"]"#])),
    ] {
        let case = Case::new(&writer, &reader);
        assert_eq!((case.registry(), case.wire(Reading::Whole)), (Ok(true), Wire::Fails), "{case}");
    }
}
