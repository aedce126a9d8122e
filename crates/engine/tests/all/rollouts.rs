//! Plans that must make sense to the team that follows them.

use serde_json::{Value, json};
use skew_engine::Engine;
use skew_model::{Action, Status};

use crate::written::{actions, avro, billing, broken, deploys, migrated, open, service, shop};

fn versions(fields: &[Value]) -> Vec<Value> {
    let id = json!({"name": "id", "type": "string"});
    let version =
        |extra: &Value| json!({"text": avro([vec![id.clone()], extra.as_array().unwrap().clone()].concat().into())});
    fields.iter().map(version).collect()
}

fn optional_added() -> Vec<Value> {
    versions(&[json!([]), json!([{"name": "note", "type": "string", "default": ""}])])
}

fn required_added() -> Vec<Value> {
    versions(&[json!([]), json!([{"name": "qty", "type": "int"}])])
}

fn required_removed() -> Vec<Value> {
    versions(&[json!([{"name": "depot", "type": "string"}]), json!([])])
}

fn retyped() -> Vec<Value> {
    versions(&[json!([{"name": "qty", "type": "int"}]), json!([{"name": "qty", "type": "string"}])])
}

fn both_roles(name: &str) -> [Value; 2] {
    ["producer", "consumer"].map(|role| service(name, role, "v1", json!({})))
}

#[test]
fn a_service_in_both_roles_is_deployed_once() {
    let plan = open(json!({"versions": optional_added(), "services": both_roles("enricher")})).plan();
    assert_eq!(deploys(&plan), ["enricher v2"]);
}

#[test]
fn the_old_and_new_instances_of_one_service_must_read_each_other() {
    for versions in [required_added(), required_removed()] {
        let engine = open(json!({"mode": "NONE", "versions": versions, "services": both_roles("enricher")}));
        let plan = engine.plan();
        assert_eq!((plan.feasible, plan.assessment.status), (false, Status::Unsafe));
        assert!(plan.blockers[0].contains("`enricher` both writes and reads"), "{:?}", plan.blockers);
        assert_eq!(deploys(&migrated(&engine).plan()), ["enricher v2-expand", "enricher v2"]);
    }
}

#[test]
fn many_different_services_in_both_roles_still_get_the_shortest_plan() {
    let program = |days: u32| {
        ["producer", "consumer"].map(|role| service(&format!("s{days}"), role, "v1", json!({"replay_days": days})))
    };
    let services: Vec<Value> = (1..=40).flat_map(program).collect();
    let plan = open(json!({"versions": optional_added(), "services": services})).plan();
    assert_eq!(deploys(&plan).len(), 40);
    assert!(!plan.summary.contains("limit"), "{}", plan.summary);
}

#[test]
fn an_unsafe_change_gets_no_plan_just_because_no_consumer_is_listed() {
    for services in [json!([]), json!([shop()])] {
        let plan = open(json!({"versions": retyped(), "services": services})).plan();
        assert!(!plan.feasible && plan.steps.is_empty());
        assert!(plan.problems[0].message.contains("Skew assumes"));
    }
    let plan = open(json!({"versions": required_removed()})).plan();
    assert_eq!(deploys(&plan), ["the unlisted consumer v2", "the unlisted producer v2"]);
    assert!(plan.breaks.is_empty() && plan.outcomes.is_empty());
}

#[test]
fn the_mode_is_not_relaxed_when_nothing_can_be_deployed() {
    let services = [service("shop", "producer", "v1", json!({"pinned": true})), billing(json!({"pinned": true}))];
    let plan = open(json!({"versions": retyped(), "services": services})).plan();
    assert!(!plan.feasible && plan.steps.is_empty());
}

#[test]
fn only_a_version_that_the_registry_lacks_is_registered() {
    let registers = |version: usize, flag: &str| {
        let mut versions = optional_added();
        versions[version][flag] = true.into();
        actions(&open(json!({"versions": versions, "services": [shop(), billing(json!({}))]})).plan())
            .contains(&Action::Register)
    };
    assert_eq!([registers(0, "deleted"), registers(0, "registered"), registers(1, "registered")], [true, true, false]);
}

#[test]
fn a_plan_keeps_the_warnings_about_versions() {
    let mut versions = optional_added();
    versions[1]["meaning_changed"] = json!(["Id"]);
    let engine = open(json!({"versions": versions, "services": [shop(), billing(json!({"needs": ["id"]}))]}));
    assert_eq!((engine.plan().problems.len(), engine.plan().problems), (1, engine.report().problems));
}

#[test]
fn a_needed_field_is_followed_through_an_alias() {
    let renamed = json!([{"name": "postcode", "type": "string", "aliases": ["zip"]}]);
    let versions = versions(&[json!([{"name": "zip", "type": "string"}]), renamed]);
    for name in ["zip", "postcode"] {
        let plan = open(json!({"versions": versions, "services": [shop(), billing(json!({"needs": [name]}))]})).plan();
        assert_eq!(deploys(&plan), ["billing v2", "shop v2"], "{name}");
        assert!(plan.steps[1].text.contains("reading `postcode` instead of `zip`"), "{}", plan.steps[1].text);
    }
}

/// The plan's steps in another order, each with who is broken and whether it has a problem.
fn reordered(engine: &Engine, order: &[usize]) -> Vec<(String, bool)> {
    let steps = engine.plan().steps;
    let moves: Vec<_> = order.iter().map(|&index| steps[index].what.clone()).collect();
    engine.simulate(&moves).into_iter().map(|step| (step.broken.join(","), step.problem.is_some())).collect()
}

