//! Reads a repository through the `git` command, and never writes to it.
//!
//! Only git's plumbing commands are used. Unlike `git log`, they print the same under every user's settings.

mod clone;
mod log;
mod moves;

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsStr,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    rc::Rc,
};

use anyhow::{Context, Result, anyhow, bail};
use skew_model::text::code;

pub use self::{clone::not_checked_out, log::Touch};
use crate::input::paths;

pub struct Repo {
    root: PathBuf,
    /// One `git cat-file` serves every read.
    reader: RefCell<Child>,
    /// What each command printed, by its arguments. Every subject asks the same questions.
    answers: RefCell<HashMap<Vec<String>, Option<Rc<str>>>>,
    /// By the commit that they lead to.
    logs: RefCell<HashMap<String, Rc<log::Log>>>,
}

thread_local! {
    static OPEN: RefCell<HashMap<PathBuf, Rc<Repo>>> = RefCell::default();
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["--literal-pathspecs", "--no-optional-locks"]);
    // A hook sets these, and they would make git take `folder` for the top of the work tree.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
}

fn run<S: AsRef<OsStr>>(folder: &Path, args: impl IntoIterator<Item = S>) -> Result<String> {
    let output = git(folder).args(args).stdin(Stdio::null()).output().context("Cannot run `git`")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: "));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn is_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

impl Repo {
    /// The repository that holds `file`.
    pub fn around(file: &Path) -> Result<Rc<Repo>> {
        let absolute = paths::real(file);
        let known = |root: &Path| OPEN.with_borrow(|open| open.get(root).cloned());
        if let Some(repo) = absolute.ancestors().find(|folder| is_top(folder)).and_then(known) {
            return Ok(repo);
        }
        let folder = absolute.ancestors().find(|folder| folder.is_dir()).unwrap_or(&absolute);
        // The error names no file, so that every subject says the same.
        let root =
            run(folder, ["rev-parse", "--show-toplevel"]).map_err(|error| match folder.ancestors().any(is_top) {
                true => error.context("Cannot read the git history"),
                false => anyhow!("Cannot read the git history: this is not a git repository. Run Skew in a clone."),
            })?;
        let root = paths::real(Path::new(root.trim_end_matches('\n')));
        if let Some(repo) = known(&root) {
            return Ok(repo);
        }
        let reader = git(&root).args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (answers, logs) = Default::default();
        let repo = Rc::new(Repo { root: root.clone(), reader: reader.into(), answers, logs });
        OPEN.with_borrow_mut(|open| open.insert(root, repo.clone()));
        Ok(repo)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What a command prints, or `None` if it fails.
    fn ask(&self, args: &[&str]) -> Option<Rc<str>> {
        let key = args.iter().map(|&arg| arg.to_owned()).collect();
        self.answers.borrow_mut().entry(key).or_insert_with(|| run(&self.root, args).ok().map(Rc::from)).clone()
    }

    fn ask_for_word(&self, args: &[&str]) -> Option<String> {
        self.ask(args).map(|answer| answer.trim_end_matches('\n').to_owned()).filter(|word| !word.is_empty())
    }

    /// `path` as git spells it, or `None` if it lies outside the repository.
    pub fn spell(&self, path: &Path) -> Option<String> {
        paths::real(path).strip_prefix(&self.root).ok().map(paths::slashed)
    }

    pub fn head(&self) -> Option<String> {
        self.find_commit("HEAD")
    }

    pub fn find_commit(&self, revision: &str) -> Option<String> {
        self.ask_for_word(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// The full id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        self.find_commit(revision).ok_or_else(|| {
            let advice = self.advice_on_missing(revision).map(|advice| format!(" {advice}")).unwrap_or_default();
            anyhow!("Git has no revision {}.{advice}", code(revision))
        })
    }

    /// The commit that `revision` means to someone in `folder`. From outside a submodule, that is the commit which
    /// the outer repository's revision pins, or `None` if it had no such submodule.
    pub fn commit_seen_from(&self, folder: &Path, revision: &str) -> Result<Option<String>> {
        let is_outside = !paths::real(folder).starts_with(&self.root);
        let outer = is_outside.then(|| self.ask_for_word(&["rev-parse", "--show-superproject-working-tree"])).flatten();
        let Some(outer) = outer else { return self.commit(revision).map(Some) };
        let outer = Repo::around(Path::new(&outer))?;
        outer.commit_seen_from(folder, revision)?.map_or(Ok(None), |commit| outer.pinned(&commit, self))
    }

    /// The commit of `submodule` that one of this repository's commits pins.
    fn pinned(&self, commit: &str, submodule: &Repo) -> Result<Option<String>> {
        let name = self.spell(&submodule.root).unwrap_or_default();
        let entry = self.ask(&["ls-tree", "-z", commit, "--", &name]).unwrap_or_default();
        let Some((id, _)) = entry.strip_prefix("160000 commit ").and_then(|rest| rest.split_once('\t')) else {
            return Ok(None);
        };
        let missing = || {
            format!("The submodule {} lacks its commit {}. Run {}.", code(&name), code(id), submodule.fetch_command())
        };
        submodule.find_commit(id).with_context(missing).map(Some)
    }

    /// The submodule that holds `name` or is it, and its commit.
    fn submodule_at(&self, commit: &str, name: &str) -> Result<Option<(Rc<Repo>, String)>> {
        let path = self.root.join(name);
        let Some(top) = path.ancestors().take_while(|&folder| folder != self.root).filter(|it| is_top(it)).last()
        else {
            return Ok(None);
        };
        let submodule = Repo::around(top)?;
        Ok(self.pinned(commit, &submodule)?.map(|commit| (submodule, commit)))
    }

    /// Where the current branch left `revision`. `None` if the clone does not reach back that far.
    pub fn merge_base(&self, revision: &str) -> Option<String> {
        // During a merge, the working files hold what is being merged too.
        let (tip, merging) = (self.find_commit(revision)?, self.find_commit("MERGE_HEAD"));
        self.ask_for_word(&["merge-base", &tip, "HEAD", merging.as_deref().unwrap_or("HEAD")])
    }

    pub fn abbreviated(&self, commit: &str) -> String {
        self.ask_for_word(&["rev-parse", "--short", commit]).unwrap_or_else(|| commit.into())
    }

    /// The branch that changes are merged into, as far as this clone can tell.
    pub fn main_branch(&self) -> Option<String> {
        let remote = self.ask_for_word(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
        let usual = ["origin/main", "origin/master", "main", "master"].map(String::from);
        let existing = remote.into_iter().chain(usual).find(|name| self.find_commit(name).is_some());
        existing.or_else(|| self.ask_for_word(&["symbolic-ref", "--short", "HEAD"]))
    }

    /// A file as it stood in a commit, if it was there.
    pub fn read(&self, commit: &str, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(name) = self.spell(path) else { return Ok(None) };
        if let Some(bytes) = self.blob(commit, &name)? {
            return Ok(Some(bytes));
        }
        self.submodule_at(commit, &name)?.map_or(Ok(None), |(submodule, commit)| submodule.read(&commit, path))
    }

    fn blob(&self, commit: &str, name: &str) -> Result<Option<Vec<u8>>> {
        if name.contains('\n') {
            bail!("Cannot ask git for {}: its name holds a line break.", code(name));
        }
        let mut reader = self.reader.borrow_mut();
        reader.stdin.as_mut().expect("piped").write_all(format!("{commit}:{name}\n").as_bytes())?;
        // Git says nothing more until it is asked again, so the buffer can be dropped after each answer.
        let mut answer = BufReader::new(reader.stdout.as_mut().expect("piped"));
        let mut header = String::new();
        answer.read_line(&mut header)?;
        if header.ends_with(" missing\n") || header.ends_with(" submodule\n") {
            return Ok(None);
        }
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut bytes = vec![0; size.with_context(|| format!("Git cannot read {}", code(name)))? + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(header.contains(" blob ").then_some(bytes))
    }

    /// The files below `folder` in a commit, those of submodules included.
    pub fn files(&self, commit: &str, folder: &Path) -> Result<Vec<PathBuf>> {
        let Some(name) = self.spell(folder) else { return Ok(Vec::new()) };
        if let Some((submodule, commit)) = self.submodule_at(commit, &name)? {
            return submodule.files(&commit, folder);
        }
        let within = if name.is_empty() { ".".into() } else { format!("{name}/") };
        let mut files = Vec::new();
        for entry in run(&self.root, ["ls-tree", "-r", "-z", commit, "--", &within])?.split_terminator('\0') {
            let Some((about, name)) = entry.split_once('\t') else { continue };
            let path = self.root.join(name);
            if !about.contains(" commit ") {
                files.push(path);
            } else if is_top(&path) {
                files.extend(self.files(commit, &path)?);
            }
        }
        Ok(files)
    }
}
