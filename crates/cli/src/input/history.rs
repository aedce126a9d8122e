//! Versions that come from git.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Result, bail};
use skew_model::{Problem, Review, Version, limits, text::code};

use super::{Recipe, Subject, Tree, behind, imports, open, paths};
use crate::git::{Repo, Touch};

/// A checkout may have other line endings than its commits.
pub(super) fn same_lines(a: &str, b: &str) -> bool {
    a.lines().eq(b.lines())
}

pub(super) fn same(a: &Version, b: &Version) -> bool {
    let same_files = || a.files.values().zip(b.files.values()).all(|(a, b)| same_lines(a, b));
    same_lines(&a.text, &b.text) && a.files.keys().eq(b.files.keys()) && same_files()
}

fn empty(path: &Path) -> Subject {
    Subject::new(Review { subject: Some(paths::shown(path)), ..Review::new(Vec::new()) }, Vec::new())
}

/// The file at `revision`, and then the working file.
pub fn edited(recipe: &Recipe, path: &Path, revision: &str) -> Result<Subject> {
    let wanted = recipe.subject.as_deref();
    let (working, origin) = open::schema(&Tree::Working, path, wanted)?;
    let repo = Repo::around(path)?;
    let mut subject = empty(path);
    if let Some(commit) = repo.commit_seen_from(&recipe.folder, revision)?
        && let Some(former) = repo.former_path(&commit, path)?
    {
        let (version, origin) = open::schema(&Tree::Commit(repo, commit), &former, wanted)?;
        subject.push(Version { name: Some(revision.into()), registered: true, ..version }, origin);
    } else {
        subject.warnings.push(nothing_before(path, revision));
    }
    subject.push(Version { name: Some("working".into()), ..working }, origin);
    let mut subject = recipe.complete(subject)?;
    if let [before, now] = &subject.review.versions[..] {
        subject.first_new = if same(before, now) { 2 } else { 1 };
    }
    subject.notices.extend(behind::warning(&subject, &recipe.folder, revision));
    Ok(subject)
}

fn nothing_before(path: &Path, revision: &str) -> Problem {
    let path = code(paths::shown(path));
    Problem::warning(format!("There is no {path} in {}, so it is checked as a first version.", code(revision)))
}

/// What the file was called at `tip`: what the project file said then, or else what git can tell.
fn name_at(recipe: &Recipe, repo: &Repo, tip: &str, path: &Path) -> Result<PathBuf> {
    match recipe.former.last() {
        Some(former) if repo.read(tip, former)?.is_some() => Ok(former.clone()),
        _ => Ok(repo.former_path(tip, path)?.unwrap_or_else(|| path.to_owned())),
    }
}

/// How many of the oldest commits to leave out. Under a transitive mode that could hide a break, so the user decides.
fn surplus(recipe: &Recipe, commits: usize) -> usize {
    let is_transitive = recipe.settings.iter().rev().find_map(|it| it.mode).unwrap_or_default().is_transitive();
    match recipe.last {
        None if is_transitive => 0,
        last => commits.saturating_sub(last.map_or(usize::MAX, usize::from).min(limits::VERSIONS - 1)),
    }
}

