//! Checks a project's subjects, and the project file against its earlier self.

use anyhow::Result;
use skew_model::{Status, text::code};

use super::{Project, Waivers, weakening::Comparison};
use crate::{
    args::InputArgs,
    checked::{Checked, Exit},
    input::{Place, paths},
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
        let moved_against = baseline.moved_against.clone();
        run.notices.extend(moved_against.map(|it| self.notice(None, Level::Warning, notice::CHECK_WEAKENED, it)));
        let comparison =
            baseline.earlier.as_ref().map(|(earlier, tree)| Comparison { now: self, earlier, tree, revision });
        let progress = Progress::new("subjects", chosen.len());
        for (name, config) in chosen {
            let (first, waivers) = (run.subjects.len(), Waivers(config.waivers.as_slice().into()));
            match self.picked(name, config, args, &baseline) {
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
            if let Some(comparison) = &comparison {
                let stated =
                    if args.registry.url.is_some() { Default::default() } else { checked.subject.stated_modes };
                comparison.of_subject(name, stated).into_iter().for_each(|notice| checked.add(notice));
            }
            progress.advance(1);
        }
        if let Some(comparison) = comparison.filter(|_| args.subject.is_none()) {
            comparison.add_removals(&mut run, fail_on);
        }
        Ok(run)
    }

    /// A notice on the line that opens a subject's table, or else on the first.
    pub(super) fn notice(&self, subject: Option<&str>, level: Level, rule: &str, message: String) -> Notice {
        let header = subject.map(|name| format!("[subjects.{name}]"));
        let opens_table =
            |line: &str| header.as_ref().is_some_and(|it| line.trim_start().replace(['"', '\''], "").starts_with(it));
        let line = self.text.lines().position(opens_table).unwrap_or(0) as u32 + 1;
        let place = Place { file: paths::shown(&self.path), line, column: 1, end_line: line, end_column: 1 };
        Notice { place: Some(place), ..Notice::new(level, rule, message) }
    }
}
