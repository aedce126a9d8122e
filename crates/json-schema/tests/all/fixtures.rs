//! A new test is a new folder with `old.json` and `new.json`. The snapshots are the product's own words.

use std::{fmt::Write, fs, path::Path};

use skew_json_schema::{JsonSample, JsonSchema};
use skew_model::{Format, Reading};

use crate::support::Case;

fn report<F: Format + Default>(old_path: &Path) -> String {
    let [old, new] = ["old.json", "new.json"].map(|name| fs::read_to_string(old_path.with_file_name(name)).unwrap());
    for unchanged in [&old, &new] {
        assert_eq!(Case::<F>::new(unchanged, unchanged).findings(), [], "a version conflicts with itself");
    }
    let mut out = String::new();
    for (title, case) in [("old is v1", Case::<F>::new(&old, &new)), ("new is v1", Case::new(&new, &old))] {
        writeln!(out, "# v2 reads v1, where {title}: {}", case.wire()).unwrap();
        for finding in case.findings() {
            let (line, code) = (finding.reader_at.as_ref().unwrap().line, finding.code.as_deref().unwrap_or("-"));
            writeln!(
                out,
                "{} {} `{}` line {line} {code}\n  {}",
                finding.wire, finding.rule, finding.path, finding.message
            )
            .unwrap();
            if let Some(witness) = &finding.witness {
                writeln!(out, "  written: {}\n  error: {}", witness.written, witness.error.as_deref().unwrap_or("-"))
                    .unwrap();
            }
            case.fixes(&finding, Reading::Whole).iter().for_each(|fix| writeln!(out, "  fix: {}", fix.title).unwrap());
        }
    }
    out
}

#[test]
fn every_pair_matches_its_snapshot() {
    insta::glob!("../fixtures", "*/*/old.json", |path| {
        let is_sample = path.components().any(|part| part.as_os_str() == "samples");
        let text = if is_sample { report::<JsonSample>(path) } else { report::<JsonSchema>(path) };
        insta::with_settings!({snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, snapshot_suffix => ""}, {
            insta::assert_snapshot!("findings", text);
        });
    });
}
