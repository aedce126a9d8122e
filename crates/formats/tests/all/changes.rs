use serde_json::json;
use skew_model::{Change, ChangeClass, Status, Wire};

use crate::support::*;

fn changes(texts: [&str; 2], keys: serde_json::Value) -> Vec<Change> {
    load(review(&texts, keys)).report().changes
}

#[test]
fn a_change_to_a_shared_type_is_listed_once_with_every_path() {
    let order = |kind: &str| {
        let money = json!({"type": "record", "name": "Money", "fields": [required("amount", kind)]});
        avro(json!([required("price", money), required("tax", "Money")]))
    };
    let changes = changes([&order("int"), &order("string")], json!({}));
    assert_eq!(changes.len(), 1);
    assert_eq!(
        (changes[0].class, changes[0].paths.join(" ")),
        (ChangeClass::Breaking, "price.amount tax.amount".into())
    );
}

#[test]
fn a_change_names_the_findings_that_it_causes() {
    let engine = load(review(&[&avro(json!([required("depot", "string")])), &avro(json!([]))], json!({})));
    let key = &engine.report().changes[0].findings[0];
    let finding = &engine.pair(key.reader, key.writer).findings[0];
    assert_eq!((key, finding.witness.is_some()), (&finding.into(), true));
}

#[test]
fn a_lone_field_that_gives_way_to_one_of_another_type_raises_the_question_only_if_it_does_harm() {
    let guess = |old, new| {
        let changes = changes([&avro(json!([old])), &avro(json!([new]))], json!({}));
        changes.into_iter().find_map(|it| it.guessed_from)
    };
    assert_eq!(guess(required("price", "double"), required("amount", "string")).as_deref(), Some("price"));
    assert_eq!(guess(optional("price", "double"), optional("amount", "string")), None);
}

#[test]
fn a_break_outside_the_followed_message_is_not_called_safe() {
    let file = |kind: &str| proto(&format!("message A {{ string id = 1; }} message B {{ {kind} n = 1; }}"));
    let keys = json!({"format": "protobuf", "message": "A", "mode": "NONE"});
    let report = load(review(&[&file("string"), &file("double")], keys)).report();
    assert_eq!(report.changes[0].label(), "not followed");
    assert!(report.assessment.caveats[0].contains("`A`"));
}

#[test]
fn a_new_unit_in_a_name_needs_review() {
    let file = |name: &str| proto(&format!("message A {{ int32 {name} = 1; }}"));
    let keys = json!({"format": "protobuf"});
    assert_eq!(assess(&[&file("timeout_ms"), &file("timeout_seconds")], keys).status, Status::NeedsReview);
}

#[test]
fn fields_with_one_path_in_two_branches_each_get_their_own_consequence() {
    let event = |put: &str, delete: &str| {
        let branch = |name, kind| json!({"type": "record", "name": name, "fields": [required("at", kind)]});
        avro(json!([required("body", json!([branch("Put", put), branch("Delete", delete)]))]))
    };
    let changes = changes([&event("int", "int"), &event("long", "string")], json!({}));
    let outcomes = Vec::from_iter(changes.iter().map(|it| (it.path.as_str(), it.new_reads_old, it.old_reads_new)));
    assert_eq!(outcomes, [("body.at", Wire::Fails, Wire::Fails), ("body.at", Wire::Safe, Wire::Fails)]);
}

