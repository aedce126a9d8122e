//! An older fault, or a version in between, must not hide what a change does.

use serde_json::{Value, json};
use skew_model::{Action, ChangeClass, Framing, Status, Tone, Wire};

use crate::written::{actions, billing, open, optional_text, required, service, shop, with_id};

fn status(versions: &[Value], services: &[Value]) -> Status {
    open(json!({"mode": "NONE", "versions": versions, "services": services})).assessment().status
}

fn on_v2(role: &str, details: Value) -> Value {
    service(role, role, "v2", details)
}

/// The first symbol is the default, if `has_default`.
fn symbols(name: &str, symbols: &[&str], has_default: bool) -> Value {
    let mut kind = json!({"type": "enum", "name": name.to_uppercase(), "symbols": symbols});
    if has_default {
        kind["default"] = symbols[0].into();
    }
    json!({"name": name, "type": kind})
}

fn with(mut version: Value, key: &str, value: Value) -> Value {
    version[key] = value;
    version
}

#[test]
fn a_consumer_that_fails_on_a_replay_can_still_be_upgraded_too_early() {
    let fields = [required("a", "int"), required("b", "int")];
    let versions = [0, 1, 2].map(|count| with_id(&fields[..count]));
    let services = [on_v2("producer", json!({})), on_v2("consumer", json!({"replay_days": 7}))];
    assert_eq!(status(&versions, &services), Status::Ordered);
}

#[test]
fn a_doubt_from_before_neither_hides_a_new_one_nor_counts_against_the_change() {
    let [a, b, c] = ["a", "b", "c"].map(optional_text);
    let services = [on_v2("producer", json!({})), billing(json!({"uses_writer_schema": true, "pinned": true}))];
    let then = |fields: &[Value]| {
        status(&[with_id(&[a.clone(), b.clone()]), with_id(std::slice::from_ref(&b)), with_id(fields)], &services)
    };
    assert_eq!(then(&[]), Status::NeedsReview);
    assert_eq!(then(&[b.clone(), c]), Status::Safe);
}

#[test]
fn a_second_loss_needs_review_too() {
    let version = |s, t| with_id(&[symbols("s", &["A", "B"][..s], true), symbols("t", &["X", "Y"][..t], true)]);
    let services = [on_v2("producer", json!({})), billing(json!({"pinned": true}))];
    assert_eq!(status(&[version(1, 1), version(2, 1), version(2, 2)], &services), Status::NeedsReview);
}

#[test]
fn a_loss_that_no_order_avoids_needs_review() {
    let versions = [1, 2].map(|count| with_id(&[symbols("s", &["A", "B"][..count], true)]));
    let with_producer =
        |name, version| status(&versions, &[service(name, "producer", version, json!({})), billing(json!({}))]);
    assert_eq!(with_producer("shop", "v1"), Status::Ordered);
    assert_eq!([with_producer("billing", "v1"), with_producer("shop", "latest")], [Status::NeedsReview; 2]);
}

#[test]
fn a_new_meaning_counts_until_the_producers_have_passed_it() {
    let changed = with(with_id(&[]), "meaning_changed", json!(["id"]));
    let versions = [with_id(&[]), changed, with_id(&[optional_text("note")])];
    assert_eq!(status(&versions, &[shop(), billing(json!({}))]), Status::NeedsReview);
    assert_eq!(status(&versions, &[on_v2("producer", json!({})), on_v2("consumer", json!({}))]), Status::Safe);
}

#[test]
fn assumed_services_start_before_the_whole_proposal() {
    let [few, more] = [1, 2].map(|count| symbols("s", &["A", "B"][..count], false));
    let registered = with(with_id(&[few]), "registered", json!(true));
    let versions = [registered, with_id(std::slice::from_ref(&more)), with_id(&[more, optional_text("note")])];
    let plan = open(json!({"versions": versions})).plan();
    assert_eq!(plan.assessment.status, Status::Ordered);
    assert_eq!(actions(&plan).iter().filter(|&&it| it == Action::Register).count(), 2);
}

