//! The files as they are now, or as they stood in a commit.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, bail};
use glob::{MatchOptions, Pattern};
use skew_model::{Problem, limits, text::code};
use walkdir::WalkDir;

use super::paths;
use crate::git::Repo;

/// An export holds many reviews, and escapes their texts.
const INPUT_BYTES: usize = 4 * limits::REVIEW_BYTES;

#[derive(Clone)]
pub enum Tree {
    Working,
    Commit(Rc<Repo>, String),
}

impl Tree {
    /// The commit's short id.
    pub fn revision(&self) -> Option<&str> {
        match self {
            Tree::Working => None,
            Tree::Commit(_, id) => Some(&id[..7]),
        }
    }

    /// A file's bytes, if it is there.
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        match self {
            Tree::Commit(repo, commit) if repo.spell(path).is_some() => repo.read(commit, path),
            _ => path.is_file().then(|| read(path)).transpose(),
        }
    }

    /// Whether it has such a file, or such a folder.
    pub fn has(&self, path: &Path) -> bool {
        self.read(path).is_ok_and(|it| it.is_some()) || self.files(path, usize::MAX).is_ok_and(|it| !it.is_empty())
    }

    /// A working file as this tree has it, under the name that it had here.
    pub fn read_through_moves(&self, path: &Path) -> Result<Option<(PathBuf, Vec<u8>)>> {
        let path = match self {
            Tree::Commit(repo, commit) => repo.former_path(commit, path)?,
            Tree::Working => Some(path.to_owned()),
        };
        path.map_or(Ok(None), |path| Ok(self.read(&path)?.map(|bytes| (path, bytes))))
    }

    /// The files below `folder`, down to `depth` levels and in natural order, without hidden ones.
    pub fn files(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        let folder = paths::real(folder);
        let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
        let mut files = match self {
            Tree::Commit(repo, commit) if repo.spell(&folder).is_some() => {
                let mut files = repo.files(commit, &folder)?;
                let skipped = folder.iter().count();
                files
                    .retain(|file| file.iter().count() - skipped <= depth && !file.iter().skip(skipped).any(is_hidden));
                files
            }
            _ if !folder.is_dir() => Vec::new(),
            _ => {
                let walk = WalkDir::new(&folder).max_depth(depth).follow_links(true).into_iter();
                let mut files = Vec::new();
                for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
                    match entry {
                        Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
                        // A link that leads nowhere, or in a circle. It is listed, so that it can be named.
                        Err(error) if error.path().is_some_and(Path::is_symlink) => files.extend(
                            error.path().filter(|it| !it.file_name().is_some_and(is_hidden)).map(Path::to_owned),
                        ),
                        Err(error) => {
                            return Err(error).context(format!("Cannot list {}", code(paths::shown(&folder))));
                        }
                    }
                }
                files
            }
        };
        files.sort_by(|a, b| skew_intake::natural_order(&paths::slashed(a), &paths::slashed(b)));
        Ok(files)
    }

    /// The files that `pattern` matches from `base`, in natural order. Without wildcards it is a path, there or not.
    pub fn matching(&self, base: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
        let Some(wildcard) = pattern.find(['*', '?', '[']) else { return Ok(vec![base.join(pattern)]) };
        let (fixed, rest) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let matcher = Pattern::new(rest).with_context(|| format!("{} is not a valid pattern", code(pattern)))?;
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let folder = paths::real(&base.join(fixed));
        let mut files = self.files(&folder, if rest.contains("**") { usize::MAX } else { rest.split('/').count() })?;
        files.retain(|file| file.strip_prefix(&folder).is_ok_and(|below| matcher.matches_path_with(below, options)));
        Ok(files)
    }
}

pub fn broken_link(path: &Path) -> Problem {
    Problem::warning(format!("Skew skipped {}, a symbolic link that leads to no file.", code(paths::shown(path))))
}

/// Opens what an argument names: a file, a pipe, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    Ok(if path == "-" {
        if io::stdin().is_terminal() {
            bail!("Nothing is piped to standard input. Name a file, or see `--help`.");
        }
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("Cannot read {}", code(paths::shown(path))))?)
    })
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("Cannot read {}", code(paths::shown(path))))?;
    if bytes.len() > INPUT_BYTES {
        bail!("{} is too large; the limit is 64 MB a review, and 256 MB an export.", code(paths::shown(path)));
    }
    Ok(bytes)
}
