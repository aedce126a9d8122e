use std::collections::BTreeMap;

use skew_engine::Engine;
use skew_model::{
    Encoding, Field, Finding, Format, FormatId, Mode, Pair, Problem, Reading, Review, Settings, Side, Source, Status,
    Version, Wire,
};
use skew_protobuf::Protobuf;

pub type Schema = <Protobuf as Format>::Schema;

pub fn proto3(declarations: &str) -> String {
    format!("syntax = \"proto3\";\n{declarations}\n")
}

pub fn proto2(declarations: &str) -> String {
    format!("syntax = \"proto2\";\n{declarations}\n")
}

/// A proto3 file with one message.
pub fn order(body: &str) -> String {
    proto3(&format!("message Order {{ {body} }}"))
}

pub fn with_files(text: &str, files: &[(&str, &str)]) -> Version {
    let files: BTreeMap<_, _> = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    Version { files, ..Version::new(text) }
}

pub fn problems(version: &Version) -> Vec<Problem> {
    Protobuf::default().parse(&Source::new(&version.text, &version.files), &Settings::default()).problems
}

pub fn engine(versions: Vec<Version>, adjust: impl FnOnce(&mut Review)) -> Engine {
    let mut review = Review { format: Some(FormatId::Protobuf), ..Review::new(versions) };
    adjust(&mut review);
    let mut engine = Engine::new(Protobuf::default());
    engine.load(review);
    engine
}

/// Under a mode that rejects nothing, so that only real messages count.
pub fn status<T: AsRef<str>>(texts: &[T]) -> Status {
    let versions = texts.iter().map(|text| Version::new(text.as_ref())).collect();
    engine(versions, |review| review.mode = Mode::None).assessment().status
}

/// Versions that must parse. The first writes and the last reads.
pub struct History {
    pub format: Protobuf,
    pub settings: Settings,
    versions: Vec<(String, Source, Schema)>,
}

impl History {
    pub fn new<T: AsRef<str>>(texts: &[T]) -> Self {
        History::of(texts.iter().map(|text| Version::new(text.as_ref())).collect())
    }

    pub fn of(versions: Vec<Version>) -> Self {
        let (format, settings) = (Protobuf::default(), Settings::default());
        let parse = |(index, version): (usize, Version)| {
            let source = Source::new(&version.text, &version.files);
            let parsed = format.parse(&source, &settings);
            let schema = parsed.schema.unwrap_or_else(|| panic!("{:?} in\n{}", parsed.problems, version.text));
            (format!("v{}", index + 1), source, schema)
        };
        let versions = versions.into_iter().enumerate().map(parse).collect();
        History { format, settings, versions }
    }

    pub fn adjusted(mut self, adjust: impl FnOnce(&mut Settings)) -> Self {
        adjust(&mut self.settings);
        self
    }

    pub fn in_json(self) -> Self {
        self.adjusted(|settings| settings.encoding = Encoding::Json)
    }

    pub fn side(&self, index: usize) -> Side<'_, Schema> {
        let (name, source, schema) = &self.versions[index];
        Side { index, name, source, schema }
    }

    pub fn outline(&self, index: usize) -> Vec<Field> {
        self.format.outline(self.side(index), &self.settings)
    }

    pub fn ask<T>(&self, question: impl FnOnce(&Protobuf, &Pair<Schema>) -> T) -> T {
        let last = self.versions.len() - 1;
        let between: Vec<_> = (1..last).map(|index| self.side(index)).collect();
        question(&self.format, &Pair { between: &between, ..Pair::new(self.side(last), self.side(0), &self.settings) })
    }

    /// Checked against the rest of the contract.
    pub fn findings(&self, reading: Reading) -> Vec<Finding> {
        self.ask(|format, pair| {
            let findings = format.findings(pair, reading);
            let texts = || format!("{}\n{}\n{findings:#?}", pair.writer.source.main(), pair.reader.source.main());
            let worst = findings.iter().map(|it| it.wire).max().unwrap_or_default();
            assert_eq!(format.wire(pair, reading), worst, "{}", texts());
            let is_refused = reading == Reading::Whole && format.registry(pair) == Ok(false);
            assert_eq!(findings.iter().any(|it| it.refuses), is_refused, "{}", texts());
            let harms = findings.iter().take(skew_model::limits::WITNESSES_PER_PAIR);
            for finding in harms.filter(|it| !matches!(it.wire, Wire::Safe | Wire::Unknown)) {
                assert!(finding.witness.as_ref().is_some_and(|it| it.outcome() >= finding.wire), "{}", texts());
            }
            findings
        })
    }

    pub fn wire_for(&self, reading: Reading) -> Wire {
        self.findings(reading).iter().map(|it| it.wire).max().unwrap_or_default()
    }

    pub fn wire(&self) -> Wire {
        self.wire_for(Reading::Whole)
    }

    pub fn codes(&self) -> Vec<String> {
        let mut codes: Vec<_> = self.findings(Reading::Whole).into_iter().filter_map(|it| it.code).collect();
        codes.sort();
        codes
    }
}
