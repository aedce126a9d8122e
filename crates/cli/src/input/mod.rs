//! From arguments, `skew.toml` and git to a review that is loaded in an engine.

pub mod behind;
pub mod catalog;
mod conflict;
pub mod declared;
pub mod document;
mod history;
mod imports;
mod listed;
pub mod live;
pub mod open;
pub mod paths;
mod shared_type;
mod subject;
pub mod tree;

use std::{
    fmt,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use skew_model::{InputFile, Problem, text::code};

pub use self::{
    imports::{Reference, Search},
    subject::{Origin, Place, Subject},
    tree::Tree,
};
use crate::{args::InputArgs, registry::Registry, review_settings::ReviewSettings};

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
    /// Paths and globs from a folder.
    Patterns(PathBuf, Vec<String>),
    /// One file, as it stood at a revision and as it is now.
    Edited(PathBuf, String),
    /// Every committed version of one file.
    History(PathBuf),
}

impl Versions {
    /// With `--against` or `--history`, each file is a subject whose versions come from git.
    pub fn of_each_file(args: &InputArgs) -> Result<Vec<Versions>> {
        if args.registry.url.is_some() {
            bail!("Earlier versions come from git or from `--registry-url`, but not from both.");
        }
        let versions = |path: &PathBuf| match &args.against {
            _ if path == "-" || path.is_dir() => {
                bail!("`--against` and `--history` take schema files, and {} is not one.", code(path.display()))
            }
            Some(revision) if !args.history => Ok(Versions::Edited(path.clone(), revision.clone())),
            _ => Ok(Versions::History(path.clone())),
        };
        args.inputs.iter().map(versions).collect()
    }
}

/// All that it takes to assemble a subject from its versions.
pub struct Recipe {
    /// The revision whose versions are out already.
    pub against: Option<String>,
    /// The folder from which a revision is seen, which matters for a file in a submodule.
    pub folder: PathBuf,
    /// The subject's files at that revision, if its project file said where they were.
    pub former: Vec<PathBuf>,
    /// How many of a history's commits to take.
    pub last: Option<NonZeroUsize>,
    /// The subject to take from an input that holds several.
    pub subject: Option<String>,
    pub references: Vec<Reference>,
    pub search: Search,
    /// Applied in order.
    pub settings: Vec<ReviewSettings>,
}

/// The subjects that the arguments give without git: mostly one, but several for a folder or document of several, or
/// for a proposed type that others share.
pub fn subjects(args: &InputArgs, recipe: &Recipe) -> Result<Vec<Subject>> {
    let (wanted, mut files) = (args.subject.as_deref(), open::read(&Tree::Working, &args.inputs)?);
    let registry = args.registry.connect(&args.settings)?;
    if let Some(registry) = &registry {
        files.files.insert(0, registered(registry, args)?);
    }
    let mut subjects = match shared_type::subjects(&files, wanted) {
        Some(subjects) => subjects,
        None => open::subjects(&Tree::Working, &files, wanted)?,
    };
    if registry.is_some() {
        subjects.iter_mut().for_each(|subject| subject.understood = None);
    }
    subjects.into_iter().map(|subject| recipe.complete(subject)).collect()
}

fn registered(registry: &Registry, args: &InputArgs) -> Result<InputFile> {
    match &args.subject {
        Some(subject) => registry.subject(subject, args.inputs.len() == 1),
        None => registry.everything(),
    }
}

impl Recipe {
    pub fn new(args: &InputArgs) -> Self {
        Recipe {
            against: args.against.clone(),
            folder: ".".into(),
            former: Vec::new(),
            last: args.last,
            subject: args.subject.clone(),
            references: args.references.iter().map(|text| Reference::new(".".into(), text)).collect(),
            search: Search { include: args.include.clone(), catalog: None },
            settings: vec![args.settings.clone()],
        }
    }

    pub fn assemble(&self, versions: &Versions) -> Result<Subject> {
        match (versions, &self.against) {
            (Versions::Patterns(base, patterns), None) => self.listed(base, patterns),
            (Versions::Patterns(base, patterns), Some(revision)) => listed::since(self, base, patterns, revision),
            (Versions::Edited(path, revision), _) => history::edited(self, path, revision),
            (Versions::History(path), _) => history::committed(self, path),
        }
    }

    fn listed(&self, base: &Path, patterns: &[String]) -> Result<Subject> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        for pattern in patterns {
            let mut matches = Tree::Working.matching(base, pattern)?;
            warnings
                .extend(matches.extract_if(.., |it| it.is_symlink() && !it.exists()).map(|it| tree::broken_link(&it)));
            if matches.is_empty() {
                bail!("No file matches {}.", code(pattern));
            }
            files.extend(matches);
        }
        let mut subject = open::inputs(&Tree::Working, &files, self.subject.as_deref())?;
        subject.warnings.append(&mut warnings);
        self.complete(subject)
    }

    /// Applies the settings, finds the references and loads the engine.
    fn complete(&self, mut subject: Subject) -> Result<Subject> {
        self.settings.iter().for_each(|settings| settings.apply(&mut subject.review));
        imports::attach(&mut subject, &self.references)?;
        if document::is_document(&subject.review) {
            subject.review.message = subject.review.message.take().or(self.subject.clone());
        }
        subject.search = self.search.clone();
        imports::load_with_imports(&mut subject)?;
        Ok(subject)
    }
}
