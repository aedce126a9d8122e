//! Checks a project's subjects, and the project file against its earlier self.

use anyhow::Result;
use skew_engine::Engine;
use skew_model::{Mode, Status, text::code};

use super::{Project, Waivers, config::SubjectConfig};
use crate::{
    args::InputArgs,
    git::Repo,
    input::{Place, paths},
    notice::{Level, Notice},
    progress::Progress,
    verdict::{Checked, Exit, Run},
};

pub const MODE_WEAKENED: &str = "skew/mode-weakened";

impl Project {
    pub fn check(&self, args: &InputArgs, fail_on: Option<Status>) -> Result<Run> {
        let chosen = self.chosen(args)?;
        let revision = args.against.as_deref().unwrap_or("HEAD");
        let mut run = Run::default();
        let earlier = match self.bytes_at(revision) {
            Err(error) if args.against.is_some() => return Err(error),
            bytes => bytes.ok().flatten().map(|bytes| Project::parse(self.path.clone(), bytes)),
        };
        let earlier = earlier.transpose().unwrap_or_else(|error| {
            let message =
                format!("Modes are not compared with {}, whose skew.toml has an error: {error}", code(revision));
            run.notices.push(Notice::new(Level::Warning, "skew/input", message));
            None
        });
        let progress = Progress::new("subjects", chosen.len());
        for (name, config) in chosen {
            let fail_on = fail_on.or(config.fail_on).or(self.config.fail_on);
            let mut checked = self.check_subject(name, config, args).gate(fail_on);
            let stated = checked.subject.stated_modes;
            if let Some(notice) = earlier.as_ref().and_then(|earlier| self.weakening(earlier, name, stated, revision)) {
                checked.add(notice);
            }
            run.subjects.push(checked);
            progress.advance(1);
        }
        let Some(earlier) = earlier.filter(|_| args.subject.is_none()) else { return Ok(run) };
        for (name, before) in &earlier.config.subjects {
            match self.config.subjects.get(name) {
                Some(now) if now.has_files() => {}
                Some(_) if !before.has_files() => {
                    run.notices.extend(self.weakening(&earlier, name, Default::default(), revision))
                }
                _ => {
                    let message = format!("{} was listed in {}, and is no longer checked.", code(name), code(revision));
                    run.notices.push(self.notice(name, Level::Warning, "skew/subject-removed", message));
                }
            }
        }
        Ok(run)
    }

    fn check_subject(&self, name: &str, config: &SubjectConfig, args: &InputArgs) -> Checked {
        let subject = match self.assemble(name, config, args) {
            Ok(subject) => subject,
            Err(error) => return Checked::unusable(name, config.mode.unwrap_or_default(), error),
        };
        let waivers = Waivers(&config.waivers);
        let report = subject.report_by(Engine::report);
        let mut checked = Checked::new(subject, report, Some(&waivers));
        // Against a revision, older transitions are not judged, so their waivers only seem unused.
        if args.against.is_none() && checked.status == Exit::Passed {
            for message in waivers.unused() {
                checked.add(self.notice(name, Level::Warning, "skew/unused-waiver", message));
            }
        }
        checked
    }

    fn bytes_at(&self, revision: &str) -> Result<Option<Vec<u8>>> {
        let repo = Repo::around(&self.path)?;
        let commit = repo.commit(revision)?;
        repo.former_path(&commit, &self.path)?.map_or(Ok(None), |path| repo.read(&commit, &path))
    }

    /// A weaker mode fails the check, unless it comes with a new reason.
    fn weakening(&self, earlier: &Project, name: &str, stated: (Mode, Mode), revision: &str) -> Option<Notice> {
        let (before, now) = (earlier.config.subjects.get(name)?, self.config.subjects.get(name)?);
        let (old, new) = (before.mode.unwrap_or(stated.0), now.mode.unwrap_or(stated.1));
        let (level, sequel) =
            match now.reason.as_ref().filter(|it| now.reason != before.reason && !it.trim().is_empty()) {
                _ if new.covers(old) => return None,
                Some(reason) => (Level::Warning, format!("Reason: {reason}")),
                None => (Level::Error, "If that is agreed, give it a new `reason`.".into()),
            };
        let message =
            format!("The mode of {} is weakened from {old} in {} to {new}. {sequel}", code(name), code(revision));
        Some(self.notice(name, level, MODE_WEAKENED, message))
    }

    /// A notice on the line that opens a subject's table.
    fn notice(&self, name: &str, level: Level, rule: &str, message: String) -> Notice {
        let header = format!("[subjects.{name}]");
        let opens_table = |line: &str| line.trim_start().replace(['"', '\''], "").starts_with(&header);
        let line = self.text.lines().position(opens_table).unwrap_or(0) as u32 + 1;
        let place = Place { file: paths::shown(&self.path), line, column: 1, end_line: line, end_column: 1 };
        Notice { place: Some(place), ..Notice::new(level, rule, message) }
    }
}
