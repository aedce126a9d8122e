//! Listed files, compared with a revision. Its versions come first, as they stood there: their data and their readers
//! exist. What the change adds follows them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use skew_model::{Problem, Review, Status, Version, text::code};

use super::{
    Origin, Recipe, Subject, Tree,
    history::{same, same_lines},
    open,
};
use crate::git::Repo;

pub fn since(recipe: &Recipe, base: &Path, patterns: &[String], revision: &str) -> Result<Subject> {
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
        files.extend(recipe.former.iter().filter(|it| tree.has(it)).cloned());
    }
    if files.is_empty() {
        for moved in subject.origins.iter().filter_map(|origin| origin.main.as_ref()) {
            files.extend(repo.former_path(&commit, moved)?);
        }
    }
    if files.is_empty() {
        return Ok(subject);
    }
    let mut before = recipe.complete(open::inputs(&tree, &files, recipe.subject.as_deref())?)?;
    subject.stated_modes.0 = before.stated_modes.0;
    // A version that the revision has gained since the branch left it was not removed by the branch.
    let start = || repo.merge_base(revision).map(|commit| Tree::Commit(repo.clone(), commit));
    let was_on_branch = |file: &PathBuf| start().is_none_or(|start| start.has(file));

    let errors = subject.problems().into_iter().filter(Problem::is_error);
    let faulty: Vec<_> = errors.filter_map(|error| Some(subject.review.name_of(error.version?))).collect();
    let mut new = take_versions(&mut subject);
    let newest = new.last().and_then(|(version, _)| version.name.clone());
    let mut unmatched: Vec<_> = new.iter().map(|(version, _)| version.name.clone()).collect();
    for (old, old_origin) in take_versions(&mut before) {
        let name = old.name.clone().unwrap_or_default();
        let find = |is_it: &dyn Fn(&Version) -> bool| {
            new.iter().position(|(version, _)| unmatched.contains(&version.name) && is_it(version))
        };
        let Some(index) = find(&|it| it.name == old.name).or_else(|| find(&|it| same(it, &old))) else {
            if old_origin.main.as_ref().is_none_or(was_on_branch) {
                let since = code(revision);
                warn(
                    &mut subject,
                    format!("Version {name} was removed since {since}. It still counts, because its data may exist."),
                );
            }
            subject.push(old, old_origin);
            continue;
        };
        let now = &new[index].0;
        unmatched.retain(|it| *it != now.name);
        let is_rewritten = !same_lines(&now.text, &old.text);
        if same(now, &old) {
            let (version, origin) = new.remove(index);
            subject.push(version, origin);
        } else if now.name == newest
            || faulty.contains(&name)
            || is_rewritten && !is_compatible(&subject.review, &old, now)
        {
            let released = format!("{name}@{revision}");
            for service in subject.review.services.iter_mut().filter(|service| service.version == name) {
                service.version.clone_from(&released);
            }
            subject.push(Version { name: Some(released), ..old }, old_origin);
        } else {
            // Every version imports a shared type, but a change to it is registered only once, with the newest.
            if is_rewritten {
                let since = code(revision);
                warn(
                    &mut subject,
                    format!("Version {name} was edited since {since}. It counts as it was, because it is out already."),
                );
            }
            new.remove(index);
            subject.push(old, old_origin);
        }
    }
    subject.first_new = subject.origins.len();
    new.into_iter().for_each(|(version, origin)| subject.push(version, origin));
    subject.load();
    Ok(subject)
}

fn warn(subject: &mut Subject, message: String) {
    subject.warnings.push(Problem::warning(message));
    subject.is_edited = true;
}

/// Whether the edit to a version's own text could be shipped, whatever became of its imports.
fn is_compatible(settings: &Review, old: &Version, edited: &Version) -> bool {
    let mut edited = Version { name: None, ..edited.clone() };
    edited.files.extend(old.files.clone());
    let versions = vec![Version { name: None, ..old.clone() }, edited];
    let mut pair = Subject::new(Review { versions, services: Vec::new(), ..settings.clone() }, Vec::new());
    pair.load();
    pair.engine().is_some_and(|engine| engine.assessment().status < Status::Unsafe)
}

/// Empties the subject. Each version gets the name that it had by position.
fn take_versions(subject: &mut Subject) -> Vec<(Version, Origin)> {
    let names: Vec<String> = (0..subject.origins.len()).map(|index| subject.review.name_of(index)).collect();
    let named = subject.review.versions.drain(..).zip(names).map(|(it, name)| Version { name: Some(name), ..it });
    named.zip(subject.origins.drain(..)).collect()
}
