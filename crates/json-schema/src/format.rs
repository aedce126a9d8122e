//! JSON Schema as a format.

use std::{cell::OnceCell, collections::BTreeMap, rc::Rc};

use rustc_hash::FxHashMap;
use skew_model::{
    Admission, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, MigrationDraft, Misfit, Pair, Parsed,
    Payload, Problem, Reading, Registry, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

use crate::{
    analysis::{self, Graphs, Issue, messages},
    base::graph::Id,
    edits::{migration, variations},
    registry::{self, Ruling, Stored},
    rules,
    schema::{
        Dialect, Graph, ROOT, definitions,
        outline::outline,
        parse::{Loaded, parse},
        scrutiny::scrutiny,
    },
};

/// JSON Schema, drafts 4 to 2020-12.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JsonSchema;

pub struct Schema {
    loaded: Rc<Loaded>,
    /// In the order of [`Registry::ALL`].
    stored: [OnceCell<Stored>; Registry::ALL.len()],
}

fn graph<'a>(side: Side<'a, Schema>) -> Side<'a, Graph> {
    Side { index: side.index, name: side.name, source: side.source, schema: &side.schema.loaded.graph }
}

fn graphs<'a>(pair: &Pair<'a, Schema>) -> Graphs<'a> {
    let mut reader = graph(pair.reader);
    if pair.settings.tolerant {
        reader.schema = reader.schema.tolerant();
    }
    Pair { declared: pair.declared, ..Pair::new(reader, graph(pair.writer), pair.settings) }
}

fn stored<'a>(side: Side<'a, Schema>, settings: &Settings) -> &'a Stored {
    side.schema.stored[settings.registry as usize]
        .get_or_init(|| Stored::new(side.source, &side.schema.loaded, settings))
}

fn ruling(pair: &Pair<Schema>) -> Ruling {
    registry::ruling([pair.writer, pair.reader].map(|side| (stored(side, pair.settings), side.source)), pair.settings)
}

/// Finds Skew's own node for one of the registry's by its place in the text.
fn own_node(side: Side<Schema>, settings: &Settings) -> impl Fn(Id) -> Id {
    let own: FxHashMap<_, _> = side.schema.loaded.graph.nodes.iter().map(|node| node.span).zip(0..).collect();
    let theirs = stored(side, settings).loaded.as_deref();
    move |id| theirs.and_then(|it| own.get(&it.graph[id].span).copied()).unwrap_or(ROOT)
}

fn issues(pair: &Pair<Schema>, reading: Reading) -> Vec<Issue> {
    let graphs = graphs(pair);
    let issues = analysis::issues(&graphs, reading);
    let mut refusals = if reading == Reading::Whole { ruling(pair).unwrap_or_default() } else { Vec::new() };
    if refusals.is_empty() {
        return issues;
    }
    let [written, read] = [pair.writer, pair.reader].map(|side| own_node(side, pair.settings));
    refusals.iter_mut().for_each(|it| (it.writer, it.reader) = (written(it.writer), read(it.reader)));
    analysis::with_refusals(&graphs, issues, refusals)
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
        let read = |dialect| parse(source, dialect, settings.message.as_deref());
        let mut outcome = read(Dialect::INTENDED);
        if outcome.loaded.is_none() {
            // The mistake may lie in a keyword that registries ignore.
            outcome = read(Dialect::DECLARED);
        }
        if let Some(graph) = outcome.loaded.as_ref().map(|it| &it.graph).filter(|it| analysis::accepts_nothing(it)) {
            let message = "This schema rejects every message, because its keywords contradict each other. For example, \
                           a closed object may require a property that it doesn't list.";
            outcome.problems.push(Problem::warning(message).at(source, graph[ROOT].span));
        } else if let Some(graph) = outcome.loaded.as_ref().map(|it| &it.graph)
            && let Some(id) = analysis::impossible_part(graph)
        {
            let message = "No value fits here, because these keywords contradict each other.";
            outcome.problems.push(Problem::warning(message).at(source, graph[id].place()));
        }
        let schema = outcome.loaded.map(|loaded| Schema { loaded: loaded.into(), stored: Default::default() });
        Parsed { schema, problems: outcome.problems }
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        stored(side, settings).admission(settings)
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
        rules::findings(&graphs(pair), &issues(pair, reading))
    }

    fn example(&self, pair: &Pair<Schema>, through: Option<&str>) -> Option<Witness> {
        messages::example_through(&graphs(pair), through)
    }

    fn remedies(&self, pair: &Pair<Schema>, finding: &Finding) -> Vec<Remedy> {
        rules::remedies(&graphs(pair), finding, issues(pair, Reading::Whole))
    }

    fn outline(&self, side: Side<Schema>, _: &Settings) -> Vec<Field> {
        let graph = &side.schema.loaded.graph;
        [outline(graph, side.source), definitions::unreached(graph, side.source)].concat()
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
        migration::migrations(&graphs(pair), renamed)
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
        variations::variations(graph(side))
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
