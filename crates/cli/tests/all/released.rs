//! What the first release read and printed. The files in `tests/released/cases` are never edited or regenerated.

use std::{fs, path::Path};

use serde_json::Value;

use crate::sandbox::Sandbox;

const VERDICT_KEYS: [&str; 13] = [
    "format", "mode", "accepted", "order", "rule", "code", "refuses", "action", "service", "days", "feasible",
    "status", "kind",
];

/// Every key is still there with its type, and the verdicts are the same. Sentences and example messages may change.
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let (path, now) = (format!("{path}.{key}"), new.get(key));
                let now = now.unwrap_or_else(|| panic!("{path} is gone"));
                if VERDICT_KEYS.contains(&key.as_str()) && !value.is_object() && !value.is_array() {
                    assert_eq!(value, now, "{path}");
                }
                if key != "written" && key != "read" {
                    assert_kept(value, now, &path);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            if path.ends_with(".registry") || path.ends_with(".wire") {
                assert_eq!(old, new, "{path}");
            }
            let may_empty = ["notes", "problems", "notices"].iter().any(|key| path.ends_with(key));
            assert!(old.is_empty() || !new.is_empty() || may_empty, "{path} is empty");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{path}[{index}]"));
            }
        }
        (Value::Null, _) => {}
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{path} changed its type"),
    }
}

#[test]
fn every_released_input_gives_its_released_answer() {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/released/cases")).unwrap();
    let cases: Vec<_> = cases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert_eq!(cases.len(), 10);
    for folder in cases {
        // A copy, so that the repository around these files plays no part.
        let sandbox = Sandbox::new();
        for file in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|it| it.path().is_file()) {
            sandbox.write(file.path().strip_prefix(&folder).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        let [case, answer] = ["case.json", "answer.json"].map(|name| sandbox.read(name).parse::<Value>().unwrap());
        let words: Vec<_> = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        let ran = sandbox.skew(&format!("{} --json", words.join(" ")));
        let printed = ran.exits(case["expect"]["exit"][0].as_i64().unwrap() as i32).json();
        assert_kept(&answer, &printed, folder.file_name().unwrap().to_str().unwrap());
    }
}
