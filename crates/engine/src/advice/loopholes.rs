//! For each mode that falls short, a change to the user's own schema that it accepts and that breaks someone.

use std::cell::OnceCell;

use skew_model::{Loophole, Mode, Review, Service, ServiceRole, Variation, Version, text, text::code};

use super::Demand;
use crate::{Engine, services::Fleet};

/// The newest version alone, followed by typical edits.
pub(crate) struct Future {
    pub engine: Engine,
    pub titles: Vec<String>,
}

impl Future {
    pub fn accepted(&self, mode: Mode) -> Option<bool> {
        let registrations = self.engine.registrations(self.engine.review.registry);
        crate::registration::all(registrations.iter().map(|it| it.accepted(&self.engine, mode)))
    }

    /// Each way to go on by one more edit.
    pub fn next(&self) -> impl Iterator<Item = Future> {
        let (engine, last) = (&self.engine, self.titles.len());
        let variations = engine.side(last).map(|side| engine.format.variations(side, engine.settings()));
        variations.into_iter().flatten().filter_map(move |Variation { title, text }| {
            let mut review = engine.review.clone();
            let name = Some(format!("{}+{}", engine.names[0], last + 1));
            review.versions.push(Version { name, text, files: review.versions[0].files.clone(), ..Version::default() });
            let future = Future { engine: engine.variant(review), titles: [self.titles.clone(), vec![title]].concat() };
            (future.accepted(Mode::None) == Some(true)).then_some(future)
        })
    }

    /// The demand's consumers that break: those that stay on today's version, or those that move and meet its data.
    /// One that cannot run today's version at all is left out, as the edit is not what breaks it.
    fn victims(&self, review: &Engine, demand: &Demand) -> Vec<Service> {
        let (last, newest) = (self.titles.len(), review.newest().unwrap_or_default());
        let (reader, writer) = if demand.mode.checks_forward() { (0, last) } else { (last, 0) };
        if last > 1 && !demand.mode.is_transitive()
            || !self.engine.wire(reader, writer).is_some_and(|wire| wire.breaks())
        {
            return Vec::new();
        }
        let today = |consumer: &Service| {
            let on_newest = |path: &String| review.lineage(path, newest).on(review, newest).map(str::to_owned);
            let needs = consumer.needs.iter().map(on_newest).collect::<Option<_>>()?;
            Some(Service { version: self.engine.names[0].clone(), needs, ..consumer.clone() })
        };
        let services = demand.consumers.iter().filter_map(today).collect();
        let engine = self.engine.variant(Review { services, ..self.engine.review.clone() });
        let Ok(fleet) = Fleet::new(&engine) else { return Vec::new() };
        let broken = fleet.listed_consumers().filter(|consumer| fleet.reading(consumer, reader, writer).0.breaks());
        broken.map(|consumer| engine.review.services[consumer.service].clone()).collect()
    }

    /// These versions as a review of their own, with the victims deployed so that the break happens.
    fn example(&self, mode: Mode, victims: Vec<Service>, they_stay: bool) -> Review {
        let today = &self.engine.names[0];
        let is_taken = |name: &String| victims.iter().any(|it| it.name == *name);
        let name = (0..).map(|attempt| format!("producer{}", "+".repeat(attempt))).find(|name| !is_taken(name));
        let producer =
            Service { pinned: !they_stay, ..Service::new(name.unwrap_or_default(), ServiceRole::Producer, today) };
        let version = if they_stay { today } else { Service::LATEST };
        let victims = victims.into_iter().map(|it| Service { version: version.into(), pinned: they_stay, ..it });
        Review {
            subject: Some(format!("Example: what {mode} lets through")),
            mode,
            services: [producer].into_iter().chain(victims).collect(),
            owner: None,
            reason: None,
            decision: None,
            ..self.engine.review.clone()
        }
    }
}

impl Engine {
    pub(crate) fn future(&self) -> Option<Future> {
        let newest = self.newest()?;
        let Version { text, files, .. } = self.review.versions[newest].clone();
        let versions = vec![Version { name: Some(self.names[newest].clone()), text, files, ..Version::default() }];
        let review = Review { versions, services: Vec::new(), ..self.review.clone() };
        Some(Future { engine: self.variant(review), titles: Vec::new() })
    }

    pub(super) fn loopholes(&self, advised: Mode, demands: &[Demand]) -> Vec<Loophole> {
        let Some(today) = self.future() else { return Vec::new() };
        let once: Vec<(Future, OnceCell<Vec<Future>>)> = today.next().map(|future| (future, OnceCell::new())).collect();
        let falls_short = |mode: &Mode| !mode.covers(advised) && (advised.covers(*mode) || *mode == self.review.mode);
        let loophole = |mode: Mode| {
            let accepted = || once.iter().filter(|(future, _)| future.accepted(mode) == Some(true));
            let twice = accepted().flat_map(|(future, next)| next.get_or_init(|| future.next().collect()));
            let mut futures = accepted().map(|(future, _)| future).chain(twice);
            futures.find_map(|future| through(self, future, mode, advised, demands)).unwrap_or_else(|| Loophole {
                mode,
                message: format!(
                    "{mode} checks less than {advised}, but Skew found no typical edit of this schema that shows it."
                ),
                breaks: Vec::new(),
                texts: Vec::new(),
                example: None,
            })
        };
        Mode::SEVEN.into_iter().filter(falls_short).map(loophole).collect()
    }
}

fn through(review: &Engine, future: &Future, mode: Mode, advised: Mode, demands: &[Demand]) -> Option<Loophole> {
    if future.accepted(mode) != Some(true) || future.accepted(advised) != Some(false) {
        return None;
    }
    let unmet = demands.iter().filter(|demand| !mode.covers(demand.mode));
    let (demand, victims) =
        unmet.map(|demand| (demand, future.victims(review, demand))).find(|(_, victims)| !victims.is_empty())?;
    let (today, they_stay) = (&future.engine.labels[0], demand.mode.checks_forward());
    let when = if they_stay { format!("still on {today} or older") } else { format!("when reading {today} data") };
    let breaks: Vec<String> = victims.iter().map(|it| it.name.clone()).collect();
    let is_listed = review.review.services.iter().any(|it| breaks.contains(&it.name));
    let who = text::list(breaks.iter().map(|name| if is_listed { code(name) } else { name.clone() }));
    Some(Loophole {
        mode,
        message: format!("{mode} lets you {}. That breaks {who}, {when}.", future.titles.join(", and next time ")),
        breaks,
        texts: future.engine.review.versions[1..].iter().map(|version| version.text.clone()).collect(),
        example: Some(Box::new(future.example(mode, victims, they_stay))),
    })
}
