//! Avro for Skew, with IDL (`.avdl`) and protocols (`.avpr`) as well as plain schemas.
//!
//! Invariants:
//! - This crate translates and never judges. Every answer comes from `skew-avro`, so a schema gets the same one in
//!   each syntax.
//! - Spans point into the user's own text, and edits are made to it.

#[cfg(test)]
mod corpus;
mod definitions;
mod document;
mod edit;
mod lexer;
mod linked;
mod outside;
mod parser;
mod root;
mod translate;
mod tree;
mod types;

use serde_json::Value;
use skew_avro::Avro;
use skew_model::{
    Admission, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair, Parsed,
    Payload, Reading, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

/// Avro in any of its syntaxes. `Settings::message` chooses the record of an IDL file or a protocol.
#[derive(Default)]
pub struct AvroIdl {
    avro: Avro,
}

/// One parsed version.
#[doc(hidden)]
pub struct Schema {
    avro: skew_avro::Schema,
    roots: Vec<String>,
    /// The outline of what the followed type doesn't hold.
    outside: Vec<Field>,
}

fn avro_side(side: Side<'_, Schema>) -> Side<'_, skew_avro::Schema> {
    Side { index: side.index, name: side.name, source: side.source, schema: &side.schema.avro }
}

fn avro_pair<'a>(pair: &Pair<'a, Schema>) -> Pair<'a, skew_avro::Schema> {
    Pair { declared: pair.declared, ..Pair::new(avro_side(pair.reader), avro_side(pair.writer), pair.settings) }
}

impl Format for AvroIdl {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        self.avro.id()
    }

    fn rules(&self) -> Vec<&'static Rule> {
        self.avro.rules()
    }

    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Schema> {
        translate::parse(&self.avro, source, settings).unwrap_or_else(Parsed::failed)
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        self.avro.admission(avro_side(side), settings)
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        self.avro.same(&avro_pair(pair))
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        self.avro.registry(&avro_pair(pair))
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        self.avro.wire(&avro_pair(pair), reading)
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        self.avro.findings(&avro_pair(pair), reading)
    }

    fn findings_in_words(&self, pair: &Pair<Schema>, reading: Reading) -> Option<Vec<Finding>> {
        self.avro.findings_in_words(&avro_pair(pair), reading)
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        self.avro.example(&avro_pair(pair), through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        edit::remedies(&self.avro, &avro_pair(pair), finding).unwrap_or_default()
    }

    fn outline(&self, side: Side<Schema>, settings: &Settings) -> Vec<Field> {
        let mut entries = self.avro.outline(avro_side(side), settings);
        entries.extend_from_slice(&side.schema.outside);
        entries
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        outside::scrutiny(edit).unwrap_or_else(|| self.avro.scrutiny(edit, settings))
    }

    fn has_path(&self, schema: &Schema, settings: &Settings, path: &str) -> bool {
        self.avro.has_path(&schema.avro, settings, path)
    }

    fn write(&self, writer: Side<Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        self.avro.write(avro_side(writer), settings, payload)
    }

    fn read(&self, pair: &Pair<Schema>, message: &Message) -> Witness {
        self.avro.read(&avro_pair(pair), message)
    }

    fn migrations(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        edit::migrations(&self.avro, &avro_pair(pair), renamed).unwrap_or_default()
    }

    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        skew_avro::of_main_text(self.migrations(pair, renamed), pair.reader.source)
    }

    fn variations(&self, side: Side<Schema>, settings: &Settings) -> Vec<Variation> {
        edit::variations(&self.avro, avro_side(side), settings).unwrap_or_default()
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        self.avro.notes(settings)
    }

    fn roots(&self, schema: &Schema) -> Vec<String> {
        schema.roots.clone()
    }

    fn records(&self, schema: &Schema, block: &[u8], count: usize) -> Vec<Value> {
        self.avro.records(&schema.avro, block, count)
    }

    fn message_length(&self, schema: &Schema, bytes: &[u8]) -> Option<usize> {
        self.avro.message_length(&schema.avro, bytes)
    }

    fn keep_only(&self, schemas: &[&Schema]) {
        self.avro.keep_only(&schemas.iter().map(|schema| &schema.avro).collect::<Vec<_>>());
    }
}
