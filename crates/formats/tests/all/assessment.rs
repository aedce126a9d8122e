use serde_json::{Value, json};
use skew_model::{ReasonKind, Review, Status};

use crate::support::*;

fn decimal(scale: u32) -> Value {
    required("total", json!({"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": scale}))
}

fn service(name: &str, role: &str, version: &str, keys: Value) -> Value {
    let mut service = json!({"name": name, "role": role, "version": version});
    service.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    service
}

fn shop() -> Value {
    service("shop", "producer", "v1", json!({}))
}

/// The review after the first reason's answer at `index`.
fn answered(mut review: Review, index: usize) -> Review {
    let answer = load(review.clone()).assessment().reasons[0].answers[index].clone();
    review.versions[answer.version].declare(&answer.declaration);
    review
}

#[test]
fn each_status_has_its_change() {
    let status = |old: Value, new: Value| assess(&[&avro(old), &avro(new)], json!({})).status;
    assert_eq!(status(json!([]), json!([optional("note", "string")])), Status::Safe);
    assert_eq!(status(json!([required("depot", "string")]), json!([])), Status::Ordered);
    assert_eq!(status(json!([required("n", "long")]), json!([required("n", "double")])), Status::NeedsReview);
    assert_eq!(status(json!([decimal(2)]), json!([decimal(4)])), Status::Unsafe);
    assert_eq!(status(json!([]), json!([required("depot", "string")])), Status::Rejected);
    assert_eq!(assess(&[&avro(json!([])), "{"], json!({})).status, Status::Invalid);
    assert_eq!(assess(&[], json!({})).status, Status::Invalid);
}

#[test]
fn a_loss_that_an_order_avoids_needs_only_that_order() {
    let state = |symbols: Value| {
        avro(json!([required("state", json!({"type": "enum", "name": "S", "symbols": symbols, "default": "A"}))]))
    };
    let assessment = assess(&[&state(json!(["A"])), &state(json!(["A", "B"]))], json!({}));
    assert_eq!((assessment.status, assessment.reasons[0].pair), (Status::Ordered, Some((0, 1))));
    assert!(assessment.order.unwrap().text.starts_with("Consumers first"));
}

fn open_object(properties: Value, required: Value) -> String {
    json!({"type": "object", "properties": properties, "required": required}).to_string()
}

#[test]
fn a_rename_in_one_of_several_tuples_is_lost_both_ways() {
    let tuple = |tag: &str, name: &str| json!({"type": "array", "items": [{"const": tag}, {"type": "object", "properties": {name: {"type": "string"}}}]});
    let text = |name| json!({"anyOf": [tuple("a", "user_id"), tuple("b", name)]}).to_string();
    let keys = json!({"format": "json-schema", "mode": "NONE"});
    assert_eq!(assess(&[&text("user_id"), &text("userId")], keys).status, Status::Unsafe);
}

#[test]
fn a_rejection_does_not_state_a_guessed_loss_as_a_fact() {
    let text = |name: &str| open_object(json!({"id": {"type": "string"}, name: {"type": "string"}}), json!(["id"]));
    let summary = assess(&[&text("zip"), &text("postal_code")], json!({"format": "json-schema"})).summary;
    assert_eq!(summary, "Revise the new field `postal_code`: the registry finds it incompatible with v1.");
}

#[test]
fn a_rejected_first_step_stays_part_of_its_migration() {
    let text = |kind| open_object(json!({"id": {"type": "string"}, "total": {"type": kind}}), json!(["id", "total"]));
    let mut review = review(&[&text("integer"), &text("string")], json!({"format": "json-schema"}));
    let migration = load(review.clone()).migration().unwrap();
    review.versions.splice(1.., migration.versions);
    let record = load(review).record("", "", skew_engine::Markup::Markdown);
    for words in ["the first step of this migration", "ship v2, in the order below", "## Rollout"] {
        assert!(record.contains(words), "{record}");
    }
}

