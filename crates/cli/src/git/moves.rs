//! What a file used to be called. Git sees a move only if it is staged and the text stays alike, so a schema is also
//! matched with a removed one that declares the same name.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use similar::TextDiff;

use super::Repo;
use crate::input::{declared, paths};

const FIND_MOVES: [&str; 6] = ["-r", "-M", "-l1000", "--diff-filter=RD", "--name-status", "-z"];

/// The files that one state has and a later one lacks, each with its new name if git sees one.
type Departures = Vec<(String, Option<String>)>;

impl Repo {
    fn departures(&self, command: &str, states: &[&str]) -> Departures {
        let printed = self.ask(&[&[command], &FIND_MOVES[..], states, &["--"]].concat()).unwrap_or_default();
        let (mut words, mut departures) = (printed.split_terminator('\0'), Vec::new());
        while let Some((status, old)) = words.next().zip(words.next()) {
            departures.push((old.into(), status.starts_with('R').then(|| words.next()).flatten().map(String::from)));
        }
        departures
    }

    /// A staged move counts even if the file has been rewritten since.
    fn departures_since(&self, commit: &str) -> Departures {
        let mut departures = self.departures("diff-index", &["--cached", commit]);
        let unstaged = self.departures("diff-index", &[commit]);
        departures.retain(|(_, new)| new.as_ref().is_some_and(|new| self.root.join(new).exists()));
        let others: Vec<_> = unstaged.into_iter().filter(|(old, _)| departures.iter().all(|it| it.0 != *old)).collect();
        [departures, others].concat()
    }

    /// The files of a commit that the working tree no longer has, each with its new path if git sees one.
    pub fn gone_since(&self, commit: &str) -> Vec<(PathBuf, Option<PathBuf>)> {
        let departures = self.departures_since(commit).into_iter();
        departures.map(|(old, new)| (self.root.join(old), new.map(|it| self.root.join(it)))).collect()
    }

    /// What the file `name`, which `commit` adds, was called in `parent`.
    pub(super) fn moved_between(&self, parent: &str, commit: &str, name: &str) -> Result<Option<String>> {
        let departures = self.departures("diff-tree", &[parent, commit]);
        self.predecessor(&departures, parent, name, || self.blob(commit, name))
    }

    fn moved_since(&self, commit: &str, path: &Path) -> Result<Option<PathBuf>> {
        let name = self.spell(path).unwrap_or_default();
        let former = self.predecessor(&self.departures_since(commit), commit, &name, || Ok(fs::read(path).ok()))?;
        Ok(former.map(|name| self.root.join(name)))
    }

    fn predecessor(
        &self,
        departures: &Departures,
        commit: &str,
        name: &str,
        read_new: impl FnOnce() -> Result<Option<Vec<u8>>>,
    ) -> Result<Option<String>> {
        if let Some((old, _)) = departures.iter().find(|(_, new)| new.as_deref() == Some(name)) {
            return Ok(Some(old.clone()));
        }
        let is_alike = |old: &str| Path::new(old).extension() == Path::new(name).extension();
        let removed: Vec<_> = departures.iter().filter(|(old, new)| new.is_none() && is_alike(old)).collect();
        if removed.is_empty() {
            return Ok(None);
        }
        let text = |bytes: Option<Vec<u8>>| String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        let new = text(read_new()?);
        let mut best = None;
        for (old, _) in removed {
            let score = likeness((old, &text(self.blob(commit, old)?)), (name, &new));
            best = best.max(score.map(|score| (score, old.clone())));
        }
        Ok(best.map(|(_, old)| old))
    }

    /// What the working file `path` was called in a commit, if it was there.
    pub fn former_path(&self, commit: &str, path: &Path) -> Result<Option<PathBuf>> {
        if self.read(commit, path)?.is_some() {
            return Ok(Some(path.to_owned()));
        }
        let mut names = Vec::new();
        // A file that was moved and later rewritten no longer resembles what it was, but its history still knows.
        if let Some(head) = self.head() {
            let is_committed = self.read(&head, path)?.is_some();
            let committed = if is_committed { Some(path.to_owned()) } else { self.moved_since(&head, path)? };
            let touches = committed.map(|path| self.follow(&head, &path)).transpose()?.unwrap_or_default();
            names.extend(touches.into_iter().rev().map(|touch| touch.path));
        }
        names.extend(self.moved_since(commit, path)?);
        for name in names {
            if self.read(commit, &name)?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}

/// How much two files, each a name and a text, look like one schema. `None` if they are different schemas.
fn likeness(old: (&str, &str), new: (&str, &str)) -> Option<(bool, bool, u32)> {
    let declared = declared::short_name(old.1).zip(declared::short_name(new.1));
    let declares_same = declared.as_ref().is_some_and(|(old, new)| old == new);
    let stem = paths::stem(Path::new(new.0));
    // Unrelated subjects share names such as `v1.avsc` and `schema.json`.
    let is_telling = !stem.ends_with(|it: char| it.is_ascii_digit()) && !["schema", "value", "key"].contains(&&*stem);
    let is_named_same = is_telling && stem == paths::stem(Path::new(old.0));
    if !declares_same && !is_named_same && declared.is_some() {
        return None;
    }
    let percent = (TextDiff::from_lines(old.1, new.1).ratio() * 100.0) as u32;
    (declares_same || is_named_same || percent >= 50).then_some((declares_same, is_named_same, percent))
}
