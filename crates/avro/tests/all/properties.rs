use apache_avro::{reader::datum::GenericDatumReader, writer::datum::GenericDatumWriter};
use serde_json::Value;
use skew_avro::Avro;
use skew_model::{Client, Finding, Format, FormatId, Pair, Payload, Reading, Role, Wire};

use crate::{
    common::{Case, Version},
    random::{Random, cases},
};

/// All the pairs for Java, and a third of them for each of the other libraries.
fn cases_for_each_client(seeds: u64) -> impl Iterator<Item = (Case, Value, Random)> {
    Client::of(FormatId::Avro).flat_map(move |client| {
        cases(if client == Client::Java { seeds } else { seeds / 3 }).map(move |(mut case, writer, random)| {
            case.settings.client = Some(client);
            (case, writer, random)
        })
    })
}

fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.values().any(has_huge_number),
        Value::Array(items) => items.iter().any(has_huge_number),
        _ => value.as_i64().is_some_and(|number| number.unsigned_abs() >= 1 << 52),
    }
}

#[test]
fn no_message_fares_worse_than_its_pair() {
    let mut safe = 0;
    for (case, writer, mut random) in cases_for_each_client(600) {
        let wire = case.wire(Reading::Whole);
        safe += usize::from(wire == Wire::Safe);
        for _ in 0..if wire == Wire::Fails { 0 } else { 10 } {
            let mut bytes = Vec::new();
            random.message(&writer, &writer, 0, &mut bytes);
            let message = case.avro.write(case.writer.side(0), &case.settings, Payload::Bare(&bytes)).unwrap();
            let witness = case.avro.read(&case.pair(), &message);
            // avsc can't read a huge long whatever the schemas are.
            let is_beyond_avsc = case.settings.client == Some(Client::Avsc) && has_huge_number(&witness.written);
            assert!(witness.outcome() <= wire || is_beyond_avsc, "{witness:?} of {case}");
        }
    }
    assert!(safe > 50, "only {safe} pairs were safe");
}

#[test]
fn every_witness_does_what_its_finding_claims() {
    let mut checked = 0;
    for (case, _, _) in cases_for_each_client(400) {
        let outline = case.avro.outline(case.reader.side(1), &case.settings);
        let paths = outline.iter().skip(1).take(4).map(|field| Reading::Path(&field.path));
        for reading in [Reading::Whole, Reading::Strict].into_iter().chain(paths) {
            let findings = case.findings(reading);
            let is_masked = findings.iter().any(|finding| finding.wire == Wire::Fails);
            assert_eq!(findings.iter().any(|it| it.refuses), reading == Reading::Whole && case.registry() == Ok(false));
            for finding in findings.iter().filter(|finding| !matches!(finding.wire, Wire::Safe | Wire::Unknown)) {
                let witness = finding.witness.as_ref().unwrap();
                let shows = match &witness.error {
                    Some(_) => finding.wire == Wire::Fails || is_masked && !witness.notes.is_empty(),
                    None => witness.marks.iter().any(|mark| mark.kind.wire() == finding.wire),
                };
                assert!(shows, "{reading:?} {finding:?} of {case}");
                let points =
                    |json: Option<&Value>, at: &Option<String>| at.iter().all(|at| json.unwrap().pointer(at).is_some());
                assert!(
                    witness.marks.iter().all(
                        |it| points(Some(&witness.written), &it.written) && points(witness.read.as_ref(), &it.read)
                    )
                );
                assert!(witness.bytes.iter().all(|range| witness.written.pointer(&range.pointer).is_some()));
                checked += 1;
            }
        }
    }
    assert!(checked > 300, "only {checked} witnesses");
}

#[test]
fn apache_avro_decodes_and_encodes_an_example_to_the_same_bytes() {
    let mut checked = 0;
    for (case, writer, _) in cases(200) {
        let example = case.avro.example(&case.pair(), None).unwrap();
        let bytes = hex::decode(example.hex.unwrap()).unwrap();
        let typed =
            case.avro.write(case.writer.side(0), &case.settings, Payload::Json(&example.written.to_string())).unwrap();
        assert_eq!(
            case.avro.read(&case.pair(), &typed).written.to_string().replace(".0", ""),
            example.written.to_string().replace(".0", "")
        );
        let Ok(schema) = apache_avro::Schema::parse(writer) else { continue };
        let value = GenericDatumReader::builder(&schema).build().unwrap().read_value(&mut &bytes[..]).unwrap();
        assert_eq!(
            GenericDatumWriter::builder(&schema).build().unwrap().write_value_to_vec(value).unwrap(),
            bytes,
            "{case}"
        );
        checked += 1;
    }
    assert!(checked > 100, "only {checked} examples");
}

