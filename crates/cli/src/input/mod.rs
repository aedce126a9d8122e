//! From arguments, `skew.toml` and git to a review that is loaded in an engine.

mod history;
mod imports;
pub mod open;
pub mod paths;
mod subject;
pub mod tree;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use skew_model::{Problem, text::code};

pub use self::{
    imports::Reference,
    subject::{Origin, Place, Subject},
    tree::Tree,
};
use crate::{args::InputArgs, review_settings::ReviewSettings};

/// Input that cannot be used, for reasons that have a place in it.
#[derive(Debug)]
pub struct Unusable(pub Vec<Problem>);

impl Unusable {
    pub fn problems_of(error: anyhow::Error) -> Vec<Problem> {
        error.downcast().map_or_else(|error| vec![Problem::error(format!("{error:#}"))], |Unusable(problems)| problems)
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cause = self.0.iter().find(|problem| problem.is_error());
        out.write_str(cause.map_or("The input cannot be used.", |problem| &problem.message))
    }
}

impl std::error::Error for Unusable {}

/// Where a subject's versions come from.
pub enum Versions {
    Arguments(Vec<PathBuf>),
    /// Paths and globs from a folder.
    Patterns(PathBuf, Vec<String>),
    /// One file, as it stood at a revision and as it is now.
    Edited(PathBuf, String),
    /// Every committed version of one file.
    History(PathBuf),
}

/// All that it takes to assemble one subject.
pub struct Recipe {
    pub versions: Versions,
    /// The revision whose versions are out already.
    pub against: Option<String>,
    /// The subject to take from an input that holds several.
    pub subject: Option<String>,
    pub references: Vec<Reference>,
    pub include: Vec<PathBuf>,
    /// Applied in order.
    pub settings: Vec<ReviewSettings>,
}

impl Recipe {
    pub fn new(versions: Versions, args: &InputArgs) -> Self {
        Recipe {
            versions,
            against: args.against.clone(),
            subject: args.subject.clone(),
            references: args.references.iter().map(|text| Reference::new(".".into(), text)).collect(),
            include: args.include.clone(),
            settings: vec![args.settings.clone()],
        }
    }

    /// The inputs are one subject's versions, unless git supplies the versions: then each file is a subject.
    pub fn from_arguments(args: &InputArgs) -> Result<Vec<Recipe>> {
        if !args.history && args.against.is_none() {
            return Ok(vec![Recipe::new(Versions::Arguments(args.inputs.clone()), args)]);
        }
        let recipe = |path: &PathBuf| {
            if path == "-" || path.is_dir() {
                bail!("`--against` and `--history` take schema files, and {} is not one.", code(path.display()));
            }
            let versions = match &args.against {
                Some(revision) if !args.history => Versions::Edited(path.clone(), revision.clone()),
                _ => Versions::History(path.clone()),
            };
            Ok(Recipe::new(versions, args))
        };
        args.inputs.iter().map(recipe).collect()
    }

    pub fn assemble(&self) -> Result<Subject> {
        match (&self.versions, &self.against) {
            (Versions::Arguments(inputs), _) => {
                self.complete(open::inputs(&Tree::Working, inputs, self.subject.as_deref())?)
            }
            (Versions::Patterns(base, patterns), None) => self.listed(base, patterns),
            (Versions::Patterns(base, patterns), Some(revision)) => {
                history::listed_since(self, base, patterns, revision)
            }
            (Versions::Edited(path, revision), _) => history::edited(self, path, revision),
            (Versions::History(path), _) => history::committed(self, path),
        }
    }

    fn listed(&self, base: &Path, patterns: &[String]) -> Result<Subject> {
        let mut files = Vec::new();
        for pattern in patterns {
            let matches = Tree::Working.matching(base, pattern)?;
            if matches.is_empty() {
                bail!("No file matches {}.", code(pattern));
            }
            files.extend(matches);
        }
        self.complete(open::inputs(&Tree::Working, &files, self.subject.as_deref())?)
    }

    /// Applies the settings, finds the references and loads the engine.
    fn complete(&self, mut subject: Subject) -> Result<Subject> {
        self.settings.iter().for_each(|settings| settings.apply(&mut subject.review));
        imports::attach(&mut subject, &self.references)?;
        imports::load_with_imports(&mut subject, &self.include)?;
        Ok(subject)
    }
}
