//! Where the history's versions and the arrows go, in pixels. Those that don't fit are folded into a box at each end.

use std::ops::Range;

use crate::checks::Direction;

/// Between two versions, with room for "consumers first".
pub const GAP: i32 = 100;
/// Of the arrows on one side of the row.
pub const HEIGHT: i32 = 26;
const FOLDED_GAP: i32 = 14;
const FOLDED_WIDTH: i32 = 44;
/// For "+ Version".
const BUTTON_WIDTH: i32 = 96;
pub const USUALLY_SHOWN: usize = 3;
pub const MOST_SHOWN: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub versions: Range<usize>,
    /// The one of `versions` that is closest to the selected version.
    pub nearest: usize,
    pub is_folded: bool,
    /// The space before it.
    pub gap: i32,
    pub width: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub slots: Vec<Slot>,
    selected: usize,
}

impl Geometry {
    /// Shows as many versions around the selected one as fit in `room`, and never fewer than two.
    pub fn new(labels: &[String], selected: usize, room: i32) -> Self {
        let (count, selected) = (labels.len(), selected.min(labels.len() - 1));
        let showing = |shown: usize| {
            let end = (selected + 1 + (shown - 1) / 3).clamp(shown, count);
            Geometry { slots: slots(labels, end - shown..end), selected }
        };
        let least = count.min(2);
        let mut candidates = (least..=count.min(MOST_SHOWN)).rev().map(showing);
        candidates.find(|it| it.width() + BUTTON_WIDTH <= room).unwrap_or_else(|| showing(least))
    }

    /// The width to ask for: enough for the last three versions, with any others folded.
    pub fn least_width(labels: &[String]) -> i32 {
        let slots = slots(labels, labels.len().saturating_sub(USUALLY_SHOWN)..labels.len());
        Geometry { slots, selected: 0 }.width() + BUTTON_WIDTH
    }

    pub fn width(&self) -> i32 {
        self.slots.iter().map(|it| it.gap + it.width).sum()
    }

    /// A slot's position in the row, and its middle.
    fn locate(&self, version: usize) -> (i32, i32) {
        let position = self.slots.iter().position(|it| it.versions.contains(&version)).unwrap_or_default();
        let end: i32 = self.slots[..=position].iter().map(|it| it.gap + it.width).sum();
        (position as i32, end - self.slots[position].width / 2)
    }

    /// The SVG paths of the line and the head of an arrow between `slot` and the selected version.
    pub fn arrow(&self, slot: &Slot, direction: Direction) -> (String, String) {
        let ((old_position, old), (new_position, new)) = (self.locate(slot.nearest), self.locate(self.selected));
        // Longer arrows go around shorter ones.
        let distance = (new_position - old_position - 1).clamp(0, 4);
        let (new, rise) = (new - 12 + 7 * distance, 14 + 3 * distance);
        let (from, to, row, away) = match direction {
            Direction::NewReadsOld => (old, new, HEIGHT - 1, -1),
            Direction::OldReadsNew => (new, old, 1, 1),
        };
        let (level, neck, bend) = (row + away * (rise - 2), row + away * 6, (to - from).signum() * 8);
        let line = format!(
            "M{from} {row}V{corner}Q{from} {level} {} {level}H{}Q{to} {level} {to} {neck}",
            from + bend,
            to - bend,
            corner = level - away * 8,
        );
        (line, format!("M{to} {row}L{} {neck}h7z", f64::from(to) - 3.5))
    }
}

fn slots(labels: &[String], shown: Range<usize>) -> Vec<Slot> {
    let folded =
        |versions: Range<usize>, nearest, gap| Slot { versions, nearest, is_folded: true, gap, width: FOLDED_WIDTH };
    let mut slots = Vec::new();
    slots.extend((shown.start > 0).then(|| folded(0..shown.start, shown.start - 1, 0)));
    for index in shown.clone() {
        let gap = if index > shown.start { GAP } else { FOLDED_GAP * slots.len() as i32 };
        let width = (labels[index].chars().count() as i32 * 8 + 18).max(48);
        slots.push(Slot { versions: index..index + 1, nearest: index, is_folded: false, gap, width });
    }
    slots.extend((shown.end < labels.len()).then(|| folded(shown.end..labels.len(), shown.end, FOLDED_GAP)));
    slots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_has_one_slot_and_the_selected_change_is_never_folded() {
        for (count, room) in [(1, 300), (2, 100), (3, 500), (103, 360), (103, 900)] {
            let labels: Vec<_> = (1..=count).map(|number| format!("v{number}")).collect();
            for selected in 0..count {
                let Geometry { slots, .. } = Geometry::new(&labels, selected, room);
                assert!(slots.iter().flat_map(|it| it.versions.clone()).eq(0..count));
                let change = [selected.saturating_sub(1), selected];
                assert!(
                    slots.iter().all(|slot| !slot.is_folded || !change.iter().any(|it| slot.versions.contains(it)))
                );
            }
        }
    }
}
