use serde_json::json;
use skew_model::{Format, MarkKind, Misfit, Payload, Witness};

use crate::common::{Case, order, record};

fn case() -> Case {
    let total =
        |scale| format!(r#"total: {{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": {scale}}}"#);
    let lines = format!(r#"lines: {{"type": "array", "items": {}}} = []"#, record("Line", &["quantity: int"]));
    let writer = order(&["id: string", "note: [\"null\", \"string\"] = null", &total(2), &lines]);
    Case::new(&writer, &order(&["id: string", &total(4), "gift: boolean = false"]))
}

fn send(case: &Case, payload: Payload) -> Result<Witness, Misfit> {
    let message = case.avro.write(case.writer.side(0), &case.settings, payload)?;
    Ok(case.avro.read(&case.pair(), &message))
}

#[test]
fn every_way_to_give_a_message_reads_alike() {
    let case = case();
    let bytes = hex::decode("0441310204686904 04e2 00".replace(' ', "")).unwrap();
    let witness = send(&case, Payload::Bare(&bytes)).unwrap();
    assert_eq!(witness.written, json!({"id": "A1", "note": "hi", "total": "12.50", "lines": []}));
    assert_eq!(witness.read, Some(json!({"id": "A1", "total": "0.1250", "gift": false})));
    for text in [
        r#"{"id": "A1", "note": "hi", "total": 12.5}"#,
        r#"{"total": "12.50", "id": "A1", "note": "hi", "lines": []}"#,
        r#"{"id": "A1", "note": {"string": "hi"}, "total": "\u0004\u00e2", "lines": []}"#,
    ] {
        assert_eq!(send(&case, Payload::Json(text)).as_ref(), Ok(&witness), "{text}");
    }
    let marks: Vec<_> = witness.marks.iter().map(|mark| (mark.kind, mark.text.as_str())).collect();
    let expected = [
        (MarkKind::Skipped, "`note` was skipped"),
        (MarkKind::Skipped, "`lines` was skipped"),
        (MarkKind::Changed, "`total`: 12.50 read as 0.1250"),
        (MarkKind::Defaulted, "`gift` got its default, false"),
    ];
    assert_eq!(marks, expected);
    let ranges: Vec<_> = witness.bytes.iter().map(|range| (range.pointer.as_str(), range.start..range.end)).collect();
    assert_eq!(ranges, [("", 0..11), ("/id", 0..3), ("/note", 3..7), ("/total", 7..10), ("/lines", 10..11)]);
}

#[test]
fn a_hidden_rename_loses_nothing_from_a_message_that_holds_the_default() {
    let schema = |name: &str| order(&[&format!(r#"{name}: ["null", "string"] = null"#)]);
    let case = Case::new(&schema("coupon"), &schema("COUPON"));
    let outcome = |text| send(&case, Payload::Json(text)).unwrap().outcome();
    assert_eq!(
        [r#"{"coupon": null}"#, r#"{"coupon": "A"}"#].map(outcome),
        [skew_model::Wire::Safe, skew_model::Wire::Misreads]
    );
}

#[test]
fn a_misfit_names_its_path_and_its_reason() {
    for (payload, path, reason) in [
        (Payload::Json(r#"{"total": 1}"#), "id", "missing"),
        (Payload::Json(r#"{"id": "A", "total": 1, "colour": 1}"#), "colour", "no such field"),
        (Payload::Json(r#"{"id": "A", "total": 1.234}"#), "total", "doesn't fit"),
        (Payload::Json(r#"{"id": "A", "total": 1, "note": 5}"#), "note", "Expected `string`, found `5`"),
        (
            Payload::Json(r#"{"id": "A", "total": 1, "lines": [{"quantity": 3000000000}]}"#),
            "lines.quantity",
            "fits in `int`",
        ),
        (Payload::Json("{'id': 1}"), "", "double quotes"),
        (Payload::Bare(&[4, 65]), "id", "end too soon"),
        (Payload::Bare(&[0, 8]), "note", "union branch 4"),
        (Payload::Bare(&[0, 0, 2, 1, 0, 9]), "", "1 byte left over"),
    ] {
        let misfit = send(&case(), payload).unwrap_err();
        assert!(misfit.path == path && misfit.reason.contains(reason), "{payload:?} gave {misfit:?}");
    }
}

#[test]
fn times_are_typed_and_shown_as_times() {
    let schema = |unit: &str| format!(r#"{{"type": "long", "logicalType": "timestamp-{unit}"}}"#);
    let witness =
        send(&Case::new(&schema("millis"), &schema("micros")), Payload::Json("\"2023-11-14T23:13:20+01:00\"")).unwrap();
    assert_eq!((witness.written, witness.read), (json!("2023-11-14T22:13:20Z"), Some(json!("1970-01-20T16:13:20Z"))));
}

#[test]
fn confluent_frames_bare_bytes_without_their_length() {
    assert_eq!(send(&Case::new("\"bytes\"", "\"bytes\""), Payload::Framed(b"hi")).unwrap().written, "hi");
}

#[test]
fn an_example_avoids_the_default_of_the_field_that_it_is_for() {
    let schema = order(&["gift: boolean = true", "note: [\"null\", \"string\"] = null"]);
    let case = Case::new(&schema, &schema);
    assert_eq!(case.avro.example(&case.pair(), Some("gift")).unwrap().written["gift"], false);
    assert_eq!(case.avro.example(&case.pair(), Some("note")).unwrap().written["note"], "Leave at the door");
}

#[test]
fn records_are_read_until_the_bytes_run_out() {
    let case = Case::new(&order(&["id: int"]), "\"int\"");
    assert_eq!(case.avro.records(&case.writer.schema, &[2, 4, 0x80], 5), [json!({"id": 1}), json!({"id": 2})]);
    let length = |bytes: &[u8]| case.avro.message_length(&case.writer.schema, bytes);
    assert_eq!((length(&[0x80, 1, 4]), length(&[0x80])), (Some(2), None));
}

#[test]
fn a_number_beyond_a_double_is_infinite() {
    assert_eq!(send(&Case::new("\"double\"", "\"double\""), Payload::Json("1e999")).unwrap().written, "Infinity");
}
