//! The assessment in the output, `--fail-on`, and answering its questions.

use serde_json::json;

use crate::{check::pair, sandbox::Sandbox, schemas::*};

const GATED: &str = "skew = 1\nfail_on = \"unsafe\"\n[subjects.orders]\nversions = \"v*.avsc\"\n";

#[test]
fn fail_on_stops_that_status_and_worse_ones_in_every_output() {
    let (misread, ordered) = (pair(&[MILLIS], &[MICROS]), pair(&[ID, DEPOT], &[ID]));
    for kind in ["human", "json", "markdown", "github", "junit"] {
        misread.skew(&format!("check --output {kind} .")).exits(0).says("nsafe").never_says("✅");
        misread.skew(&format!("check --output {kind} --fail-on unsafe .")).exits(1);
        ordered.skew(&format!("check --output {kind} --fail-on unsafe .")).exits(0).never_says("✅");
        ordered.skew(&format!("check --output {kind} --fail-on ordered .")).exits(1);
    }
    ordered.skew("check --output github --fail-on ordered .").says("::error ");
    ordered.skew("plan --fail-on ordered .").exits(1);
}

#[test]
fn the_flag_wins_over_the_subject_which_wins_over_the_file() {
    let sandbox = pair(&[MILLIS], &[MICROS]);
    sandbox.write("skew.toml", GATED).skew("check").exits(1);
    sandbox.write("skew.toml", format!("{GATED}fail_on = \"rejected\"")).skew("check").exits(0);
    sandbox.skew("check --fail-on needs-review").exits(1);
}

#[test]
fn a_waiver_gets_its_own_change_past_the_gate_and_no_other() {
    let waiver = |rule| format!("{GATED}[[subjects.orders.waivers]]\nrule = \"{rule}\"\nreason = \"Agreed\"\n");
    pair(&[MILLIS], &[MICROS]).write("skew.toml", waiver("avro/time-unit")).skew("check").exits(0).says("Agreed");
    pair(&[ID], &[ID, COUNT]).write("skew.toml", waiver("avro/missing-default")).skew("check").exits(0);
    pair(&[MILLIS], &[MICROS, COUNT]).write("skew.toml", waiver("avro/missing-default")).skew("check").exits(1);
    let second = |field: &str| field.replace("\"at\"", "\"until\"");
    let narrow = waiver("avro/time-unit") + "path = \"at\"";
    for path in ["at", "until"] {
        let both = pair(&[MILLIS, &second(MILLIS)], &[MICROS, &second(MICROS)]);
        both.write("skew.toml", narrow.replace("\"at\"", &format!("\"{path}\""))).skew("check").exits(1);
    }
}

#[test]
fn a_harmful_version_cannot_hide_behind_a_harmless_one() {
    let repo = Sandbox::repository();
    repo.write("skew.toml", GATED).write("v1.avsc", order(&[MILLIS])).commit();
    repo.write("v2.avsc", order(&[MICROS])).write("v3.avsc", order(&[MICROS, NOTE]));
    repo.skew("check --against main").exits(1).says("also adds v2");
    repo.commit().skew("check --against main").exits(0);
}

#[test]
fn after_registered_versions_only_the_proposal_counts() {
    let entry = |version, fields| json!({"subject": "orders", "version": version, "schema": order(fields)});
    let sandbox = Sandbox::new();
    sandbox.write("export.json", json!([entry(1, &[ID]), entry(2, &[ID, COUNT])]).to_string());
    sandbox.skew("check export.json").exits(1);
    sandbox
        .write("next.avsc", order(&[ID, COUNT, NOTE]))
        .skew("check export.json next.avsc")
        .exits(0)
        .never_says("error");
    sandbox.write("next.avsc", order(&[ID, COUNT, DEPOT])).skew("check export.json next.avsc").exits(1);
}

