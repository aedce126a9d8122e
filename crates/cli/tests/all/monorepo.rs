//! Many subjects that share a type: `skew init`, defaults and globs, and one entry for each cause.

use serde_json::json;

use crate::{sandbox::Sandbox, schemas::*};

const SUBJECTS: [&str; 16] = [
    "budget", "cart", "coupon", "credit", "debit", "deposit", "fee", "invoice", "ledger", "order", "payout", "quote",
    "rebate", "refund", "tax", "tip",
];
pub const TOTAL: &str = r#"{"name": "total", "type": "shop.common.Money"}"#;
const SHARED: &str = "libs/common/types.avsc";

fn record(name: &str, namespace: &str, fields: &[&str]) -> String {
    order(fields).replace("\"Order\"", &format!("\"{name}\", \"namespace\": \"{namespace}\""))
}

fn money(scale: u32) -> String {
    let decimal = json!({"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": scale});
    record("Money", "shop.common", &[&json!({"name": "amount", "type": decimal}).to_string()])
}

pub fn event(repo: &Sandbox, name: &str, fields: &[&str]) {
    repo.write(&format!("services/{name}/{name}-events-value.avsc"), record(name, "shop", fields));
}

/// Seventeen subjects, each with its own team, on `main`.
pub fn monorepo() -> Sandbox {
    let repo = Sandbox::repository();
    SUBJECTS.iter().for_each(|name| event(&repo, name, &[ID, DEPOT, TOTAL]));
    let teams = SUBJECTS.map(|name| format!("/services/{name}/ @shop/{name}-team\n")).concat();
    repo.write(SHARED, money(2)).write(".github/CODEOWNERS", format!("* @shop/platform\n{teams}")).commit();
    repo
}

pub fn make_three_edits(repo: &Sandbox) {
    repo.git("switch --create work").write(SHARED, money(4));
    event(repo, "order", &[ID, TOTAL]);
    event(repo, "refund", &[ID, DEPOT, COUNT, TOTAL]);
    repo.commit();
}

pub fn initialized() -> Sandbox {
    let repo = monorepo();
    repo.skew("init").exits(0).says("17 subjects");
    repo.commit();
    repo
}

#[test]
fn a_shared_type_is_reported_once_with_all_that_it_reaches() {
    let repo = initialized();
    repo.skew("check --output markdown").exits(0).says("✅").never_says("order");
    make_three_edits(&repo);
    let comment = repo.skew("check --output markdown").exits(1).never_says("✅").stdout;
    assert!(comment.starts_with("## ❌") && comment.chars().count() <= 6000, "{comment}");
    assert_eq!(
        (comment.matches("avro/decimal-scale").count(), comment.matches("```diff").count()),
        (1, 3),
        "{comment}"
    );
    let shared = comment.split("###").find(|section| section.contains("avro/decimal-scale")).unwrap();
    for name in SUBJECTS {
        assert!(shared.contains(&format!("`{name}-events-value`")) && shared.contains(&format!("@shop/{name}-team")));
    }
    assert!(shared.contains("`total.amount`"), "{shared}");
    let annotations = repo.skew("check --output github").stdout;
    assert_eq!((annotations.matches("file=").count(), annotations.matches(&format!("file={SHARED}")).count()), (3, 1));
    assert_eq!(repo.skew("check").stdout.matches("avro/decimal-scale").count(), 1);
}

