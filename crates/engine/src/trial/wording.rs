//! The sentences of a batch's report.

use skew_model::{
    BatchReader, BatchReport, Problem, Wire,
    text::{self, code, thousands},
};

use super::{consumer::Consumers, tally::Tally};
use crate::Engine;

fn count(number: usize, noun: &str) -> String {
    text::count(thousands(number), noun)
}

pub(super) fn understood(engine: &Engine, tally: &Tally) -> String {
    if tally.written.is_empty() {
        return String::new();
    }
    let mut said = format!("Read as {}", text::list(tally.notations.iter().map(|notation| notation.name())));
    if !tally.headers.is_empty() {
        said += &format!(", with {}", text::list(&tally.headers));
    }
    let writers = tally.written.iter().map(|(&writer, &messages)| match tally.written.len() {
        1 => engine.labels[writer].clone(),
        _ => format!("{} ({})", engine.labels[writer], thousands(messages)),
    });
    said += &format!(", and as written by {}.", text::list(writers));
    if let Some(other) = tally.other_writer {
        said += &format!(" Some also fit {}: if it wrote them, choose it as the writer.", engine.labels[other]);
    }
    said
}

pub(super) fn of_reader(engine: &Engine, reader: &BatchReader, messages: usize) -> String {
    let version = &engine.labels[reader.reader];
    let who = reader.service.as_ref().map_or_else(|| format!("a consumer on {version}"), code);
    let outcomes = [
        (reader.failed, "fails", "fail", "for"),
        (reader.misread, "is misread", "are misread", "by"),
        (reader.lossy, "loses detail", "lose detail", "for"),
    ];
    let mut met = outcomes.into_iter().filter(|(number, ..)| *number > 0).map(|(number, one, several, preposition)| {
        (thousands(number), if number == 1 { one } else { several }, preposition)
    });
    let Some((number, verb, preposition)) = met.next() else {
        return format!("Every message is read correctly by {who}.");
    };
    let others: String = met.map(|(number, verb, _)| format!(", and {number} more {verb}")).collect();
    format!("{number} of {} {verb} {preposition} {who}{others}.", count(messages, "message"))
}

/// Without this, nobody would seem to break.
pub(super) fn consumers_left_out(fault: &Problem) -> String {
    format!(" Skew couldn't try the listed consumers. {}", fault.message)
}

pub(super) fn summary(engine: &Engine, report: &BatchReport) -> String {
    let left_out = Consumers::of(engine).err().map(|fault| consumers_left_out(&fault));
    let mut said = match report.readers.first() {
        _ if [report.messages, report.bad_lines, report.tombstones] == [0; 3] => super::EMPTY.into(),
        _ if report.messages == 0 => "No message could be read.".into(),
        Some(worst) if worst.wire != Wire::Safe => worst.summary.clone(),
        _ if left_out.is_some() => format!("The newest versions read {}.", count(report.messages, "message")),
        _ => format!("No reader breaks on {}.", count(report.messages, "message")),
    };
    said.extend(left_out);
    if report.bad_lines > 0 {
        said += &format!(" Skew could not use {} of the input.", count(report.bad_lines, "line"));
    }
    if report.tombstones > 0 {
        said += &format!(" Skew skipped {} with no value.", count(report.tombstones, "record"));
    }
    said
}
