//! A branch that is behind the revision which it is compared with would seem to undo what others have merged since.

use std::path::{Path, PathBuf};

use skew_model::text::{self, code};

use super::{Subject, Tree, paths};
use crate::{
    git::Repo,
    notice::{self, Level, Notice},
};

/// A warning, if `revision` has changed one of the subject's working files since the branch left it.
pub fn warning(subject: &Subject, folder: &Path, revision: &str) -> Option<Notice> {
    let repo = Repo::around(folder).ok()?;
    let (tip, start) = (repo.find_commit(revision)?, repo.merge_base(revision)?);
    if tip == start {
        return None;
    }
    let working = subject.origins.iter().filter(|origin| matches!(origin.tree, Tree::Working));
    let mut files: Vec<&PathBuf> = working.flat_map(|origin| origin.main.iter().chain(origin.files.values())).collect();
    files.sort();
    files.dedup();
    files.retain(|file| {
        let theirs = repo.read(&tip, file).ok();
        theirs != repo.read(&start, file).ok() && theirs != Tree::Working.read(file).ok()
    });
    let names = text::list(files.iter().map(|file| code(paths::shown(file))));
    let message = format!(
        "Your branch is behind {}, which also changed {names}. Merge or rebase, and check again.",
        code(revision)
    );
    (!files.is_empty()).then(|| Notice::new(Level::Warning, notice::BEHIND, message))
}
