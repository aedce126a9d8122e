use skew_model::{Reading, Severity, Version, Wire};

use crate::support::{History, order, problems, proto2, proto3, with_files};

#[test]
fn errors_name_their_cause_and_their_line() {
    let cases = [
        ("// Orders\nedition = \"2023\";".into(), 2, "editions"),
        ("syntax = “proto3”;".into(), 1, "curly quote"),
        ("message Order {\n  string id = 1;\n}".into(), 2, "syntax = \"proto3\""),
        (order("\nstring id = 1\n"), 4, "Expected `;` or `[`"),
        (order("\nMoney total = 1;"), 3, "`Money` is not declared"),
        (order("\nmap<string, Money> totals = 1;"), 3, "`Money` is not declared"),
        (order("bool a = 1;\nbool b = 1;"), 3, "`a` and `b` both have the number 1"),
        (order("bool a = 1;\nbool a = 2;"), 3, "two fields named `a`"),
        (order("bool a_b = 1;\nbool aB = 2;"), 3, "both `aB` in JSON"),
        (order("reserved 1 to 3;\nbool a = 2;"), 3, "which `Order` reserves"),
        (order("reserved \"a\";\nbool a = 2;"), 3, "reserves the name `a`"),
        (order("bool a = 19001;"), 2, "19000 to 19999"),
        (proto3("message A {}\nmessage A {}"), 3, "`A` is declared twice"),
        (proto3("enum E {}"), 2, "at least one value"),
        (proto3("enum E { A = 1; }"), 2, "must be 0"),
        (proto3("enum E { A = 0;\nB = 0; }"), 3, "allow_alias"),
        (proto2("enum E { A = 0; } message M {\noptional E e = 1 [default = B]; }"), 3, "`B` is not a value of `E`"),
    ];
    for (text, line, cause) in cases {
        let problem = problems(&Version::new(&text)).remove(0);
        assert!(
            problem.is_error() && problem.line == Some(line) && problem.message.contains(cause),
            "{text}: {problem:?}"
        );
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = |kind| format!("\u{feff}syntax = \"proto3\";\r\nmessage Order {{\r\n  {kind} total = 1;\r\n}}\r\n");
    let at = History::new(&[text("int64"), text("int32")]).findings(Reading::Whole).remove(0).reader_at.unwrap();
    assert_eq!((at.line, at.column, at.end_column), (3, 3, 19));
}

#[test]
fn a_missing_import_is_asked_for_and_blocks_nothing() {
    let text = proto3(
        "import \"validate/validate.proto\";\nmessage Order { string id = 1 [(validate.rules).string = { min_len: 1 }]; }",
    );
    let [problem] = &problems(&Version::new(&text))[..] else { panic!("one problem is expected") };
    assert_eq!(
        (problem.severity, problem.line, problem.missing_file.as_deref()),
        (Severity::Warning, Some(2), Some("validate/validate.proto"))
    );
    assert_eq!(History::new(&[&text, &text]).wire(), Wire::Safe);
}

#[test]
fn imports_are_found_through_public_imports_and_without_their_folders() {
    let main = proto3(
        "import \"shop/all.proto\"; import \"google/protobuf/any.proto\"; message Order { Money total = 1; google.protobuf.Any extra = 2; }",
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

#[test]
fn the_innermost_name_wins() {
    let text = |kind| {
        proto3(&format!(
            "message Line {{ int64 n = 1; }} message Order {{ message Line {{ {kind} n = 1; }} Line line = 1; }}"
        ))
    };
    assert_eq!(History::new(&[text("int64"), text("int32")]).findings(Reading::Whole)[0].path, "Order.line.n");
}
