//! The services of a review, checked and resolved against its versions.

use skew_model::{Decodes, Problem, Review, Service, ServiceRole, text::code};

use super::reading::{Habits, Readings};
use crate::Engine;

pub(crate) struct Fleet<'a> {
    pub engine: &'a Engine,
    pub newest: usize,
    /// In the review's order. If it lists no producer, one that stands in for them comes last.
    pub members: Vec<Member>,
    pub warnings: Vec<Problem>,
    pub(super) readings: Readings,
}

pub(crate) struct Member {
    pub name: String,
    pub runs: usize,
    pub pinned: bool,
    pub share: Option<f64>,
    /// `None` for a producer.
    pub habits: Option<Habits>,
    /// Data this many days old, or older, is out of its reach.
    pub reach: u32,
}

/// How many days back a service replays, as far as the topic still has the data.
pub(crate) fn reach(review: &Review, service: &Service) -> Option<u32> {
    service.replay_days.map(|days| days.min(review.retention_days.unwrap_or(days)))
}

impl Member {
    pub fn is_consumer(&self) -> bool {
        self.habits.is_some()
    }
}

impl<'a> Fleet<'a> {
    /// The errors, if the versions or the services cannot be used.
    pub fn new(engine: &'a Engine) -> Result<Self, Vec<Problem>> {
        let mut problems = engine.version_problems();
        let Some(newest) = engine.newest().filter(|_| !problems.iter().any(Problem::is_error)) else {
            return Err(problems);
        };
        let mut fleet =
            Fleet { engine, newest, members: Vec::new(), warnings: Vec::new(), readings: Readings::default() };
        for service in &engine.review.services {
            if let Err(message) = fleet.enlist(service) {
                problems.push(Problem::error(message));
            }
        }
        if problems.iter().any(Problem::is_error) {
            return Err(problems);
        }
        if !fleet.members.is_empty() && fleet.members.iter().all(Member::is_consumer) {
            // Otherwise nothing would be written, and every consumer would look safe.
            let runs = engine.previous(newest).unwrap_or(newest);
            let name = "the unlisted producer".into();
            fleet.members.push(Member { name, runs, pinned: false, share: None, habits: None, reach: 0 });
            fleet.warn(format!("No producer is listed, so Skew assumes one on {}.", engine.names[runs]));
        }
        Ok(fleet)
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(Problem::warning(message));
    }

    fn enlist(&mut self, service: &Service) -> Result<(), String> {
        let (engine, name) = (self.engine, &service.name);
        if name.trim().is_empty() {
            return Err("A service has no name.".into());
        }
        if self.members.iter().any(|it| it.name == *name && it.is_consumer() == (service.role == ServiceRole::Consumer))
        {
            return Err(format!("Two {}s are called {}. Give each its own name.", service.role, code(name)));
        }
        if service.share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(format!("The share of {name} must lie between 0 and 1: write 20% as 0.2."));
        }
        let runs = match (0..engine.len()).filter(|&index| engine.names[index] == service.version).collect::<Vec<_>>()[..]
        {
            [runs] => runs,
            [] => return Err(format!("{name} runs {}, but no version has that name.", code(&service.version))),
            _ => return Err(format!("{name} runs {}, but several versions have that name.", code(&service.version))),
        };
        let habits =
            (service.role == ServiceRole::Consumer).then(|| self.readings.habits(engine, service, runs)).transpose()?;
        if habits.is_some() && service.decodes == Decodes::Needed && service.needs.is_empty() {
            self.warn(format!(
                "{name} decodes only what it needs but lists no needs, so Skew takes it to decode everything."
            ));
        }
        self.members.push(Member {
            name: name.clone(),
            runs,
            pinned: service.pinned,
            share: service.share,
            habits,
            reach: reach(&engine.review, service).unwrap_or(0),
        });
        Ok(())
    }

    pub fn consumers(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| member.is_consumer())
    }

    pub fn producers(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(|(_, member)| !member.is_consumer())
    }

    pub fn name(&self, version: usize) -> &str {
        &self.engine.names[version]
    }

    /// Where a plan must leave it.
    pub fn goal(&self, member: &Member) -> usize {
        if member.pinned { member.runs } else { self.newest }
    }
}
