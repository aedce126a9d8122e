//! A new test is a new folder with `old.proto` and `new.proto`. One whose name starts with `json-` is sent as JSON.

use std::{fmt::Write, fs};

use skew_model::{Encoding, Version};

use crate::support::engine;

#[test]
fn every_pair_matches_its_snapshot() {
    insta::glob!("fixtures/*/old.proto", |old_path| {
        let name = old_path.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let encoding = if name.starts_with("json-") { Encoding::Json } else { Encoding::Binary };
        let [old, new] =
            ["old.proto", "new.proto"].map(|it| Version::new(fs::read_to_string(old_path.with_file_name(it)).unwrap()));
        let load = |versions| engine(versions, |review| review.encoding = encoding);
        for unchanged in [&old, &new] {
            let reformatted = Version::new(format!("\n{}", unchanged.text));
            let engine = load(vec![unchanged.clone(), reformatted]);
            assert_eq!(
                (engine.report().findings, engine.changes(0, 1)),
                (vec![], vec![]),
                "a schema conflicts with itself"
            );
        }
        let (engine, mut out) = (load(vec![old, new]), String::new());
        for change in engine.changes(0, 1) {
            writeln!(out, "{}: {}", change.class.word(), change.message).unwrap();
        }
        for (reader, writer) in [(1, 0), (0, 1)] {
            writeln!(out, "\nv{} reads v{}", reader + 1, writer + 1).unwrap();
            for finding in engine.pair(reader, writer).findings {
                let (line, code) = (finding.place().unwrap().1.line, finding.code.as_deref().unwrap_or("accepted"));
                writeln!(out, "  {} {}, {code}, line {line}\n    {}", finding.wire, finding.rule, finding.message)
                    .unwrap();
                if let Some(witness) = finding.witness {
                    let result = witness.read.map(|it| it.to_string()).or(witness.error).unwrap();
                    writeln!(
                        out,
                        "    {} -> {} -> {result}",
                        witness.written,
                        witness.hex.as_deref().unwrap_or("JSON")
                    )
                    .unwrap();
                }
                for fix in engine
                    .fixes(reader, writer, &finding.rule, &finding.path)
                    .iter()
                    .filter(|it| it.edits[0].version == 1)
                {
                    writeln!(out, "    fix: {}", fix.title).unwrap();
                }
            }
        }
        insta::assert_snapshot!(out);
    });
}
