//! Versions that come from git.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::Result;
use skew_model::{Problem, Review, Version, text::code};

use super::{Origin, Recipe, Subject, Tree, imports, open, paths};
use crate::git::{Repo, Touch};

/// A checkout may have other line endings than its commits.
fn same_lines(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines())
}

fn same(a: &Version, b: &Version) -> bool {
    let same_files = || a.files.values().zip(b.files.values()).all(|(a, b)| same_lines(a, b));
    same_lines(&a.text, &b.text) && a.files.keys().eq(b.files.keys()) && same_files()
}

fn empty(path: &Path) -> Subject {
    Subject::new(Review { subject: Some(paths::shown(path)), ..Review::new(Vec::new()) }, Vec::new())
}

/// The file at `revision`, and then the working file.
pub fn edited(recipe: &Recipe, path: &Path, revision: &str) -> Result<Subject> {
    let (working, origin) = open::schema(&Tree::Working, path)?;
    let repo = Repo::around(path)?;
    let commit = repo.commit(revision)?;
    let mut subject = empty(path);
    if let Some(former) = repo.former_path(&commit, path)? {
        let (version, origin) = open::schema(&Tree::Commit(repo, commit), &former)?;
        subject.push(Version { name: Some(revision.into()), ..version }, origin);
    } else {
        subject.warnings.push(nothing_before(path, revision));
    }
    subject.push(Version { name: Some("working".into()), ..working }, origin);
    recipe.complete(subject)
}

fn nothing_before(path: &Path, revision: &str) -> Problem {
    Problem::warning(format!(
        "{} is not in {}, so it is taken as a first version.",
        code(paths::shown(path)),
        code(revision)
    ))
}

/// Every version that was committed, up to the revision that is compared with, and then the working file.
pub fn committed(recipe: &Recipe, path: &Path) -> Result<Subject> {
    let working = open::schema(&Tree::Working, path)?;
    let repo = Repo::around(path)?;
    let tip = recipe.against.as_ref().map(|revision| repo.commit(revision)).transpose()?.or_else(|| repo.head());
    let touches = match &tip {
        Some(tip) => repo.history(tip, &repo.former_path(tip, path)?.unwrap_or_else(|| path.to_owned()))?,
        None => Vec::new(),
    };
    let mut commits: Vec<String> = touches.iter().map(|touch| touch.commit.clone()).collect();
    let mut watched: Vec<PathBuf> = touches.iter().map(|touch| touch.path.clone()).collect();
    // A commit that changes only an import makes a version too, and reading that version may reveal more imports.
    let mut subject = loop {
        let mut subject = read_commits(&repo, path, &touches, &commits)?;
        subject.push(working.0.clone(), working.1.clone());
        let mut subject = recipe.complete(subject)?;
        drop_unusable(&mut subject, recipe)?;
        let imports = subject.origins.iter().flat_map(|origin| origin.files.values());
        let mut unwatched: Vec<PathBuf> = imports.filter(|file| !watched.contains(file)).cloned().collect();
        let Some(tip) = tip.as_ref().filter(|_| !unwatched.is_empty() && !touches.is_empty()) else { break subject };
        watched.append(&mut unwatched);
        watched.sort();
        watched.dedup();
        commits = repo.commits_touching(tip, &watched)?;
    };
    let committed = subject.origins.len() - 1;
    let is_unchanged =
        committed > 0 && same(&subject.review.versions[committed - 1], &subject.review.versions[committed]);
    drop_repeats(&mut subject);
    if recipe.against.is_some() {
        subject.first_new = subject.origins.len() - usize::from(!is_unchanged);
    }
    if touches.is_empty() {
        subject.warnings.push(nothing_before(path, recipe.against.as_deref().unwrap_or("HEAD")));
    }
    subject.load();
    Ok(subject)
}

fn read_commits(repo: &Rc<Repo>, path: &Path, touches: &[Touch], commits: &[String]) -> Result<Subject> {
    let mut subject = empty(path);
    let mut current = None;
    for commit in commits {
        current = touches.iter().find(|touch| touch.commit == *commit).or(current);
        let tree = Tree::Commit(repo.clone(), commit.clone());
        let Some(Touch { path, .. }) = current else { continue };
        if tree.read(path)?.is_some() {
            match open::schema(&tree, path) {
                Ok((version, origin)) => subject.push(version, origin),
                Err(error) => subject.warnings.push(skipped(&tree, &format!("{error:#}"))),
            }
        }
    }
    Ok(subject)
}

fn skipped(tree: &Tree, cause: &str) -> Problem {
    let revision = tree.revision().unwrap_or_default();
    Problem::warning(format!("Commit {revision} is left out, as no registry could have taken it. {cause}"))
}

