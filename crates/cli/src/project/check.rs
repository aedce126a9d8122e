//! Checks a project's subjects, and the project file against its earlier self.

use std::collections::HashSet;

use anyhow::Result;
use skew_model::{Mode, Status, text::code};

use super::{Project, Waivers};
use crate::{
    args::InputArgs,
    checked::{Checked, Exit},
    input::{Place, Tree, catalog, paths},
    notice::{self, Level, Notice},
    progress::Progress,
    run::Run,
};

impl Project {
    pub fn check(&self, args: &InputArgs, fail_on: Option<Status>) -> Result<Run> {
        let (chosen, baseline) = (self.chosen(args)?, self.baseline(args)?);
        let revision = baseline.against.as_deref().unwrap_or("HEAD");
        let mut run = Run { against: baseline.against.clone(), ..Run::default() };
        run.notices.extend(baseline.problem.as_ref().map(|error| {
            let message =
                format!("Modes are not compared with {}, whose skew.toml has an error: {error}", code(revision));
            Notice::new(Level::Warning, notice::INPUT, message)
        }));
        let progress = Progress::new("subjects", chosen.len());
        for (name, config) in chosen {
            let (first, waivers) = (run.subjects.len(), Waivers(config.waivers.as_slice().into()));
            match self.assemble(name, config, args, &baseline) {
                Ok(subject) => run.check(subject, Some(waivers.clone()), fail_on.or(config.fail_on)),
                Err(error) => run.subjects.push(Checked::unusable(name, config.mode.unwrap_or_default(), error)),
            }
            let has_passed = run.subjects[first..].iter().all(|checked| checked.exit == Exit::Passed);
            let checked = &mut run.subjects[first];
            // Against a revision or a registry, older transitions are not judged, so their waivers only seem unused.
            if has_passed && baseline.against.is_none() && args.registry.url.is_none() {
                waivers
                    .unused()
                    .for_each(|it| checked.add(self.notice(Some(name), Level::Warning, notice::UNUSED_WAIVER, it)));
            }
            if let Some((earlier, _)) = &baseline.earlier {
                let stated =
                    if args.registry.url.is_some() { Default::default() } else { checked.subject.stated_modes };
                self.weakening(earlier, name, stated, revision).into_iter().for_each(|notice| checked.add(notice));
            }
            progress.advance(1);
        }
        if let Some((earlier, tree)) = baseline.earlier.as_ref().filter(|_| args.subject.is_none()) {
            let removals = self.removals(earlier, tree, revision, &run);
            run.notices.extend(removals);
        }
        Ok(run)
    }

    /// What was checked before and no longer is, and the weakened modes of subjects that serve only audits.
    fn removals(&self, earlier: &Project, tree: &Tree, revision: &str, run: &Run) -> Vec<Notice> {
        let removed = |name: &str, what: &str| {
            let message = format!("{} was {what} in {}, and is no longer checked.", code(name), code(revision));
            self.notice(Some(name), Level::Warning, notice::SUBJECT_REMOVED, message)
        };
        let mut notices = Vec::new();
        let origins = run.subjects.iter().flat_map(|checked| &checked.subject.origins);
        let mut known: HashSet<_> = origins.filter_map(|origin| origin.main.as_deref().map(paths::real)).collect();
        for (name, before) in &earlier.config.subjects {
            known.extend(earlier.files_of(before, tree));
            match self.config.subjects.get(name) {
                Some(now) if now.has_files() => {}
                Some(_) if !before.has_files() => {
                    notices.extend(self.weakening(earlier, name, Default::default(), revision))
                }
                _ => notices.push(removed(name, "listed")),
            }
        }
        if let Tree::Commit(repo, commit) = tree
            && !earlier.config.schemas.is_empty()
        {
            let files = repo.removed_since(commit).into_iter().filter(|file| !known.contains(file));
            let schemas = files.filter(|file| earlier.covers(file) && catalog::is_schema(file));
            notices.extend(schemas.map(|file| removed(&paths::shown(&file), "a schema")));
        }
        notices
    }

    /// A weaker mode fails the check, unless it comes with a new reason.
    fn weakening(&self, earlier: &Project, name: &str, stated: (Mode, Mode), revision: &str) -> Option<Notice> {
        let now = self.config.subjects.get(name)?;
        let unlisted = (!earlier.config.schemas.is_empty()).then(|| earlier.config.unlisted());
        let before = earlier.config.subjects.get(name).or(unlisted.as_ref())?;
        let (old, new) = (before.mode.unwrap_or(stated.0), now.mode.unwrap_or(stated.1));
        let (level, sequel) =
            match now.reason.as_ref().filter(|it| now.reason != before.reason && !it.trim().is_empty()) {
                _ if new.covers(old) => return None,
                Some(reason) => (Level::Warning, format!("Reason: {reason}")),
                None => (Level::Error, "If that is agreed, give it a new `reason`.".into()),
            };
        let is_default = (earlier.config.mode.unwrap_or_default(), self.config.mode.unwrap_or_default()) == (old, new);
        let what = if is_default { "The default mode".into() } else { format!("The mode of {}", code(name)) };
        let message = format!("{what} is weakened from {old} in {} to {new}. {sequel}", code(revision));
        Some(self.notice((!is_default).then_some(name), level, notice::MODE_WEAKENED, message))
    }

    /// A notice on the line that opens a subject's table, or else on the first.
    fn notice(&self, subject: Option<&str>, level: Level, rule: &str, message: String) -> Notice {
        let header = subject.map(|name| format!("[subjects.{name}]"));
        let opens_table =
            |line: &str| header.as_ref().is_some_and(|it| line.trim_start().replace(['"', '\''], "").starts_with(it));
        let line = self.text.lines().position(opens_table).unwrap_or(0) as u32 + 1;
        let place = Place { file: paths::shown(&self.path), line, column: 1, end_line: line, end_column: 1 };
        Notice { place: Some(place), ..Notice::new(level, rule, message) }
    }
}
