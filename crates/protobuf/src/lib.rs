//! Protobuf for Skew: proto2, proto3 and editions, sent in binary or as JSON.
//!
//! Invariants:
//! - The registry's answer and the answer about real messages are worked out apart. They meet only in `findings`.
//! - Data is decoded by Skew's own model of the chosen runtime. An example message is really encoded and decoded by it,
//!   and so is every value by which a changed type is judged.
//! - A type in a missing import is `unknown`, never `safe`, and blocks nothing else.
//! - Nothing recurses over the graph of types or imports without a stated bound.
//! - An edit changes only the text that it is about.

mod clients;
mod data;
mod edit;
mod findings;
mod outline;
mod own_message;
mod parse;
mod registry;
mod roots;
mod rules;
mod schema;
mod scrutiny;
mod wire;

use skew_model::{
    Admission, Edit, Encoding, ExpandContract, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair,
    Parsed, Payload, Reading, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness, text::code,
};

use crate::{
    schema::{Origin, Schema},
    wire::{trial::Trials, walk::Walk},
};

/// The Protobuf [`Format`].
#[derive(Default)]
pub struct Protobuf {
    trials: Trials,
}

impl Format for Protobuf {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        FormatId::Protobuf
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::ALL.rules()
    }

    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Schema> {
        parse::parse(source, settings)
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        registry::admission(side, settings.registry)
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        registry::same(pair)
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        registry::rejections(pair).map(|rejections| rejections.is_empty())
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        Walk::new(pair, reading, &self.trials).wire()
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        findings::findings(pair, reading, &self.trials, true)
    }

    fn findings_in_words(&self, pair: &Pair<Schema>, reading: Reading) -> Option<Vec<Finding>> {
        Some(findings::findings(pair, reading, &self.trials, false))
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        wire::witness::example(pair, through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        edit::remedies(pair, finding, &self.trials)
    }

    fn outline(&self, side: Side<Schema>, settings: &Settings) -> Vec<Field> {
        outline::outline(side.schema, settings)
    }

    fn has_path(&self, schema: &Schema, settings: &Settings, path: &str) -> bool {
        roots::holding(schema, settings, path).is_some()
    }

    fn write(&self, writer: Side<Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        own_message::write(writer.schema, settings, payload)
    }

    fn read(&self, pair: &Pair<Schema>, message: &Message) -> Witness {
        own_message::read(pair, message)
    }

    fn migrations(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        edit::migrations(pair, renamed, &self.trials).into_iter().collect()
    }

    /// The migrations that edit only the main text.
    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        let in_main = |MigrationDraft { mut expand, mut contract, moved, .. }| {
            let texts = (expand.remove(&0)?, contract.remove(&0).unwrap_or_else(|| pair.reader.source.main().into()));
            expand.is_empty().then_some(ExpandContract { expand: texts.0, contract: texts.1, moved })
        };
        self.migrations(pair, renamed).into_iter().filter_map(in_main).collect()
    }

    fn variations(&self, side: Side<Schema>, settings: &Settings) -> Vec<Variation> {
        edit::variations(side, settings)
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        scrutiny::of(edit, settings)
    }

    fn looks_between(&self) -> bool {
        true
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let followed = match roots::chosen(settings) {
            Some(name) => format!("Skew follows only the message {}. The registry checks every message.", code(name)),
            None => {
                "Skew follows every RPC, and each top-level message that no other uses, unless you choose one.".into()
            }
        };
        let encoding = match settings.encoding {
            Encoding::Binary => [
                &format!("Messages are sent in binary, and read with {}.", clients::of(settings).client.label()),
                "A field number with a new name counts as a rename, unless a version in between lacks the number.",
            ],
            Encoding::Json => [
                "Messages are sent as JSON, with keys in lowerCamelCase or as `json_name` gives them.",
                "Consumers ignore unknown keys. If one rejects them, as Google's parsers do, mark it as strict.",
            ],
        };
        let assumed = "Producers send only the enum values that they declare. Skew can't see what an `Any` holds.";
        [followed.as_str()].into_iter().chain(encoding).chain([assumed]).map(String::from).collect()
    }

    fn roots(&self, schema: &Schema) -> Vec<String> {
        let declared = schema.messages.iter().filter(|it| it.head.file == 0 && it.origin == Origin::Declared);
        let mut messages: Vec<_> = declared.collect();
        messages.sort_by_key(|it| schema.roots.binary_search(&it.id).is_err());
        messages.into_iter().map(|it| it.head.short_name.clone()).collect()
    }

    fn keep_only(&self, _schemas: &[&Schema]) {
        self.trials.trim();
    }
}
