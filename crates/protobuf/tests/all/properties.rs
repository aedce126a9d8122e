use fastrand::Rng;
use prost::Message;
use prost_reflect::{DeserializeOptions, DynamicMessage, SerializeOptions};
use skew_model::{
    Client, Encoding, Format, FormatId, Pair, Payload, Reading, Registry, Settings, Side, Source, Version, Wire,
};
use skew_protobuf::Protobuf;

use crate::{
    generate, oracle,
    support::{History, engine, problems, proto3},
};

fn pairs(seed: u64, count: usize) -> impl Iterator<Item = [String; 2]> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |_| generate::pair(&mut rng))
}

fn following_the_first(texts: &[String; 2]) -> History {
    History::new(texts).adjusted(|settings| settings.message = Some("M0".into()))
}

#[test]
fn a_safe_pair_carries_every_message() {
    let (mut rng, mut safe) = (Rng::with_seed(1), 0);
    for texts in pairs(1, 400).filter(|texts| following_the_first(texts).wire() == Wire::Safe) {
        safe += 1;
        let [writer, reader] =
            texts.each_ref().map(|text| oracle::compile(text).get_message_by_name("test.M0").unwrap());
        for _ in 0..15 {
            let written = oracle::random_message(&mut rng, writer.clone());
            let read = DynamicMessage::decode(reader.clone(), written.encode_to_vec().as_slice());
            assert!(read.is_ok_and(|read| oracle::arrived(&written, &read)), "{written}\n{}", texts.concat());
        }
    }
    assert!(safe > 100, "only {safe} pairs were safe");
}

#[test]
fn a_pair_that_does_not_fail_in_json_parses_every_message() {
    let mut rng = Rng::with_seed(2);
    for texts in pairs(2, 250).filter(|texts| following_the_first(texts).in_json().wire() < Wire::Unknown) {
        let [writer, reader] =
            texts.each_ref().map(|text| oracle::compile(text).get_message_by_name("test.M0").unwrap());
        for _ in 0..8 {
            let json = serde_json::to_value(oracle::random_message(&mut rng, writer.clone())).unwrap();
            let options = DeserializeOptions::new().deny_unknown_fields(false);
            let read = DynamicMessage::deserialize_with_options(reader.clone(), &json, &options);
            assert!(read.is_ok(), "{json} {read:?}\n{}", texts.concat());
        }
    }
}

/// prost-reflect fails on a changed wire type, keeps a map's odd entries and knows nothing of proto2's checks, so its
/// reading is compared only where none of that applies.
#[test]
fn a_witness_holds_its_message_and_reads_as_it_says() {
    let mut compared = 0;
    for texts in pairs(3, 400) {
        let [writer, reader] = texts.each_ref().map(|text| oracle::compile(text));
        let keeps_its_maps = texts[1].lines().all(|line| !line.contains("map<") || texts[0].contains(line));
        for witness in History::new(&texts).findings(Reading::Whole).into_iter().filter_map(|it| it.witness) {
            let (name, bytes) =
                (witness.type_name.as_ref().unwrap(), hex::decode(witness.hex.as_ref().unwrap()).unwrap());
            let (writer, context) =
                (writer.get_message_by_name(name).unwrap(), format!("{witness:?}\n{}", texts.concat()));
            let written = DynamicMessage::deserialize(writer.clone(), &witness.written).unwrap();
            let decoded = DynamicMessage::decode(writer, bytes.as_slice()).unwrap();
            assert_eq!(serde_json::to_value(decoded).unwrap(), serde_json::to_value(written).unwrap(), "{context}");
            let read = DynamicMessage::decode(reader.get_message_by_name(name).unwrap(), bytes.as_slice());
            if let Some(read) = read.ok().filter(|_| texts[1].contains("proto3") && keeps_its_maps) {
                let mut json = serde_json::Serializer::new(Vec::new());
                read.serialize_with_options(&mut json, &SerializeOptions::new().use_proto_field_name(true)).unwrap();
                assert_eq!(witness.read, serde_json::from_slice(&json.into_inner()).ok(), "{context}");
                compared += 1;
            }
        }
    }
    assert!(compared > 30, "only {compared} readings were compared");
}

#[test]
fn every_reading_keeps_the_contract() {
    for (at, texts) in pairs(4, 420).enumerate() {
        let history = History::new(&texts).adjusted(|settings| {
            settings.encoding = Encoding::ALL[at % 2];
            settings.registry = Registry::ALL[at / 2 % Registry::ALL.len()];
            settings.client = Client::of(FormatId::Protobuf).nth(at % 3);
        });
        let whole = history.wire();
        history.findings(Reading::Strict);
        for field in history.format.outline(history.side(1), &history.settings).iter().filter(|it| it.is_field) {
            assert!(history.format.has_path(history.side(1).schema, &history.settings, &field.path));
            let findings = history.findings(Reading::Path(&field.path));
            let is_new_harm = findings.iter().any(|it| it.wire > whole && it.rule != "protobuf/needed-field-missing");
            assert!(!is_new_harm, "{findings:#?}\n{}", texts.concat());
        }
        let example = history.ask(|format, pair| format.example(pair, None)).unwrap();
        assert!(example.outcome() <= whole || whole == Wire::Unknown, "{example:#?}\n{}", texts.concat());
    }
}

