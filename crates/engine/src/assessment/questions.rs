//! What needs a person's review, and the answers that settle it.

use skew_model::{Answer, Change, Declaration, ReasonKind, Review, Service, ServiceRole, Status, Wire, text::code};

use super::{Ground, Proposal};
use crate::{
    Engine,
    changes::{Doubt, HARMLESS, JudgedChange},
    lineage::lies_within,
};

/// "the change to `total`", or "this change" for the schema as a whole.
pub(super) fn the_change(change: &Change) -> String {
    if change.path.is_empty() { "this change".into() } else { format!("the change to {}", code(&change.path)) }
}

impl Engine {
    /// What an answer about `topic` is kept as. It lapses when the version is edited.
    fn answer_key(&self, version: usize, topic: &str) -> String {
        let version = &self.review.versions[version];
        let mut digest = crc32fast::Hasher::new();
        let texts = [&version.text].into_iter().chain(version.files.values());
        texts.flat_map(|text| text.split_whitespace()).for_each(|word| digest.update(word.as_bytes()));
        format!("{topic}@{:08x}", digest.finalize())
    }

    /// Whether the user has said that no consumer uses the field whose meaning `version` changes.
    pub(crate) fn is_meaning_unused(&self, version: usize, path: &str) -> bool {
        self.review.versions[version].reviewed.contains(&self.answer_key(version, &meaning_topic(path)))
    }

    /// The engine that plans are made with. They take a guessed rename as real, which is the cautious way, unless every
    /// consumer lists what it depends on and no guess touches that.
    pub(crate) fn as_planned(&self) -> &Engine {
        let without_guesses = || {
            let consumers = || self.review.services.iter().filter(|it| it.role == ServiceRole::Consumer);
            consumers().next().filter(|_| consumers().all(|it| !it.needs.is_empty()))?;
            let proposal = Proposal::of(self, self.newest()?);
            let is_needed = |path: &str| {
                consumers().flat_map(|it| &it.needs).any(|need| lies_within(need, path) || lies_within(path, need))
            };
            let is_moot = proposal.guessed_renames().all(|(from, to)| !is_needed(from) && !is_needed(to));
            proposal.with_guesses_denied().filter(|_| is_moot).map(|review| Box::new(self.variant(review)))
        };
        self.without_guesses.get_or_init(without_guesses).as_deref().unwrap_or(self)
    }
}

fn meaning_topic(path: &str) -> String {
    format!("meaning-of-{path}")
}

