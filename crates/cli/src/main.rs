//! The `skew` command: files, git and terminal output around the engine.
//!
//! Invariants: every verdict and every sentence about a schema comes from the engine. Whatever is printed passes
//! through [`screen`], so control characters in users' text never reach the terminal. Only [`registry`] uses the
//! network, and only when it is given an address.

mod answers;
mod args;
mod checked;
mod commands;
mod deploy_order;
mod diff;
mod entries;
mod gate;
mod git;
mod input;
mod notice;
mod output;
mod parallel;
mod progress;
mod project;
mod registry;
mod review_settings;
mod run;
mod screen;
mod terminal;

use std::{env, process::ExitCode};

use clap::Parser;
use skew_model::{FormatId, Mode, Plan, Report};

use crate::{args::Cli, checked::Exit, input::Unusable, screen::Screen};

/// Parsing and comparing make many small allocations, which take the system's allocator a sixth of a long run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => {
            cli.color.apply();
            commands::run(cli.command)
        }
        Err(error) if error.use_stderr() && wants_json() => Err(anyhow::anyhow!(first_paragraph(&error))),
        // A usage error quotes the arguments, which may be anyone's file names.
        Err(error) if error.use_stderr() => {
            Screen::default().block("", screen::PLAIN, &error.render().to_string()).print_aside();
            Ok(Exit::Unusable)
        }
        Err(help) => help.exit(),
    };
    let status = outcome.unwrap_or_else(|error| {
        explain(error);
        Exit::Unusable
    });
    ExitCode::from(status as u8)
}

/// Read from the bare arguments, because a bad flag must be answered in JSON too.
fn wants_json() -> bool {
    let words: Vec<_> = env::args_os().take_while(|word| word != "--").collect();
    words.iter().any(|word| word == "--json" || word == "--output=json")
        || words.windows(2).any(|pair| pair[0] == "--output" && pair[1] == "json")
}

fn first_paragraph(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let lines: Vec<_> = text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
    lines.join(" ").trim_start_matches("error: ").to_owned()
}

fn explain(error: anyhow::Error) {
    let problems = Unusable::problems_of(error);
    if wants_json() {
        let report = Report::unusable(FormatId::default(), Mode::default(), problems.clone());
        let printed = if env::args_os().any(|word| word == "plan") {
            screen::print_json(&Plan { assessment: report.assessment, problems: report.problems, ..Plan::default() })
        } else {
            screen::print_json(&report)
        };
        if printed.is_ok() {
            return;
        }
    }
    let mut screen = Screen::default();
    problems.iter().for_each(|problem| terminal::loose_problem(&mut screen, problem));
    screen.print_aside();
}
