//! The services that stand in for a role that the review lists nobody in.

use rustc_hash::FxHashSet;
use skew_model::{Answers, Service, ServiceRole, Wire};

use super::{
    Fleet, Member,
    retention::{FOREVER, days_kept},
};
use crate::Engine;

impl Engine {
    /// The answers to "Which mode?" describe the services only where none is listed.
    pub(crate) fn deployment(&self) -> Answers {
        if self.review.services.is_empty() { self.review.deployment } else { Answers::default() }
    }

    /// The version that services are taken to run before `new` ships. That is its predecessor, unless nothing shows
    /// that to have shipped, and it is part of the proposal or starts a migration.
    pub(crate) fn running_before(&self, new: usize) -> usize {
        let Some(old) = self.predecessor(new) else { return new };
        let known = self.last_known_registered();
        if known >= Some(old) || self.review.services.iter().any(|it| it.version == self.names[old]) {
            return old;
        }
        let before_proposal = self.proposal().and(known).and_then(|known| self.predecessor(known + 1));
        before_proposal.or_else(|| self.predecessor(self.expand_step_before(new)?)).unwrap_or(old)
    }

    pub(crate) fn services_in(&self, role: ServiceRole) -> impl Iterator<Item = &Service> {
        self.review.services.iter().filter(move |service| service.role == role)
    }

    /// The version of each listed producer.
    pub(crate) fn run_by_producers(&self) -> impl Iterator<Item = usize> {
        self.services_in(ServiceRole::Producer).filter_map(|it| self.review.index_of(&it.version))
    }

    /// The fields that get a new meaning on some producer's way to `new`.
    pub(crate) fn meanings_ahead(&self, new: usize) -> Vec<&String> {
        let start = self.run_by_producers().fold(self.running_before(new), usize::min);
        let ahead = self.live().filter(|&it| start < it && it < new).chain([new]);
        let mut seen = FxHashSet::default();
        ahead.flat_map(|it| &self.review.versions[it].meaning_changed).filter(|&path| seen.insert(path)).collect()
    }

    /// Whatever has been written was registered first.
    pub(super) fn last_known_registered(&self) -> Option<usize> {
        let known = self.review.versions.iter().rposition(|it| it.registered || it.last_written_days_ago.is_some());
        self.last_run_by_a_producer().max(known)
    }

    pub(super) fn last_run_by_a_producer(&self) -> Option<usize> {
        let producers = self.services_in(ServiceRole::Producer);
        producers.filter_map(|it| self.names.iter().position(|name| *name == it.version)).max()
    }
}

impl Fleet<'_> {
    /// With nobody to write or nobody to read, any change would look safe.
    pub(super) fn assume_missing_roles(&mut self, current: usize) {
        let is_missing = |role: &ServiceRole| self.engine.review.services.iter().all(|it| it.role != *role);
        let missing: Vec<_> = [ServiceRole::Producer, ServiceRole::Consumer].into_iter().filter(is_missing).collect();
        missing.iter().for_each(|&role| self.assume(role, current, false));
        self.follow_answers(current);
        let current = self.name(current);
        match missing[..] {
            [] => {}
            [role] => self.warn(format!("No {role} is listed, so Skew assumes one on {current}.")),
            _ => self.warn(format!("No services are listed, so Skew assumes producers and consumers on {current}.")),
        }
    }

    /// Those that stay behind are on `current`, or on the nearest older version that only this change falls out with.
    fn follow_answers(&mut self, current: usize) {
        let (engine, answers) = (self.engine, self.engine.deployment());
        if answers == Answers::default() {
            return;
        }
        if answers.replay {
            let (index, kept) = (self.members.len() - 1, days_kept(&engine.review));
            let consumer = &mut self.members[index];
            (consumer.reach, consumer.replays_all) = (kept.unwrap_or(FOREVER), kept.is_some());
            self.never_met = (0..current).filter(|&it| !self.reads(&self.members[index], current, it)).collect();
        }
        let older = engine.newly_broken(current, self.newest);
        let reads = |reader, writer| engine.wire(reader, writer).and_then(Wire::can_read) == Some(true);
        let reader = older.readers.into_iter().rfind(|&it| it < current && reads(it, current));
        let writer = older.writers.into_iter().rfind(|&it| it < current && reads(current, it));
        let laggards = [
            (answers.old_consumers, ServiceRole::Consumer, reader),
            // An old consumer need not read an old producer's data, so only one role goes further back.
            (
                answers.old_producers,
                ServiceRole::Producer,
                writer.filter(|_| !answers.old_consumers || reader.is_none()),
            ),
        ];
        for (_, role, further_back) in laggards.into_iter().filter(|(stays, ..)| *stays) {
            further_back.into_iter().chain([current]).for_each(|runs| self.assume(role, runs, true));
        }
    }

    fn assume(&mut self, role: ServiceRole, runs: usize, pinned: bool) {
        let profile = (role == ServiceRole::Consumer).then(|| self.assumed_profile(runs));
        self.members.push(Member {
            name: if pinned { format!("an old {role}") } else { format!("the unlisted {role}") },
            service: self.members.len(),
            assumed: true,
            runs,
            pinned,
            follows: false,
            twin: None,
            share: None,
            profile,
            reach: 0,
            replays_all: false,
        });
    }
}
