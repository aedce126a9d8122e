use skew_model::{Reading, Wire};

use super::*;

#[test]
fn idl_a_protocol_and_a_schema_say_the_same() {
    let plain = include_str!("../fixtures/orders.avsc");
    let protocol =
        format!(r#"{{"protocol": "shop.Orders", "types": [{}]}}"#, plain.replace(r#""namespace": "shop","#, ""));
    for other in [plain, &protocol] {
        assert!(ask(&orders(ORDERS), &Source::alone(other), &Settings::default(), |format, pair| format.same(pair)));
    }
    assert_eq!(parse(&orders(ORDERS), &Settings::default()).problems, []);
}

#[test]
fn findings_lie_on_the_idls_own_lines() {
    let mut files = imports();
    files.entry("common/money.avdl".into()).and_modify(|text| *text = text.replace("9, 2", "9, 4"));
    let reader = Source::new(&ORDERS.replace("string sku", "long sku"), &files);
    let findings =
        ask(&reader, &orders(ORDERS), &Settings::default(), |format, pair| format.findings(pair, Reading::Whole));
    let place = |path: &str| {
        let finding = findings.iter().find(|it| it.path == path).unwrap();
        finding.reader_at.as_ref().map(|at| (finding.wire, at.file.as_deref(), at.line))
    };
    assert_eq!(place("lines.sku"), Some((Wire::Fails, None, 26)));
    assert_eq!(place("lines.price.amount"), Some((Wire::Misreads, Some("common/money.avdl"), 5)));
}

#[test]
fn mistakes_are_named_on_their_line() {
    for (text, cause, line) in [
        ("record A {\n int a\n int b;\n}", "`;` is missing after `a`", 2),
        ("record A {\n string a = “x”;\n}", "curly quotes", 2),
        ("record A {\n string a = 'x';\n}", "single quotes", 2),
        ("enum E {\n A,\n}", "trailing comma", 2),
        ("enum E { A }\nrecord A { E e = A; }", "goes in double quotes", 2),
        ("record A {\n strng a;\n}", "Did you mean `string`", 2),
        ("record A {\n Money a;\n}", "import that file", 2),
        ("record A {\n timestamp a;\n}", "`timestamp_ms`", 2),
        ("record A {\n @x(1) A a;\n}", "can't be annotated", 2),
        ("record A {\n int @default(1) a;\n}", "reserved", 2),
        ("protocol P {\n recrod A {}\n}", "misspelled", 2),
        ("protocol P {\n record A {\n", "closing `}`", 3),
        ("protocol P {}\nrecord A {}", "nothing after", 2),
        ("record A {}\n/* open", "closing `*/`", 2),
    ] {
        let problem = refusal(&Source::alone(text));
        assert!(problem.message.contains(cause) && problem.line == Some(line), "{text:?} gave {problem:?}");
    }
}

#[test]
fn a_missing_import_is_asked_for_by_its_path_from_the_main_file() {
    let mut files = imports();
    files.remove("common/currency.avsc");
    let problem = refusal(&Source::new(ORDERS, &files));
    assert_eq!((problem.file.as_deref(), problem.line), (Some("common/money.avdl"), Some(2)));
    assert_eq!(problem.missing_file.as_deref(), Some("common/currency.avsc"));
}

#[test]
fn an_import_is_not_met_by_a_namesake_in_another_folder() {
    let files = [("a/types.avdl".into(), "enum A { X }".into())].into();
    let problem = refusal(&Source::new("import idl \"a/types.avdl\"; import idl \"b/types.avdl\";", &files));
    assert_eq!(problem.missing_file.as_deref(), Some("b/types.avdl"));
}

#[test]
fn long_chains_fit_a_small_stack_and_deep_nesting_is_refused() {
    let work = || {
        let file = |at: usize| {
            format!("import idl \"{}.avdl\"; record R{at} {{ R{}? next; }}", (at + 1) % 2000, (at + 1) % 2000)
        };
        let source = Source::new(&file(0), &(0..2000).map(|at| (format!("{at}.avdl"), file(at))).collect());
        assert!(ask(&source, &source, &Settings::default(), |format, pair| {
            format.variations(pair.reader, pair.settings);
            format.same(pair)
        }));
        for (start, open) in [("", "array<"), ("", "union {"), ("int a = ", "["), ("@a(", "{\"k\":")] {
            let text = format!("record A {{ {start}{}", open.repeat(9999));
            assert!(refusal(&Source::alone(&text)).message.contains("128 levels"), "{open}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}
