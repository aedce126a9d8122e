use skew_model::{
    Admission, Format, Reading, Registry, Status, Version,
    Wire::{Fails, Lossy, Misreads, Safe},
};

use crate::support::{History, engine, order, problems, proto2, status};

fn edition(year: u16, declarations: &str) -> String {
    format!("edition = \"{year}\";\n{declarations}\n")
}

fn order_in_2023(body: &str) -> String {
    edition(2023, &format!("message Order {{ {body} }}"))
}

#[test]
fn a_file_that_moves_to_an_edition_with_the_same_meaning_is_safe() {
    let from_proto3 = [
        order("string id = 1; optional string bay = 2; repeated int32 sizes = 3; map<string, bool> flags = 4;"),
        order_in_2023(
            "string id = 1 [features.field_presence = IMPLICIT]; string bay = 2; repeated int32 sizes = 3; map<string, bool> flags = 4;",
        ),
    ];
    let from_proto2 = [
        proto2(
            "message Order { optional int32 n = 1 [default = 5]; reserved 'old'; extensions 9; oneof o { bool a = 2; } }",
        ),
        edition(
            2024,
            "import option 'mine.proto'; export message Order { int32 n = 1 [default = 5]; reserved old; extensions 9; oneof o { bool a = 2; } }",
        ),
    ];
    assert_eq!([status(&from_proto3), status(&from_proto2)], [Status::Safe; 2]);
    assert!(problems(&Version::new(&from_proto2[1])).iter().all(|it| it.missing_file.is_none()));
}

#[test]
fn features_change_what_real_messages_do() {
    let cases = [
        ("string a = 1;", "string a = 1 [features.field_presence = LEGACY_REQUIRED];", Fails),
        ("string a = 1;", "string a = 1 [features = { field_presence: LEGACY_REQUIRED }];", Fails),
        ("Order a = 1;", "Order a = 1 [features.message_encoding = DELIMITED];", Misreads),
        ("bytes a = 1;", "string a = 1;", Fails),
        ("bytes a = 1;", "string a = 1 [features.utf8_validation = NONE];", Misreads),
        ("map<bool, bytes> a = 1;", "map<bool, string> a = 1 [features.utf8_validation = NONE];", Misreads),
        ("repeated int32 a = 1;", "repeated int32 a = 1 [features.repeated_field_encoding = EXPANDED];", Safe),
        ("enum E { A = 0; B = 1; } E e = 1;", "enum E { option features.enum_type = CLOSED; A = 0; } E e = 1;", Lossy),
    ];
    for (from, to, expected) in cases {
        assert_eq!(History::new(&[order_in_2023(from), order_in_2023(to)]).wire(), expected, "{to}");
    }
}

#[test]
fn a_feature_for_the_whole_file_reaches_its_fields() {
    let text = |option: &str| edition(2023, &format!("{option} message Order {{ int32 tip = 1; Order next = 2; }}"));
    assert_eq!(status(&[text(""), text("option features.field_presence = IMPLICIT;")]), Status::NeedsReview);
    assert_eq!(History::new(&[text(""), text("option features.message_encoding = DELIMITED;")]).wire(), Misreads);
}

#[test]
fn places_are_those_of_the_users_text() {
    let text = |kind| format!("edition=\"2024\";local message Order{{reserved a,b;bool c=1;{kind} total=2;}}");
    let at = History::new(&[text("int64"), text("int32")]).findings(Reading::Whole).remove(0).reader_at.unwrap();
    assert_eq!(&text("int32")[at.column as usize - 1..at.end_column as usize - 1], "int32 total=2;");
}

#[test]
fn what_editions_dropped_is_an_error_that_names_its_successor() {
    let cases = [
        (order_in_2023("\nrequired bool a = 1;"), "LEGACY_REQUIRED"),
        (order_in_2023("\noptional bool a = 1;"), "no `optional`"),
        (order_in_2023("\nrepeated group A = 1 {}"), "DELIMITED"),
        (order_in_2023("\nrepeated bool a = 1 [packed = true];"), "repeated_field_encoding"),
        (order_in_2023("\nreserved \"a\";"), "no quotes"),
        (order_in_2023("\nbool a = 1 [features.field_presense = IMPLICIT];"), "no feature `field_presense`"),
        (order_in_2023("\nbool a = 1 [features.field_presence = REQUIRED];"), "no value `REQUIRED`"),
        (order_in_2023("\nbool a = 1 [features.field_presence = IMPLICIT, default = true];"), "can't have a default"),
        (order_in_2023("bool a = 1;\nbool b = ;"), "Expected"),
        (order("\nbool a = 1 [features.field_presence = IMPLICIT];"), "need an edition"),
    ];
    for (text, cause) in cases {
        let problem = problems(&Version::new(&text)).remove(0);
        assert!(
            problem.is_error() && problem.line == Some(3) && problem.message.contains(cause),
            "{text}: {problem:?}"
        );
    }
}

#[test]
fn fixes_are_written_for_the_edition() {
    let fixed = |old: &str, new: &str, rule: &str, path: &str| {
        let fixes = engine([old, new].map(|it| Version::new(order_in_2023(it))).into(), |_| {}).fixes(1, 0, rule, path);
        fixes.into_iter().flat_map(|it| it.edits).filter(|it| it.version == 1).map(|it| it.text).collect::<Vec<_>>()
    };
    let required = "bool a = 1 [features.field_presence = LEGACY_REQUIRED];";
    let optional = order_in_2023("bool a = 1 [features.field_presence = EXPLICIT];");
    assert!(fixed("", required, "protobuf/required-missing", "a").contains(&optional));
    let reserved = order_in_2023("bool a = 1; reserved 2; reserved b;");
    assert!(fixed("bool a = 1; bool b = 2;", "bool a = 1;", "protobuf/number-not-reserved", "b").contains(&reserved));
}

#[test]
fn no_registry_verdict_on_an_edition_is_given_as_established() {
    let text = order_in_2023("bool a = 1;");
    assert_eq!(
        problems(&Version::new(&text)).iter().map(|it| (it.is_error(), it.line)).collect::<Vec<_>>(),
        [(false, Some(1))]
    );
    let history = History::new(&[text]).adjusted(|it| it.registry = Registry::Karapace);
    assert!(matches!(history.format.admission(history.side(0), &history.settings), Admission::Raises(_)));
}