/// The first printed answer that holds `key`, from there to the end of its line.
fn answer(printed: &str, key: &str) -> String {
    let start = printed.find(key).unwrap_or_else(|| panic!("no {key} in:\n{printed}"));
    printed[start..].lines().next().unwrap().into()
}

fn with_changed_default() -> Sandbox {
    let sandbox = pair(&[ID], &[ID, NOTE]);
    sandbox.write("v3.avsc", order(&[ID, &NOTE.replace("\"\"", "\"none\"")]));
    sandbox
}

#[test]
fn a_printed_answer_settles_its_question_in_skew_toml() {
    let (sandbox, strict) = (with_changed_default(), GATED.replace("unsafe", "needs-review"));
    for kind in ["human", "markdown"] {
        let asked = sandbox.write("skew.toml", &strict).skew(&format!("check --output {kind}")).exits(1);
        let line = answer(&asked.says("[subjects.orders]").stdout, "facts.v3.reviewed");
        sandbox.write("skew.toml", format!("{strict}{line}")).skew("check").exits(0);
    }
    sandbox.write("v3.avsc", order(&[ID, &NOTE.replace("\"\"", "\"other\"")])).skew("check").exits(1);
}

#[test]
fn a_printed_answer_settles_its_question_in_a_review_file() {
    let sandbox = with_changed_default();
    let mut saved = sandbox.skew("link --review .").json();
    let asked = sandbox.piped(&saved.to_string(), "check --fail-on needs-review -").exits(1).says("the review file");
    let line: serde_json::Value = format!("{{{}}}", answer(&asked.stdout, "\"reviewed\"")).parse().unwrap();
    saved["versions"][2]["reviewed"] = line["reviewed"].clone();
    sandbox.piped(&saved.to_string(), "check --fail-on needs-review -").exits(0);
}

#[test]
fn a_reworded_doc_asks_its_question_without_a_warning() {
    let documented = |doc| json!({"name": "id", "type": "string", "doc": doc}).to_string();
    let sandbox = pair(&[&documented("The ordr")], &[&documented("The order")]);
    sandbox.skew("check --output github .").exits(0).never_says("::");
    sandbox.skew("check --output markdown .").says("✅").says("Question");
    sandbox.skew("check --all .").says("\"meaning_changed\": [\"id\"]");
}

#[test]
fn a_change_is_never_shown_with_the_example_of_another() {
    let printed = pair(&[MILLIS], &[MICROS, COUNT]).skew("check --output markdown .").exits(1).stdout;
    let section = printed.split("###").find(|section| section.contains("avro/time-unit")).unwrap();
    assert!(section.lines().filter(|line| line.contains("Example")).all(|line| !line.contains("`count`")), "{printed}");
}

#[test]
fn a_service_in_skew_toml_has_its_library_and_its_own_schema() {
    let sandbox = pair(&[ID], &[ID, NOTE]);
    let service = r#"name = "bi", role = "consumer", version = "latest", client = "avsc", schema = "bi/reader.avsc""#;
    let others = r#"name = "etl", role = "consumer", version = "v1", uses_writer_schema = true, tolerant = true"#;
    let keys = "client = \"fastavro\"\nkey = false\ncleanup = \"compact\"\nsegment_days = 7";
    sandbox.write("skew.toml", format!("{GATED}{keys}\nservices = [{{ {service} }}, {{ {others} }}]"));
    sandbox.skew("check").exits(2).says("the schema of `bi`");
    let saved = sandbox.write("bi/reader.avsc", order(&[ID])).skew("link --review").exits(0).json();
    assert_eq!(
        json!([saved["client"], saved["key"], saved["cleanup"], saved["segment_days"]]),
        json!(["fastavro", false, "compact", 7])
    );
    let [bi, etl] = [0, 1].map(|index| &saved["services"][index]);
    assert_eq!(json!([bi["version"], bi["client"], bi["schema"]]), json!(["latest", "avsc", order(&[ID])]));
    assert_eq!(json!([etl["uses_writer_schema"], etl["tolerant"]]), json!([true, true]));
}
