//! The answer names the change and the consumer that are at fault, and no other.

use serde_json::{Value, json};
use skew_model::{Answers, ChangeClass, Status};

use crate::written::{billing, migrated, open, optional_text, proto, required, service, shop, with_id};

#[test]
fn a_consumer_that_the_new_version_has_already_broken_makes_it_unsafe() {
    let (without, with) = (with_id(&[]), with_id(&[required("depot", "string")]));
    let early = |details| service("billing", "consumer", "v2", details);
    let pinned_shop = service("shop", "producer", "v1", json!({"pinned": true}));
    let cases = [
        ([&without, &with], [shop(), early(json!({}))], true),
        ([&with, &without], [service("shop", "producer", "v2", json!({})), billing(json!({}))], true),
        ([&without, &with_id(&[optional_text("depot")])], [pinned_shop, early(json!({"needs": ["depot"]}))], false),
    ];
    for (versions, services, can_be_repaired) in cases {
        let plan = open(json!({"mode": "NONE", "versions": versions, "services": services})).plan();
        let assessment = plan.assessment;
        assert_eq!((assessment.status, plan.feasible), (Status::Unsafe, can_be_repaired), "{services:?}");
        assert!(assessment.readers.unwrap().text.starts_with("Because of v2, `billing`"));
        assert_eq!(assessment.caveats, [""; 0]);
    }
}

#[test]
fn a_removal_that_breaks_a_consumer_is_breaking_and_has_a_fix() {
    let avro = [with_id(&[optional_text("depot"), optional_text("note")]), with_id(&[])];
    let protobuf = ["string depot = 1; string note = 2;", "reserved 1, 2;"].map(|it| json!({"text": proto(it)}));
    for (format, versions, has_no_schema) in
        [("avro", &avro, false), ("avro", &avro, true), ("protobuf", &protobuf, false)]
    {
        let consumer = billing(json!({"needs": ["depot"], "pinned": true, "uses_writer_schema": has_no_schema}));
        let engine = open(json!({"format": format, "versions": versions, "services": [shop(), consumer]}));
        let changes = engine.report().changes;
        let breaking = changes.iter().filter(|it| it.class == ChangeClass::Breaking);
        assert_eq!(Vec::from_iter(breaking.map(|it| &*it.path)), ["depot"], "{format}");
        assert!(changes[0].consequence.as_ref().unwrap().contains("`billing`"));
        let key = &changes[0].findings[0];
        assert_eq!(engine.pair(key.reader, key.writer).findings[0].rule, key.rule);
        let fix = engine.fixes(key.reader, key.writer, &key.rule, &key.path).remove(0);
        assert!(fix.caution.is_none() && fix.edits[0].text.contains("depot"), "{fix:?}");
    }
}

#[test]
fn any_change_to_a_key_is_breaking() {
    let versions = [with_id(&[]), with_id(&[optional_text("region")])];
    assert_eq!(open(json!({"key": true, "versions": versions})).report().changes[0].class, ChangeClass::Breaking);
}

fn aliased() -> [Value; 2] {
    [
        with_id(&[required("name", "string")]),
        with_id(&[json!({"name": "title", "type": "string", "aliases": ["name"]})]),
    ]
}

#[test]
fn only_a_consumer_with_no_safe_order_is_blamed() {
    let services = [shop(), billing(json!({})), service("rs", "consumer", "v1", json!({"client": "rust"}))];
    let assessment = open(json!({"versions": aliased(), "services": services})).assessment();
    assert_eq!(assessment.summary, "Don't ship v2 as it is: no deploy order keeps `rs` working.");
}

#[test]
fn a_fix_says_that_the_mode_would_reject_it_and_that_it_removes_an_alias() {
    let fixes = open(json!({"versions": aliased()})).fixes(0, 1, "avro/missing-default", "name");
    let last = fixes.last().unwrap();
    assert_eq!(last.title, "Keep writing `name`, and remove the alias");
    assert!(last.caution.as_ref().unwrap().contains("BACKWARD rejects v2"), "{fixes:?}");
}

#[test]
fn a_library_that_reads_the_change_needs_no_migration_and_the_answer_says_whose_findings_it_shows() {
    let scaled = |scale: u8| {
        let decimal = json!({"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": scale});
        with_id(&[json!({"name": "total", "type": decimal})])
    };
    let services = [shop(), billing(json!({"client": "fastavro"}))];
    let engine = open(json!({"versions": [scaled(2), scaled(4)], "services": services}));
    let assessment = engine.assessment();
    assert_eq!((assessment.status, engine.migration()), (Status::Safe, None));
    assert!(["Java", "`billing`", "fastavro"].iter().all(|it| assessment.caveats[0].contains(it)));
}

#[test]
fn a_guessed_rename_blocks_no_consumer_that_depends_on_other_fields() {
    let timed = |name: &str| with_id(&[json!({"name": name, "type": "long", "default": 0})]);
    let plan = |needs: Value| {
        let services = [shop(), billing(json!({"needs": needs}))];
        open(json!({"versions": [timed("took_ms"), timed("took_seconds")], "services": services})).plan()
    };
    let unaffected = plan(json!(["id"]));
    assert_eq!((unaffected.assessment.status, unaffected.feasible), (Status::NeedsReview, true));
    assert!(unaffected.summary.ends_with("That holds if nothing was renamed."));
    assert!(!plan(json!(["took_ms"])).feasible && !plan(json!([])).feasible);
}

#[test]
fn no_order_is_promised_to_a_consumer_that_may_break() {
    let services = [shop(), billing(json!({"pinned": true, "uses_writer_schema": true}))];
    let versions = [with_id(&[optional_text("depot")]), with_id(&[])];
    let assessment = open(json!({"versions": versions, "services": services})).assessment();
    assert_eq!(assessment.summary, "Check `billing` yourself: it may break.");
    assert_eq!(assessment.order.unwrap().text, "No order is proved safe.");
}

#[test]
fn advice_warns_of_a_mode_that_would_reject_the_rollout() {
    let caveat = |new: Value| {
        let services = [shop(), billing(json!({"replay_days": 7}))];
        let engine = open(json!({"versions": [with_id(&[required("total", "int")]), new], "services": services}));
        (engine.advice(Answers::default()).caveat.unwrap_or_default(), engine)
    };
    let (warning, engine) = caveat(with_id(&[required("total", "string")]));
    assert!(warning.starts_with("This mode rejects v2. Set it after the rollout."), "{warning}");
    assert_eq!(migrated(&engine).advice(Answers::default()).caveat, Some(warning));
    assert_eq!(caveat(with_id(&[required("total", "int"), optional_text("note")])).0, "");
}

#[test]
fn data_of_a_soft_deleted_version_that_nobody_reads_is_noted() {
    let mut versions = [
        with_id(&[optional_text("x")]),
        with_id(&[required("x", "int")]),
        with_id(&[optional_text("x"), optional_text("y")]),
    ];
    versions[1]["deleted"] = true.into();
    let assessment = open(json!({"versions": versions})).assessment();
    assert_eq!(assessment.status, Status::Safe);
    assert!(assessment.caveats[0].contains("soft-deleted v2"));
}

#[test]
fn a_field_that_was_just_added_is_called_new() {
    let assessment = open(json!({"versions": [with_id(&[]), with_id(&[required("depot", "int")])]})).assessment();
    assert!(assessment.summary.starts_with("Fix the new field `depot`:"), "{}", assessment.summary);
}
