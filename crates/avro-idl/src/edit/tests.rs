use fastrand::Rng;
use serde_json::{Value, json};
use skew_model::{Settings, Source};

use super::carry::carry;
use crate::{linked::Linked, translate::Translation};

const IDL: &str = r#"namespace shop;
schema Order;

/** An order. */
record Order {
  uuid id; // never reused
  /** Free text. */
  string? note;
  int a = 0x10, b;
  Status status;
}

enum Status {
  OPEN, // the first
  PAID
}
"#;

const PROTOCOL: &str = r#"{"protocol": "P", "namespace": "shop", "types": [
  {"type": "record", "name": "Order", "fields": [
    {"name": "id", "type": "string"}, // never reused
    {"name": "note", "type": ["null", "string"]},
    {"name": "a", "type": "int", "default": 16},
    {"name": "b", "type": "int"},
    {"name": "status", "type": {"type": "enum", "name": "Status", "symbols": ["OPEN", "PAID"]}}
  ]}
]}"#;

fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> Option<String> {
    let (source, settings) = (Source::alone(text), Settings::default());
    let linked = Linked::new(&source).unwrap();
    let Translation { definitions, root, .. } = Translation::new(&linked, &settings).unwrap();
    let mut twin = definitions.whole(&root).unwrap();
    edit(&mut twin);
    Some(carry(&source, &settings, &twin.to_string())?.pop().map_or(text.into(), |(_, text)| text))
}

fn fields(record: &mut Value) -> &mut Vec<Value> {
    record["fields"].as_array_mut().unwrap()
}

type Case = (fn(&mut Value), &'static str, &'static str);

/// An edit to the twin, with the text of the IDL that it replaces and the replacement.
const CASES: [Case; 14] = [
    (|it| it["fields"][0]["default"] = json!(""), "uuid id;", "uuid id = \"\";"),
    (|it| it["fields"][0]["aliases"] = json!(["key"]), "uuid id;", "uuid @aliases([\"key\"]) id;"),
    (|it| it["fields"][0]["name"] = json!("error"), "uuid id;", "uuid `error`;"),
    (|it| it["fields"][1]["default"] = json!(null), "note;", "note = null;"),
    (|it| it["fields"][1]["default"] = json!("x"), "string? note;", "union { null, string } note = \"x\";"),
    (|it| it["fields"][3]["type"] = json!("long"), "int a = 0x10, b;", "int a = 16;\n  long b;"),
    (|it| drop(fields(it).remove(1)), "\n  /** Free text. */\n  string? note;", ""),
    (
        |it| fields(it).insert(1, json!({"name": "c", "type": ["null", "int"], "default": null})),
        "reused",
        "reused\n  int? c = null;",
    ),
    (
        |it| fields(it).insert(0, json!({"name": "d", "type": {"type": "map", "values": "int"}})),
        "Order {",
        "Order {\n  map<int> d;",
    ),
    (|it| it["fields"][4]["type"]["default"] = json!("OPEN"), "PAID\n}", "PAID\n} = OPEN;"),
    (|it| it["fields"][4]["type"]["symbols"] = json!(["OPEN", "PAID", "SENT"]), "PAID\n", "PAID,\n  SENT\n"),
    (|it| it["aliases"] = json!(["Sale"]), "record Order", "@aliases([\"Sale\"])\nrecord Order"),
    (|it| it["name"] = json!("Sale"), "Order", "Sale"),
    (
        |it| it["fields"][0]["type"] = json!({"type": "fixed", "name": "Id", "size": 4}),
        "/** An order. */\nrecord Order {\n  uuid",
        "fixed Id(4);\n\n/** An order. */\nrecord Order {\n  Id",
    ),
];

#[test]
fn an_edit_changes_only_its_own_words() {
    for (edit, before, after) in CASES {
        assert_eq!(edited(IDL, edit), Some(IDL.replace(before, after)), "{after}");
        assert!(edited(PROTOCOL, edit).is_some_and(|text| text.contains("// never reused")), "{after}");
    }
}

/// `carry` answers only when the edited text compiles to the edited twin.
#[test]
fn any_mix_of_field_edits_carries_over() {
    let mut random = Rng::with_seed(7);
    let one_line = "protocol P { record Order { int a; /** b */ long b = 1, c; string? d; } }";
    for round in 0..600 {
        let text = [IDL, one_line][round % 2];
        let mut proposed = Value::Null;
        let result = edited(text, |twin| {
            for step in 0..random.usize(1..4) {
                let fields = fields(twin);
                let (at, other) = (random.usize(..fields.len()), random.usize(..fields.len()));
                match random.u8(..6) {
                    0 => drop(fields.remove(at)),
                    1 => fields.insert(
                        at + random.usize(..2),
                        json!({"name": format!("n{step}"), "type": "int", "doc": "New."}),
                    ),
                    2 => fields.swap(at, other),
                    3 => fields[at]["name"] = format!("r{step}").into(),
                    4 => fields[at]["doc"] = "Changed.".into(),
                    _ => fields[at]["type"] = json!(["null", {"type": "int", "logicalType": "date"}]),
                }
            }
            proposed = twin.clone();
        });
        assert!(result.is_some(), "{text}\n{proposed}");
    }
}
