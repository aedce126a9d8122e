//! What the working files are compared with.

use std::rc::Rc;

use anyhow::Result;
use skew_model::text::code;

use super::Project;
use crate::{args::InputArgs, git::Repo, input::Tree, registry::Registry};

#[derive(Default)]
pub(super) struct Baseline {
    pub against: Option<String>,
    /// Where the current branch left `against`, if that has moved on since.
    pub merge_base: Option<String>,
    /// The project as the current branch found it, and that commit's files.
    pub earlier: Option<(Project, Tree)>,
    /// Why that can't be read.
    pub problem: Option<anyhow::Error>,
    /// What to say if the branch changes the file's `against`.
    pub moved_against: Option<String>,
    pub registry: Option<Registry>,
}

impl Project {
    pub(super) fn baseline(&self, args: &InputArgs) -> Result<Baseline> {
        let registry = args.registry.connect(&args.settings)?;
        let repo = match Repo::around(&self.path) {
            Ok(repo) => repo,
            Err(error) if args.against.is_some() => return Err(error),
            Err(_) => return Ok(Baseline { registry, ..Baseline::default() }),
        };
        let (agreed, moved_against) = self.agreed_revision(&repo, args.against.clone());
        let against = args.against.clone().or(agreed);
        let tip = against.as_ref().map(|revision| repo.commit(revision)).transpose()?.or_else(|| repo.head());
        let merge_base = against.as_ref().and_then(|it| repo.merge_base(it)).filter(|base| Some(base) != tip.as_ref());
        let mut baseline = Baseline { against, moved_against, registry, ..Baseline::default() };
        baseline.merge_base = merge_base.as_ref().map(|commit| repo.abbreviated(commit));
        if let Some(commit) = merge_base.or(tip) {
            match self.as_of(&repo, &commit) {
                Ok(earlier) => baseline.earlier = earlier.map(|it| (it, Tree::Commit(repo, commit))),
                Err(error) => baseline.problem = Some(error),
            }
        }
        Ok(baseline)
    }

    fn as_of(&self, repo: &Rc<Repo>, commit: &str) -> Result<Option<Project>> {
        let found = Tree::Commit(repo.clone(), commit.into()).read_through_moves(&self.path)?;
        found.map(|(path, bytes)| Project::parse(path, bytes)).transpose()
    }

    /// The file's `against`, and a warning if the branch changes it. A branch could name itself there, so the value
    /// that it found on the main branch holds until the change is merged or has a new `reason`.
    fn agreed_revision(&self, repo: &Rc<Repo>, given: Option<String>) -> (Option<String>, Option<String>) {
        let own = self.config.against.as_ref().filter(|_| repo.head().is_some()).map(|it| at_hand(repo, it));
        let agreed = given.or_else(|| repo.main_branch()).and_then(|main| {
            let earlier = self.as_of(repo, &repo.merge_base(&main)?).ok()??;
            let agreed = earlier.config.against.as_ref().map(|it| at_hand(repo, it));
            let agreed = agreed.or_else(|| own.as_ref().and_then(|_| repo.main_branch()))?;
            let branch = |revision: &str| revision.trim_start_matches("origin/").to_owned();
            let is_moved = own.as_deref().map(branch) != Some(branch(&agreed)) && repo.find_commit(&agreed).is_some();
            is_moved.then_some((agreed, earlier))
        });
        let Some((agreed, earlier)) = agreed else { return (own, None) };
        let change = match &own {
            Some(own) => format!("This change sets `against` to {}, in place of {}.", code(own), code(&agreed)),
            None => format!("This change removes `against`, which was {}.", code(&agreed)),
        };
        match super::weakening::new_reason(&earlier.config.reason, &self.config.reason) {
            Some(reason) => (own, Some(format!("{change} Reason: {reason}"))),
            None => {
                (Some(agreed), Some(format!("{change} That takes effect once it is merged, or has a new `reason`.")))
            }
        }
    }
}

/// One clone has `main` where another has `origin/main`.
fn at_hand(repo: &Repo, named: &str) -> String {
    let other = named.strip_prefix("origin/").map_or_else(|| format!("origin/{named}"), String::from);
    if repo.find_commit(named).is_none() && repo.find_commit(&other).is_some() { other } else { named.into() }
}