/// A typing error that a later commit mended must not fail every check from then on. A missing import is another
/// matter, and so is an error that has no line, such as a setting's: that version may well have been registered.
fn drop_unusable(subject: &mut Subject, recipe: &Recipe) -> Result<()> {
    loop {
        let problems = subject.overview().problems;
        let error_in = |version| problems.iter().find(move |it| it.is_error() && it.version == Some(version));
        let working = subject.origins.len() - 1;
        if error_in(working).is_some() {
            return Ok(());
        }
        for version in (0..working).rev() {
            if let Some(error) = error_in(version).filter(|error| error.line.is_some() && error.missing_file.is_none())
            {
                let (_, origin) = subject.remove(version);
                subject.warnings.push(skipped(&origin.tree, &error.message));
            }
        }
        if subject.origins.len() - 1 == working {
            return Ok(());
        }
        imports::load_with_imports(subject, &recipe.include)?;
    }
}

/// Of equal neighbours the later stays, so that findings point into the working file where they can.
fn drop_repeats(subject: &mut Subject) {
    for later in (1..subject.origins.len()).rev() {
        if same(&subject.review.versions[later - 1], &subject.review.versions[later]) {
            subject.remove(later - 1);
        }
    }
}

/// Listed files, among which those of `revision` keep their place even if they have since been edited or removed:
/// their data and their readers still exist.
pub fn listed_since(recipe: &Recipe, base: &Path, patterns: &[String], revision: &str) -> Result<Subject> {
    let mut subject = recipe.listed(base, patterns)?;
    let repo = Repo::around(base)?;
    let commit = repo.commit(revision)?;
    let tree = Tree::Commit(repo.clone(), commit.clone());
    let mut files = Vec::new();
    for pattern in patterns {
        for file in tree.matching(base, pattern)? {
            if tree.read(&file)?.is_some() {
                files.push(file);
            } else if file.is_file() {
                files.extend(repo.former_path(&commit, &file)?);
            } else if !tree.files(&file, usize::MAX)?.is_empty() {
                files.push(file);
            }
        }
    }
    if files.is_empty() {
        return Ok(subject);
    }
    let mut before = recipe.complete(open::inputs(&tree, &files, recipe.subject.as_deref())?)?;
    subject.stated_modes.0 = before.stated_modes.0;
    let mut now = take_versions(&mut subject);
    let mut first_new = None;
    for (old, old_origin) in take_versions(&mut before) {
        let counterpart = now.iter().position(|(version, _)| version.name == old.name);
        let counterpart = counterpart.or_else(|| now.iter().position(|(version, _)| same(version, &old)));
        let name = old.name.clone().unwrap_or_default();
        match counterpart.map(|index| now.remove(index)) {
            Some((version, origin)) if same(&version, &old) => subject.push(version, origin),
            Some((version, origin)) => {
                let released = format!("{name}@{revision}");
                for service in subject.review.services.iter_mut().filter(|service| service.version == name) {
                    service.version.clone_from(&released);
                }
                subject.push(Version { name: Some(released), ..old }, old_origin);
                first_new.get_or_insert(subject.origins.len());
                subject.push(version, origin);
            }
            None => {
                let message =
                    format!("{name} is gone since {}. It still counts, as its data may exist.", code(revision));
                subject.warnings.push(Problem::warning(message));
                subject.push(old, old_origin);
            }
        }
    }
    subject.first_new = first_new.unwrap_or(subject.origins.len());
    now.into_iter().for_each(|(version, origin)| subject.push(version, origin));
    subject.load();
    Ok(subject)
}

/// Empties the subject. Each version gets the name that it had by position.
fn take_versions(subject: &mut Subject) -> Vec<(Version, Origin)> {
    let names: Vec<String> = (0..subject.origins.len()).map(|index| subject.review.name_of(index)).collect();
    let named = subject.review.versions.drain(..).zip(names).map(|(it, name)| Version { name: Some(name), ..it });
    named.zip(subject.origins.drain(..)).collect()
}

impl Subject {
    /// The version that a git revision holds, such as the tag that a service was built from.
    pub fn version_at(&self, revision: &str) -> Option<usize> {
        let newest = self.origins.last()?.main.as_ref()?;
        let repo = Repo::around(newest).ok()?;
        let commit = repo.commit(revision).ok()?;
        let main = repo.former_path(&commit, newest).ok()?;
        let tree = Tree::Commit(repo, commit);
        let holds = |path: &Path, text: &str| {
            tree.read(path).ok().flatten().is_some_and(|bytes| same_lines(&String::from_utf8_lossy(&bytes), text))
        };
        self.review.versions.iter().zip(&self.origins).rposition(|(version, origin)| {
            let holds_main =
                |path: &PathBuf| open::schema(&tree, path).is_ok_and(|it| same_lines(&it.0.text, &version.text));
            main.iter().chain(&origin.main).any(holds_main)
                && origin.files.iter().all(|(name, path)| holds(path, &version.files[name]))
        })
    }
}