#[test]
fn a_protobuf_need_is_followed_with_or_without_its_roots_name() {
    for (other_root, outlined) in [("", "note"), ("message Refund { int32 n = 1; }", "Order.note")] {
        let text = |name: &str| proto(&format!("package shop; message Order {{ string {name} = 1; }} {other_root}"));
        for need in ["note", "Order.note", "shop.Order.note"] {
            let status = |new: &str, declared: Value| {
                let services = [shop(), service("web", "consumer", "v1", json!({"needs": [need]}))];
                let keys = json!({"format": "protobuf", "services": services, "versions": [{}, declared]});
                assess(&[&text("note"), &text(new)], keys).status
            };
            assert_eq!(status("remark", json!({})), Status::Safe, "{need}");
            assert_eq!(status("note", json!({"meaning_changed": [outlined]})), Status::Unsafe, "{need}");
        }
    }
}

#[test]
fn an_old_break_is_no_verdict_on_a_harmless_proposal() {
    let texts =
        [json!([]), json!([required("a", "int")]), json!([required("a", "int"), optional("b", "int")])].map(avro);
    let texts = texts.each_ref().map(String::as_str);
    let plain = load(review(&texts, json!({}))).report();
    assert_eq!(
        (plain.assessment.status, plain.accepted, plain.assessment.caveats.len()),
        (Status::Safe, Some(false), 1)
    );
    let exported = load(review(&texts, json!({"versions": [{"registered": true}, {"registered": true}]}))).report();
    assert_eq!((exported.assessment.status, exported.accepted), (Status::Safe, Some(true)));
    assert_eq!(exported.assessment.caveats, [""; 0]);
}

#[test]
fn a_second_try_is_not_safe_for_being_compared_with_the_rejected_first() {
    let texts =
        [json!([]), json!([required("a", "int")]), json!([required("a", "int"), optional("b", "int")])].map(avro);
    let texts = texts.each_ref().map(String::as_str);
    let assessment = assess(&texts, json!({"versions": [{"registered": true}]}));
    assert_eq!(assessment.status, Status::NeedsReview);
    assert!(assessment.summary.starts_with("Fix or remove v2"));
    assert!(assess(&texts, json!({})).caveats[0].ends_with("If this change replaces v2, remove v2."));
}

#[test]
fn a_registered_version_that_does_not_parse_blocks_only_a_mode_that_looks_at_it() {
    let (old, new) = (avro(json!([])), avro(json!([optional("b", "int")])));
    let report = |mode| {
        let keys = json!({"mode": mode, "versions": [{"registered": true}, {"registered": true}]});
        let report = load(review(&["{", &old, &new], keys)).report();
        (report.assessment.status, report.accepted)
    };
    assert_eq!(report("BACKWARD"), (Status::Safe, Some(true)));
    assert_eq!(report("BACKWARD_TRANSITIVE"), (Status::Invalid, None));
}

#[test]
fn data_that_becomes_unreadable_further_back_needs_review_until_it_has_expired() {
    let texts =
        [json!([]), json!([{"name": "a", "type": "int", "default": 0}]), json!([required("a", "int")])].map(avro);
    let texts = texts.each_ref().map(String::as_str);
    let asked = review(&texts, json!({}));
    assert_eq!(load(asked.clone()).assessment().reasons[0].kind, ReasonKind::OlderVersions);
    assert_eq!(load(answered(asked, 0)).assessment().status, Status::Safe);
    let aged = |keys: Value| {
        let mut keys = keys;
        keys["versions"] = json!([{"last_written_days_ago": 10}]);
        assess(&texts, keys).status
    };
    assert_eq!(aged(json!({"retention_days": 7})), Status::Safe);
    assert_eq!(aged(json!({"retention_days": 7, "segment_days": 7})), Status::NeedsReview);
    assert_eq!(aged(json!({"retention_days": 7, "cleanup": "compact"})), Status::NeedsReview);
}

