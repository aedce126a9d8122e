//! Pairs off the branches of two combinators, one to one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Stop;
use crate::base::graph::Print;

/// The prints of a combinator's branches.
#[derive(Default)]
pub(super) struct Prints {
    all: Vec<Print>,
    positions: FxHashMap<Print, usize>,
}

impl FromIterator<Print> for Prints {
    fn from_iter<I: IntoIterator<Item = Print>>(prints: I) -> Self {
        let all = Vec::from_iter(prints);
        Prints { positions: all.iter().copied().zip(0..).collect(), all }
    }
}

/// The positions of the branches that look like edits of one another: those that the other side lacks, in order.
pub(super) fn counterparts(these: &Prints, those: &Prints) -> Vec<(usize, usize)> {
    let changed = |own: &Prints, other: &Prints| -> Vec<usize> {
        (0..own.all.len()).filter(|&at| !other.positions.contains_key(&own.all[at])).collect()
    };
    let (these, those) = (changed(these, those), changed(those, these));
    if these.len() == those.len() { these.into_iter().zip(those).collect() } else { Vec::new() }
}

/// Whether each of `these` can have a partner of its own among `those`.
///
/// `fits` is asked as seldom as possible, likely partners first, so that long lists with few changes stay linear.
pub(super) fn pairs_off(
    these: &Prints,
    those: &Prints,
    mut fits: impl FnMut(usize, usize) -> Result<bool, Stop>,
) -> Result<bool, Stop> {
    let (these, those, twins) = (&these.all, &those.all, &those.positions);
    let mut owners: FxHashMap<usize, usize> = FxHashMap::default();
    let mut partners: Vec<Option<usize>> = vec![None; these.len()];
    let mut order: Vec<usize> = (0..these.len()).collect();
    order.sort_by_key(|&this| !twins.contains_key(&these[this]));
    let mut next = 0;
    for start in order {
        // Breadth first to a free partner, through those that are taken. Each remembers who asked for it.
        let mut asked: FxHashMap<usize, usize> = FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        let mut free = 'search: loop {
            let Some(this) = queue.pop_front() else { return Ok(false) };
            for that in twins.get(&these[this]).copied().into_iter().chain(next..those.len()).chain(0..next) {
                if !asked.contains_key(&that) && fits(this, that)? {
                    asked.insert(that, this);
                    match owners.get(&that) {
                        Some(&owner) => queue.push_back(owner),
                        None => break 'search Some(that),
                    }
                }
            }
        };
        next = free.map_or(0, |that| that + 1);
        while let Some(that) = free {
            owners.insert(that, asked[&that]);
            free = partners[asked[&that]].replace(that);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_gives_up_its_partner_for_another() {
        let [these, those] = [[1, 2], [3, 4]].map(Prints::from_iter);
        let solve = |edges: &[(usize, usize)]| pairs_off(&these, &those, |a, b| Ok(edges.contains(&(a, b)))).ok();
        assert_eq!(solve(&[(0, 0), (0, 1), (1, 0)]), Some(true));
        assert_eq!(solve(&[(0, 0), (1, 0)]), Some(false));
    }
}
