//! Avro for Skew: what a registry says of a pair, what Java's decoder does with it, and a message that shows it.
//!
//! Invariants:
//! - The registry's answer and the wire's come from separate comparisons, because Java's checker and its decoder
//!   disagree. They share only the rules' names and sentences.
//! - Nothing recurses through a type's name. Recursion follows JSON or a message, whose depth is limited.
//! - A witness is read back from its bytes, by code that does not know which finding it is for.
//! - This crate knows readers and writers; which is newer changes no answer, only wording and advice.

mod edits;
mod findings;
mod issue;
mod memory;
mod message;
mod outline;
mod parse;
mod paths;
mod registry;
mod rules;
mod schema;
mod wire;

use serde_json::Value;
use skew_json_text::Node;
use skew_model::{
    Admission, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, Misfit, Pair, Parsed, Payload, Reading,
    Registry, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

use message::{Datum, binary, witness::Bench};
use registry::{Answer, Checker};
#[doc(hidden)]
pub use schema::Schema;
use wire::Resolver;

/// Avro schemas in JSON. A schema must be used with the instance that parsed it.
#[derive(Default)]
pub struct Avro {
    memory: memory::Memory,
}

impl Avro {
    /// Parses JSON that was built from another syntax, with spans that point into `source`. `references` define
    /// types in any order, and `main` may be just a name. A named type's span need only be its name's.
    #[doc(hidden)]
    pub fn parse_trees(&self, source: &Source, main: &Node, references: &[Node]) -> Parsed<Schema> {
        parse::trees(source, main, references, &self.memory.shapes)
    }

    fn resolver<'a>(&'a self, pair: &Pair<'a, Schema>) -> Resolver<'a> {
        Resolver::new(pair.reader.schema, pair.writer.schema, pair.declared, &self.memory.shapes, &self.memory.wire)
    }

    fn checker(&self, settings: &Settings) -> Checker<'_> {
        Checker::new(settings.registry, self.memory.answers(settings.registry))
    }

    fn judge(
        &self,
        pair: &Pair<Schema>,
        resolver: &Resolver,
        reading: Reading,
    ) -> (Vec<findings::Judged>, Vec<Finding>) {
        let checker = (reading == Reading::Whole).then(|| self.checker(pair.settings));
        let judged = findings::judge(pair, resolver, checker, reading);
        let findings = findings::findings(pair, resolver, &judged, reading);
        (judged, findings)
    }
}

impl Format for Avro {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        FormatId::Avro
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::ALL.iter().map(|check| &check.rule).collect()
    }

    fn parse(&self, source: &Source, _settings: &Settings) -> Parsed<Schema> {
        parse::json(source, &self.memory.shapes)
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        registry::admission(side.schema, settings)
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        registry::same(pair)
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        match self.checker(pair.settings).answer(pair.reader.schema.graph.root(), pair.writer.schema.graph.root()) {
            Answer::Throws if pair.settings.registry == Registry::Karapace => {
                Err("Karapace's check raises an error on a reader's record of type `error`.".into())
            }
            Answer::TooLarge => Err("These two lead to more pairs of types than Skew compares.".into()),
            answer => Ok(answer == Answer::Passes),
        }
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        self.resolver(pair).verdict(reading)
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        let resolver = self.resolver(pair);
        let (judged, mut findings) = self.judge(pair, &resolver, reading);
        let bench = Bench { resolver: &resolver, reader: pair.reader.schema, reading };
        findings::add_witnesses(&mut findings, &judged, &bench);
        findings
    }

    fn findings_in_words(&self, pair: &Pair<Schema>, reading: Reading) -> Option<Vec<Finding>> {
        Some(self.judge(pair, &self.resolver(pair), reading).1)
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        let bench = Bench { resolver: &self.resolver(pair), reader: pair.reader.schema, reading: Reading::Whole };
        bench.example(pair.writer.schema, through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        let resolver = self.resolver(pair);
        let judged = findings::judge(pair, &resolver, Some(self.checker(pair.settings)), Reading::Whole);
        let mut alike = judged.iter().filter(|it| it.found.issue.check.rule.id == finding.rule);
        let is_it = |judged: &&findings::Judged| {
            let described = findings::describe(pair, &resolver, judged);
            described.path == finding.path && finding.message.starts_with(&described.message)
        };
        alike.find(is_it).map(|judged| edits::remedies::remedies(pair, &judged.found)).unwrap_or_default()
    }

    fn outline(&self, side: Side<Schema>, _settings: &Settings) -> Vec<Field> {
        outline::outline(&side.schema.graph)
    }

    fn scrutiny(&self, edit: Edit, _settings: &Settings) -> Scrutiny {
        outline::scrutiny(edit)
    }

    fn has_path(&self, schema: &Schema, _settings: &Settings, path: &str) -> bool {
        paths::leads_through(schema.graph.root(), &paths::split(path))
    }

    fn write(&self, writer: Side<Schema>, _settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        let root = writer.schema.graph.root();
        let encode = |datum| binary::encode(root, &datum).unwrap_or_default();
        let bytes = match payload {
            Payload::Json(text) => encode(message::own::from_json(root, text)?),
            // Confluent's serializer writes a message that is only bytes without their length.
            Payload::Framed(bytes) if matches!(root.kind, schema::Kind::Bytes) => encode(Datum::Bytes(bytes.into())),
            Payload::Bare(bytes) | Payload::Framed(bytes) => bytes.into(),
        };
        binary::Decoder::new(&bytes).only(root)?;
        Ok(Message { bytes, type_name: None })
    }

    fn read(&self, pair: &Pair<Schema>, message: &Message) -> Witness {
        let bench = Bench { resolver: &self.resolver(pair), reader: pair.reader.schema, reading: Reading::Whole };
        bench.read(&message.bytes).unwrap_or_else(|misfit| Witness { error: Some(misfit.reason), ..Witness::default() })
    }

    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        edits::expand::expand_contract(pair, &self.resolver(pair), renamed)
    }

    fn variations(&self, side: Side<Schema>, _settings: &Settings) -> Vec<Variation> {
        edits::variations::variations(side)
    }

    fn notes(&self, _settings: &Settings) -> Vec<String> {
        vec![
            "Wire answers follow the generic reader of Apache Avro Java 1.12.1, given both the writer's schema and its \
            own. A record renamed with no alias counts as failing, as the specification has it."
                .into(),
        ]
    }

    fn records(&self, schema: &Schema, block: &[u8], count: usize) -> Vec<Value> {
        let (root, mut decoder) = (schema.graph.root(), binary::Decoder::new(block));
        (0..count).map_while(|_| decoder.next(root).ok()).map(|datum| message::render::json(root, &datum)).collect()
    }

    fn keep_only(&self, schemas: &[&Schema]) {
        self.memory.keep_only(schemas);
    }
}
