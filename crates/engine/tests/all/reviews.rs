//! Whole design reviews. A new test is a new file in `tests/reviews`; read its snapshot as product copy.

use serde_json::json;
use skew_engine::Markup;
use skew_model::{Answers, ChangeClass, Framing, Mode, Order, Wire};

use crate::written::{avro, json_schema, load, migrated, open, proto};

#[test]
fn every_review_gives_its_record() {
    insta::glob!("..", "reviews/*.json", |path| {
        let engine = load(serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap());
        insta::assert_snapshot!(engine.record("2026-01-31", "https://example.org/#review=x", Markup::Markdown));
    });
}

#[test]
fn a_changed_type_has_a_migration_and_then_a_plan_in_every_format() {
    let histories = [
        ("avro", avro(json!([{"name": "total", "type": "long"}])), avro(json!([{"name": "total", "type": "string"}]))),
        ("protobuf", proto("int64 total = 1;"), proto("string total = 1;")),
        (
            "json-schema",
            json_schema(json!({"total": {"type": "integer"}}), &["total"]),
            json_schema(json!({"total": {"type": "string"}}), &["total"]),
        ),
        ("json-sample", r#"{"total": 25}"#.into(), r#"{"total": "25"}"#.into()),
    ];
    for (format, old, new) in histories {
        let engine = open(json!({"format": format, "versions": [{"text": old}, {"text": new}], "services": [
            {"name": "shop", "role": "producer", "version": "v1"},
            {"name": "ledger", "role": "consumer", "version": "v1", "needs": ["total"], "replay_days": 30},
        ]}));
        assert!(!engine.plan().feasible, "{format}");
        let plan = migrated(&engine).plan();
        let moves = plan
            .steps
            .iter()
            .filter_map(|step| Some(format!("{} {}", step.what.service.as_ref()?, step.what.version.as_ref()?)));
        assert_eq!(
            moves.collect::<Vec<_>>(),
            ["shop v2-expand", "ledger v2", "shop v2"],
            "{format}: {:?}",
            plan.blockers
        );
        assert_eq!(plan.steps.last().unwrap().day, 30, "{format}");
    }
}

#[test]
fn a_mode_that_forbids_the_migration_gets_the_new_topic_route() {
    let versions = [json!([{"name": "total", "type": "long"}]), json!([{"name": "total", "type": "string"}])]
        .map(|it| json!({"text": avro(it)}));
    let new_topic = |mode| open(json!({"mode": mode, "versions": versions})).migration().unwrap().new_topic.len();
    assert_eq!((new_topic("BACKWARD"), new_topic("FULL_TRANSITIVE")), (0, 5));
}

#[test]
fn a_declared_rename_is_lost_even_where_none_would_be_guessed() {
    let old = avro(json!([{"name": "price", "type": "string", "default": ""}]));
    let new = avro(json!([{"name": "amount", "type": "long", "default": 0}]));
    let mut engine = open(json!({"versions": [{"text": old}, {"text": new}]}));
    assert_eq!(engine.report().transitions[0].order, Order::Any);

    let mut review = engine.review().clone();
    review.versions[1].renamed.insert("price".into(), Some("amount".into()));
    engine.load(review);
    let finding = &engine.pair(1, 0).findings[0];
    assert_eq!(
        (finding.rule.as_str(), finding.witness.as_ref().unwrap().outcome()),
        ("review/renamed-field-lost", Wire::Misreads)
    );
    assert_eq!(engine.report().transitions[0].order, Order::None);
}

#[test]
fn changes_are_classed_and_ask_about_meaning() {
    let old = avro(
        json!([{"name": "id", "type": "string", "doc": "Ours"}, {"name": "wait_ms", "type": "long"}, {"name": "n", "type": "int"}]),
    );
    let new = avro(json!([
        {"name": "id", "type": "string", "doc": "Theirs"},
        {"name": "wait_s", "type": "long", "aliases": ["wait_ms"]},
        {"name": "n", "type": "int"},
        {"name": "note", "type": "string", "default": ""},
    ]));
    let changes = open(json!({"versions": [{"text": old}, {"text": new}]})).changes(0, 1);
    let rows: Vec<_> = changes.iter().map(|it| (it.path.as_str(), it.class, it.question.is_some())).collect();
    assert_eq!(
        rows,
        [("wait_s", ChangeClass::Breaking, true), ("id", ChangeClass::Risky, true), ("note", ChangeClass::Safe, false)]
    );
    assert_eq!((changes[0].new_reads_old, changes[0].old_reads_new), (Wire::Safe, Wire::Fails));
}

#[test]
fn a_fix_to_an_old_version_says_so() {
    let engine = open(json!({"mode": "FORWARD", "versions": [
        {"text": avro(json!([{"name": "id", "type": "string"}, {"name": "depot", "type": "string"}]))},
        {"text": avro(json!([{"name": "id", "type": "string"}]))},
    ]}));
    let finding = &engine.pair(0, 1).findings[0];
    let fixes = engine.fixes(0, 1, &finding.rule, &finding.path);
    assert!(fixes[0].caution.is_none() && fixes[0].mends.contains(&Mode::Forward));
    let to_old: Vec<_> = fixes.iter().filter(|fix| fix.edits[0].version == 0).collect();
    assert!(!to_old.is_empty() && to_old.iter().all(|fix| fix.caution.as_ref().unwrap().contains("edits v1")));
}

#[test]
fn only_the_version_that_drops_a_field_is_told_to_keep_it() {
    let id = json!({"name": "id", "type": "string"});
    let engine = open(json!({"versions": [
        {"text": avro(json!([id]))},
        {"text": avro(json!([id, {"name": "depot", "type": "string"}]))},
        {"text": avro(json!([id, {"name": "a", "type": "int", "default": 0}]))},
        {"text": avro(json!([id, {"name": "b", "type": "boolean", "default": false}]))},
    ]}));
    for (writer, title) in [(0, "Add `depot` to v1"), (2, "Keep writing `depot`"), (3, "Put `depot` back in v4")] {
        let fixes = engine.fixes(1, writer, "avro/missing-default", "depot");
        assert_eq!(fixes.iter().find(|fix| fix.edits[0].version == writer).unwrap().title, title);
    }
}

#[test]
fn a_fix_that_passes_every_mode_does_not_list_them() {
    let version = |kind| json!({"text": avro(json!([{"name": "id", "type": kind}]))});
    let engine = open(json!({"versions": [version("string"), version("int")]}));
    let finding = &engine.pair(1, 0).findings[0];
    let fixes = engine.fixes(1, 0, &finding.rule, &finding.path);
    let fix = fixes.iter().find(|fix| fix.mends.len() == 6).unwrap();
    assert_eq!(fix.effect, "Makes the change fully compatible.");
}

#[test]
fn an_own_message_is_read_alike_in_every_notation() {
    let engine = open(json!({"versions": [{"text": avro(json!([{"name": "id", "type": "string"}]))}]}));
    for input in [r#"{"id": "A1"}"#, "04 41 31", "BEEx", "00 00 00 00 11 04 41 31", "AAAAABEEQTE="] {
        assert_eq!(
            engine.try_message(0, input, Framing::Detect).reads[0].witness.read,
            Some(json!({"id": "A1"})),
            "{input}"
        );
    }
    assert_eq!(engine.try_message(0, r#"{"id": "A1"}"#, Framing::Detect).understood, "Read as JSON.");
    assert_eq!(engine.try_message(0, r#"{"id": 7}"#, Framing::Detect).misfit.unwrap().path, "id");
}

#[test]
fn each_weaker_mode_lets_a_real_break_through() {
    let schema = avro(json!([{"name": "id", "type": "string"}, {"name": "total", "type": "long"}]));
    let engine = open(json!({"versions": [{"text": schema}]}));
    assert_eq!(engine.advice(Answers::default()).mode, Mode::Backward);
    assert_eq!(engine.advice(Answers { old_consumers: true, ..Answers::default() }).mode, Mode::ForwardTransitive);
    let advice = engine.advice(Answers { old_consumers: true, replay: true, old_producers: false });
    assert_eq!((advice.mode, advice.loopholes.len()), (Mode::FullTransitive, 6));
    for loophole in advice.loopholes {
        let versions: Vec<_> = [&schema].into_iter().chain(&loophole.texts).map(|text| json!({"text": text})).collect();
        let report = open(json!({"mode": loophole.mode, "versions": versions})).report();
        assert_eq!(report.accepted, Some(true), "{}", loophole.message);
        assert!(report.concerns.iter().any(|it| it.wire.breaks()), "{}", loophole.message);
    }
}

#[test]
fn markup_in_a_review_stays_text_in_the_record() {
    let markup = "<img src=x> [a](b)\n# c";
    let engine = open(json!({"subject": markup, "owner": markup, "reason": markup, "decision": markup,
        "versions": [{"name": markup, "text": avro(json!([]))}],
        "services": [{"name": markup, "owner": markup, "role": "consumer", "version": markup}]}));
    let markdown = engine.record(markup, "javascript:alert(1)", Markup::Markdown);
    let outside_code: String = markdown.split('`').step_by(2).collect();
    assert!(!outside_code.replace("\\<", "").contains('<') && !outside_code.contains("[a]("), "{markdown}");
    assert!(!markdown.contains("\n# c"), "{markdown}");
    let html = engine.record(markup, "https://example.org/\"><img>", Markup::Html);
    assert!(html.contains("&lt;img") && !html.contains("<img") && !markdown.contains("javascript"), "{html}");
}

#[test]
fn a_loophole_blames_only_what_the_edit_breaks() {
    let engine = load(serde_json::from_str(include_str!("../reviews/money-in-one-step.json")).unwrap());
    let loophole = engine.advice(Answers::default()).loopholes.remove(0);
    assert!(!loophole.message.contains("`note`") || loophole.breaks.is_empty(), "{}", loophole.message);
}

#[test]
fn the_matrix_sees_what_lies_between_two_versions_as_a_lone_pair_does() {
    let bodies = ["string a = 1;", "", "string b = 1;", "not a field", "string c = 1;", "reserved 1;", "string a = 1;"];
    let review = json!({"format": "protobuf", "versions": bodies.map(|body| json!({"text": proto(body)}))});
    let matrix = open(review.clone()).overview(usize::MAX).wire;
    let alone = open(review);
    for (reader, row) in matrix.iter().enumerate() {
        for (writer, &wire) in row.iter().enumerate() {
            assert_eq!(wire, alone.pair(reader, writer).wire, "{reader} reading {writer}");
        }
    }
    // The number is reused across the gap at v2, and only renamed from v3 to v5.
    assert_eq!([matrix[2][0], matrix[0][2]], [Some(Wire::Misreads); 2]);
    assert_ne!(matrix[4][2], Some(Wire::Misreads));
}

#[test]
fn a_repeated_version_is_not_taken_for_a_gap_in_the_mode() {
    let version = json!({"text": avro(json!([{"name": "id", "type": "string"}]))});
    let summary = open(json!({"versions": [version, version]})).pair(1, 0).summary;
    assert!(summary.contains("nothing to check"), "{summary}");
}
