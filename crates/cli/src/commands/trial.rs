//! `skew try`.

use anyhow::{Context, Result};
use skew_model::Framing;

use crate::{args, args::TryArgs, checked::Exit, input::tree, screen, terminal};

pub fn run(args: &TryArgs) -> Result<Exit> {
    let subject = super::one_subject(&args.input)?;
    let engine = subject.sound_engine()?;
    let newest = subject.review.versions.iter().rposition(|version| !version.deleted).unwrap_or_default();
    let writer = args.writer.as_deref().map_or(Ok(newest), |writer| subject.version(writer))?;
    let message = match &args.data_file {
        Some(path) => String::from_utf8(tree::read(path)?).context("Give a binary message as hex or base64")?,
        None => args.data.clone().unwrap_or_default(),
    };
    let framing = match args.framing {
        args::Framing::Detect => Framing::Detect,
        args::Framing::Bare => Framing::Bare,
        args::Framing::Confluent => Framing::Confluent,
    };
    let trial = engine.try_message(writer, &message, framing);
    if args.json { screen::print_json(&trial) } else { terminal::trial(&subject, writer, &trial).print() }?;
    let arrives = trial.reads.iter().all(|read| !read.wire.breaks());
    Ok(if trial.misfit.is_some() { Exit::Unusable } else { Exit::passed_if(arrives) })
}
