//! Avro for Skew: what a registry says of a pair, what a client library does with it, and a message that shows it.
//!
//! Invariants:
//! - The registry's answer and the wire's come from separate comparisons, because Java's checker and its decoder
//!   disagree. They share only the rules' names and sentences.
//! - Nothing recurses through a type's name. Recursion follows JSON or a message, whose depth is limited.
//! - A witness is read back from its bytes, by code that does not know which finding it is for.
//! - This crate knows readers and writers; which is newer changes no answer, only wording and advice.

mod clients;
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
    Admission, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair, Parsed,
    Payload, Reading, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

use clients::Library;
use edits::Editor;
#[doc(hidden)]
pub use edits::expand::of_main_text;
use message::{Datum, binary, witness::WitnessBuilder};
use registry::{Answer, Behaviour, Checker};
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
    /// types in any order, and `main` may be just a name. A named type's span need only be its name's. Advice about
    /// `idl_files` is given in IDL.
    #[doc(hidden)]
    pub fn parse_trees(&self, source: &Source, main: &Node, references: &[Node], idl_files: &[u32]) -> Parsed<Schema> {
        parse::trees(source, main, references, idl_files, &self.memory.shapes)
    }

    fn resolver<'a>(&'a self, pair: &Pair<'a, Schema>) -> Resolver<'a> {
        Resolver::new(pair, &self.memory)
    }

    fn checker(&self, settings: &Settings) -> Checker<'_> {
        Checker::new(Behaviour::of(settings.registry), self.memory.of_registry(settings.registry))
    }

    fn judge(
        &self,
        pair: &Pair<Schema>,
        resolver: &Resolver,
        reading: Reading,
    ) -> (Vec<findings::Judged>, Vec<Finding>) {
        let checker = (reading == Reading::Whole).then(|| self.checker(pair.settings));
        let judged = findings::judge(pair, resolver, checker, reading);
        let is_accepted = reading == Reading::Whole && self.registry(pair) == Ok(true);
        let findings = findings::findings(pair, resolver, &judged, is_accepted);
        (judged, findings)
    }
}

impl Format for Avro {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        FormatId::Avro
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::ALL.rules()
    }

    fn parse(&self, source: &Source, _settings: &Settings) -> Parsed<Schema> {
        parse::json(source, &self.memory.shapes)
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        registry::admission(side, settings)
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        registry::same(pair)
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        match self.checker(pair.settings).answer(pair.reader.schema.graph.root(), pair.writer.schema.graph.root()) {
            Answer::Throws if !Behaviour::of(pair.settings.registry).rejects_on_exception => Err(format!(
                "{} can't check a reader that has a record of type `error`.",
                pair.settings.registry.label()
            )),
            Answer::TooLarge => Err("These schemas have too many combinations of types for Skew to compare.".into()),
            answer => Ok(answer == Answer::Passes),
        }
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        self.resolver(pair).verdict(reading)
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        let resolver = self.resolver(pair);
        let (judged, mut findings) = self.judge(pair, &resolver, reading);
        let builder = WitnessBuilder { resolver: &resolver, reading };
        findings::add_witnesses(&mut findings, &judged, &builder);
        findings
    }

    fn findings_in_words(&self, pair: &Pair<Schema>, reading: Reading) -> Option<Vec<Finding>> {
        Some(self.judge(pair, &self.resolver(pair), reading).1)
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        let builder = WitnessBuilder { resolver: &self.resolver(pair), reading: Reading::Whole };
        builder.example(pair.writer.schema, through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        let found = findings::declared_rename(pair, finding).or_else(|| {
            let resolver = self.resolver(pair);
            let among = |checker, reading| {
                findings::issue_of(finding, &resolver, findings::judge(pair, &resolver, checker, reading))
            };
            among(Some(self.checker(pair.settings)), Reading::Whole)
                .or_else(|| among(None, Reading::Path(&finding.path)))
        });
        let Some(found) = found else { return Vec::new() };
        let editor = Editor::new(pair, &found);
        // Giving one record the fields of another would fix nothing.
        let is_idle = found.issue.field.is_some() && found.place.is_other_branch(editor.reader.ty, editor.writer.ty);
        if is_idle { Vec::new() } else { found.issue.check.remedies(&editor) }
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
        let builder = WitnessBuilder { resolver: &self.resolver(pair), reading: Reading::Whole };
        builder
            .read(&message.bytes)
            .unwrap_or_else(|misfit| Witness { error: Some(misfit.reason), ..Witness::default() })
    }

    fn migrations(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        edits::expand::migrations(pair, &self.resolver(pair), renamed)
    }

    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        of_main_text(self.migrations(pair, renamed), pair.reader.source)
    }

    fn variations(&self, side: Side<Schema>, _settings: &Settings) -> Vec<Variation> {
        edits::variations::variations(side)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let decoder = Library::of(settings).decoder;
        vec![format!(
            "Messages are read by Skew's model of {decoder}, given both the writer's schema and the consumer's own."
        )]
    }

    fn records(&self, schema: &Schema, block: &[u8], count: usize) -> Vec<Value> {
        let (root, mut decoder) = (schema.graph.root(), binary::Decoder::new(block));
        (0..count).map_while(|_| decoder.next(root).ok()).map(|datum| message::render::json(root, &datum)).collect()
    }

    fn message_length(&self, schema: &Schema, bytes: &[u8]) -> Option<usize> {
        let mut decoder = binary::Decoder::new(bytes);
        decoder.next(schema.graph.root()).ok().map(|_| decoder.offset())
    }

    fn keep_only(&self, schemas: &[&Schema]) {
        self.memory.keep_only(schemas);
    }
}
