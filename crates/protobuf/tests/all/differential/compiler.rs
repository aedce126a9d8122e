//! Editions, descriptors and built-in imports, against `protoc` and Google's own files.

use std::{env, fs, path::Path};

use fastrand::Rng;
use skew_model::{Client, Format, Payload, Reading, Version, Wire};

use super::{Case, ROOT, read_by_skew, reads, run};
use crate::{
    generate,
    support::{History, engine, proto2, proto3, with_files},
};

fn assert_same_schema(one: Version, other: Version) {
    let (text, engine) = (one.text.clone(), engine(vec![one, other], |_| {}));
    let report = engine.report();
    assert_eq!(
        (report.wire[0][1], report.wire[1][0]),
        (Some(Wire::Safe), Some(Wire::Safe)),
        "{:?}\n{text}",
        report.problems
    );
    // A descriptor leaves out the options that only steer the compiler.
    assert!(
        report.changes.iter().all(|it| it.message.contains("enforce_naming_style")),
        "{:#?}\n{text}",
        report.changes
    );
}

fn sorted(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.sort_unstable();
    bytes
}

/// What Python read is encoded again by both, which shows the edition as a reader and as a writer.
#[test]
#[ignore = "needs tests/clients/protobuf/run"]
fn editions_mean_what_they_mean_to_protoc() {
    let mut rng = Rng::with_seed(24);
    let case = |_| {
        let [writer, reader] = generate::pair(&mut rng);
        let reader = generate::in_an_edition(&mut rng, &reader);
        Case::new(&mut rng, [writer, reader])
    };
    let cases: Vec<_> = (0..300).map(case).collect();
    let (mut accepted, mut compared) = (0, 0);
    for (case, answer) in cases.iter().zip(run("python3", "decode.py", &cases)) {
        let Some(descriptors) = answer["descriptors"].as_str() else { continue };
        accepted += 1;
        assert_same_schema(Version::new(&case.reader), Version::new(descriptors));
        let history = case.history(Client::PythonProtobuf);
        for (bytes, real) in case.messages.iter().zip(reads(&answer)) {
            let ours = read_by_skew(&history, bytes);
            let context = format!("{ours:#?}\n{}{}", case.writer, case.reader);
            assert_eq!(ours.error.is_some(), real.is_none(), "{context}");
            // JSON cannot hold a string that is not UTF-8.
            if let Some(read) = ours.read.map(|it| it.to_string()).filter(|it| !it.contains('\u{fffd}')) {
                let again = history.format.write(history.side(1), &history.settings, Payload::Json(&read)).unwrap();
                assert_eq!(
                    (again.type_name.as_deref(), Some(sorted(again.bytes))),
                    (Some(ROOT), real.map(sorted)),
                    "{context}"
                );
                compared += 1;
            }
        }
    }
    println!("editions: protoc accepts {accepted} of {} files, and {compared} of their messages agree", cases.len());
    assert!(accepted > 200 && compared > 800);
}

#[test]
#[ignore = "needs tests/clients/protobuf/run"]
fn rare_syntax_means_what_it_means_to_protoc() {
    let texts = [
        proto3("message map { map inner = 1; repeated map all = 2; map<string, map> by_id = 3; }"),
        proto2(r"message A { optional bytes a = 1 [default = '\ud83d\ude00 \ud83d \501 \U0001f600 \X4 \?']; }"),
        proto2(r"message A { optional string a = 1 [default = '\ud83d\ude00']; }"),
        proto2("message A { option message_set_wire_format = true; extensions 4 to 2147483646; }"),
        "edition = '2024'; export message A { reserved a, b; local enum E { E_X = 0; } E e = 1; }".into(),
    ];
    let cases = texts.map(|reader| Case { writer: String::new(), reader, messages: Vec::new() });
    for (case, answer) in cases.iter().zip(run("python3", "decode.py", &cases)) {
        let descriptors = answer["descriptors"].as_str().unwrap_or_else(|| panic!("protoc rejects {}", case.reader));
        assert_same_schema(Version::new(&case.reader), Version::new(descriptors));
    }
}

#[test]
#[ignore = "needs tests/clients/protobuf/run"]
fn the_built_in_types_are_googles() {
    let folder = Path::new(&env::var("PYTHONPATH").unwrap()).join("google/type");
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let paths: Vec<_> = paths.filter(|it| it.extension().is_some_and(|it| it == "proto")).collect();
    assert_eq!(paths.len(), 17);
    for path in paths {
        let (name, real) =
            (format!("google/type/{}", path.file_name().unwrap().display()), fs::read_to_string(&path).unwrap());
        let types = real
            .lines()
            .filter_map(|line| line.strip_prefix("message ").or(line.strip_prefix("enum "))?.split(' ').next());
        let fields: String =
            (1..).zip(types).map(|(number, it)| format!("google.type.{it} f{number} = {number};")).collect();
        let main = proto3(&format!("import '{name}'; message Order {{ {fields} }}"));
        let (ours, theirs) = (Version::new(&main), with_files(&main, &[(&name, &real)]));
        for versions in [vec![ours.clone(), theirs.clone()], vec![theirs, ours]] {
            for history in [History::of(versions.clone()), History::of(versions).in_json()] {
                assert_eq!([history.findings(Reading::Whole), history.findings(Reading::Strict)], [[], []], "{name}");
            }
        }
    }
}
