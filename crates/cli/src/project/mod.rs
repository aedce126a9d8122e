//! `skew.toml`: a repository's subjects, and what was agreed about each.

mod check;
mod config;
pub mod init;
mod waivers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skew_model::{
    Mode, Problem, Review, Service,
    text::{self, code},
};

use self::config::{Config, SubjectConfig};
pub use self::{check::MODE_WEAKENED, waivers::Waivers};
use crate::{
    args::InputArgs,
    input::{Recipe, Reference, Subject, Tree, Unusable, Versions, open, paths, tree},
};

pub const FILE_NAME: &str = "skew.toml";

pub struct Project {
    path: PathBuf,
    text: String,
    pub config: Config,
}

impl Project {
    /// The given file, or else the nearest one in the working folder or above it.
    pub fn find(given: Option<&Path>) -> Result<Option<Project>> {
        let here = paths::real(Path::new("."));
        let nearest = || here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
        let Some(path) = given.map(paths::real).or_else(nearest) else { return Ok(None) };
        let bytes = tree::read(&path)?;
        Project::parse(path, bytes).map(Some)
    }

    pub fn require(given: Option<&Path>) -> Result<Project> {
        Project::find(given)?.context(
            "There is no input. Name the versions, as in `skew check v1.avsc v2.avsc`, or run `skew init` to write a \
             skew.toml.",
        )
    }

    fn parse(path: PathBuf, bytes: Vec<u8>) -> Result<Project> {
        let shown = paths::shown(&path);
        let text = String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", code(&shown)))?;
        let config =
            Config::parse(&text).map_err(|problem| Unusable(vec![Problem { file: Some(shown), ..*problem }]))?;
        Ok(Project { path, text, config })
    }

    /// The subject that `--subject` names, or else all that have files here. The rest are listed for audits.
    fn chosen(&self, args: &InputArgs) -> Result<Vec<(&String, &SubjectConfig)>> {
        if args.history {
            bail!("`--history` needs a file. In skew.toml, give the subject a `history` instead.");
        }
        let with_files = self.config.subjects.iter().filter(|(_, subject)| subject.has_files());
        let is_wanted = |name: &String| args.subject.as_ref().is_none_or(|wanted| wanted == name);
        let chosen: Vec<_> = with_files.clone().filter(|(name, _)| is_wanted(name)).collect();
        let names = text::list(with_files.map(|(name, _)| code(name)));
        match &args.subject {
            _ if names.is_empty() => bail!("No subject in {} has `versions` or a `history`.", paths::shown(&self.path)),
            Some(wanted) if chosen.is_empty() => bail!("There is no subject {} to check, only {names}.", code(wanted)),
            _ => Ok(chosen),
        }
    }

    pub fn only_subject(&self, args: &InputArgs) -> Result<Subject> {
        match self.chosen(args)?[..] {
            [(name, config)] => self.assemble(name, config, args),
            ref several => bail!("Pick one with `--subject`: {}.", text::list(several.iter().map(|it| code(it.0)))),
        }
    }

    /// Adds what this file knows to a subject from a registry's export, and returns its approved mode.
    pub fn describe(&self, name: &str, review: &mut Review) -> Option<Mode> {
        let config = self.config.subjects.get(name)?;
        config.settings().apply(review);
        review.owner = config.owner.clone().or(review.owner.take());
        for (version, facts) in &config.facts {
            if let Some(index) = review.index_of(version) {
                facts.apply(&mut review.versions[index]);
            }
        }
        config.mode
    }

    fn assemble(&self, name: &str, config: &SubjectConfig, args: &InputArgs) -> Result<Subject> {
        let folder = paths::parent(&self.path);
        let versions = match &config.history {
            Some(_) if !config.versions.is_empty() => bail!("Give this subject `versions` or a `history`, not both."),
            Some(file) => Versions::History(folder.join(file)),
            None => Versions::Patterns(folder.into(), config.versions.clone()),
        };
        let mut recipe = Recipe { subject: None, ..Recipe::new(versions, args) };
        recipe.references.extend(config.references.iter().map(|text| Reference::new(folder.into(), text)));
        recipe.include.extend(config.include.iter().map(|path| folder.join(path)));
        recipe.settings.insert(0, config.settings());
        let mut subject = recipe.assemble()?;

        let review = &mut subject.review;
        review.subject = Some(name.into());
        review.owner = config.owner.clone().or(review.owner.take());
        review.reason = config.reason.clone().or(review.reason.take());
        for (version, facts) in &config.facts {
            let index = named_or_at(&subject, version).context("Cannot place the `facts`")?;
            facts.apply(&mut subject.review.versions[index]);
        }
        for listed in &config.services {
            let mut service = listed.service();
            if let Some(path) = &listed.schema {
                let read = open::schema(&Tree::Working, &folder.join(path));
                service.schema =
                    Some(read.with_context(|| format!("Cannot read the schema of {}", code(&service.name)))?.0.text);
            }
            // A service runs what was released under a name, not what the file has been edited to since.
            let released =
                args.against.as_ref().and_then(|at| subject.review.index_of(&format!("{}@{at}", service.version)));
            if released.is_some() || service.version != Service::LATEST {
                let index = released.map_or_else(|| named_or_at(&subject, &service.version), Ok);
                let index = index.with_context(|| format!("Cannot tell what {} runs", code(&service.name)))?;
                service.version = subject.review.name_of(index);
            }
            subject.review.services.push(service);
        }
        subject.load();
        Ok(subject)
    }
}

fn named_or_at(subject: &Subject, wanted: &str) -> Result<usize> {
    subject.review.index_of(wanted).or_else(|| subject.version_at(wanted)).with_context(|| {
        let names = text::list((0..subject.origins.len()).map(|index| code(subject.review.name_of(index))));
        format!("{} is neither one of the versions, {names}, nor a git revision that holds one.", code(wanted))
    })
}
