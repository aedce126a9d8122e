//! What the history's picture says about one transition: the mode's checks, and the breaks that it doesn't see.

use skew_model::{Report, Transition, Wire, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    NewReadsOld,
    OldReadsNew,
}

impl Direction {
    /// The reader and the writer.
    pub fn pair(self, new: usize, old: usize) -> (usize, usize) {
        match self {
            Direction::NewReadsOld => (new, old),
            Direction::OldReadsNew => (old, new),
        }
    }
}

/// The transition's version against one earlier version, in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub other: usize,
    /// Whether the mode looks at it.
    pub is_checked: bool,
    /// Whether it makes the registry reject the version.
    pub is_rejected: bool,
    pub wire: Wire,
}

impl Check {
    fn outcome(self) -> (bool, bool, Wire) {
        (self.is_checked, self.is_rejected, self.wire)
    }
}

/// The nearest version comes first.
pub fn of(report: &Report, transition: &Transition, direction: Direction) -> Vec<Check> {
    let wire = |new: usize, old: usize| {
        let (reader, writer) = direction.pair(new, old);
        *report.wire.get(reader)?.get(writer)?
    };
    let check = |other: usize| {
        let (reader, writer) = direction.pair(transition.to, other);
        let (own, is_checked) = (wire(transition.to, other)?, transition.checks(report.mode, reader, writer));
        // What was already broken with the previous version is not this change's doing.
        let is_new_break =
            own.breaks() && (other == transition.from || wire(transition.from, other).is_some_and(|it| !it.breaks()));
        let is_rejected = is_checked && report.registry[reader][writer] == Some(false);
        (is_checked || is_new_break).then_some(Check { other, is_checked, is_rejected, wire: own })
    };
    (0..transition.to).rev().filter_map(check).collect()
}

/// The one that an arrow shows, where it stands for several.
pub fn weightiest<'a>(checks: impl Iterator<Item = &'a Check>) -> Option<Check> {
    checks.max_by_key(|it| (it.is_rejected, it.wire, it.is_checked)).copied()
}

/// One caption for each outcome, with the nearest check that has it.
pub fn captions(checks: &[Check], direction: Direction, names: &[String], new: usize) -> Vec<(Check, String)> {
    let mut groups: Vec<Vec<Check>> = Vec::new();
    for &check in checks {
        match groups.iter_mut().find(|it| it[0].outcome() == check.outcome()) {
            Some(group) => group.push(check),
            None => groups.push(vec![check]),
        }
    }
    let name = |index: usize| names.get(index).cloned().unwrap_or_default();
    let caption = |group: Vec<Check>| {
        let (nearest, furthest) = (group[0].other, group[group.len() - 1].other);
        let others = match group.len() {
            1 | 2 => text::list(group.iter().rev().map(|it| name(it.other))),
            count if count == nearest - furthest + 1 => format!("{} to {}", name(furthest), name(nearest)),
            count => format!("{count} earlier versions"),
        };
        let text = match direction {
            Direction::NewReadsOld if group.len() > 2 => {
                words(group[0], &name(new), false, &format!("data from {others}"))
            }
            Direction::NewReadsOld => words(group[0], &name(new), false, &format!("{others} data")),
            Direction::OldReadsNew => words(group[0], &others, group.len() > 1, &format!("{} data", name(new))),
        };
        (group[0], text)
    };
    groups.into_iter().map(caption).collect()
}

fn words(check: Check, readers: &str, are_several: bool, data: &str) -> String {
    let ending = if are_several { "" } else { "s" };
    let outcome = match check.wire {
        Wire::Safe => format!("read{ending} {data}"),
        Wire::Lossy => format!("read{ending} {data} with some loss"),
        Wire::Unknown => format!("might not read {data}"),
        Wire::Misreads => format!("misread{ending} {data}"),
        Wire::Fails => format!("can't read {data}"),
    };
    let remark = match check.outcome() {
        (false, ..) => " (not checked)",
        (true, true, wire) if !wire.breaks() => " (rejected anyway)",
        (true, false, wire) if wire.breaks() => " (the check misses it)",
        _ => "",
    };
    format!("{readers} {outcome}{remark}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_with_one_outcome_share_a_caption() {
        let check = |other, is_checked, wire| Check { other, is_checked, is_rejected: false, wire };
        let mut checks = vec![check(4, true, Wire::Misreads)];
        checks.extend([3, 2, 1].map(|other| check(other, false, Wire::Fails)));
        let names: Vec<_> = (1..=6).map(|number| format!("v{number}")).collect();
        let texts: Vec<_> = captions(&checks, Direction::OldReadsNew, &names, 5).into_iter().map(|it| it.1).collect();
        assert_eq!(texts, ["v5 misreads v6 data (the check misses it)", "v2 to v4 can't read v6 data (not checked)"]);
    }
}
