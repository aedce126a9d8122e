//! A migration, once inserted, has a plan, and that plan moves the data.

use serde_json::{Value, json};
use skew_engine::Markup;
use skew_model::Status;

use crate::written::{avro, billing, deploys, migrated, open, required, service, shop, with_id};

fn price(name: &str, is_record: bool) -> Value {
    let amount = json!({"type": "record", "name": "Amount", "fields": [{"name": "cents", "type": "long"}]});
    let field = json!({"name": name, "type": if is_record { amount } else { "double".into() }});
    json!({"text": avro(json!([{"name": "id", "type": "string"}, field]))})
}

const DUAL_WRITE: [&str; 3] = ["shop v2-expand", "billing v2", "shop v2"];

fn assert_dual_write(versions: [Value; 2], consumer: Value) {
    let engine = open(json!({"versions": versions, "services": [shop(), billing(consumer)]}));
    let plan = migrated(&engine).plan();
    assert_eq!(deploys(&plan), DUAL_WRITE, "{:?}", plan.blockers);
    let steps: Vec<String> = plan.steps.into_iter().map(|step| step.text).collect();
    assert!(steps.iter().any(|it| it.contains("writing both `price` and")), "{steps:?}");
    assert_eq!(engine.migration().unwrap().steps, steps);
}

#[test]
fn a_new_field_is_the_remedy_for_a_new_meaning() {
    let mut new = price("price", true);
    new["meaning_changed"] = json!(["price"]);
    assert_dual_write([price("price", false), new], json!({"needs": ["price"]}));
}

#[test]
fn a_consumer_that_lists_no_fields_is_not_left_reading_a_default() {
    assert_dual_write([price("price", false), price("price", true)], json!({}));
}

#[test]
fn a_field_with_a_new_name_and_a_new_type_takes_over_from_the_old() {
    for consumer in [json!({}), json!({"needs": ["price"]})] {
        assert_dual_write([price("price", false), price("amount", true)], consumer);
    }
}

#[test]
fn a_consumer_that_still_reads_the_old_field_breaks_when_it_goes() {
    let mut review =
        migrated(&open(json!({"versions": [price("price", false), price("price", true)]}))).review().clone();
    let consumer = |name, need| service(name, "consumer", "v2-expand", json!({"needs": [need]}));
    let services = json!([
        service("shop", "producer", "v2-expand", json!({})),
        consumer("old", "price"),
        consumer("new", "price_v2")
    ]);
    review.services = serde_json::from_value(services).unwrap();
    assert_eq!(crate::written::broken(&crate::written::load(review).plan()), ["old"]);
}

#[test]
fn with_closed_schemas_the_consumers_go_first_and_read_either_field() {
    let closed = |price: Value| {
        let schema = json!({"type": "object", "properties": {"price": price}, "required": ["price"], "additionalProperties": false});
        json!({"text": schema.to_string()})
    };
    let amount = json!({"type": "object", "properties": {"cents": {"type": "integer"}}, "required": ["cents"]});
    for meaning_changed in [json!([]), json!(["price"])] {
        let mut versions = [closed(json!({"type": "number"})), closed(amount.clone())];
        versions[1]["meaning_changed"] = meaning_changed;
        let services = [shop(), billing(json!({"needs": ["price"]}))];
        let engine = open(json!({"format": "json-schema", "versions": versions, "services": services}));
        let plan = migrated(&engine).plan();
        assert_eq!(deploys(&plan), ["billing v2-expand", "shop v2", "billing v2"], "{:?}", plan.blockers);
        assert!(engine.migration().unwrap().steps.iter().any(|it| it.contains("(or `price` where that is not set)")));
        assert!(plan.assessment.summary.starts_with("Relax the mode while you register v2, or stay on `v2-expand`"));
    }
}

#[test]
fn a_version_that_is_in_use_is_not_rewritten() {
    let mut versions = [price("price", false), price("price", true)];
    let early = service("early", "consumer", "v2", json!({}));
    let deployed = open(json!({"versions": versions, "services": [shop(), billing(json!({})), early]}));
    versions[1]["registered"] = true.into();
    let registered = open(json!({"versions": versions, "services": [shop(), billing(json!({}))]}));
    for engine in [deployed, registered] {
        let after = migrated(&engine);
        let (review, plan) = (after.review(), after.plan());
        assert_eq!(review.versions[review.index_of("v2").unwrap()].text, engine.review().versions[1].text);
        assert!(plan.feasible && deploys(&plan).contains(&"shop v2-contract".into()), "{:?}", plan.blockers);
    }
    let all_on_v2 = ["producer", "consumer"].map(|role| service(role, role, "v2", json!({})));
    assert_eq!(open(json!({"versions": versions, "services": all_on_v2})).migration(), None);
}

