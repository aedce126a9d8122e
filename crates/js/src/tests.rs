use std::time::Duration;

use serde_json::{Value, json};

use crate::{Session, pace};

const ID: &str = r#"{"type":"record","name":"Order","fields":[{"name":"id","type":"string"}]}"#;
const ID_AND_SKU: &str =
    r#"{"type":"record","name":"Order","fields":[{"name":"id","type":"string"},{"name":"sku","type":"int"}]}"#;
const PROTO: &str = "syntax = \"proto3\";\nmessage Order { string id = 1; }";

fn session() -> Session {
    Session::new(&[skew_formats::AVRO], crate::Intake::PLAIN)
}

fn ask(session: &mut Session, request: Value) -> Value {
    serde_json::from_str(&session.answer(&request.to_string())).unwrap()
}

fn review(texts: &[&str]) -> Value {
    json!({"skew": 1, "versions": texts.iter().map(|text| json!({"text": text})).collect::<Vec<_>>()})
}

fn load(session: &mut Session, texts: &[&str], kept: &[(usize, usize)]) -> Value {
    ask(session, json!({"Load": {"review": review(texts), "kept": kept}}))
}

#[test]
fn a_load_answers_without_findings_and_the_full_report_has_them() {
    let session = &mut session();
    let report = &load(session, &[ID, ID_AND_SKU], &[])["Done"];
    assert_eq!((&report["accepted"], &report["findings"]), (&json!(false), &json!([])));
    assert_eq!(ask(session, json!("FullReport"))["Done"]["findings"][0]["path"], "sku");
}

#[test]
fn kept_versions_take_their_text_from_the_last_load() {
    let session = &mut session();
    load(session, &[ID, ID_AND_SKU], &[]);
    let swapped = load(session, &["", ""], &[(0, 1), (1, 0)]);
    assert_eq!(swapped, load(&mut self::session(), &[ID_AND_SKU, ID], &[]));
    assert_eq!(swapped["Done"]["accepted"], true);
}

#[test]
fn another_format_is_sent_to_its_engine_and_leaves_no_stale_review() {
    let session = &mut session();
    load(session, &[ID], &[]);
    assert_eq!(load(session, &[PROTO], &[]), json!({"Needs": "protobuf"}));
    assert_eq!(ask(session, json!("More")), json!({"Failed": "No review is loaded."}));
}

#[test]
fn an_unusable_review_never_gets_the_answers_of_the_one_before() {
    let session = &mut session();
    load(session, &[ID, ID], &[]);
    let report = &load(session, &[ID, PROTO], &[])["Done"];
    assert_eq!(report["headline"]["verdict"], "invalid");
    assert_eq!(ask(session, json!({"Pair": {"reader": 0, "writer": 1}}))["Failed"], report["problems"][0]["message"]);
    assert_eq!(ask(session, json!("Plan"))["Done"]["problems"], report["problems"]);
}

#[test]
fn senseless_requests_fail_and_leave_the_review_loaded() {
    let session = &mut session();
    assert!(ask(session, json!("Link"))["Failed"].is_string());
    load(session, &[ID], &[]);
    for request in [
        json!("Sideways"),
        json!({"Version": 1}),
        json!({"Pair": {"reader": 0, "writer": 1}}),
        json!({"Fixes": {"reader": 1, "writer": 0, "rule": "", "path": ""}}),
        json!({"Try": {"writer": 1, "input": "{}", "framing": "detect"}}),
        json!({"Records": {"version": 1, "count": 1, "bytes": ""}}),
        json!({"Load": {"review": review(&[""]), "kept": [[0, 1]]}}),
        json!({"Load": {"review": review(&[""]), "kept": [[1, 0]]}}),
    ] {
        assert!(ask(session, request.clone())["Failed"].is_string(), "{request}");
    }
    assert_eq!(ask(session, json!("More"))["Done"]["versions"], json!(["v1"]));
}

#[test]
fn a_glance_leaves_the_loaded_review_alone() {
    let session = &mut session();
    let loaded = load(session, &[ID], &[]);
    assert_eq!(ask(session, json!({"Glance": review(&[ID, ID_AND_SKU])}))["Done"]["accepted"], false);
    assert_eq!(ask(session, json!("More")), loaded);
}

#[test]
fn a_link_holds_the_text_as_the_user_has_it() {
    let session = &mut session();
    let text = format!("\u{feff}{ID}\r\n");
    load(session, &[&text], &[]);
    let link = ask(session, json!("Link"));
    assert_eq!(skew_intake::link::decode(link["Done"].as_str().unwrap()).unwrap().versions[0].text, text);
}

#[test]
fn asking_for_more_ends_in_the_whole_matrix() {
    let texts: Vec<_> = (0..30).map(|size| format!(r#"{{"type":"fixed","name":"Id","size":{size}}}"#)).collect();
    let session = &mut session();
    let mut report = load(session, &texts.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    assert!(report["Done"]["pending"].is_number());
    while report["Done"]["pending"].is_number() {
        report = ask(session, json!("More"));
    }
    assert_eq!(report["Done"]["wire"], ask(session, json!("FullReport"))["Done"]["wire"]);
}

#[test]
fn slices_grow_when_cells_are_cheap_and_shrink_when_they_are_dear() {
    assert_eq!(pace::next_cells(64, Duration::ZERO, 20), 256);
    assert_eq!(pace::next_cells(64, Duration::from_millis(100), 20), 16);
    assert_eq!(pace::next_cells(64, Duration::from_secs(9), 500), 5000);
}

#[test]
fn messages_are_fed_in_chunks_until_the_review_changes() {
    let session = &mut session();
    let feed = |session: &mut Session, text: &str, offset: usize| {
        let chunk = skew_model::InputFile { path: String::new(), bytes: text.into() };
        ask(session, json!({"FeedMessages": {"chunk": chunk, "offset": offset, "writer": null, "framing": "detect"}}))
    };
    load(session, &[ID, ID_AND_SKU], &[]);
    assert_eq!([feed(session, "044131\n04", 0), feed(session, "4132\n", 9)], [json!({"Done": 1}), json!({"Done": 2})]);
    assert_eq!(ask(session, json!("FinishMessages"))["Done"]["readers"][0]["failed"], 2);
    feed(session, "044131\n04", 0);
    load(session, &[ID], &[]);
    assert!(feed(session, "4132\n", 9)["Failed"].is_string());
}