#[test]
fn a_change_to_a_whole_shared_type_is_one_entry_too() {
    let (repo, level) = (Sandbox::repository(), r#"{"name": "level", "type": "Level"}"#);
    let levels = |symbols: &[&str]| json!({"type": "enum", "name": "Level", "symbols": symbols}).to_string();
    ["a", "b", "c"].iter().for_each(|name| event(&repo, name, &[ID, level]));
    repo.write("enums/all.avsc", levels(&["LOW", "HIGH"])).commit().skew("init").exits(0);
    let comment = repo.write("enums/all.avsc", levels(&["LOW"])).skew("check --output markdown").exits(1).stdout;
    assert_eq!(comment.matches("### Breaking").count(), 1, "{comment}");
}

#[test]
fn untouched_subjects_are_left_out() {
    let repo = initialized();
    event(&repo, "order", &[ID, DEPOT, NOTE, TOTAL]);
    for kind in ["human", "markdown"] {
        repo.skew(&format!("check --output {kind}")).exits(0).says("order-events").never_says("refund");
    }
}

#[test]
fn a_new_schema_is_checked_without_being_listed() {
    let repo = initialized();
    event(&repo, "gift", &[ID, TOTAL]);
    repo.skew("check").exits(0).says("18 subjects");
    repo.commit();
    event(&repo, "gift", &[ID, COUNT, TOTAL]);
    repo.skew("check").exits(1).says("gift-events-value").says("@shop/platform");
    repo.write(
        "skew.toml",
        repo.read("skew.toml") + "[subjects.gift-events-value]\nmode = \"FORWARD\"\nreason = \"New\"",
    );
    repo.skew("check").exits(0);
    repo.git("rm -rf services/gift").skew("check").exits(0).says("no longer checked");
}

#[test]
fn defaults_reach_every_subject_and_weakening_one_is_said_once() {
    let repo = initialized();
    repo.write("skew.toml", repo.read("skew.toml").replace("BACKWARD", "NONE"));
    assert_eq!(repo.skew("check").exits(1).stdout.matches("skew/mode-weakened").count(), 1);
    repo.write("skew.toml", repo.read("skew.toml").replace("NONE", "FULL"));
    event(&repo, "order", &[ID, TOTAL]);
    repo.skew("check").exits(1).says("Rejected");
    repo.write("skew.toml", "skew = 1\nschemas = \"a/***\"").skew("check").exits(2).says("skew.toml:2");
}

#[test]
fn the_subjects_orders_are_joined_into_one() {
    let repo = Sandbox::new();
    let chain = |name: &str, producer: &str, consumer: &str| {
        repo.write(&format!("{name}/v1.avsc"), order(&[ID, DEPOT])).write(&format!("{name}/v2.avsc"), order(&[ID]));
        let service = |name, role| format!("{{ name = \"{name}\", role = \"{role}\", version = \"v1\" }}");
        let services = [service(producer, "producer"), service(consumer, "consumer")].join(", ");
        format!("[subjects.{name}]\nversions = \"{name}/*\"\nservices = [{services}]\n")
    };
    let line = format!("skew = 1\n{}{}", chain("orders", "shop", "billing"), chain("bills", "billing", "ledger"));
    let steps = "1. Deploy `ledger`.\n2. Deploy `billing`.\n3. Deploy `shop`.";
    repo.write("skew.toml", &line).skew("check --output markdown").says(steps).says("**Consumers:** `billing`");
    let circle = line + &chain("stock", "ledger", "shop");
    repo.write("skew.toml", circle).skew("check --output markdown").says("one at a time").never_says("1. Deploy");
}

#[test]
fn init_honours_buf_and_gitignore_and_finds_imports_anywhere() {
    let repo = Sandbox::repository();
    let buf = "version: v2\nmodules:\n  - path: api\n    excludes: [api/draft]\n  - path: lib\n";
    repo.write("buf.yaml", buf).write("api/shop/order.proto", ORDER_PROTO).write("api/draft/x.proto", "message {");
    repo.write("lib/shop/money.proto", money_proto("int64")).write("vendor/shop/money.proto", money_proto("bool"));
    repo.write(".gitignore", "generated/\n").write("generated/y.avsc", "{").write("tsconfig.json", "{}");
    let address =
        |kind| json!({"$id": "https://example.com/address", "type": "object", "properties": {"zip": {"type": kind}}});
    let user = json!({"type": "object", "properties": {"home": {"$ref": "https://example.com/address"}}});
    repo.write("shared/postal.json", address("string").to_string()).write("users/user.json", user.to_string());
    repo.commit().skew("init").exits(0).says("4 subjects");
    insta::assert_snapshot!(repo.read("skew.toml"));
    assert_eq!(repo.skew("check --json").exits(0).json()["problems"], json!([]));
    repo.write("lib/shop/money.proto", money_proto("string"))
        .write("shared/postal.json", address("integer").to_string());
    repo.skew("check").exits(1).says("4 subjects: 4 failed.");
}

#[test]
fn a_shared_type_is_followed_through_a_move_and_never_guessed() {
    let repo = initialized();
    repo.git("switch --create work").git("mv libs core").write("core/common/types.avsc", money(4));
    repo.skew("check").exits(2).says("correct its `history`");
    repo.write("skew.toml", repo.read("skew.toml").replace("libs/", "core/")).skew("check").exits(1).says("17 failed");
    repo.write("other/common/money.avsc", money(2)).skew("check --subject order-events-value").exits(2);
}

#[test]
fn an_export_with_a_proposed_shared_type_answers_for_every_user() {
    let uses = json!([{"name": "shop.common.Money", "subject": "money", "version": 1}]);
    let entry = |subject: &str, schema: String, references| json!({"subject": subject, "version": 1, "schema": schema, "references": references, "deleted": false});
    let user = |name: &str| entry(name, record(name, "shop", &[TOTAL]), uses.clone());
    let export = json!([
        entry("money", money(2), json!([])),
        user("orders"),
        user("refunds"),
        entry("clicks", order(&[ID]), json!([]))
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("export.json", export.to_string()).write("Money.avsc", money(4));
    for flags in ["", "--subject money"] {
        let run =
            sandbox.skew(&format!("check --json --fail-on unsafe {flags} export.json Money.avsc")).exits(1).json();
        let subjects = run["subjects"].as_array().unwrap().iter();
        let statuses: Vec<_> =
            subjects.map(|it| json!([it["subject"], it["report"]["assessment"]["status"]])).collect();
        assert_eq!(json!(statuses), json!([["money", "unsafe"], ["orders", "unsafe"], ["refunds", "unsafe"]]));
    }
    assert_eq!(sandbox.skew("check export.json Money.avsc").stdout.matches("avro/decimal-scale").count(), 1);
    sandbox.write("orders.avsc", record("orders", "shop", &[TOTAL, COUNT]));
    sandbox.skew("check --subject orders export.json orders.avsc").exits(1);
}

fn amount(kind: serde_json::Value) -> String {
    record("Money", "shop.common", &[&json!({"name": "amount", "type": kind}).to_string()])
}

#[test]
fn a_shared_types_change_is_one_new_version_of_numbered_files() {
    let repo = Sandbox::repository();
    repo.write("parcel/v1.avsc", order(&[ID, TOTAL])).write("parcel/v2.avsc", order(&[ID, TOTAL, NOTE]));
    repo.write(SHARED, amount(json!("long"))).commit().skew("init").exits(0);
    let versions = |code| {
        repo.skew("check --json --subject parcel").exits(code).json()["subjects"][0]["report"]["versions"].clone()
    };
    repo.commit();
    for kind in [json!("double"), json!(["string", "long"])] {
        repo.write(SHARED, amount(kind)).skew("check").exits(0).never_says("also adds");
        assert_eq!(versions(0), json!(["v1", "v2@main", "v2"]));
    }
    let comment = repo.write(SHARED, amount(json!("string"))).skew("check --output markdown").exits(1).stdout;
    assert_eq!((comment.matches("avro/type-mismatch").count(), comment.matches(".avsc@").count()), (1, 0), "{comment}");
    repo.write("parcel/v3.avsc", order(&[ID, TOTAL, NOTE, DEPOT]));
    assert_eq!(versions(1), json!(["v1", "v2", "v3"]));
}

#[test]
fn a_named_file_finds_the_projects_shared_types() {
    let (repo, file) = (initialized(), "services/cart/cart-events-value.avsc");
    event(&repo, "cart", &[ID, DEPOT, TOTAL, COUNT]);
    repo.write("next.avsc", record("cart", "shop", &[ID, DEPOT, TOTAL]));
    for words in ["--against main", "--history", "--config skew.toml --against main", "next.avsc"] {
        repo.skew(&format!("check {words} {file}")).exits(1).says("`count`");
    }
    repo.write("skew.toml", "skew = ").write("plain.avsc", order(&[ID])).skew("check plain.avsc").exits(0);
}

#[test]
fn a_missing_shared_type_is_one_error() {
    let repo = initialized();
    repo.write("skew.toml", repo.read("skew.toml").split("[subjects.").next().unwrap()).git(&format!("rm {SHARED}"));
    let comment = repo.skew("check --output markdown").exits(2).stdout;
    assert_eq!(comment.matches("### Error").count(), 1, "{comment}");
    repo.skew("check").says("no longer checked").never_says("()");
}

#[test]
fn an_imported_protobuf_type_has_one_entry_and_one_fix() {
    let repo = Sandbox::repository();
    repo.write("order.proto", ORDER_PROTO).write("shop/money.proto", money_proto("int64")).commit().skew("init");
    let comment = repo.write("shop/money.proto", money_proto("double")).skew("check --output markdown").exits(1);
    assert_eq!(comment.never_says("imported type").stdout.matches("```diff").count(), 1);
}

#[test]
fn the_headline_counts_only_the_subjects_that_share_its_cause() {
    let repo = initialized();
    event(&repo, "cart", &[ID, DEPOT, TOTAL, COUNT]);
    event(&repo, "tip", &[ID, DEPOT, TOTAL, MILLIS]);
    repo.skew("check").exits(1).says("In `cart-events-value`: ").says("1 more subject with this status");
    repo.git("restore .").write(SHARED, money(4)).skew("check").says("and 16 other subjects: ");
}

#[test]
fn each_owner_is_named_alone() {
    let repo = initialized();
    repo.write("skew.toml", repo.read("skew.toml").replace("@shop/tip-team", "@shop/tip-team @ann"));
    event(&repo, "tip", &[ID, DEPOT, TOTAL, COUNT]);
    repo.skew("check").says("`@ann`, `@shop/tip-team`");
}
