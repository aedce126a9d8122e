//! Over random reviews, the record, the migration and the fixes never contradict the assessment or the plan.

use fastrand::Rng;
use serde_json::{Value, json};
use skew_engine::{Engine, Markup};
use skew_model::{Action, Cleanup, Fix, Mode, Order, Review, Service, ServiceRole, Status};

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
        "json-sample" => {
            let value = |field: &Field| if field.is_text { json!("a") } else { json!(1) };
            Value::from_iter(fields.iter().map(|it| (it.name, value(it)))).to_string()
        }
        "openapi" => {
            let schema = text("json-schema", fields, is_closed);
            format!(r#"{{"openapi": "3.1.0", "components": {{"schemas": {{"Order": {schema}}}}}}}"#)
        }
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
    random_review_in(&["avro", "avro", "protobuf", "json-schema"], seed)
}

fn random_review_in(formats: &[&str], seed: u64) -> Engine {
    let rng = &mut Rng::with_seed(seed);
    let (format, is_closed) = (*rng.choice(formats).unwrap(), rng.bool());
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
    let format = if format == "openapi" { "json-schema" } else { format };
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
        let is_a_repair = !plan.already_broken.is_empty();
        assert!(status != Status::Unsafe || !plan.feasible || is_a_repair, "seed {seed}: {record}");
        let promises_any_order = plan.assessment.order.as_ref().is_some_and(|it| it.text == "Any order.");
        assert!(
            !promises_any_order || plan.feasible || is_a_repair || status == Status::Rejected,
            "seed {seed}: {record}"
        );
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
fn nothing_speaks_of_a_registry_where_there_is_none() {
    let mut rejected = 0;
    for seed in 0..400 {
        let mut review = random_review_in(&["json-sample", "openapi"], seed).review().clone();
        review.versions[0].registered = false;
        if let Some(last) = review.services.last_mut().filter(|_| seed % 3 == 0) {
            last.version = "latest".into();
        }
        let engine = load(review);
        let (report, record) = (engine.report(), engine.record("", "", Markup::Markdown));
        let notes = report.transitions.iter().flat_map(|it| &it.notes).chain([&report.headline.registry]);
        let said = record.lines().filter(|line| !line.starts_with("| Owner")).chain(notes.map(String::as_str));
        let mentions = |line: &&str| ["regist", "confluent"].iter().any(|it| line.to_lowercase().contains(it));
        assert_eq!(said.filter(mentions).find(|line| !line.contains("no registry")), None, "seed {seed}");
        rejected += usize::from(report.assessment.status == Status::Rejected);
    }
    assert!(rejected > 40, "only {rejected} reviews were rejected");
}

/// Also with a compacted topic or a pinned producer, where old data never goes.
fn review_to_migrate(seed: u64) -> Engine {
    let mut review = random_review(seed).review().clone();
    match seed % 5 {
        0 => (review.cleanup, review.deployment.replay) = (Cleanup::Compact, true),
        1 => review.services.push(Service { pinned: true, ..Service::new("old", ServiceRole::Producer, "v1") }),
        _ => {}
    }
    load(review)
}

#[test]
fn an_inserted_migration_always_has_a_plan() {
    let (mut inserted, mut single, mut needless) = (0, 0, 0);
    for seed in 0..400 {
        let engine = review_to_migrate(seed);
        let before = engine.plan();
        let has_no_order = engine.overview(0).transitions.last().is_some_and(|it| it.order == Order::None);
        needless += usize::from(has_no_order && before.feasible);
        let Some(migration) = engine.migration() else { continue };
        assert!(!before.feasible && before.assessment.status > Status::Ordered, "seed {seed}: it is not needed");
        let added = Vec::from_iter(migration.versions.iter().filter(|it| !it.deleted));
        let Some(first) = added.first() else { continue };
        let after = migrated(&engine);
        let plan = after.plan();
        assert!(plan.feasible && plan.assessment.status != Status::Unsafe, "seed {seed}: {plan:?}");
        let steps = Vec::from_iter(plan.steps.iter().map(|step| step.text.clone()));
        assert!(migration.steps.ends_with(&steps), "seed {seed}");
        assert!(added.get(1).is_none_or(|it| it.text != first.text), "seed {seed}: the versions are the same");
        // Nobody can be on a version that was only just written, so the rollout starts with registering it.
        let registered = plan.steps.iter().filter(|it| it.what.action == Action::Register);
        let registered = Vec::from_iter(registered.map(|it| &it.what.version));
        let is_new = |text: &String| engine.review().versions[..migration.replaces].iter().all(|it| it.text != *text);
        for version in added.iter().filter(|it| is_new(&it.text)) {
            assert!(registered.contains(&&version.name), "seed {seed}: {steps:?}");
        }
        inserted += 1;
        single += usize::from(added.len() == 1 && first.renamed.is_empty());
    }
    assert!(inserted > 40 && single > 0, "only {inserted} migrations were tried, {single} of one version");
    assert!(needless > 0, "no review had a plan although its versions have no order");
}

#[test]
fn a_break_that_came_with_the_new_version_is_never_safe() {
    let mut broken = 0;
    for seed in 0..400 {
        let mut review = random_review(seed).review().clone();
        let newest = review.name_of(review.versions.len() - 1);
        if review.services.len() < 2 || !load(review.clone()).plan().already_broken.is_empty() {
            continue;
        }
        let (previous, early) = (review.name_of(review.versions.len() - 2), seed as usize / 4 % 2);
        review.services[early].version = previous;
        if !load(review.clone()).plan().already_broken.is_empty() {
            continue;
        }
        review.services[early].version = newest;
        let plan = load(review).plan();
        if !plan.already_broken.is_empty() {
            assert!(plan.assessment.status >= Status::NeedsReview, "seed {seed}: {plan:?}");
            assert!(!plan.assessment.caveats.concat().contains("Even without"), "seed {seed}: {plan:?}");
            broken += 1;
        }
    }
    assert!(broken > 10, "only {broken} reviews had such a break");
}

#[test]
fn answers_about_the_deployment_count_as_the_services_that_they_describe() {
    let mut unsafe_by_answer = 0;
    for seed in 0..300 {
        let (rng, mut review) = (&mut Rng::with_seed(seed), random_review(seed * 4).review().clone());
        review.versions.truncate(2);
        review.versions[1].meaning_changed.clear();
        (review.mode, review.retention_days) = (Mode::None, rng.bool().then_some(5));
        let unanswered = load(review.clone()).assessment().status;
        let (old_consumers, old_producers, replay) = (rng.bool(), rng.bool(), review.retention_days.is_some());
        let listed = |name, role, pinned| Service { pinned, ..Service::new(name, role, "v1") };
        let services = [
            Some(listed("producer", ServiceRole::Producer, false)),
            Some(Service { replay_days: replay.then_some(9), ..listed("consumer", ServiceRole::Consumer, false) }),
            old_producers.then(|| listed("old producer", ServiceRole::Producer, true)),
            old_consumers.then(|| listed("old consumer", ServiceRole::Consumer, true)),
        ];
        let expected = load(Review { services: services.into_iter().flatten().collect(), ..review.clone() }).plan();
        review.deployment = skew_model::Answers { old_consumers, old_producers, replay };
        let plan = load(review).plan();
        let outcome = |plan: &skew_model::Plan| {
            (plan.feasible, plan.steps.last().map(|it| it.day), plan.assessment.status == Status::Unsafe)
        };
        assert_eq!(outcome(&plan), outcome(&expected), "seed {seed}");
        unsafe_by_answer += usize::from(plan.assessment.status == Status::Unsafe && unanswered < Status::Unsafe);
    }
    assert!(unsafe_by_answer > 5, "only {unsafe_by_answer} answers mattered");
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
