//! Who breaks if the newest version ships and no consumer moves.

use rustc_hash::FxHashMap;
use skew_model::{Break, Outcome, Wire, text::code};

use super::{Fleet, Log, Member, reading::Cause};
use crate::pair_report::Proof;

/// The worst that a consumer meets among some versions' data.
#[derive(Clone, Copy)]
pub(crate) struct Exposure<'a> {
    pub consumer: &'a Member,
    pub reader: usize,
    pub writer: usize,
    pub wire: Wire,
    pub cause: Cause,
}

impl Fleet<'_> {
    /// Of equally bad writers, the first.
    pub fn exposure<'a>(
        &self,
        consumer: &'a Member,
        reader: usize,
        writers: impl Iterator<Item = usize>,
    ) -> Option<Exposure<'a>> {
        let exposures = writers.map(|writer| {
            let (wire, cause) = self.reading(consumer, reader, writer);
            Exposure { consumer, reader, writer, wire, cause }
        });
        exposures.reduce(|worst, next| if next.wire > worst.wire { next } else { worst })
    }

    /// Each consumer's, before anything ships.
    pub fn exposures_today(&self) -> Vec<Exposure<'_>> {
        let today = Log::today(self);
        self.consumers().filter_map(|(_, it)| self.exposure(it, it.runs, today.within(it.reach))).collect()
    }

    /// The consumers that are broken today because they, or a producer, run the newest version already.
    pub fn broken_by_newest(&self) -> Vec<Exposure<'_>> {
        let (today, new, before) = (Log::today(self), self.newest, self.engine.running_before(self.newest));
        let is_to_blame = |it: &Exposure| {
            let [reader, writer] = [it.reader, it.writer].map(|version| if version == new { before } else { version });
            let (wire, cause) = self.reading(it.consumer, reader, writer);
            // The older version has no such field, so the consumer came to depend on it with this change.
            let is_new_need = matches!(cause, Cause::NoPath(_)) && cause != it.cause && reader != it.reader;
            wire < it.wire || is_new_need
        };
        let first_breaks = self.listed_consumers().filter_map(|consumer| {
            let Member { runs, reach, .. } = *consumer;
            let writers = today.within(reach).filter(|&writer| runs == new || writer == new);
            let mut exposures = writers.filter_map(|writer| self.exposure(consumer, runs, [writer].into_iter()));
            exposures.find(|it| it.wire.breaks() && is_to_blame(it))
        });
        first_breaks.collect()
    }

    /// Every way in which `writer`'s data breaks `consumer` on version `reader`.
    pub fn each_break<'a>(&self, consumer: &'a Member, reader: usize, writer: usize) -> Vec<Exposure<'a>> {
        let breaks = self.readings(consumer, reader, writer).filter(|(wire, _)| wire.breaks());
        breaks.map(|(wire, cause)| Exposure { consumer, reader, writer, wire, cause }).collect()
    }

    /// Each consumer's, once every unpinned producer has shipped the newest version.
    pub fn exposures_on_shipping(&self) -> Vec<Exposure<'_>> {
        let today = Log::today(self);
        let mut shipped = today.clone();
        self.producers().for_each(|(index, producer)| shipped.deploy(self, index, self.goal(producer)));
        shipped.wait(0);
        let exposure = |it| match it {
            // It moves when the version is registered, which is before any producer can.
            &Member { follows: true, reach, .. } => {
                self.exposure(it, self.newest, today.within(reach).chain(shipped.within(reach)))
            }
            _ => self.exposure(it, it.runs, shipped.within(it.reach)),
        };
        self.consumers().map(|(_, it)| it).filter_map(exposure).collect()
    }

    /// Those of listed consumers, each with its cause and example message. Consumers that break alike share the work.
    pub fn as_breaks<'a>(&self, exposures: impl IntoIterator<Item = Exposure<'a>>) -> Vec<Break> {
        let mut explained = FxHashMap::default();
        let describe = |exposure: Exposure<'a>| {
            let Exposure { consumer, reader, writer, wire, cause } = exposure;
            let decoding = consumer.profile.as_ref().map(|it| (it.decoder, it.uses_writer_schema));
            let (why, finding) = explained
                .entry((decoding, cause, reader, writer))
                .or_insert_with(|| self.explain(exposure, Proof::Wanted));
            let verb = match (wire, cause) {
                (Wire::Unknown, _) => "may not be able to read".into(),
                (_, Cause::Strict) => "is strict, and rejects".into(),
                (Wire::Fails, _) => "can't read".into(),
                (_, Cause::Whole) => "misreads".into(),
                _ => format!("{} in", self.label(exposure)),
            };
            let (name, data) = (code(&consumer.name), self.name(writer));
            let message = format!("On {}, {name} {verb} {data} data. {why}", self.schema_name(consumer, reader));
            let (service, share, finding) = (consumer.name.clone(), consumer.share, finding.clone());
            Break { service, reader, writer, wire, message, share, finding }
        };
        exposures.into_iter().filter(|it| !it.consumer.assumed).map(describe).collect()
    }

    /// What to call the schema that `consumer` reads with on `version`.
    pub fn schema_name(&self, consumer: &Member, version: usize) -> &str {
        let has_own = consumer.profile.as_ref().is_some_and(|it| self.view(it.decoder).has_own_schema());
        if has_own { "its own schema" } else { self.name(version) }
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let exposures = self.exposures_on_shipping();
        let outcome = |member: &Member| {
            let exposure = exposures.iter().find(|it| it.consumer.service == member.service);
            let label = exposure.map(|&it| self.label(it)).unwrap_or_default();
            Outcome { service: member.name.clone(), runs: member.runs, wire: exposure.map(|it| it.wire), label }
        };
        self.members.iter().filter(|it| !it.assumed).map(outcome).collect()
    }
}
