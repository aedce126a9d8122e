//! `skew.toml`: a repository's subjects, and what was agreed about each.

mod assemble;
mod baseline;
mod buf;
mod check;
mod config;
mod discover;
pub mod init;
mod owners;
mod waivers;
mod weakening;

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, bail, ensure};
use glob::{MatchOptions, Pattern};
use skew_documents::Syntax;
use skew_model::{
    Mode, Problem, Review,
    text::{self, code},
};

use self::{
    baseline::Baseline,
    config::{Config, SubjectConfig},
    discover::Files,
    owners::Owners,
};
pub use self::{
    config::{toml_key, toml_string},
    waivers::Waivers,
};
use crate::{
    args::InputArgs,
    git::Repo,
    input::{
        Recipe, Subject, Tree, Unusable,
        catalog::{self, Catalog},
        document, live, paths, tree,
    },
};

pub const FILE_NAME: &str = "skew.toml";

pub struct Project {
    path: PathBuf,
    text: String,
    pub config: Config,
    catalog: Rc<Catalog>,
    /// The files that are checked only as parts of an OpenAPI document.
    openapi_parts: HashSet<PathBuf>,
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

    /// The project with all of its subjects: those that it lists, and those that its `schemas` match.
    pub fn require(args: &InputArgs) -> Result<Project> {
        let mut project = Project::find(args.config.as_deref())?.context(match args.registry.url {
            Some(_) => "Pick one of the registry's subjects with `--subject`, or run `skew audit` for all of them.",
            None => "There is no input. Name the versions, as in `skew check v1.avsc v2.avsc`, or run `skew init` to write a \
             skew.toml.",
        })?;
        if !project.config.schemas.is_empty() {
            project.discover()?;
        }
        Ok(project)
    }

    /// Whether `--subject` names one of a project's subjects.
    pub fn has_subject(args: &InputArgs) -> bool {
        Project::require(args).is_ok_and(|project| project.chosen(args).is_ok())
    }

    /// The recipe for files that the arguments name. A project helps to find their imports, and adds no settings.
    pub fn recipe_for_files(args: &InputArgs) -> Result<Recipe> {
        let mut recipe = Recipe::new(args);
        let found = Project::find(args.config.as_deref());
        // A faulty file that nobody asked for must not stop a check of other files.
        if let Some(project) = if args.config.is_some() { found? } else { found.unwrap_or_default() } {
            let folders = project.config.unlisted().include.into_iter().map(|path| project.folder().join(path));
            recipe.search.include.extend(folders.filter(|folder| folder.is_dir()));
            recipe.search.catalog = Some(project.catalog);
        }
        Ok(recipe)
    }

    fn parse(path: PathBuf, bytes: Vec<u8>) -> Result<Project> {
        let shown = paths::shown(&path);
        let text = String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", code(&shown)))?;
        let config =
            Config::parse(&text).map_err(|problem| Unusable(vec![Problem { file: Some(shown), ..*problem }]))?;
        let catalog = Catalog::new(paths::parent(&path)).into();
        Ok(Project { catalog, path, text, config, openapi_parts: HashSet::new() })
    }

    fn folder(&self) -> &Path {
        paths::parent(&self.path)
    }

    /// Whether `schemas` takes in the file, and `exclude` names neither it nor a folder above it.
    fn covers(&self, file: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let Ok(file) = file.strip_prefix(self.folder()) else { return false };
        let matches = |it: &Pattern| file.ancestors().any(|path| it.matches_with(&paths::slashed(path), options));
        self.config.schemas.iter().any(matches) && !self.config.exclude.iter().any(matches)
    }

    /// The files or folders that a subject names.
    fn files_of(&self, config: &SubjectConfig, tree: &Tree) -> Vec<PathBuf> {
        let listed =
            config.versions.iter().flat_map(|pattern| tree.matching(self.folder(), pattern).unwrap_or_default());
        listed.chain(config.history.iter().map(|file| self.folder().join(file))).map(|it| paths::real(&it)).collect()
    }

