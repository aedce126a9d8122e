//! `--registry-url`, against a mock of Confluent's REST API.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::{
    mock::{Mock, Reply, Request, reply},
    monorepo::initialized,
    sandbox::{Ran, Sandbox},
    schemas::*,
};

const PAGE_CAP: usize = 2;
const PRICE: &str = r#"{"name": "price", "type": "Price"}"#;

fn price(field: &str) -> String {
    order(&[field]).replace("Order", "Price")
}

/// Each with its id, from 1.
fn stored() -> Vec<Value> {
    let uses_price = json!([{"name": "Price", "subject": "shared/price", "version": 1}]);
    let versions = [
        json!({"subject": "orders-value", "version": 1, "schema": order(&[ID])}),
        json!({"subject": "orders-value", "version": 2, "schema": order(&[ID, COUNT])}),
        json!({"subject": "orders-value", "version": 4, "schema": order(&[ID, COUNT, DEPOT])}),
        json!({"subject": "orders-value", "version": 5, "schema": order(&[MILLIS]), "deleted": true}),
        json!({"subject": "shared/price", "version": 1, "schema": price(MILLIS)}),
        json!({"subject": "quotes", "version": 1, "schema": order(&[PRICE]), "references": uses_price}),
        json!({"subject": "gone", "version": 1, "schema": order(&[ID]), "deleted": true}),
    ];
    versions.into()
}

fn confluent(request: &Request) -> Reply {
    let missing = |code: u32| reply(404, json!({"error_code": code, "message": "Not found"}));
    let page = |mut list: Vec<Value>| {
        list.dedup();
        let offset = request.parameter("offset").map_or(0, |it| it.parse().unwrap());
        reply(200, list.into_iter().skip(offset).take(PAGE_CAP).collect())
    };
    let mut visible = stored();
    visible.retain(|it| it["deleted"] != true || request.parameter("deleted") == Some("true"));
    let parts: Vec<String> = request.path.split('/').skip(1).map(|part| part.replace("%2F", "/")).collect();
    let of = |subject: &str| visible.iter().filter(|it| it["subject"] == subject).cloned().collect::<Vec<_>>();
    match parts.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["subjects"] => page(visible.iter().map(|it| it["subject"].clone()).collect()),
        ["subjects", subject, ..] if of(subject).is_empty() => missing(40401),
        ["subjects", subject, "versions"] => page(of(subject).iter().map(|it| it["version"].clone()).collect()),
        ["subjects", subject, "versions", number] => {
            let found = of(subject).into_iter().find(|it| it["version"] == number.parse::<u32>().unwrap());
            // Not every registry says here that a version is deleted.
            found.map_or(missing(40402), |mut it| {
                reply(200, it.as_object_mut().map(|keys| keys.remove("deleted")).map(|_| it).unwrap())
            })
        }
        ["subjects", subject, "versions", _, "referencedby"] => {
            page(Vec::from_iter((subject == "shared/price").then(|| json!(6))))
        }
        ["schemas", "ids", "6", "versions"] => reply(200, json!([{"subject": "quotes", "version": 1}])),
        ["config", "orders-value"] => reply(200, json!({"compatibilityLevel": "FULL"})),
        ["config", _] => missing(40408),
        ["config"] => reply(200, json!({"compatibilityLevel": "BACKWARD"})),
        _ => missing(404),
    }
}

fn run(sandbox: &Sandbox, url: &str, words: &str, variables: &[(&str, &str)]) -> Ran {
    let variables = variables.iter().map(|(name, value)| (format!("SKEW_REGISTRY_{name}"), value));
    Ran::of(sandbox.skew_command(&format!("{words} --registry-url {url}")).envs(variables), "")
}

#[test]
fn a_proposal_meets_the_registrys_versions_deletions_and_mode() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    let skew = |words: &str| run(&sandbox, &mock.url, &format!("{words} --subject orders-value"), &[]);
    sandbox.write("next.avsc", order(&[ID, COUNT, DEPOT, NOTE]));
    let report = skew("check --json next.avsc").exits(0).json();
    assert_eq!(json!([report["mode"], report["versions"]]), json!(["FULL", ["v1", "v2", "v4", "v5", "next"]]));
    let saved = skew("link --review").exits(0).json();
    assert_eq!(json!([saved["versions"][2]["registered"], saved["versions"][3]["deleted"]]), json!([true, true]));
    sandbox.write("next.avsc", order(&[ID, COUNT]));
    skew("check next.avsc").exits(0);
    sandbox.write("next.avsc", order(&[ID, DEPOT]));
    skew("check next.avsc").exits(1);
    skew("check --mode backward next.avsc").exits(0);
    assert_eq!(skew("plan --json next.avsc").json()["assessment"]["status"], "rejected");
    assert!(mock.requests().iter().all(|it| it.method == "GET" && it.path != "/schemas"));
}

