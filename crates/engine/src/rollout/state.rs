//! One point in the search: a timeline for the producers, with all that each class of consumers could have done by then.
//!
//! Consumers do not affect one another, so their choices are not branched on. For each class and stop, a state keeps
//! the fewest deploys that leave the class there. Data only ages between two producer moves, so it is enough to let
//! consumers move just before each.

use std::rc::Rc;

use super::puzzle::{Class, Puzzle};

/// In place of a number of deploys.
pub(super) const UNREACHABLE: u16 = u16::MAX;

/// Days of waiting, then deploys.
pub(super) type Score = (u32, u32);

pub(super) struct State {
    /// As in [`Puzzle::producers`].
    pub producers: Vec<(usize, u32)>,
    pub day: u32,
    /// No plan that continues from here does better. Exact once every producer has arrived.
    pub bound: Score,
    /// The state before, and the stops that its producers moved from and to.
    pub came: Option<(Rc<State>, usize, usize)>,
    producer_deploys: u32,
    /// By class, then stop.
    deploys: Vec<u16>,
    /// By class, then stop: the day from which the class reaches no old data that this stop cannot read.
    clear_from: Vec<u32>,
}

/// A producer move that every class can get ready for.
pub(super) struct Opening {
    from: usize,
    to: usize,
    /// The days on which it is worth making: the earliest, then each on which some class gains a choice.
    pub days: Vec<u32>,
    /// By class, then stop: whether the class may be deployed there before the move, old data aside.
    open: Vec<bool>,
}

impl State {
    pub fn start(puzzle: &Puzzle) -> State {
        let stops = puzzle.stops();
        let mut deploys = vec![UNREACHABLE; puzzle.classes.len() * stops];
        let mut clear_from = vec![0; deploys.len()];
        for (class, (deploys, clear_from)) in
            puzzle.classes.iter().zip(deploys.chunks_mut(stops).zip(clear_from.chunks_mut(stops)))
        {
            class.mends.iter().for_each(|&stop| deploys[stop] = 1);
            if class.mends.is_empty() {
                deploys[class.start] = 0;
            }
            puzzle
                .old_data(class)
                .for_each(|(writer, days)| hold_back(clear_from, puzzle.readers(class, writer), days));
        }
        let producers = puzzle.producers.clone();
        State { producers, day: 0, bound: (0, 0), came: None, producer_deploys: 0, deploys, clear_from }.bounded(puzzle)
    }

    pub fn deploys(&self, puzzle: &Puzzle, class: usize) -> &[u16] {
        &self.deploys[class * puzzle.stops()..][..puzzle.stops()]
    }

    pub fn clear_from(&self, puzzle: &Puzzle, class: usize) -> &[u32] {
        &self.clear_from[class * puzzle.stops()..][..puzzle.stops()]
    }

    pub fn has_arrived(&self, puzzle: &Puzzle) -> bool {
        self.producers.iter().all(|&(stop, _)| stop + 1 == puzzle.stops())
    }

    fn written<'a>(&'a self, puzzle: &'a Puzzle) -> impl Iterator<Item = usize> + 'a {
        self.producers.iter().map(|&(stop, _)| stop).chain(puzzle.pinned.iter().copied())
    }

    fn bounded(mut self, puzzle: &Puzzle) -> State {
        let behind = self.producers.iter().filter(|&&(stop, _)| stop + 1 < puzzle.stops());
        let mut bound = (self.day, self.producer_deploys + behind.clone().map(|&(_, count)| count).sum::<u32>());
        for (index, class) in puzzle.classes.iter().enumerate() {
            let deploys = self.deploys(puzzle, index);
            let fewest = deploys.iter().min().map_or(UNREACHABLE, |it| it.saturating_add(1)).min(deploys[class.goal]);
            let must_outwait = behind.clone().any(|&(stop, _)| !puzzle.readers(class, stop)[class.goal]);
            let outwaited = if must_outwait { self.day.saturating_add(class.like.reach) } else { 0 };
            bound.0 = bound.0.max(outwaited).max(self.clear_from(puzzle, index)[class.goal]);
            bound.1 += u32::from(fewest) * class.members.len() as u32;
        }
        self.bound = bound;
        self
    }

