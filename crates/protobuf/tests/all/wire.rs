use serde_json::json;
use skew_model::{
    Format, MarkKind, Reading, Status, Version,
    Wire::{Fails, Lossy, Misreads, Safe, Unknown},
};

use crate::support::{History, engine, order, proto2, proto3, status, with_files};

const TYPES: &str = r#"import "google/protobuf/timestamp.proto"; import "google/protobuf/duration.proto";
    import "google/protobuf/wrappers.proto"; package google.protobuf.test;
    enum Size { NONE = 0; SMALL = 1; LARGE = 2; }"#;

fn retyped(from: &str, to: &str) -> History {
    let text =
        |kind| proto3(&format!("{TYPES} message Order {{ {kind} field = 1; message Line {{ int32 count = 1; }} }}"));
    History::new(&[text(from), text(to)])
}

#[test]
fn changed_types_fare_as_in_googles_runtime() {
    let cases = [
        ("int32", "int64", Safe, Safe),
        ("uint32", "int64", Safe, Safe),
        ("int64", "int32", Misreads, Fails),
        ("int32", "uint64", Misreads, Fails),
        ("uint64", "int64", Misreads, Fails),
        ("int32", "sint32", Misreads, Safe),
        ("sint32", "sint64", Safe, Safe),
        ("fixed32", "fixed64", Misreads, Safe),
        ("fixed32", "float", Misreads, Lossy),
        ("float", "double", Misreads, Safe),
        ("double", "float", Misreads, Fails),
        ("bool", "int32", Safe, Fails),
        ("int32", "bool", Misreads, Fails),
        ("Size", "int32", Safe, Fails),
        ("Size", "bool", Misreads, Fails),
        ("Size", "string", Misreads, Safe),
        ("int32", "Size", Lossy, Lossy),
        ("string", "Size", Misreads, Misreads),
        ("int64", "Size", Misreads, Fails),
        ("string", "bytes", Safe, Fails),
        ("bytes", "string", Fails, Misreads),
        ("Line", "bytes", Safe, Fails),
        ("Line", "string", Fails, Fails),
        ("string", "Line", Fails, Fails),
        ("int32", "repeated int32", Safe, Fails),
        ("repeated int32", "int32", Misreads, Fails),
        ("repeated int32", "repeated fixed32", Fails, Fails),
        ("repeated fixed64", "repeated fixed32", Misreads, Fails),
        ("repeated Line", "Line", Misreads, Fails),
        ("map<string, int32>", "map<string, int64>", Safe, Safe),
        ("map<int32, int32>", "map<string, int32>", Misreads, Safe),
        ("Timestamp", "Duration", Misreads, Fails),
        ("Timestamp", "string", Fails, Safe),
        ("int32", "Int32Value", Misreads, Safe),
        ("Int64Value", "Int32Value", Misreads, Fails),
    ];
    for (from, to, binary, json) in cases {
        assert_eq!((retyped(from, to).wire(), retyped(from, to).in_json().wire()), (binary, json), "{from} to {to}");
    }
}

