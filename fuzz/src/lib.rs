//! What the fuzz targets ask of a format.
//!
//! Invariant: every assertion here is a promise of the `Format` trait, so a failure is a bug in the format.

use skew_model::{Encoding, Format, Pair, Parsed, Payload, Problem, Reading, Registry, Settings, Side, Source, Wire};

/// A form feed starts a further file, whose first line is its name.
fn source(version: &str) -> Source {
    let mut texts = version.split('\x0C');
    let main = texts.next().unwrap_or_default();
    let files = texts.filter_map(|file| file.split_once('\n')).map(|(name, text)| (name.into(), text.into()));
    Source::new(main, &files.collect())
}

/// The input's length picks the settings, so that each is a byte away from any input.
fn settings(length: usize) -> Settings {
    let is_on = |bit: usize| length >> bit & 1 == 1;
    Settings {
        registry: Registry::ALL[length % Registry::ALL.len()],
        encoding: if is_on(1) { Encoding::Json } else { Encoding::Binary },
        undeclared_properties: is_on(1),
        enforce_format: is_on(2),
        ..Settings::default()
    }
}

/// `ask` is called if both texts parse.
fn with_pair<F: Format + Default>(texts: [&str; 2], settings: &Settings, ask: impl FnOnce(&F, &Pair<F::Schema>)) {
    let (format, sources) = (F::default(), texts.map(source));
    let parse = |source| {
        let Parsed { schema, problems } = format.parse(source, settings);
        assert_eq!(schema.is_none(), problems.iter().any(Problem::is_error));
        schema
    };
    let [Some(writer), Some(reader)] = sources.each_ref().map(parse) else { return };
    let side = |index: usize, schema| Side { index, name: "v", source: &sources[index], schema };
    ask(&format, &Pair::new(side(1, &reader), side(0, &writer), settings));
}

fn send<F: Format>(format: &F, pair: &Pair<F::Schema>, payload: Payload) {
    if let Ok(message) = format.write(pair.writer, pair.settings, payload) {
        let witness = format.read(pair, &message);
        assert!(witness.error.is_some() || witness.read.is_some());
    }
}

/// Takes a writer, a reader and a message in JSON, with a line of `---` after each. One text stands for both versions.
pub fn compare<F: Format + Default>(text: &str) {
    let mut parts = text.splitn(3, "\n---\n");
    let writer = parts.next().unwrap_or_default();
    with_pair([writer, parts.next().unwrap_or(writer)], &settings(text.len()), |format: &F, pair| {
        let agreed = |reading| {
            let findings = format.findings(pair, reading);
            assert_eq!(format.wire(pair, reading), findings.iter().map(|it| it.wire).max().unwrap_or(Wire::Safe));
            findings
        };
        let findings = agreed(Reading::Whole);
        assert_eq!(format.registry(pair) == Ok(false), findings.iter().any(|finding| finding.refuses));
        for finding in findings.iter().take(2) {
            format.remedies(pair, finding);
        }
        agreed(Reading::Strict);
        if let Some(field) = format.outline(pair.reader, pair.settings).last() {
            agreed(Reading::Path(&field.path));
        }
        format.admission(pair.reader, pair.settings);
        format.example(pair, None);
        format.conversions(pair.reader.schema);
        format.expand_contract(pair, &[]);
        format.variations(pair.reader, pair.settings);
        parts.for_each(|json| send(format, pair, Payload::Json(json)));
    });
}

/// A user's own message, in each form that it can have.
pub fn carry<F: Format + Default>(writer: &str, reader: &str, data: &[u8]) {
    let mut parsed = false;
    with_pair([writer, reader], &settings(data.len()), |format: &F, pair| {
        parsed = true;
        format.records(pair.writer.schema, data, 5);
        for payload in [Payload::Bare(data), Payload::Framed(data), Payload::Json(&String::from_utf8_lossy(data))] {
            if let Ok(message) = format.write(pair.writer, pair.settings, payload) {
                let witness = format.read(pair, &message);
                assert_ne!(witness.error.is_some(), witness.read.is_some());
            }
        }
    });
    assert!(parsed, "a target's own schemas must parse");
}
