//! Seeded random pairs, audited by the validator on the schemas' own texts.

use fastrand::Rng;
use serde_json::Value;
use skew_json_schema::{JsonSample, JsonSchema};
use skew_model::{Format, Reading, Settings, Source, Wire};

use crate::{
    generate::{declared, message, mutate, schema},
    support::{Case, judge, modern, samples, schemas},
};

fn pairs(seed: u64, count: usize) -> impl Iterator<Item = (Value, Value)> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |_| {
        let one = schema(&mut rng, 2);
        let mut other = one.clone();
        (0..2).for_each(|_| mutate(&mut rng, &mut other));
        if rng.bool() { (modern(one), modern(other)) } else { (modern(other), modern(one)) }
    })
}

#[test]
fn no_message_contradicts_a_safe_and_every_witness_breaks() {
    let mut rng = Rng::with_seed(1);
    let messages: Vec<Value> = (0..150).map(|_| message(&mut rng, 2)).collect();
    let (mut sent, mut witnesses, mut unknown) = (0, 0, 0);
    for (nth, (writer, reader)) in pairs(2, 300).enumerate() {
        let undeclared = nth % 2 == 0;
        let findings = schemas(&writer, &reader).with(|it| it.undeclared_properties = undeclared).findings();
        let (writes, reads) = (judge(&writer), judge(&reader));
        for finding in findings.iter().filter(|it| it.wire == Wire::Fails || it.witness.is_some()) {
            let written = &finding.witness.as_ref().unwrap().written;
            assert!(
                writes(written) && reads(written) == (finding.wire == Wire::Misreads),
                "{written} from {writer} to {reader}"
            );
            witnesses += 1;
        }
        unknown += usize::from(findings.iter().any(|it| it.wire == Wire::Unknown));
        if findings.iter().all(|it| it.wire == Wire::Safe) {
            let candidates = messages.iter().cloned().map(|it| if undeclared { it } else { declared(&writer, it) });
            for message in candidates.filter(&writes) {
                assert!(reads(&message), "{message} from {writer} to {reader}");
                sent += 1;
            }
        }
    }
    assert!(sent > 1_000 && witnesses > 80 && unknown < 6, "{sent} sent, {witnesses} witnesses, {unknown} unknown");
}

#[test]
fn remedies_parse_and_most_breaks_have_one_that_works() {
    let (mut breaks, mut fixed) = (0, 0);
    for (writer, reader) in pairs(3, 150) {
        let case = schemas(writer, reader);
        for finding in case.findings().iter().filter(|it| it.wire == Wire::Fails) {
            breaks += 1;
            fixed += usize::from(!case.fixes(finding, Reading::Whole).is_empty());
        }
    }
    assert!(breaks > 40 && fixed * 10 >= breaks * 9, "{fixed} of {breaks}");
}

#[test]
fn a_sample_that_the_readers_shape_rejects_is_never_safe() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let [written, read] = [(); 2]
            .map(|()| (0..rng.usize(1..4)).map(|_| serde_json::json!({"a": message(&mut rng, 2)})).collect::<Vec<_>>());
        let case = samples(Value::from(written.clone()), Value::from(read.clone()));
        let reads = judge(&case.format.conversions(case.pair().reader.schema)[0].text.parse().unwrap());
        assert!(read.iter().all(&reads));
        let findings = case.findings();
        assert!(!findings.is_empty() || written.iter().all(&reads), "{written:?} read as {read:?}");
        for finding in &findings {
            assert!(finding.wire == Wire::Misreads || !reads(&finding.witness.as_ref().unwrap().written));
            assert!(!case.fixes(finding, Reading::Whole).is_empty(), "{finding:?} in {written:?} read as {read:?}");
        }
    }
}

/// Whether it parsed.
fn survives<F: Format + Default>(damaged: &str, whole: &str) -> bool {
    let parses = F::default().parse(&Source::alone(damaged), &Settings::default()).schema.is_some();
    for case in parses.then(|| [Case::<F>::new(damaged, whole), Case::new(whole, damaged)]).into_iter().flatten() {
        case.findings().iter().take(1).for_each(|finding| _ = case.format.remedies(&case.pair(), finding));
        case.read(Reading::Strict);
        case.read(Reading::Path("a.b"));
        case.format.outline(case.pair().reader, &case.settings);
        case.format.variations(case.pair().reader, &case.settings);
        case.format.expand_contract(&case.pair(), &[]);
        case.with(|it| it.registry = skew_model::Registry::Karapace).findings();
    }
    parses
}

#[test]
fn damaged_text_never_panics() {
    const SCRAPS: [&str; 14] = ["", "\"", "{}", "[]", "true", "null", "-1", "1e999", "0.5", "é", "#", "/", "\\", "//"];
    let mut rng = Rng::with_seed(5);
    let mut parsed = 0;
    for (schema, _) in pairs(6, 250) {
        let whole = schema.to_string();
        let mut pieces: Vec<&str> = whole.split_inclusive([':', ',']).collect();
        let at = rng.usize(..pieces.len());
        let scrap =
            format!("{}{}", SCRAPS[rng.usize(..SCRAPS.len())], pieces[at].trim_start_matches(|it| !"}],".contains(it)));
        pieces[at] = &scrap;
        let damaged = pieces.concat();
        parsed += usize::from(survives::<JsonSchema>(&damaged, &whole))
            + usize::from(survives::<JsonSample>(&damaged, &whole));
    }
    assert!(parsed > 30, "only {parsed} got past the parser");
}