#[test]
fn nearly_every_break_has_a_fix_and_every_fix_removes_its_finding() {
    let (mut breaks, mut unfixed) = (0, Vec::new());
    for texts in pairs(5, 120) {
        let load = |texts: &[String; 2]| engine(texts.iter().map(Version::new).collect(), |_| {});
        let before = load(&texts);
        for finding in before.pair(1, 0).findings.iter().filter(|it| it.refuses || it.wire.breaks()) {
            let fixes = before.fixes(1, 0, &finding.rule, &finding.path);
            breaks += 1;
            unfixed.extend(fixes.is_empty().then(|| format!("{}\n{}", finding.message, texts.concat())));
            for fix in fixes {
                let mut texts = texts.clone();
                texts[fix.edits[0].version].clone_from(&fix.edits[0].text);
                oracle::compile(&fix.edits[0].text);
                let remains = load(&texts)
                    .pair(1, 0)
                    .findings
                    .iter()
                    .any(|it| it.rule == finding.rule && it.path == finding.path);
                assert!(!remains, "{}\n{}", fix.title, texts.concat());
            }
        }
    }
    assert!(breaks > 50 && unfixed.len() * 20 <= breaks, "{} of {breaks}: {}", unfixed.len(), unfixed.join("\n"));
}

#[test]
fn variations_and_migrations_parse() {
    for texts in pairs(6, 120) {
        let history = History::new(&texts);
        let varied = history.format.variations(history.side(0), &history.settings).into_iter().map(|it| it.text);
        let routes = history.ask(|format, pair| format.migrations(pair, &[]));
        for text in
            varied.chain(routes.into_iter().flat_map(|it| it.expand.into_values().chain(it.contract.into_values())))
        {
            oracle::compile(&text);
            assert_eq!(problems(&Version::new(&text)), [], "{text}from\n{}", texts.concat());
        }
    }
}

#[test]
fn damaged_text_and_damaged_messages_never_panic() {
    let pieces = [
        "{",
        "}",
        "\"",
        "/*",
        "//",
        ";",
        "é",
        "\u{feff}",
        "-",
        "0",
        "536870912",
        "map<",
        "group ",
        "reserved 1 to max;",
        "[default = 1]",
        "import \"x\";",
        "option map_entry = true;",
        "extend M0 {",
        "optional ",
        "edition = \"2024\";",
        "\"\\ud83d\\é\\777",
        "map ",
        "\n",
    ];
    let (mut rng, format, settings) = (Rng::with_seed(7), Protobuf::default(), Settings::default());
    for [writer, reader] in pairs(7, 150) {
        for _ in 0..8 {
            let mut damaged = if rng.bool() { reader.clone() } else { generate::in_an_edition(&mut rng, &reader) };
            let at = rng.usize(..damaged.len());
            damaged.replace_range(
                at..(at + rng.usize(..6)).min(damaged.len()),
                if rng.bool() { pieces[rng.usize(..pieces.len())] } else { "" },
            );
            let parsed = format.parse(&Source::alone(&damaged), &settings);
            assert_eq!(parsed.schema.is_none(), parsed.problems.iter().any(|it| it.is_error()));
            if parsed.schema.is_some() {
                let history = History::new(&[&writer, &damaged]);
                history.ask(|format, pair| {
                    format.findings(pair, Reading::Whole).iter().for_each(|it| drop(format.remedies(pair, it)))
                });
            }
        }
        History::new(&[writer, reader]).ask(|format, pair| {
            let mut bytes = hex::decode(format.example(pair, None).unwrap().hex.unwrap()).unwrap();
            for _ in 0..8 {
                bytes.insert(rng.usize(..=bytes.len()), rng.u8(..));
                let sent = [Payload::Bare(&bytes), Payload::Framed(&bytes)]
                    .map(|it| format.write(pair.writer, pair.settings, it));
                sent.iter().flatten().for_each(|message| drop(format.read(pair, message)));
            }
        });
    }
}

#[test]
fn what_a_writer_remembers_of_the_versions_between_changes_no_answer() {
    let mut rng = Rng::with_seed(11);
    let mut text = |nth: usize| {
        let field = ["", "int32", "int32", "int32", "sint64", "string", "double"][rng.usize(..7)];
        let field = if field.is_empty() { String::new() } else { format!("{field} f{} = 2;", nth % 5) };
        let value = if rng.usize(..7) == 0 { String::new() } else { format!("V{nth} = 1;") };
        let name = ["M", "M", "M", "N"][rng.usize(..4)];
        proto3(&format!("message {name} {{ E e = 1; {field} }} enum E {{ NONE = 0; {value} }}"))
    };
    let texts: Vec<String> = (0..10).map(&mut text).collect();
    let answer = |history: &History, way: &[usize]| {
        let sides: Vec<_> = way.iter().map(|&at| Side { name: "v", ..history.side(at) }).collect();
        let [writer, between @ .., reader] = &sides[..] else { panic!("a way has two ends") };
        history.format.findings(&Pair { between, ..Pair::new(*reader, *writer, &history.settings) }, Reading::Whole)
    };
    let (kept, mut reused) = (History::new(&texts), 0);
    for _ in 0..300 {
        // A stretch of the history in either direction, at times with a version edited out.
        let first = rng.usize(..7);
        let mut way: Vec<usize> = (first..rng.usize(first + 3..=10)).collect();
        if rng.usize(..4) == 0 {
            way.remove(rng.usize(1..way.len() - 1));
        }
        if rng.bool() {
            way.reverse();
        }
        let findings = answer(&kept, &way);
        assert_eq!(findings, answer(&History::new(&texts), &way), "{way:?}");
        reused += usize::from(findings.iter().any(|it| it.rule.ends_with("number-reused")));
    }
    assert!((30..270).contains(&reused), "{reused}");
}
