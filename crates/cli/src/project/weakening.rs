//! Compares the project file with its earlier self, so that a change can't quietly switch off its own check.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use skew_model::{
    Mode, ServiceRole, Status,
    text::{self, code},
};

use super::{Project, config::SubjectConfig};
use crate::{
    input::{Tree, catalog, paths},
    notice::{self, Level, Notice},
    run::Run,
};

pub(super) struct Comparison<'a> {
    pub now: &'a Project,
    pub earlier: &'a Project,
    /// The files beside `earlier`.
    pub tree: &'a Tree,
    pub revision: &'a str,
}

pub(super) fn new_reason<'a>(before: &Option<String>, now: &'a Option<String>) -> Option<&'a str> {
    now.as_deref().filter(|reason| now != before && !reason.trim().is_empty())
}

/// A weakening fails the check, unless it comes with a new reason.
fn judged(before: &Option<String>, now: &Option<String>) -> (Level, String) {
    match new_reason(before, now) {
        Some(reason) => (Level::Warning, format!("Reason: {reason}")),
        None => (Level::Error, "If that is agreed, give it a new `reason`.".into()),
    }
}

impl Comparison<'_> {
    /// How one subject's check is weaker. `stated` has the modes that its own input stated then, and states now.
    pub fn of_subject(&self, name: &str, stated: (Mode, Mode)) -> Vec<Notice> {
        let Some(now) = self.now.config.subjects.get(name) else { return Vec::new() };
        let (listed, unlisted) = (self.earlier.config.subjects.get(name), self.earlier.config.unlisted());
        let before = listed.unwrap_or(&unlisted);
        let had_mode = listed.is_some() || !self.earlier.config.schemas.is_empty();
        let mode = had_mode.then(|| self.mode(name, before, now, stated)).flatten();
        [mode, self.fail_on(name, before, now), self.consumers(name, before, now)].into_iter().flatten().collect()
    }

    fn mode(&self, name: &str, before: &SubjectConfig, now: &SubjectConfig, stated: (Mode, Mode)) -> Option<Notice> {
        let (old, new) = (before.mode.unwrap_or(stated.0), now.mode.unwrap_or(stated.1));
        if new.covers(old) {
            return None;
        }
        let (level, sequel) = judged(&before.reason, &now.reason);
        let defaults = (self.earlier.config.mode.unwrap_or_default(), self.now.config.mode.unwrap_or_default());
        let table = (defaults != (old, new)).then_some(name);
        let what = table.map_or_else(|| "The default mode".into(), |name| format!("The mode of {}", code(name)));
        let message = format!("{what} is weakened from {old} in {} to {new}. {sequel}", code(self.revision));
        Some(self.now.notice(table, level, notice::MODE_WEAKENED, message))
    }

    fn fail_on(&self, name: &str, before: &SubjectConfig, now: &SubjectConfig) -> Option<Notice> {
        // A rejection fails the check whatever is set.
        let old = before.fail_on.filter(|&old| old < now.fail_on.unwrap_or(Status::Rejected).min(Status::Rejected))?;
        let (level, sequel) = judged(&before.reason, &now.reason);
        let table =
            ((self.earlier.config.fail_on, self.now.config.fail_on) != (Some(old), now.fail_on)).then_some(name);
        let what = table.map_or_else(|| "The default `fail_on`".into(), |it| format!("The `fail_on` of {}", code(it)));
        let new = now.fail_on.map_or_else(|| "removed".into(), |new| format!("weakened to `{new}`"));
        let message = format!("{what} was `{old}` in {}, and is {new}. {sequel}", code(self.revision));
        Some(self.now.notice(table, level, notice::CHECK_WEAKENED, message))
    }

    fn consumers(&self, name: &str, before: &SubjectConfig, now: &SubjectConfig) -> Option<Notice> {
        let consumers = |config: &SubjectConfig| -> Vec<String> {
            let services = config.services.iter().map(|listed| listed.service());
            services.filter(|it| it.role == ServiceRole::Consumer).map(|it| it.name).collect()
        };
        let kept = consumers(now);
        let gone = text::list(consumers(before).iter().filter(|it| !kept.contains(it)).map(code));
        let message = format!("This change removes {gone} from the consumers of {}.", code(name));
        (!gone.is_empty()).then(|| self.now.notice(Some(name), Level::Warning, notice::CHECK_WEAKENED, message))
    }

    /// Adds what was checked before and no longer is, and the weakened modes of subjects that serve only audits.
    pub fn add_removals(&self, run: &mut Run, fail_on: Option<Status>) {
        let Comparison { now, earlier, tree, .. } = *self;
        let revision = code(self.revision);
        let checked: HashSet<PathBuf> =
            now.config.subjects.values().flat_map(|it| now.files_of(it, &Tree::Working)).collect();
        let is_checked =
            |file: &Path| now.openapi_parts.contains(file) || file.ancestors().any(|path| checked.contains(path));
        let reasons = (&earlier.config.reason, &now.config.reason);

        let was_covered = |file: &Path| earlier.covers(file) && catalog::is_schema(tree, file);
        let (files, gone) = match tree {
            Tree::Commit(repo, commit) if !earlier.config.schemas.is_empty() => {
                (now.catalog.files(), repo.gone_since(commit))
            }
            _ => (&[][..], Vec::new()),
        };
        let stayed = files.iter().filter(|it| !is_checked(it) && was_covered(it) && tree.has(it)).map(|it| (it, it));
        let moved = gone.iter().filter_map(|(old, new)| Some((old, new.as_ref()?)));
        let left_out = Vec::from_iter(stayed.chain(moved.filter(|(old, new)| !is_checked(new) && was_covered(old))));
        for (old, new) in &left_out {
            let ((level, sequel), name) = (judged(reasons.0, reasons.1), paths::shown(old));
            let cause = match now.covers(new) {
                true => format!(", because {} doesn't read as a schema. Check its syntax", code(paths::shown(new))),
                false if old != new => format!(", because it moved to {}", code(paths::shown(new))),
                false => String::new(),
            };
            let message =
                format!("The schema {} was checked in {revision}, and is now left out{cause}. {sequel}", code(&name));
            run.notices.push(now.notice(None, level, notice::CHECK_WEAKENED, message));
            run.unchecked.push(name);
        }

        let origins = run.subjects.iter().flat_map(|checked| &checked.subject.origins);
        let mut known: HashSet<_> = origins.filter_map(|origin| origin.main.as_deref().map(paths::real)).collect();
        let mut removed = Vec::new();
        for (name, before) in &earlier.config.subjects {
            let files = earlier.files_of(before, tree);
            match now.config.subjects.get(name) {
                Some(table) if table.has_files() => {}
                Some(_) if !before.has_files() => run.notices.extend(self.of_subject(name, Default::default())),
                _ if left_out.iter().any(|(old, _)| files.contains(old)) => {}
                _ if files.last().is_none_or(|file| is_checked(file) || known.contains(file)) => {
                    let message =
                        format!("The subject {} was listed in {revision}, and its table is gone.", code(name));
                    run.notices.push(now.notice(Some(name), Level::Warning, notice::SUBJECT_REMOVED, message));
                }
                _ => removed.push((name.clone(), "listed")),
            }
            known.extend(files);
        }
        let deleted = gone.iter().filter(|(old, new)| new.is_none() && !known.contains(old) && was_covered(old));
        removed.extend(deleted.map(|(old, _)| (paths::shown(old), "a schema")));
        let is_stopped = fail_on.or(now.config.fail_on).is_some_and(|threshold| threshold <= Status::NeedsReview);
        let (level, sequel) = if is_stopped { judged(reasons.0, reasons.1) } else { (Level::Warning, String::new()) };
        for (name, what) in removed {
            let message = format!("{} was {what} in {revision}, and is no longer checked. {sequel}", code(&name));
            run.notices.push(now.notice(Some(&name), level, notice::SUBJECT_REMOVED, message.trim_end().into()));
            run.unchecked.push(name);
        }
    }
}
