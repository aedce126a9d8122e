//! Hides a format's schema type, so that the engine is compiled once and not once for each format.

use std::any::Any;

use serde_json::Value;
use skew_model::{
    Admission, Conversion, Edit, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair, Parsed,
    Payload, Reading, Remedy, Rule, Scrutiny, ServiceRole, Settings, Side, Source, Variation, Wire, Witness,
};

pub(crate) struct Schema(Box<dyn Any>);

pub(crate) trait AnyFormat: Format<Schema = Schema> {
    /// Lends `work` a way to get many wire answers, which fills each pair's `between` from `history` at no cost.
    fn with_history(&self, history: &[Side<Schema>], work: &mut dyn FnMut(&WireOf));
}

pub(crate) type WireOf<'a> = dyn Fn(&Pair<Schema>) -> Wire + 'a;

pub(crate) struct Erased<F>(pub F);

impl Schema {
    fn typed<S: 'static>(&self) -> &S {
        self.0.downcast_ref().expect("an engine holds only its own format's schemas")
    }
}

fn typed<'a, S: 'static>(side: Side<'a, Schema>) -> Side<'a, S> {
    Side { index: side.index, name: side.name, source: side.source, schema: side.schema.typed() }
}

fn with_typed<S: 'static, T>(pair: &Pair<Schema>, ask: impl FnOnce(&Pair<S>) -> T) -> T {
    let between: Vec<_> = pair.between.iter().copied().map(typed).collect();
    let (reader, writer) = (typed(pair.reader), typed(pair.writer));
    ask(&Pair { reader, writer, settings: pair.settings, declared: pair.declared, between: &between })
}

impl<F: Format> AnyFormat for Erased<F> {
    fn with_history(&self, history: &[Side<Schema>], work: &mut dyn FnMut(&WireOf)) {
        let forwards: Vec<Side<F::Schema>> = history.iter().copied().map(typed).collect();
        let backwards: Vec<_> = forwards.iter().copied().rev().collect();
        work(&|pair| {
            let (reader, writer) = (typed(pair.reader), typed(pair.writer));
            let start = history.partition_point(|side| side.index <= reader.index.min(writer.index));
            let end = history.partition_point(|side| side.index < reader.index.max(writer.index)).max(start);
            let between = match reader.index < writer.index {
                true => &backwards[history.len() - end..history.len() - start],
                false => &forwards[start..end],
            };
            self.0.wire(
                &Pair { reader, writer, settings: pair.settings, declared: pair.declared, between },
                Reading::Whole,
            )
        });
    }
}

impl<F: Format> Format for Erased<F> {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        self.0.id()
    }

    fn rules(&self) -> Vec<&'static Rule> {
        self.0.rules()
    }

    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Schema> {
        let Parsed { schema, problems } = self.0.parse(source, settings);
        Parsed { schema: schema.map(|schema| Schema(Box::new(schema))), problems }
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        self.0.admission(typed(side), settings)
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        with_typed(pair, |pair| self.0.same(pair))
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        with_typed(pair, |pair| self.0.registry(pair))
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        with_typed(pair, |pair| self.0.wire(pair, reading))
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        with_typed(pair, |pair| self.0.findings(pair, reading))
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        with_typed(pair, |pair| self.0.example(pair, through))
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        with_typed(pair, |pair| self.0.remedies(pair, finding))
    }

    fn outline(&self, side: Side<Schema>, settings: &Settings) -> Vec<Field> {
        self.0.outline(typed(side), settings)
    }

    fn has_path(&self, schema: &Schema, settings: &Settings, path: &str) -> bool {
        self.0.has_path(schema.typed(), settings, path)
    }

    fn write(&self, writer: Side<Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        self.0.write(typed(writer), settings, payload)
    }

    fn read(&self, pair: &Pair<Schema>, message: &Message) -> Witness {
        with_typed(pair, |pair| self.0.read(pair, message))
    }

    fn migrations(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        with_typed(pair, |pair| self.0.migrations(pair, renamed))
    }

    fn variations(&self, side: Side<Schema>, settings: &Settings) -> Vec<Variation> {
        self.0.variations(typed(side), settings)
    }

    fn findings_in_words(&self, pair: &Pair<Schema>, reading: Reading) -> Option<Vec<Finding>> {
        with_typed(pair, |pair| self.0.findings_in_words(pair, reading))
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        self.0.scrutiny(edit, settings)
    }

    fn has_registry(&self) -> bool {
        self.0.has_registry()
    }

    fn is_registrable(&self, schema: &Schema) -> bool {
        self.0.is_registrable(schema.typed())
    }

    fn looks_between(&self) -> bool {
        self.0.looks_between()
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        self.0.notes(settings)
    }

    fn roots(&self, schema: &Schema) -> Vec<String> {
        self.0.roots(schema.typed())
    }

    fn services(&self, schema: &Schema) -> Vec<(String, ServiceRole)> {
        self.0.services(schema.typed())
    }

    fn conversions(&self, schema: &Schema) -> Vec<Conversion> {
        self.0.conversions(schema.typed())
    }

    fn records(&self, schema: &Schema, block: &[u8], count: usize) -> Vec<Value> {
        self.0.records(schema.typed(), block, count)
    }

    fn message_length(&self, schema: &Schema, bytes: &[u8]) -> Option<usize> {
        self.0.message_length(schema.typed(), bytes)
    }

    fn keep_only(&self, schemas: &[&Schema]) {
        self.0.keep_only(&schemas.iter().map(|schema| schema.typed()).collect::<Vec<_>>());
    }
}
