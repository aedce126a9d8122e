//! `skew audit`.

use serde_json::{Value, json};

use crate::{sandbox::Sandbox, schemas::*};

fn histories() -> Vec<(&'static str, Vec<String>)> {
    vec![
        ("clean", vec![order(&[ID]), order(&[ID, NOTE])]),
        ("corrupt", vec![order(&[MILLIS]), order(&[MICROS])]),
        ("damaged", vec![order(&[ID]), "{\"type\": \"record\"".into()]),
        ("shrinking", vec![order(&[ID, DEPOT]), order(&[ID])]),
        ("stranded", vec![order(&[ID]), order(&[ID, COUNT])]),
    ]
}

fn entries() -> Vec<Value> {
    let entries = histories().into_iter().flat_map(|(subject, texts)| (1..).zip(texts).map(move |it| (subject, it)));
    let entry =
        |(id, (subject, (version, text)))| json!({"subject": subject, "version": version, "id": id, "schema": text});
    (1..).zip(entries).map(entry).collect()
}

fn dump() -> String {
    let schemas = entries().into_iter().map(|entry| {
        format!(
            "{} {entry}\n",
            json!({"keytype": "SCHEMA", "subject": entry["subject"], "version": entry["version"], "magic": 1})
        )
    });
    let modes = [("clean", "FULL"), ("shrinking", "BACKWARD"), ("stranded", "NONE")].map(|(subject, mode)| {
        format!(
            "{} {}\n",
            json!({"keytype": "CONFIG", "subject": subject, "magic": 0}),
            json!({"compatibilityLevel": mode})
        )
    });
    schemas.chain(modes).collect()
}

fn kinds(subject: &Value) -> Vec<&str> {
    subject["flags"].as_array().unwrap().iter().map(|flag| flag["kind"].as_str().unwrap()).collect()
}

const APPROVED: &str = r#"skew = 1
[subjects]
clean = { mode = "FULL", owner = "checkout" }
shrinking = { mode = "FULL", owner = "checkout" }
"#;

#[test]
fn each_subject_is_judged_and_a_bad_one_stops_nothing() {
    let audit = Sandbox::new().write("skew.toml", APPROVED).piped(&dump(), "audit --json").exits(1).json();
    let [clean, corrupt, damaged, shrinking, stranded] = &audit["subjects"].as_array().unwrap()[..] else {
        panic!("{audit}")
    };
    assert_eq!((kinds(clean), &clean["strongest"]), (vec![], &json!(["FULL_TRANSITIVE"])));
    assert_eq!((kinds(corrupt), &corrupt["misreading"]), (vec!["silent-corruption", "no-owner"], &json!(["v1", "v2"])));
    assert_eq!((kinds(damaged)[0], &damaged["strongest"]), ("not-checked", &json!([])));
    assert_eq!(kinds(shrinking), ["mode-differs", "history-refused"]);
    assert_eq!(shrinking["strongest"], json!(["BACKWARD_TRANSITIVE"]));
    assert_eq!(kinds(stranded), ["unreadable-data", "mode-none", "no-owner"]);
    assert_eq!(stranded["cannot_read_retained"], json!(["v2"]));
}

#[test]
fn the_table_is_for_people_and_for_markdown() {
    let sandbox = Sandbox::new();
    sandbox.write("skew.toml", APPROVED).write("dump.txt", dump());
    insta::assert_snapshot!(sandbox.skew("audit dump.txt").stdout);
    sandbox
        .skew("audit --output markdown dump.txt")
        .says("| clean | 2 | FULL | FULL | checkout | FULL_TRANSITIVE | none | none |");
}

#[test]
fn a_list_of_schemas_states_no_mode() {
    let export = json!(entries()[..2]).to_string();
    let in_force = |words| Sandbox::new().piped(&export, words).exits(0).json()["subjects"][0]["in_force"].clone();
    assert_eq!((in_force("audit --json"), in_force("audit --json --mode full")), (json!(null), json!("FULL")));
}

#[test]
fn data_past_its_retention_needs_no_reader() {
    let export = json!(entries()[8..]).to_string();
    let aged =
        |days| format!("skew = 1\n[subjects.stranded]\nretention_days = 7\nfacts.v1.last_written_days_ago = {days}");
    Sandbox::new().write("skew.toml", aged(6)).piped(&export, "audit").exits(1);
    Sandbox::new().write("skew.toml", aged(7)).piped(&export, "audit").exits(0);
}

#[test]
fn what_is_no_export_is_refused_with_a_way_to_get_one() {
    let sandbox = Sandbox::new();
    sandbox.piped(&order(&[ID]), "audit").exits(2).says("not a registry's export");
    sandbox.skew("audit --help").exits(0).says("curl -s");
}