    /// `None` if some class could not read `to` from anywhere, however long it waited.
    pub fn opening(&self, puzzle: &Puzzle, from: usize, to: usize) -> Option<Opening> {
        let (mut earliest, mut days, mut open) = (self.day, Vec::new(), Vec::new());
        for (index, class) in puzzle.classes.iter().enumerate() {
            let (deploys, clear_from) = (self.deploys(puzzle, index), self.clear_from(puzzle, index));
            let choices = self.choices(puzzle, class, deploys, to);
            let ready = || choices.iter().zip(clear_from).filter(|(open, _)| **open).map(|(_, &day)| day);
            let can_stay =
                deploys.iter().zip(puzzle.readers(class, to)).any(|(&count, &reads)| reads && count != UNREACHABLE);
            if !can_stay {
                earliest = earliest.max(ready().min()?);
            }
            days.extend(ready().filter(|&day| day > earliest));
            open.extend(choices);
        }
        days.retain(|&day| day > earliest);
        days.push(earliest);
        days.sort_unstable();
        days.dedup();
        Some(Opening { from, to, days, open })
    }

    /// The stops ahead of the class that read all that is being written, and `to`.
    fn choices(&self, puzzle: &Puzzle, class: &Class, deploys: &[u16], to: usize) -> Vec<bool> {
        let lowest = deploys.iter().position(|&count| count != UNREACHABLE).unwrap_or(deploys.len());
        let mut choices = puzzle.live.clone();
        choices.iter_mut().take(lowest + 1).for_each(|open| *open = false);
        for writer in self.written(puzzle).chain([to]) {
            choices.iter_mut().zip(puzzle.readers(class, writer)).for_each(|(open, reads)| *open &= reads);
        }
        choices
    }

    /// The state after waiting until `day`, deploying consumers, and making the move.
    pub fn after(self: &Rc<Self>, puzzle: &Puzzle, opening: &Opening, day: u32) -> State {
        let &Opening { from, to, .. } = opening;
        let count_at = |stop| self.producers.iter().find(|it| it.0 == stop).map_or(0, |it| it.1);
        let mut producers: Vec<_> = self.producers.iter().copied().filter(|it| it.0 != from && it.0 != to).collect();
        producers.push((to, count_at(from) + count_at(to)));
        producers.sort_unstable();
        let (mut deploys, mut clear_from) = (self.deploys.clone(), self.clear_from.clone());
        for (index, class) in puzzle.classes.iter().enumerate() {
            let range = index * puzzle.stops()..(index + 1) * puzzle.stops();
            let mut fewest_behind = UNREACHABLE;
            for (at, &reads) in range.clone().zip(puzzle.readers(class, to)) {
                let stayed = deploys[at];
                let moved = if opening.open[at] && clear_from[at] <= day {
                    fewest_behind.saturating_add(1)
                } else {
                    UNREACHABLE
                };
                deploys[at] = if reads { stayed.min(moved) } else { UNREACHABLE };
                fewest_behind = fewest_behind.min(stayed);
            }
            hold_back(&mut clear_from[range], puzzle.readers(class, from), day.saturating_add(class.like.reach));
        }
        let (came, producer_deploys) = (Some((Rc::clone(self), from, to)), self.producer_deploys + count_at(from));
        State { producers, day, bound: (0, 0), came, producer_deploys, deploys, clear_from }.bounded(puzzle)
    }

    /// Whether this state can do all that `other`, with the same producers, can do, and no worse.
    pub fn dominates(&self, other: &State) -> bool {
        self.day <= other.day
            && self.producer_deploys <= other.producer_deploys
            && self.deploys.iter().zip(&other.deploys).all(|(ours, theirs)| ours <= theirs)
            && self.clear_from.iter().zip(&other.clear_from).all(|(&ours, &theirs)| ours <= theirs.max(other.day))
    }

    /// How far the consumers have been forced ahead. The less, the more ways remain.
    pub fn commitment(&self, puzzle: &Puzzle) -> usize {
        self.deploys
            .chunks(puzzle.stops())
            .filter_map(|class| class.iter().position(|&count| count != UNREACHABLE))
            .sum()
    }
}

/// Closes the stops that cannot read some data until `day`, when it is out of reach.
fn hold_back(clear_from: &mut [u32], readers: &[bool], day: u32) {
    clear_from.iter_mut().zip(readers).filter(|(_, reads)| !**reads).for_each(|(clear, _)| *clear = day.max(*clear));
}
