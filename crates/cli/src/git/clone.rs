//! What a clone lacks, and the command that fetches it.

use std::path::{Path, PathBuf};

use skew_model::text::code;

use super::{Repo, is_top};
use crate::input::paths;

const IN_ACTIONS: &str = "In GitHub Actions, give the checkout `fetch-depth: 0`.";

impl Repo {
    pub(super) fn is_shallow(&self) -> bool {
        self.ask_for_word(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
    }

    fn remote(&self) -> Option<String> {
        let remotes = self.ask(&["remote"])?;
        remotes.lines().min_by_key(|&name| name != "origin").map(String::from)
    }

    /// A clone with `--depth` or `--single-branch` fetches no other branch unless it is told to.
    fn has_one_branch(&self, remote: &str) -> bool {
        let fetched = self.ask(&["config", "--get-all", &format!("remote.{remote}.fetch")]);
        fetched.is_some_and(|fetched| !fetched.contains("refs/heads/*"))
    }

    /// The command that brings every commit, to run in the working folder.
    pub(super) fn fetch_command(&self) -> String {
        let is_here = paths::real(Path::new(".")).ancestors().find(|it| is_top(it)) == Some(&self.root);
        let mut words = vec!["git".to_owned()];
        words.extend((!is_here).then(|| format!("-C \"{}\"", paths::shown(&self.root))));
        words.push("fetch".into());
        words.extend(self.is_shallow().then(|| "--unshallow".into()));
        let remote = self.remote().filter(|remote| self.has_one_branch(remote));
        words.extend(remote.map(|remote| format!("--tags {remote} \"+refs/heads/*:refs/remotes/{remote}/*\"")));
        code(words.join(" "))
    }

    /// It names no file, so that every subject says the same.
    pub(super) fn history_is_cut_short(&self) -> String {
        format!("This is a shallow clone, so the history is cut short. Run {}. {IN_ACTIONS}", self.fetch_command())
    }

    /// Why the clone may lack `revision`, and what to do.
    pub(super) fn advice_on_missing(&self, revision: &str) -> Option<String> {
        let remote = self.remote().unwrap_or_else(|| "origin".into());
        let tracked = format!("{remote}/{revision}");
        if self.find_commit(&tracked).is_some() {
            return Some(format!("Did you mean {}?", code(tracked)));
        }
        let kind = match (self.is_shallow(), self.has_one_branch(&remote)) {
            (true, _) => "a shallow clone",
            (false, true) => "a clone of one branch",
            (false, false) => return None,
        };
        Some(format!("This is {kind}, which may lack it. Run {}. {IN_ACTIONS}", self.fetch_command()))
    }

    /// Those that `.gitmodules` lists, and whose folders are there but hold no checkout.
    pub fn empty_submodules(&self) -> Vec<PathBuf> {
        let listed =
            self.ask(&["config", "--file", ".gitmodules", "-z", "--get-regexp", r"\.path$"]).unwrap_or_default();
        let folders = listed.split_terminator('\0').filter_map(|entry| Some(self.root.join(entry.split_once('\n')?.1)));
        folders.filter(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_none())).collect()
    }
}

pub fn not_checked_out(submodule: &Path) -> String {
    format!(
        "The submodule {} is not checked out. Run `git submodule update --init`. In GitHub Actions, give the checkout \
         `submodules: true`.",
        code(paths::shown(submodule))
    )
}
