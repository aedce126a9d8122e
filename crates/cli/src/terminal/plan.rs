//! Who breaks, the rollout, the migration and the mode advice.

use skew_model::{Advice, Answers, Break, Migration, Plan, Status, text};

use super::{
    evidence::{self, Detail},
    report,
};
use crate::{
    checked::{Checked, Exit},
    entries::Entry,
    input::Subject,
    notice::{self, Level, Notice},
    screen::{BAD, BOLD, DIM, PLAIN, Screen, WARNING, wire_style},
};

const BREAKS_SHOWN: usize = 5;

pub fn plan(checked: &Checked, plan: &Plan, migration: Option<&Migration>, advice: &Advice, exit: Exit) -> Screen {
    let mut screen = Screen::default();
    let subject = &checked.subject;
    report::assessment(&mut screen, &plan.assessment);
    let list = |screen: &mut Screen, notices: &[Notice]| {
        let entries: Vec<_> = notices.iter().map(|notice| Entry::of_notice(Some(checked), notice)).collect();
        evidence::entries(screen, &entries, Detail { all: false, names_subjects: false });
    };
    let warnings = checked.notices.iter().filter(|notice| notice.rule == notice::INPUT);
    list(&mut screen, &warnings.cloned().collect::<Vec<_>>());
    screen.line(if plan.feasible { BOLD } else { BAD.bold() }, &plan.summary);
    let names: Vec<String> = (0..subject.origins.len()).map(|index| subject.review.name_of(index)).collect();
    outcomes(&mut screen, &names, plan);
    let is_new = |it: &&Break| !plan.already_broken.contains(it);
    let new_breaks: Vec<Break> = plan.breaks.iter().filter(is_new).cloned().collect();
    let groups =
        [("Broken already", &plan.already_broken), ("Why they break", &new_breaks), ("May break", &plan.unproven)];
    for (heading, breaks) in groups.into_iter().filter(|(_, breaks)| !breaks.is_empty()) {
        let shown = breaks.iter().take(BREAKS_SHOWN).map(|broken| Notice::of_break(subject, Level::Warning, broken));
        list(screen.heading(heading), &shown.collect::<Vec<_>>());
        breaks.iter().skip(BREAKS_SHOWN).for_each(|broken| _ = screen.line(WARNING, format!("  {}", broken.message)));
    }
    steps(&mut screen, plan);
    if !plan.blockers.is_empty() {
        screen.heading("What blocks it");
        plan.blockers.iter().for_each(|blocker| _ = screen.put(PLAIN, "  ").line(PLAIN, blocker));
    }
    if let Some(migration) = migration {
        self::migration(&mut screen, subject, migration);
    }
    self::advice(&mut screen, subject, advice);
    result(&mut screen, plan, exit);
    screen
}

/// Explains an exit code that the status alone would not lead one to expect.
fn result(screen: &mut Screen, plan: &Plan, exit: Exit) {
    let status = plan.assessment.status;
    let explanation = match (exit, plan.feasible) {
        (Exit::Passed, _) if status >= Status::Unsafe => {
            format!("The exit code is 0, because a plan exists. To fail on this status, use `--fail-on {status}`.")
        }
        (Exit::Failed, false) if status < Status::Unsafe => "The exit code is 1, because there is no plan.".into(),
        (Exit::Failed, true) => format!("The exit code is 1, because the status is `{status}`."),
        _ => return,
    };
    screen.gap().line(WARNING.bold(), explanation);
}

pub fn outcomes(screen: &mut Screen, versions: &[String], plan: &Plan) {
    let rows = plan.outcomes.iter().map(|outcome| {
        let label = (outcome.wire.map_or(DIM, wire_style), outcome.label.clone());
        let has_both_roles = plan.outcomes.iter().filter(|it| it.service == outcome.service).count() > 1;
        let role = if outcome.wire.is_some() { "consumer" } else { "producer" };
        let name = if has_both_roles { format!("{} ({role})", outcome.service) } else { outcome.service.clone() };
        vec![(PLAIN, name), (DIM, format!("runs {}", versions[outcome.runs])), label]
    });
    if !plan.outcomes.is_empty() {
        screen.heading("Services, if the newest version ships now").table("  ", &rows.collect::<Vec<_>>());
    }
}

fn steps(screen: &mut Screen, plan: &Plan) {
    let Some(last) = plan.steps.last() else { return };
    screen.heading("Rollout");
    for (number, step) in (1..).zip(&plan.steps) {
        screen.put(BOLD, format!("{number:>4}. ")).put(PLAIN, &step.text);
        if last.day > 0 {
            screen.put(DIM, format!(" (day {})", step.day));
        }
        screen.end();
        if let Some(rollback) = &step.rollback {
            screen.line(if rollback.possible { DIM } else { WARNING }, format!("      {}", rollback.text));
        }
    }
}

pub fn numbered(screen: &mut Screen, steps: &[String]) {
    for (number, step) in (1..).zip(steps) {
        screen.put(BOLD, format!("{number:>4}. ")).line(PLAIN, step);
    }
}

fn migration(screen: &mut Screen, subject: &Subject, migration: &Migration) {
    screen.heading("Migration").line(PLAIN, format!("  {}", migration.summary));
    numbered(screen, &migration.steps);
    let before = subject.tidied().versions[..migration.replaces].iter().rfind(|version| !version.deleted);
    for (earlier, version) in before.into_iter().chain(&migration.versions).zip(&migration.versions) {
        screen.gap().line(BOLD, format!("  {}", version.name.as_deref().unwrap_or("The next version")));
        evidence::diff(screen, &earlier.text, &version.text, false);
    }
    if !migration.versions.is_empty() {
        screen.gap().line(DIM, "  Add --migrate to print the review with these versions in it.");
    }
    if !migration.new_topic.is_empty() {
        numbered(screen.heading("Through a new topic"), &migration.new_topic);
    }
}

fn advice(screen: &mut Screen, subject: &Subject, advice: &Advice) {
    let chosen = subject.review.mode;
    let contrast = if chosen == advice.mode { "as now".into() } else { format!("now {chosen}") };
    screen.heading(format!("Advised mode: {} ({contrast})", advice.mode));
    advice.reasons.iter().for_each(|reason| _ = screen.line(PLAIN, format!("  {reason}")));
    advice.caveat.iter().for_each(|caveat| _ = screen.line(WARNING, format!("  {caveat}")));
    if subject.review.services.is_empty() && subject.review.deployment == Answers::default() {
        screen.line(
            DIM,
            "  No services are listed. Describe your deployment with --old-consumers, --old-producers and --replay.",
        );
    }
    for loophole in &advice.loopholes {
        screen.line(DIM, format!("  {}", loophole.message));
    }
    if chosen != advice.mode {
        for name in &advice.names {
            screen.gap().line(PLAIN, format!("  {}: {}", name.registry, text::code(&name.name)));
            screen.block("    ", DIM, &name.request);
        }
    }
}