#[test]
fn a_change_reads_as_a_sentence() {
    let said = |format: &str, old: &str, new: &str| changes([old, new], json!({"format": format})).remove(0).message;
    let field = |aliases| avro(json!([{"name": "title", "type": "int", "aliases": aliases}]));
    assert_eq!(said("avro", &field(json!([])), &field(json!(["name"]))), "`title`: the alias `name` was added.");
    assert_eq!(said("json-schema", "{}", r#"{"anyOf": [{}, {}]}"#), "The schema: anyOf with 2 schemas was added.");
    let library = |kind: &str| json!({"$defs": {"M": {"type": kind}}}).to_string();
    assert_eq!(
        said("json-schema", &library("string"), &library("null")),
        "`#/$defs/M`: `type` changed from `\"string\"` to `\"null\"`."
    );
}

#[test]
fn a_finding_that_no_edit_accounts_for_is_listed_once_for_both_directions() {
    let order = proto(r#"import "money.proto"; message Order { Money total = 1; }"#);
    let money =
        |kind: &str| json!({"files": {"money.proto": proto(&format!("message Money {{ {kind} units = 1; }}"))}});
    let listed =
        changes([&order, &order], json!({"format": "protobuf", "versions": [money("int64"), money("double")]}));
    let listed: Vec<_> = listed.iter().map(|it| (it.path.as_str(), it.class)).collect();
    assert_eq!(listed, [("total.units", ChangeClass::Breaking), ("total", ChangeClass::Risky)]);

    let edited = order.replace("= 1;", "= 1; string note = 2;");
    let report = load(review(&[&order, &edited], json!({"format": "protobuf"}))).report();
    assert_eq!(report.changes.iter().filter(|it| it.path == "total").count(), 1);
    assert!(report.assessment.summary.starts_with("Add `money.proto`"), "{}", report.assessment.summary);
}

#[test]
fn a_rejected_change_outside_the_followed_message_claims_nothing_about_real_messages() {
    let text = |kind: &str| proto(&format!("message A {{ string a = 1; }} message B {{ {kind} b = 1; }}"));
    let report =
        load(review(&[&text("string"), &text("int32")], json!({"format": "protobuf", "message": "A"}))).report();
    assert_eq!((report.assessment.status, report.changes[0].not_followed), (Status::Rejected, true));
    assert!(report.assessment.summary.ends_with("outside the message that Skew follows."));
}

#[test]
fn a_rejection_in_the_other_direction_says_that_it_does_not_apply() {
    let object = |properties: serde_json::Value| json!({"type": "object", "properties": properties}).to_string();
    let (old, new) = (object(json!({"id": {}, "email": {"type": "string"}})), object(json!({"id": {}})));
    let is_excused = |mode: &str| {
        let changes = load(review(&[&old, &new], json!({"format": "json-schema", "mode": mode}))).changes(0, 1);
        changes[0].consequence.as_ref().unwrap().ends_with(&format!("That doesn't apply under {mode}."))
    };
    assert_eq!(["BACKWARD", "NONE", "FORWARD", "FULL"].map(is_excused), [true, true, false, false]);
}

#[test]
fn a_message_that_wraps_the_root_is_listed_once() {
    let order = "message Order { string id = 1; }";
    let (old, new) = (proto(order), proto(&format!("{order} message Batch {{ repeated Order all = 1; }}")));
    let changes = load(review(&[&old, &new], json!({"format": "protobuf"}))).changes(0, 1);
    assert_eq!(changes.iter().filter(|it| it.message.contains("`Batch`")).count(), 1);
}

#[test]
fn a_record_that_joins_another_in_a_union_is_not_given_its_fields() {
    let record = |name: &str, field| json!({"type": "record", "name": name, "fields": [required(field, "string")]});
    let (card, bank) = (record("shop.Card", "number"), record("shop.Bank", "iban"));
    let engine = load(review(&[&card.to_string(), &json!([bank, card]).to_string()], json!({})));
    let findings = engine.pair(0, 1).findings;
    let said = Vec::from_iter(findings.iter().map(|it| it.message.as_str()));
    assert_eq!(
        said,
        [
            "In v2 data, the message can be `shop.Bank`, but v1 reads only `shop.Card`.",
            "The record `Bank` of v2 can't be read as the `Card` of v1, whose field `number` has no default."
        ]
    );
    assert!(engine.fixes(0, 1, &findings[1].rule, "number").is_empty());
    assert!(engine.changes(0, 1).iter().all(|it| !it.message.contains("namespace")));
}
