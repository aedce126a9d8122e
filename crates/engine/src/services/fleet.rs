//! The services of a review, checked and resolved against its versions.

use rustc_hash::FxHashMap;
use skew_model::{Problem, Service, ServiceRole, text::code};

use super::{
    decoder::Decoder,
    profile::ConsumerProfile,
    retention::{days_kept, reach},
};
use crate::Engine;

pub(crate) struct Fleet<'a> {
    pub engine: &'a Engine,
    pub newest: usize,
    /// The last version that the registry is known to hold.
    pub registered: usize,
    /// One for each service, in the review's order. An assumed producer or consumer comes last.
    pub members: Vec<Member>,
    pub warnings: Vec<Problem>,
    pub(super) decoders: Vec<Decoder>,
    /// Versions that an assumed replay evidently doesn't reach, as it would fail on their data today.
    pub(super) never_met: Vec<usize>,
}

/// One service in one role.
pub(crate) struct Member {
    pub name: String,
    /// Its index among the members and, unless it is `assumed`, among the review's services.
    pub service: usize,
    /// It stands in for a role that the review lists nobody in.
    pub assumed: bool,
    pub runs: usize,
    /// No plan moves it.
    pub pinned: bool,
    /// It moves to each version as soon as that is registered.
    pub follows: bool,
    /// The same program in its other role. One deploy moves both.
    pub twin: Option<usize>,
    pub share: Option<f64>,
    /// `None` for a producer.
    pub profile: Option<ConsumerProfile>,
    /// Data this many days old, or older, is out of its reach.
    pub reach: u32,
    /// It would replay further back, if the topic kept the data.
    pub replays_all: bool,
}

impl Member {
    pub fn is_consumer(&self) -> bool {
        self.profile.is_some()
    }

    pub fn role(&self) -> ServiceRole {
        if self.is_consumer() { ServiceRole::Consumer } else { ServiceRole::Producer }
    }

    /// What a sentence calls it.
    pub fn mention(&self) -> String {
        match (self.assumed, self.pinned) {
            (true, false) => format!("the {}s", self.role()),
            (true, true) => self.name.clone(),
            (false, _) => code(&self.name),
        }
    }

    /// Whether [`Member::mention`] is a plural.
    pub fn is_many(&self) -> bool {
        self.assumed && !self.pinned
    }
}

impl<'a> Fleet<'a> {
    /// The errors, if the versions or the services cannot be used.
    pub fn new(engine: &'a Engine) -> Result<Self, Vec<Problem>> {
        let engine = engine.as_planned();
        let mut problems = engine.version_problems();
        let Some(newest) = engine.newest().filter(|_| !problems.iter().any(Problem::is_error)) else {
            return Err(problems);
        };
        let current = engine.running_before(newest);
        let registered =
            engine.last_run_by_a_producer().unwrap_or(current).max(engine.last_known_registered().unwrap_or(0));
        let (members, warnings, decoders, never_met) = Default::default();
        let mut fleet = Fleet { engine, newest, registered, members, warnings, decoders, never_met };
        let services = &engine.review.services;
        let mut listed = FxHashMap::default();
        for (index, service) in services.iter().enumerate() {
            if listed.insert((service.name.as_str(), service.role), index).is_some() && !service.name.trim().is_empty()
            {
                let message =
                    format!("Two {}s are called {}. Give each its own name.", service.role, code(&service.name));
                problems.push(Problem::error(message));
            }
        }
        for service in services {
            let mut other_roles = ServiceRole::ALL.iter().filter(|&&role| role != service.role);
            let twin = other_roles.find_map(|&role| listed.get(&(service.name.as_str(), role)).copied());
            problems.extend(fleet.enlist(service, twin).err().map(Problem::error));
        }
        if problems.iter().any(Problem::is_error) {
            return Err(problems);
        }
        fleet.assume_missing_roles(current);
        Ok(fleet)
    }

    pub(super) fn warn(&mut self, message: String) {
        self.warnings.push(Problem::warning(message));
    }

    fn enlist(&mut self, service: &Service, twin: Option<usize>) -> Result<(), String> {
        let review = &self.engine.review;
        if service.name.trim().is_empty() {
            return Err("A service has no name.".into());
        }
        if service.share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(format!("The share of {} must be between 0 and 1. Write 20% as 0.2.", code(&service.name)));
        }
        let roles = || [service].into_iter().chain(twin.map(|index| &review.services[index]));
        let keeps_own_schema = |it: &Service| it.role == ServiceRole::Consumer && it.schema.is_some();
        let is_latest = roles().any(|it| follows_latest(self.engine, it));
        let runs = match is_latest {
            true => self.engine.live().rfind(|&it| it <= self.registered).unwrap_or(self.registered),
            false => self.version_of(service)?,
        };
        let pinned = keeps_own_schema(service) || !is_latest && roles().any(|it| it.pinned);
        let follows = is_latest && !pinned;
        let twin = twin.filter(|_| !roles().any(keeps_own_schema));
        let is_consumer = service.role == ServiceRole::Consumer;
        let profile = is_consumer.then(|| self.profile(service, runs, follows || twin.is_some())).transpose()?;
        self.members.push(Member {
            name: service.name.clone(),
            service: self.members.len(),
            assumed: false,
            runs,
            pinned,
            follows,
            twin,
            share: service.share,
            profile,
            reach: if is_consumer { reach(review, service) } else { 0 },
            replays_all: days_kept(review).is_some_and(|kept| service.replay_days >= Some(kept)),
        });
        Ok(())
    }

    fn version_of(&self, service: &Service) -> Result<usize, String> {
        let mut named = (0..self.engine.len()).filter(|&index| self.engine.names[index] == service.version);
        let error = |why| Err(format!("{} runs {}, but {why} that name.", code(&service.name), code(&service.version)));
        match (named.next(), named.next()) {
            (Some(runs), None) => Ok(runs),
            (None, _) => error("no version has"),
            _ => error("several versions have"),
        }
    }

    pub fn consumers(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| member.is_consumer())
    }

    pub fn listed_consumers(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_consumer() && !member.assumed)
    }

    pub fn producers(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| !member.is_consumer())
    }

    pub fn followers(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.follows)
    }

    /// What a sentence calls a version.
    pub fn name(&self, version: usize) -> &'a str {
        &self.engine.labels[version]
    }

    /// Where a plan must leave it.
    pub fn goal(&self, member: &Member) -> usize {
        if member.pinned { member.runs } else { self.newest }
    }
}

/// A version that is really called "latest" wins over the keyword.
fn follows_latest(engine: &Engine, service: &Service) -> bool {
    service.version == Service::LATEST && !engine.names.contains(&service.version)
}
