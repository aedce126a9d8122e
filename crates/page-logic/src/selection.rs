//! Which two versions are on screen, and which of their files.

use skew_model::Review;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The version on the left, which comes before `new`. Absent if the review has only one.
    pub old: Option<usize>,
    pub new: usize,
    /// The side that shows where there is room for only one.
    pub active: Side,
    /// A reference or import, or `None` for the main text.
    pub file: Option<String>,
    /// The versions that asked for `file`. While the user supplies it, they all get it.
    pub supplying: Vec<usize>,
}

impl Selection {
    /// The change under review, or an empty version that is waiting for its text.
    pub fn newest(review: &Review) -> Self {
        let versions = &review.versions;
        let selection =
            Selection::of(review, versions.iter().rposition(|it| !it.deleted).unwrap_or(versions.len() - 1));
        let awaits_old = selection.old.is_some_and(|old| versions[old].text.is_empty());
        Selection { active: if awaits_old { Side::Old } else { Side::New }, ..selection }
    }

    /// A version beside the live one before it. The first version has none, so it stands beside the second.
    pub fn of(review: &Review, version: usize) -> Self {
        let previous = review.versions[..version].iter().rposition(|it| !it.deleted).or(version.checked_sub(1));
        match previous {
            None if review.versions.len() > 1 => Selection { active: Side::Old, ..Selection::between(review, 0, 1) },
            None => Selection { old: None, new: version, active: Side::New, file: None, supplying: Vec::new() },
            Some(previous) => Selection::between(review, previous, version),
        }
    }

    /// Opens on the first file that differs.
    pub fn between(review: &Review, old: usize, new: usize) -> Self {
        let (before, after) = (&review.versions[old], &review.versions[new]);
        let mut names = after.files.keys().chain(before.files.keys());
        let changed = names.find(|&name| before.files.get(name) != after.files.get(name));
        let file = changed.filter(|_| before.text == after.text).cloned();
        Selection { old: Some(old), new, active: Side::New, file, supplying: Vec::new() }
    }

    pub fn after_edit(self, before: &Review, after: &Review) -> Self {
        let (count, was_newest) = (after.versions.len(), self.new + 1 == before.versions.len());
        match count == before.versions.len() {
            true => self,
            false if was_newest || self.new >= count => Selection::newest(after),
            false => Selection::of(after, self.new),
        }
    }

    pub fn version(&self, side: Side) -> Option<usize> {
        match side {
            Side::Old => self.old,
            Side::New => Some(self.new),
        }
    }

    pub fn active_version(&self) -> usize {
        self.version(self.active).unwrap_or(self.new)
    }

    /// Brings `version` on screen, and keeps as much else as it can.
    pub fn showing(self, review: &Review, version: usize) -> Self {
        match version {
            _ if version == self.new => Selection { active: Side::New, ..self },
            _ if version < self.new => Selection { old: Some(version), active: Side::Old, ..self },
            _ => Selection::of(review, version),
        }
    }
}

#[cfg(test)]
mod tests {
    use skew_model::Version;

    use super::*;

    fn review(texts: &[&str]) -> Review {
        Review::new(texts.iter().copied().map(Version::new).collect())
    }

    fn shown(selection: Selection) -> (Option<usize>, usize, Side) {
        (selection.old, selection.new, selection.active)
    }

    #[test]
    fn the_first_version_stands_beside_the_second() {
        assert_eq!(shown(Selection::of(&review(&["a", "b", "c"]), 0)), (Some(0), 1, Side::Old));
        assert_eq!(shown(Selection::of(&review(&["a"]), 0)), (None, 0, Side::New));
    }

    #[test]
    fn soft_deleted_versions_are_passed_over() {
        let mut review = review(&["a", "b", "c", "d"]);
        (review.versions[1].deleted, review.versions[3].deleted) = (true, true);
        assert_eq!(shown(Selection::newest(&review)), (Some(0), 2, Side::New));
    }

    #[test]
    fn it_opens_on_the_file_that_changed() {
        let mut review = review(&["a", "a"]);
        for (version, money) in review.versions.iter_mut().zip(["cents", "euros"]) {
            version.files = [("address".into(), "same".into()), ("money".into(), money.into())].into();
        }
        assert_eq!(Selection::newest(&review).file.as_deref(), Some("money"));
    }

    #[test]
    fn it_stays_inside_a_history_that_shrinks() {
        let (before, after) = (review(&["a", "b", "c", "d"]), review(&["a", "b"]));
        assert_eq!(shown(Selection::of(&before, 2).after_edit(&before, &after)), (Some(0), 1, Side::New));
    }
}
