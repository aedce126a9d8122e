//! The lines that a fix changes.

use std::collections::HashSet;

use similar::{ChangeTag, TextDiff};
use skew_model::text;

const LINE_CHARACTERS: usize = 140;
/// The shortest diff takes time that grows with the square of the number of changed lines.
const CHANGES_TO_ALIGN: usize = 1000;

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
    let shown = changed_lines(old, new).into_iter().map(|(index, tag, whole)| {
        let whole = whole.trim_end();
        let text = match whole.char_indices().nth(skipped) {
            _ if in_full || whole.chars().nth(LINE_CHARACTERS).is_none() => whole.into(),
            Some((start @ 1.., _)) => format!("…{}", text::clip(&whole[start..], LINE_CHARACTERS)),
            _ => text::clip(whole, LINE_CHARACTERS),
        };
        DiffLine { is_added: tag == ChangeTag::Insert, number: index + 1, text: format!("{tag} {text}") }
    });
    shown.collect()
}

fn changed_lines<'a>(old: &'a str, new: &'a str) -> Vec<(usize, ChangeTag, &'a str)> {
    let only_in = |text: &'a str, other: &'a str, tag| {
        let others: HashSet<_> = other.lines().collect();
        text.lines().enumerate().filter(move |(_, line)| !others.contains(line)).map(move |(at, line)| (at, tag, line))
    };
    let mut unmatched: Vec<_> =
        only_in(old, new, ChangeTag::Delete).chain(only_in(new, old, ChangeTag::Insert)).collect();
    if unmatched.len() > CHANGES_TO_ALIGN {
        unmatched.sort_by_key(|&(index, ..)| index);
        return unmatched;
    }
    let diff = TextDiff::from_lines(old, new);
    let changed = diff.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
    changed.map(|line| (line.old_index().or(line.new_index()).unwrap_or_default(), line.tag(), line.value())).collect()
}
