use skew_model::{Reading, Version, Wire};

use crate::support::{History, order, problems, proto2, proto3};

#[test]
fn errors_name_their_cause_and_their_line() {
    let cases = [
        ("// Orders\nedition = \"2026\";".into(), 2, "this edition"),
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
fn the_innermost_name_wins() {
    let text = |kind| {
        proto3(&format!(
            "message Line {{ int64 n = 1; }} message Order {{ message Line {{ {kind} n = 1; }} Line line = 1; }}"
        ))
    };
    assert_eq!(History::new(&[text("int64"), text("int32")]).findings(Reading::Whole)[0].path, "Order.line.n");
}

#[test]
fn a_type_may_be_named_map() {
    let text = |kind| {
        proto3(&format!(
            "message map {{ {kind} n = 1; }} message Order {{ repeated map all = 1; map<string, map> by_id = 2; map one = 3; }}"
        ))
    };
    let history = History::new(&[text("int64"), text("int32")]);
    let kinds: Vec<_> = history.outline(0).into_iter().filter(|it| it.parent == Some(0)).map(|it| it.kind).collect();
    assert_eq!(kinds, ["repeated map", "map<string, map>", "map"]);
    assert_eq!(history.wire(), Wire::Misreads);
}

#[test]
fn a_message_set_may_have_ranges_past_the_largest_field_number() {
    let text = |option| proto2(&format!("message Set {{ {option} extensions 4 to 2147483646; }}"));
    assert_eq!(problems(&Version::new(text("option message_set_wire_format = true;"))), []);
    assert!(problems(&Version::new(text("")))[0].is_error());
}

#[test]
fn escapes_mean_what_they_mean_to_protoc() {
    let text = |default| {
        proto2(&format!(
            "message Order {{ optional bytes a = 1 [default = '{default}'];\n optional Money b = 2; }} message Money {{}}"
        ))
    };
    let same = [(r"\ud83d\ude00", "😀"), (r"\501\\501", r"A\\501"), (r"\ud83d!", r"\xed\xa0\xbd!")];
    for (escaped, plain) in same {
        assert_eq!(History::new(&[text(escaped), text(plain)]).wire(), Wire::Safe, "{escaped}");
        assert_eq!(History::new(&[text(escaped), text("other")]).wire(), Wire::Misreads, "{escaped}");
    }
}

#[test]
fn an_any_is_pointed_out() {
    let text = proto3(
        "import \"google/protobuf/any.proto\";\nmessage Order {\nmap<string, google.protobuf.Any> details = 1; }",
    );
    let [problem] = &problems(&Version::new(text))[..] else { panic!("one warning is expected") };
    assert_eq!((problem.is_error(), problem.line), (false, Some(4)));
}
