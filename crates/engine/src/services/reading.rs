//! What one consumer gets from one version's data, given how it reads and what it depends on.

use std::ops::Range;

use skew_model::{Reading, Wire};

use super::{
    Fleet, Member,
    decoder::{Dependence, Need, View},
    profile::ConsumerProfile,
    writer_schema,
};
use crate::lineage::lies_within;

/// Why a consumer does not simply read a version's data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Whole,
    Strict,
    Need(usize),
    /// The reader has no such field.
    NoPath(usize),
    Meaning {
        need: usize,
        changed_in: usize,
    },
}

impl Fleet<'_> {
    /// What `consumer`, on version `reader`, gets from `writer`'s data. Of equally bad causes, a need comes first.
    pub fn reading(&self, consumer: &Member, reader: usize, writer: usize) -> (Wire, Cause) {
        worst(self.readings(consumer, reader, writer))
    }

    /// One for each need, and last the one for decoding.
    pub(super) fn readings(
        &self,
        consumer: &Member,
        reader: usize,
        writer: usize,
    ) -> impl Iterator<Item = (Wire, Cause)> {
        consumer.profile.iter().flat_map(move |profile| {
            let needs = profile.needs.iter().map(move |&it| self.need_reading(consumer, profile, it, reader, writer));
            needs.chain([self.decoding(profile, reader, writer)])
        })
    }

    /// Whether anything that `consumer` depends on fares worse `after` than `before`, each a reader and a writer.
    pub fn worsens(&self, consumer: &Member, before: (usize, usize), after: (usize, usize)) -> bool {
        let [before, after] = [before, after].map(|(reader, writer)| self.readings(consumer, reader, writer));
        before.zip(after).any(|((was, _), (is, _))| is > was)
    }

    /// Whether a reading is proved to work.
    pub fn reads(&self, consumer: &Member, reader: usize, writer: usize) -> bool {
        self.reading(consumer, reader, writer).0 <= Wire::Lossy
    }

    /// The part of a reading that does not depend on which fields the consumer uses.
    fn decoding(&self, profile: &ConsumerProfile, reader: usize, writer: usize) -> (Wire, Cause) {
        let view = self.view(profile.decoder);
        let (reader, writer) = (view.reader(reader), view.writer(writer));
        let whole = || (view.engine.wire(reader, writer).unwrap_or(Wire::Unknown), Cause::Whole);
        let strict = || {
            let ask = || view.ask(reader, writer, Reading::Strict);
            (*view.decoder.strict.borrow_mut().entry((reader, writer)).or_insert_with(ask), Cause::Strict)
        };
        worst(profile.decodes_all.then(whole).into_iter().chain(profile.strict.then(strict)))
    }

    /// A version in the middle of a migration has a field under two names. Usually producers fill both first, and a
    /// consumer then reads one. A consumer that has to move before they do must read whichever a message has.
    pub(super) fn reads_either_name(&self, profile: &ConsumerProfile, version: usize) -> bool {
        let must_move_first = |before| self.decoding(profile, before, version).0 > Wire::Lossy;
        !self.view(profile.decoder).has_own_schema()
            && (profile.moves_early || self.engine.previous(version).is_some_and(must_move_first))
    }

    /// Which of the need's names on `version` the consumer reads there.
    pub(super) fn names_read(&self, consumer: &Member, need: &Need, version: usize) -> Range<usize> {
        let Some(profile) = &consumer.profile else { return 0..0 };
        let view = self.view(profile.decoder);
        let names = need.names_on(view.engine, view.reader(version));
        let only = match names.len() {
            0 | 1 => return 0..names.len(),
            _ if self.reads_either_name(profile, version) => return 0..names.len(),
            _ if version == consumer.runs => names.iter().position(|name| *name == need.path).unwrap_or(0),
            _ if self.decoding(profile, consumer.runs, version).0 > Wire::Lossy => return 0..names.len(),
            count => count - 1,
        };
        only..only + 1
    }

    /// The newest of [`Fleet::names_read`].
    pub(super) fn name_read<'n>(&self, consumer: &Member, need: &'n Need, version: usize) -> Option<&'n str> {
        let view = self.view(consumer.profile.as_ref()?.decoder);
        let position = self.names_read(consumer, need, version).next_back()?;
        Some(&need.names_on(view.engine, view.reader(version))[position])
    }

    fn need_reading(
        &self,
        consumer: &Member,
        profile: &ConsumerProfile,
        index: usize,
        version: usize,
        writer: usize,
    ) -> (Wire, Cause) {
        let view = self.view(profile.decoder);
        let (need, reader, writer) = (&view.decoder.needs[index], view.reader(version), view.writer(writer));
        // Data from before the field existed is no loss to a consumer that never said it depends on it.
        let is_unlisted = need.dependence == Dependence::Presumed
            || need.dependence == Dependence::Possible && writer < consumer.runs;
        if is_unlisted && need.names_on(view.engine, writer).is_empty() {
            return (Wire::Safe, Cause::Need(index));
        }
        let by_name = |position: usize| {
            let path = &need.names_on(view.engine, reader)[position];
            let resolved = || {
                let lost = view.engine.lost_renames(reader, writer).iter().any(|it| lies_within(path, &it.reader_path));
                view.ask(reader, writer, Reading::Path(path)).max(if lost { Wire::Misreads } else { Wire::Safe })
            };
            match profile.uses_writer_schema {
                true => writer_schema::reading(view, path, reader, writer),
                false => *need.wires.borrow_mut().entry((reader, writer, position)).or_insert_with(resolved),
            }
        };
        let Some(wire) = self.names_read(consumer, need, version).map(by_name).min() else {
            let is_listed = need.dependence == Dependence::Listed;
            return (if is_listed { Wire::Misreads } else { Wire::Safe }, Cause::NoPath(index));
        };
        let changed = need.meaning_changes.iter().find(|&&at| reader.min(writer) < at && at <= reader.max(writer));
        match (wire, changed) {
            (Wire::Safe | Wire::Lossy | Wire::Unknown, Some(&changed_in)) => {
                (Wire::Misreads, Cause::Meaning { need: index, changed_in })
            }
            (Wire::Misreads, None) if need.dependence == Dependence::Possible => (Wire::Unknown, Cause::Need(index)),
            // A rounded value or an enum's fallback is not the real value.
            (Wire::Lossy, None) if need.dependence != Dependence::Presumed => (Wire::Misreads, Cause::Need(index)),
            _ => (wire, Cause::Need(index)),
        }
    }
}

impl View<'_> {
    pub(super) fn ask(self, reader: usize, writer: usize, reading: Reading) -> Wire {
        self.engine.with_pair(reader, writer, |pair| self.engine.format.wire(pair, reading)).unwrap_or(Wire::Unknown)
    }
}

/// Of equally bad readings, the first.
fn worst(readings: impl Iterator<Item = (Wire, Cause)>) -> (Wire, Cause) {
    readings.fold((Wire::Safe, Cause::Whole), |worst, next| if next.0 > worst.0 { next } else { worst })
}
