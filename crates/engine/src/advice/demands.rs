//! What the services, or the answers to three questions, ask of a mode.

use skew_model::{Answers, Mode, Service, ServiceRole, text, text::code};

use crate::{Engine, services::reach};

pub(super) struct Demand {
    pub mode: Mode,
    pub reason: String,
    /// Those whom a change would break if the mode did not hold.
    pub consumers: Vec<Service>,
}

const OLD_READS_NEW: &str = "every old version must be able to read new data";
const NEW_READS_OLD: &str = "a new version must be able to read data from every old one";

impl Engine {
    /// Never empty.
    pub(super) fn demands(&self, answers: Answers) -> Vec<Demand> {
        let is_listed = !self.review.services.is_empty();
        let mut demands =
            if is_listed { self.demands_of_services() } else { answered([answers, self.review.deployment]) };
        if demands.is_empty() {
            let reason = "No consumer stays behind, replays or has another owner, so consumers can be upgraded first.";
            let mut consumers: Vec<Service> = self.services_in(ServiceRole::Consumer).cloned().collect();
            if consumers.is_empty() {
                consumers.push(someone("a consumer that is upgraded first"));
            }
            demands.push(Demand { mode: Mode::Backward, reason: reason.into(), consumers });
        }
        demands
    }

    fn demands_of_services(&self) -> Vec<Demand> {
        let review = &self.review;
        let consumers = || self.services_in(ServiceRole::Consumer);
        let producers = || self.services_in(ServiceRole::Producer);
        let previous = self.newest().filter(|&it| self.previous(it).is_some()).map(|it| self.running_before(it));
        let stays_behind = |it: &Service| {
            it.pinned
                || it.role == ServiceRole::Consumer && it.schema.is_some()
                || review.index_of(&it.version).is_some_and(|runs| Some(runs) < previous)
        };
        let is_latest = |it: &Service| it.version == Service::LATEST && review.index_of(&it.version).is_none();
        let has_other_owner = |it: &Service| {
            let unlisted = producers().next().is_none().then_some(None);
            producers().map(team).chain(unlisted).any(|owner| owner != team(it))
        };
        let demand = |mode, who: Vec<&Service>, why: &str| {
            let reason = format!("Because of {}: {why}.", text::list(who.iter().map(|it| code(&it.name))));
            let victims = match who.first()?.role {
                ServiceRole::Consumer => who.into_iter().cloned().collect(),
                ServiceRole::Producer => consumers().cloned().collect(),
            };
            Some(Demand { mode, reason, consumers: victims })
        };
        let those = |is_one: &dyn Fn(&Service) -> bool| consumers().filter(|it| is_one(it)).collect();
        [
            demand(Mode::ForwardTransitive, those(&stays_behind), &format!("a consumer stays behind, so {OLD_READS_NEW}")),
            demand(
                Mode::Forward,
                those(&|it| !stays_behind(it) && !is_latest(it) && has_other_owner(it)),
                "a consumer doesn't share the producer's owner, so it may be upgraded last and must be able to read new data",
            ),
            demand(
                Mode::Full,
                those(&|it| producers().any(|producer| producer.name == it.name)),
                "a service writes and reads this topic, so its old and new instances must read each other's data",
            ),
            demand(
                Mode::Backward,
                those(&is_latest),
                "a consumer follows the newest version, so that version must be able to read existing data",
            ),
            demand(
                Mode::BackwardTransitive,
                those(&|it| reach(review, it) > 0),
                &format!("a consumer replays, so {NEW_READS_OLD}"),
            ),
            demand(
                Mode::BackwardTransitive,
                producers().filter(|it| stays_behind(it)).collect(),
                &format!("a producer stays behind, so {NEW_READS_OLD}"),
            ),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// `None` stands for the team that is doing the review. The review's own `owner` signs the record, and says nothing of
/// who deploys what.
fn team(service: &Service) -> Option<String> {
    service.owner.as_deref().map(|owner| owner.trim().to_lowercase()).filter(|owner| !owner.is_empty())
}

fn someone(name: &str) -> Service {
    Service::new(name, ServiceRole::Consumer, "")
}

/// A yes in either set of answers counts.
fn answered([one, other]: [Answers; 2]) -> Vec<Demand> {
    let demand = |is_yes: bool, mode, fact: &str, consequence: &str, victim| {
        is_yes.then(|| Demand { mode, reason: format!("{fact}, so {consequence}."), consumers: vec![someone(victim)] })
    };
    [
        demand(
            one.old_consumers || other.old_consumers,
            Mode::ForwardTransitive,
            "Some consumers stay on old versions",
            OLD_READS_NEW,
            "a consumer that stays behind",
        ),
        demand(
            one.old_producers || other.old_producers,
            Mode::BackwardTransitive,
            "Some producers stay on old versions",
            NEW_READS_OLD,
            "a consumer of an old producer",
        ),
        demand(
            one.replay || other.replay,
            Mode::BackwardTransitive,
            "Some consumers replay old data",
            NEW_READS_OLD,
            "a consumer that replays",
        ),
    ]
    .into_iter()
    .flatten()
    .collect()
}
