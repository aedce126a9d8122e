//! Counts what happens to messages, and keeps one example of each cause.

use std::{cmp::Reverse, collections::BTreeMap};

use skew_model::{BatchCause, BatchMisfit, BatchReader, BatchReport, Misfit, Wire, Witness};

use super::{candidate::Candidate, header::Header, notation::Notation, wording};
use crate::Engine;

const CAUSES_KEPT: usize = 20;
const LINES_KEPT: usize = 10;

pub(super) struct Tally {
    /// How many have been read, and so the number of the latest.
    pub lines: usize,
    pub readers: Vec<Reader>,
    /// How many messages each version wrote.
    pub written: BTreeMap<usize, usize>,
    /// A version that was not chosen as the writer of a message, but fits it too.
    pub other_writer: Option<usize>,
    pub notations: Vec<Notation>,
    pub headers: Vec<&'static str>,
    report: BatchReport,
}

pub(super) struct Reader {
    /// Its place among the services, if it is a listed consumer.
    pub member: Option<usize>,
    pub counts: BatchReader,
}

/// The entry that `is_it`, or else a new one if there is room.
fn entry<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> Option<&mut T> {
    let index = list.iter().position(is_it).unwrap_or(list.len());
    if index == list.len() && index < CAUSES_KEPT {
        list.push(new());
    }
    list.get_mut(index)
}

fn remember(lines: &mut Vec<usize>, line: usize) {
    lines.extend((lines.len() < LINES_KEPT).then_some(line));
}

impl Tally {
    pub fn new(readers: Vec<Reader>) -> Self {
        let (written, notations, headers, report) = Default::default();
        Tally { lines: 0, readers, written, other_writer: None, notations, headers, report }
    }

    pub fn add_tombstone(&mut self) {
        self.lines += 1;
        self.report.tombstones += 1;
    }

    /// Counts the next `count` lines as bad.
    pub fn add_misfits(&mut self, misfit: Misfit, count: usize) {
        let new = || BatchMisfit::new(misfit.clone());
        // At one field, reasons differ only in the values that they quote.
        let is_alike =
            |it: &BatchMisfit| it.misfit == misfit || !misfit.path.is_empty() && it.misfit.path == misfit.path;
        if let Some(group) = entry(&mut self.report.misfits, is_alike, new) {
            group.count = group.count.saturating_add(count);
            remember(&mut group.lines, self.lines.saturating_add(1));
        }
        self.lines = self.lines.saturating_add(count);
        self.report.bad_lines = self.report.bad_lines.saturating_add(count);
    }

    /// Returns whether this is the first message from `writer`.
    pub fn add_message(&mut self, candidate: &Candidate, writer: usize) -> bool {
        self.lines = self.lines.saturating_add(1);
        self.report.messages += 1;
        entry(&mut self.notations, |it| *it == candidate.notation, || candidate.notation);
        if let Some(name) = candidate.header.map(Header::name) {
            entry(&mut self.headers, |it| *it == name, || name);
        }
        let written = self.written.entry(writer).or_default();
        *written += 1;
        *written == 1
    }

    pub fn report(self, engine: &Engine) -> BatchReport {
        let understood = wording::understood(engine, &self);
        let mut report = self.report;
        report.understood = understood;
        report.misfits.sort_by_key(|group| Reverse(group.count));
        report.readers = self.readers.into_iter().map(|reader| reader.counts).collect();
        report.readers.sort_by_key(|reader| Reverse((reader.wire, reader.failed, reader.misread)));
        for reader in &mut report.readers {
            reader.causes.sort_by_key(|cause| Reverse((cause.wire, cause.count)));
            reader.summary = wording::of_reader(engine, reader, report.messages);
        }
        report.summary = wording::summary(engine, &report);
        report
    }
}

impl Reader {
    pub fn version(version: usize) -> Self {
        let mut counts = BatchReader::default();
        counts.reader = version;
        Reader { member: None, counts }
    }

    pub fn consumer(member: usize, name: &str, runs: usize) -> Self {
        let mut counts = Reader::version(runs).counts;
        counts.service = Some(name.into());
        Reader { member: Some(member), counts }
    }

    /// A message counts once, under the first of its worst causes.
    pub fn add(&mut self, engine: &Engine, witness: Witness, writer: usize, line: usize) {
        let (counts, wire) = (&mut self.counts, witness.outcome());
        match wire {
            Wire::Safe | Wire::Unknown => return,
            Wire::Lossy => counts.lossy += 1,
            Wire::Misreads => counts.misread += 1,
            Wire::Fails => counts.failed += 1,
        }
        counts.wire = counts.wire.max(wire);
        let mark = witness.marks.iter().find(|mark| mark.kind.wire() == wire);
        let pointer = mark.and_then(|mark| mark.written.as_deref().or(mark.read.as_deref()));
        let path = field_path(engine, [writer, counts.reader], pointer.unwrap_or_default());
        let new = || {
            let mut cause = BatchCause::default();
            cause.message = witness.error.clone().or(mark.map(|mark| mark.text.clone())).unwrap_or_default();
            (cause.wire, cause.path, cause.writer, cause.example) = (wire, path.clone(), writer, witness.clone());
            cause
        };
        if let Some(cause) = entry(&mut counts.causes, |it| it.wire == wire && it.path == path, new) {
            cause.count += 1;
            remember(&mut cause.lines, line);
        }
    }
}

/// The field that a JSON pointer lies in. List positions and map keys differ from message to message, so they go.
fn field_path(engine: &Engine, versions: [usize; 2], pointer: &str) -> String {
    pointer.split('/').skip(1).fold(String::new(), |path, name| {
        let longer = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        if versions.iter().any(|&version| engine.has_path(version, &longer)) { longer } else { path }
    })
}
