//! Clones that lack something, and branches that are behind.

use crate::{
    monorepo::initialized,
    sandbox::{Ran, Sandbox},
    schemas::*,
};

/// Runs the git command that the output advises.
fn follow_advice(repo: &Sandbox, folder: &str, ran: Ran) {
    let command = ran.stdout + &ran.stderr;
    let words = command.split("Run `git ").nth(1).and_then(|rest| rest.split('`').next()).unwrap().replace('"', "");
    repo.git(&format!("-c protocol.file.allow=always -C {folder} {words}"));
}

#[test]
fn the_advice_for_a_partial_clone_works() {
    let repo = initialized();
    repo.git("switch --create work").write("README.md", "Shop").commit();
    for (folder, flags) in [("../shallow", "--depth=1"), ("../single", "--single-branch")] {
        repo.git(&format!("clone {flags} file://{} {folder}", repo.path("").display()));
        follow_advice(&repo, folder, repo.skew_in(folder, "check").exits(2));
        repo.skew_in(folder, "check").exits(0);
    }
}

#[test]
fn a_missing_history_is_one_error_for_all_subjects() {
    let repo = initialized();
    repo.git(&format!("clone --depth=1 file://{} ../copy", repo.path("").display()));
    let errors = |cause| {
        repo.skew_in("../copy", "check --output github").exits(2).says(cause).stdout.matches("::error ").count()
    };
    assert_eq!(errors("shallow clone"), 1);
    std::fs::remove_dir_all(repo.path("../copy/.git")).unwrap();
    assert_eq!(errors("not a git repository"), 1);
}

#[test]
fn the_advice_for_an_empty_or_shallow_submodule_works() {
    let (inner, repo) = (Sandbox::repository(), Sandbox::repository());
    let git = |words: String| repo.git(&format!("-c protocol.file.allow=always {words}"));
    inner.write("order.avsc", order(&[ID])).commit();
    git(format!("submodule add file://{} lib", inner.path("").display()));
    repo.write("skew.toml", "skew = 1\nagainst = \"main\"\n[subjects.orders]\nhistory = \"lib/order.avsc\"").commit();
    inner.write("order.avsc", order(&[ID, COUNT])).commit();
    git("-C lib pull".into()).git("switch --create work").commit();
    for (folder, flags, cause) in [
        ("../empty", "", "git submodule update --init"),
        ("../shallow", "--recurse-submodules --shallow-submodules", "-C \"lib\""),
    ] {
        git(format!("clone {flags} . {folder}"));
        follow_advice(&repo, folder, repo.skew_in(folder, "check").exits(2).says(cause).never_says("has moved"));
        repo.skew_in(folder, "check").exits(1).says("`count`");
    }
}

fn diverged(key: &str, theirs: (&str, &[&str]), ours: (&str, &[&str])) -> Sandbox {
    let repo = Sandbox::repository();
    repo.write("skew.toml", format!("skew = 1\nagainst = \"main\"\nmode = \"FULL\"\n[subjects.orders]\n{key}"));
    repo.write("v1.avsc", order(&[ID])).commit().git("branch work").write(theirs.0, order(theirs.1)).commit();
    repo.git("switch work").write(ours.0, order(ours.1)).commit();
    repo
}

#[test]
fn a_branch_is_judged_for_its_own_edit_to_a_file_that_main_changed_too() {
    for key in ["history = \"v1.avsc\"", "versions = \"v*.avsc\""] {
        let repo = diverged(key, ("v1.avsc", &[ID, DEPOT]), ("v1.avsc", &[ID, NOTE]));
        let ran = repo.skew("check --output markdown").exits(0).never_says("depot").never_says("✅");
        ran.says("Your branch is behind `main`, which also changed `v1.avsc`. Merge or rebase");
        repo.skew("check --against main v1.avsc").says("Your branch is behind");
        repo.write("v1.avsc", order(&[ID, COUNT])).skew("check").exits(1).says("`count`");
    }
}

#[test]
fn a_branchs_new_file_follows_the_versions_that_main_added() {
    let repo = diverged("versions = \"v*.avsc\"", ("v2.avsc", &[ID, DEPOT]), ("v3.avsc", &[ID, NOTE]));
    repo.skew("check").exits(1).says("`depot`").never_says("removed since");
}

#[test]
fn a_merge_conflict_is_named_and_its_resolution_is_not_behind() {
    let repo = diverged("history = \"v1.avsc\"", ("v1.avsc", &[ID, DEPOT]), ("v1.avsc", &[ID, NOTE]));
    repo.try_git("merge main").exits(1);
    repo.skew("check").exits(2).says("unresolved merge conflict").says("v1.avsc:6:1");
    repo.write("v1.avsc", order(&[ID, DEPOT, NOTE])).skew("check").exits(0).never_says("behind");
}