#[test]
fn references_are_followed_both_ways() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    let saved = run(&sandbox, &mock.url, "link --review --subject quotes", &[]).exits(0).json();
    assert!(saved["versions"][0]["files"]["Price"].as_str().unwrap().contains("timestamp-millis"));
    sandbox.write("price.avsc", price(MICROS));
    for flags in ["--subject shared/price", ""] {
        let ran = run(&sandbox, &mock.url, &format!("check --fail-on unsafe {flags} price.avsc"), &[]);
        ran.exits(1).says("2 subjects: 2 failed.").says("`quotes`");
    }
}

#[test]
fn an_audit_pages_through_every_subject() {
    let audit = run(&Sandbox::new(), &Mock::new(confluent).url, "audit --json", &[]).json();
    let rows: Vec<_> =
        audit["subjects"].as_array().unwrap().iter().map(|it| json!([it["subject"], it["in_force"]])).collect();
    let expected =
        json!([["gone", "BACKWARD"], ["orders-value", "FULL"], ["quotes", "BACKWARD"], ["shared/price", "BACKWARD"]]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn a_registry_that_ignores_paging_is_read_once() {
    let mock =
        Mock::new(|request| confluent(&Request { query: request.query.replace("offset", "other"), ..request.clone() }));
    run(&Sandbox::new(), &mock.url, "check --subject quotes", &[]).exits(0);
}

#[test]
fn a_projects_files_are_checked_against_the_registry() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    sandbox.write("orders.avsc", order(&[ID, COUNT, DEPOT, NOTE])).write("fresh.avsc", order(&[ID]));
    sandbox.write("skew.toml", "skew = 1\nschemas = \"*.avsc\"\n");
    let skew = |words: &str| run(&sandbox, &mock.url, words, &[]);
    skew("check").exits(0).says("skew/not-registered").says("`fresh`");
    sandbox.write("orders.avsc", order(&[ID, DEPOT]));
    skew("check").exits(1).says("1 passed and 1 failed");
    skew("check --subject orders").exits(1);
    sandbox.write("orders.avsc", order(&[ID, COUNT, DEPOT]).replace('\n', " "));
    skew("check --subject orders").exits(0).says("No new version");
}

#[test]
fn the_mode_in_force_fails_what_the_projects_mode_accepts() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    sandbox.write("skew.toml", "skew = 1\nschemas = \"*.avsc\"\nmode = \"BACKWARD\"");
    let skew = |fields, words| run(sandbox.write("orders.avsc", order(fields)), &mock.url, words, &[]);
    skew(&[ID, DEPOT], "check").exits(1).says("Rejected").says("registry's mode is FULL");
    skew(&[ID, DEPOT], "check --mode backward").exits(0);
    skew(&[ID, COUNT, DEPOT, NOTE], "check").exits(0).says("Skew uses BACKWARD");
}

#[test]
fn only_the_registrys_own_404_means_that_it_lacks_a_subject() {
    let (mock, repo) = (Mock::new(confluent), initialized());
    let web_server = Mock::new(|_| Reply { body: "<html>".into(), ..reply(404, json!(null)) });
    for url in [&format!("{}/wrong", mock.url), &web_server.url] {
        let comment = run(&repo, url, "check --output markdown", &[]).exits(2).says("Check its URL").stdout;
        assert_eq!(comment.matches("### Error").count(), 1, "{comment}");
    }
    assert_eq!(web_server.requests().len(), 1);
    for kind in ["human", "markdown"] {
        let ran = run(&repo, &mock.url, &format!("check --output {kind}"), &[]).exits(0);
        ran.says("has no subject of this name").says("`tip-events-value`").never_says("✅");
    }
}

