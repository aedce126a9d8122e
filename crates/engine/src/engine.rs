//! The loaded review, and what carries over from one edit to the next.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use skew_model::{
    Admission, Assessment, Cleanup, Client, Field, Finding, Format, Pair, Problem, Registry, Review, Rule, Settings,
    Side, Source, Version, limits, text::code,
};

use crate::{
    cells::Cell,
    changes::{ConsumerHarm, JudgedChange},
    erased::{AnyFormat, Erased, Schema},
    lineage::{LostRename, Renaming},
    migration::Offer,
    pair_report::Proof,
    registration::Registration,
    rollout::Outlook,
    rules,
};

/// Answers questions about one review at a time. Loading an edited review reparses only the versions that changed,
/// and recomputes only their rows and columns.
pub struct Engine {
    pub(crate) format: Rc<dyn AnyFormat>,
    pub(crate) review: Review,
    pub(crate) names: Vec<String>,
    /// The versions' names as sentences have them.
    pub(crate) labels: Vec<String>,
    /// Why the review as a whole cannot be used. Then no version is parsed.
    pub(crate) refusal: Option<Problem>,
    pub(crate) parsed: Vec<Rc<ParsedVersion>>,
    /// Row by row: `reader * versions + writer`.
    pub(crate) cells: Vec<Cell>,
    pub(crate) findings: RefCell<FindingsByPair>,
    pub(crate) changes: RefCell<ChangesByTransition>,
    pub(crate) assessment: OnceCell<Assessment>,
    /// See [`Engine::as_planned`].
    pub(crate) without_guesses: OnceCell<Option<Box<Engine>>>,
    pub(crate) consumer_harms: OnceCell<Vec<ConsumerHarm>>,
    pub(crate) outlook: OnceCell<Outlook>,
    pub(crate) migration: OnceCell<Option<Box<Offer>>>,
    pub(crate) registrations: PerRegistry<OnceCell<Vec<Registration>>>,
    /// The versions that declare a rename, oldest first.
    pub(crate) renaming: Vec<Renaming>,
    pub(crate) lost_renames: RefCell<LostRenamesByPair>,
    settings: PerRegistry<Settings>,
}

/// Indexed by `registry as usize`.
pub(crate) type PerRegistry<T> = [T; Registry::ALL.len()];

type ChangesByTransition = FxHashMap<(usize, usize), Rc<[JudgedChange]>>;
type LostRenamesByPair = FxHashMap<(usize, usize), Rc<[LostRename]>>;
type FindingsByPair = FxHashMap<(usize, usize, Proof), Rc<[Finding]>>;

pub(crate) struct ParsedVersion {
    pub source: Source,
    pub schema: Option<Schema>,
    pub problems: Vec<Problem>,
    admission: PerRegistry<OnceCell<Admission>>,
    outline: OnceCell<Vec<Field>>,
    entries_by_path: OnceCell<FxHashMap<String, Vec<usize>>>,
}

impl Engine {
    pub fn new(format: impl Format + 'static) -> Self {
        Engine::holding(Rc::new(Erased(format)), Review::new(Vec::new()))
    }

    pub fn load(&mut self, review: Review) {
        *self = self.variant(review);
        self.format.keep_only(&self.parsed.iter().filter_map(|it| it.schema.as_ref()).collect::<Vec<_>>());
    }

    pub fn review(&self) -> &Review {
        &self.review
    }

