//! Two versions, parsed, and the questions that tests put to them.

use serde_json::{Value, json};
use skew_json_schema::{JsonSample, JsonSchema};
use skew_model::{Finding, Format, Pair, Problem, Reading, Remedy, Role, Settings, Side, Source, Wire};

pub struct Case<F: Format> {
    pub format: F,
    pub settings: Settings,
    /// The writer, then the reader.
    versions: [(Source, F::Schema); 2],
}

pub fn schemas(writer: impl ToString, reader: impl ToString) -> Case<JsonSchema> {
    Case::new(&writer.to_string(), &reader.to_string())
}

pub fn samples(writer: impl ToString, reader: impl ToString) -> Case<JsonSample> {
    Case::new(&writer.to_string(), &reader.to_string())
}

pub fn problems<F: Format + Default>(source: &Source) -> Vec<Problem> {
    let parsed = F::default().parse(source, &Settings::default());
    assert_eq!(parsed.schema.is_none(), parsed.problems.iter().any(Problem::is_error));
    parsed.problems
}

impl<F: Format + Default> Case<F> {
    pub fn new(writer: &str, reader: &str) -> Self {
        Case::of_sources([writer, reader].map(Source::alone))
    }

    pub fn of_sources(sources: [Source; 2]) -> Self {
        Case::parsing(sources, Settings::default())
    }

    /// For settings that parsing depends on. The writer's text comes first.
    pub fn parsed_with(texts: &[String; 2], adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        adjust(&mut settings);
        Case::parsing(texts.each_ref().map(|text| Source::alone(text)), settings)
    }

    fn parsing(sources: [Source; 2], settings: Settings) -> Self {
        let format = F::default();
        let versions = sources.map(|source| {
            let parsed = format.parse(&source, &settings);
            let schema = parsed.schema.unwrap_or_else(|| panic!("{:?} in {}", parsed.problems, source.main()));
            (source, schema)
        });
        Case { format, settings, versions }
    }

    pub fn with(mut self, adjust: impl FnOnce(&mut Settings)) -> Self {
        adjust(&mut self.settings);
        self
    }

    pub fn pair(&self) -> Pair<'_, F::Schema> {
        let side = |index: usize| {
            let (source, schema) = &self.versions[index];
            Side { index, name: ["v1", "v2"][index], source, schema }
        };
        Pair::new(side(1), side(0), &self.settings)
    }

    pub fn reversed(mut self) -> Self {
        self.versions.reverse();
        self
    }

    /// Also checks that the findings agree with the quick answers.
    pub fn read(&self, reading: Reading) -> Vec<Finding> {
        let findings = self.format.findings(&self.pair(), reading);
        assert_eq!(worst(&findings), self.format.wire(&self.pair(), reading), "{findings:#?}");
        let refused = reading == Reading::Whole && self.registry() == Ok(false);
        assert_eq!(findings.iter().any(|finding| finding.refuses), refused, "{findings:#?}");
        findings
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.read(Reading::Whole)
    }

    pub fn wire(&self) -> Wire {
        worst(&self.findings())
    }

    pub fn wire_at(&self, path: &str) -> Wire {
        worst(&self.read(Reading::Path(path)))
    }

    pub fn registry(&self) -> Result<bool, String> {
        self.format.registry(&self.pair())
    }

    pub fn codes(&self) -> Vec<String> {
        self.findings().into_iter().filter_map(|finding| finding.code).collect()
    }

    pub fn after(&self, remedy: &Remedy) -> Self {
        let text = |role, index: usize| {
            remedy.edits.iter().find(|edit| edit.role == role).map_or(self.versions[index].0.main(), |edit| &edit.text)
        };
        let settings = Settings { policy: remedy.policy.unwrap_or(self.settings.policy), ..self.settings.clone() };
        Case { settings, ..Case::new(text(Role::Writer, 0), text(Role::Reader, 1)) }
    }

    /// The remedies after which the finding is gone.
    pub fn fixes(&self, finding: &Finding, reading: Reading) -> Vec<Remedy> {
        let mut remedies = self.format.remedies(&self.pair(), finding);
        let is_same = |other: &Finding| (&other.rule, &other.path) == (&finding.rule, &finding.path);
        remedies.retain(|remedy| !self.after(remedy).read(reading).iter().any(is_same));
        remedies
    }
}

pub fn worst(findings: &[Finding]) -> Wire {
    findings.iter().map(|finding| finding.wire).max().unwrap_or_default()
}

pub fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

pub fn closed(mut object: Value) -> Value {
    object["additionalProperties"] = false.into();
    object
}

pub fn in_draft(draft: &str, mut schema: Value) -> Value {
    schema["$schema"] = format!("https://json-schema.org/{draft}/schema").into();
    schema
}

pub fn modern(schema: Value) -> Value {
    in_draft("draft/2020-12", schema)
}

/// The validator library on a schema's own text, which shares nothing with the crate's reading of it.
pub fn judge(schema: &Value) -> impl Fn(&Value) -> bool + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.set_default_draft(boon::Draft::V7);
    compiler.add_resource("urn:test", schema.clone()).unwrap();
    let root = compiler.compile("urn:test", &mut schemas).unwrap();
    move |message| schemas.validate(message, root).is_ok()
}
