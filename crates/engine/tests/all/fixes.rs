//! A fix is offered only with a promise that it keeps.

use serde_json::{Value, json};
use skew_engine::Engine;
use skew_model::{Fix, Mode};

use crate::written::{avro, billing, open, shop};

fn fixes_at(engine: &Engine, reader: usize, writer: usize, path: &str) -> Vec<Fix> {
    let findings = engine.pair(reader, writer).findings;
    findings.iter().filter(|it| it.path == path).flat_map(|it| engine.fixes(reader, writer, &it.rule, path)).collect()
}

fn with_field(name: &str) -> Value {
    json!({"text": avro(json!([{"name": "id", "type": "long"}, {"name": name, "type": "string"}]))})
}

fn adds_alias(fix: &Fix) -> bool {
    fix.edits[0].text.contains("aliases")
}

#[test]
fn a_confirmed_rename_keeps_its_alias_fix() {
    for name in ["username", "login"] {
        let mut versions = [with_field("user_name"), with_field(name)];
        versions[1]["renamed"] = json!({"user_name": name});
        let fixes = fixes_at(&open(json!({"versions": versions})), 1, 0, name);
        assert!(adds_alias(&fixes[0]) && fixes[0].mends.contains(&Mode::Backward), "{name}: {fixes:?}");
    }
}

#[test]
fn a_fix_that_loses_a_renamed_value_is_dropped_or_carries_a_warning() {
    let sample = |name: &str| json!({"text": json!({"id": 1, name: "ann"}).to_string()});
    for (format, version) in [("avro", &with_field as &dyn Fn(&str) -> Value), ("json-sample", &sample)] {
        for (name, is_guess) in [("username", false), ("login", true)] {
            let engine = open(json!({"format": format, "versions": [version("user_name"), version(name)]}));
            let keeps_the_value =
                |fix: &&Fix| fix.edits.iter().all(|it| it.version == 0 || it.text.contains("user_name"));
            for fix in fixes_at(&engine, 1, 0, name).iter().filter(|fix| !keeps_the_value(fix)) {
                assert!(is_guess && fix.caution.as_ref().unwrap().contains("its value is lost"), "{format}: {fix:?}");
            }
        }
    }
}

#[test]
fn a_fix_does_not_move_the_rejection_to_an_earlier_version() {
    let (id, note) = (json!({"name": "id", "type": "long"}), json!({"name": "note", "type": "string", "default": ""}));
    let versions = [json!([id]), json!([id, note]), json!([id, note, {"name": "email", "type": "string"}])];
    let fixes = fixes_at(&open(json!({"versions": versions.map(|it| json!({"text": avro(it)}))})), 2, 1, "email");
    assert!(!fixes.is_empty() && fixes.iter().all(|fix| fix.edits.iter().all(|edit| edit.version == 2)), "{fixes:?}");
}

#[test]
fn a_registered_version_is_never_edited() {
    let edits_v1 = |registered: bool, services: Value| {
        let mut versions = [with_field("depot"), json!({"text": avro(json!([{"name": "id", "type": "long"}]))})];
        versions[0]["registered"] = registered.into();
        let fixes = fixes_at(&open(json!({"versions": versions, "services": services})), 0, 1, "depot");
        assert!(!fixes.is_empty());
        fixes.iter().any(|fix| fix.edits[0].version == 0)
    };
    assert_eq!(
        [edits_v1(false, json!([])), edits_v1(true, json!([])), edits_v1(false, json!([shop()]))],
        [true, false, false]
    );
}

#[test]
fn a_fix_names_the_listed_consumer_that_it_does_not_help() {
    let alias_caution = |consumer| {
        let versions = [with_field("user_name"), with_field("username")];
        let engine = open(json!({"versions": versions, "services": [shop(), billing(consumer)]}));
        fixes_at(&engine, 1, 0, "username").into_iter().find(adds_alias).unwrap().caution
    };
    assert_eq!(alias_caution(json!({"needs": ["user_name"]})), None);
    assert!(alias_caution(json!({"needs": ["user_name"], "uses_writer_schema": true})).unwrap().contains("`billing`"));
    assert!(alias_caution(json!({"client": "python-avro"})).unwrap().contains("`billing`"));
}
