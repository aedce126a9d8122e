//! The lines that a fix changes.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};
use skew_model::text;

const LINE_CHARACTERS: usize = 140;

pub struct DiffLine {
    pub is_added: bool,
    pub number: usize,
    /// With its `+` or `-`.
    pub text: String,
}

/// Unless `in_full`, long lines are clipped, and a schema on one long line is shown from just before the edit.
pub fn lines(old: &str, new: &str, in_full: bool) -> Vec<DiffLine> {
    let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new);
    let first_column = shared.fold(0, |column, (character, _)| if character == '\n' { 0 } else { column + 1 });
    let skipped = if first_column > 80 && !in_full { first_column - 40 } else { 0 };
    // Past the deadline the diff is still right, but may not be the shortest.
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let changed = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
    let shown = changed.map(|line| {
        let whole = line.value().trim_end();
        let text = match whole.char_indices().nth(skipped) {
            _ if in_full || whole.chars().nth(LINE_CHARACTERS).is_none() => whole.into(),
            Some((start @ 1.., _)) => format!("…{}", text::clip(&whole[start..], LINE_CHARACTERS)),
            _ => text::clip(whole, LINE_CHARACTERS),
        };
        DiffLine {
            is_added: line.tag() == ChangeTag::Insert,
            number: line.old_index().or(line.new_index()).unwrap_or_default() + 1,
            text: format!("{} {text}", line.tag()),
        }
    });
    shown.collect()
}
