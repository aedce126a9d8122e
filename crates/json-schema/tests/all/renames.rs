//! Properties that one side knows by another name.

use serde_json::{Value, json};
use skew_model::{
    Format, Pair, Reading,
    Wire::{Fails, Misreads, Safe},
};

use crate::support::{closed, object, samples, schemas};

fn texts(names: &[&str], required: &[&str]) -> Value {
    object(names.iter().map(|&name| (name, json!({"type": "string"}))).collect(), required)
}

fn tagged(card: Value, bank: Value) -> Value {
    let branch = |kind, rest| json!({"allOf": [object(json!({"kind": {"const": kind}}), &["kind"]), rest]});
    json!({"oneOf": [branch("card", card), branch("bank", bank)]})
}

#[test]
fn several_renames_beside_a_new_property_each_lose_their_value() {
    let findings =
        schemas(texts(&["user_id", "order_id"], &[]), texts(&["note", "userId", "ORDER_ID"], &[])).findings();
    let lost: Vec<_> = findings.iter().filter(|it| it.wire == Misreads).collect();
    assert_eq!(
        lost.iter().map(|it| (&*it.path, &it.guessed_from)).collect::<Vec<_>>(),
        [("userId", &None), ("ORDER_ID", &None)]
    );
    let witness = lost[0].witness.as_ref().unwrap();
    assert!(witness.outcome() == Misreads && witness.written["user_id"].is_string());
}

#[test]
fn a_likeness_of_type_and_position_is_a_guess_that_the_review_can_deny() {
    let case = schemas(texts(&["id", "zip"], &[]), texts(&["id", "postal_code"], &[]));
    assert_eq!(case.findings()[0].guessed_from.as_deref(), Some("zip"));
    let denied = Pair { declared: &["zip".into()], ..case.pair() };
    assert_eq!(case.format.wire(&denied, Reading::Whole), Safe);
}

#[test]
fn a_rename_is_found_wherever_its_object_lies() {
    let wrappers: [fn(Value) -> Value; 5] = [
        |it| json!({"allOf": [texts(&["id"], &[]), it]}),
        |it| json!({"type": "array", "items": it}),
        |it| json!({"type": "object", "additionalProperties": it}),
        |it| json!({"anyOf": [{"type": "null"}, it]}),
        |it| tagged(texts(&["user_id"], &[]), it),
    ];
    for wrap in wrappers {
        let order = |name| object(json!({"buyer": wrap(texts(&[name], &[])), "other": {}}), &[]);
        let case = schemas(order("user_id"), order("userId"));
        let finding = &case.findings()[0];
        assert_eq!((finding.wire, &*finding.path), (Misreads, "buyer.userId"), "{}", order("user_id"));
        assert_eq!([case.wire_at("buyer"), case.wire_at("other")], [Misreads, Safe]);
    }
}

#[test]
fn a_code_for_changed_branches_goes_to_the_property_that_causes_it() {
    let order = |names| json!({"allOf": [texts(&["id"], &[]), texts(names, &[])]});
    for (names, path) in [(&["userId"][..], "userId"), (&["user_id", "note"], "note")] {
        let findings = schemas(order(&["user_id"]), order(names)).findings();
        let found: Vec<_> = findings.iter().map(|it| (&*it.path, it.code.as_deref())).collect();
        assert_eq!(found, [(path, Some("COMBINED_TYPE_SUBSCHEMAS_CHANGED"))]);
    }
}

#[test]
fn a_rename_that_makes_messages_fail_is_one_finding() {
    let required = schemas(texts(&["user_id"], &["user_id"]), texts(&["userId"], &["userId"]));
    let shut = schemas(closed(texts(&["user_id"], &[])), closed(texts(&["userId"], &[])));
    for case in [required, shut] {
        assert_eq!(case.findings().iter().map(|it| it.wire).collect::<Vec<_>>(), [Fails]);
    }
}

#[test]
fn no_fix_for_a_rename_trades_an_error_for_a_lost_value() {
    let schema = schemas(texts(&["user_name"], &["user_name"]), texts(&["username"], &["username"]));
    let fixes = schema.fixes(&schema.findings()[0], Reading::Whole);
    assert!(fixes.len() >= 3 && fixes.iter().all(|fix| schema.after(fix).wire() == Safe), "{fixes:#?}");
    let events = [json!({"user_name": "Ada"}), json!({"username": "Ada"})];
    let moved = [json!({"total": 2500}), json!({"id": 1, "amount": 2500, "count": 2})];
    for [old, new] in [events, moved] {
        let case = samples(old, new);
        let finding = case.findings().into_iter().find(|it| ["username", "amount"].contains(&&*it.path)).unwrap();
        let fixes = case.fixes(&finding, Reading::Whole);
        assert!(
            !fixes.is_empty() && fixes.iter().all(|fix| case.after(fix).wire_at(&finding.path) == Safe),
            "{fixes:#?}"
        );
    }
}
