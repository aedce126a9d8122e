use skew_model::{Reading, Status, Version, Wire};

use crate::support::{History, engine, proto3, status, with_files};

const MESSAGES: &str = "import 'google/protobuf/empty.proto'; message Ask { string id = 1; }
    message Reply { string text = 1; } message Count { int64 n = 1; } message Page { string text = 1; int32 next = 2; }";

fn with_method(method: &str) -> String {
    proto3(&format!("{MESSAGES} service Orders {{ rpc {method}; }}"))
}

fn findings(writer: &str, reader: &str) -> Vec<(String, Wire, String)> {
    let all = History::new(&[writer, reader]).findings(Reading::Whole).into_iter().filter(|it| it.wire > Wire::Safe);
    all.map(|it| (it.rule.replace("protobuf/", ""), it.wire, it.path)).collect()
}

fn on_get(rule: &str, wire: Wire) -> [(String, Wire, String); 1] {
    [(rule.into(), wire, "Orders.Get".into())]
}

#[test]
fn another_request_or_response_is_judged_by_its_fields() {
    let to = |method| findings(&with_method("Get(Ask) returns (Reply)"), &with_method(method));
    assert_eq!(to("Get(Ask) returns (Count)"), on_get("rpc-message-changed", Wire::Misreads));
    assert_eq!(to("Get(Reply) returns (Reply)"), on_get("rpc-message-changed", Wire::Misreads));
    assert_eq!(to("Get(Ask) returns (google.protobuf.Empty)"), on_get("rpc-message-changed", Wire::Unknown));
    assert_eq!(to("Get(Ask) returns (Page)"), []);
}

#[test]
fn a_stream_breaks_only_the_side_that_expects_one_message() {
    let unary = with_method("Get(Ask) returns (Reply)");
    for stream in ["Get(stream Ask) returns (Reply)", "Get(Ask) returns (stream Reply)"].map(with_method) {
        assert_eq!(findings(&stream, &unary), on_get("rpc-stream-changed", Wire::Fails));
        assert_eq!(findings(&unary, &stream), []);
        assert_eq!(status(&[&unary, &stream]), Status::Ordered);
    }
}

#[test]
fn a_change_to_both_requests_and_responses_has_no_order() {
    let text = |ask, reply| {
        proto3(&format!(
            "message Ask {{ {ask} n = 1; }} message Reply {{ {reply} n = 1; }} service Orders {{ rpc Get(Ask) returns (Reply); }}"
        ))
    };
    let widened = |ask, reply| status(&[text("int32", "int32"), text(ask, reply)]);
    assert_eq!([widened("int64", "int32"), widened("int32", "int64")], [Status::Ordered; 2]);
    assert_eq!(widened("int64", "int64"), Status::NeedsReview);
    let message = |writer| History::new(&[writer, text("int32", "int32")]).findings(Reading::Whole).remove(0).message;
    assert!(message(text("int64", "int32")).contains("servers read it"));
    assert!(message(text("int32", "int64")).contains("clients read it"));
}

#[test]
fn a_new_package_breaks_every_call() {
    let text = |package| with_method("Get(Ask) returns (Reply)") + &format!("package {package};");
    let [finding] = &History::new(&[text("shop"), text("store")]).findings(Reading::Whole)[..] else { panic!() };
    assert_eq!((finding.wire, finding.code.as_deref()), (Wire::Fails, Some("PACKAGE_CHANGED")));
}

#[test]
fn messages_from_imports_are_followed_through_methods() {
    let main = proto3("import 'types.proto'; service Orders { rpc Get(Ask) returns (Reply); }");
    let version = |kind| {
        with_files(&main, &[("types.proto", &proto3(&format!("message Ask {{}} message Reply {{ {kind} n = 1; }}")))])
    };
    assert_eq!(History::of(vec![version("int64"), version("int32")]).findings(Reading::Whole)[0].path, "Reply.n");
    assert_eq!(findings(&main, &format!("{main}\n")), on_get("type-in-missing-import", Wire::Unknown));
}

#[test]
fn a_removed_method_needs_review_and_an_added_one_does_not() {
    let (one, two) = (
        with_method("Get(Ask) returns (Reply)"),
        with_method("Get(Ask) returns (Reply); rpc Put(Ask) returns (Reply)"),
    );
    assert_eq!([status(&[&one, &two]), status(&[&two, &one])], [Status::Safe, Status::NeedsReview]);
}

#[test]
fn a_fix_restores_the_method() {
    let texts = ["Get(Ask) returns (Reply)", "Get(stream Ask) returns (Count)"].map(with_method);
    let fixes = engine(texts.iter().map(Version::new).collect(), |_| {}).fixes(
        1,
        0,
        "protobuf/rpc-message-changed",
        "Orders.Get",
    );
    assert!(fixes.iter().any(|it| it.edits[0].version == 1 && it.edits[0].text == texts[0]), "{fixes:#?}");
}
