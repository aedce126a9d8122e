//! The advice and the record say what the assessment says.

use serde_json::{Value, json};
use skew_engine::{Engine, Markup};
use skew_model::{Answers, Mode, Status};

use crate::written::{avro, billing, load, open, service, shop};

fn dropped_field() -> [Value; 2] {
    let id = json!({"name": "id", "type": "string"});
    [json!([id, {"name": "depot", "type": "string"}]), json!([id])].map(|fields| json!({"text": avro(fields)}))
}

fn record(engine: &Engine) -> String {
    engine.record("2026-01-31", "", Markup::Markdown)
}

#[test]
fn the_record_does_not_get_around_a_rejection() {
    let mut review =
        json!({"mode": "FORWARD_TRANSITIVE", "versions": dropped_field(), "services": [shop(), billing(json!({}))]});
    let proposed = record(&open(review.clone()));
    assert!(proposed.contains("Skew proposes: do not ship") && !proposed.contains("Set the mode"), "{proposed}");
    review["decision"] = "Relax the mode for a day.".into();
    assert!(record(&open(review)).contains("Set the mode"));
}

#[test]
fn the_record_does_not_ship_a_change_of_meaning() {
    let mut versions = [dropped_field()[0].clone(), dropped_field()[0].clone()];
    versions[1]["meaning_changed"] = json!(["depot"]);
    for services in
        [json!([]), json!([shop(), billing(json!({}))]), json!([shop(), billing(json!({"needs": ["depot"]}))])]
    {
        assert!(
            record(&open(json!({"versions": versions, "services": services}))).contains("Skew proposes: do not ship")
        );
    }
}

#[test]
fn the_record_holds_the_migration() {
    let versions = ["long", "string"].map(|kind| json!({"text": avro(json!([{"name": "total", "type": kind}]))}));
    let engine = open(json!({"versions": versions}));
    let (steps, record) = (engine.migration().unwrap().steps, record(&engine));
    assert!(!steps.is_empty() && steps.iter().all(|step| record.contains(&skew_engine::markdown(step))), "{record}");
}

#[test]
fn the_reason_for_a_mode_comes_from_the_answers_that_the_review_keeps() {
    let deployment = Answers { old_consumers: true, ..Answers::default() };
    let engine = open(json!({"mode": "BACKWARD", "versions": dropped_field(), "deployment": deployment}));
    assert_eq!(engine.advice(Answers::default()).mode, Mode::ForwardTransitive);
    assert!(record(&engine).contains("Skew recommends FORWARD_TRANSITIVE. BACKWARD doesn't cover that."));
}

#[test]
fn the_advice_goes_by_the_owners_of_services_and_not_of_the_record() {
    let advised = |owner: Value, producer: Value, consumer: Value| {
        let services =
            [service("shop", "producer", "v1", json!({"owner": producer})), billing(json!({"owner": consumer}))];
        open(json!({"owner": owner, "versions": dropped_field(), "services": services})).advice(Answers::default()).mode
    };
    for owner in [json!(null), json!("Ann"), json!("finance")] {
        assert_eq!(advised(owner.clone(), json!(null), json!("finance")), Mode::Forward);
        assert_eq!(advised(owner, json!("Finance "), json!("finance")), Mode::Backward);
    }
}

#[test]
fn a_mode_is_not_said_to_protect_the_consumers_that_break_under_it() {
    let engine = open(json!({"versions": dropped_field(), "services": [shop(), billing(json!({}))]}));
    let caveat = engine.advice(Answers::default()).caveat.unwrap();
    assert!(caveat.contains("BACKWARD doesn't protect `billing`") && record(&engine).contains(&caveat));
}

#[test]
fn each_loophole_has_an_example_in_which_its_victims_break() {
    let listed = json!([
        shop(),
        billing(json!({"pinned": true})),
        service("ledger", "consumer", "v1", json!({"replay_days": 9}))
    ]);
    let answers = Answers { old_consumers: true, replay: true, old_producers: true };
    for services in [json!([]), listed] {
        let engine = open(json!({"subject": "orders", "versions": [dropped_field()[0]], "services": services}));
        let loopholes = engine.advice(answers).loopholes;
        assert_eq!(loopholes.len(), 6);
        for loophole in loopholes {
            let example = load(*loophole.example.unwrap());
            assert!(example.review().subject.as_ref().unwrap().starts_with("Example"));
            let plan = example.plan();
            assert_eq!(crate::written::broken(&plan), loophole.breaks, "{}", loophole.message);
            assert_eq!(plan.assessment.status, Status::Unsafe, "{}", loophole.message);
        }
    }
}

#[test]
fn the_record_leaves_out_a_replay_that_a_producer_does_not_have() {
    let services = [service("shop", "producer", "v1", json!({"replay_days": 77})), billing(json!({}))];
    assert!(!record(&open(json!({"versions": dropped_field(), "services": services}))).contains("77"));
}

#[test]
fn a_name_cannot_start_a_line_of_the_record() {
    let name = "a\n::error::b";
    let mut versions = dropped_field();
    versions[1]["name"] = name.into();
    let services = [shop(), service(name, "consumer", "v1", json!({}))];
    let record = record(&open(json!({"subject": name, "reason": name, "versions": versions, "services": services})));
    assert!(record.lines().all(|line| !line.trim_start().starts_with("::")), "{record}");
}
