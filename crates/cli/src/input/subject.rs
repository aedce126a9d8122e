//! A review, with where each of its texts came from.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use skew_engine::Engine;
use skew_model::{
    Block, EngineId, FormatId, Location, Mode, Problem, Report, Review, Status, Version,
    text::{self, code},
};

use super::{Search, Tree, Unusable, conflict, paths};
use crate::notice::Notice;

pub struct Subject {
    /// As it was read. The engine has it tidied.
    pub review: Review,
    /// One for each version.
    pub origins: Vec<Origin>,
    /// What the input was taken for, where that is not plain.
    pub understood: Option<String>,
    /// It came from a review file, which can keep answers.
    pub is_saved_review: bool,
    /// The name of the API document that it is one of several subjects in.
    pub document: Option<String>,
    /// Where its imports are looked for.
    pub search: Search,
    /// Met while reading.
    pub warnings: Vec<Problem>,
    /// About what it is compared with. These are shown even if it has not changed.
    pub notices: Vec<Notice>,
    /// Its files were edited, even if that made no new version.
    pub is_edited: bool,
    /// The first records of a container file.
    pub block: Option<Block>,
    /// The versions before this one were out already at the revision that is compared with.
    pub first_new: usize,
    /// The mode that the input itself states, as a review file does: at that revision, and now.
    pub stated_modes: (Mode, Mode),
    /// Met while tidying.
    problems: Vec<Problem>,
    engine: Option<(EngineId, Option<FormatId>, Engine)>,
}

#[derive(Clone)]
pub struct Origin {
    pub tree: Tree,
    /// The file that the version was read from.
    pub main: Option<PathBuf>,
    /// False if the text was unwrapped from that file, so that its lines are not the file's.
    pub is_verbatim: bool,
    /// The paths of its references and imports, by name.
    pub files: BTreeMap<String, PathBuf>,
}

impl Origin {
    /// That of a version which has no file.
    pub fn nowhere(tree: &Tree) -> Self {
        Origin { tree: tree.clone(), main: None, is_verbatim: false, files: BTreeMap::new() }
    }
}

