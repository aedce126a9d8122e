//! `skew.toml`.

use serde_json::json;

use crate::{sandbox::Sandbox, schemas::*};

const LISTED: &str = "skew = 1\n[subjects.orders]\nversions = \"orders/v*.avsc\"\n";
const TRACKED: &str = "skew = 1\n[subjects.orders]\nhistory = \"order.avsc\"\n";
const SERVICES: &str = r#"services = [
    { name = "shop", role = "producer", version = "v1" },
    { name = "carrier", role = "consumer", version = "v1" },
]
"#;

fn listed(versions: &[&[&str]], rest: &str) -> Sandbox {
    let repo = Sandbox::repository();
    for (number, fields) in (1..).zip(versions) {
        repo.write(&format!("orders/v{number}.avsc"), order(fields));
    }
    repo.write("skew.toml", format!("{LISTED}{rest}"));
    repo
}

fn waiver(keys: &str) -> String {
    format!("[[subjects.orders.waivers]]\n{keys}\nreason = \"The topic was emptied\"\n")
}

#[test]
fn init_lists_what_it_finds_and_a_bare_check_checks_it() {
    let repo = Sandbox::repository();
    repo.write("orders/v1.avsc", order(&[ID])).write("orders/v2.avsc", order(&[ID, NOTE]));
    repo.write("events/refund.avsc", order(&[ID])).write("old events/refund.avsc", order(&[COUNT]));
    repo.write("node_modules/x/a.avsc", order(&[ID])).write("package.json", r#"{"name": "shop"}"#);
    repo.skew("init").exits(0).says("3 subjects");
    insta::assert_snapshot!(repo.read("skew.toml"));
    repo.skew("check").exits(0);
    repo.commit().write("events/refund.avsc", order(&[ID, COUNT]));
    repo.skew_in("orders", "check").exits(1).says("3 subjects: 2 passed and 1 failed.");
    repo.skew("check --subject orders").exits(0).says("orders: Avro, 2 versions");
}

#[test]
fn init_works_without_git_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.skew("init").exits(2).says("no schemas");
    sandbox.write("order.avsc", order(&[ID])).skew("init").exits(0);
    sandbox.skew("check").exits(0);
    sandbox.write("skew.toml", "# mine").skew("init").exits(2).says("exists already");
    assert_eq!(sandbox.read("skew.toml"), "# mine");
}

#[test]
fn a_faulty_file_is_an_error_that_names_the_line() {
    let repo = listed(&[&[ID]], "");
    for (text, cause) in [
        (format!("{LISTED}mdoe = \"FULL\""), "skew.toml:4:1: unknown field `mdoe`"),
        (format!("{LISTED}mode = \"SIDEWAYS\""), "is not a mode"),
        (
            format!("{LISTED}{}", SERVICES.replace("name = \"shop\"", "name = \"shop\", need = []")),
            "unknown field `need`",
        ),
        (format!("{LISTED}{}", SERVICES.replace("v1", "v9")), "`v9` is neither"),
        (format!("{LISTED}{}", waiver("rule = \"a\"").replace("The topic was emptied", " ")), "needs a `reason`"),
        (format!("{LISTED}{}", waiver("service = \"carrier\"")), "a `service` and a `version`"),
        (format!("{LISTED}history = \"orders/v1.avsc\""), "not both"),
        (LISTED.replace("v*", "w*"), "No file matches `orders/w*.avsc`"),
        (LISTED.replace("skew = 1", "skew = 2\nnovelty = true"), "Upgrade Skew"),
        (LISTED.replace("skew = 1", ""), "Start the file with `skew = 1`"),
    ] {
        repo.write("skew.toml", text).skew("check").exits(2).says(cause);
        assert!(repo.skew("check --json").exits(2).json()["problems"][0]["message"].is_string(), "{cause}");
    }
    repo.write("skew.toml", format!("\u{FEFF}{}", LISTED.replace('\n', "\r\n"))).skew("check").exits(0);
}

