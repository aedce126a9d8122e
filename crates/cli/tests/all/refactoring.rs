//! Files that are moved, split, broken or joined by namesakes must stay checked.

use serde_json::json;

use crate::{sandbox::Sandbox, schemas::*};

const CONFIG: &str = "skew = 1\nagainst = \"main\"\nschemas = [\"**/*.avsc\", \"**/*.json\"]\n";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::repository();
    repo.write("skew.toml", CONFIG).write("other.avsc", record("Other", &[ID]));
    files.iter().for_each(|(name, text)| _ = repo.write(name, text));
    repo.commit().git("switch --create work");
    repo
}

fn record(name: &str, fields: &[&str]) -> String {
    order(fields).replacen("Order", name, 1)
}

#[test]
fn an_unlisted_subject_is_followed_when_it_moves() {
    let repo = project(&[("orders/v1.avsc", &order(&[ID]))]);
    repo.git("mv orders sales").skew("check").exits(0);
    repo.write("sales/v1.avsc", order(&[ID, COUNT])).skew("check").exits(1);

    let repo = project(&[("order.avsc", &order(&[ID]))]);
    repo.git("mv order.avsc order_v2.avsc").write("order_v2.avsc", order(&[ID, COUNT])).skew("check").exits(1);
}

#[test]
fn a_schema_that_drops_out_of_sight_fails_the_check() {
    let schema = r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#;
    let repo = project(&[("order.json", schema), ("package.json", "{}")]);
    repo.write("package.json", "{,}").skew("check").exits(0);
    repo.write("order.json", &schema[1..]).skew("check").exits(1).says("doesn't read as a schema");
    repo.write("order.json", schema)
        .git("mv order.json order.txt")
        .skew("check")
        .exits(1)
        .says("moved to")
        .says("out of the check");
    repo.git("rm --force order.txt").skew("check").exits(0).says("is no longer checked");
}

#[test]
fn a_namesake_does_not_take_a_subjects_settings_away() {
    let repo = project(&[("shop/order.avsc", &order(&[ID]))]);
    repo.write("skew.toml", format!("{CONFIG}[subjects.order]\nmode = \"FULL\"\n")).skew("check").exits(0);
    repo.write("depot/order.avsc", order(&[DEPOT])).skew("check").exits(2).says("`depot/order.avsc`");
}

#[test]
fn a_shared_type_is_found_where_it_used_to_be() {
    let money = record("Money", &[ID]);
    let using = |kind: &str| order(&[&format!(r#"{{"name": "total", "type": {kind}}}"#)]);
    let repo = project(&[("orders/order.avsc", &using("\"Money\"")), ("common/types.avsc", &money)]);
    repo.git("rm common/types.avsc").write("orders/order.avsc", using(&money)).skew("check").exits(0);
}

#[test]
fn a_glob_for_versions_leaves_out_a_key_beside_them() {
    let repo = project(&[("orders/v1.avsc", &order(&[ID])), ("orders/v1-key.avsc", &record("Key", &[COUNT]))]);
    repo.write("orders/v2.avsc", order(&[ID, NOTE])).skew("check").exits(0);
    repo.write("orders/v2.avsc", order(&[ID, COUNT])).skew("check").exits(1);
}

#[test]
fn a_named_subject_gets_the_mode_although_another_refers_to_it() {
    let reference = json!([{"name": "Money", "subject": "money", "version": 1}]);
    let export = json!([
        {"subject": "money", "version": 1, "schema": record("Money", &[ID, COUNT])},
        {"subject": "orders", "version": 1, "references": reference,
         "schema": order(&[r#"{"name": "total", "type": "Money"}"#])},
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("all.json", export.to_string()).write("config.json", r#"{"compatibilityLevel": "FULL"}"#);
    sandbox.write("next.avsc", record("Money", &[ID])).skew("check --subject money all.json next.avsc").exits(0);
    sandbox.skew("check --subject money all.json config.json next.avsc").exits(1).says("FULL");
}
