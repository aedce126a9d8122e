//! `skew plan`.

use serde_json::{Value, json};

use crate::{sandbox::Sandbox, schemas::*};

fn fleet(is_pinned: bool) -> Value {
    json!([
        {"name": "shop", "role": "producer", "version": "v1"},
        {"name": "carrier", "role": "consumer", "version": "v1", "pinned": is_pinned},
    ])
}

fn dropping_depot(services: Value) -> String {
    review(&[&[ID, DEPOT], &[ID]], services)
}

#[test]
fn the_exit_code_says_whether_a_plan_exists() {
    let sandbox = Sandbox::new();
    let plan = sandbox.piped(&dropping_depot(fleet(false)), "plan --json -").exits(0).json();
    assert_eq!((&plan["breaks"][0]["service"], &plan["feasible"]), (&json!("carrier"), &json!(true)));
    let deploys = plan["steps"].as_array().unwrap().iter().filter(|step| step["action"] == "deploy");
    assert_eq!(deploys.map(|step| &step["service"]).collect::<Vec<_>>(), ["carrier", "shop"]);
    sandbox.piped(&dropping_depot(fleet(true)), "plan -").exits(1).says("What blocks it");
    let astray = dropping_depot(json!([{"name": "a", "role": "consumer", "version": "v7"}]));
    assert_eq!(sandbox.piped(&astray, "plan --json -").exits(2).json()["problems"][0]["severity"], "error");
}

#[test]
fn a_plan_reads_as_steps_and_advice() {
    insta::assert_snapshot!(Sandbox::new().piped(&dropping_depot(fleet(false)), "plan -").stdout);
}

#[test]
fn without_services_the_advice_follows_the_flags() {
    let advice = |flags| Sandbox::new().piped(&dropping_depot(json!([])), &format!("plan {flags} -"));
    advice("--replay").says("Advised mode: BACKWARD_TRANSITIVE");
    advice("--replay --old-consumers").says("Advised mode: FULL_TRANSITIVE");
}

#[test]
fn a_migration_turns_no_order_into_a_plan() {
    let sandbox = Sandbox::new();
    let retyped = review(&[&[ID, COUNT], &[ID, &COUNT.replace("\"int\"", "\"string\"")]], fleet(false));
    sandbox.piped(&retyped, "plan -").exits(1).says("Migration").says("--migrate");
    let migrated = sandbox.piped(&retyped, "plan --migrate -").exits(0).stdout;
    sandbox.piped(&migrated, "plan -").exits(0);
    sandbox.piped(&dropping_depot(fleet(false)), "plan --migrate -").exits(2).says("No migration is needed");
}

#[test]
fn the_record_has_its_date_and_a_link() {
    let ran = Sandbox::new().piped(&dropping_depot(fleet(false)), "plan --record --date 2031-02-03 -");
    ran.exits(0).says("2031-02-03").says("carrier").says("http://127.0.0.1:8080/#review=");
}

#[test]
fn a_plan_has_the_warnings_of_a_check() {
    let mut saved: Value = dropping_depot(fleet(false)).parse().unwrap();
    saved["versions"][1]["meaning_changed"] = json!(["dpeot"]);
    let run = |words| Sandbox::new().piped(&saved.to_string(), words);
    let problems = run("check --json -").json()["problems"].clone();
    assert!(problems.to_string().contains("dpeot"));
    assert_eq!(run("plan --json -").json()["problems"], problems);
    run("plan -").says("dpeot");
}

#[test]
fn the_flags_describe_the_services_that_are_assumed() {
    let ran = Sandbox::new().piped(&dropping_depot(json!([])), "plan --old-consumers -");
    assert!(!ran.stdout.contains("Describe your deployment"));
    ran.exits(1).says("it breaks an old consumer, which can't be upgraded");
}

#[test]
fn an_exit_code_that_differs_from_the_status_is_explained() {
    let rejected = review(&[&[ID], &[ID, DEPOT]], fleet(false));
    Sandbox::new().piped(&rejected, "plan -").exits(0).says("The exit code is 0, because a plan exists");
}

#[test]
fn a_break_is_shown_once_and_a_service_in_both_roles_is_told_apart() {
    let services = json!([
        {"name": "shop", "role": "producer", "version": "v2"},
        {"name": "shop", "role": "consumer", "version": "v1"},
    ]);
    let ran = Sandbox::new().piped(&dropping_depot(services), "plan -");
    assert!(!ran.stdout.contains("Why they break"));
    ran.says("Broken already").says("shop (producer)").says("shop (consumer)");
}
