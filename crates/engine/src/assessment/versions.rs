//! The impact when no consumer is listed, so that any version may have readers and data.

use std::cmp::Ordering;

use skew_model::{Change, ReasonKind, ServiceRole, Statement, Status, Tone, Wire, text::code};

use super::{Ground, Impact, Proposal, questions::the_change};
use crate::pair_report::Proof;

pub(super) const CONSUMERS_FIRST: &str = "Consumers first, then producers.";
pub(super) const PRODUCERS_FIRST: &str = "Producers first, then consumers.";

pub(super) fn any_order() -> Statement {
    Statement::new(Tone::Good, "Any order.")
}

pub(super) fn no_order() -> Statement {
    Statement::new(Tone::Bad, "No order is safe.")
}

pub(super) fn no_proved_order() -> Statement {
    Statement::new(Tone::Warning, "No order is proved safe.")
}

impl Proposal<'_> {
    pub(super) fn impact_on_versions(&self) -> Impact {
        let (old, new) = (self.old, self.new);
        if old == new {
            let all_clear = "This is a first version, so there is nothing for it to break.".into();
            return Impact { all_clear, ..Impact::default() };
        }
        // Upgrading consumers first exposes them to `backward` alone, and producers first to `forward` alone.
        let (backward, forward) = (self.outcome(new, old), self.outcome(old, new));
        let (order, ordering) = self.order(backward, forward);
        let mut grounds = Vec::from_iter(ordering);
        for (reader, outcome) in [(new, backward), (old, forward)] {
            if outcome == Wire::Unknown || outcome == Wire::Lossy && outcome == backward.min(forward) {
                grounds.extend(self.open_grounds(reader, outcome));
            }
        }
        let all_clear = match self.changes.is_empty() {
            true => "No changes yet: both versions describe the same messages.".into(),
            false => format!("Ship {} in any order: it breaks no reader.", self.new_name()),
        };
        Impact { grounds, readers: Some(self.readers()), order: Some(order), caveats: Vec::new(), all_clear }
    }

    /// What `reader` gets from `writer`'s data, leaving out what the user has reviewed, unless that breaks.
    fn outcome(&self, reader: usize, writer: usize) -> Wire {
        let wire = self.engine.wire(reader, writer).unwrap_or(Wire::Unknown);
        let open = [Wire::Unknown, Wire::Lossy].into_iter().find(|&it| self.open_changes(reader, it).next().is_some());
        if wire.breaks() { wire } else { open.unwrap_or_default() }
    }

    /// Who fares worse than before.
    fn readers(&self) -> Statement {
        let (engine, old, new) = (self.engine, self.old, self.new);
        let mut broken = engine.newly_broken(old, new);
        for versions in [&mut broken.readers, &mut broken.writers] {
            versions.insert(versions.partition_point(|&it| it < old), old);
        }
        let concerns = engine.concerns_among(new, &broken.readers, &broken.writers);
        let Some(worst) = concerns.first() else {
            let text = format!("Versions {} and {} can read each other's data.", self.old_name(), self.new_name());
            return Statement::new(Tone::Good, text);
        };
        let tone = if worst.wire.breaks() { Tone::Bad } else { Tone::Warning };
        Statement::new(tone, Vec::from_iter(concerns.into_iter().map(|it| it.message)).join(" "))
    }

    fn order(&self, backward: Wire, forward: Wire) -> (Statement, Option<Ground>) {
        let (old, new, name) = (self.old, self.new, self.new_name());
        let older_readers = self.engine.newly_broken(old, new).readers;
        match (backward.min(forward), backward.cmp(&forward), older_readers.last()) {
            (Wire::Misreads | Wire::Fails, ..) => (no_order(), Some(self.no_safe_order())),
            (Wire::Unknown, ..) => (no_proved_order(), None),
            (_, Ordering::Less, _) => {
                let advice = format!("Upgrade every consumer before any producer writes {name}.");
                self.ordered(CONSUMERS_FIRST, (old, new), advice)
            }
            (_, Ordering::Greater, _) => {
                let advice = format!(
                    "Upgrade every producer first, and each consumer only once it has read all {} messages.",
                    self.old_name()
                );
                self.ordered(PRODUCERS_FIRST, (new, old), advice)
            }
            (_, _, Some(&nearest)) => {
                let versions = self.engine.name_runs(&older_readers);
                let advice =
                    format!("Upgrade any consumer that is still on {versions} before a producer writes {name}.");
                self.ordered(CONSUMERS_FIRST, (nearest, new), advice)
            }
            (Wire::Lossy, ..) => (Statement::new(Tone::Warning, "Every order loses some detail."), None),
            (Wire::Safe, ..) => (any_order(), None),
        }
    }

    /// An order, with the reader and the writer that meet if it is not followed.
    fn ordered(&self, order: &str, (reader, writer): (usize, usize), advice: String) -> (Statement, Option<Ground>) {
        let engine = self.engine;
        let harm = match engine.wire(reader, writer) {
            Some(Wire::Fails) => "fail",
            Some(Wire::Misreads) => "get wrong values, with no error",
            Some(Wire::Lossy) => "lose some detail",
            _ => "may break",
        };
        let text = format!("{order} Otherwise, consumers on {} {harm}.", engine.labels[reader]);
        let ground = Ground::new(ReasonKind::NeedsOrder, Status::Ordered, engine.fate_of(reader, writer) + ".", advice);
        (Statement::new(Tone::Warning, text), Some(ground.shown_by(reader, writer)))
    }

    fn no_safe_order(&self) -> Ground {
        let (engine, old, new, name) = (self.engine, self.old, self.new, self.new_name());
        let breaks_both_ways = |it: &&Change| it.new_reads_old.breaks() && it.old_reads_new.breaks();
        let culprit = self.changes.iter().map(|it| &it.change).find(breaks_both_ways);
        let cause = culprit.map_or_else(|| "these changes break".into(), |it| format!("{} breaks", the_change(it)));
        let own_faults = engine.findings_with(old, old, Proof::Unwanted);
        let advice =
            match culprit.filter(|it| own_faults.iter().any(|fault| fault.wire.breaks() && fault.path == it.path)) {
                Some(Change { path, .. }) => {
                    let (what, old) = (if path.is_empty() { "the schema".into() } else { code(path) }, self.old_name());
                    format!("Fix {what} before you ship {name}: consumers can't read messages with {old} either.")
                }
                None => format!("Don't ship {name} as it is: {cause} consumers in any deploy order."),
            };
        let message = format!("Neither order works: {}, and {}.", engine.fate_of(new, old), engine.fate_of(old, new));
        let mut ground = Ground::new(ReasonKind::NoSafeOrder, Status::Unsafe, message, advice).shown_by(new, old);
        ground.reason.path = culprit.map(|it| it.path.clone());
        ground
    }

    /// Data that the previous version could read and the new one can't, where no deploy order or plan deals with it.
    pub(super) fn older_data(&self) -> Option<Ground> {
        let (engine, old, new) = (self.engine, self.old, self.new);
        let oldest_written = engine.run_by_producers().min();
        let start = engine.running_before(new);
        let is_planned_for = |version: usize| {
            let is_written = oldest_written.is_some_and(|oldest| oldest <= version);
            // Assumed services run `start`, and replay what came before it if the review says so.
            version == start
                || version < start && engine.deployment().replay
                || engine.services_in(ServiceRole::Consumer).any(|it| is_written || it.replay_days.is_some())
        };
        let mut writers = engine.newly_broken(old, new).writers;
        writers.retain(|&it| engine.may_be_on_topic(it) && !is_planned_for(it));
        let nearest = *writers.last().filter(|_| !engine.wire(new, old).is_some_and(Wire::breaks))?;
        let (versions, name) = (engine.name_runs(&writers), self.new_name());
        let message =
            format!("Messages written with {versions} can be read by {}, but not by {name}.", self.old_name());
        let advice = format!("Check that no consumer still reads {versions} messages, because {name} can't.");
        let ground = Ground::new(ReasonKind::OlderVersions, Status::NeedsReview, message, advice);
        self.unless_reviewed(ground.shown_by(new, nearest), "older-data", "Nobody reads those any more")
    }
}