#[test]
fn a_producer_is_broken_until_its_version_is_registered() {
    let engine = open(json!({"versions": required_removed(), "services": [shop(), billing(json!({}))]}));
    let fine = || (String::new(), false);
    assert_eq!(reordered(&engine, &[0, 1, 2]), [fine(), fine(), fine()]);
    assert_eq!(reordered(&engine, &[1, 2, 0]), [fine(), ("shop".into(), true), fine()]);
}

#[test]
fn a_version_is_rejected_until_the_mode_is_relaxed() {
    let engine = open(json!({"versions": required_added(), "services": [shop(), billing(json!({}))]}));
    assert_eq!(actions(&engine.plan())[..4], [Action::SetMode, Action::Register, Action::SetMode, Action::Deploy]);
    for (order, register) in [([1, 0, 2, 3], 0), ([0, 2, 1, 3], 2)] {
        let steps = reordered(&engine, &order);
        assert!(steps[register].1 && steps[3].0 == "shop", "{steps:?}");
    }
    assert!(reordered(&engine, &[2, 0, 1, 3])[1].1, "the mode is left relaxed");
}

#[test]
fn a_wait_names_each_service_once() {
    let plan = open(json!({"versions": required_added(), "services": [
        shop(), billing(json!({"replay_days": 3})), service("late", "consumer", "v2", json!({"replay_days": 3})),
    ]}))
    .plan();
    let mut waits = plan.steps.iter().filter(|step| step.what.action == Action::Wait).peekable();
    assert!(waits.peek().is_some() && waits.all(|step| step.text.matches("`late`").count() <= 1));
}

#[test]
fn a_consumer_on_latest_moves_when_the_version_is_registered() {
    let services = [shop(), service("billing", "consumer", "latest", json!({}))];
    let plan = open(json!({"versions": required_removed(), "services": services})).plan();
    assert_eq!((deploys(&plan), broken(&plan)), (vec!["shop v2".into()], vec![]));
    assert!(plan.steps[0].text.contains("`billing`"));

    let engine = open(json!({"mode": "FORWARD", "versions": required_added(), "services": services}));
    let plan = engine.plan();
    assert_eq!((plan.feasible, broken(&plan), plan.already_broken.len()), (false, vec!["billing"], 0));
    assert_eq!(plan.assessment.status, Status::Unsafe);
    assert!(migrated(&engine).plan().feasible);
}

/// v3 can't read the v1 data that was last written yesterday.
fn replaying(settings: Value) -> skew_model::Plan {
    let mut review = settings;
    review["versions"] = versions(&[
        json!([]),
        json!([{"name": "qty", "type": "int", "default": 0}]),
        json!([{"name": "qty", "type": "int"}]),
    ])
    .into();
    review["versions"][0]["last_written_days_ago"] = 1.into();
    review["services"] = json!([
        service("shop", "producer", "v2", json!({})),
        service("billing", "consumer", "v2", json!({"replay_days": 9999}))
    ]);
    open(review).plan()
}

#[test]
fn data_outlives_retention_by_a_segment() {
    for (segment_days, days, note) in [(0, 6, "`segment_days`"), (7, 13, "allows 7 days")] {
        let plan = replaying(json!({"retention_days": 7, "segment_days": segment_days}));
        let wait = plan.steps.iter().find(|step| step.what.action == Action::Wait).unwrap();
        assert!(wait.what.days == Some(days) && wait.text.contains(note), "{}", wait.text);
    }
}

#[test]
fn no_wait_clears_a_compacted_topic() {
    let plan = replaying(json!({"retention_days": 7, "cleanup": "compact"}));
    assert!(!plan.feasible && plan.blockers[0].contains("Rewrite every key"), "{:?}", plan.blockers);
    let without_replay =
        json!({"cleanup": "compact", "versions": required_added(), "services": [shop(), billing(json!({}))]});
    assert!(open(without_replay).plan().feasible);
}

#[test]
fn a_changed_key_gets_no_plan() {
    let engine =
        open(json!({"subject": "orders-key", "versions": optional_added(), "services": [shop(), billing(json!({}))]}));
    let plan = engine.plan();
    assert!(
        plan.assessment.status == Status::Unsafe
            && !plan.feasible
            && plan.steps.is_empty()
            && !plan.blockers.is_empty()
    );
    assert!(engine.migration().unwrap().versions.is_empty());
}

#[test]
fn a_consumer_that_would_lose_detail_is_upgraded_first() {
    let tier = |symbols| json!([{"name": "tier", "type": {"type": "enum", "name": "Tier", "symbols": symbols, "default": "DAY"}}]);
    let versions = versions(&[tier(json!(["DAY"])), tier(json!(["DAY", "YEAR"]))]);
    let services = [shop(), service("till", "producer", "v1", json!({})), billing(json!({}))];
    let plan = open(json!({"versions": versions, "services": services})).plan();
    assert_eq!(plan.assessment.status, Status::Ordered);
    assert_eq!(deploys(&plan), ["billing v2", "shop v2", "till v2"]);
}

#[test]
fn an_order_that_a_pinned_producer_cannot_follow_is_not_called_safe() {
    let services = [service("shop", "producer", "v1", json!({"pinned": true}))];
    let plan = open(json!({"mode": "FORWARD", "versions": required_added(), "services": services})).plan();
    assert_eq!((plan.feasible, plan.assessment.status), (false, Status::NeedsReview));
}
