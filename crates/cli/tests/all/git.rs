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
    repo.skew("check --against main new.avsc").exits(0).says("taken as a first version");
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
    repo.skew("check --history --mode BACKWARD_TRANSITIVE événement.avsc").exits(1).says("schemas/order.avsc@");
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
