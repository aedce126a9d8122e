//! A change can't quietly switch off its own check.

use crate::{
    monorepo::{TOTAL, event, initialized},
    sandbox::Sandbox,
    schemas::*,
};

/// A branch that breaks the subject `cart-events-value`, and makes this edit to `skew.toml`.
fn branch(edit: impl Fn(String) -> String) -> Sandbox {
    let repo = initialized();
    event(repo.git("switch --create work"), "cart", &[ID, DEPOT, TOTAL, COUNT]);
    repo.write("skew.toml", edit(repo.read("skew.toml"))).commit();
    repo
}

fn with_reason(repo: &Sandbox) -> &Sandbox {
    repo.write("skew.toml", format!("reason = \"Agreed\"\n{}", repo.read("skew.toml")))
}

#[test]
fn leaving_a_schema_out_fails_until_it_has_a_new_reason() {
    let unlisted = |text: String| text.split("[subjects.").next().unwrap().to_owned();
    let excluded = branch(|text| unlisted(text) + "exclude = \"services/cart\"");
    let unmatched = branch(|text| unlisted(text).replace("**/*.avsc", "libs"));
    for repo in [excluded, unmatched] {
        repo.skew("check --output markdown").exits(1).says("is now left out").never_says("No change");
        with_reason(&repo).skew("check --output markdown").exits(0).says("Reason: Agreed").never_says("✅");
    }
}

#[test]
fn a_weakened_fail_on_fails_until_it_has_a_new_reason() {
    for line in ["", "fail_on = \"rejected\""] {
        let repo = initialized();
        repo.write("skew.toml", repo.read("skew.toml").replace("fail_on = \"unsafe\"", line));
        assert_eq!(repo.skew("check").exits(1).stdout.matches("skew/check-weakened").count(), 1);
        with_reason(&repo).skew("check").exits(0).says("The default `fail_on` was `unsafe`");
    }
    let repo = initialized();
    repo.write("skew.toml", repo.read("skew.toml").replace("\"unsafe\"", "\"ordered\"")).skew("check").exits(0);
}

#[test]
fn a_changed_against_waits_until_it_is_merged() {
    for revision in ["HEAD", "work"] {
        let repo = branch(|text| text.replace("against = \"main\"", &format!("against = \"{revision}\"")));
        for words in ["check", "check --against main"] {
            repo.skew(words).exits(1).says("`count`").says("in place of `main`");
        }
        with_reason(&repo).skew("check --output markdown").exits(0).says("Reason: Agreed").never_says("✅");
    }
    let repo = branch(|text| text.replace("against = \"main\"", "against = \"origin/main\""));
    repo.skew("check").exits(1).never_says("`against`");
}

#[test]
fn what_the_first_release_let_pass_only_warns() {
    let (repo, other) = (Sandbox::repository(), "skew = 1\n[subjects.other]\nhistory = \"other.avsc\"\n");
    let orders = format!("{other}[subjects.orders]\nhistory = \"order.avsc\"\n");
    let services = "services = [{ name = \"carrier\", role = \"consumer\", version = \"v1\" }]";
    repo.write("order.avsc", order(&[ID])).write("other.avsc", order(&[ID]));
    repo.write("skew.toml", format!("{orders}{services}")).commit();
    repo.write("skew.toml", orders).skew("check").exits(0).says("removes `carrier` from the consumers");
    let ran = repo.write("skew.toml", other).skew("check --output markdown").exits(0);
    ran.says("takes `orders` out of the check").never_says("✅");
}
