//! References and imports, on disk and as they stood in git.

use serde_json::json;

use crate::{sandbox::Sandbox, schemas::*};

const TOTAL: &str = r#"{"name": "total", "type": "Money"}"#;

fn money(kind: &str) -> String {
    json!({"type": "record", "name": "Money", "fields": [{"name": "cents", "type": kind}]}).to_string()
}

#[test]
fn an_avro_reference_is_given_or_found_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("order.avsc", order(&[TOTAL])).write("lib/types.avsc", money("long"));
    sandbox.skew("check order.avsc").exits(2).says("--reference");
    sandbox.skew("check --reference lib/types.avsc order.avsc").exits(0);
    sandbox.skew("check --reference lib/typo.avsc order.avsc").exits(2).says("No file matches");
    sandbox.write("money.avsc", money("long")).skew("check order.avsc").exits(0);
}

#[test]
fn each_version_takes_the_imports_of_its_own_folder() {
    let sandbox = Sandbox::new();
    for (version, kind) in [("v1", "int64"), ("v2", "string")] {
        sandbox.write(&format!("{version}/shop/order.proto"), ORDER_PROTO);
        sandbox.write(&format!("{version}/shop/money.proto"), money_proto(kind));
    }
    for inputs in
        ["v1/shop/order.proto v2/shop/order.proto", "-I v1 -I v2 v1/shop/order.proto v2/shop/order.proto", "v1 v2", "."]
    {
        sandbox.skew(&format!("check {inputs}")).says("v2/shop/money.proto:3:").says("cents");
    }
}

#[test]
fn an_import_is_found_under_an_include_path() {
    let sandbox = Sandbox::new();
    sandbox.write("order.proto", ORDER_PROTO).write("lib/shop/money.proto", money_proto("int64"));
    let files =
        |flags| sandbox.skew(&format!("link --review {flags} order.proto")).json()["versions"][0]["files"].clone();
    assert_eq!(files(""), json!(null));
    for flags in ["-I lib", "--reference shop/money.proto=lib/shop/money.proto"] {
        assert_eq!(files(flags), json!({"shop/money.proto": money_proto("int64")}));
    }
}

#[test]
fn a_commit_that_changes_only_an_import_is_a_version() {
    let repo = Sandbox::repository();
    repo.write("order.avsc", order(&[TOTAL])).write("Money.avsc", money("int")).commit();
    repo.write("Money.avsc", money("long")).commit().write("README.md", "Orders").commit();
    repo.write("Money.avsc", money("int"));
    let report = repo.skew("check --json --history order.avsc").json();
    assert_eq!(report["wire"][0], json!(["safe", "fails", "safe"]));
    repo.skew("check --against main order.avsc").exits(1).says("Money.avsc:1:");
}

#[test]
fn protobuf_imports_are_read_as_they_stood() {
    let repo = Sandbox::repository();
    repo.write("proto/shop/order.proto", ORDER_PROTO).write("proto/shop/money.proto", money_proto("int64")).commit();
    repo.write("proto/shop/money.proto", money_proto("int32")).commit();
    assert_eq!(repo.skew("check --json --history proto/shop/order.proto").json()["wire"][1][0], "misreads");
}

#[test]
fn a_schema_cannot_pull_in_files_from_outside_its_repository() {
    let repo = Sandbox::repository();
    repo.write("../outside.json", r#"{"title": "private"}"#).write("inside.json", r#"{"title": "shared"}"#);
    let schema = |target| json!({"type": "object", "properties": {"a": {"$ref": target}}}).to_string();
    repo.write("a/in.json", schema("../inside.json")).skew("link --review a/in.json").says("shared");
    repo.write("a/out.json", schema("../../outside.json")).skew("link --review a/out.json").never_says("private");
    repo.piped(&schema("inside.json"), "link --review -").never_says("shared");
}

#[test]
fn a_file_address_is_looked_for_beside_the_schema() {
    let sandbox = Sandbox::new();
    sandbox.write("common.json", r#"{"definitions": {"A": {"type": "string", "title": "shared"}}}"#);
    for address in ["file://common.json", "file:///home/build/schemas/common.json"] {
        let schema = json!({"type": "object", "properties": {"a": {"$ref": format!("{address}#/definitions/A")}}});
        sandbox.write("a.json", schema.to_string()).skew("link --review a.json").says("shared");
    }
}

#[test]
fn a_chain_of_imports_is_followed_to_its_end() {
    let sandbox = Sandbox::new();
    let link = |at: usize| {
        format!("syntax = \"proto3\";\nimport \"m{0}.proto\";\nmessage M{at} {{ M{0} next = 1; }}\n", at + 1)
    };
    (0..30).for_each(|at| _ = sandbox.write(&format!("m{at}.proto"), link(at)));
    let saved =
        sandbox.write("m30.proto", "syntax = \"proto3\";\nmessage M30 {}").skew("link --review m0.proto").json();
    assert_eq!(saved["versions"][0]["files"].as_object().unwrap().len(), 30);
}

#[test]
fn a_proposal_gets_the_exports_references_unless_a_file_supplies_them() {
    let record = |name: &str, kind: &str| {
        serde_json::json!({"type": "record", "name": name, "fields": [{"name": "a", "type": kind}]}).to_string()
    };
    let export = serde_json::json!([
        {"subject": "money", "version": 1, "schema": record("Money", "int")},
        {"subject": "orders", "version": 1, "schema": record("Order", "Money"),
         "references": [{"name": "Money", "subject": "money", "version": 1}]},
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("export.json", export.to_string()).write("new.avsc", record("Order", "Money"));
    sandbox.skew("check --subject orders export.json new.avsc").exits(0);
    sandbox.write("Money.avsc", record("Money", "string"));
    sandbox.skew("check --subject orders export.json new.avsc").exits(1);
}

#[test]
fn json_schemas_in_two_folders_each_get_their_own_neighbour() {
    let sandbox = Sandbox::new();
    let write = |folder: &str, kind: &str| {
        let main = r#"{"type": "object", "properties": {"a": {"$ref": "a/x.json"}, "b": {"$ref": "b/x.json"}}}"#;
        sandbox.write(&format!("all/{folder}/order.json"), main);
        for (part, kind) in [("a", "string"), ("b", kind)] {
            sandbox
                .write(&format!("all/{folder}/{part}/x.json"), r#"{"type": "array", "items": {"$ref": "kind.json"}}"#);
            sandbox.write(&format!("all/{folder}/{part}/kind.json"), format!(r#"{{"type": "{kind}"}}"#));
        }
    };
    write("v1", "string");
    for (kind, code) in [("string", 0), ("integer", 1)] {
        write("v2", kind);
        sandbox.skew("check all/v1/order.json all/v2/order.json").exits(code);
        sandbox.skew("check all").exits(code);
    }
}

#[test]
fn a_namesake_that_stands_in_for_a_deleted_file_is_named() {
    let repo = Sandbox::repository();
    let object = |property: &str| format!(r#"{{"type": "object", "properties": {{"a": {property}}}}}"#);
    repo.write("pay/payment.json", object(r#"{"$ref": "types.json"}"#));
    repo.write("pay/types.json", r#"{"type": "integer"}"#).write("orders/types.json", r#"{"type": "string"}"#);
    repo.commit().skew("init").exits(0);
    repo.commit().skew("check").exits(0).never_says("leads to no file");
    repo.git("rm -q pay/types.json").skew("check").says("leads to no file, so Skew used `orders/types.json`");
}
