use base64::{Engine, prelude::BASE64_STANDARD};
use fastrand::Rng;
use prost::Message;
use prost_types::{FileDescriptorProto, FileDescriptorSet};
use skew_model::{Format, Reading, Settings, Source, Status, Version, Wire};
use skew_protobuf::Protobuf;

use crate::{
    generate, oracle,
    support::{History, engine, order, problems, proto2, proto3, status},
};

fn descriptor(text: &str) -> FileDescriptorProto {
    FileDescriptorProto {
        source_code_info: None,
        ..oracle::compile(text).file_descriptor_protos().next().unwrap().clone()
    }
}

fn base64(message: &impl Message) -> String {
    BASE64_STANDARD.encode(message.encode_to_vec())
}

#[test]
fn a_descriptor_is_the_same_schema_as_its_text() {
    let rare = proto2(
        r#"package shop; option java_package = "a";
        message Order { optional group Line = 1 { required bytes b = 1 [default = "\0\xff\""]; }
          optional string s = 2 [default = "é\n", json_name = "text", deprecated = true]; optional State state = 3 [default = PAID];
          enum State { option allow_alias = true; NEW = 0; PAID = 1; SETTLED = 1; reserved 5 to max; }
          reserved 4, 6 to 7; reserved "old"; extensions 100 to max; }
        extend Order { repeated double tips = 100; } service Orders { rpc Get(Order) returns (stream Order); }"#,
    );
    let mut rng = Rng::with_seed(8);
    for text in (0..40).flat_map(|_| generate::pair(&mut rng)).chain([rare]) {
        let encoded = base64(&descriptor(&text));
        let engine = engine(vec![Version::new(&text), Version::new(&encoded)], |_| {});
        assert_eq!((engine.changes(0, 1), engine.report().findings), (vec![], vec![]), "{text}");
        assert_eq!(engine.assessment().status, Status::Safe, "{text}");
    }
}

#[test]
fn a_change_to_a_descriptor_is_found_once_and_has_no_fix() {
    let text = |kind| proto3(&format!("message Order {{ Line line = 1; }} message Line {{ {kind} n = 1; }}"));
    let versions = ["int32", "sint32"].map(|kind| Version::new(base64(&descriptor(&text(kind)))));
    let engine = engine(versions.into(), |_| {});
    let [finding] = &engine.pair(1, 0).findings[..] else { panic!("one finding is expected") };
    assert_eq!((finding.path.as_str(), finding.wire, finding.refuses), ("line.n", Wire::Misreads, true));
    assert_eq!((engine.changes(0, 1).len(), engine.fixes(1, 0, &finding.rule, &finding.path)), (1, vec![]));
}

#[test]
fn base64_may_be_broken_into_lines() {
    let text = order("string order_id = 1; int64 total = 2;");
    let lines: Vec<_> =
        base64(&descriptor(&text)).as_bytes().chunks(20).map(|it| String::from_utf8_lossy(it).into_owned()).collect();
    assert_eq!(status(&[text, format!("\u{feff}{}\r\n", lines.join("\r\n"))]), Status::Safe);
}

fn set(files: &[(&str, String)]) -> String {
    let file = files.iter().map(|(name, text)| protox_parse::parse(name, text).unwrap());
    base64(&FileDescriptorSet { file: file.collect() })
}

#[test]
fn a_set_holds_its_own_imports() {
    let version = |kind| {
        set(&[
            ("money.proto", proto3(&format!("message Money {{ {kind} units = 1; }}"))),
            ("order.proto", proto3("import 'money.proto'; message Order { Money total = 1; }")),
        ])
    };
    assert_eq!(History::new(&[version("int64"), version("int32")]).findings(Reading::Whole)[0].path, "total.units");
}

#[test]
fn a_set_of_several_schemas_needs_a_message() {
    let text = set(&[("a.proto", proto3("message A {}")), ("b.proto", proto3("package p; message B {}"))]);
    assert!(problems(&Version::new(&text))[0].message.contains("`a.proto` and `b.proto`"));
    let settings = Settings { message: Some("p.B".into()), ..Settings::default() };
    let format = Protobuf::default();
    assert_eq!(format.roots(&format.parse(&Source::alone(&text), &settings).schema.unwrap()), ["B"]);
}

#[test]
fn a_damaged_descriptor_is_an_error_and_never_a_panic() {
    let mut rng = Rng::with_seed(9);
    let whole = descriptor(&generate::pair(&mut rng)[0]).encode_to_vec();
    assert!(problems(&Version::new(BASE64_STANDARD.encode(&whole[..40])))[0].is_error());
    for _ in 0..300 {
        let mut bytes = whole.clone();
        bytes[rng.usize(..whole.len())] = rng.u8(..);
        let parsed = Protobuf::default().parse(&Source::alone(&BASE64_STANDARD.encode(bytes)), &Settings::default());
        assert_eq!(parsed.schema.is_none(), parsed.problems.iter().any(|it| it.is_error()));
    }
}
