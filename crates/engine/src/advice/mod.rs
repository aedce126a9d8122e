//! The weakest mode that protects the services.

pub(crate) mod loopholes;
mod names;

use skew_model::{Advice, Answers, Mode, Review, Service, ServiceRole, text};

use crate::{Engine, services::reach};

/// Something about the services that asks for a mode.
struct Demand {
    mode: Mode,
    reason: String,
    /// Those whom a change would break if the mode did not hold.
    consumers: Vec<Service>,
}

impl Engine {
    /// `answers` count only if the review lists no services.
    pub fn advice(&self, answers: Answers) -> Advice {
        let mut demands = if self.review.services.is_empty() { answered(answers) } else { self.demands() };
        if demands.is_empty() {
            let reason = "You deploy everyone and nobody replays, so consumers can always move first.".into();
            let listed = consumers(&self.review).cloned().collect::<Vec<_>>();
            let consumers = if listed.is_empty() { vec![someone("a consumer that moves first")] } else { listed };
            demands.push(Demand { mode: Mode::Backward, reason, consumers });
        }
        let protecting = Mode::SEVEN.into_iter().filter(|mode| demands.iter().all(|demand| mode.covers(demand.mode)));
        let mode = protecting
            .reduce(|weakest, next| if weakest.covers(next) { next } else { weakest })
            .unwrap_or(Mode::FullTransitive);
        Advice {
            mode,
            loopholes: self.loopholes(mode, &demands),
            reasons: demands.into_iter().map(|demand| demand.reason).collect(),
            names: names::of(mode, self.review.subject.as_deref().unwrap_or("SUBJECT")),
        }
    }

    fn demands(&self) -> Vec<Demand> {
        let review = &self.review;
        let producers = || review.services.iter().filter(|it| it.role == ServiceRole::Producer);
        let last_but_one = self.newest().and_then(|newest| self.previous(newest));
        let stays_behind =
            |it: &&Service| it.pinned || review.index_of(&it.version).is_some_and(|runs| Some(runs) < last_but_one);
        let replays = |it: &&Service| reach(review, it) > Some(0);
        let independent = |it: &&Service| {
            it.owner.is_some()
                && producers().any(|producer| {
                    producer
                        .owner
                        .as_ref()
                        .or(review.owner.as_ref())
                        .is_some_and(|owner| Some(owner) != it.owner.as_ref())
                })
        };
        let demand = |mode, who: Vec<&Service>, why: &str, consumers: Vec<&Service>| {
            let reason = format!("{}: {why}", text::list(who.iter().map(|it| &it.name)));
            (!who.is_empty()).then(|| Demand { mode, reason, consumers: consumers.into_iter().cloned().collect() })
        };
        let about_consumers = |mode, who: Vec<&Service>, why| demand(mode, who.clone(), why, who);
        let old_producers = producers().filter(stays_behind).collect();
        let apart = consumers(review).filter(|it| !stays_behind(it)).filter(independent).collect();
        [
            about_consumers(Mode::ForwardTransitive, consumers(review).filter(stays_behind).collect(), OLD_CONSUMERS),
            about_consumers(
                Mode::Forward,
                apart,
                "another team deploys on its own schedule, so the last version must read new data.",
            ),
            about_consumers(Mode::BackwardTransitive, consumers(review).filter(replays).collect(), REPLAY),
            demand(Mode::BackwardTransitive, old_producers, OLD_PRODUCERS, consumers(review).collect()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

const OLD_CONSUMERS: &str = "old code meets new data, so every old version must read it. No backward mode checks that.";
const OLD_PRODUCERS: &str = "old versions keep being written, so new readers must read every one of them.";
const REPLAY: &str = "a replay takes new code to old data, so new readers must read every old version.";

fn consumers(review: &Review) -> impl Iterator<Item = &Service> {
    review.services.iter().filter(|service| service.role == ServiceRole::Consumer)
}

fn someone(name: &str) -> Service {
    Service::new(name, ServiceRole::Consumer, "")
}

fn answered(answers: Answers) -> Vec<Demand> {
    let demands = [
        (
            answers.old_consumers,
            Mode::ForwardTransitive,
            "Consumers that stay behind",
            OLD_CONSUMERS,
            "a consumer that stays behind",
        ),
        (
            answers.old_producers,
            Mode::BackwardTransitive,
            "Producers that stay behind",
            OLD_PRODUCERS,
            "a consumer of an old producer",
        ),
        (answers.replay, Mode::BackwardTransitive, "Replay", REPLAY, "a consumer that replays"),
    ];
    let demand = |(_, mode, topic, why, victim)| Demand {
        mode,
        reason: format!("{topic}: {why}"),
        consumers: vec![someone(victim)],
    };
    demands.into_iter().filter(|it| it.0).map(demand).collect()
}
