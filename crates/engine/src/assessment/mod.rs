//! The assessment: one status and one sentence about the newest version against what was there before it.
//!
//! Each file gathers one kind of [`Ground`]. The worst gives the status and the sentence.

mod caveats;
mod consumers;
mod exposures;
mod key;
mod libraries;
mod questions;
mod registry;
mod validity;
mod versions;

use std::{cmp::Reverse, rc::Rc};

use skew_model::{Assessment, Reason, ReasonKind, Statement, Status, Tone};

use crate::{
    Engine,
    changes::{Doubt, JudgedChange},
};

/// A reason, with the sentence that leads the answer if it is the worst.
struct Ground {
    reason: Reason,
    advice: String,
}

impl Ground {
    fn new(kind: ReasonKind, status: Status, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Ground { reason: Reason::new(kind, status, message), advice: advice.into() }
    }

    fn shown_by(mut self, reader: usize, writer: usize) -> Self {
        self.reason.pair = Some((reader, writer));
        self
    }
}

/// What becomes of the readers.
#[derive(Default)]
struct Impact {
    grounds: Vec<Ground>,
    readers: Option<Statement>,
    order: Option<Statement>,
    caveats: Vec<String>,
    /// The sentence that leads the answer if nothing is wrong.
    all_clear: String,
}

impl Impact {
    /// Turns the statements with these tones into warnings.
    fn add_proviso(&mut self, proviso: &str, applies_to: fn(Tone) -> bool) {
        for statement in self.readers.iter_mut().chain(&mut self.order).filter(|it| applies_to(it.tone)) {
            *statement = Statement::new(Tone::Warning, format!("{} {proviso}", statement.text));
        }
    }
}

/// The change under review.
struct Proposal<'a> {
    engine: &'a Engine,
    old: usize,
    new: usize,
    changes: Rc<[JudgedChange]>,
}

impl<'a> Proposal<'a> {
    /// A first version is compared with itself, which leaves only the listed consumers to check.
    fn of(engine: &'a Engine, new: usize) -> Self {
        let old = engine.predecessor(new).unwrap_or(new);
        Proposal { engine, old, new, changes: engine.judged_changes(old, new) }
    }

    fn old_name(&self) -> &str {
        &self.engine.labels[self.old]
    }

    fn new_name(&self) -> &str {
        &self.engine.labels[self.new]
    }

    /// A guessed rename is a question, so the rest of the answer is worked out as if each were denied.
    fn impact(&self) -> Impact {
        let mut impact = match self.with_guesses_denied() {
            Some(review) => {
                let mut impact = Proposal::of(&self.engine.variant(review), self.new).impact_as_declared();
                impact.add_proviso("That holds if nothing was renamed.", |tone| tone != Tone::Bad);
                impact
            }
            None => self.impact_as_declared(),
        };
        if self.changes.iter().any(|it| matches!(it.doubt, Some(Doubt::Unjudged(_)))) {
            impact.add_proviso("That leaves out what Skew can't judge.", |tone| tone == Tone::Good);
        }
        impact
    }

    fn impact_as_declared(&self) -> Impact {
        let mut impact = self.impact_on_consumers().unwrap_or_else(|| self.impact_on_versions());
        if !self.changed_meanings().is_empty() && impact.order == Some(versions::any_order()) {
            impact.order = Some(versions::no_proved_order());
        }
        impact.grounds.extend(self.older_data());
        impact
    }
}

impl Engine {
    /// The one answer about the newest version: whether it can be shipped, and what to do.
    pub fn assessment(&self) -> Assessment {
        self.assessment.get_or_init(|| self.assess()).clone()
    }

    fn assess(&self) -> Assessment {
        let Some(newest) = self.newest() else { return concluded(vec![self.nothing_to_check()], String::new()) };
        if let Some(unparsed) = self.unparsed_for(newest) {
            return concluded(vec![unparsed], String::new());
        }
        let proposal = Proposal::of(self, newest);
        let Impact { mut grounds, readers, mut order, caveats, all_clear } = proposal.impact();
        if let Some(key_change) = proposal.key_change() {
            grounds.insert(0, key_change);
            order = Some(versions::no_order());
        }
        let (registry, rejection) =
            proposal.registry_answer(grounds.iter().all(|it| it.reason.status < Status::Unsafe));
        grounds.extend(rejection.into_iter().chain(proposal.rejected_earlier_proposal()).chain(proposal.questions()));

        let mut assessment = concluded(grounds, all_clear);
        (assessment.from, assessment.to) = (self.predecessor(newest), Some(newest));
        (assessment.registry, assessment.readers, assessment.order) = (registry, readers, order);
        assessment.caveats = [proposal.caveats(), caveats].concat();
        (assessment.library, assessment.libraries_differ) = (proposal.assumed_library(), proposal.libraries_differ());
        assessment
    }
}

fn concluded(mut grounds: Vec<Ground>, all_clear: String) -> Assessment {
    // One answer settles all that it stands under, so it is asked for once.
    let mut asked = rustc_hash::FxHashSet::default();
    grounds.retain(|it| it.reason.answers.first().is_none_or(|answer| asked.insert(answer.declaration.clone())));
    grounds.sort_by_key(|it| Reverse(it.reason.status));
    let to_review = grounds.iter().filter(|it| it.reason.status == Status::NeedsReview).count();
    let mut assessment = Assessment::default();
    (assessment.status, assessment.summary) = match grounds.first() {
        None => (Status::Safe, all_clear),
        Some(worst) if worst.reason.status == Status::NeedsReview && to_review > 1 => {
            (Status::NeedsReview, format!("Before you ship, check {to_review} things that Skew can't decide."))
        }
        Some(worst) => (worst.reason.status, worst.advice.clone()),
    };
    assessment.reasons = grounds.into_iter().map(|it| it.reason).collect();
    assessment
}
