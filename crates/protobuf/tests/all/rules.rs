use std::{collections::BTreeSet, fs};

use skew_model::Format;
use skew_protobuf::Protobuf;

use crate::support::History;

#[test]
fn every_example_raises_its_rule() {
    for rule in Protobuf::default().rules() {
        let example = &rule.example;
        let texts: Vec<_> =
            [Some(example.writer), example.between, Some(example.reader)].into_iter().flatten().collect();
        let findings = History::new(&texts).adjusted(example.adjust).findings(example.reading);
        assert!(findings.iter().any(|it| it.rule == rule.id), "{}: {findings:#?}", rule.id);
    }
}

#[test]
fn every_rule_in_the_source_is_listed() {
    let mut declared = BTreeSet::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        declared.extend(text.split('"').filter(|it| it.starts_with("protobuf/")).map(String::from));
    }
    assert_eq!(declared, Protobuf::default().rules().iter().map(|rule| rule.id.to_owned()).collect());
}