    /// The format's rules, and then the engine's own.
    pub fn rules(&self) -> Vec<&'static Rule> {
        [self.format.rules(), rules::ALL.to_vec()].concat()
    }

    fn holding(format: Rc<dyn AnyFormat>, review: Review) -> Self {
        let empty = || Problem::error("There are no versions to check.");
        let names: Vec<String> = (0..review.versions.len()).map(|index| review.name_of(index)).collect();
        Engine {
            format,
            labels: names.iter().map(|name| label(name)).collect(),
            names,
            changes: RefCell::default(),
            assessment: OnceCell::new(),
            without_guesses: OnceCell::new(),
            consumer_harms: OnceCell::new(),
            outlook: OnceCell::new(),
            migration: OnceCell::new(),
            refusal: limits::exceeded_by(&review).or_else(|| review.versions.is_empty().then(empty)),
            parsed: Vec::new(),
            cells: Vec::new(),
            findings: RefCell::default(),
            lost_renames: RefCell::default(),
            registrations: Default::default(),
            renaming: review.versions.iter().enumerate().filter_map(Renaming::of).collect(),
            settings: std::array::from_fn(|at| Settings { registry: Registry::ALL[at], ..review.settings() }),
            review,
        }
    }

    /// An engine for another review, which starts with all that this one knows. Fixes and migrations are tried on one.
    pub(crate) fn variant(&self, review: Review) -> Engine {
        self.successor(review, self.settings().tolerant)
    }

    /// The same versions as another consumer reads them: with this library, and perhaps ignoring unknown properties.
    pub(crate) fn with_reader(&self, client: Option<Client>, tolerant: bool) -> Engine {
        self.successor(Review { client, ..self.review.clone() }, tolerant)
    }

    fn successor(&self, review: Review, tolerant: bool) -> Engine {
        let mut next = Engine::holding(Rc::clone(&self.format), review);
        next.settings.iter_mut().for_each(|settings| settings.tolerant = tolerant);
        if next.refusal.is_some() {
            return next;
        }
        let (ours, theirs) = (&self.settings[0], &next.settings[0]);
        let parses_alike = *ours == Settings { client: ours.client, tolerant: ours.tolerant, ..theirs.clone() };
        let origins: Vec<Option<usize>> = (next.review.versions.iter().enumerate())
            .map(|(index, version)| parses_alike.then(|| self.position_of(version, index)).flatten())
            .collect();
        next.parsed = (origins.iter().zip(&next.review.versions))
            .map(|(origin, version)| origin.map_or_else(|| next.parse(version), |old| Rc::clone(&self.parsed[old])))
            .collect();
        next.cells = self.cells_for(&next, &origins);
        next
    }

    fn position_of(&self, version: &Version, likely: usize) -> Option<usize> {
        let mut candidates = [likely].into_iter().filter(|&index| index < self.len()).chain(0..self.len());
        candidates.find(|&index| {
            let known = &self.review.versions[index];
            known.text == version.text && known.files == version.files
        })
    }

    fn parse(&self, version: &Version) -> Rc<ParsedVersion> {
        let source = Source::new(&version.text, &version.files);
        let skew_model::Parsed { schema, problems } = self.format.parse(&source, self.settings());
        let (admission, outline, entries_by_path) = Default::default();
        Rc::new(ParsedVersion { source, schema, problems, admission, outline, entries_by_path })
    }

    pub(crate) fn len(&self) -> usize {
        self.parsed.len()
    }

    pub(crate) fn live(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..self.len()).filter(|&index| !self.review.versions[index].deleted)
    }

    pub(crate) fn newest(&self) -> Option<usize> {
        self.live().next_back()
    }

    pub(crate) fn previous(&self, version: usize) -> Option<usize> {
        self.live().rfind(|&index| index < version)
    }

    /// What was there before: the previous live version or, failing that, a soft-deleted one, whose data still exists.
    pub(crate) fn predecessor(&self, version: usize) -> Option<usize> {
        self.previous(version).or(version.checked_sub(1))
    }

    /// Whether the topic may still hold messages written with this version.
    pub(crate) fn may_be_on_topic(&self, version: usize) -> bool {
        let review = &self.review;
        let kept_for = review.retention_days.map(|days| days.saturating_add(review.segment_days));
        let age = review.versions[version].last_written_days_ago;
        review.cleanup == Cleanup::Compact || age.zip(kept_for).is_none_or(|(age, kept_for)| age < kept_for)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings[self.review.registry as usize]
    }

    pub(crate) fn side(&self, index: usize) -> Option<Side<'_, Schema>> {
        let parsed = self.parsed.get(index)?;
        Some(Side { index, name: &self.labels[index], source: &parsed.source, schema: parsed.schema.as_ref()? })
    }

    /// The two versions alone, as a registry sees them. `None` if either does not parse.
    pub(crate) fn bare_pair(&self, reader: usize, writer: usize, registry: Registry) -> Option<Pair<'_, Schema>> {
        Some(Pair::new(self.side(reader)?, self.side(writer)?, &self.settings[registry as usize]))
    }

    /// Asks about the two versions with what lies between them. `None` if either does not parse.
    pub(crate) fn with_pair<T>(&self, reader: usize, writer: usize, ask: impl FnOnce(&Pair<Schema>) -> T) -> Option<T> {
        let bare = self.bare_pair(reader, writer, self.review.registry)?;
        let mut between = Vec::new();
        if self.format.looks_between() {
            between.extend((reader.min(writer) + 1..reader.max(writer)).filter_map(|index| self.side(index)));
        }
        if reader < writer {
            between.reverse();
        }
        Some(ask(&Pair { declared: &self.declared_between(reader, writer), between: &between, ..bare }))
    }

    pub(crate) fn admission(&self, index: usize, registry: Registry) -> Option<&Admission> {
        let (side, slot) = (self.side(index)?, registry as usize);
        Some(self.parsed[index].admission[slot].get_or_init(|| self.format.admission(side, &self.settings[slot])))
    }

    pub(crate) fn outline(&self, index: usize) -> &[Field] {
        let Some(side) = self.side(index) else { return &[] };
        self.parsed[index].outline.get_or_init(|| self.format.outline(side, self.settings()))
    }

    /// The positions in a version's outline of the entries at `path`. A union may hold several.
    pub(crate) fn entries_at(&self, index: usize, path: &str) -> &[usize] {
        let by_path = || {
            let mut by_path: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (position, field) in self.outline(index).iter().enumerate() {
                by_path.entry(field.path.clone()).or_default().push(position);
            }
            by_path
        };
        let entries = self.parsed.get(index).and_then(|it| it.entries_by_path.get_or_init(by_path).get(path));
        entries.map_or(&[], Vec::as_slice)
    }

    #[doc(hidden)]
    pub fn any_version_has(&self, path: &str) -> bool {
        (0..self.len()).any(|it| self.has_path(it, path))
    }

    pub(crate) fn has_path(&self, index: usize, path: &str) -> bool {
        self.side(index).is_some_and(|side| self.format.has_path(side.schema, self.settings(), path))
    }
}

/// A name like `v3` reads as a version in any sentence. Any other, such as `proposed`, has to be set as code.
fn label(name: &str) -> String {
    let is_numbered = name.strip_prefix('v').is_some_and(|number| number.parse::<u64>().is_ok());
    if is_numbered { name.into() } else { code(name) }
}
