//! `skew check`.

use anyhow::{Context, Result};
use skew_engine::Engine;
use skew_model::Report;

use super::{Source, link};
use crate::{
    args::{CheckArgs, Output},
    checked::{Checked, Exit},
    input::{Subject, Versions, document},
    output,
    progress::Progress,
    project::Project,
    run::Run,
    screen::{self, Screen},
    terminal,
};

pub fn run(args: &CheckArgs) -> Result<Exit> {
    let (input, fail_on) = (&args.input, args.gate.fail_on);
    let run = match super::source(input) {
        _ if args.pair.is_some() => return one(super::one_subject(input)?, args),
        Source::Project => Project::require(input)?.check(input, fail_on)?,
        Source::Git if input.inputs.len() > 1 => each_file(args)?,
        Source::Git => return given(vec![super::one_subject(input)?], args),
        Source::Given => return given(super::given_subjects(input)?, args),
    };
    emit(&run, args, |kind| render(&run, kind, args))
}

fn given(mut subjects: Vec<Subject>, args: &CheckArgs) -> Result<Exit> {
    if matches!(&subjects[..], [only] if !document::has_parts(only)) {
        return one(subjects.remove(0), args);
    }
    let mut run = Run { against: args.input.against.clone(), ..Run::default() };
    subjects.into_iter().for_each(|subject| run.check(subject, None, args.gate.fail_on));
    emit(&run, args, |kind| render(&run, kind, args))
}

/// As JSON, a single subject is its report alone.
fn one(subject: Subject, args: &CheckArgs) -> Result<Exit> {
    let pair = args.pair.as_deref().map(|pair| pair_of(&subject, pair)).transpose()?;
    let report = subject.report_by(|engine| report_on(engine, pair));
    // The notices and the plan take time, and the report alone does not need them.
    if args.output() == Output::Json && args.gate.fail_on.is_none() && args.write.is_empty() {
        return screen::print_json(&report).map(|()| Exit::of(&report));
    }
    let run = Run::of(vec![Checked::new(subject, report, None, args.gate.fail_on)]);
    emit(&run, args, |kind| match (kind, pair) {
        (Output::Json, _) => Screen::json(&run.subjects[0].report),
        (Output::Human, Some(pair)) => Ok(terminal::pair(&run.subjects[0], pair, args.all)),
        _ => render(&run, kind, args),
    })
}

fn emit(run: &Run, args: &CheckArgs, render: impl Fn(Output) -> Result<Screen>) -> Result<Exit> {
    for (kind, path) in &args.write {
        render(*kind)?.save(path)?;
    }
    render(args.output())?.print()?;
    Ok(run.exit())
}

fn render(run: &Run, kind: Output, args: &CheckArgs) -> Result<Screen> {
    Ok(match kind {
        Output::Human => terminal::run(run, args.all),
        Output::Json => Screen::json(&output::json(run))?,
        Output::Markdown => Screen::document(&output::comment(run, link::configured(&args.input)?.as_deref())),
        Output::Github => Screen::document(&output::github(run)),
        Output::Junit => Screen::document(&output::junit(run)?),
    })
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

fn each_file(args: &CheckArgs) -> Result<Run> {
    let input = &args.input;
    let (progress, recipe) = (Progress::new("files", input.inputs.len()), Project::recipe_for_files(input)?);
    let mut run = Run { against: input.against.clone(), ..Run::default() };
    for (versions, path) in Versions::of_each_file(input)?.iter().zip(&input.inputs) {
        let mode = input.settings.mode.unwrap_or_default();
        match recipe.assemble(versions) {
            Ok(subject) => run.check(subject, None, args.gate.fail_on),
            Err(error) => run.subjects.push(Checked::unusable(&path.to_string_lossy(), mode, error)),
        }
        progress.advance(1);
    }
    Ok(run)
}
