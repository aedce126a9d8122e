//! Texts in, answers out.

use skew_avro::{Avro, Schema};
use skew_model::{Finding, Format, Pair, Reading, Settings, Side, Source, Wire};

pub struct Version {
    pub source: Source,
    pub schema: Schema,
}

impl Version {
    pub fn parse(avro: &Avro, text: &str) -> Option<Version> {
        let source = Source::alone(text);
        avro.parse(&source, &Settings::default()).schema.map(|schema| Version { source, schema })
    }

    pub fn new(avro: &Avro, text: &str) -> Version {
        let problems = || avro.parse(&Source::alone(text), &Settings::default()).problems;
        Version::parse(avro, text).unwrap_or_else(|| panic!("{:?} in {text}", problems()))
    }

    pub fn side(&self, index: usize) -> Side<'_, Schema> {
        Side { index, name: ["v1", "v2"][index], source: &self.source, schema: &self.schema }
    }
}

/// v1 writes and v2 reads.
pub struct Case {
    pub avro: Avro,
    pub writer: Version,
    pub reader: Version,
    pub settings: Settings,
    pub declared: Vec<String>,
}

impl Case {
    pub fn new(writer: &str, reader: &str) -> Case {
        let avro = Avro::default();
        let (writer, reader) = (Version::new(&avro, writer), Version::new(&avro, reader));
        Case { avro, writer, reader, settings: Settings::default(), declared: Vec::new() }
    }

    pub fn pair(&self) -> Pair<'_, Schema> {
        Pair { declared: &self.declared, ..Pair::new(self.reader.side(1), self.writer.side(0), &self.settings) }
    }

    pub fn reversed(&self) -> Pair<'_, Schema> {
        Pair::new(self.writer.side(0), self.reader.side(1), &self.settings)
    }

    pub fn registry(&self) -> Result<bool, String> {
        self.avro.registry(&self.pair())
    }

    /// Also checks that the quick answer is the worst of the findings.
    pub fn findings(&self, reading: Reading) -> Vec<Finding> {
        let findings = self.avro.findings(&self.pair(), reading);
        let worst = findings.iter().map(|finding| finding.wire).max().unwrap_or_default();
        assert_eq!(self.avro.wire(&self.pair(), reading), worst, "{reading:?} of {self}");
        findings
    }

    pub fn wire(&self, reading: Reading) -> Wire {
        self.findings(reading).iter().map(|finding| finding.wire).max().unwrap_or_default()
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "\nwriter {}\nreader {}", self.writer.source.main(), self.reader.source.main())
    }
}

/// A record from fields written as `name: TYPE` or `name: TYPE = DEFAULT`. A bare word as the type gets its quotes.
pub fn record(name: &str, fields: &[&str]) -> String {
    let field = |field: &&str| {
        let (name, rest) = field.split_once(": ").unwrap();
        let (ty, default) =
            rest.rsplit_once(" = ").map_or((rest, String::new()), |(ty, it)| (ty, format!(r#", "default": {it}"#)));
        let ty = if ty.starts_with(['{', '[', '"']) { ty.into() } else { format!("\"{ty}\"") };
        format!(r#"{{"name": "{name}", "type": {ty}{default}}}"#)
    };
    let fields: Vec<String> = fields.iter().map(field).collect();
    format!(r#"{{"type": "record", "name": "{name}", "fields": [{}]}}"#, fields.join(", "))
}

pub fn order(fields: &[&str]) -> String {
    record("Order", fields)
}