#[test]
fn an_older_reader_that_this_change_breaks_needs_an_order() {
    let texts =
        [json!([required("a", "int")]), json!([{"name": "a", "type": "int", "default": 0}]), json!([])].map(avro);
    let assessment = assess(&texts.each_ref().map(String::as_str), json!({}));
    assert_eq!((assessment.status, assessment.reasons[0].pair), (Status::Ordered, Some((0, 2))));
}

#[test]
fn a_guessed_rename_is_a_question_whose_answer_decides() {
    let (old, new) = (avro(json!([optional("coupon", "string")])), avro(json!([optional("window", "string")])));
    let asked = review(&[&old, &new], json!({}));
    let assessment = load(asked.clone()).assessment();
    assert_eq!((assessment.status, assessment.reasons[0].kind), (Status::NeedsReview, ReasonKind::GuessedRename));
    assert_eq!(load(answered(asked.clone(), 0)).assessment().status, Status::Unsafe);
    assert_eq!(load(answered(asked, 1)).assessment().status, Status::Safe);
}

#[test]
fn an_answer_holds_until_that_change_is_edited_again() {
    let currency = |default: &str| avro(json!([{"name": "currency", "type": "string", "default": default}]));
    let mut review = answered(review(&[&avro(json!([])), &currency("USD"), &currency("EUR")], json!({})), 0);
    assert_eq!(load(review.clone()).assessment().status, Status::Safe);
    review.versions[2].text = currency("GBP");
    assert_eq!(load(review).assessment().status, Status::NeedsReview);
    // No message lacks the field, so no message reads its default.
    assert_eq!(assess(&[&currency("USD"), &currency("EUR")], json!({})).status, Status::Safe);
}

#[test]
fn an_accepted_loss_leaves_the_order() {
    let (old, new) = (avro(json!([required("n", "long")])), avro(json!([required("n", "double")])));
    assert_eq!(load(answered(review(&[&old, &new], json!({})), 0)).assessment().status, Status::Ordered);
}

#[test]
fn a_reworded_doc_asks_and_leaves_the_status_alone() {
    let total = |doc: &str| avro(json!([{"name": "total", "type": "long", "doc": doc}]));
    let mut review = review(&[&total("In cents"), &total("In euros")], json!({}));
    let report = load(review.clone()).report();
    assert_eq!((report.assessment.status, report.changes[0].label()), (Status::Safe, "question"));
    review.versions[1].declare(&report.changes[0].answers[1].declaration);
    assert_eq!(load(review).assessment().reasons[0].kind, ReasonKind::MeaningChanged);
}

#[test]
fn listed_consumers_decide() {
    let (old, new) = (avro(json!([required("depot", "string")])), avro(json!([])));
    let with = |version: &str, keys: Value| {
        assess(&[&old, &new], json!({"services": [shop(), service("carrier", "consumer", version, keys)]}))
    };
    let behind = with("v1", json!({}));
    assert_eq!(
        (behind.status, &behind.summary[..]),
        (Status::Ordered, "Upgrade `carrier` before any producer writes v2.")
    );
    assert_eq!(with("v2", json!({})).status, Status::Safe);
    let pinned = with("v1", json!({"pinned": true}));
    assert_eq!((pinned.status, &pinned.reasons[0].services[..]), (Status::Unsafe, &["carrier".to_owned()][..]));
    assert_eq!(with("v9", json!({})).status, Status::NeedsReview);
}

#[test]
fn a_consumer_that_is_broken_already_is_not_held_against_a_harmless_change() {
    let texts = [json!([required("depot", "string")]), json!([]), json!([optional("note", "int")])].map(avro);
    let services = [
        service("shop", "producer", "v2", json!({})),
        service("legacy", "consumer", "v1", json!({"pinned": true})),
        service("billing", "consumer", "v2", json!({})),
    ];
    let assessment = assess(&texts.each_ref().map(String::as_str), json!({"services": services}));
    assert_eq!(assessment.status, Status::Safe);
    assert!(assessment.caveats[0].contains("`legacy`"));
}

