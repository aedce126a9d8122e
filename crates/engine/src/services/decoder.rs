//! The review as some consumers see it: through their library, or through a reader schema of their own.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use skew_model::{Client, Pair, Service, Version, Wire, text::code};

use super::{Fleet, Member};
use crate::{
    Engine,
    erased::Schema,
    lineage::{Lineage, ProvenRenames, lies_within},
};

/// Consumers that decode alike share one, and with it their answers.
#[derive(Default)]
pub(super) struct Decoder {
    library: Library,
    /// `None` where the review's own engine serves.
    engine: Option<Engine>,
    /// Where a consumer's own schema stands in `engine`: just after the version that it runs.
    own: Option<usize>,
    pub needs: Vec<Need>,
    need_at: FxHashMap<(String, usize, Dependence), usize>,
    renames: ProvenRenames,
    pub strict: RefCell<FxHashMap<(usize, usize), Wire>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Library {
    client: Option<Client>,
    tolerant: bool,
}

/// A field that a consumer depends on. Its versions are numbered as in the decoder's engine.
pub(super) struct Need {
    /// As the consumer spells it.
    pub path: String,
    pub dependence: Dependence,
    lineage: Lineage,
    /// Its names on each version, oldest first. A version in the middle of a migration has two.
    names: Vec<OnceCell<Vec<String>>>,
    /// The versions in which its meaning changed.
    pub meaning_changes: Vec<usize>,
    /// By reader, writer and the position of the reader's name for it.
    pub wires: RefCell<FxHashMap<(usize, usize, usize), Wire>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dependence {
    Listed,
    /// It lies inside a listed field. A consumer that moves to a version without it loses nothing.
    Part,
    /// The consumer lists nothing, and this field moves to a new name. Its value must survive the move.
    Presumed,
    /// The consumer lists nothing and has no reader schema, so its code may or may not use this field of its version.
    Possible,
}

/// A decoder with its engine.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub engine: &'a Engine,
    pub decoder: &'a Decoder,
}

impl Need {
    pub fn names_on(&self, engine: &Engine, version: usize) -> &[String] {
        self.names[version].get_or_init(|| self.lineage.names_on(engine, version).map(Into::into).collect())
    }
}

impl View<'_> {
    /// The index in `engine` of the schema that a consumer on the review's `version` reads with.
    pub fn reader(self, version: usize) -> usize {
        self.decoder.own.unwrap_or(version)
    }

    pub fn writer(self, version: usize) -> usize {
        version + usize::from(self.decoder.own.is_some_and(|own| version >= own))
    }

    pub fn has_own_schema(self) -> bool {
        self.decoder.own.is_some()
    }
}

impl Fleet<'_> {
    pub(super) fn view(&self, decoder: usize) -> View<'_> {
        let decoder = &self.decoders[decoder];
        View { engine: decoder.engine.as_ref().unwrap_or(self.engine), decoder }
    }

    /// An engine for each other library that listed consumers decode with.
    pub fn other_libraries(&self) -> impl Iterator<Item = &Engine> {
        self.decoders.iter().filter(|it| it.own.is_none()).filter_map(|it| it.engine.as_ref())
    }

    /// Asks about the schemas that `consumer`, where it runs today, decodes `writer`'s data with.
    pub fn with_consumer_pair<T>(
        &self,
        consumer: &Member,
        writer: usize,
        ask: impl FnOnce(&Pair<Schema>) -> T,
    ) -> Option<T> {
        let profile = consumer.profile.as_ref()?;
        let view = self.view(profile.decoder);
        let reader = if profile.uses_writer_schema { view.writer(writer) } else { view.reader(consumer.runs) };
        view.engine.with_pair(reader, view.writer(writer), ask)
    }

    pub(super) fn default_decoder(&mut self) -> usize {
        self.shared_decoder(Library { client: self.engine.settings().client, tolerant: false })
    }

    pub(super) fn decoder_for(&mut self, service: &Service, runs: usize) -> Result<usize, String> {
        let (name, format) = (code(&service.name), self.engine.format.id());
        if let Some(client) = service.client.filter(|client| client.format() != format) {
            let (client, format) = (code(client), format.label());
            return Err(format!("The client of {name} is {client}, which doesn't read {format}. Choose another."));
        }
        let library = Library { client: service.client.or(self.engine.settings().client), tolerant: service.tolerant };
        let Some(text) = &service.schema else { return Ok(self.shared_decoder(library)) };
        if service.uses_writer_schema {
            return Err(format!("{name} has both a `schema` of its own and `uses_writer_schema`. Remove one."));
        }
        let mut review = self.engine.review_with_names();
        let files = review.versions[runs].files.clone();
        let own = Version {
            name: Some(format!("{} (own schema)", service.name)),
            files,
            deleted: true,
            ..Version::new(text)
        };
        review.versions.insert(runs + 1, own);
        let engine = self.engine.variant(review).with_reader(library.client, library.tolerant);
        if engine.side(runs + 1).is_none() {
            let own_problems = engine.parsed.get(runs + 1).into_iter().flat_map(|it| &it.problems);
            let error = engine.refusal.iter().chain(own_problems).find(|it| it.is_error());
            let line = error.and_then(|it| it.line).map(|line| format!(" at line {line}")).unwrap_or_default();
            return Err(format!("The schema of {name} doesn't parse{line}. {}", error.map_or("", |it| &it.message)));
        }
        self.decoders.push(Decoder { library, engine: Some(engine), own: Some(runs + 1), ..Decoder::default() });
        Ok(self.decoders.len() - 1)
    }

    fn shared_decoder(&mut self, library: Library) -> usize {
        self.decoders.iter().position(|it| it.library == library && it.own.is_none()).unwrap_or_else(|| {
            let is_default = library.client == self.engine.settings().client && !library.tolerant;
            let engine = (!is_default).then(|| self.engine.with_reader(library.client, library.tolerant));
            self.decoders.push(Decoder { library, engine, ..Decoder::default() });
            self.decoders.len() - 1
        })
    }

    /// The index among the decoder's needs of the field that its version `reader` calls `path`.
    pub(super) fn need(&mut self, decoder: usize, path: &str, reader: usize, dependence: Dependence) -> usize {
        let Decoder { engine, needs, need_at, renames, .. } = &mut self.decoders[decoder];
        let engine = engine.as_ref().unwrap_or(self.engine);
        *need_at.entry((path.into(), reader, dependence)).or_insert_with(|| {
            let lineage = engine.proven_lineage(path, reader, renames);
            let changes_meaning = |&version: &usize| {
                let touches = |changed: &String| {
                    let is_touched = |name: &&str| lies_within(name, changed) || lies_within(changed, name);
                    // A new field beside the old one is how a new meaning is meant to arrive.
                    let is_old_kept = || lineage.names_on(engine, version).next().is_some_and(|old| !is_touched(&old));
                    lineage.paths().any(|name| is_touched(&name))
                        && !(lineage.names_on(engine, version).count() > 1 && is_old_kept())
                };
                matches!(dependence, Dependence::Listed | Dependence::Part)
                    && engine.review.versions[version].meaning_changed.iter().any(touches)
            };
            let meaning_changes = (0..engine.len()).filter(changes_meaning).collect();
            let (names, wires) = (vec![OnceCell::new(); engine.len()], RefCell::default());
            needs.push(Need { path: path.into(), dependence, lineage, names, meaning_changes, wires });
            needs.len() - 1
        })
    }
}
