use skew_json_schema::{JsonSample, JsonSchema};
use skew_model::{Format, Wire};

use crate::support::Case;

fn check_examples<F: Format + Default>() {
    for rule in F::default().rules() {
        let example = &rule.example;
        let case = Case::<F>::new(example.writer, example.reader).with(example.adjust);
        let findings = case.read(example.reading);
        let finding =
            findings.iter().find(|it| it.rule == rule.id).unwrap_or_else(|| panic!("{}: {findings:#?}", rule.id));
        assert!(rule.id.starts_with(case.format.id().word()));
        if finding.wire.breaks() {
            assert_eq!(finding.witness.as_ref().map(|witness| witness.outcome()), Some(finding.wire), "{}", rule.id);
        }
        assert!(!case.fixes(finding, example.reading).is_empty(), "{} has no fix", rule.id);
        assert_eq!(Case::<F>::new(example.reader, example.reader).wire(), Wire::Safe);
    }
}

#[test]
fn each_schema_rule_is_raised_by_its_example_and_has_a_fix() {
    check_examples::<JsonSchema>();
}

#[test]
fn each_sample_rule_is_raised_by_its_example_and_has_a_fix() {
    check_examples::<JsonSample>();
}