#[test]
fn any_new_version_of_a_key_is_unsafe_and_shows_its_bytes() {
    let (old, new) = (avro(json!([])), avro(json!([optional("region", "string")])));
    let changed = assess(&[&old, &new], json!({"subject": "orders-key"}));
    assert_eq!((changed.status, changed.reasons[0].kind), (Status::Unsafe, ReasonKind::KeyChanges));
    let spans: Vec<&str> = changed.reasons[0].message.split('`').collect();
    assert_eq!(format!("{}00", spans[3]), spans[5]);
    assert_eq!(assess(&[&old, &old], json!({"key": true})).status, Status::Safe);
    assert_eq!(assess(&[&old, &new], json!({"subject": "orders-key", "key": false})).status, Status::Safe);
}

#[test]
fn a_setting_that_is_not_the_default_is_stated() {
    let schema = r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#;
    assert_eq!(assess(&[schema, schema], json!({"format": "json-schema"})).caveats, [""; 0]);
    assert!(
        assess(&[schema, schema], json!({"format": "json-schema", "policy": "LENIENT"})).caveats[0].contains("LENIENT")
    );
    assert!(assess(&["{\"id\": 1}"; 2], json!({"format": "json-sample"})).caveats[0].contains("sample events"));
}

#[test]
fn a_name_that_could_pass_for_a_word_is_set_as_code() {
    let (old, new) = (avro(json!([required("depot", "string")])), avro(json!([])));
    let assessment = assess(&[&old, &new], json!({"versions": [{}, {"name": "proposed"}]}));
    assert_eq!(assessment.readers.unwrap().text, "v1 can't read `proposed` data.");
}

#[test]
fn a_version_is_compared_only_within_its_compatibility_group() {
    let (old, new) = (avro(json!([])), avro(json!([required("depot", "string")])));
    let accepted = |registry: &str, metadata: Value| {
        let versions = json!([{"registered": true, "metadata": {"major": "1"}}, {"metadata": metadata}]);
        let keys = json!({"registry": registry, "compatibility_group": "major", "versions": versions});
        load(review(&[&old, &new], keys)).report().accepted
    };
    assert_eq!(accepted("confluent", json!({"major": "2"})), Some(true));
    assert_eq!(accepted("confluent", json!({"major": "1"})), Some(false));
    assert_eq!(accepted("confluent", json!({})), Some(false));
    assert_eq!(accepted("karapace", json!({"major": "2"})), Some(false));
}

#[test]
fn a_rejection_that_the_history_causes_does_not_blame_the_change() {
    let texts =
        [json!([]), json!([required("a", "int")]), json!([required("a", "int"), optional("b", "int")])].map(avro);
    let assessment = assess(&texts.each_ref().map(String::as_str), json!({"mode": "BACKWARD_TRANSITIVE"}));
    assert_eq!((assessment.status, &assessment.reasons[0].path), (Status::Rejected, &None));
    assert!(assessment.summary.starts_with("Choose another mode"), "{}", assessment.summary);
}

#[test]
fn libraries_that_disagree_get_a_line_and_leave_the_status_alone() {
    let in_namespace =
        |name: &str| json!({"type": "record", "name": "Order", "namespace": name, "fields": []}).to_string();
    let moved = assess(&[&in_namespace("shop"), &in_namespace("store")], json!({}));
    assert_eq!(moved.status, Status::Safe);
    assert!(moved.libraries_differ.unwrap().contains("Node (avsc) fail") && moved.library.unwrap().contains("Java"));
    assert_eq!(assess(&[&avro(json!([])), &avro(json!([optional("b", "int")]))], json!({})).libraries_differ, None);
}

#[test]
fn a_client_of_another_format_is_not_ignored_in_silence() {
    assert_eq!(load(review(&[&avro(json!([]))], json!({"client": "prost"}))).report().problems.len(), 1);
}
