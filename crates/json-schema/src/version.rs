//! One parsed version: Skew's own reading of it, each registry's, and the issues between two.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::FxHashMap;
use skew_json_text::yaml::Rendition;
use skew_model::{Pair, Parsed, Problem, Reading, Registry, Settings, Side, Source};

use crate::{
    analysis::{self, Graphs, Issue},
    base::graph::Id,
    registry::{self, Ruling, Stored},
    schema::{
        Dialect, Graph, ROOT,
        parse::{Loaded, parse},
    },
};

pub struct Schema {
    /// The texts as JSON, which is what every span in `loaded` and `stored` points into.
    pub(crate) rendition: Rendition,
    pub(crate) loaded: Rc<Loaded>,
    /// In the order of [`Registry::ALL`].
    stored: [OnceCell<Stored>; Registry::ALL.len()],
}

impl Schema {
    pub(crate) fn parse(original: &Source, settings: &Settings) -> Parsed<Schema> {
        let rendition = Rendition::of(original);
        let source = rendition.source(original);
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
        }
        let problems = outcome.problems.into_iter().map(|problem| rendition.problem(original, problem)).collect();
        let schema = outcome.loaded.map(|it| Schema { rendition, loaded: it.into(), stored: Default::default() });
        Parsed { schema, problems }
    }
}

pub fn graph<'a>(side: Side<'a, Schema>) -> Side<'a, Graph> {
    let source = side.schema.rendition.source(side.source);
    Side { index: side.index, name: side.name, source, schema: &side.schema.loaded.graph }
}

pub fn graphs<'a>(pair: &Pair<'a, Schema>) -> Graphs<'a> {
    let mut reader = graph(pair.reader);
    if pair.settings.tolerant {
        reader.schema = reader.schema.tolerant();
    }
    Pair { declared: pair.declared, ..Pair::new(reader, graph(pair.writer), pair.settings) }
}

pub fn stored<'a>(side: Side<'a, Schema>, settings: &Settings) -> &'a Stored {
    side.schema.stored[settings.registry as usize]
        .get_or_init(|| Stored::new(graph(side).source, &side.schema.loaded, settings))
}

pub fn ruling(pair: &Pair<Schema>) -> Ruling {
    registry::ruling(
        [pair.writer, pair.reader].map(|side| (stored(side, pair.settings), graph(side).source)),
        pair.settings,
    )
}

/// Finds Skew's own node for one of the registry's by its place in the text.
fn own_node(side: Side<Schema>, settings: &Settings) -> impl Fn(Id) -> Id {
    let own: FxHashMap<_, _> = side.schema.loaded.graph.nodes.iter().map(|node| node.span).zip(0..).collect();
    let theirs = stored(side, settings).loaded.as_deref();
    move |id| theirs.and_then(|it| own.get(&it.graph[id].span).copied()).unwrap_or(ROOT)
}

pub fn issues(pair: &Pair<Schema>, reading: Reading) -> Vec<Issue> {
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