    /// Adds a subject for each schema that is covered and not listed. A table without files takes the one of its name.
    fn discover(&mut self) -> Result<()> {
        let subjects = &self.config.subjects;
        let listed: HashSet<_> = subjects.values().flat_map(|it| self.files_of(it, &Tree::Working)).collect();
        let is_new = |file: &&PathBuf| {
            self.covers(file)
                && !file.ancestors().any(|path| listed.contains(path))
                && catalog::is_schema(&Tree::Working, file)
        };
        let mut files: Vec<_> = self.catalog.files().iter().filter(is_new).collect();
        self.openapi_parts = discover::openapi_parts(files.iter().copied().chain(&listed));
        files.retain(|it| !self.openapi_parts.contains(*it));
        let files: Vec<_> = files.into_iter().map(|it| self.catalog.relative(it)).collect();
        let is_taken = |name: &str| subjects.get(name).is_some_and(SubjectConfig::has_files);
        let found = discover::subjects(&files, Repo::around(self.folder()).is_ok(), is_taken);
        for name in subjects.keys().filter(|name| !is_taken(name)) {
            let rivals = found.iter().filter(|it| it.is_named_by_path && it.short_name == *name);
            let rivals = text::list(rivals.map(|it| code(&it.file)));
            ensure!(
                rivals.is_empty(),
                "The subject {} could be any of {rivals}. Give its table a `history` or `versions`.",
                code(name)
            );
        }
        let (owners, defaults) = (Owners::around(self.folder()), self.config.unlisted());
        for discover::Found { name, files, file, .. } in found {
            let owner = owners.of(&self.folder().join(file));
            let is_listed = self.config.subjects.contains_key(&name);
            let subject = self.config.subjects.entry(name).or_insert_with(|| defaults.clone());
            subject.owner = if is_listed { subject.owner.take().or(owner) } else { owner.or(subject.owner.take()) };
            match files {
                Files::History(file) => subject.history = Some(file),
                Files::Versions(pattern) => subject.versions = vec![pattern],
            }
        }
        Ok(())
    }

    /// Whether this subject is an API document with one inside it that `--subject` names.
    fn has_part(&self, name: &str, config: &SubjectConfig, args: &InputArgs) -> bool {
        let newest = self.files_of(config, &Tree::Working).pop().map(|it| catalog::small_text(&Tree::Working, &it));
        let whole = || self.assemble(name, config, args, &self.baseline(args).ok()?).ok();
        newest.is_some_and(|text| skew_documents::syntax(&text) == Some(Syntax::Api))
            && whole().zip(args.subject.as_ref()).is_some_and(|(whole, wanted)| document::part(whole, wanted).is_some())
    }

    /// A table's subject, or the one inside it that `--subject` names.
    fn picked(&self, name: &str, config: &SubjectConfig, args: &InputArgs, baseline: &Baseline) -> Result<Subject> {
        let whole = self.assemble(name, config, args, baseline)?;
        match args.subject.as_deref().filter(|&wanted| wanted != name) {
            Some(wanted) => {
                document::part(whole, wanted).with_context(|| format!("There is no subject {}.", code(wanted)))
            }
            None => Ok(whole),
        }
    }

    /// The subject that `--subject` names or lies in, or else all that have files here. The rest are listed for audits.
    fn chosen(&self, args: &InputArgs) -> Result<Vec<(&String, &SubjectConfig)>> {
        if args.history {
            bail!("`--history` needs a file. In skew.toml, give the subject a `history` instead.");
        }
        let with_files = self.config.subjects.iter().filter(|(_, subject)| subject.has_files());
        let is_wanted = |name: &String| args.subject.as_ref().is_none_or(|wanted| wanted == name);
        let mut chosen: Vec<_> = with_files.clone().filter(|(name, _)| is_wanted(name)).collect();
        if chosen.is_empty() {
            chosen.extend(with_files.clone().filter(|(name, config)| self.has_part(name, config, args)));
        }
        let names = text::list(with_files.map(|(name, _)| code(name)));
        match &args.subject {
            _ if names.is_empty() => bail!(
                "There is nothing to check: no subject in {} has `versions` or a `history`, and no file matches `schemas`.",
                paths::shown(&self.path)
            ),
            Some(wanted) if chosen.is_empty() => {
                bail!("There is no subject {} to check, only {names}, and those inside an API document.", code(wanted))
            }
            _ => Ok(chosen),
        }
    }

    pub fn only_subject(&self, args: &InputArgs) -> Result<Subject> {
        match self.chosen(args)?[..] {
            [(name, config)] => {
                let mut subject = self.picked(name, config, args, &self.baseline(args)?)?;
                subject.warnings.extend(subject.notices.drain(..).map(|notice| Problem::warning(notice.message)));
                Ok(subject)
            }
            ref several => bail!("Pick one with `--subject`: {}.", text::list(several.iter().map(|it| code(it.0)))),
        }
    }

    /// Each subject's name here, with its name among the `registered` ones if it is there.
    pub fn registered_names<'a>(&self, registered: &'a BTreeSet<String>) -> Vec<(&String, Option<&'a String>)> {
        let find = |name: &str| live::registry_names(name).iter().find_map(|name| registered.get(name));
        self.config.subjects.keys().map(|name| (name, find(name))).collect()
    }

    /// Adds what this file knows of `name` to a subject from a registry, and returns its approved mode.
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
}
