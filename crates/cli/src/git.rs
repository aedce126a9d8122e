//! Reads a repository through the `git` command, and never writes to it.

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

use crate::input::paths;

const DEEPEN: &str = "Run `git fetch --unshallow`; in GitHub Actions, give the checkout `fetch-depth: 0`.";

pub struct Repo {
    root: PathBuf,
    /// One `git cat-file` serves every read.
    reader: RefCell<Child>,
}

/// A commit that changed a file, and what the file was called in it.
pub struct Touch {
    pub commit: String,
    pub path: PathBuf,
}

thread_local! {
    static OPEN: RefCell<HashMap<PathBuf, Rc<Repo>>> = RefCell::default();
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["--literal-pathspecs", "--no-optional-locks"]);
    // The user's settings must not change what `git log` prints.
    for setting in ["log.showSignature=false", "log.follow=false", "log.showRoot=true", "color.ui=false"] {
        command.args(["-c", setting]);
    }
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

impl Repo {
    /// The repository that holds `file`.
    pub fn around(file: &Path) -> Result<Rc<Repo>> {
        let absolute = paths::real(file);
        let folder = absolute.ancestors().find(|folder| folder.is_dir()).unwrap_or(&absolute);
        let root = run(folder, ["rev-parse", "--show-toplevel"])
            .with_context(|| format!("Cannot read the git history of {}", code(file.display())))?;
        let root = paths::real(Path::new(root.trim_end_matches('\n')));
        if let Some(repo) = OPEN.with_borrow(|open| open.get(&root).cloned()) {
            return Ok(repo);
        }
        let reader = git(&root).args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let repo = Rc::new(Repo { root: root.clone(), reader: reader.into() });
        OPEN.with_borrow_mut(|open| open.insert(root, repo.clone()));
        Ok(repo)
    }

    /// `path` as git spells it, or `None` if it lies outside the repository.
    pub fn spell(&self, path: &Path) -> Option<String> {
        paths::real(path).strip_prefix(&self.root).ok().map(paths::slashed)
    }

    pub fn head(&self) -> Option<String> {
        self.commit("HEAD").ok()
    }

    /// The full id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        let found = run(&self.root, ["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        found.map(|id| id.trim().to_owned()).map_err(|_| {
            let remote = format!("origin/{revision}");
            let advice = if run(&self.root, ["rev-parse", "--verify", &remote]).is_ok() {
                format!(" Did you mean {}?", code(remote))
            } else if self.is_shallow() {
                format!(" This is a shallow clone, which may lack it. {DEEPEN}")
            } else {
                String::new()
            };
            anyhow!("Git has no revision {}.{advice}", code(revision))
        })
    }

    fn is_shallow(&self) -> bool {
        run(&self.root, ["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.trim() == "true")
    }

    /// A file as it stood in a commit, if it was there.
    pub fn read(&self, commit: &str, path: &Path) -> Result<Option<Vec<u8>>> {
        let Some(name) = self.spell(path) else { return Ok(None) };
        if name.contains('\n') {
            bail!("Cannot ask git for {}: its name holds a line break.", code(name));
        }
        let mut reader = self.reader.borrow_mut();
        writeln!(reader.stdin.as_mut().expect("piped"), "{commit}:{name}")?;
        // Git says nothing more until it is asked again, so the buffer can be dropped after each answer.
        let mut answer = BufReader::new(reader.stdout.as_mut().expect("piped"));
        let mut header = String::new();
        answer.read_line(&mut header)?;
        if header.ends_with(" missing\n") {
            return Ok(None);
        }
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut bytes = vec![0; size.with_context(|| format!("Git cannot read {}", code(&name)))? + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(header.contains(" blob ").then_some(bytes))
    }

    /// The files below `folder` in a commit, each starting with `folder`.
    pub fn files(&self, commit: &str, folder: &Path) -> Result<Vec<PathBuf>> {
        let Some(name) = self.spell(folder) else { return Ok(Vec::new()) };
        let within = if name.is_empty() { ".".into() } else { format!("{name}/") };
        let listed = run(&self.root, ["ls-tree", "-r", "-z", "--name-only", commit, "--", &within])?;
        let below = listed.split_terminator('\0').filter_map(|file| Path::new(file).strip_prefix(&name).ok());
        Ok(below.map(|file| folder.join(file)).collect())
    }

    /// What the working file `path` was called in a commit, if it was there.
    pub fn former_path(&self, commit: &str, path: &Path) -> Result<Option<PathBuf>> {
        if self.read(commit, path)?.is_some() {
            return Ok(Some(path.to_owned()));
        }
        let mut names = Vec::from_iter(self.renamed_from(commit, path)?);
        // A file that was renamed and later rewritten no longer resembles what it was, but its history still knows.
        if let Some(head) = self.head() {
            let committed = self.renamed_from(&head, path)?.unwrap_or_else(|| path.to_owned());
            names.extend(self.follow(&head, &committed)?.into_iter().rev().map(|touch| touch.path));
        }
        for name in names {
            if self.read(commit, &name)?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    fn renamed_from(&self, commit: &str, path: &Path) -> Result<Option<PathBuf>> {
        let name = self.spell(path).unwrap_or_default();
        for staged in [&["--cached"][..], &[]] {
            let args = [&["diff-index", "-M", "--diff-filter=R", "--name-status", "-z"], staged, &[commit]].concat();
            let renames = run(&self.root, args)?;
            let words: Vec<&str> = renames.split('\0').collect();
            if let Some(rename) = words.as_chunks::<3>().0.iter().find(|[_, _, new]| *new == name) {
                return Ok(Some(self.root.join(rename[1])));
            }
        }
        Ok(None)
    }

    /// Every change to a file on the first-parent line that leads to `tip`, oldest first, through renames.
    pub fn history(&self, tip: &str, path: &Path) -> Result<Vec<Touch>> {
        let touches = self.follow(tip, path)?;
        if let Some(oldest) = touches.first()
            && self.is_shallow()
            && self.commit(&format!("{}^", oldest.commit)).is_err()
        {
            bail!("This is a shallow clone, so the history of {} is cut short. {DEEPEN}", code(paths::shown(path)));
        }
        Ok(touches)
    }

    fn follow(&self, tip: &str, path: &Path) -> Result<Vec<Touch>> {
        let name = self.spell(path).unwrap_or_default();
        let options = ["log", "--follow", "-M", "--first-parent", "-m", "--name-status", "-z", "--format=%H"];
        let log = run(&self.root, options.into_iter().chain([tip, "--", &name]))?;
        let mut words = log.split('\0');
        let mut touches = Vec::new();
        while let (Some(commit), Some(status)) = (words.next(), words.next().map(str::trim)) {
            let Some(name) = words.nth(usize::from(status.starts_with(['R', 'C']))) else { break };
            touches.push(Touch { commit: commit.trim().into(), path: self.root.join(name) });
            // Git follows copies too, but a schema that began as a copy of another is a subject of its own.
            if status.starts_with('C') {
                break;
            }
        }
        touches.reverse();
        Ok(touches)
    }

    /// The commits on the first-parent line to `tip` that changed any of `files`, oldest first.
    pub fn commits_touching(&self, tip: &str, files: &[PathBuf]) -> Result<Vec<String>> {
        let names = files.iter().filter_map(|file| self.spell(file));
        let options = ["rev-list", "--first-parent", "--reverse", tip, "--"].map(String::from);
        Ok(run(&self.root, options.into_iter().chain(names))?.lines().map(String::from).collect())
    }
}
