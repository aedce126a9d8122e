#![no_main]

use skew_model::{Problem, Review, Version};

// A form feed starts the second version, since a line of `---` is YAML's own.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut review = Review::new(text.splitn(2, '\x0C').map(Version::new).collect());
    let prepared = skew_intake::prepare(&mut review);
    if prepared.problems.iter().any(Problem::is_error) {
        return;
    }
    let mut engine = skew_formats::engine(prepared.engine, review.format);
    engine.load(review);
    let report = engine.report();
    assert!(report.findings.iter().all(|finding| finding.reader.max(finding.writer) < report.versions.len()));
    for finding in report.findings.iter().take(2) {
        engine.fixes(finding.reader, finding.writer, &finding.rule, &finding.path);
    }
});