#[test]
fn with_a_pinned_consumer_both_fields_stay() {
    let services = [shop(), billing(json!({"needs": ["price"], "pinned": true}))];
    let after =
        migrated(&open(json!({"versions": [price("price", false), price("price", true)], "services": services})));
    let plan = after.plan();
    assert_eq!(deploys(&plan), ["shop v2-expand"]);
    assert!(plan.assessment.status < Status::Unsafe);
}

#[test]
fn a_field_that_only_changes_its_meaning_gets_a_successor() {
    let mut new = price("price", false);
    new["meaning_changed"] = json!(["price"]);
    assert_dual_write([price("price", false), new], json!({"needs": ["price"]}));
}

#[test]
fn a_change_inside_a_reference_is_migrated_there() {
    let version = |is_record| {
        let line = price("price", is_record)["text"].as_str().unwrap().replace("Order", "Line");
        json!({"text": avro(json!([{"name": "line", "type": "Line"}])), "files": {"Line.avsc": line}})
    };
    let engine = open(json!({"versions": [version(false), version(true)], "services": [shop(), billing(json!({}))]}));
    assert!(engine.migration().unwrap().versions[0].files["Line.avsc"].contains("price_v2"));
    assert_eq!(deploys(&migrated(&engine).plan()), DUAL_WRITE);
}

#[test]
fn where_one_edit_is_enough_the_migration_is_one_version() {
    let versions = [with_id(&[]), with_id(&[required("region", "string")])];
    let services = [shop(), billing(json!({"replay_days": 7}))];
    let engine = open(json!({"cleanup": "compact", "mode": "FORWARD", "versions": versions, "services": services}));
    let migration = engine.migration().unwrap();
    assert!(migration.summary.starts_with("Give `region` a default."), "{}", migration.summary);
    assert_eq!((migration.versions.len(), &*migration.steps[0]), (1, "Register v2."));
}

#[test]
fn no_fix_undoes_a_migration_that_has_a_plan() {
    let versions = [price("price", false), price("price", true)];
    let mut review =
        migrated(&open(json!({"versions": versions, "services": [shop(), billing(json!({}))]}))).review().clone();
    let fixes = |review| crate::written::load(review).fixes(0, 2, "avro/missing-default", "price");
    assert_eq!(fixes(review.clone()), []);
    review.services[1].pinned = true;
    assert_eq!(fixes(review)[0].title, "Put `price` back in v2");
}

#[test]
fn the_record_shows_a_migrations_schemas_and_rollbacks() {
    let engine = open(json!({"versions": [price("price", false), price("price", true)]}));
    let record = engine.record("", "", Markup::Markdown);
    let section = record.split("\n## ").find(|it| it.starts_with("Migration")).unwrap();
    assert!(engine.migration().unwrap().versions.iter().all(|it| section.contains(&it.text)), "{section}");
    assert!(section.contains("You can roll back until step") && section.contains("in place of the one under review"));
}

#[test]
fn an_inserted_migration_is_recorded_and_planned_from_before_its_first_step() {
    let engine = migrated(&open(json!({"versions": [price("price", false), price("price", true)]})));
    assert_eq!(engine.version(2).deployed, Some(0));
    let record = engine.record("", "", Markup::Markdown);
    assert_eq!(record.matches("\n## Changes from").count(), 2, "{record}");
}

#[test]
fn a_field_of_a_type_with_many_uses_is_written_twice_at_each() {
    let uses = String::from_iter((1..=300).map(|number| format!("Leaf f{number} = {number}; ")));
    let text = |kind| format!("{}message Leaf {{ {kind} value = 1; }}", crate::written::proto(&uses));
    let engine = open(json!({"format": "protobuf", "versions": [{"text": text("string")}, {"text": text("bool")}]}));
    let steps = engine.migration().unwrap().steps;
    assert!(steps[1].contains("writing both") && steps[4].contains("instead of"), "{steps:?}");
    assert!(steps[1].ends_with("and 295 more.") && steps[4].ends_with("and 295 more."), "{steps:?}");
}
