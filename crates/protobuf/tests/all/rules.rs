use std::{collections::BTreeSet, fs};

use skew_model::Format;
use skew_protobuf::Protobuf;

#[test]
fn every_rule_in_the_source_is_listed() {
    let mut declared = BTreeSet::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_file())
    {
        let text = fs::read_to_string(file).unwrap();
        declared.extend(text.split('"').filter(|it| it.starts_with("protobuf/")).map(String::from));
    }
    assert_eq!(declared, Protobuf::default().rules().iter().map(|rule| rule.id.to_owned()).collect());
}
