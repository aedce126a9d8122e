//! JSON Schema as a format.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use skew_model::{
    Admission, ExpandContract, Field, Finding, Format, FormatId, Message, Misfit, Pair, Parsed, Payload, Reading,
    Registry, Remedy, Rule, Settings, Side, Source, Variation, Wire, Witness,
};

use crate::{
    analysis::{self, Graphs, Issue, messages},
    base::{
        graph::{Print, print},
        values::key,
    },
    edits::{self, migration, remedies, variations},
    registry::{Ruling, confluent, karapace},
    rules,
    schema::{
        Graph, ROOT,
        outline::outline,
        parse::{Dialect, Loaded, parse},
    },
};

/// JSON Schema, drafts 4 to 2020-12.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JsonSchema;

pub struct Schema {
    loaded: Loaded,
    for_karapace: OnceCell<karapace::Reading>,
    /// What each registry tells schemas apart by.
    identities: [OnceCell<Print>; 2],
}

fn graph<'a>(side: Side<'a, Schema>) -> Side<'a, Graph> {
    Side { index: side.index, name: side.name, source: side.source, schema: &side.schema.loaded.graph }
}

fn graphs<'a>(pair: &Pair<'a, Schema>) -> Graphs<'a> {
    Pair { declared: pair.declared, ..Pair::new(graph(pair.reader), graph(pair.writer), pair.settings) }
}

fn for_karapace<'a>(side: Side<'a, Schema>) -> &'a karapace::Reading {
    side.schema.for_karapace.get_or_init(|| karapace::Reading::of(side.source))
}

/// Both ignore white space. Only Karapace sorts the keys.
fn identity(side: Side<Schema>, registry: Registry) -> Print {
    *side.schema.identities[registry as usize].get_or_init(|| {
        let value = skew_json_text::parse(side.source.main(), 0).map(|it| it.root.to_value()).unwrap_or_default();
        let text = if registry == Registry::Karapace { key(&value) } else { value.to_string() };
        print(&(text, side.source.others().collect::<Vec<_>>()))
    })
}

fn ruling(pair: &Pair<Schema>) -> Ruling {
    let (writer, reader) = (&pair.writer.schema.loaded, &pair.reader.schema.loaded);
    match pair.settings.registry {
        Registry::Confluent => {
            confluent::rule(writer, reader, [pair.writer.source, pair.reader.source], pair.settings.policy)
        }
        Registry::Karapace => karapace::rule(for_karapace(pair.writer), for_karapace(pair.reader)),
    }
}

fn issues(pair: &Pair<Schema>, reading: Reading) -> Vec<Issue> {
    let graphs = graphs(pair);
    let issues = analysis::issues(&graphs, reading);
    let mut refusals = if reading == Reading::Whole { ruling(pair).unwrap_or_default() } else { Vec::new() };
    if pair.settings.registry == Registry::Karapace && !refusals.is_empty() {
        // Karapace's nodes are its own, and are known here by their places.
        let [written, read] = [pair.writer, pair.reader].map(|side| {
            let own: FxHashMap<_, _> = side.schema.loaded.graph.nodes.iter().map(|node| node.span).zip(0..).collect();
            move |id| for_karapace(side).span(id).and_then(|span| own.get(&span).copied()).unwrap_or(ROOT)
        });
        refusals.iter_mut().for_each(|it| (it.writer, it.reader) = (written(it.writer), read(it.reader)));
    }
    analysis::with_refusals(&graphs, issues, refusals)
}

impl Format for JsonSchema {
    type Schema = Schema;

    fn id(&self) -> FormatId {
        FormatId::JsonSchema
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::all()
    }

    fn parse(&self, source: &Source, _: &Settings) -> Parsed<Schema> {
        let (loaded, problems) = parse(source, Dialect::Declared);
        let schema =
            loaded.map(|loaded| Schema { loaded, for_karapace: OnceCell::new(), identities: Default::default() });
        Parsed { schema, problems }
    }

    fn admission(&self, side: Side<Schema>, settings: &Settings) -> Admission {
        match settings.registry {
            Registry::Confluent if settings.strict_parse && !side.schema.loaded.leniencies.is_empty() => {
                Admission::Refused(Vec::new())
            }
            Registry::Confluent => Admission::Admitted,
            Registry::Karapace => {
                for_karapace(side).objection().map_or(Admission::Admitted, |it| Admission::Refused(vec![it]))
            }
        }
    }

    fn same(&self, pair: &Pair<Schema>) -> bool {
        identity(pair.reader, pair.settings.registry) == identity(pair.writer, pair.settings.registry)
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
        let graphs = graphs(pair);
        remedies::remedies(&graphs, &edits::issues_behind(&graphs, finding, issues(pair, Reading::Whole)))
    }

    fn outline(&self, side: Side<Schema>, _: &Settings) -> Vec<Field> {
        outline(&side.schema.loaded.graph, side.source)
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

    fn expand_contract(&self, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        migration::expand_contract(&graphs(pair), renamed)
    }

    fn variations(&self, side: Side<Schema>, _: &Settings) -> Vec<Variation> {
        variations::variations(graph(side))
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let senders = match settings.undeclared_properties {
            true => "Producers may send properties that their schema does not declare, wherever an object is open.",
            false => {
                "Producers are taken to send only the properties that their schema declares, even where an object is open."
            }
        };
        let format = match settings.enforce_format {
            true => "`format` is enforced: a string that misses it is rejected.",
            false => "`format` is not enforced. Some validators do enforce it.",
        };
        vec![senders.into(), format.into()]
    }
}
