//! `skew link`.

use std::env;

use anyhow::Result;
use skew_model::Review;

use crate::{
    args::{InputArgs, LinkArgs, PlaygroundArg},
    output,
    project::Project,
    screen::{self, Screen, WARNING},
};

/// Where `./dev serve` listens. There is no public host.
const LOCAL_PLAYGROUND: &str = "http://127.0.0.1:8080/";

pub fn run(args: &LinkArgs) -> Result<()> {
    let subject = super::one_subject(&args.input)?;
    // A schema that does not parse is worth a link too, but a review past a limit would not open.
    if subject.engine().is_none() {
        subject.sound_engine()?;
    }
    if args.review {
        return screen::print_json(subject.tidied());
    }
    let base = base(&args.playground, &args.input)?;
    let embed = if !args.embed {
        ""
    } else if base.contains('?') {
        "&embed"
    } else {
        "?embed"
    };
    let link = output::link(&(base + embed), subject.tidied());
    if link.len() > output::LONG_LINK {
        let advice = "Chat tools may cut it short; `--review` prints the review as a file instead.";
        Screen::default().line(WARNING, format!("This link has {} characters. {advice}", link.len())).print_aside();
    }
    screen::print_document(&link)
}

pub fn to(review: &Review, playground: &PlaygroundArg, input: &InputArgs) -> Result<String> {
    Ok(output::link(&base(playground, input)?, review))
}

fn base(playground: &PlaygroundArg, input: &InputArgs) -> Result<String> {
    let address = playground.address.clone().map_or_else(|| configured(input), |address| Ok(Some(address)))?;
    Ok(address.as_deref().unwrap_or(LOCAL_PLAYGROUND).split('#').next().unwrap_or_default().into())
}

/// The playground's address, from the environment or else from `skew.toml`.
pub fn configured(input: &InputArgs) -> Result<Option<String>> {
    match env::var("SKEW_PLAYGROUND") {
        Ok(address) if !address.is_empty() => Ok(Some(address)),
        _ => Ok(Project::find(input.config.as_deref())?.and_then(|project| project.config.playground)),
    }
}
