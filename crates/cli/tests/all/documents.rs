//! AsyncAPI and OpenAPI documents, subject by subject.

use serde_json::json;

use crate::sandbox::Sandbox;

fn api(subjects: &[(&str, &str)]) -> String {
    let schema = |(name, kind): &(&str, &str)| {
        format!("    {name}:\n      type: object\n      properties:\n        id: {{type: {kind}}}\n")
    };
    format!("openapi: 3.0.3\ncomponents:\n  schemas:\n{}", subjects.iter().map(schema).collect::<String>())
}

const BEFORE: [(&str, &str); 3] = [("Order", "string"), ("User", "string"), ("Quiet", "string")];

#[test]
fn two_documents_are_compared_subject_by_subject() {
    let sandbox = Sandbox::new();
    let after = api(&[("Order", "integer"), ("User", "boolean"), ("Quiet", "string"), ("Gift", "string")]);
    sandbox.write("v1.yaml", api(&BEFORE)).write("v2.yaml", after);
    let ran = sandbox.skew("check v1.yaml v2.yaml").exits(1).says("4 subjects: 2 passed and 2 failed.");
    ran.says("v2.yaml:7:").says("Gift").never_says("Quiet");
    let report = sandbox.skew("check --json --subject Quiet v1.yaml v2.yaml").exits(0).json();
    assert_eq!(report["assessment"]["status"], "safe");
    sandbox.skew("check --subject Odrer v1.yaml v2.yaml").exits(2).says("`Order`");
    sandbox.skew("plan v1.yaml v2.yaml").exits(2);
}

#[test]
fn a_removed_subject_needs_review() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.yaml", api(&BEFORE)).write("v2.yaml", api(&BEFORE[..2]));
    assert_eq!(
        sandbox.skew("check --json v1.yaml v2.yaml").exits(0).json()["assessment"]["status"],
        json!("needs-review")
    );
    sandbox
        .skew("check --output markdown --fail-on needs-review v1.yaml v2.yaml")
        .exits(1)
        .says("`Quiet`")
        .never_says("✅");
}

#[test]
fn a_removal_is_reported_when_one_subject_remains() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.yaml", api(&BEFORE)).write("v2.yaml", api(&BEFORE[..1]));
    sandbox
        .skew("check v1.yaml v2.yaml")
        .exits(0)
        .says("Needs review. Check that nobody still uses `User` and `Quiet`.");
    sandbox.write("v2.yaml", api(&[("Order", "integer")]));
    sandbox.skew("check v1.yaml v2.yaml").exits(1).says("`User` was removed");
}

#[test]
fn init_finds_a_document_and_git_supplies_its_versions() {
    let repo = Sandbox::repository();
    repo.write("api/openapi.yaml", api(&BEFORE)).write("compose.yaml", "services:\n  web:\n    image: web\n");
    repo.commit().skew("init").exits(0).says("1 subject.");
    repo.skew("check").exits(0).says("No schema has changed");
    repo.write("api/openapi.yaml", api(&[("Order", "integer"), ("User", "boolean"), ("Quiet", "string")]));
    for words in ["check", "check --against main api/openapi.yaml"] {
        repo.skew(words).exits(1).says("3 subjects: 1 passed and 2 failed.");
    }
}

#[test]
fn init_checks_an_openapi_document_in_both_directions() {
    let repo = Sandbox::repository();
    repo.write("openapi.yaml", api(&BEFORE) + "      required: [id]\n").commit().skew("init").exits(0);
    repo.write("openapi.yaml", api(&BEFORE)).skew("check").exits(1).says("FULL");
}

#[test]
fn a_need_applies_to_the_subjects_that_have_it() {
    let repo = Sandbox::repository();
    let config = |need: &str| {
        let service = format!(r#"{{name = "app", role = "consumer", version = "v1", needs = ["{need}"]}}"#);
        format!("skew = 1\n[subjects.api]\nhistory = \"api.yaml\"\nservices = [{service}]\n")
    };
    repo.write("api.yaml", api(&BEFORE) + "        url: {type: string}\n").write("skew.toml", config("url")).commit();
    repo.skew("check").exits(0);
    repo.write("api.yaml", api(&BEFORE)).skew("check").exits(1).says("`app`");
    repo.write("skew.toml", config("uri")).skew("check").exits(2).says("no version has that field");
}

#[test]
fn with_no_subject_changed_there_is_still_an_assessment_and_the_warnings() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.yaml", api(&BEFORE)).write("v2.yaml", api(&BEFORE) + "# The same\n");
    let run = sandbox.skew("check --json v1.yaml v2.yaml").exits(0).json();
    assert_eq!(json!([run["assessment"]["status"], run["changed"]]), json!(["safe", false]));
    let warning = run["problems"][0]["message"].as_str().unwrap();
    assert_eq!(sandbox.skew("check v1.yaml v2.yaml").stdout.matches(warning).count(), 1);
}

