use skew_avro::Avro;
use skew_model::Format;

use crate::common::Case;

/// The contract suite in `crates/formats` checks the examples. This keeps their sentences under review.
#[test]
fn every_rule_has_a_sentence() {
    let mut sentences = String::new();
    for rule in Avro::default().rules() {
        let mut case = Case::new(rule.example.writer, rule.example.reader);
        (rule.example.adjust)(&mut case.settings);
        let finding = case.findings(rule.example.reading).into_iter().find(|it| it.rule == rule.id).expect(rule.id);
        sentences += &format!("{} ({})\n  {}\n", rule.id, finding.wire, finding.message);
        if let Some(witness) = &finding.witness {
            witness.marks.iter().for_each(|mark| sentences += &format!("  - {}\n", mark.text));
            witness.notes.iter().for_each(|note| sentences += &format!("  note: {note}\n"));
        }
        case.avro.remedies(&case.pair(), &finding).iter().for_each(|it| sentences += &format!("  fix: {}\n", it.title));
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
