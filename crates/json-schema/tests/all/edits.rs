//! Remedies, migrations and variations as texts.

use serde_json::{Value, json};
use skew_json_schema::JsonSchema;
use skew_model::{Format, Reading, Source, Wire};

use crate::support::{Case, closed, object, samples, schemas};

#[test]
fn a_fix_keeps_the_layout_and_the_comments() {
    let reader = "{\n  \"type\": \"object\", // orders\n  \"required\": [\n    \"id\",\n    \"crop\"\n  ]\n}";
    let case = schemas(object(json!({}), &["id"]), reader);
    let fixes = case.fixes(&case.findings()[0], Reading::Whole);
    assert_eq!(fixes[0].edits[0].text, reader.replace(",\n    \"crop\"", ""));
}

#[test]
fn a_definition_that_is_carried_over_takes_its_references_along() {
    let writer = json!({"type": "object", "properties": {"total": {"$ref": "#/definitions/money"}}, "definitions": {"money": {"type": "integer"}}});
    let case = schemas(writer, closed(object(json!({}), &[])));
    let fixed: Value = case.fixes(&case.findings()[0], Reading::Whole)[0].edits[0].text.parse().unwrap();
    assert_eq!(fixed["properties"], json!({"total": {"type": "integer"}}));
}

#[test]
fn a_definition_that_is_carried_over_is_indented_for_its_new_place() {
    let money = json!({"type": "integer", "minimum": 0});
    let writer =
        json!({"type": "object", "properties": {"total": {"$ref": "#/$defs/a/b"}}, "$defs": {"a": {"b": money}}});
    let reader = |properties| format!("{:#}", closed(object(properties, &[])));
    let case = schemas(format!("{writer:#}"), reader(json!({"id": {}})));
    assert_eq!(
        case.fixes(&case.findings()[0], Reading::Whole)[0].edits[0].text,
        reader(json!({"id": {}, "total": money}))
    );
}

#[test]
fn a_rename_and_a_new_type_go_through_in_two_steps() {
    let text = json!({"type": "string"});
    let plan = object(json!({"code": text, "seats": {"type": "integer"}}), &["code"]);
    let old = object(json!({"customer_id": text, "plan": text}), &["customer_id", "plan"]);
    let new = object(json!({"account_id": text, "plan": plan}), &["account_id", "plan"]);
    for (old, new, stance) in [(old.clone(), new.clone(), 0), (closed(old), closed(new), 1)] {
        let case = schemas(&old, new);
        let way = &case.format.expand_contract(&case.pair(), &[("customer_id".into(), "account_id".into())])[stance];
        assert_eq!(way.moved, [("customer_id".into(), "account_id".into()), ("plan".into(), "plan_v2.code".into())]);
        for neighbour in [old.to_string(), way.contract.clone()] {
            let step = schemas(&way.expand, neighbour);
            assert_eq!(if stance == 0 { step.wire() } else { step.reversed().wire() }, Wire::Safe, "{}", way.expand);
        }
    }
}

#[test]
fn a_migration_edits_the_file_that_the_change_is_in() {
    let main = object(json!({"total": {"$ref": "money.json"}}), &[]).to_string();
    let source = |kind| {
        let money = object(json!({"amount": {"type": kind}}), &["amount"]).to_string();
        Source::new(&main, &[("money.json".into(), money)].into())
    };
    let case = Case::<JsonSchema>::of_sources([source("number"), source("string")]);
    let draft = &case.format.migrations(&case.pair(), &[])[0];
    assert_eq!(draft.moved, [("total.amount".into(), "total.amount_v2".into())]);
    let expanded: Value = draft.expand[&1].parse().unwrap();
    assert_eq!(expanded["properties"], json!({"amount": {"type": "number"}, "amount_v2": {"type": "string"}}));
    assert_eq!((draft.expand.len(), case.format.remedies(&case.pair(), &case.findings()[0])[0].edits[0].file), (1, 1));
}

#[test]
fn a_new_meaning_gets_a_new_name() {
    let redefined = [("price".to_owned(), "price".to_owned())];
    let schema = object(json!({"price": {"type": "number"}}), &["price"]);
    let (case, events) = (schemas(&schema, &schema), samples(json!({"price": 12}), json!({"price": 1200})));
    for drafts in
        [case.format.migrations(&case.pair(), &redefined), events.format.migrations(&events.pair(), &redefined)]
    {
        assert_eq!(drafts[0].moved, [("price".into(), "price_v2".into())]);
        assert!(drafts[0].expand[&0].contains("\"price\"") && !drafts[0].contract[&0].contains("\"price\""));
    }
}

#[test]
fn variations_parse_and_include_both_harmless_and_harmful_ones() {
    let fields =
        json!({"id": {"type": "string"}, "count": {"type": "integer", "default": 1}, "state": {"enum": ["a", "b"]}});
    let case = schemas("{}", object(fields, &["id"]));
    let reader = case.pair().reader;
    let variations = case.format.variations(reader, &case.settings);
    let wires: Vec<Wire> = variations.iter().map(|it| schemas(reader.source.main(), &it.text).wire()).collect();
    assert!(wires.len() >= 12 && wires.contains(&Wire::Safe) && wires.contains(&Wire::Fails), "{wires:?}");
}