#[test]
fn a_proposal_keeps_the_references_of_the_registered_version() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    let skew =
        |fields| run(sandbox.write("next.avsc", order(fields)), &mock.url, "check --subject quotes next.avsc", &[]);
    skew(&[PRICE, NOTE]).exits(0);
    skew(&[PRICE, COUNT]).exits(1);
    skew(&[&PRICE.replace("Price", "Cost")]).exits(2);
}

#[test]
fn an_audit_finds_a_projects_subject_with_value_added() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    sandbox.write("skew.toml", "skew = 1\n[subjects]\norders.owner = \"checkout\"\nfresh.owner = \"web\"");
    run(&sandbox, &mock.url, "audit", &[]).says("checkout").says("not in the registry: `fresh`.");
}

#[test]
fn credentials_are_sent_and_never_shown() {
    let sandbox = Sandbox::new();
    let mock = Mock::new(|request| match request.authorization.as_deref() {
        Some("Basic Y2k6c2VzYW1l" | "Bearer sesame") => confluent(request),
        Some("Bearer limited") if !request.path.starts_with("/config") => confluent(request),
        Some("Bearer limited") => reply(403, json!({})),
        other => reply(401, json!({"error_code": 401, "message": format!("{other:?} is wrong")})),
    });
    let skew = |words: &str, variables| run(&sandbox, &mock.url, &format!("{words} --subject quotes"), variables);
    skew("link --review", &[("USER", "ci"), ("PASSWORD", "sesame")])
        .exits(0)
        .never_says("sesame")
        .never_says("127.0.0.1");
    skew("check --json", &[("TOKEN", "sesame")]).exits(0).never_says("sesame");
    skew("check", &[]).exits(2).says("401").says("SKEW_REGISTRY_TOKEN");
    skew("check --json", &[("TOKEN", "stale")]).exits(2).says("401").never_says("stale");
    skew("check", &[("TOKEN", "limited")]).exits(2).says("403").says("--mode");
    skew("check --mode full", &[("TOKEN", "limited")]).exits(0);
    skew("check", &[("USER", "ci")]).exits(2).says("SKEW_REGISTRY_PASSWORD");
    run(&sandbox, &mock.url.replace("//", "//ci:sesame@"), "audit", &[]).exits(2).never_says("sesame");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::new(confluent);
    let target = format!("Location: {}/subjects", elsewhere.url);
    let mock = Mock::new(move |_| Reply { status: 302, header: target.clone(), body: Vec::new() });
    run(&Sandbox::new(), &mock.url, "audit", &[("TOKEN", "sesame")]).exits(2).says("redirect");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_busy_registry_is_asked_again_a_few_times() {
    let busy = |status| Reply { status, header: "Retry-After: 0".into(), body: Vec::new() };
    let mut failures = vec![429, 503];
    let recovering = Mock::new(move |request| failures.pop().map_or_else(|| confluent(request), busy));
    run(&Sandbox::new(), &recovering.url, "check --subject quotes", &[]).exits(0);
    let down = Mock::new(move |_| busy(500));
    run(&Sandbox::new(), &down.url, "check --subject quotes", &[]).exits(2).says("500");
    assert_eq!(down.requests().len(), 4);
}

#[test]
fn each_failure_names_its_cause() {
    let (mock, sandbox) = (Mock::new(confluent), Sandbox::new());
    run(&sandbox, &mock.url, "check --subject orders", &[]).exits(2).says("404").says("Did you mean `orders-value`");
    run(&sandbox, &mock.url, "check", &[]).exits(2).says("--subject");
    run(&sandbox, &format!("{}/wrong", mock.url), "check --subject quotes", &[]).exits(2).says("Check its URL");
    run(&sandbox, &mock.url.replace("http://", ""), "audit", &[]).exits(2).says("https://");
    run(&sandbox, &mock.url, "audit", &[("CA_FILE", "none.pem")]).exits(2).says("SKEW_REGISTRY_CA_FILE");
    let login = Mock::new(|_| Reply { body: "<html>".into(), ..reply(200, json!(null)) });
    run(&sandbox, &login.url, "audit", &[]).exits(2).says("not JSON");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    run(&sandbox, &url, "audit", &[("TIMEOUT", "0.2")]).exits(2).says("did not answer");
    drop(silent);
    run(&sandbox, &url, "audit", &[]).exits(2).says("Nothing accepts connections").never_says("os error");
}
