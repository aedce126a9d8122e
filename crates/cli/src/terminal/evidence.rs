//! A list of entries, each with its consequence, example message, fixes and answers.

use anstyle::Style;
use skew_model::{Finding, Fix, Wire, Witness, text};

use super::snippet;
use crate::{
    answers, diff,
    entries::Entry,
    input::Subject,
    notice::{self, Level},
    screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, wire_style},
};

pub const VALUE_CHARACTERS: usize = 200;
const ENTRIES_SHOWN: usize = 6;
const LINES_SHOWN: usize = 12;
const FIXES_SHOWN: usize = 2;
const MARKS_SHOWN: usize = 4;
const NAMES_SHOWN: usize = 20;
const DIFF_LINES: usize = 14;
const INDENT: &str = "           ";

#[derive(Clone, Copy)]
pub struct Detail {
    /// Fold nothing away.
    pub all: bool,
    /// The entries come from several subjects.
    pub names_subjects: bool,
}

impl Detail {
    pub fn most(self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
}

pub fn more(screen: &mut Screen, total: usize, shown: usize) {
    if total > shown {
        screen.line(DIM, format!("  and {} more; --all shows them", total - shown));
    }
}

/// The first few in full, and then a line for each.
pub fn entries(screen: &mut Screen, entries: &[Entry], detail: Detail) {
    let (mut offered, mut in_full, mut in_brief) = (Vec::new(), 0, Vec::new());
    for entry in entries {
        if entry.is_harmless() && !(detail.all && entry.question.is_some()) || in_full == detail.most(ENTRIES_SHOWN) {
            in_brief.push(entry);
        } else {
            self::entry(screen, entry, &mut offered, detail);
            in_full += 1;
        }
    }
    screen.gap();
    for entry in in_brief.iter().take(detail.most(LINES_SHOWN)) {
        let style = match entry.level {
            Level::Error => BAD,
            Level::Warning => WARNING,
            _ if entry.change.is_some_and(|change| change.not_followed) => DIM,
            Level::Note | Level::Waived => GOOD,
        };
        screen.put(style, format!("{:>9}  ", entry.label)).put(PLAIN, entry.title);
        entry.question.iter().for_each(|question| _ = screen.put(PLAIN, " ").put(PLAIN, question));
        if detail.names_subjects && !entry.reach.is_empty() {
            screen.put(DIM, format!(" ({})", text::list(entry.reach.iter().map(|it| it.checked.subject.name()))));
        }
        screen.end();
    }
    more(screen, in_brief.len(), detail.most(LINES_SHOWN));
    screen.gap();
}

/// One edit often fixes several entries, so `offered` keeps the fixes that have been shown.
fn entry(screen: &mut Screen, entry: &Entry, offered: &mut Vec<Fix>, detail: Detail) {
    snippet::draw(screen.gap(), entry);
    if let Some(consequence) = entry.consequence {
        labelled(screen, "effect", PLAIN, consequence);
    }
    for (heading, names) in entry.audience(detail.names_subjects, detail.most(NAMES_SHOWN)) {
        labelled(screen, heading, PLAIN, &names);
    }
    if let Some(reason) = entry.waiver {
        labelled(screen, "waiver", PLAIN, reason);
    }
    let Some(checked) = entry.checked.filter(|_| entry.level != Level::Waived) else { return };
    if let Some(finding) = entry.finding() {
        if let Some(code) =
            finding.code.as_ref().filter(|_| detail.all || finding.refuses && entry.level == Level::Error)
        {
            labelled(screen, "code", PLAIN, code);
        }
        example(screen, &finding, detail.all);
    }
    if detail.all || !entry.is_past {
        fixes(screen, &checked.subject, entry.fixes(detail.most(FIXES_SHOWN)), offered, detail.all);
    }
    if let Some(question) = entry.question {
        labelled(screen, "question", BOLD, question);
    }
    if let Some(first) = entry.answers.first() {
        labelled(screen, "answer", PLAIN, &format!("Add a line {}.", answers::destination(checked, first)));
    }
    for answer in &entry.answers {
        let Some(line) = answers::line(checked, answer) else { continue };
        screen.put(PLAIN, INDENT).put(BOLD, format!("{}:  ", answer.label)).line(PLAIN, line);
    }
}

pub fn labelled(screen: &mut Screen, label: &str, style: Style, text: &str) {
    screen.put(DIM, format!("{label:>9}  ")).line(style, text);
}

fn example(screen: &mut Screen, finding: &Finding, all: bool) {
    let Some(witness) = notice::own_example(finding) else { return };
    if all {
        return self::witness(screen, witness, all);
    }
    let marks = notice::own_mark(finding).map_or_else(|| witness.marks.clone(), |mark| vec![mark.clone()]);
    self::witness(screen, &Witness { hex: None, notes: Vec::new(), marks, ..witness.clone() }, all);
}

pub fn witness(screen: &mut Screen, witness: &Witness, all: bool) {
    let most = if all { usize::MAX } else { VALUE_CHARACTERS };
    written(screen, witness, most);
    outcome(screen, witness, most);
}

pub fn written(screen: &mut Screen, witness: &Witness, most: usize) {
    labelled(screen, "written", PLAIN, &text::clip(&witness.written.to_string(), most));
    if let Some(hex) = &witness.hex {
        labelled(screen, "bytes", PLAIN, &if hex.is_empty() { "none".into() } else { text::clip(hex, most) });
    }
}

pub fn outcome(screen: &mut Screen, witness: &Witness, most: usize) {
    if let Some(error) = &witness.error {
        labelled(screen, "error", BAD, error);
    } else if let Some(read) = &witness.read {
        labelled(screen, "read", PLAIN, &text::clip(&read.to_string(), most));
        let mut marks: Vec<_> = witness.marks.iter().collect();
        marks.sort_by_key(|mark| mark.kind.wire() == Wire::Safe);
        for mark in marks.into_iter().take(if most == usize::MAX { most } else { MARKS_SHOWN }) {
            let wire = mark.kind.wire();
            labelled(screen, "", if wire == Wire::Safe { DIM } else { wire_style(wire) }, &mark.text);
        }
    }
    witness.notes.iter().for_each(|note| labelled(screen, "note", PLAIN, note));
}

fn fixes(screen: &mut Screen, subject: &Subject, mut fixes: Vec<Fix>, offered: &mut Vec<Fix>, all: bool) {
    if !all {
        let has_plain = fixes.iter().any(|fix| fix.caution.is_none());
        fixes.retain(|fix| fix.caution.is_none() || !has_plain);
        fixes.truncate(FIXES_SHOWN);
    }
    for fix @ Fix { title, effect, caution, edits, .. } in &fixes {
        // As in the page, only a fix that costs nothing is put forward as the one to take.
        let (style, label) = if caution.is_none() { (GOOD, "fix") } else { (WARNING, "option") };
        screen.put(style, format!("{label:>9}  "));
        if offered.iter().any(|earlier| (&earlier.edits, earlier.policy) == (edits, fix.policy)) {
            screen.line(PLAIN, format!("{title}, as above."));
            continue;
        }
        offered.push(fix.clone());
        screen.put(BOLD, format!("{title}.")).line(PLAIN, format!(" {effect}"));
        if let Some(caution) = caution {
            labelled(screen, "", WARNING, caution);
        }
        for edit in edits {
            labelled(screen, "", DIM, &subject.label(edit.version, edit.file.as_deref()));
            diff(screen, subject.text(edit.version, edit.file.as_deref()).unwrap_or_default(), &edit.text, all);
        }
    }
}

/// The lines that differ, with their numbers.
pub fn diff(screen: &mut Screen, old: &str, new: &str, all: bool) {
    let lines = diff::lines(old, new, all);
    let most = if all { usize::MAX } else { DIFF_LINES };
    for line in lines.iter().take(most) {
        screen
            .put(DIM, format!("{INDENT}{:>3} ", line.number))
            .line(if line.is_added { GOOD } else { BAD }, &line.text);
    }
    if lines.len() > most {
        more(screen.put(PLAIN, INDENT), lines.len(), most);
    }
}