/// The engine drops a remedy that does not parse, as when a union cannot hold both types, and one that trades its
/// finding for another.
#[test]
fn remedies_remove_their_findings() {
    let (mut findings, mut fixed) = (0, 0);
    for (case, _, _) in cases(400) {
        let before = case.findings(Reading::Whole);
        for finding in before.iter().filter(|it| it.refuses || it.wire.breaks()) {
            let alike =
                |all: &[Finding]| all.iter().filter(|it| it.rule == finding.rule && it.path == finding.path).count();
            let mut is_fixed = false;
            for remedy in case.avro.remedies(&case.pair(), finding) {
                let edit = &remedy.edits[0];
                assert!(skew_json_text::parse(&edit.text, 0).is_ok(), "{} made {}", remedy.title, edit.text);
                let Some(edited) = Version::parse(&case.avro, &edit.text) else { continue };
                let after = match edit.role {
                    Role::Reader => Pair { reader: edited.side(1), ..case.pair() },
                    Role::Writer => Pair { writer: edited.side(0), ..case.pair() },
                };
                let remains = alike(&case.avro.findings(&after, Reading::Whole)) >= alike(&before);
                assert!(!remains, "{} leaves {finding:?} of {case}\nedited {}", remedy.title, edit.text);
                is_fixed = true;
            }
            findings += 1;
            fixed += usize::from(is_fixed);
        }
    }
    assert!(findings > 100 && fixed * 100 >= findings * 95, "{fixed} of {findings} findings had a remedy");
}

#[test]
fn what_is_remembered_changes_no_answer() {
    let shared = Avro::default();
    for (round, (case, _, _)) in cases_for_each_client(400).enumerate() {
        let [writer, reader] = [&case.writer, &case.reader].map(|it| Version::new(&shared, it.source.main()));
        shared.keep_only(&[&writer.schema][..round % 2]);
        let pair = Pair::new(reader.side(1), writer.side(0), &case.settings);
        assert_eq!(shared.registry(&pair), case.registry(), "{case}");
        assert_eq!(shared.wire(&pair, Reading::Whole), case.wire(Reading::Whole), "{case}");
    }
}

#[test]
fn damaged_input_never_panics() {
    const SPLINTERS: [&str; 12] = ["", "\"", "[", "]", "{}", "[]", "null", "-1", "é", ".", "\"T0\"", "1e999"];
    let mut survivors = 0;
    for (case, _, mut random) in cases(150) {
        let (avro, settings, rng) = (&case.avro, &case.settings, &mut random.rng);
        for _ in 0..8 {
            let mut words: Vec<&str> = case.reader.source.main().split_inclusive(['"', ' ', ',']).collect();
            let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
            words[at] = if rng.bool() { SPLINTERS[rng.usize(..SPLINTERS.len())] } else { words[other] };
            let text = words.concat();
            let noise: Vec<u8> = (0..rng.usize(..12)).map(|_| rng.u8(..) >> rng.u8(..8)).collect();
            for payload in [Payload::Bare(&noise), Payload::Json(&text)] {
                avro.write(case.writer.side(0), settings, payload)
                    .iter()
                    .for_each(|it| drop(avro.read(&case.pair(), it)));
            }
            let Some(damaged) = Version::parse(avro, &text) else { continue };
            for pair in
                [Pair { reader: damaged.side(1), ..case.pair() }, Pair { writer: damaged.side(0), ..case.pair() }]
            {
                avro.findings(&pair, Reading::Whole).iter().for_each(|finding| drop(avro.remedies(&pair, finding)));
                drop((
                    avro.migrations(&pair, &[]),
                    avro.variations(pair.reader, settings),
                    avro.outline(pair.reader, settings),
                ));
            }
            survivors += 1;
        }
    }
    assert!(survivors > 30, "only {survivors} damaged schemas parsed");
}
