//! A registry's audit.

use skew_model::{AuditFlagKind, SubjectAudit, Tone, text};

use super::loose_problem;
use crate::{
    commands::Audit,
    screen::{BOLD, DIM, PLAIN, Screen, tone_style},
};

/// The table says these, so a sentence for each subject would only bury the rest.
const IN_THE_TABLE: [(AuditFlagKind, &str); 2] =
    [(AuditFlagKind::ModeNone, "On NONE"), (AuditFlagKind::NoOwner, "With no owner")];

pub fn audit(audit: &Audit) -> Screen {
    let mut screen = Screen::default();
    let mut rows = vec![Vec::from(SubjectAudit::COLUMNS.map(|column| (BOLD, column.into())))];
    for subject in &audit.subjects {
        let mut row = Vec::from(subject.cells().map(|cell| (PLAIN, text::clip(&cell, 60))));
        row[0].0 = tone_style(subject.tone());
        rows.push(row);
    }
    screen.table("", &rows);
    for subject in &audit.subjects {
        let flags = subject.flags.iter().filter(|flag| IN_THE_TABLE.iter().all(|(kind, _)| *kind != flag.kind));
        for (index, flag) in flags.enumerate() {
            if index == 0 {
                screen.heading(&subject.subject);
            }
            let word = if flag.tone == Tone::Bad { "  error    " } else { "  warning  " };
            screen.put(tone_style(flag.tone), word).line(PLAIN, &flag.message);
        }
    }
    screen.gap();
    for (kind, label) in IN_THE_TABLE {
        let flagged = audit.subjects.iter().filter(|subject| subject.flags.iter().any(|flag| flag.kind == kind));
        let names = text::list(flagged.map(|subject| &subject.subject));
        if !names.is_empty() {
            screen.put(tone_style(Tone::Warning), label).line(PLAIN, format!(": {names}."));
        }
    }
    audit.problems.iter().for_each(|problem| loose_problem(&mut screen, problem));
    if audit.subjects.iter().any(|subject| subject.modes.in_force.is_none()) {
        screen.line(DIM, "This export states no modes. Use --registry-url, or give the default with --mode.");
    }
    screen.gap().line(BOLD, &audit.summary);
    screen
}
