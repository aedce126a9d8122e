//! The consumers that a change makes worse off, and words for them.

use skew_model::{Statement, Tone, Wire, text};

use crate::services::{Exposure, Fleet, Log, Member};

pub(super) struct Exposures<'a> {
    /// If the producers ship and the consumer stays.
    pub staying: Vec<Exposure<'a>>,
    /// If the consumer is upgraded and the producers stay.
    pub upgrading: Vec<Exposure<'a>>,
    /// Broken today, or not proved to work, and no worse for this change.
    pub already_broken: Vec<Exposure<'a>>,
    /// Broken today, because some service runs the new version already. None of them is in another list.
    pub broken_by_change: Vec<Exposure<'a>>,
}

impl<'a> Exposures<'a> {
    pub fn of(fleet: &'a Fleet, old: usize, new: usize) -> Self {
        let (today, log) = (fleet.exposures_today(), Log::today(fleet));
        let today_of = |it: &Exposure| today.iter().find(|now| std::ptr::eq(now.consumer, it.consumer));
        let is_worse = |it: &Exposure| {
            // One doubt or loss looks like another, so the versions have to say whether this change brings its own.
            let adds_its_own = !it.wire.breaks() && fleet.engine.wire(old, new) == Some(it.wire);
            it.wire > today_of(it).map_or(Wire::Safe, |now| now.wire)
                || it.wire > Wire::Safe
                    && (adds_its_own || fleet.worsens(it.consumer, (it.reader, old), (it.reader, new)))
        };
        let broken_by_change = fleet.broken_by_newest();
        let is_unharmed = |it: &Member| broken_by_change.iter().all(|broken| broken.consumer.service != it.service);
        let shipping = fleet.exposures_on_shipping().into_iter().filter(|it| is_unharmed(it.consumer));
        let (staying, unchanged): (Vec<_>, Vec<_>) = shipping.partition(is_worse);
        let upgraded = fleet.consumers().filter(|(_, it)| it.runs != fleet.goal(it) && is_unharmed(it));
        let upgrading = upgraded.filter_map(|(_, it)| {
            let is_worse = |&writer: &usize| fleet.worsens(it, (it.runs, writer), (fleet.goal(it), writer));
            fleet.exposure(it, fleet.goal(it), log.within(it.reach).filter(is_worse))
        });
        Exposures {
            staying,
            upgrading: upgrading.collect(),
            already_broken: unchanged.iter().filter_map(today_of).filter(|it| it.wire > Wire::Lossy).copied().collect(),
            broken_by_change,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Exposure<'a>> {
        self.staying.iter().chain(&self.upgrading)
    }

    /// The answer's line about readers.
    pub fn statement(&self, new_name: &str) -> Statement {
        let Some(worst) = self.all().chain(&self.broken_by_change).map(|it| it.wire).max() else {
            return Statement::new(Tone::Good, "No listed consumer is affected.");
        };
        let (staying, upgrading) = (worst_of(&self.staying), worst_of(&self.upgrading));
        let now = &self.broken_by_change;
        let sentences = [
            now.first().map(|_| format!("Because of {new_name}, {} today{}.", harm(now), traffic(now))),
            staying.first().map(|_| format!("If {new_name} ships now, {}{}.", harm(&staying), traffic(&staying))),
            upgrading.first().map(|_| format!("If upgraded to {new_name} now, {}.", harm(&upgrading))),
        ];
        let tone = if worst.breaks() { Tone::Bad } else { Tone::Warning };
        Statement::new(tone, Vec::from_iter(sentences.into_iter().flatten()).join(" "))
    }
}

/// Those that break or, if none does, those that come closest.
pub(super) fn worst_of<'a>(exposures: &[Exposure<'a>]) -> Vec<Exposure<'a>> {
    let threshold = exposures.iter().map(|it| it.wire).max().unwrap_or_default().min(Wire::Misreads);
    exposures.iter().filter(|it| it.wire >= threshold).copied().collect()
}

pub(super) fn distinct_names<'a>(exposures: &[Exposure<'a>]) -> Vec<&'a str> {
    let mut seen = rustc_hash::FxHashSet::default();
    exposures.iter().map(|it| it.consumer.name.as_str()).filter(|&name| seen.insert(name)).collect()
}

pub(super) fn names(exposures: &[Exposure]) -> String {
    let mut seen = rustc_hash::FxHashSet::default();
    text::list(exposures.iter().filter(|it| seen.insert(&it.consumer.name)).map(|it| it.consumer.mention()))
}

/// Such as "`billing` and `stock` fail".
pub(super) fn harm(exposures: &[Exposure]) -> String {
    format!("{} {}", names(exposures), fate(exposures))
}

/// The verb of [`harm`].
pub(super) fn fate(exposures: &[Exposure]) -> &'static str {
    let alike = exposures.first().map(|it| it.wire).filter(|&wire| exposures.iter().all(|it| it.wire == wire));
    let (one, several) = match alike {
        Some(Wire::Fails) => ("fails", "fail"),
        Some(Wire::Misreads) => ("silently gets wrong values", "silently get wrong values"),
        Some(Wire::Unknown) => ("may break", "may break"),
        Some(Wire::Lossy) => ("loses some detail", "lose some detail"),
        _ => ("breaks", "break"),
    };
    if distinct_names(exposures).len() == 1 && !exposures[0].consumer.is_many() { one } else { several }
}

/// Such as " (20% of traffic)", if any of them has a share.
fn traffic(harmed: &[Exposure]) -> String {
    let shares: Vec<f64> = harmed.iter().filter_map(|it| it.consumer.share).collect();
    if shares.is_empty() {
        return String::new();
    }
    let percent = text::percent(shares.iter().sum::<f64>().min(1.0));
    format!(" ({}{percent}% of traffic)", if shares.len() < harmed.len() { "at least " } else { "" })
}
