//! A service as the page shows it: once, even where the review lists it in both roles.

use leptos::prelude::*;
use skew_model::{Decodes, Review, Service, ServiceRole, text};

use crate::state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Roles {
    Producer,
    Consumer,
    Both,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub roles: Roles,
    /// Its own `role` is not used.
    pub service: Service,
    /// Where it stands among the review's services, in ascending order.
    pub rows: Vec<usize>,
}

/// The entry at one position, which a row or a form shows and edits.
#[derive(Clone, Copy)]
pub struct EntryHandle {
    state: State,
    position: usize,
    entry: Memo<Entry>,
}

impl Roles {
    pub const ALL: [Roles; 3] = [Roles::Producer, Roles::Consumer, Roles::Both];

    pub fn word(self) -> &'static str {
        match self {
            Roles::Producer => "producer",
            Roles::Consumer => "consumer",
            Roles::Both => "both",
        }
    }
}

pub fn entries(review: &Review) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for (row, service) in review.services.iter().enumerate() {
        let (roles, other) = match service.role {
            ServiceRole::Producer => (Roles::Producer, Roles::Consumer),
            ServiceRole::Consumer => (Roles::Consumer, Roles::Producer),
        };
        let is_twin = |it: &&mut Entry| {
            it.roles == other && it.service.name == service.name && it.service.version == service.version
        };
        match entries.iter_mut().find(is_twin) {
            Some(twin) => twin.join(row, service),
            None => entries.push(Entry { roles, service: service.clone(), rows: vec![row] }),
        }
    }
    entries
}

impl Entry {
    pub fn reads(&self) -> bool {
        self.roles != Roles::Producer
    }

    fn join(&mut self, row: usize, other: &Service) {
        let (consumer, producer) = if self.reads() { (&self.service, other) } else { (other, &self.service) };
        self.service = Service {
            owner: consumer.owner.clone().or_else(|| producer.owner.clone()),
            share: consumer.share.or(producer.share),
            pinned: consumer.pinned || producer.pinned,
            ..consumer.clone()
        };
        self.roles = Roles::Both;
        self.rows.push(row);
    }

    /// A producer keeps nothing that only a consumer has, since no form would show it.
    fn as_services(&self) -> Vec<Service> {
        let Service { name, version, owner, pinned, share, .. } = self.service.clone();
        let producer = Service { owner, pinned, share, ..Service::new(name, ServiceRole::Producer, version) };
        let consumer = Service { role: ServiceRole::Consumer, ..self.service.clone() };
        match self.roles {
            Roles::Producer => vec![producer],
            Roles::Consumer => vec![consumer],
            Roles::Both => vec![producer, consumer],
        }
    }

    fn replace_in(&self, review: &mut Review, services: Vec<Service>) {
        self.rows.iter().rev().for_each(|&row| _ = review.services.remove(row));
        review.services.splice(self.rows[0]..self.rows[0], services);
    }

    /// All that is said of it and has no column of its own.
    pub fn notes(&self) -> String {
        let service = &self.service;
        let general = [
            service.owner.clone(),
            service.pinned.then(|| "pinned".into()),
            service.share.map(|share| format!("{}% of traffic", text::percent(share))),
        ];
        let needs = || format!("depends on {}", text::list(service.needs.iter().map(text::code)));
        let reading = [
            (!service.needs.is_empty()).then(needs),
            (service.decodes == Decodes::Needed).then(|| "decodes nothing else".into()),
            service.uses_writer_schema.then(|| "no reader schema".into()),
            service.schema.as_ref().map(|_| "its own schema".into()),
            service.strict.then(|| "strict".into()),
            service.tolerant.then(|| "ignores unknown properties".into()),
            service.replay_days.map(|days| format!("replays {}", text::count(days, "day"))),
        ];
        general.into_iter().chain(reading.into_iter().filter(|_| self.reads())).flatten().collect::<Vec<_>>().join(", ")
    }
}

impl EntryHandle {
    pub fn new(state: State, all: Memo<Vec<Entry>>, position: usize) -> Self {
        // A view may be updated once more after its entry has gone.
        let gone =
            || Entry { roles: Roles::Producer, service: Service::new("", ServiceRole::Producer, ""), rows: Vec::new() };
        EntryHandle {
            state,
            position,
            entry: Memo::new(move |_| all.read().get(position).cloned().unwrap_or_else(gone)),
        }
    }

    pub fn get<T: Send + Sync + 'static>(self, read: impl Fn(&Entry) -> T + Send + Sync + 'static) -> Signal<T> {
        Signal::derive(move || self.entry.with(&read))
    }

    pub fn edit(self, change: impl FnOnce(&mut Entry)) {
        self.state.edit(|review| {
            if let Some(mut entry) = entries(review).into_iter().nth(self.position) {
                change(&mut entry);
                entry.replace_in(review, entry.as_services());
            }
        });
    }

    pub fn remove(self) {
        let Some(entry) = self.state.peek(entries).into_iter().nth(self.position) else { return };
        self.state.edit(|review| entry.replace_in(review, Vec::new()));
        self.state.confirm(format!("Removed {}.", text::code(&entry.service.name)));
    }

    pub fn rename(self, name: String) -> Result<(), String> {
        let mut others = self.state.peek(entries).into_iter().enumerate().filter(|(at, _)| *at != self.position);
        if name.is_empty() {
            return Err("A service needs a name.".into());
        }
        if others.any(|(_, other)| other.service.name == name) {
            return Err(
                "Another service has this name. If one service writes and reads, set its role to “both”.".into()
            );
        }
        self.edit(|entry| entry.service.name = name);
        Ok(())
    }
}