/// A place in a working file.
#[derive(Clone, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Subject {
    pub fn new(review: Review, origins: Vec<Origin>) -> Self {
        let (understood, warnings, problems) = Default::default();
        let stated_modes = (review.mode, review.mode);
        Subject {
            review,
            origins,
            understood,
            is_saved_review: false,
            document: None,
            search: Search::default(),
            warnings,
            notices: Vec::new(),
            is_edited: false,
            block: None,
            first_new: 0,
            stated_modes,
            problems,
            engine: None,
        }
    }

    pub fn push(&mut self, version: Version, origin: Origin) {
        self.review.versions.push(version);
        self.origins.push(origin);
    }

    pub fn remove(&mut self, index: usize) -> (Version, Origin) {
        (self.review.versions.remove(index), self.origins.remove(index))
    }

    /// Hands the review, as it now stands, to its format's engine.
    pub fn load(&mut self) {
        let mut review = self.review.clone();
        let prepared = skew_intake::prepare(&mut review);
        self.problems = prepared.problems;
        let kept = self.engine.take().filter(|(id, format, _)| (*id, *format) == (prepared.engine, review.format));
        if !self.problems.iter().any(Problem::is_error) {
            let format = review.format;
            let mut engine =
                kept.map_or_else(|| skew_formats::engine(prepared.engine, format), |(_, _, engine)| engine);
            engine.load(review);
            self.engine = Some((prepared.engine, format, engine));
        }
    }

    pub fn engine(&self) -> Option<&Engine> {
        self.engine.as_ref().map(|(_, _, engine)| engine)
    }

    /// The engine, for a command that has nothing to say about a review with errors.
    pub fn sound_engine(&self) -> Result<&Engine> {
        let mut problems = self.problems();
        if let Some(engine) = self.engine().filter(|_| !problems.iter().any(Problem::is_error)) {
            return Ok(engine);
        }
        for problem in &mut problems {
            problem.file = problem.version.map(|version| self.label(version, problem.file.as_deref()));
        }
        Err(Unusable(problems).into())
    }

    pub fn problems(&self) -> Vec<Problem> {
        let of_versions = self.engine().map(Engine::version_problems).unwrap_or_default();
        let mut problems = [&self.warnings[..], &self.problems, &of_versions].concat();
        conflict::explain(self, &mut problems);
        problems
    }

    /// Takes the new versions for old ones if they describe the same messages, however their texts differ.
    pub fn ignore_rewording(&mut self) {
        let count = self.origins.len();
        let first_new = self.first_new.max(1);
        let is_unchanged = self.engine().filter(|_| count > 1).is_some_and(|engine| {
            let previous = |new: usize| self.review.versions[..new].iter().rposition(|version| !version.deleted);
            (first_new..count).all(|new| previous(new).is_some_and(|old| engine.changes(old, new).is_empty()))
                && engine.assessment().status == Status::Safe
        });
        if is_unchanged {
            self.first_new = count;
        }
    }

    /// The verdicts, without findings or the cells that they do not need.
    pub fn overview(&self) -> Report {
        self.report_by(|engine| engine.overview(0))
    }

    pub fn report_by(&self, ask: impl FnOnce(&Engine) -> Report) -> Report {
        let earlier = [&self.warnings[..], &self.problems].concat();
        let Some(engine) = self.engine() else {
            return Report::unusable(self.review.format.unwrap_or_default(), self.review.mode, earlier);
        };
        let mut report = ask(engine);
        report.problems.splice(0..0, earlier);
        conflict::explain(self, &mut report.problems);
        report
    }

    /// The report as it was when `version` was the newest.
    pub fn report_up_to(&self, version: usize) -> Report {
        let mut review = self.tidied().clone();
        let later: Vec<_> = (version + 1..review.versions.len()).map(|index| review.name_of(index)).collect();
        review.versions.truncate(version + 1);
        review.services.retain(|service| !later.contains(&service.version));
        let mut earlier = Subject::new(review, Vec::new());
        earlier.load();
        earlier.overview()
    }

    /// The review that locations refer to.
    pub fn tidied(&self) -> &Review {
        self.engine().map_or(&self.review, Engine::review)
    }

    pub fn name(&self) -> String {
        let newest = || self.origins.last()?.main.as_deref().map(paths::shown);
        self.review.subject.clone().or_else(newest).unwrap_or_else(|| "review".into())
    }

    pub fn text(&self, version: usize, file: Option<&str>) -> Option<&str> {
        let version = self.tidied().versions.get(version)?;
        file.map_or(Some(&version.text), |file| version.files.get(file)).map(String::as_str)
    }

    fn path(&self, version: usize, file: Option<&str>) -> Option<(&Tree, &PathBuf)> {
        let origin = self.origins.get(version)?;
        let path = file.map_or(origin.main.as_ref().filter(|_| origin.is_verbatim), |file| origin.files.get(file));
        Some((&origin.tree, path?))
    }

    pub fn real_path(&self, version: usize, file: Option<&str>) -> Option<PathBuf> {
        self.path(version, file).map(|(_, path)| paths::real(path))
    }

    /// What to call one of a version's texts: its path if it has one.
    pub fn label(&self, version: usize, file: Option<&str>) -> String {
        match (self.path(version, file), file) {
            (Some((tree, path)), _) => {
                paths::shown(path) + &tree.revision().map(|id| format!("@{id}")).unwrap_or_default()
            }
            (None, Some(file)) => format!("{}/{file}", self.review.name_of(version)),
            (None, None) => self.review.name_of(version),
        }
    }

    pub fn place(&self, version: usize, at: &Location) -> Option<Place> {
        let (Tree::Working, path) = self.path(version, at.file.as_deref())? else { return None };
        let Location { line, column, end_line, end_column, .. } = *at;
        Some(Place { file: paths::shown(path), line, column, end_line, end_column })
    }

    /// A version by its index from 0, as in the JSON output, or else by its name.
    pub fn version(&self, wanted: &str) -> Result<usize> {
        let count = self.review.versions.len();
        let index = wanted.trim().parse().ok().filter(|&index| index < count);
        index.or_else(|| self.review.index_of(wanted.trim())).with_context(|| {
            let names = text::list((0..count).map(|index| code(self.review.name_of(index))));
            format!("There is no version {}. Give an index from 0, or a name: {names}.", code(wanted))
        })
    }
}
