//! Large and deep inputs, on a stack as small as a browser's.

use base64::{Engine, prelude::BASE64_STANDARD};
use skew_model::{Format, Payload, Reading, Registry, Version, Wire, limits::OUTLINE_FIELDS};

use crate::support::{History, order, problems, proto2, proto3};

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn deep_text_is_refused_with_its_limit() {
    on_a_small_stack(|| {
        let message = |text: String| problems(&Version::new(text)).remove(0).message;
        let option = |depth, open: &str, close: &str| {
            proto3(&format!("option (a) = {{ {} {} }}; message A {{}}", open.repeat(depth), close.repeat(depth)))
        };
        assert!(message(option(5_000, "a {", "}")).contains("100 levels"));
        assert!(message(option(5_000, "a < # >\n", ">")).contains("100 levels"));
        assert_eq!(problems(&Version::new(option(99, "a {", "}"))), []);
        assert!(message(proto3(&("message A {".repeat(40) + &"}".repeat(40)))).contains("31 levels"));
        assert!(
            message(proto2(&format!("message A {{ {} }}", "optional group G = 1 {".repeat(90) + &"}".repeat(90))))
                .contains("31 levels")
        );
    });
}

#[test]
fn a_long_chain_of_imports_and_types_needs_no_stack() {
    on_a_small_stack(|| {
        let link =
            |at: usize| proto3(&format!("import public \"{0}.proto\"; message M{at} {{ M{0} next = 1; }}", at + 1));
        let version = |body: &str| {
            let last = ("1500.proto".into(), proto3(&format!("message M1500 {{ {body} }}")));
            Version {
                files: (1..1500).map(|at| (format!("{at}.proto"), link(at))).chain([last]).collect(),
                ..Version::new(link(0))
            }
        };
        assert_eq!(History::of(vec![version(""), version("bool added = 1;")]).wire(), Wire::Safe);
        let history = History::of(vec![version("int64 n = 1;"), version("int32 n = 1;")]);
        assert_eq!(history.wire(), Wire::Unknown);
        assert!(history.format.outline(history.side(0), &history.settings).len() < 3_500);
        let history = history.adjusted(|settings| settings.registry = Registry::Karapace);
        assert!(history.ask(|format, pair| format.registry(pair)).unwrap_err().contains("stack"));
    });
}

#[test]
fn types_that_each_use_the_next_twice_are_compared_once() {
    let text = |label: &str, kind: &str| {
        let links = repeated(30, |at| format!("message M{at} {{ {label} M{0} a = 1; {label} M{0} b = 2; }}", at + 1));
        proto2(&format!("{links} message M31 {{ optional {kind} n = 1; }}"))
    };
    let history = History::new(&[text("optional", "int64"), text("optional", "int32")]);
    assert_eq!(history.findings(Reading::Whole).len(), 1);
    let outline = history.format.outline(history.side(0), &history.settings);
    assert!(outline.len() < OUTLINE_FIELDS + 200 && outline.iter().any(|it| it.path.ends_with(".n")));
    assert_eq!(
        history.adjusted(|it| it.registry = Registry::Karapace).ask(|format, pair| format.registry(pair)),
        Ok(true)
    );
    // The smallest valid message holds a billion others, so there is an answer and no witness.
    let findings = History::new(&[text("required", "int64"), text("required", "int32")])
        .ask(|format, pair| format.findings(pair, Reading::Whole));
    assert_eq!((findings[0].wire, &findings[0].witness), (Wire::Misreads, &None));
}

#[test]
fn every_one_of_thousands_of_fields_gets_its_finding() {
    let text = |values: usize| {
        let values = repeated(values, |at| format!("V{at} = {at};"));
        order(&format!("enum E {{ V0 = 0; {values} }} {}", repeated(2_000, |at| format!("E f{at} = {at};"))))
    };
    let findings = History::new(&[text(5_000), text(10)]).findings(Reading::Whole);
    assert_eq!((findings.len(), findings.iter().filter(|it| it.witness.is_some()).count()), (2_000, 100));
}

#[test]
fn deep_bytes_stop_at_googles_limit() {
    on_a_small_stack(|| {
        let history = History::new(&[order("Order next = 1;")]);
        let send = |bytes: &[u8]| {
            history.ask(|format, pair| {
                format.write(pair.writer, pair.settings, Payload::Bare(bytes)).map(|it| format.read(pair, &it))
            })
        };
        let nested = |depth| {
            (0..depth).fold(Vec::new(), |inner: Vec<u8>, _| {
                let mut outer = vec![0x0a];
                prost::encoding::encode_varint(inner.len() as u64, &mut outer);
                [outer, inner].concat()
            })
        };
        assert_eq!(send(&nested(100)).unwrap().error, None);
        assert!(send(&nested(101)).unwrap_err().reason.contains("100 levels"));
        assert!(send(&[0x13; 100_000]).unwrap_err().reason.contains("100 levels"));
    });
}

#[test]
fn a_path_is_found_below_any_of_many_roots() {
    let roots = repeated(500, |at| format!("message M{at} {{ int32 shared = 1; int32 own{at} = 2; }}"));
    let history = History::new(&[proto3(&format!("package a.b; {roots}"))]);
    let has = |path| history.format.has_path(history.side(0).schema, &history.settings, path);
    assert!(["", "shared", "own7", "M7", "M7.own7", "a.b.M7.shared"].into_iter().all(has));
    assert!(!["own0", "M7.own8", "a.b", "shared.own7", "."].into_iter().any(has));
}

#[test]
fn a_deep_descriptor_is_refused() {
    on_a_small_stack(|| {
        let wrap = |tag: u8, inner: Vec<u8>| {
            let mut outer = vec![0x0a, 1, b'A', tag];
            prost::encoding::encode_varint(inner.len() as u64, &mut outer);
            [outer, inner].concat()
        };
        for depth in [95, 3_000] {
            let file = wrap(0x22, (0..depth).fold(vec![0x0a, 1, b'A'], |inner, _| wrap(0x1a, inner)));
            assert!(problems(&Version::new(BASE64_STANDARD.encode(file)))[0].is_error());
        }
    });
}