#[test]
fn one_bad_subject_does_not_stop_the_rest() {
    let repo = listed(&[&[ID], &[ID, COUNT]], "[subjects.lost]\nversions = [\"lost.avsc\"]\n");
    let run = repo.skew("check --json").exits(2).json();
    assert_eq!(json!([run["subjects"][0]["status"], run["subjects"][1]["status"]]), json!(["unusable", "failed"]));
}

#[test]
fn a_listed_consumer_that_would_break_fails_the_check() {
    let repo = listed(&[&[ID, DEPOT], &[ID]], "");
    repo.skew("check").exits(0);
    repo.write("skew.toml", format!("{LISTED}{SERVICES}")).skew("check").exits(1).says("carrier");
    repo.skew("plan").exits(0).says("Rollout");
    let waived =
        |version| format!("{LISTED}{SERVICES}{}", waiver(&format!("service = \"carrier\"\nversion = \"{version}\"")));
    repo.write("skew.toml", waived("v2")).skew("check").exits(0).says("The topic was emptied");
    repo.write("skew.toml", waived("v1")).skew("check").exits(1);
}

#[test]
fn facts_reach_the_review() {
    let consumer = SERVICES.replace("role = \"consumer\"", "role = \"consumer\", needs = \"id\"");
    let repo = listed(&[&[ID], &[ID, NOTE]], &consumer);
    repo.skew("check").exits(0);
    repo.write("skew.toml", format!("{LISTED}{consumer}facts.v2.meaning_changed = [\"id\"]")).skew("check").exits(1);
}

#[test]
fn a_service_may_name_the_git_revision_that_it_runs() {
    let repo = Sandbox::repository();
    repo.write("order.avsc", order(&[ID, DEPOT])).commit().git("tag release-1");
    repo.write("order.avsc", order(&[ID])).commit().git("tag release-2");
    repo.write("skew.toml", format!("{TRACKED}{}", SERVICES.replace("v1", "release-1"))).skew("check").exits(1);
    repo.write("skew.toml", format!("{TRACKED}{}", SERVICES.replace("v1", "release-2"))).skew("check").exits(0);
}

#[test]
fn a_waiver_covers_only_what_it_names() {
    let depot = waiver("rule = \"avro/missing-default\"\npath = \"depot\"");
    listed(&[&[ID], &[ID, DEPOT]], &depot).skew("check").exits(0).says("passes with a waiver");
    listed(&[&[ID], &[ID, DEPOT, COUNT]], &depot).skew("check").exits(1);
    listed(&[&[ID], &[ID, NOTE]], &depot).skew("check").exits(0).says("matches nothing");
    let in_v2 = waiver("rule = \"avro/missing-default\"\nversion = \"v2\"");
    listed(&[&[ID], &[ID, DEPOT], &[ID, DEPOT, COUNT]], &in_v2).skew("check").exits(1);
    listed(&[&[ID], &[ID, DEPOT]], &format!("mode = \"DISABLED\"\n{depot}")).skew("check").exits(1);
}

