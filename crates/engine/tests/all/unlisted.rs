//! The services that Skew assumes where a review lists none.

use serde_json::{Value, json};
use skew_engine::{Engine, Markup};
use skew_model::{Action, Status};

use crate::written::{actions, billing, deploys, load, migrated, open, optional_text, required, shop, with_id};

fn retyped() -> [Value; 2] {
    [with_id(&[required("price", "double")]), with_id(&[required("price", "string")])]
}

#[test]
fn a_migration_starts_before_its_expand_version_whoever_is_listed() {
    use Action::{Deploy, Drain, Register};
    for services in [json!([]), json!([shop()]), json!([billing(json!({}))]), json!([shop(), billing(json!({}))])] {
        let engine = open(json!({"versions": retyped(), "services": services}));
        let (steps, plan) = (engine.migration().unwrap().steps, migrated(&engine).plan());
        assert_eq!(actions(&plan), [Register, Deploy, Drain, Register, Deploy, Deploy], "{services}");
        assert!(steps[1].ends_with("`v2-expand`, writing both `price` and `price_v2`."), "{steps:?}");
        assert_eq!(plan.assessment.summary, "Follow the rollout plan step by step to ship v2.", "{services}");
    }
}

#[test]
fn an_expand_version_that_is_registered_or_not_being_contracted_is_taken_to_run() {
    let review = migrated(&open(json!({"versions": retyped()}))).review().clone();
    let mut registered = review.clone();
    registered.versions[1].registered = true;
    assert_eq!(deploys(&load(registered).plan()), ["the unlisted consumer v2", "the unlisted producer v2"]);

    let mut documented = review;
    documented.versions[2].name = Some("v3".into());
    documented.versions[2].text = documented.versions[1].text.replacen('{', r#"{"doc": "An order", "#, 1);
    assert_eq!(load(documented).assessment().status, Status::Safe);
}

fn answered(versions: &[Value], mut review: Value) -> Engine {
    (review["versions"], review["mode"]) = (versions.into(), "NONE".into());
    open(review)
}

#[test]
fn the_answers_about_the_deployment_decide_the_status_and_the_plan() {
    let (without, with) = (with_id(&[]), with_id(&[required("depot", "string")]));
    let (added, removed) = ([without.clone(), with.clone()], [with, without]);
    let cases = [
        (&removed, json!({"deployment": {"old_consumers": true}}), Status::Unsafe),
        (&removed, json!({"deployment": {"old_producers": true, "replay": true}}), Status::Ordered),
        (&added, json!({"deployment": {"old_consumers": true}}), Status::Ordered),
        (&added, json!({"deployment": {"old_producers": true}}), Status::Unsafe),
        (&added, json!({"deployment": {"replay": true}}), Status::Unsafe),
        (&added, json!({"deployment": {"replay": true}, "cleanup": "compact", "retention_days": 3}), Status::Unsafe),
        (&added, json!({"deployment": {"replay": true}, "retention_days": 3}), Status::Ordered),
    ];
    for (versions, review, status) in cases {
        let engine = answered(versions, review.clone());
        let plan = engine.plan();
        assert_eq!((plan.assessment.status, plan.feasible), (status, status == Status::Ordered), "{review}");
        assert_eq!(engine.record("", "", Markup::Markdown).contains("Skew proposes: ship"), plan.feasible, "{review}");
    }
    let waiting = answered(&added, json!({"deployment": {"replay": true}, "retention_days": 3})).plan();
    assert_eq!(waiting.steps.last().unwrap().day, 3);
    assert!(waiting.assessment.summary.contains("3 days"));
}

#[test]
fn a_replay_is_not_held_to_data_that_it_cannot_read_today() {
    let depot = required("depot", "string");
    let versions = [with_id(&[]), with_id(std::slice::from_ref(&depot)), with_id(&[depot, optional_text("note")])];
    let plan = answered(&versions, json!({"deployment": {"replay": true}})).plan();
    assert_eq!((plan.assessment.status, plan.feasible), (Status::Safe, true));
}

#[test]
fn a_consumer_may_stay_further_back_than_the_previous_version() {
    let versions = [with_id(&[required("depot", "string")]), with_id(&[optional_text("depot")]), with_id(&[])];
    assert_eq!(answered(&versions, json!({"deployment": {"old_consumers": true}})).assessment().status, Status::Unsafe);
}