#[test]
fn a_producer_that_is_further_behind_decides_the_order() {
    let old = with(with_id(&[]), "last_written_days_ago", json!(40));
    let versions = [old, with_id(&[optional_text("b")]), with_id(&[required("b", "string")])];
    let review = json!({"versions": versions, "services": [shop()], "retention_days": 7});
    assert_eq!(open(review).assessment().status, Status::Ordered);
}

#[test]
fn a_message_with_a_new_meaning_is_misread_although_others_would_fail() {
    let [old, new] = [1, 2].map(|count| with_id(&[symbols("s", &["A", "B"][..count], false)]));
    let versions = [old, with(new, "meaning_changed", json!(["id"]))];
    let engine = open(json!({"versions": versions, "services": [shop(), billing(json!({"needs": ["id"]}))]}));
    assert_eq!(engine.try_message(1, r#"{"id": "a", "s": "A"}"#, Framing::Detect).consumers[0].wire, Wire::Misreads);
}

#[test]
fn a_faulty_service_does_not_pass_for_consumers_that_read_every_message() {
    let said = |version: &str| {
        let services = [shop(), billing(json!({"version": version}))];
        let engine = open(json!({"versions": [with_id(&[]), with_id(&[optional_text("b")])], "services": services}));
        let mut batch = engine.batch(Some(0), Framing::Detect);
        batch.feed(b"{\"id\": \"a\"}\n{\"id\": \"b\"}\n");
        [batch.finish().summary, engine.try_message(0, r#"{"id": "a"}"#, Framing::Detect).understood]
    };
    assert_eq!(said("v1"), ["No reader breaks on 2 messages.", "Read as JSON."]);
    for sentence in said("v9") {
        assert!(sentence.contains("couldn't try the listed consumers") && sentence.contains("v9"), "{sentence}");
        assert!(!sentence.contains("No reader breaks"), "{sentence}");
    }
}

#[test]
fn a_message_that_holds_a_renamed_field_loses_it() {
    let holding = |name| with_id(&[json!({"name": name, "type": ["null", "string"], "default": null})]);
    let engine =
        open(json!({"versions": [holding("note"), with(holding("remark"), "renamed", json!({"note": "remark"}))]}));
    let messages = [r#"{"id": "a", "note": "x"}"#, r#"{"id": "a", "note": null}"#];
    let outcomes = messages.map(|it| engine.try_message(0, it, Framing::Detect).reads[1].wire);
    assert_eq!(outcomes, [Wire::Misreads, Wire::Safe]);
    let mut batch = engine.batch(Some(0), Framing::Detect);
    batch.feed(messages.join("\n").as_bytes());
    assert_eq!(batch.finish().readers[0].misread, 1);
}

#[test]
fn messages_are_taken_as_written_by_a_version_that_a_producer_runs() {
    let understood = |services: &[Value]| {
        let engine = open(json!({"versions": [with_id(&[]), with_id(&[optional_text("b")])], "services": services}));
        let mut batch = engine.batch(None, Framing::Detect);
        batch.feed(br#"{"id": "a"}"#);
        batch.finish().understood
    };
    assert!(understood(&[]).contains("written by v2"));
    assert!(understood(&[shop()]).contains("written by v1"));
}

#[test]
fn a_faulty_service_leaves_no_order_proved() {
    let services = [shop(), billing(json!({"version": "v9"}))];
    let engine = open(json!({"versions": [with_id(&[]), with_id(&[optional_text("b")])], "services": services}));
    assert_eq!(engine.assessment().order.unwrap().tone, Tone::Warning);
}

#[test]
fn a_migrations_last_step_is_risky_for_the_version_that_still_runs() {
    let (old, new) = (required("a", "string"), required("b", "string"));
    let both = [with(old.clone(), "default", json!("")), with(new.clone(), "default", json!(""))];
    // The wider `n` breaks v1's readers already.
    let [narrow, wide] = ["int", "long"].map(|kind| required("n", kind));
    let expand = with(with_id(&[&both[..], std::slice::from_ref(&wide)].concat()), "name", json!("v2-expand"));
    let versions = [with_id(&[old, narrow]), expand, with(with_id(&[new, wide]), "name", json!("v2"))];
    let changes = open(json!({"versions": versions})).changes(1, 2);
    assert_eq!(changes.iter().find(|it| it.path == "a").unwrap().class, ChangeClass::Risky);
}
