//! What goes below a finding's source lines: the registry's code, the witness and the checked fixes.

use anstyle::Style;
use similar::{ChangeTag, TextDiff};
use skew_model::{Finding, Fix, Wire, Witness, text};

use super::snippet;
use crate::{
    input::Subject,
    notice::{Level, Notice},
    screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING, wire_style},
    verdict::Checked,
};

pub const VALUE_CHARACTERS: usize = 200;
const NOTICES_SHOWN: usize = 6;
const FIXES_SHOWN: usize = 2;
const MARKS_SHOWN: usize = 4;
const DIFF_LINES: usize = 14;
const INDENT: &str = "           ";

pub fn more(screen: &mut Screen, total: usize, shown: usize) {
    if total > shown {
        screen.line(DIM, format!("  and {} more; --all shows them", total - shown));
    }
}

pub fn notices(screen: &mut Screen, checked: &Checked, all: bool) {
    let most = if all { usize::MAX } else { NOTICES_SHOWN };
    list(screen, &checked.subject, &checked.notices[..most.min(checked.notices.len())], all);
    more(screen, checked.notices.len(), most);
}

pub fn list(screen: &mut Screen, subject: &Subject, notices: &[Notice], all: bool) {
    let mut offered = Vec::new();
    notices.iter().for_each(|it| notice(screen, subject, it, &mut offered, all));
    screen.gap();
}

/// One edit often mends several findings, so `offered` keeps the fixes that have been shown.
fn notice(screen: &mut Screen, subject: &Subject, notice: &Notice, offered: &mut Vec<Fix>, all: bool) {
    snippet::notice(screen.gap(), Some(subject), notice);
    if let Some(reason) = &notice.reason {
        labelled(screen, "reason", PLAIN, reason);
    }
    let Some(finding) = notice.finding.as_ref().filter(|_| notice.level != Level::Waived) else { return };
    if let Some(code) = &finding.code {
        labelled(screen, "code", PLAIN, code);
    }
    let at = if finding.path.is_empty() { String::new() } else { format!(" at {}", text::code(&finding.path)) };
    labelled(screen, "wire", wire_style(finding.wire), &format!("{}{at}", finding.wire));
    if let Some(proof) = &finding.witness {
        witness(screen, proof, all);
    }
    if finding.guessed_from.is_some() {
        labelled(screen, "guess", PLAIN, "Settle it with `renamed` in the review, or with `facts` in skew.toml.");
    }
    if notice.level != Level::Note {
        fixes(screen, subject, finding, offered, all);
    }
}

fn labelled(screen: &mut Screen, label: &str, style: Style, text: &str) {
    screen.put(DIM, format!("{label:>9}  ")).line(style, text);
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

fn fixes(screen: &mut Screen, subject: &Subject, finding: &Finding, offered: &mut Vec<Fix>, all: bool) {
    let Some(engine) = subject.engine() else { return };
    let mut fixes = engine.fixes(finding.reader, finding.writer, &finding.rule, &finding.path);
    if !all {
        let has_plain = fixes.iter().any(|fix| fix.caution.is_none());
        fixes.retain(|fix| fix.caution.is_none() || !has_plain);
        fixes.truncate(FIXES_SHOWN);
    }
    for fix @ Fix { title, effect, caution, edits, .. } in &fixes {
        if offered.iter().any(|earlier| (&earlier.edits, earlier.policy) == (edits, fix.policy)) {
            screen.put(GOOD, format!("{:>9}  ", "fix")).line(PLAIN, format!("{title}, as above."));
            continue;
        }
        offered.push(fix.clone());
        screen.put(GOOD, format!("{:>9}  ", "fix")).put(BOLD, format!("{title}.")).line(PLAIN, format!(" {effect}"));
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
    // A schema on one long line is shown from just before the edit.
    let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new);
    let first_column = shared.fold(0, |column, (character, _)| if character == '\n' { 0 } else { column + 1 });
    let skipped = if first_column > 80 && !all { first_column - 40 } else { 0 };
    let diff = TextDiff::from_lines(old, new);
    let lines: Vec<_> = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal).collect();
    let most = if all { usize::MAX } else { DIFF_LINES };
    for line in lines.iter().take(most) {
        let style = if line.tag() == ChangeTag::Insert { GOOD } else { BAD };
        let number = line.old_index().or(line.new_index()).unwrap_or_default() + 1;
        let text = match line.value().trim_end().char_indices().nth(skipped) {
            Some((start @ 1.., _)) => format!("…{}", line.value()[start..].trim_end()),
            _ => line.value().trim_end().into(),
        };
        let text = if all { text } else { text::clip(&text, 140) };
        screen.put(DIM, format!("{INDENT}{number:>3} ")).line(style, format!("{} {text}", line.tag()));
    }
    if lines.len() > most {
        more(screen.put(PLAIN, INDENT), lines.len(), most);
    }
}
