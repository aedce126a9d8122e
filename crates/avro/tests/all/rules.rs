use skew_avro::Avro;
use skew_model::{Format, Wire};

use crate::common::Case;

#[test]
fn every_example_raises_its_rule() {
    let mut sentences = String::new();
    for rule in Avro::default().rules() {
        let case = Case::new(rule.example.writer, rule.example.reader);
        let findings = case.findings(rule.example.reading);
        let finding =
            findings.iter().find(|it| it.rule == rule.id).unwrap_or_else(|| panic!("{} in {findings:?}", rule.id));
        if !matches!(finding.wire, Wire::Safe | Wire::Unknown) {
            assert_eq!(finding.witness.as_ref().map(|witness| witness.outcome()), Some(finding.wire), "{}", rule.id);
        }
        sentences += &format!("{} ({})\n  {}\n", rule.id, finding.wire, finding.message);
        if let Some(witness) = &finding.witness {
            witness.marks.iter().for_each(|mark| sentences += &format!("  - {}\n", mark.text));
            witness.notes.iter().for_each(|note| sentences += &format!("  note: {note}\n"));
        }
    }
    insta::assert_snapshot!(sentences);
}

#[test]
fn every_declared_rule_is_listed_once() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules")).unwrap();
    let code: String = folder.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let mut declared: Vec<&str> = code.split("id: \"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    let mut listed: Vec<&str> = Avro::default().rules().iter().map(|rule| rule.id).collect();
    declared.sort_unstable();
    listed.sort_unstable();
    assert_eq!(declared, listed);
}
