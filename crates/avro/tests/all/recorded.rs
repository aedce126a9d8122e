//! Skew against what real implementations did. `tests/recorded` says how each file was made.

use serde_json::Value;
use skew_avro::Avro;
use skew_model::{Admission, Client, Format, Reading, Settings, Wire};

use crate::common::{Case, Version};

pub const CLIENTS: &str = include_str!("../recorded/clients.jsonl");
pub const JAVA: &str = include_str!("../recorded/java.jsonl");

pub fn lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

pub fn case_of(line: &Value) -> Case {
    Case::new(line["writer"].as_str().unwrap(), line["reader"].as_str().unwrap())
}

#[test]
fn the_registry_answer_is_that_of_javas_check() {
    for line in lines(JAVA) {
        let case = case_of(&line);
        assert_eq!(case.registry().ok(), line["compatible"].as_bool(), "{}", line["id"]);
        let findings = case.avro.findings_in_words(&case.pair(), Reading::Whole).unwrap();
        for kind in line["kinds"].as_array().unwrap() {
            assert!(findings.iter().any(|it| it.refuses && it.code.as_deref() == kind.as_str()), "{}", line["id"]);
        }
    }
}

#[test]
fn a_pair_fails_when_javas_decoder_did() {
    for line in lines(JAVA) {
        // Java's decoder ignores record names, and Skew follows the specification.
        let departs = line["disagreement"] == "rejected:record-name-ignored-by-decoder";
        let case = case_of(&line);
        let fails = case.avro.wire(&case.pair(), Reading::Whole) == Wire::Fails;
        assert_eq!(fails, line["decode_failures"] != 0 || departs, "{}", line["id"]);
    }
}

#[test]
fn a_schema_is_valid_when_java_parses_it() {
    for line in lines(include_str!("../recorded/parsing.jsonl")) {
        let avro = Avro::default();
        let version = Version::parse(&avro, line["schema"].as_str().unwrap());
        let is_admitted = |strict_parse| {
            let settings = Settings { strict_parse, ..Settings::default() };
            version.as_ref().is_some_and(|it| avro.admission(it.side(0), &settings) == Admission::Admitted)
        };
        // A no-break space comes from pasting, and Skew reads past it.
        let is_forgiven = line["id"] == "nbsp";
        assert_eq!(is_admitted(true), line["valid"] == true || is_forgiven, "{line}");
        assert_eq!(is_admitted(false), line["valid_lenient"] == true || is_forgiven, "{line}");
    }
}

/// The recorded messages were random, so they may have missed a failure. `differential` checks Skew's example of it.
#[test]
fn a_pair_fails_in_the_libraries_that_failed_on_it() {
    let (mut reads, mut stricter, mut missed) = (0, 0, Vec::new());
    for line in lines(CLIENTS) {
        let mut case = case_of(&line);
        for client in [Client::Fastavro, Client::PythonAvro, Client::Avsc] {
            case.settings.client = Some(client);
            assert_eq!(case.registry(), Ok(true), "the registry doesn't depend on the client");
            let fails = case.avro.wire(&case.pair(), Reading::Whole) == Wire::Fails;
            if line[client.word()] == "reads" {
                (reads, stricter) = (reads + 1, stricter + usize::from(fails));
            } else if !fails {
                missed.push(format!("{} in {client}", line["id"]));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
    assert!(stricter * 50 < reads, "Skew fails {stricter} of {reads} that were read");
}
