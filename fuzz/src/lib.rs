//! What the fuzz targets ask of a format.
//!
//! Invariant: every assertion here is a promise of the `Format` trait, so a failure is a bug in the format.

use skew_model::{Format, Pair, Parsed, Problem, Reading, Settings, Side, Source, Wire};

/// Takes a writer and a reader with a line of `---` between them, or one text as both.
pub fn compare<F: Format + Default>(text: &str) {
    let (format, settings) = (F::default(), Settings::default());
    let (writer, reader) = text.split_once("\n---\n").unwrap_or((text, text));
    let sources = [Source::alone(writer), Source::alone(reader)];
    let parse = |source| {
        let Parsed { schema, problems } = format.parse(source, &settings);
        assert_eq!(schema.is_none(), problems.iter().any(Problem::is_error));
        schema
    };
    let [Some(writer), Some(reader)] = sources.each_ref().map(parse) else { return };
    let side = |index: usize, schema| Side { index, name: "v", source: &sources[index], schema };
    let pair = Pair::new(side(1, &reader), side(0, &writer), &settings);
    let findings = format.findings(&pair, Reading::Whole);
    let worst = findings.iter().map(|finding| finding.wire).max().unwrap_or(Wire::Safe);
    assert_eq!(format.wire(&pair, Reading::Whole), worst);
    assert_eq!(format.registry(&pair) == Ok(false), findings.iter().any(|finding| finding.refuses));
    for finding in findings.iter().take(2) {
        format.remedies(&pair, finding);
    }
    format.example(&pair, None);
    format.outline(pair.reader, &settings);
    format.conversions(&reader);
    format.expand_contract(&pair, &[]);
    format.variations(pair.reader, &settings);
}