#[test]
fn proto2_has_its_own_harms() {
    let wire = |from: &str, to: &str| {
        History::new(&[from, to].map(|body| proto2(&format!("message Order {{ {body} }}")))).wire()
    };
    assert_eq!(wire("optional bytes a = 1;", "optional string a = 1;"), Misreads);
    assert_eq!(wire("required float a = 1;", "required double a = 1;"), Fails);
    assert_eq!(
        wire("enum E { A = 1; B = 2; } optional E e = 1;", "enum E { B = 2; A = 1; } optional E e = 1;"),
        Misreads
    );
    assert_eq!(wire("enum E { A = 1; B = 2; } repeated E e = 1;", "enum E { A = 1; } repeated E e = 1;"), Lossy);
    assert_eq!(wire("enum E { A = 1; B = 2; } required E e = 1;", "enum E { A = 1; } required E e = 1;"), Fails);
    assert_eq!(wire(r#"optional string a = 1 [default = "é\n"];"#, r#"optional bytes a = 1 [default = "é\n"];"#), Safe);
    assert_eq!(
        wire("optional group Line = 1 { optional int64 n = 1; }", "optional group Line = 1 { optional int32 n = 1; }"),
        Misreads
    );
    assert_eq!(wire("optional group Line = 1 {}", "message Line {} optional Line line = 1;"), Misreads);
    let map = "message V { required bool a = 1; } map<int32, V> m = 1;";
    assert_eq!(wire("message E {} optional E m = 1;", map), Fails);
    assert_eq!(wire("message E { required bool b = 3; } optional E m = 1;", map), Misreads);
    let extended =
        |kind| proto2(&format!("message Order {{ extensions 9; }} extend Order {{ optional {kind} tip = 9; }}"));
    let finding = History::new(&[extended("int64"), extended("int32")]).findings(Reading::Whole).remove(0);
    assert_eq!(finding.witness.unwrap().written, json!({"[tip]": "5000000000"}));
}

#[test]
fn in_json_a_closed_enum_fails_on_digits_in_a_string() {
    let text = |kind| proto2(&format!("message Order {{ enum E {{ A = 1; }} optional {kind} e = 1; }}"));
    assert_eq!(History::new(&[text("string"), text("E")]).in_json().wire(), Fails);
}

#[test]
fn a_zero_that_is_never_sent_meets_a_proto2_default() {
    let reader = proto2("message Order { optional int32 count = 1 [default = 5]; }");
    assert_eq!(History::new(&[order("int32 count = 1;"), reader]).wire(), Misreads);
}

#[test]
fn an_enum_with_only_its_zero_still_has_a_witness() {
    let text = |number| order(&format!("enum Kind {{ NONE = 0; }} Kind kind = {number};"));
    assert_eq!(History::new(&[text(1), text(2)]).wire(), Misreads);
}

#[test]
fn history_tells_a_reused_number_from_a_rename() {
    let wire = |bodies: &[&str]| History::new(&bodies.iter().map(|it| order(it)).collect::<Vec<_>>()).wire();
    assert_eq!(wire(&["string a = 1;", "string b = 1;", "string c = 1;"]), Safe);
    assert_eq!(wire(&["string a = 1;", "", "string a = 1;"]), Safe);
    assert_eq!(wire(&["string a = 1;", "reserved 1;", "", "string c = 1;"]), Misreads);
    assert_eq!(wire(&["string a = 1;", "int32 b = 1;", "string c = 1;"]), Misreads);
}

#[test]
fn a_denied_rename_is_a_reused_number() {
    let wire = |successor: Option<&str>| {
        let renamed = [("coupon".into(), successor.map(String::from))].into();
        let new = Version { renamed, ..Version::new(order("string email = 1;")) };
        engine(vec![Version::new(order("string coupon = 1;")), new], |_| {}).report().wire[1][0]
    };
    assert_eq!((wire(Some("email")), wire(None)), (Some(Safe), Some(Misreads)));
}

#[test]
fn another_message_of_the_same_shape_is_not_a_rename() {
    let text = |used| {
        order(&format!(
            "message Customer {{ string name = 1; }} message Address {{ string street = 1; }} {used} to = 1;"
        ))
    };
    assert_eq!(History::new(&[text("Customer"), text("Address")]).wire(), Misreads);
}

#[test]
fn roots_are_matched_by_name_or_as_the_only_ones() {
    let wire = |from: &str, to: &str| History::new(&[proto3(from), proto3(to)]).wire();
    assert_eq!(wire("message A { int64 n = 1; }", "message B { int32 n = 1; }"), Misreads);
    assert_eq!(wire("message A {} message B { int64 n = 1; }", "message A {} message C { string s = 1; }"), Safe);
    assert_eq!(
        wire("message A { int64 n = 1; }", "message All { repeated A all = 1; } message A { int32 n = 1; }"),
        Misreads
    );
    let cycle = |kind| format!("message A {{ B b = 1; }} message B {{ A a = 1; {kind} n = 2; }}");
    assert_eq!(wire(&cycle("int64"), &cycle("int32")), Misreads);
}

#[test]
fn a_chosen_message_is_the_only_one_followed() {
    let text = |kind| proto3(&format!("package shop; message A {{}} message B {{ {kind} n = 1; }}"));
    let wire =
        |name: &str| History::new(&[text("int64"), text("int32")]).adjusted(|it| it.message = Some(name.into())).wire();
    assert_eq!(["A", "B", ".shop.B", "C"].map(wire), [Safe, Misreads, Misreads, Unknown]);
    let history = History::new(&[proto3("message Line { message Tax {} } message Order { Line line = 1; }")]);
    assert_eq!(history.format.roots(history.side(0).schema), ["Order", "Line", "Line.Tax"]);
}

#[test]
fn a_missing_import_leaves_only_its_own_fields_unknown() {
    let text = |body: &str| proto3(&format!("import \"money.proto\"; message Order {{ {body} }}"));
    let with_total = text("string id = 1; Money total = 2;");
    let history = History::new(&[&with_total, &with_total]);
    assert_eq!(
        [Reading::Whole, Reading::Path("id"), Reading::Path("total.units")].map(|it| history.wire_for(it)),
        [Unknown, Safe, Unknown]
    );
    assert_eq!(History::new(&[&text("string id = 1;"), &with_total]).wire(), Safe);
    let versions = vec![Version::new(&with_total), Version::new(text("string id = 1; Money total = 2; int32 n = 3;"))];
    assert_eq!(engine(versions, |_| {}).report().wire, [[Some(Safe), Some(Unknown)], [Some(Unknown), Some(Safe)]]);
}

#[test]
fn a_finding_in_an_import_lies_in_that_file() {
    let main = proto3("import \"money.proto\"; message Order { Money total = 1; }");
    let version =
        |kind| with_files(&main, &[("money.proto", &proto3(&format!("message Money {{\n  {kind} units = 1;\n}}")))]);
    let finding = History::of(vec![version("int64"), version("int32")]).findings(Reading::Whole).remove(0);
    let at = finding.reader_at.unwrap();
    assert_eq!(
        (finding.path.as_str(), at.file.as_deref(), at.line, at.column),
        ("total.units", Some("money.proto"), 3, 3)
    );
}

#[test]
fn a_witness_points_at_its_bytes_and_its_difference() {
    let text =
        |kind| order(&format!("string id = 1; map<string, Line> lines = 2; message Line {{ {kind} count = 1; }}"));
    let finding = History::new(&[text("int64"), text("int32")]).findings(Reading::Whole).remove(0);
    let witness = finding.witness.unwrap();
    assert_eq!((finding.path.as_str(), witness.type_name.as_deref()), ("lines.count", Some("Order")));
    let range =
        witness.bytes.iter().find(|it| it.pointer.starts_with("/lines/") && it.pointer.ends_with("/count")).unwrap();
    assert_eq!(&witness.hex.unwrap()[2 * range.start..2 * range.end], "0880e497d012");
    let mark = &witness.marks[0];
    assert_eq!(
        (mark.kind, mark.written.as_ref(), mark.read.as_ref()),
        (MarkKind::Changed, Some(&range.pointer), Some(&range.pointer))
    );
}

#[test]
fn an_example_shows_what_is_skipped_and_what_is_defaulted() {
    let history = History::new(&[order("string id = 1; string coupon = 2;"), order("string id = 1; int32 count = 3;")]);
    let example = history.ask(|format, pair| format.example(pair, None)).unwrap();
    assert_eq!(example.marks.iter().map(|it| it.kind).collect::<Vec<_>>(), [MarkKind::Skipped, MarkKind::Defaulted]);
    assert_eq!(example.read, Some(json!({"id": example.written["id"]})));
}

#[test]
fn a_rename_with_a_new_number_loses_the_value() {
    let findings = |bodies: &[&str]| {
        let all = History::new(&bodies.iter().map(|it| order(it)).collect::<Vec<_>>()).findings(Reading::Whole);
        all.into_iter().filter(|it| it.wire == Misreads).map(|it| (it.path, it.guessed_from)).collect::<Vec<_>>()
    };
    let both = findings(&["string user_id = 1; int32 wait_ms = 2;", "string userId = 3; int64 wait_seconds = 4;"]);
    assert_eq!(both, [("userId".into(), None), ("wait_seconds".into(), Some("wait_ms".into()))]);
    assert_eq!(findings(&["string coupon = 1;", "string email = 2;"]), []);
    assert_eq!(findings(&["int32 wait_ms = 1;", "int32 wait_ms = 1; int32 wait_s = 2;", "int32 wait_s = 2;"]), []);
    assert_eq!(History::new(&[order("string user_id = 1;"), order("string USERID = 2;")]).in_json().wire(), Misreads);
}

#[test]
fn a_guessed_rename_can_be_denied() {
    let status = |renamed: &[(&str, Option<String>)]| {
        let renamed = renamed.iter().map(|(from, to)| ((*from).into(), to.clone())).collect();
        let new = Version { renamed, ..Version::new(order("reserved 1; int32 wait_seconds = 2;")) };
        engine(vec![Version::new(order("int32 wait_ms = 1;")), new], |_| {}).assessment().status
    };
    assert_eq!([status(&[]), status(&[("wait_ms", None)])], [Status::NeedsReview, Status::Safe]);
}

#[test]
fn a_file_without_messages_is_never_safe_by_default() {
    assert_eq!(History::new(&[order("string id = 1;"), proto3("")]).wire(), Unknown);
    assert_eq!(History::new(&[proto3("package a;"), proto3("package b;")]).wire(), Unknown);
    assert_eq!(
        status(&["A = 0; B = 1; C = 2;", "A = 0; B = 2; C = 1;"].map(|it| proto3(&format!("enum E {{ {it} }}")))),
        Status::NeedsReview
    );
}

#[test]
fn a_message_that_an_any_may_hold_must_keep_its_name() {
    let wire = |holder: &str| {
        let text = |package| {
            proto3(&format!(
                "package {package}; import 'google/protobuf/any.proto'; message Order {{ {holder} details = 1; }}"
            ))
        };
        History::new(&[text("shop"), text("store")]).wire()
    };
    assert_eq!([wire("google.protobuf.Any"), wire("bytes")], [Unknown, Safe]);
}

#[test]
fn an_extension_of_an_imported_message_is_followed() {
    let version = |kind| {
        let main = proto2(&format!("import 'base.proto'; extend Base {{ optional {kind} tip = 9; }}"));
        with_files(&main, &[("base.proto", &proto2("message Base { extensions 9; }"))])
    };
    assert_eq!(History::of(vec![version("int64"), version("int32")]).wire(), Misreads);
}
