//! `skew check` on the inputs that it is given.

use std::process::Stdio;

use serde_json::json;

use crate::{
    sandbox::{Ran, Sandbox},
    schemas::*,
};

pub fn pair(older: &[&str], newer: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("v1.avsc", order(older)).write("v2.avsc", order(newer));
    sandbox
}

#[test]
fn the_exit_code_is_the_modes_answer() {
    let sandbox = pair(&[ID, DEPOT], &[ID]);
    sandbox.skew("check v1.avsc v2.avsc").exits(0);
    sandbox.skew("check v2.avsc v1.avsc").exits(1);
    sandbox.skew("check --mode forward_all v1.avsc v2.avsc").exits(1);
    sandbox.skew("check v1.avsc v3.avsc").exits(2).says("Cannot read `v3.avsc`");
}

#[test]
fn json_has_the_fixed_shape() {
    let report = pair(&[ID, DEPOT], &[ID]).skew("check --json v1.avsc v2.avsc").exits(0).json();
    assert_eq!((&report["format"], &report["mode"]), (&json!("avro"), &json!("BACKWARD")));
    assert_eq!(report["registry"], json!([[true, false], [true, true]]));
    assert_eq!(report["wire"], json!([["safe", "fails"], ["safe", "safe"]]));
    assert_eq!(report["transitions"][0]["order"], "consumers-first");
    assert_eq!(report["transitions"][0]["modes"].as_object().unwrap().len(), 7);
    assert_eq!(report["findings"][0]["code"], "READER_FIELD_MISSING_DEFAULT_VALUE");
    assert!(report["findings"][0]["witness"]["hex"].is_string());
}

#[test]
fn unusable_input_is_answered_in_json_too() {
    let sandbox = pair(&[ID], &[ID, NOTE]);
    sandbox.write("bad.avsc", "{\n  \"type\": \"record\",,\n}").write("latin.avsc", b"\"caf\xE9\"");
    for (words, cause) in [
        ("check --json --mode sideways v1.avsc", "is not a mode"),
        ("check --output json --registry glue v1.avsc", "is not a registry"),
        ("check --json --client goavro v1.avsc", "java, fastavro"),
        ("check --json --fail-on harm v1.avsc", "is not a status"),
        ("check --json --colour v1.avsc", "--colour"),
        ("check --json --pair 0,7 v1.avsc v2.avsc", "no version `7`"),
        ("check --json latin.avsc", "not UTF-8"),
        ("check --json", "skew init"),
        ("plan --json missing.json", "Cannot read"),
    ] {
        let report = sandbox.skew(words).exits(2).json();
        assert!(report["problems"][0]["message"].as_str().unwrap().contains(cause), "{words}: {report}");
        assert_eq!(report["assessment"]["status"], "invalid", "{words}");
    }
    let problem = &sandbox.skew("check --json v1.avsc bad.avsc").exits(2).json()["problems"][0];
    assert_eq!((&problem["version"], &problem["line"]), (&json!(1), &json!(2)));
    sandbox.skew("check v1.avsc bad.avsc").exits(2).says("bad.avsc:2:");
}

#[test]
fn a_rejection_shows_its_line_example_and_fix() {
    insta::assert_snapshot!(pair(&[ID], &[ID, COUNT]).skew("check v1.avsc v2.avsc").exits(1).stdout);
}

#[test]
fn silent_corruption_is_shown_although_the_mode_accepts() {
    insta::assert_snapshot!(pair(&[MILLIS], &[MICROS]).skew("check v1.avsc v2.avsc").exits(0).stdout);
}

#[test]
fn a_pair_narrows_the_findings() {
    let sandbox = pair(&[ID, DEPOT], &[ID, DEPOT, NOTE]);
    sandbox.write("v3.avsc", order(&[ID, NOTE]));
    for pair in ["0,2", "v1,v3"] {
        let report = sandbox.skew(&format!("check --json --pair {pair} .")).json();
        let pairs: Vec<_> =
            report["findings"].as_array().unwrap().iter().map(|it| json!([it["reader"], it["writer"]])).collect();
        assert_eq!(pairs, [json!([0, 2])]);
    }
    sandbox.skew("check --pair v2,v1 .").says("A message that is read correctly");
}

