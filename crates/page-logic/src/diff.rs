//! A text's lines among those that it lost, for a listing that has no editor.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

#[derive(Debug, PartialEq, Eq)]
pub enum Row<'a> {
    /// With its number in the new text, from 1.
    Kept(u32, &'a str),
    Added(u32, &'a str),
    Removed(&'a str),
}

/// Indentation and trailing commas don't count as changes.
pub fn rows<'a>(old: &'a str, new: &'a str) -> Vec<Row<'a>> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let keys = |lines: &[&'a str]| lines.iter().map(|it| it.trim().trim_end_matches(',')).collect::<Vec<_>>();
    let operations = capture_diff_slices(Algorithm::Patience, &keys(&old), &keys(&new));
    let row = |change: similar::Change<&'a str>| match (change.tag(), change.new_index()) {
        (ChangeTag::Equal, Some(index)) => Row::Kept(index as u32 + 1, new[index]),
        (_, Some(index)) => Row::Added(index as u32 + 1, new[index]),
        (_, None) => Row::Removed(change.value()),
    };
    operations.iter().flat_map(|it| it.iter_changes(&old, &new)).map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_line_stays_in_its_place_and_takes_no_number() {
        let expected = [Row::Kept(1, "a,"), Row::Removed("b,"), Row::Kept(2, "c,"), Row::Added(3, "d")];
        assert_eq!(rows("a,\nb,\nc", "a,\nc,\nd"), expected);
    }
}