#[test]
fn with_no_revision_an_earlier_transition_of_a_document_counts() {
    let (sandbox, broken) = (Sandbox::new(), api(&[("Order", "integer"), ("User", "string"), ("Quiet", "string")]));
    sandbox.write("skew.toml", "skew = 1\n[subjects.shop]\nversions = \"v*.yaml\"\n");
    sandbox.write("v1.yaml", api(&BEFORE)).write("v2.yaml", &broken).write("v3.yaml", broken + "# Again\n");
    sandbox.skew("check").exits(1).never_says("No schema has changed");
}

#[test]
fn each_file_of_a_document_finds_its_own_neighbour() {
    let sandbox = Sandbox::new();
    for (folder, kind) in [("old", "string"), ("new", "integer")] {
        let document = "openapi: 3.1.0\ncomponents: {schemas: {A: {$ref: a/x.yaml}, B: {$ref: b/x.yaml}}}\n";
        sandbox.write(&format!("{folder}/api.yaml"), document);
        for (part, kind) in [("a", "string"), ("b", kind)] {
            sandbox.write(&format!("{folder}/{part}/x.yaml"), "type: array\nitems: {$ref: ./kind.yaml}\n");
            sandbox.write(&format!("{folder}/{part}/kind.yaml"), format!("type: {kind}\n"));
        }
    }
    sandbox.skew("check --subject A old/api.yaml new/api.yaml").exits(0);
    sandbox.skew("check --subject B old/api.yaml new/api.yaml").exits(1);
}

#[test]
fn a_ref_starts_at_its_own_file_wherever_that_was_found() {
    let repo = Sandbox::repository();
    repo.write("api/api.yaml", "openapi: 3.1.0\ncomponents: {schemas: {A: {$ref: list.yaml}}}\n");
    repo.write("lib/list.yaml", "type: array\nitems: {$ref: ./kind.yaml}\n");
    repo.write("api/kind.yaml", "type: string\n").write("lib/kind.yaml", "type: string\n").commit();
    repo.write("lib/kind.yaml", "type: integer\n").skew("check --against main api/api.yaml -I lib").exits(1);
}

fn split_openapi() -> Sandbox {
    let repo = Sandbox::repository();
    let document = "openapi: 3.0.3\npaths: {/orders: {$ref: ./orders.yaml}}\ncomponents:\n  schemas:\n";
    repo.write(
        "api/shop.yaml",
        format!("{document}    Order: {{$ref: ./parts/order.yaml}}\n    Id: {{type: string}}\n"),
    );
    let response = "{content: {application/json: {schema: {$ref: ./parts/order.yaml}}}}";
    repo.write("api/orders.yaml", format!("get:\n  responses: {{'200': {response}}}\n"));
    repo.write("api/parts/order.yaml", "type: object\nproperties:\n  id: {type: string}\n").commit();
    repo.skew("init").exits(0).says("1 subject");
    repo.commit();
    repo
}

#[test]
fn the_parts_of_an_openapi_document_are_checked_only_with_it() {
    let repo = split_openapi();
    repo.write("api/parts/order.yaml", repo.read("api/parts/order.yaml") + "  note: {type: string}\n");
    repo.skew("check --fail-on needs-review").exits(0).says("`note` was added").never_says("Confluent");
    repo.write("api/parts/order.yaml", "type: object\nproperties:\n  id: {type: integer}\n").skew("check").exits(1);
}

#[test]
fn a_project_takes_the_name_of_a_subject_inside_a_document() {
    let repo = split_openapi();
    repo.write("api/parts/order.yaml", "type: object\nproperties:\n  id: {type: integer}\n");
    repo.skew("check --subject Order").exits(1).says("`id`");
    repo.skew("check --subject Id").exits(0);
    repo.skew("plan --subject Order").says("`id`");
    repo.skew("check --subject Odrer").exits(2).says("`shop`");
}

#[test]
fn a_deleted_part_of_a_document_needs_review() {
    let repo = split_openapi();
    repo.git("rm -q api/orders.yaml").skew("check --fail-on needs-review").exits(1).says("a broken reference");
}
