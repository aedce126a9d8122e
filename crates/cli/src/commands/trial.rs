//! `skew try`.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow};
use skew_engine::Engine;
use skew_messages::Messages;
use skew_model::{BatchReport, Framing, ReasonKind, Wire, limits};

use crate::{
    args::{self, TryArgs},
    checked::Exit,
    input::{Unusable, tree},
    progress::Progress,
    screen, terminal,
};

const CHUNK_BYTES: usize = 256 * 1024;

pub fn run(args: &TryArgs) -> Result<Exit> {
    let subject = super::one_subject(&args.input)?;
    let engine = subject.sound_engine()?;
    if !subject.review.services.is_empty() {
        // The engine leaves out every consumer if one service is wrong, and then nobody would seem to break.
        let fault = engine.assessment().reasons.into_iter().find(|it| it.kind == ReasonKind::InvalidInput);
        fault.map_or(Ok(()), |it| Err(anyhow!(it.message)))?;
    }
    let writer = args.writer.as_deref().map(|writer| subject.version(writer)).transpose()?;
    let framing = match args.framing {
        args::Framing::Detect => Framing::Detect,
        args::Framing::Bare => Framing::Bare,
        args::Framing::Confluent => Framing::Confluent,
    };
    let mut source = match &args.data_file {
        Some(path) => tree::open(path)?,
        None => Box::new(Cursor::new(args.data.clone().unwrap_or_default())),
    };
    let start = next_chunk(&mut source, limits::VERSION_BYTES + 1)?;

    if args.lines || skew_messages::are_many(engine, &start, framing) {
        let size = args.data_file.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |about| about.len());
        let messages = Messages::new(engine, &start, writer, framing);
        let report = read_all(engine, messages, start.as_slice().chain(source), size as usize)?;
        if args.json { screen::print_json(&report) } else { terminal::batch(&report).print() }?;
        return Ok(match report.readers.iter().any(|reader| reader.wire.breaks()) {
            true => Exit::Failed,
            false if report.messages == 0 || report.bad_lines > 0 => Exit::Unusable,
            false => Exit::Passed,
        });
    }
    let newest = subject.review.versions.iter().rposition(|version| !version.deleted).unwrap_or_default();
    let writer = writer.unwrap_or(newest);
    let trial = engine.try_message(writer, &String::from_utf8_lossy(&start), framing);
    if args.json { screen::print_json(&trial) } else { terminal::trial(&subject, writer, &trial).print() }?;
    let arrives =
        !(trial.reads.iter().map(|it| it.wire)).chain(trial.consumers.iter().map(|it| it.wire)).any(Wire::breaks);
    Ok(if trial.misfit.is_some() { Exit::Unusable } else { Exit::passed_if(arrives) })
}

/// Empty at the end.
fn next_chunk(source: &mut impl Read, most: usize) -> Result<Vec<u8>> {
    let mut chunk = Vec::new();
    source.take(most as u64).read_to_end(&mut chunk).context("Cannot read the messages")?;
    Ok(chunk)
}

fn read_all(engine: &Engine, mut messages: Messages, mut source: impl Read, size: usize) -> Result<BatchReport> {
    let progress = Progress::of_bytes(size);
    loop {
        let chunk = next_chunk(&mut source, CHUNK_BYTES)?;
        if chunk.is_empty() {
            return messages.finish().map_err(|problem| Unusable(vec![problem]).into());
        }
        messages.feed(engine, &chunk);
        progress.advance(chunk.len());
    }
}