#[test]
fn a_waived_pair_does_not_hide_an_older_one() {
    let required_note = NOTE.replace(r#", "default": """#, "");
    let rest =
        format!("mode = \"BACKWARD_TRANSITIVE\"\n{}", waiver("rule = \"avro/missing-default\"\npath = \"count\""));
    listed(&[&[ID], &[ID, NOTE], &[ID, &required_note, COUNT]], &rest).skew("check").exits(1).says("`note`");
}

#[test]
fn against_a_revision_only_what_is_new_counts() {
    let repo = Sandbox::repository();
    repo.write("skew.toml", TRACKED).write("order.avsc", order(&[ID])).commit();
    repo.write("order.avsc", order(&[ID, COUNT])).commit();
    repo.skew("check --against main").exits(0).says("No new version");
    repo.git("switch --create work").write("order.avsc", order(&[ID, COUNT, NOTE])).commit();
    repo.skew("check").exits(1).says("rejects an earlier version");
    repo.skew("check --against main").exits(0);
    repo.write("order.avsc", order(&[ID, COUNT, DEPOT])).skew("check --against main").exits(1);
}

#[test]
fn editing_or_replacing_a_released_file_is_no_way_round() {
    let repo = listed(&[&[ID]], "");
    repo.commit().write("orders/v1.avsc", order(&[ID, COUNT]));
    repo.skew("check --against main").exits(1).says("v1@main");
    repo.git("mv orders/v1.avsc orders/v2.avsc").skew("check --against main").exits(1).says("v1 was removed");

    let repo = listed(&[&[ID, DEPOT]], SERVICES);
    repo.commit().write("orders/v1.avsc", order(&[ID])).skew("check --against main").exits(1).says("carrier");
}

#[test]
fn an_edit_to_an_older_file_is_a_new_version_only_if_it_breaks() {
    let repo = listed(&[&[ID], &[ID, DEPOT]], "mode = \"FULL\"");
    repo.commit().write("orders/v1.avsc", order(&[ID, NOTE]));
    repo.skew("check --against main").exits(0).says("Version v1 was edited");
    repo.write("orders/v1.avsc", order(&[ID, COUNT])).skew("check --against main").exits(1).says("`count`");
    repo.write("orders/v1.avsc", "{\"type\": \"record\"").skew("check --against main").exits(2);
}

#[test]
fn a_weakened_mode_fails_until_it_has_a_new_reason() {
    let repo = listed(&[&[ID]], "mode = \"FULL\"\nreason = \"Old apps\"\n");
    repo.commit().git("switch --create work");
    let with = |rest: &str| repo.write("skew.toml", format!("{LISTED}{rest}"));
    with("mode = \"FULL_TRANSITIVE\"").skew("check").exits(0).never_says("weakened");
    with("reason = \"Old apps\"").skew("check").exits(1).says("weakened from FULL in `HEAD` to BACKWARD");
    repo.commit().skew("check --against main").exits(1).says("skew.toml:2");
    with("reason = \"The apps are retired\"").skew("check --against main").exits(0).says("weakened");
    let renamed = LISTED.replace("subjects.orders", "subjects.others");
    repo.write("skew.toml", renamed).skew("check --against main").says("`orders` was listed in `main`");
}

#[test]
fn a_review_saved_from_the_page_holds_in_ci() {
    let saved =
        |mode: &str| review(&[&[ID, DEPOT], &[ID]], json!([])).replacen('{', &format!("{{\"mode\":\"{mode}\","), 1);
    let repo = Sandbox::repository();
    repo.write("skew.toml", "skew = 1\n[subjects.orders]\nversions = \"orders.json\"\n");
    repo.write("orders.json", saved("FULL")).commit().skew("check").exits(1);
    repo.write("orders.json", saved("NONE")).skew("check --against main").exits(1).says("weakened from FULL");
}

#[test]
#[cfg(unix)]
fn a_commit_hook_stops_a_breaking_change_in_a_linked_worktree_too() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let repo = Sandbox::repository();
    repo.write("api/skew.toml", TRACKED).write("api/order.avsc", order(&[ID])).commit().git("worktree add linked");
    let hook = format!("#!/bin/sh\nexec '{}' check --config api/skew.toml\n", env!("CARGO_BIN_EXE_skew"));
    repo.write(".git/hooks/pre-commit", hook);
    fs::set_permissions(repo.path(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
    for tree in [".", "linked"] {
        let commit = format!("-C {tree} commit --all --message=change");
        repo.write(&format!("{tree}/api/order.avsc"), order(&[ID, COUNT]));
        repo.try_git(&commit).exits(1).says("avro/missing-default");
        repo.write(&format!("{tree}/api/order.avsc"), order(&[ID, NOTE])).git(&commit);
    }
}
