//! `--against` and `--history`.

use serde_json::json;

use crate::{sandbox::Sandbox, schemas::*};

fn committed(versions: &[&[&str]]) -> Sandbox {
    let repo = Sandbox::repository();
    for fields in versions {
        repo.write("schemas/order.avsc", order(fields)).commit();
    }
    repo
}

fn count(repo: &Sandbox, words: &str) -> usize {
    repo.skew(&format!("check --json {words}")).json()["versions"].as_array().unwrap().len()
}

#[test]
fn the_working_file_is_compared_with_a_revision() {
    let repo = committed(&[&[ID]]);
    repo.git("switch --create work").write("schemas/order.avsc", order(&[ID, COUNT])).commit();
    repo.skew("check --against main schemas/order.avsc").exits(1).says("schemas/order.avsc:6:");
    repo.skew_in("schemas", "check --against main order.avsc").exits(1);
    repo.skew("check --against HEAD schemas/order.avsc").exits(0);
    repo.write("schemas/order.avsc", order(&[ID, NOTE]));
    repo.skew("check --against main schemas/order.avsc").exits(0);
}

#[test]
fn what_git_lacks_is_named() {
    let repo = committed(&[&[ID]]);
    repo.skew("check --against trunk schemas/order.avsc").exits(2).says("no revision `trunk`");
    repo.skew("check --against=--all schemas/order.avsc").exits(2).says("no revision `--all`");
    repo.write("new.avsc", order(&[COUNT]));
    repo.skew("check --against main new.avsc").exits(0).says("checked as a first version");
    Sandbox::new().write("a.avsc", order(&[ID])).skew("check --history a.avsc").exits(2).says("not a git repository");
}

#[test]
fn several_files_are_subjects_of_their_own() {
    let repo = committed(&[&[ID]]);
    repo.write("b.avsc", order(&[DEPOT])).commit().write("b.avsc", order(&[DEPOT, COUNT]));
    repo.skew("check --against main schemas/order.avsc b.avsc").exits(1).says("2 subjects: 1 passed and 1 failed.");
}

