use skew_model::{Reading, Severity, Status, Version, Wire};

use crate::support::{History, problems, proto3, status, with_files};

fn asked_for(version: &Version) -> Vec<String> {
    let problems = problems(version);
    assert!(problems.iter().all(|it| it.severity == Severity::Warning), "{problems:?}");
    problems.into_iter().filter_map(|it| it.missing_file).collect()
}

#[test]
fn a_missing_import_is_asked_for_on_its_line() {
    let text = proto3("import \"money.proto\";\nmessage Order { string id = 1; }");
    assert_eq!(problems(&Version::new(&text))[0].line, Some(2));
    assert_eq!(asked_for(&Version::new(&text)), ["money.proto"]);
    assert_eq!(History::new(&[&text, &text]).wire(), Wire::Safe);
}

#[test]
fn an_empty_import_is_still_missing() {
    let text = proto3("import \"money.proto\"; message Order { Money total = 1; }");
    for empty in ["", " \r\n", "\u{feff}"] {
        assert_eq!(asked_for(&with_files(&text, &[("money.proto", empty)])), ["money.proto"]);
    }
}

#[test]
fn an_import_for_options_is_asked_for_only_if_a_type_is_missing() {
    let text = |body: &str| {
        let imports = ["buf/validate/validate", "google/api/httpbody", "confluent/meta"]
            .map(|it| format!("import '{it}.proto';"));
        proto3(&format!(
            "{} message Order {{ string id = 1 [(buf.validate.field).string = {{ min_len: 1 }}]; {body} }}",
            imports.concat()
        ))
    };
    assert!(asked_for(&Version::new(text(""))).is_empty());
    assert_eq!(status(&[text(""), text("string note = 2;")]), Status::Safe);
    assert!(
        asked_for(&Version::new(text("google.api.HttpBody body = 2;"))).contains(&"google/api/httpbody.proto".into())
    );
}

#[test]
fn what_registries_supply_is_built_in() {
    let text = |file: &str, kind: &str, more: &str| {
        proto3(&format!("import '{file}.proto'; message Order {{ {kind} value = 1; {more} }}"))
    };
    for (file, kind) in
        [("google/type/money", "google.type.Money"), ("confluent/type/decimal", "confluent.type.Decimal")]
    {
        assert_eq!(problems(&Version::new(text(file, kind, ""))), []);
        assert_eq!(status(&[text(file, kind, ""), text(file, kind, "string note = 2;")]), Status::Safe);
    }
    let (date, time) =
        (text("google/type/date", "google.type.Date", ""), text("google/type/timeofday", "google.type.TimeOfDay", ""));
    assert_eq!(History::new(&[date, time]).wire(), Wire::Misreads);
}

#[test]
fn a_file_replaces_a_built_in_one_only_under_its_whole_name() {
    let main = proto3("import 'google/type/money.proto'; message Order { google.type.Money total = 1; }");
    let paths = |name: &str| {
        let own = with_files(&main, &[(name, &proto3("package google.type; message Money { int32 units = 2; }"))]);
        History::of(vec![Version::new(&main), own])
            .findings(Reading::Whole)
            .iter()
            .filter(|it| it.wire.breaks())
            .count()
    };
    assert_eq!([paths("vendor/google/type/money.proto"), paths("money.proto")], [1, 0]);
}

#[test]
fn imports_are_found_through_public_imports_and_without_their_folders() {
    let main = proto3(
        "import \"shop/all.proto\"; import \"google/protobuf/empty.proto\"; message Order { Money total = 1; google.protobuf.Empty extra = 2; }",
    );
    let (all, money) =
        (proto3("import public \"shop/money.proto\";"), proto3("import public \"shop/all.proto\"; message Money {}"));
    assert_eq!(
        problems(&with_files(&main, &[("protos/shop/all.proto", &all), ("money.proto", &money), ("notes.txt", "?")])),
        []
    );
}

#[test]
fn an_error_in_an_import_names_that_file() {
    let problem = problems(&with_files(&proto3("import \"a.proto\";"), &[("a.proto", "message {")])).remove(0);
    assert_eq!((problem.is_error(), problem.file.as_deref()), (true, Some("a.proto")));
}