/// Every version that was committed, up to the revision that is compared with, and then the working file.
pub fn committed(recipe: &Recipe, path: &Path) -> Result<Subject> {
    let working = open::schema(&Tree::Working, path, recipe.subject.as_deref())?;
    let repo = Repo::around(path)?;
    let tip =
        recipe.against.as_ref().map_or_else(|| Ok(repo.head()), |it| repo.commit_seen_from(&recipe.folder, it))?;
    let touches = match &tip {
        Some(tip) => repo.history(tip, &name_at(recipe, &repo, tip, path)?)?,
        None => Vec::new(),
    };
    let mut commits: Vec<String> = touches.iter().map(|touch| touch.commit.clone()).collect();
    let mut watched: Vec<PathBuf> = touches.iter().map(|touch| touch.path.clone()).collect();
    // A commit that changes only an import makes a version too, and reading that version may reveal more imports.
    let mut subject = loop {
        let mut subject = read_commits(recipe, &repo, path, &touches, &commits)?;
        subject.push(working.0.clone(), working.1.clone());
        let mut subject = recipe.complete(subject)?;
        drop_unusable(&mut subject)?;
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
    account_for_surplus(&mut subject, recipe, commits.len())?;
    if recipe.against.is_some() {
        subject.first_new = subject.origins.len() - usize::from(!is_unchanged);
    }
    if touches.is_empty() {
        subject.warnings.push(nothing_before(path, recipe.against.as_deref().unwrap_or("HEAD")));
    }
    subject.load();
    Ok(subject)
}

/// The versions that remain keep the numbers that they had, since services and facts name them.
fn account_for_surplus(subject: &mut Subject, recipe: &Recipe, commits: usize) -> Result<()> {
    let (count, left_out, most) = (subject.origins.len(), surplus(recipe, commits), limits::VERSIONS - 1);
    if count > limits::VERSIONS {
        bail!(
            "This file has {count} versions; the limit is {}. To check only the newest, add `--last {most}`, or \
             `last = {most}` in skew.toml.",
            limits::VERSIONS
        );
    }
    if left_out > 0 {
        (left_out + 1..)
            .zip(&mut subject.review.versions)
            .for_each(|(number, it)| it.name = Some(format!("v{number}")));
    }
    if left_out > 0 && recipe.last.is_none() {
        let message = format!("Only the newest {most} of this file's {commits} commits are checked.");
        subject.warnings.push(Problem::warning(message));
    }
    Ok(())
}

fn read_commits(
    recipe: &Recipe,
    repo: &Rc<Repo>,
    path: &Path,
    touches: &[Touch],
    commits: &[String],
) -> Result<Subject> {
    let mut subject = empty(path);
    let (mut current, left_out) = (None, surplus(recipe, commits.len()));
    let names: HashMap<&String, &PathBuf> = touches.iter().map(|touch| (&touch.commit, &touch.path)).collect();
    for (index, commit) in commits.iter().enumerate() {
        current = names.get(commit).or(current);
        let tree = Tree::Commit(repo.clone(), commit.clone());
        if let Some(path) = current.filter(|_| index >= left_out) {
            match open::schema(&tree, path, recipe.subject.as_deref()) {
                Ok((version, origin)) => subject.push(version, origin),
                Err(_) if tree.read(path)?.is_none() => {}
                Err(error) => subject.warnings.push(skipped(&tree, &format!("{error:#}"))),
            }
        }
    }
    Ok(subject)
}

fn skipped(tree: &Tree, cause: &str) -> Problem {
    let revision = tree.revision().unwrap_or_default();
    Problem::warning(format!("Commit {revision} is left out, because no registry could have accepted it. {cause}"))
}

/// A typing error that a later commit fixed must not fail every check from then on. A missing import is another
/// matter, and so is an error that has no line, such as a setting's: that version may well have been registered.
fn drop_unusable(subject: &mut Subject) -> Result<()> {
    loop {
        let problems = subject.problems();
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
        imports::load_with_imports(subject)?;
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

impl Subject {
    /// The version that a git revision holds, such as the tag that a service was built from.
    pub fn version_at(&self, revision: &str, folder: &Path) -> Option<usize> {
        let newest = self.origins.last()?.main.as_ref()?;
        let repo = Repo::around(newest).ok()?;
        let commit = repo.commit_seen_from(folder, revision).ok().flatten().or_else(|| repo.find_commit(revision))?;
        let main = repo.former_path(&commit, newest).ok()?;
        let tree = Tree::Commit(repo, commit);
        let holds = |path: &Path, text: &str| {
            tree.read(path).ok().flatten().is_some_and(|bytes| same_lines(&String::from_utf8_lossy(&bytes), text))
        };
        self.review.versions.iter().zip(&self.origins).rposition(|(version, origin)| {
            let holds_main =
                |path: &PathBuf| open::schema(&tree, path, None).is_ok_and(|it| same_lines(&it.0.text, &version.text));
            main.iter().chain(&origin.main).any(holds_main)
                && origin.files.iter().all(|(name, path)| holds(path, &version.files[name]))
        })
    }
}
