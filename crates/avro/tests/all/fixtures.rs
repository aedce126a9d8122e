//! A new test is a new folder with `old.avsc` and `new.avsc`.

use std::fmt::Write;

use skew_avro::Schema;
use skew_model::{Format, Pair, Reading};

use crate::common::Case;

#[test]
fn every_pair_matches_its_snapshot() {
    insta::glob!("../fixtures", "*/old.avsc", |old| {
        let [old, new] =
            [old.into(), old.with_file_name("new.avsc")].map(|path| std::fs::read_to_string(path).unwrap());
        for text in [&old, &new] {
            assert_eq!(Case::new(text, text).findings(Reading::Whole), [], "a schema conflicts with itself");
        }
        let case = Case::new(&old, &new);
        insta::assert_snapshot!(report(&case, &case.pair()) + &report(&case, &case.reversed()));
    });
}

fn report(Case { avro, .. }: &Case, pair: &Pair<Schema>) -> String {
    let registry = if avro.registry(pair).unwrap() { "passes" } else { "refuses" };
    let wire = avro.wire(pair, Reading::Whole);
    let mut out = format!("{} reads {}: registry {registry}, wire {wire}\n", pair.reader.name, pair.writer.name);
    for finding in avro.findings(pair, Reading::Whole) {
        let at = finding.reader_at.as_ref().unwrap();
        let code = finding.code.as_deref().map(|code| format!(" {code}")).unwrap_or_default();
        writeln!(
            out,
            "  {} {}{code} at {}:{}\n    {}",
            finding.wire, finding.rule, at.line, at.column, finding.message
        )
        .unwrap();
        if let Some(witness) = &finding.witness {
            let outcome = witness.error.clone().or(witness.read.as_ref().map(ToString::to_string)).unwrap();
            writeln!(out, "    {} = {}\n    -> {outcome}", witness.written, witness.hex.as_ref().unwrap()).unwrap();
            witness.notes.iter().for_each(|note| writeln!(out, "    note: {note}").unwrap());
        }
        avro.remedies(pair, &finding)
            .iter()
            .for_each(|it| writeln!(out, "    {:?}: {}", it.edits[0].role, it.title).unwrap());
    }
    out
}
