//! The loaded review, and what carries over from one edit to the next.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use skew_model::{
    Admission, Field, Finding, Format, Pair, Problem, Registry, Review, Rule, Settings, Side, Source, Version, limits,
};

use crate::{
    cells::Cell,
    erased::{AnyFormat, Erased, Schema},
    lineage::Renaming,
    pair_report::Proof,
    registration::Registration,
    rules,
};

/// Answers questions about one review at a time. Loading an edited review reparses only the versions that changed,
/// and recomputes only their rows and columns.
pub struct Engine {
    pub(crate) format: Rc<dyn AnyFormat>,
    pub(crate) review: Review,
    pub(crate) names: Vec<String>,
    /// Why the review as a whole cannot be used. Then no version is parsed.
    pub(crate) refusal: Option<Problem>,
    pub(crate) parsed: Vec<Rc<ParsedVersion>>,
    /// Row by row: `reader * versions + writer`.
    pub(crate) cells: Vec<Cell>,
    pub(crate) findings: RefCell<FindingsByPair>,
    /// Under each registry.
    pub(crate) registrations: [OnceCell<Vec<Registration>>; 2],
    /// The versions that declare a rename, oldest first.
    pub(crate) renaming: Vec<Renaming>,
    /// The review's settings under each registry.
    settings: [Settings; 2],
}

type FindingsByPair = FxHashMap<(usize, usize, Proof), Rc<[Finding]>>;

pub(crate) struct ParsedVersion {
    pub source: Source,
    pub schema: Option<Schema>,
    pub problems: Vec<Problem>,
    admission: [OnceCell<Admission>; 2],
    outline: OnceCell<Vec<Field>>,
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
        Engine {
            format,
            names: (0..review.versions.len()).map(|index| review.name_of(index)).collect(),
            refusal: limits::exceeded_by(&review).or_else(|| review.versions.is_empty().then(empty)),
            parsed: Vec::new(),
            cells: Vec::new(),
            findings: RefCell::default(),
            registrations: Default::default(),
            renaming: review.versions.iter().enumerate().filter_map(Renaming::of).collect(),
            settings: [Registry::Confluent, Registry::Karapace]
                .map(|registry| Settings { registry, ..review.settings() }),
            review,
        }
    }

    /// An engine for another review, which starts with all that this one knows. Fixes and migrations are tried on one.
    pub(crate) fn variant(&self, review: Review) -> Engine {
        let mut next = Engine::holding(Rc::clone(&self.format), review);
        if next.refusal.is_some() {
            return next;
        }
        let reusable = self.settings == next.settings;
        let origins: Vec<Option<usize>> = (next.review.versions.iter().enumerate())
            .map(|(index, version)| reusable.then(|| self.position_of(version, index)).flatten())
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
            is_same_text(&known.text, &version.text) && known.files == version.files
        })
    }

    fn parse(&self, version: &Version) -> Rc<ParsedVersion> {
        let source = Source::new(&version.text, &version.files);
        let skew_model::Parsed { schema, problems } = self.format.parse(&source, self.settings());
        Rc::new(ParsedVersion { source, schema, problems, admission: Default::default(), outline: OnceCell::new() })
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

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings[self.review.registry as usize]
    }

    pub(crate) fn side(&self, index: usize) -> Option<Side<'_, Schema>> {
        let parsed = self.parsed.get(index)?;
        Some(Side { index, name: &self.names[index], source: &parsed.source, schema: parsed.schema.as_ref()? })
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

    pub(crate) fn has_path(&self, index: usize, path: &str) -> bool {
        self.side(index).is_some_and(|side| self.format.has_path(side.schema, self.settings(), path))
    }
}

/// `==`, eight bytes at a time. WebAssembly's own goes byte by byte, and each edit compares the whole history.
fn is_same_text(one: &str, other: &str) -> bool {
    let ((ours, our_tail), (theirs, their_tail)) = (one.as_bytes().as_chunks(), other.as_bytes().as_chunks());
    if ours.len() != theirs.len() || our_tail != their_tail {
        return false;
    }
    let mut at = 0;
    while at < ours.len() && u64::from_ne_bytes(ours[at]) == u64::from_ne_bytes(theirs[at]) {
        at += 1;
    }
    at == ours.len()
}

#[cfg(test)]
mod tests {
    use super::is_same_text;

    #[test]
    fn texts_that_differ_anywhere_are_not_the_same() {
        for length in 0..20 {
            let text = "a".repeat(length);
            assert!(is_same_text(&text, &text.clone()) && !is_same_text(&text, &"a".repeat(length + 8)));
            for at in 0..length {
                assert!(!is_same_text(&text, &format!("{}b{}", &text[..at], &text[at + 1..])));
            }
        }
    }
}