#[test]
fn a_long_history_is_in_natural_order_and_stays_short() {
    let sandbox = Sandbox::new();
    for number in 1..=100 {
        let field = format!(r#"{{"name": "f{}", "type": "int", "doc": "Take {number}"}}"#, number / 10);
        sandbox.write(&format!("order/v{number}.avsc"), order(&[&field]));
    }
    let shown = sandbox.skew("check order").exits(1).says("v99 → v100").says("--all").stdout;
    assert!(shown.lines().count() < 250, "{shown}");
    sandbox.skew("check --all order").says("v1 → v2");
}

#[test]
fn a_file_as_windows_saves_it_keeps_its_path_and_line() {
    let sandbox = pair(&[ID], &[]);
    sandbox.write("v2.avsc", format!("\u{FEFF}{}", order(&[ID, COUNT]).replace('\n', "\r\n")));
    sandbox.skew("check v1.avsc v2.avsc").exits(1).says("v2.avsc:6:");
}

#[test]
fn flags_override_a_reviews_settings() {
    let flags = "--mode full --registry karapace --policy lenient --message A --encoding json --strict-parse=false \
                 --undeclared-properties --enforce-format --retention-days 9 --segment-days 2 \
                 --cleanup compact --key --client avsc";
    let saved = Sandbox::new().piped(&review(&[&[ID]], json!([])), &format!("link --review {flags} -")).exits(0).json();
    let expected = json!({"mode": "FULL", "registry": "karapace", "policy": "LENIENT", "message": "A", "encoding": "json",
        "strict_parse": false, "undeclared_properties": true, "enforce_format": true, "retention_days": 9,
        "segment_days": 2, "cleanup": "compact", "key": true, "client": "avsc"});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(saved[key], *value, "{key}");
    }
}

#[test]
fn a_subject_is_picked_from_an_export() {
    let entry = |subject, version, fields| json!({"subject": subject, "version": version, "schema": order(fields)});
    let export = json!([entry("a", 1, &[ID]), entry("b", 1, &[ID]), entry("b", 2, &[ID, COUNT])]).to_string();
    let sandbox = Sandbox::new();
    sandbox.piped(&export, "check -").exits(2).says("--subject");
    sandbox.piped(&export, "check --subject a -").exits(0);
    sandbox.piped(&export, "check --subject b -").exits(1);
    sandbox.piped(&export, "check --subject c -").exits(2).says("no subject `c`");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let noisy = "x\u{1b}]0;title\u{7}\u{9b}2J\u{202E}\u{7f}";
    let field = json!({"name": "depot", "type": "string", "doc": noisy}).to_string();
    let services = json!([{"name": noisy, "role": "consumer", "version": noisy}, {"name": "p", "role": "producer", "version": noisy}]);
    let versions = json!([{"name": noisy, "text": order(&[ID, &field])}, {"text": order(&[ID])}]);
    let sandbox = Sandbox::new();
    sandbox.write(
        "r.json",
        json!({"skew": 1, "subject": noisy, "owner": noisy, "versions": versions, "services": services}).to_string(),
    );
    let outputs = ["human", "json", "markdown", "github", "junit"].map(|kind| format!("check --output {kind}"));
    for words in outputs.iter().map(String::as_str).chain(["plan", "plan --record", "plan --json", "link --review"]) {
        // With colour forced, nothing downstream strips escapes.
        let printed = sandbox.skew(&format!("{words} --color always r.json")).exits(0).says("title").stdout;
        assert!(
            !printed.contains(['\u{7}', '\u{9b}', '\u{202E}', '\u{7f}']) && !printed.contains("\u{1b}]"),
            "{words}"
        );
    }
    assert_eq!(sandbox.skew("link --review r.json").json()["subject"], noisy);
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let sandbox = pair(&[ID], &[ID, COUNT]);
    let with =
        |variables: &[(&str, &str)]| Ran::of(sandbox.skew_command("check .").envs(variables.iter().copied()), "");
    with(&[]).never_says("\u{1b}");
    with(&[("CLICOLOR_FORCE", "1")]).says("\u{1b}[");
    with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).never_says("\u{1b}");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let sandbox = pair(&[ID], &[ID, COUNT]);
    for (words, code) in [("check .", 1), ("check --json .", 1), ("completions bash", 0), ("rules", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.skew_command(words).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()), "{words}");
    }
}

