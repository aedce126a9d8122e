//! `skew check`.

use anyhow::{Context, Result};
use skew_engine::Engine;
use skew_model::Report;

use super::link;
use crate::{
    args::{CheckArgs, Output},
    input::{Recipe, Subject},
    notice::{Level, Notice},
    output,
    progress::Progress,
    project::Project,
    screen, terminal,
    verdict::{Checked, Exit, Run},
};

pub fn run(args: &CheckArgs) -> Result<Exit> {
    let kind = if args.json { Output::Json } else { args.output };
    let input = &args.input;
    let is_one = args.pair.is_some() || !input.inputs.is_empty() && Recipe::from_arguments(input)?.len() == 1;
    let run = if is_one {
        let subject = super::one_subject(input)?;
        let pair = args.pair.as_deref().map(|pair| pair_of(&subject, pair)).transpose()?;
        let report = subject.report_by(|engine| report_on(engine, pair));
        if kind == Output::Json {
            screen::print_json(&report)?;
            let is_stopped = args.gate.fail_on.is_some_and(|threshold| report.assessment.status >= threshold);
            return Ok(Exit::of(&report).max(Exit::passed_if(!is_stopped)));
        }
        let mut checked = Checked::new(subject, report, None).gate(args.gate.fail_on);
        if pair.is_some() {
            keep_only_findings(&mut checked);
        }
        if kind == Output::Human {
            terminal::subject(&checked, pair, args.all).print()?;
            return Ok(checked.status);
        }
        Run { subjects: vec![checked], notices: Vec::new() }
    } else if input.inputs.is_empty() {
        Project::require(input.config.as_deref())?.check(input, args.gate.fail_on)?
    } else {
        each_file(args)?
    };
    match kind {
        Output::Human => terminal::run(&run, input.subject.is_some(), args.all).print(),
        Output::Json => screen::print_json(&output::json(&run)),
        Output::Markdown => screen::print_document(&output::markdown(&run, link::configured(input)?.as_deref())),
        Output::Github => screen::print_document(&output::github(&run)),
        Output::Junit => screen::print_document(&output::junit(&run)?),
    }?;
    Ok(run.status())
}

fn pair_of(subject: &Subject, pair: &str) -> Result<(usize, usize)> {
    let (reader, writer) = pair.split_once(',').context("`--pair` takes a reader and a writer, such as `0,2`.")?;
    Ok((subject.version(reader)?, subject.version(writer)?))
}

fn report_on(engine: &Engine, pair: Option<(usize, usize)>) -> Report {
    const CELLS_AT_A_TIME: usize = 20_000;
    let cells = engine.review().versions.len().pow(2);
    if cells > CELLS_AT_A_TIME {
        let progress = Progress::new("pairs", cells);
        while engine.overview(CELLS_AT_A_TIME).pending > 0 {
            progress.advance(CELLS_AT_A_TIME);
        }
    }
    match pair {
        Some((reader, writer)) => {
            Report { findings: engine.pair(reader, writer).findings, ..engine.overview(usize::MAX) }
        }
        None => engine.report(),
    }
}

/// Leaves the input's problems, and every finding in the report.
fn keep_only_findings(checked: &mut Checked) {
    checked.notices.retain(|notice| notice.rule == "skew/input");
    for finding in &checked.report.findings {
        let level = if finding.refuses || finding.wire.can_read() != Some(true) { Level::Warning } else { Level::Note };
        checked.notices.push(Notice::of_finding(&checked.subject, level, finding));
    }
}

fn each_file(args: &CheckArgs) -> Result<Run> {
    let progress = Progress::new("files", args.input.inputs.len());
    let mut run = Run::default();
    for (recipe, path) in Recipe::from_arguments(&args.input)?.iter().zip(&args.input.inputs) {
        run.subjects.push(match recipe.assemble() {
            Ok(subject) => {
                let report = subject.report_by(Engine::report);
                Checked::new(subject, report, None).gate(args.gate.fail_on)
            }
            Err(error) => {
                Checked::unusable(&path.to_string_lossy(), args.input.settings.mode.unwrap_or_default(), error)
            }
        });
        progress.advance(1);
    }
    Ok(run)
}
