//! Why there is no plan.

use skew_model::text;

use super::{puzzle::Puzzle, search};
use crate::services::{Fleet, Member};

/// Past this many, more reasons help nobody.
const MOST: usize = 10;

impl Fleet<'_> {
    /// Consumers that would be broken even after everyone had moved and all old data had gone.
    pub(super) fn blockers_at_the_end(&self) -> Vec<String> {
        let mut written: Vec<usize> = self.producers().map(|(_, producer)| self.goal(producer)).collect();
        skew_model::sort::by(&mut written, |one, other| other.cmp(one));
        written.dedup();
        let blocker = |consumer: &Member| {
            let exposure = self.exposure(consumer, self.goal(consumer), written.iter().copied());
            let exposure = exposure.filter(|it| it.wire.can_read() != Some(true))?;
            let pinned: Vec<_> = self
                .producers()
                .filter(|(_, it)| it.pinned && it.runs == exposure.writer)
                .map(|(_, it)| &it.name)
                .collect();
            let (name, reader, writer) = (&consumer.name, self.name(exposure.reader), self.name(exposure.writer));
            let obstacle = match pinned.len() {
                0 if consumer.pinned => format!("{name} is pinned to {reader}, and must read {writer} data."),
                0 => format!("{name} cannot move to {reader}."),
                1 => format!("{} is pinned to {writer}, whose data {name} must read on {reader}.", pinned[0]),
                _ => format!("{} are pinned to {writer}, whose data {name} must read on {reader}.", text::list(pinned)),
            };
            Some(format!("{obstacle} {}", self.why(exposure)))
        };
        self.consumers().filter_map(|(_, consumer)| blocker(consumer)).take(MOST).collect()
    }

    /// Consumers for which no order works even alone; failing that, the clash among them.
    pub(super) fn blockers_on_the_way(&self) -> Vec<String> {
        let stuck = |(index, _): &(usize, &Member)| search::solve(&Puzzle::new(self, &[*index], false)).none_proved;
        let blocker = |(_, consumer): (usize, &Member)| {
            let written = self.producers().map(|(_, producer)| producer.runs);
            let staying = self.exposure(consumer, consumer.runs, [self.newest].into_iter());
            let moving = self.exposure(consumer, self.newest, written).filter(|_| !consumer.pinned);
            let causes = [("If it stays", staying), ("If it moves first", moving)].into_iter().filter_map(
                |(choice, exposure)| {
                    Some(format!(" {choice}: {}", self.why(exposure.filter(|it| it.wire.can_read() != Some(true))?)))
                },
            );
            format!("No order works for {}.{}", consumer.name, causes.collect::<String>())
        };
        let mut blockers: Vec<String> = self.consumers().filter(stuck).take(MOST).map(blocker).collect();
        if blockers.is_empty() {
            blockers.push(
                "Each consumer could be taken there alone, but no one sequence of producer versions suits them all."
                    .into(),
            );
        }
        blockers
    }
}
