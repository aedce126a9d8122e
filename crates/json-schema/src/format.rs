//! JSON Schema as a format.

use std::collections::BTreeMap;

use skew_model::{
    Admission, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair, Parsed,
    Payload, Reading, Remedy, RemedyEdit, Role, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

use crate::{
    analysis::{self, messages},
    edits::{migration, variations},
    rules,
    schema::{ROOT, definitions, outline::outline, scrutiny::scrutiny},
    version::{Schema, graph, graphs, issues, ruling, stored},
};

/// JSON Schema, drafts 4 to 2020-12, written in JSON or YAML.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JsonSchema;

/// The user's own text, in JSON or YAML, with the changes that `json` has.
fn edited(side: Side<Schema>, file: u32, json: String) -> Option<String> {
    side.schema.rendition.text(side.source, file, json)
}

impl Format for JsonSchema {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        FormatId::JsonSchema
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::SCHEMAS.rules()
    }

    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Schema> {
        Schema::parse(source, settings)
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        let placed = |warning| side.schema.rendition.problem(side.source, warning);
        match stored(side, settings).admission(settings) {
            Admission::Refused(warnings) => Admission::Refused(warnings.into_iter().map(placed).collect()),
            other => other,
        }
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        stored(pair.reader, pair.settings).identity == stored(pair.writer, pair.settings).identity
    }

    fn registry(&self, pair: &Pair<Schema>) -> Result<bool, String> {
        ruling(pair).map(|refusals| refusals.is_empty())
    }

    fn wire(&self, pair: &Pair<Schema>, reading: Reading) -> Wire {
        analysis::wire(&graphs(pair), reading)
    }

    fn findings(&self, pair: &Pair<Schema>, reading: Reading) -> Vec<Finding> {
        let placed = |side: Side<Schema>, at: Option<_>| Some(side.schema.rendition.location(side.source, at?));
        let finding = |it: Finding| Finding {
            reader_at: placed(pair.reader, it.reader_at),
            writer_at: placed(pair.writer, it.writer_at),
            ..it
        };
        rules::findings(&graphs(pair), &issues(pair, reading)).into_iter().map(finding).collect()
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        messages::example_through(&graphs(pair), through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        let edit = |it: RemedyEdit| {
            let side = if it.role == Role::Reader { pair.reader } else { pair.writer };
            Some(RemedyEdit { text: edited(side, it.file, it.text)?, ..it })
        };
        let remedy = |it: Remedy| Some(Remedy { edits: it.edits.into_iter().map(edit).collect::<Option<_>>()?, ..it });
        rules::remedies(&graphs(pair), finding, issues(pair, Reading::Whole)).into_iter().filter_map(remedy).collect()
    }

    fn outline(&self, side: Side<Schema>, _: &Settings) -> Vec<Field> {
        let Side { schema, source, .. } = graph(side);
        let fields = outline(schema, source).into_iter().chain(definitions::unreached(schema, source));
        fields.map(|field| Field { span: side.schema.rendition.span(field.span), ..field }).collect()
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        scrutiny(edit, settings)
    }

    fn roots(&self, schema: &Schema) -> Vec<String> {
        schema.loaded.roots.clone()
    }

    fn has_path(&self, schema: &Schema, _: &Settings, path: &str) -> bool {
        schema.loaded.graph.find(ROOT, path).is_some()
    }

    fn write(&self, writer: Side<Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        messages::write(&writer.schema.loaded.graph, settings, payload)
    }

    fn read(&self, pair: &Pair<Schema>, message: &Message) -> Witness {
        messages::read(&graphs(pair), message)
    }

    fn migrations(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        let texts = |texts: BTreeMap<u32, String>| -> Option<Vec<_>> {
            texts.into_iter().map(|(file, json)| Some((file, edited(pair.reader, file, json)?))).collect()
        };
        let draft = |it: MigrationDraft| Some(MigrationDraft::new(texts(it.expand)?, texts(it.contract)?, it.moved));
        migration::migrations(&graphs(pair), renamed).into_iter().filter_map(draft).collect()
    }

    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        let main_text = |mut texts: BTreeMap<u32, String>| {
            let main = texts.remove(&0).unwrap_or_else(|| pair.reader.source.main().into());
            texts.is_empty().then_some(main)
        };
        let narrowed = |it: MigrationDraft| {
            Some(ExpandContract { expand: main_text(it.expand)?, contract: main_text(it.contract)?, moved: it.moved })
        };
        self.migrations(pair, renamed).into_iter().filter_map(narrowed).collect()
    }

    fn variations(&self, side: Side<Schema>, _: &Settings) -> Vec<Variation> {
        let variation = |it: Variation| Some(Variation { text: edited(side, 0, it.text)?, ..it });
        variations::variations(graph(side)).into_iter().filter_map(variation).collect()
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let senders = match settings.undeclared_properties {
            true => "Producers may send properties that their schema does not declare, wherever an object is open.",
            false => {
                "Skew assumes that producers send only the properties that their schema declares. An open object that \
                 declares none may hold anything."
            }
        };
        let format = match settings.enforce_format {
            true => "Skew enforces `format`: a string that doesn't match it is rejected.",
            false => "Skew doesn't enforce `format`, although some validators do.",
        };
        let tolerant = "Consumers ignore unknown properties, even where their schema is closed.";
        [senders, format].into_iter().chain(settings.tolerant.then_some(tolerant)).map(Into::into).collect()
    }
}
