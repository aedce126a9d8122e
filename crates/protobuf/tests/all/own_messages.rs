use serde_json::json;
use skew_model::{Format, Misfit, Payload, Wire, Witness};

use crate::support::{History, order, proto2, proto3};

fn send(history: &History, payload: Payload) -> Result<Witness, Misfit> {
    history.ask(|format, pair| Ok(format.read(pair, &format.write(pair.writer, pair.settings, payload)?)))
}

fn narrowed() -> History {
    let text = |kind| {
        proto3(&format!(
            "message Order {{ string order_id = 1; message Line {{ {kind} count = 1; }} repeated Line lines = 2; }} message Refund {{ {kind} amount = 1; }}"
        ))
    };
    History::new(&[text("int64"), text("int32")])
}

#[test]
fn json_takes_either_name_and_finds_its_message() {
    let witness =
        send(&narrowed(), Payload::Json(r#"{"orderId": "A", "lines": [{"count": 1}, {"count": "4294967298"}]}"#))
            .unwrap();
    assert_eq!(witness.read, Some(json!({"order_id": "A", "lines": [{"count": 1}, {"count": 2}]})));
    assert_eq!(witness.marks[0].written.as_deref(), Some("/lines/1/count"));
    let witness = send(&narrowed(), Payload::Json(r#"{"amount": 5}"#)).unwrap();
    assert_eq!((witness.type_name.as_deref(), witness.outcome()), (Some("Refund"), Wire::Safe));
}

#[test]
fn a_misfit_has_a_path_and_a_reason() {
    let misfit = |history: &History, payload| {
        send(history, payload).map(drop).map_err(|it| format!("{}: {}", it.path, it.reason)).unwrap_err()
    };
    let history = narrowed();
    assert_eq!(
        misfit(&history, Payload::Json(r#"{"lines": [{"count": 1.5}]}"#)),
        "lines.count: expected a value of `int64`, found `1.5`"
    );
    assert_eq!(misfit(&history, Payload::Json(r#"{"lines": [{"sku": 1}]}"#)), "lines.sku: `Line` has no such field");
    assert_eq!(misfit(&history, Payload::Bare(&[0x48, 1])), ": the bytes hold field number 9, which `Order` lacks");
    assert_eq!(misfit(&history, Payload::Bare(&[0x0a, 5, 65])), ": the bytes end in the middle of a value");
    assert_eq!(
        misfit(&history, Payload::Framed(&[2, 10])),
        ": the header points at message index 5, which this version lacks"
    );
    let required = History::new(&[proto2("message Order { required bool paid = 1; }")]);
    assert_eq!(misfit(&required, Payload::Json("{}")), "paid: a required field is missing");
}

#[test]
fn message_indexes_choose_the_type() {
    let cases: [(&[u8], &str); 3] =
        [(&[0, 0x0a, 1, 65], "Order"), (&[2, 2, 8, 7], "Refund"), (&[4, 0, 0, 8, 7], "Order.Line")];
    for (bytes, name) in cases {
        let witness = send(&narrowed(), Payload::Framed(bytes)).unwrap();
        assert_eq!((witness.type_name.as_deref(), witness.error), (Some(name), None));
    }
}

#[test]
fn well_known_types_have_their_own_json() {
    let imports =
        ["any", "struct", "timestamp", "wrappers"].map(|it| format!("import \"google/protobuf/{it}.proto\";")).concat();
    let body =
        "Timestamp at = 1; Struct extra = 2; Int64Value count = 3; Any detail = 4; message Note { string text = 1; }";
    let message = json!({
        "at": "2026-01-15T09:30:00.500Z",
        "extra": {"a": [true, null], "b": "c"},
        "count": "7",
        "detail": {"@type": "type.googleapis.com/google.protobuf.Order.Note", "text": "hi"},
    });
    let history = History::new(&[proto3(&format!("package google.protobuf; {imports} message Order {{ {body} }}"))]);
    assert_eq!(send(&history, Payload::Json(&message.to_string())).unwrap().read, Some(message));
}

#[test]
fn sent_as_json_a_message_has_no_bytes() {
    let history = History::new(&[order("string driver_name = 1;"), order("string pilot = 1;")]).in_json();
    let witness = send(&history, Payload::Json(r#"{"driver_name": "Ada"}"#)).unwrap();
    assert_eq!((witness.outcome(), witness.hex, witness.written), (Wire::Misreads, None, json!({"driverName": "Ada"})));
}
