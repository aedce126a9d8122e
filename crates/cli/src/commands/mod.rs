//! One function for each subcommand.

mod audit;
mod check;
mod link;
mod plan;
mod rules;
mod trial;

use std::{fs::File, io::Write};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use skew_model::text::{self, code};

pub use self::audit::Audit;
use crate::{
    args::{Cli, Command, InitArgs, InputArgs},
    checked::Exit,
    input::{self, Subject, Versions, open, paths},
    project::{self, Project},
    screen::{self, PLAIN, Screen},
};

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Check(args) => return check::run(&args),
        Command::Plan(args) => return plan::run(&args),
        Command::Try(args) => return trial::run(&args),
        Command::Audit(args) => return audit::run(&args),
        Command::Link(args) => link::run(&args)?,
        Command::Init(args) => init(&args)?,
        Command::Rules { name } => rules::run(name.as_deref())?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skew", &mut script);
            screen::print_document(&String::from_utf8(script)?)?;
        }
    }
    Ok(Exit::Passed)
}

/// Where the arguments say that the versions are.
enum Source {
    Project,
    /// Each file's versions are in git.
    Git,
    Given,
}

fn source(args: &InputArgs) -> Source {
    let is_only_in_registry = || {
        args.registry.url.is_some() && args.subject.is_some() && args.config.is_none() && !Project::has_subject(args)
    };
    if args.inputs.is_empty() && !is_only_in_registry() {
        Source::Project
    } else if args.history || args.against.is_some() {
        Source::Git
    } else {
        Source::Given
    }
}

fn given_subjects(args: &InputArgs) -> Result<Vec<Subject>> {
    input::subjects(args, &Project::recipe_for_files(args)?)
}

fn one_subject(args: &InputArgs) -> Result<Subject> {
    match source(args) {
        Source::Project => Project::require(args)?.only_subject(args),
        Source::Given => open::pick(given_subjects(args)?, args.subject.as_deref()),
        Source::Git => match &Versions::of_each_file(args)?[..] {
            [versions] => Project::recipe_for_files(args)?.assemble(versions),
            _ => bail!("With `--against` or `--history` each file is a subject, and this takes only one."),
        },
    }
}

fn init(args: &InitArgs) -> Result<()> {
    let (draft, subjects) = project::init::draft(&args.folder)?;
    if args.print {
        return screen::print_document(&draft);
    }
    let path = args.folder.join(project::FILE_NAME);
    let shown = code(paths::shown(&path));
    if path.exists() {
        bail!("{shown} exists already, and is left as it is. `skew init --print` shows what would be written.");
    }
    let written = File::create_new(&path).and_then(|mut file| file.write_all(draft.as_bytes()));
    written.with_context(|| format!("Cannot write {shown}"))?;
    let subjects = text::count(subjects, "subject");
    Screen::default()
        .line(PLAIN, format!("Wrote {shown} with {subjects}. Set `mode` to your registry's, then run `skew check`."))
        .print()
}
