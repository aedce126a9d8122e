use skew_model::{
    Format, Reading, Service, ServiceRole, Version,
    Wire::{Fails, Misreads, Safe},
};

use crate::support::{History, engine, order, proto3};

#[test]
fn strictness_adds_only_the_unknown() {
    let strict = |from: &str, to: &str| History::new(&[order(from), order(to)]).wire_for(Reading::Strict);
    assert_eq!(strict("int64 a = 1;", "int32 a = 1; string b = 2;"), Safe);
    assert_eq!(strict("float a = 1;", "double a = 1;"), Fails);
    assert_eq!(strict("message L { int32 n = 1; } L l = 1;", "message L {} L l = 1;"), Fails);
    assert_eq!(strict("enum E { A = 0; B = 1; } E e = 1;", "enum E { A = 0; } E e = 1;"), Fails);
    assert_eq!(strict("enum E { A = 0; B = 1; } E e = 1;", "enum E { A = 0; C = 1; } E e = 1;"), Safe);
}

#[test]
fn a_path_sees_only_its_own_harm_at_every_use_of_a_type() {
    let text = |kind| {
        order(&format!(
            "message Money {{ {kind} units = 1; string currency = 2; }} Money net = 1; map<string, Money> taxes = 2;"
        ))
    };
    let history = History::new(&[text("int64"), text("int32")]);
    let paths = ["net", "taxes", "taxes.units", "taxes.currency", "Order.net.units", ""];
    assert_eq!(
        paths.map(|path| history.wire_for(Reading::Path(path))),
        [Misreads, Misreads, Misreads, Safe, Misreads, Misreads]
    );
    assert_eq!(history.findings(Reading::Path("taxes.units"))[0].path, "taxes.units");
}

#[test]
fn a_needed_field_must_come_from_its_own_predecessor() {
    let needing_b = |from: &str, to: &str| History::new(&[order(from), order(to)]).wire_for(Reading::Path("b"));
    assert_eq!(needing_b("string a = 1;", "string b = 1;"), Safe);
    assert_eq!(needing_b("string a = 1;", "string b = 2;"), Misreads);
    assert_eq!(needing_b("string a = 1;", "string b = 1; string a = 2;"), Misreads);
    assert_eq!(needing_b("string b = 1; string c = 2;", "oneof o { string b = 1; string c = 2; }"), Misreads);
    assert_eq!(needing_b("string a = 1; string b = 2;", "oneof o { string a = 1; string b = 2; }"), Safe);
    assert_eq!(
        History::new(&[order("string a = 1;"), order("string b = 1;")]).in_json().wire_for(Reading::Path("b")),
        Misreads
    );
}

#[test]
fn with_several_roots_a_path_may_start_with_its_message() {
    let history = History::new(&[proto3("message Order { string id = 1; } message Refund { int64 amount = 1; }")]);
    let has = |path| history.format.has_path(history.side(0).schema, &history.settings, path);
    assert_eq!(["Refund.amount", "amount", "Order.amount", "id.length"].map(has), [true, true, false, false]);
    let outline = history.format.outline(history.side(0), &history.settings);
    assert_eq!(
        outline.iter().filter(|it| it.is_field).map(|it| &it.path).collect::<Vec<_>>(),
        ["Order.id", "Refund.amount"]
    );
}

#[test]
fn a_field_in_a_deleted_message_is_never_written() {
    let history =
        History::new(&[order("string id = 1;"), order("string id = 1;") + "message Refund { int64 amount = 1; }"]);
    let wire = |path| {
        history.ask(|format, pair| format.findings(pair, Reading::Path(path)).pop().map(|it| (it.wire, it.path)))
    };
    assert_eq!(wire("Refund.amount"), Some((Misreads, "Refund.amount".into())));
    assert_eq!(wire("amount"), Some((Misreads, "amount".into())));
    assert_eq!(wire("Order.id"), None);
}

#[test]
fn a_consumer_that_depends_on_a_deleted_message_breaks() {
    let texts = [order("string id = 1;") + "message Refund { int64 amount = 1; }", order("string id = 1;")];
    let consumer =
        Service { needs: vec!["Refund.amount".into()], ..Service::new("billing", ServiceRole::Consumer, "v1") };
    let engine = engine(texts.map(Version::new).into(), |review| review.services = vec![consumer]);
    assert_eq!(engine.plan().breaks.iter().map(|it| it.service.as_str()).collect::<Vec<_>>(), ["billing"]);
}
