use skew_model::{Admission, Format, Registry};

use crate::support::{History, order, proto2, proto3, with_files};

fn on_karapace(history: History) -> History {
    history.adjusted(|settings| settings.registry = Registry::Karapace)
}

#[test]
fn each_registry_has_its_own_codes() {
    let two_types = |used| order(&format!("message A {{}} message B {{}} {used} a = 1;"));
    let cases: [(String, String, &[&str], &[&str]); 11] = [
        (order("int64 a = 1;"), order("bool a = 1;"), &[], &[]),
        (order("int32 a = 1;"), order("sint32 a = 1;"), &["FIELD_SCALAR_KIND_CHANGED"], &["FIELD_KIND_ALTER"]),
        (order("int32 a = 1;"), order("map<int32, bool> a = 1;"), &["FIELD_KIND_CHANGED"], &["FIELD_KIND_ALTER"]),
        (order("int32 a = 1;"), order("optional int32 a = 1;"), &[], &["FIELD_LABEL_ALTER"]),
        (order("string a = 1;"), order("string a = 2;"), &[], &["FIELD_TAG_ALTER"]),
        (order("message Line {}"), order(""), &["MESSAGE_REMOVED"], &["MESSAGE_DROP"]),
        (two_types("A"), two_types("B"), &["FIELD_NAMED_TYPE_CHANGED"], &[]),
        (
            order("bool a = 1; oneof o { bool b = 2; }"),
            order("oneof o { bool a = 1; bool b = 2; }"),
            &["FIELD_MOVED_TO_EXISTING_ONEOF"],
            &[],
        ),
        (
            order("bool a = 1; bool b = 2;"),
            order("oneof o { bool a = 1; bool b = 2; }"),
            &["MULTIPLE_FIELDS_MOVED_TO_ONEOF"],
            &["FEW_FIELDS_CONVERTED_TO_ONE_OF"],
        ),
        (order("oneof o { bool a = 1; bool b = 2; }"), order(""), &[], &[]),
        (
            proto2("message A {}"),
            proto2("package p; message A { required bool a = 1; }"),
            &["PACKAGE_CHANGED", "REQUIRED_FIELD_ADDED"],
            &[],
        ),
    ];
    for (writer, reader, confluent, karapace) in cases {
        assert_eq!(History::new(&[&writer, &reader]).codes(), confluent, "{writer}{reader}");
        assert_eq!(on_karapace(History::new(&[&writer, &reader])).codes(), karapace, "{writer}{reader}");
    }
}

#[test]
fn confluent_follows_a_field_into_a_changed_import() {
    let main = proto3("import \"money.proto\"; message Order { Money total = 1; }");
    let version = |body: &str| with_files(&main, &[("money.proto", &proto3(body))]);
    let old = || version("message Money { int64 units = 1; } message Unused {}");
    assert!(History::of(vec![old(), version("message Money { int64 units = 1; }")]).codes().is_empty());
    let codes = History::of(vec![old(), version("message Money { string units = 1; }")]).codes();
    assert_eq!(codes, ["FIELD_NAMED_TYPE_CHANGED", "FIELD_SCALAR_KIND_CHANGED"]);
}

#[test]
fn karapace_misses_a_nested_enum_when_it_comes_by_way_of_a_field() {
    let line = |kind| format!("message Line {{ enum Kind {{ NONE = 0; }} {kind} kind = 1; }}");
    let codes = |text: &dyn Fn(String) -> String| {
        on_karapace(History::new(&["Kind", "int32"].map(|it| proto3(&text(line(it)))))).codes()
    };
    assert_eq!(codes(&|line| format!("package p; message Order {{ Line line = 1; }} {line}")), ["FIELD_KIND_ALTER"]);
    assert!(codes(&|line| format!("package p; {line} message Order {{ Line line = 1; }}")).is_empty());
}

#[test]
fn karapace_has_no_answer_for_text_that_it_cannot_parse() {
    let cases = [
        ("//\nbool a = 1;", true),
        ("// é\n", true),
        ("/* */", true),
        ("bool a = 1; /* a */ bool b = 2;", true),
        ("bool a = 1; //\n", false),
        ("// a\n", false),
    ];
    for (body, raises) in cases {
        let history = History::new(&[order(""), order(body)]);
        assert_eq!(history.format.admission(history.side(1), &history.settings), Admission::Admitted);
        let history = on_karapace(history);
        assert_eq!(
            matches!(history.format.admission(history.side(1), &history.settings), Admission::Raises(_)),
            raises,
            "{body}"
        );
        assert_eq!(history.ask(|format, pair| format.registry(pair)).is_err(), raises, "{body}");
    }
}

#[test]
fn layout_makes_no_new_version_and_comments_do_only_on_karapace() {
    let same = |history: History| history.ask(|format, pair| format.same(pair));
    let against = |body| History::new(&[order("bool a = 1;"), order(body)]);
    assert!(same(against("\n  bool  a=1;\n")) && same(against("\n// Paid.\nbool a = 1;")));
    assert!(
        !same(against("bool a = 1 [deprecated = true];")) && !same(on_karapace(against("\n// Paid.\nbool a = 1;")))
    );
}