impl Proposal<'_> {
    /// As old and new paths.
    fn guessed_renames(&self) -> impl Iterator<Item = (&str, &str)> {
        self.changes.iter().filter_map(|it| match &it.doubt {
            Some(Doubt::GuessedRename { from }) => Some((from.as_str(), it.change.path.as_str())),
            _ => None,
        })
    }

    /// `None` if no rename is only guessed.
    pub(super) fn with_guesses_denied(&self) -> Option<Review> {
        self.guessed_renames().next()?;
        let mut review = self.engine.review.clone();
        for (from, _) in self.guessed_renames() {
            review.versions[self.new].declare(&Declaration::NotRenamed { from: from.into() });
        }
        Some(review)
    }

    /// The grounds that hold whoever the readers are.
    pub(super) fn questions(&self) -> Vec<Ground> {
        let ground = |JudgedChange { change, doubt, .. }: &JudgedChange| {
            let (kind, message, advice) = match doubt.as_ref()? {
                Doubt::GuessedRename { from } => (
                    ReasonKind::GuessedRename,
                    change.consequence.as_ref().unwrap_or(&change.message),
                    format!("Say whether {} was renamed to {}.", code(from), code(&change.path)),
                ),
                Doubt::Unjudged(reasons) => (
                    ReasonKind::Unjudged,
                    reasons,
                    format!("Check {} yourself: Skew can't tell whether it is safe.", the_change(change)),
                ),
            };
            Some(about(change, Ground::new(kind, Status::NeedsReview, message, advice)))
        };
        self.changes.iter().filter_map(ground).chain(self.changed_meanings()).collect()
    }

    /// The changes, not yet reviewed, that have this outcome when `reader` reads the other version's data.
    pub(super) fn open_changes(&self, reader: usize, wire: Wire) -> impl Iterator<Item = &JudgedChange> {
        let outcome = move |it: &Change| if reader == self.new { it.new_reads_old } else { it.old_reads_new };
        self.changes.iter().filter(move |it| !it.is_reviewed && outcome(&it.change) == wire)
    }

    /// A ground for each of [`Proposal::open_changes`].
    pub(super) fn open_grounds(&self, reader: usize, wire: Wire) -> Vec<Ground> {
        let writer = if reader == self.new { self.old } else { self.new };
        let ground = |JudgedChange { change, key, .. }: &JudgedChange| {
            let what = the_change(change);
            let (kind, advice) = match (wire, self.missing_file()) {
                (Wire::Lossy, _) => {
                    (ReasonKind::Lossy, format!("Decide whether you accept the loss that {what} causes."))
                }
                (_, Some(file)) => {
                    (ReasonKind::Unproven, format!("Add {}, so that Skew can check all of the schema.", code(file)))
                }
                _ => (ReasonKind::Unproven, format!("Check {what} yourself: Skew can't prove that it is safe.")),
            };
            let message = change.consequence.as_ref().unwrap_or(&change.message);
            let mut ground = Ground::new(kind, Status::NeedsReview, message, advice);
            if change.answers.is_empty() {
                // The change's own entry has no button for this, so the reason stands by itself.
                ground.reason.answers.push(Answer::new(HARMLESS, self.new, Declaration::Reviewed { key: key.clone() }));
            } else {
                ground = about(change, ground);
            }
            ground.shown_by(reader, writer)
        };
        self.open_changes(reader, wire).map(ground).collect()
    }

    /// An import that either version parses without.
    fn missing_file(&self) -> Option<&str> {
        let problems = [self.new, self.old].into_iter().flat_map(|it| &self.engine.parsed[it].problems);
        problems.filter_map(|it| it.missing_file.as_deref()).next()
    }

    /// `ground` with an answer of its own, unless that was given. The answer lapses when the newest version is edited.
    pub(super) fn unless_reviewed(&self, mut ground: Ground, topic: &str, label: &str) -> Option<Ground> {
        let key = self.engine.answer_key(self.new, topic);
        (!self.engine.review.versions[self.new].reviewed.contains(&key)).then(|| {
            ground.reason.answers.push(Answer::new(label, self.new, Declaration::Reviewed { key }));
            ground
        })
    }

    /// Where every consumer lists what it depends on, the plan already accounts for a new meaning.
    pub(super) fn changed_meanings(&self) -> Vec<Ground> {
        let review = &self.engine.review;
        let consumers: Vec<&Service> = review.services.iter().filter(|it| it.role == ServiceRole::Consumer).collect();
        if self.old == self.new || !consumers.is_empty() && consumers.iter().all(|it| !it.needs.is_empty()) {
            return Vec::new();
        }
        let ground = |path: &String| {
            let field = code(path);
            let message = format!("The meaning of {field} changed, and no error will warn a consumer that uses it.");
            let advice = format!("Put the new meaning of {field} in a new field, or check that no consumer uses it.");
            let ground = Ground::new(ReasonKind::MeaningChanged, Status::NeedsReview, message, advice);
            self.unless_reviewed(ground, &meaning_topic(path), "No consumer uses it")
        };
        self.engine.meanings_ahead(self.new).into_iter().filter_map(ground).collect()
    }
}

fn about(change: &Change, mut ground: Ground) -> Ground {
    ground.reason.path = Some(change.path.clone());
    ground.reason.answers.clone_from(&change.answers);
    ground.reason.pair = change.findings.first().map(|it| (it.reader, it.writer));
    ground
}
