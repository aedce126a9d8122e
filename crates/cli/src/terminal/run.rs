//! Several subjects: the worst status, each cause once, and then a line for each subject that changed.

use skew_model::{Status, text};

use super::evidence::{self, Detail};
use crate::{
    checked::{Checked, Exit},
    deploy_order,
    entries::{self, Entry},
    run::Run,
    screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, tone_style},
};

pub fn run(run: &Run, all: bool) -> Screen {
    let detail = Detail { all, names_subjects: true };
    if let ([only], [], []) = (&run.subjects[..], &run.removed[..], &run.unchecked[..]) {
        let mut screen = super::subject(only, all);
        let own: Vec<_> = run.notices.iter().map(|notice| Entry::of_notice(None, notice)).collect();
        if !own.is_empty() {
            evidence::entries(&mut screen, &own, detail);
        }
        past_hint(&mut screen, run);
        return screen;
    }
    let mut screen = Screen::default();
    let status = run.has_change().then(|| run.assessment().status);
    screen.line(status.map_or(PLAIN, |status| tone_style(status.tone())).bold(), run.headline());
    evidence::entries(&mut screen, &entries::of_run(run, all), detail);
    if let Some(order) = deploy_order::of(run) {
        super::plan::numbered(screen.heading("Deploy order"), &order.steps);
        order.caveats.iter().for_each(|caveat| _ = screen.put(PLAIN, "  ").line(WARNING, caveat));
    }
    let listed = if all { run.subjects.iter().collect() } else { run.noteworthy() };
    screen.gap().table("", &listed.iter().map(|checked| row(checked)).collect::<Vec<_>>());
    if !listed.is_empty() && listed.len() < run.subjects.len() {
        screen
            .line(DIM, format!("{} did not change.", text::count(run.subjects.len() - listed.len(), "other subject")));
    }
    past_hint(&mut screen, run);
    let style = match run.exit() {
        Exit::Passed if status <= Some(Status::Safe) && !run.has_reservation() => GOOD,
        Exit::Passed => WARNING,
        _ => BAD,
    };
    screen.gap().line(style.bold(), run.summary());
    screen
}

fn past_hint(screen: &mut Screen, run: &Run) {
    if run.against.is_none() && run.subjects.iter().any(|it| it.waivers.is_some() && it.fails_for_its_past()) {
        screen.line(DIM, "To judge only what is new, compare with a revision: `--against main`.");
    }
}

fn row(checked: &Checked) -> Vec<(anstyle::Style, String)> {
    let status = checked.status();
    let (style, word) = match checked.exit {
        Exit::Passed if status <= Some(Status::Safe) => (GOOD, "ok"),
        Exit::Passed if checked.has_waiver() => (WARNING, "waived"),
        Exit::Passed => (WARNING, "warning"),
        Exit::Failed => (BAD, "FAILED"),
        Exit::Unusable => (BAD, "ERROR"),
    };
    vec![
        (style, word.into()),
        (BOLD, checked.subject.name()),
        (DIM, checked.report.mode.name().into()),
        (status.map_or(DIM, |status| tone_style(status.tone())), checked.label().into()),
        (PLAIN, checked.other_failure().map(|cause| format!("It fails because {cause}.")).unwrap_or_default()),
    ]
}