#[test]
fn history_follows_renames_and_ends_in_the_working_file() {
    let repo = committed(&[&[ID], &[ID, NOTE]]);
    repo.git("mv schemas/order.avsc événement.avsc").commit();
    assert_eq!(count(&repo, "--history événement.avsc"), 2);
    repo.write("événement.avsc", order(&[ID, &NOTE.replace(r#", "default": """#, "")]));
    assert_eq!(count(&repo, "--history événement.avsc"), 3);
    repo.skew("check --history événement.avsc").exits(0);
    repo.skew("check --history --mode BACKWARD_TRANSITIVE événement.avsc").exits(1).says("`note`");
}

#[test]
fn a_rename_does_not_hide_a_breaking_change() {
    let repo = committed(&[&[ID, DEPOT]]);
    repo.git("switch --create work").git("mv schemas/order.avsc moved.avsc");
    repo.write("moved.avsc", order(&[COUNT, MILLIS]));
    repo.skew("check --against main moved.avsc").exits(1);
    repo.skew("check --history moved.avsc").exits(1);
    repo.git("commit --message=move").commit().skew("check --against main moved.avsc").exits(1);
}

#[test]
fn a_copy_starts_a_history_of_its_own() {
    let repo = committed(&[&[ID], &[ID, COUNT]]);
    repo.write("refund.avsc", order(&[ID, COUNT])).commit();
    assert_eq!(count(&repo, "--history refund.avsc"), 1);
}

#[test]
fn a_merged_branch_counts_as_one_version() {
    let repo = committed(&[&[ID]]);
    repo.git("switch --create work").write("schemas/order.avsc", order(&[ID, COUNT])).commit();
    repo.write("schemas/order.avsc", order(&[ID, NOTE])).commit();
    repo.skew("check --history --against main schemas/order.avsc").exits(0);
    repo.git("switch main").git("merge --no-ff --message=merge work");
    let report = repo.skew("check --json --history schemas/order.avsc").exits(0).json();
    assert_eq!(report["versions"], json!(["v1", "v2"]));
}

#[test]
fn a_commit_that_never_parsed_is_left_out_with_a_warning() {
    let repo = committed(&[&[ID], &[ID, "{\"name\": "], &[ID, NOTE]]);
    repo.skew("check --history schemas/order.avsc").exits(0).says("is left out");
    repo.write("schemas/order.avsc", "{\"type\": \"record\"").skew("check --history schemas/order.avsc").exits(2);
}

#[test]
fn other_line_endings_make_no_version() {
    let repo = committed(&[&[ID]]);
    repo.write("schemas/order.avsc", order(&[ID]).replace('\n', "\r\n"));
    assert_eq!(count(&repo, "--history schemas/order.avsc"), 1);
}

#[test]
fn a_shallow_clone_says_how_to_deepen_it() {
    let repo = committed(&[&[ID], &[ID, COUNT]]);
    repo.git("tag first HEAD~").git(&format!("clone --depth=1 file://{} shallow", repo.path("").display()));
    for words in ["--history", "--against first"] {
        let ran = repo.skew_in("shallow", &format!("check {words} schemas/order.avsc"));
        ran.exits(2).says("shallow clone").says("git fetch --unshallow");
    }
    repo.git("-C shallow fetch --unshallow").skew_in("shallow", "check --history schemas/order.avsc").exits(1);
}

#[test]
fn the_users_git_settings_change_nothing() {
    let repo = committed(&[&[ID], &[ID, NOTE], &[ID, NOTE, COUNT]]);
    for setting in
        ["log.showRoot false", "color.ui always", "diff.renames false", "log.decorate full", "diff.relative true"]
    {
        repo.git(&format!("config {setting}"));
    }
    repo.git("mv schemas/order.avsc order.avsc").commit();
    assert_eq!(count(&repo, "--history order.avsc"), 3);
}

const TRACKED: &str = "skew = 1\n[subjects.orders]\nhistory = \"schemas/order.avsc\"\n";

#[test]
fn a_merged_version_is_kept_under_every_setting_for_merges() {
    let repo = committed(&[&[ID]]);
    repo.git("switch --create work").write("schemas/order.avsc", order(&[ID, DEPOT])).commit();
    repo.git("switch main").write("README.md", "Orders").commit().git("merge --no-ff --message=merge work");
    repo.write("schemas/order.avsc", order(&[ID, DEPOT, NOTE]));
    for setting in ["off", "combined", "remerge"] {
        assert_eq!(count(repo.git(&format!("config log.diffMerges {setting}")), "--history schemas/order.avsc"), 3);
    }
}

#[test]
fn a_submodule_is_compared_as_the_outer_repository_pinned_it() {
    let (inner, repo) = (committed(&[&[ID]]), Sandbox::repository());
    inner.write("Total.avsc", order(&[MILLIS]).replace("Order", "Total")).commit();
    repo.git(&format!("-c protocol.file.allow=always submodule add {} lib", inner.path("").display()));
    let subjects =
        "[subjects.a]\nhistory = \"lib/schemas/order.avsc\"\n[subjects.b]\nversions = \"lib/schemas/*.avsc\"\n";
    repo.write("skew.toml", format!("skew = 1\nfail_on = \"unsafe\"\n{subjects}[subjects.c]\nhistory = \"bill.avsc\""));
    repo.write("bill.avsc", order(&[r#"{"name": "total", "type": "Total"}"#])).commit().git("switch --create work");
    repo.skew("check --against main").exits(0);
    repo.write("lib/schemas/order.avsc", order(&[ID, COUNT]))
        .write("lib/Total.avsc", order(&[MICROS]).replace("Order", "Total"));
    repo.git("-C lib commit --all --message=break").commit();
    repo.skew("check --against main").exits(1).says("3 subjects: 3 failed.");
    repo.skew("check --against main lib/schemas/order.avsc").exits(1);
    repo.skew_in("lib", "check --against HEAD schemas/order.avsc").exits(0);
}

#[test]
fn a_moved_file_is_no_first_version() {
    let rewritten =
        json!({"type": "record", "name": "Order", "fields": [{"name": "count", "type": "int"}]}).to_string();
    for (moved, text) in [("events/order.avsc", order(&[ID, COUNT])), ("events/purchase.avsc", rewritten)] {
        let repo = committed(&[&[ID]]);
        repo.write("skew.toml", TRACKED).commit().git("switch --create work");
        std::fs::remove_file(repo.path("schemas/order.avsc")).unwrap();
        repo.write(moved, text).write("skew.toml", TRACKED.replace("schemas/order.avsc", moved));
        for step in ["status", "add --all", "commit --message=move"] {
            repo.git(step);
            for words in [&format!("--against main {moved}"), &format!("--history {moved}"), "--against main", ""] {
                repo.skew(&format!("check {words}")).exits(1).never_says("first version");
            }
        }
    }
}

#[test]
fn the_project_file_says_where_a_subject_was() {
    let repo = committed(&[&[ID]]);
    let unlike = json!({"type": "record", "name": "Purchase", "fields": []}).to_string();
    repo.write("skew.toml", TRACKED).commit().git("rm schemas/order.avsc").write("new.avsc", unlike);
    repo.skew("check --against main new.avsc").exits(0).says("first version");
    for key in ["history", "versions"] {
        repo.write("skew.toml", format!("skew = 1\n[subjects.orders]\n{key} = \"new.avsc\""));
        repo.skew("check --against main").exits(1);
    }
}

#[test]
fn a_branch_that_is_merely_behind_passes() {
    let repo = committed(&[&[ID, DEPOT]]);
    repo.write("skew.toml", TRACKED).commit().git("branch behind");
    repo.write("skew.toml", format!("{TRACKED}mode = \"FULL\"")).write("schemas/order.avsc", order(&[ID])).commit();
    repo.git("switch behind").skew("check --against main").exits(0).says("No new version");
    repo.write("skew.toml", format!("{TRACKED}mode = \"NONE\"")).skew("check --against main").exits(1);
}

#[test]
fn a_history_past_the_limit_is_checked_from_its_newest_end() {
    let repo = Sandbox::repository();
    let version =
        |number: usize| json!({"type": "enum", "name": "E", "symbols": ["A"], "doc": number.to_string()}).to_string();
    let commits = (1..=501).map(version).map(|text| {
        let head = "commit refs/heads/main\ncommitter t <t@example.invalid> 0 +0000\ndata 0";
        format!("{head}\nM 644 inline e.avsc\ndata {}\n{text}\n", text.len())
    });
    repo.git_with_input("fast-import", &commits.collect::<String>()).git("reset --hard");
    repo.skew("check --history --mode full_transitive e.avsc").exits(2).says("--last 499");
    repo.skew("check --history e.avsc").exits(0).says("v500 → v501").says("newest 499");
    let report = repo
        .write("e.avsc", version(0).replace('A', "B"))
        .skew("check --json --history --last 2 e.avsc")
        .exits(1)
        .json();
    assert_eq!(report["versions"], json!(["v500", "v501", "v502"]));
}