#[test]
fn an_own_message_is_read_by_every_version() {
    let sandbox = pair(&[ID, DEPOT], &[ID]);
    sandbox.skew(r#"try --writer v1 --data {"id":"A1","depot":"N"} ."#).exits(0).says("044131024e");
    let trial = sandbox.piped("0000000011044131", "try --json --data-file - .").exits(1).json();
    assert_eq!(
        (&trial["reads"][0]["wire"], &trial["reads"][1]["witness"]["read"]),
        (&json!("fails"), &json!({"id": "A1"}))
    );
    sandbox.skew(r#"try --data {"id":7} ."#).exits(2).says("does not fit v2 at `id`");
}

#[test]
fn a_link_reopens_the_review_on_the_chosen_playground() {
    let sandbox = pair(&[ID], &[ID, COUNT]);
    let link = sandbox.skew("link --mode forward .").exits(0).says("http://127.0.0.1:8080/#review=").stdout;
    assert_eq!(sandbox.skew(&format!("check --json {link}")).exits(0).json()["mode"], "FORWARD");
    sandbox.write("skew.toml", "skew = 1\nplayground = \"https://file.example/\"\n");
    sandbox.skew("link --embed v1.avsc").says("https://file.example/?embed#review=");
    let with_variable = |words| Ran::of(sandbox.skew_command(words).env("SKEW_PLAYGROUND", "https://env.example/"), "");
    with_variable("link v1.avsc").says("https://env.example/#review=");
    with_variable("link --playground https://flag.example/ v1.avsc").says("https://flag.example/#review=");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Sandbox::new().skew(&format!("completions {shell}")).exits(0).says("against");
    }
}

#[test]
fn no_name_can_start_a_line_as_a_workflow_command() {
    let sandbox = Sandbox::new();
    for name in ["x\n::error::forged", "::error::forged"] {
        let services = json!([
            {"name": name, "role": "consumer", "version": name, "pinned": true, "owner": name},
            {"name": "p", "role": "producer", "version": name},
        ]);
        let versions = json!([{"name": name, "text": order(&[ID, DEPOT])}, {"text": order(&[ID])}]);
        sandbox.write(
            "r.json",
            json!({"skew": 1, "subject": name, "versions": versions, "services": services}).to_string(),
        );
        let table = format!("skew = 1\n[subjects]\n{}.versions = \"r.json\"\nb.versions = \"r.json\"", json!(name));
        sandbox.write("skew.toml", table);
        let outputs = ["human", "markdown", "github", "junit"].map(|kind| format!("check --output {kind}"));
        let one = ["check --all r.json", "plan r.json", "plan --record r.json", "try --data {\"id\":\"A\"} r.json"];
        for words in outputs.iter().map(String::as_str).chain(one) {
            let printed = sandbox.skew(words).says("forged").stdout;
            assert!(
                !printed.lines().any(|line| line.trim_start().starts_with("::error::forged")),
                "{words}:\n{printed}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn stray_files_and_broken_links_in_a_folder_are_named_and_skipped() {
    let sandbox = pair(&[ID], &[ID, NOTE]);
    std::os::unix::fs::symlink("nowhere.avsc", sandbox.path("latest.avsc")).unwrap();
    sandbox.write("package.json", r#"{"name": "shop"}"#);
    sandbox.skew("check .").exits(0).says("`latest.avsc`").says("package.json");
    sandbox.skew("check v1.avsc latest.avsc").exits(2);
    sandbox.write("skew.toml", "skew = 1\n[subjects.orders]\nversions = \"*.avsc\"");
    sandbox.skew("check").exits(0).says("`latest.avsc`");
}

#[test]
fn a_proposal_joins_the_named_subject_of_an_export() {
    let entry = |subject, schema: &str| json!({"subject": subject, "version": 1, "schema": schema});
    let sandbox = pair(&[ID], &[ID, COUNT]);
    sandbox.write(
        "all.json",
        json!([entry("orders-key", "\"string\""), entry("orders-value", &order(&[ID]))]).to_string(),
    );
    sandbox.skew("check --subject orders-value all.json v2.avsc").exits(1).says("`count`");
}

#[test]
fn a_folder_of_several_subjects_is_checked_subject_by_subject() {
    let sandbox = Sandbox::new();
    for (subject, newer) in [("orders", NOTE), ("users", COUNT)] {
        sandbox
            .write(&format!("{subject}/v1.avsc"), order(&[ID]))
            .write(&format!("{subject}/v2.avsc"), order(&[ID, newer]));
    }
    sandbox.skew("check .").exits(1).says("2 subjects: 1 passed and 1 failed.");
    sandbox.skew("check --subject orders .").exits(0);
    sandbox.skew("plan .").exits(2).says("--subject");
}

#[test]
fn with_very_many_changes_only_the_first_comes_with_fixes() {
    let values =
        |first: usize| (1..=600).map(|number| format!("  V{number} = {};\n", first + number)).collect::<String>();
    let sandbox = Sandbox::new();
    for (name, first, kind) in [("v1.proto", 0, "int32"), ("v2.proto", 1000, "string")] {
        let fields: String = (2..600).map(|number| format!("  {kind} f{number} = {number};\n")).collect();
        let text = format!(
            "syntax = \"proto3\";\nmessage M {{\n  E e = 1;\n{fields}}}\nenum E {{\n  Z = 0;\n{}}}\n",
            values(first)
        );
        sandbox.write(name, text);
    }
    let printed = sandbox.skew("check .").exits(1).stdout;
    let with_fixes = printed.split("\nbreaking").filter(|entry| entry.contains("   fix  ")).count();
    assert!(with_fixes == 1 && printed.lines().count() < 150, "{printed}");
}

#[test]
fn with_over_a_thousand_changes_only_one_fix_is_checked() {
    let sandbox = Sandbox::new();
    for (name, kind) in [("v1.json", "integer"), ("v2.json", "string")] {
        let properties: serde_json::Map<_, _> = (0..1001).map(|it| (format!("p{it}"), json!({"type": kind}))).collect();
        sandbox.write(name, format!("{:#}", json!({"type": "object", "properties": properties})));
    }
    assert_eq!(sandbox.skew("check v1.json v2.json").exits(1).stdout.matches(" fix  ").count(), 1);
}

#[test]
fn a_version_is_never_named_after_the_folder_above() {
    let sandbox = Sandbox::new();
    sandbox.write("old/v1.avsc", order(&[ID])).write("here/b/v2.avsc", order(&[ID, NOTE]));
    let report = sandbox.skew_in("here", "check --json ../old/v1.avsc b/v2.avsc").exits(0).json();
    assert_eq!(report["versions"], json!(["v1", "v2"]));
}
