//! Which commits changed which files, on the first-parent line. One walk serves every subject.

use std::{
    collections::HashMap,
    io::Write,
    path::{Path, PathBuf},
    process::Stdio,
    rc::Rc,
    thread,
};

use anyhow::{Context, Result, bail, ensure};

use super::{Repo, git, run};

/// A commit that changed a file, and what the file was called in it.
pub struct Touch {
    pub commit: String,
    pub path: PathBuf,
}

pub(super) struct Log {
    /// The one entry at the top of the repository that was walked. `None` for all of them.
    scope: Option<String>,
    /// The newest first, so that an index is a commit's age.
    commits: Vec<String>,
    /// For each file, the newest first.
    edits: HashMap<String, Vec<Edit>>,
}

struct Edit {
    age: usize,
    adds: bool,
}

impl Log {
    fn walk(root: &Path, tip: &str, scope: Option<&str>) -> Result<Log> {
        let listed = run(root, ["rev-list", "--first-parent", tip, "--"])?;
        let commits: Vec<String> = listed.lines().map(String::from).collect();
        // Naming the first parent keeps a merge's changes, which `diff-tree` would otherwise leave out.
        let lines = (0..commits.len()).map(|age| commits[age..commits.len().min(age + 2)].join(" ") + "\n");
        let requests: String = lines.collect();
        let options = ["--stdin", "--root", "-r", "--no-renames", "--ignore-submodules=none", "--name-status", "-z"];
        let mut command = git(root);
        command.arg("diff-tree").args(options).arg("--").args(scope).env("GIT_FLUSH", "0");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut input = child.stdin.take().expect("piped");
        let output = thread::scope(|threads| {
            threads.spawn(move || input.write_all(requests.as_bytes()));
            child.wait_with_output()
        })?;
        ensure!(
            output.status.success(),
            "Git cannot list the history: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );

        let ages: HashMap<&str, usize> = commits.iter().map(String::as_str).zip(0..).collect();
        let (printed, mut edits, mut age) = (String::from_utf8_lossy(&output.stdout), HashMap::new(), 0);
        let mut words = printed.split_terminator('\0');
        while let Some(word) = words.next() {
            if let Some(&next) = ages.get(word) {
                age = next;
            } else {
                let name = words.next().context("Git's list of the history is cut short.")?;
                edits.entry(name.to_owned()).or_insert_with(Vec::new).push(Edit { age, adds: word == "A" });
            }
        }
        Ok(Log { scope: scope.map(String::from), commits, edits })
    }

    fn edits(&self, name: &str) -> &[Edit] {
        self.edits.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Repo {
    /// A log that covers the file `name`. Schemas often share one folder at the top, and git skips the others quickly.
    fn log(&self, tip: &str, name: &str) -> Result<Rc<Log>> {
        let top = name.split('/').next().unwrap_or(name);
        let scope = match self.logs.borrow().get(tip) {
            Some(log) if log.scope.as_ref().is_none_or(|scope| scope == top) => return Ok(log.clone()),
            Some(_) => None,
            None => Some(top),
        };
        let log = Rc::new(Log::walk(&self.root, tip, scope)?);
        self.logs.borrow_mut().insert(tip.into(), log.clone());
        Ok(log)
    }

    /// Every change to a file that leads to `tip`, oldest first, through moves but not through copies.
    pub fn history(&self, tip: &str, path: &Path) -> Result<Vec<Touch>> {
        let touches = self.follow(tip, path)?;
        if let Some(oldest) = touches.first()
            && self.is_shallow()
            && self.find_commit(&format!("{}^", oldest.commit)).is_none()
        {
            bail!(self.history_is_cut_short());
        }
        Ok(touches)
    }

    pub(super) fn follow(&self, tip: &str, path: &Path) -> Result<Vec<Touch>> {
        let (mut touches, mut next) = (Vec::new(), self.spell(path).map(|name| (name, 0)));
        while let Some((name, newest)) = next.take() {
            let log = self.log(tip, &name)?;
            for &Edit { age, adds } in log.edits(&name).iter().filter(|edit| edit.age >= newest) {
                touches.push(Touch { commit: log.commits[age].clone(), path: self.root.join(&name) });
                if let Some(parent) = log.commits.get(age + 1).filter(|_| adds)
                    && let Some(former) = self.moved_between(parent, &log.commits[age], &name)?
                {
                    next = Some((former, age + 1));
                    break;
                }
            }
        }
        touches.reverse();
        Ok(touches)
    }

    /// The commits that lead to `tip` and changed any of `files`, or the submodule that holds one, oldest first.
    pub fn commits_touching(&self, tip: &str, files: &[PathBuf]) -> Result<Vec<String>> {
        let mut commits = Vec::new();
        for name in files.iter().filter_map(|file| self.spell(file)) {
            let log = self.log(tip, &name)?;
            let holders = name.match_indices('/').map(|(end, _)| &name[..end]).chain([name.as_str()]);
            commits.extend(holders.flat_map(|name| log.edits(name)).map(|it| (it.age, log.commits[it.age].clone())));
        }
        commits.sort();
        commits.dedup();
        Ok(commits.into_iter().rev().map(|(_, commit)| commit).collect())
    }
}
