//! Over random reviews, the record, the migration and the fixes never contradict the assessment or the plan.

use fastrand::Rng;
use serde_json::{Value, json};
use skew_engine::{Engine, Markup};
use skew_model::{Fix, Mode, Status};

use crate::written::{avro, load, migrated, open, proto, service};

const NAMES: [&str; 5] = ["price", "user_name", "username", "qty", "amount"];

#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    number: usize,
    is_text: bool,
    is_required: bool,
}

fn text(format: &str, fields: &[Field], is_closed: bool) -> String {
    let kind = |field: &Field, number| if field.is_text { "string" } else { number };
    match format {
        "avro" => avro(Value::from_iter(fields.iter().map(|it| match (it.is_required, it.is_text) {
            (true, _) => json!({"name": it.name, "type": kind(it, "long")}),
            (false, true) => json!({"name": it.name, "type": "string", "default": ""}),
            (false, false) => json!({"name": it.name, "type": "long", "default": 0}),
        }))),
        "protobuf" => proto(&String::from_iter(
            fields.iter().map(|it| format!("{} {} = {}; ", kind(it, "int64"), it.name, it.number)),
        )),
        _ => json!({
            "type": "object",
            "properties": Value::from_iter(fields.iter().map(|it| (it.name, json!({"type": kind(it, "integer")})))),
            "required": Value::from_iter(fields.iter().filter(|it| it.is_required).map(|it| it.name)),
            "additionalProperties": !is_closed,
        })
        .to_string(),
    }
}

/// Makes one edit, and gives what the version declares about it.
fn edit(fields: &mut Vec<Field>, number: usize, rng: &mut Rng) -> Value {
    let name =
        rng.choice(NAMES.into_iter().filter(|name| fields.iter().all(|it| it.name != *name)).collect::<Vec<_>>());
    let at = rng.usize(..fields.len());
    match (rng.u8(0..7), name) {
        (0, Some(name)) => fields.push(Field { name, number, is_text: rng.bool(), is_required: rng.bool() }),
        (1, _) if fields.len() > 1 => _ = fields.remove(at),
        (2, _) => fields[at].is_required ^= true,
        (3, Some(name)) => {
            let old = std::mem::replace(&mut fields[at].name, name);
            return if rng.bool() { json!({"renamed": {old: name}}) } else { json!({}) };
        }
        (4, _) => return json!({"meaning_changed": [fields[at].name]}),
        _ => fields[at].is_text ^= true,
    }
    json!({})
}

fn random_review(seed: u64) -> Engine {
    let rng = &mut Rng::with_seed(seed);
    let (format, is_closed) = (rng.choice(["avro", "avro", "protobuf", "json-schema"]).unwrap(), rng.bool());
    let field = |number: usize| Field { name: NAMES[number - 1], number, is_text: rng.bool(), is_required: rng.bool() };
    let mut fields = [1, 2].map(field).to_vec();
    let mut versions = vec![json!({"text": text(format, &fields, is_closed), "registered": rng.u8(0..4) == 0})];
    for number in 3..rng.usize(4..=5) {
        let mut version = edit(&mut fields, number, rng);
        version["text"] = text(format, &fields, is_closed).into();
        versions.push(version);
    }
    let random_service = |index: usize| {
        let role = if index == 0 || rng.u8(0..4) == 0 { "producer" } else { "consumer" };
        let version = if rng.u8(0..12) == 0 { "latest".into() } else { format!("v{}", rng.usize(1..versions.len())) };
        let needs = if rng.bool() { vec![NAMES[rng.usize(0..2)]] } else { Vec::new() };
        let details = json!({"needs": needs, "pinned": rng.u8(0..8) == 0, "replay_days": rng.choice([0, 0, 7]),
            "strict": rng.u8(0..8) == 0, "uses_writer_schema": rng.u8(0..8) == 0});
        let name = if index == 1 && role == "consumer" && rng.u8(0..4) == 0 { 0 } else { index };
        service(&format!("s{name}"), role, &version, details)
    };
    let services: Vec<Value> = (0..seed as usize % 4).map(random_service).collect();
    open(json!({"format": format, "mode": rng.choice(Mode::SEVEN), "versions": versions, "services": services}))
}

#[test]
fn the_record_never_proposes_what_the_assessment_rejects() {
    let mut seen = Vec::new();
    for seed in 0..150 {
        let engine = random_review(seed);
        let (plan, record) = (engine.plan(), engine.record("", "", Markup::Markdown));
        let status = plan.assessment.status;
        assert_eq!(plan.assessment, engine.assessment(), "seed {seed}");
        assert!(record.contains(&skew_engine::markdown(&plan.assessment.summary)), "seed {seed}");
        let ships = record.contains("Skew proposes: ship");
        assert!(!ships || status <= Status::Ordered, "seed {seed}: {record}");
        let rollout = record.split("\n## ").find(|section| section.starts_with("Rollout")).unwrap_or_default();
        assert!(!rollout.contains("Set the mode"), "seed {seed}: {record}");
        assert!(status != Status::Unsafe || !plan.feasible, "seed {seed}: {record}");
        assert!(status > Status::Ordered || plan.feasible || !plan.already_broken.is_empty(), "seed {seed}: {record}");
        seen.push((status, ships));
    }
    let expected = [
        (Status::Safe, true),
        (Status::Ordered, true),
        (Status::NeedsReview, false),
        (Status::Unsafe, false),
        (Status::Rejected, false),
    ];
    assert!(expected.iter().all(|it| seen.contains(it)), "the reviews are too tame");
}

#[test]
fn an_inserted_migration_always_has_a_plan() {
    let mut inserted = 0;
    for seed in 0..300 {
        let engine = random_review(seed);
        let Some(migration) = engine.migration().filter(|it| !it.versions.is_empty()) else { continue };
        let plan = migrated(&engine).plan();
        assert!(plan.feasible && plan.assessment.status != Status::Unsafe, "seed {seed}: {plan:?}");
        assert!(
            migration.steps.ends_with(&Vec::from_iter(plan.steps.into_iter().map(|step| step.text))),
            "seed {seed}"
        );
        inserted += 1;
    }
    assert!(inserted > 40, "only {inserted} migrations were tried");
}

fn applied(engine: &Engine, fix: &Fix) -> Engine {
    let mut review = engine.review().clone();
    review.policy = fix.policy.unwrap_or(review.policy);
    for edit in &fix.edits {
        assert!(!review.versions[edit.version].registered);
        review.versions[edit.version].text.clone_from(&edit.text);
    }
    load(review)
}

#[test]
fn the_promise_of_a_fix_holds_for_the_whole_history() {
    let mut promises = 0;
    for seed in 0..150 {
        let engine = random_review(seed);
        let before = engine.report();
        for finding in &before.findings {
            let newer = finding.reader.max(finding.writer);
            for fix in engine.fixes(finding.reader, finding.writer, &finding.rule, &finding.path) {
                let after = applied(&engine, &fix).overview(usize::MAX);
                for (was, is) in before.transitions.iter().zip(&after.transitions) {
                    let is_kept =
                        |mode: &Mode| is.modes[mode] != Some(false) || is.to != newer && was.modes[mode] == Some(false);
                    assert!(fix.mends.iter().all(is_kept), "seed {seed}: {fix:?}");
                    assert!(is.to == newer || is_kept(&before.mode), "seed {seed}: {fix:?}");
                }
                promises += usize::from(!fix.mends.is_empty());
            }
        }
    }
    assert!(promises > 100, "only {promises} promises were checked");
}
