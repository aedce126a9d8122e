//! One point in the search: a timeline for the producers, with all that each class of consumers could have done by then.
//!
//! Consumers do not affect one another, so their choices are not branched on. For each class and stop, a state keeps
//! the fewest deploys that leave the class there. Data only ages between two producer moves, so it is enough to let
//! consumers move just before each. A group's moves do affect others, so they are branched on as producers' are.

use std::rc::Rc;

use super::problem::{Class, Position, RolloutProblem};
use crate::services::FOREVER;

/// In place of a number of deploys.
pub(super) const UNREACHABLE: u16 = u16::MAX;

/// Days of waiting, then deploys.
pub(super) type Score = (u32, u32);

/// Where all that the search moves stands.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    /// As in [`RolloutProblem::producers`].
    pub producers: Vec<(usize, u32)>,
    pub groups: Vec<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mover {
    /// Those at this stop.
    Producers(usize),
    Group(usize),
}

pub(super) struct State {
    pub layout: Layout,
    pub day: u32,
    /// No plan that continues from here does better. Exact once every mover has arrived.
    pub bound: Score,
    /// The state before, who moved, and to which stop.
    pub came: Option<(Rc<State>, Mover, usize)>,
    mover_deploys: u32,
    /// By class, then stop.
    deploys: Vec<u16>,
    /// By class, then stop: the day from which the class reaches no old data that this stop cannot read.
    clear_from: Vec<u32>,
}

/// A move that every class can get ready for.
pub(super) struct Opening {
    mover: Mover,
    to: usize,
    /// The days on which it is worth making: the earliest, then each on which some class gains a choice.
    pub days: Vec<u32>,
    /// By class, then stop: whether the class may be deployed there before the move, old data aside.
    open: Vec<bool>,
}

impl Layout {
    /// Every move raises it.
    pub fn progress(&self) -> usize {
        let producers = self.producers.iter().map(|&(stop, count)| stop * count as usize);
        producers.chain(self.groups.iter().map(|it| it.reads + it.writes.unwrap_or(0))).sum()
    }

    /// The last stop that is registered.
    pub fn registered(&self, problem: &RolloutProblem) -> usize {
        problem.followers.map_or(problem.last_stop(), |group| self.groups[group].reads)
    }

    /// The stops that movers write.
    fn written(&self) -> impl Iterator<Item = usize> + Clone {
        self.producers.iter().map(|&(stop, _)| stop).chain(self.groups.iter().filter_map(|it| it.writes))
    }

    fn written_by(&self, mover: Mover) -> Option<usize> {
        match mover {
            Mover::Producers(stop) => Some(stop),
            Mover::Group(group) => self.groups[group].writes,
        }
    }

    /// The deploys that it takes for each mover to go straight to the last stop.
    fn deploys_left(&self, problem: &RolloutProblem) -> u32 {
        let last = problem.last_stop();
        let producers = self.producers.iter().filter(|it| it.0 < last).map(|it| it.1);
        let groups = self.groups.iter().zip(&problem.groups).filter(|(at, _)| **at != at.moved_to(last));
        producers.chain(groups.map(|(_, group)| group.deploys)).sum()
    }

    /// The layout after a move, and the deploys that it took.
    fn after(&self, problem: &RolloutProblem, mover: Mover, to: usize) -> (Layout, u32) {
        let mut next = self.clone();
        let deploys = match mover {
            Mover::Group(group) => {
                next.groups[group] = self.groups[group].moved_to(to);
                problem.groups[group].deploys
            }
            Mover::Producers(from) => {
                let count_at = |stop| self.producers.iter().find(|it| it.0 == stop).map_or(0, |it| it.1);
                next.producers.retain(|it| it.0 != from && it.0 != to);
                next.producers.push((to, count_at(from) + count_at(to)));
                next.producers.sort_unstable();
                count_at(from)
            }
        };
        (next, deploys)
    }
}

impl State {
    pub fn start(problem: &RolloutProblem) -> State {
        let stops = problem.stops();
        let mut deploys = vec![UNREACHABLE; problem.classes.len() * stops];
        let mut clear_from = vec![0; deploys.len()];
        for (class, (deploys, clear_from)) in
            problem.classes.iter().zip(deploys.chunks_mut(stops).zip(clear_from.chunks_mut(stops)))
        {
            class.repairs.iter().for_each(|&stop| deploys[stop] = 1);
            if class.repairs.is_empty() {
                deploys[class.start] = 0;
            }
            problem
                .old_data(class)
                .for_each(|(writer, days)| hold_back(clear_from, problem.readers(class, writer), days));
        }
        let groups = problem.groups.iter().map(|group| group.start).collect();
        let layout = Layout { producers: problem.producers.clone(), groups };
        State { layout, day: 0, bound: (0, 0), came: None, mover_deploys: 0, deploys, clear_from }.bounded(problem)
    }

    pub fn deploys(&self, problem: &RolloutProblem, class: usize) -> &[u16] {
        &self.deploys[class * problem.stops()..][..problem.stops()]
    }

    pub fn clear_from(&self, problem: &RolloutProblem, class: usize) -> &[u32] {
        &self.clear_from[class * problem.stops()..][..problem.stops()]
    }

    pub fn has_arrived(&self, problem: &RolloutProblem) -> bool {
        let mut stops = self.layout.written().chain(self.layout.groups.iter().map(|it| it.reads));
        stops.all(|stop| stop == problem.last_stop())
    }

    fn written<'a>(&'a self, problem: &'a RolloutProblem) -> impl Iterator<Item = usize> + 'a {
        self.layout.written().chain(problem.pinned.iter().copied())
    }

    fn bounded(mut self, problem: &RolloutProblem) -> State {
        let mut bound = (self.day, self.mover_deploys + self.layout.deploys_left(problem));
        for (index, class) in problem.classes.iter().enumerate() {
            let mut behind = self.layout.written().filter(|&stop| stop < problem.last_stop());
            let must_outwait = behind.any(|stop| !problem.readers(class, stop)[class.goal]);
            let outwaited = if must_outwait { self.day.saturating_add(class.like.reach) } else { 0 };
            bound.0 = bound.0.max(outwaited).max(self.clear_from(problem, index)[class.goal]);
            if class.group.is_none() {
                let deploys = self.deploys(problem, index);
                let fewest =
                    deploys.iter().min().map_or(UNREACHABLE, |it| it.saturating_add(1)).min(deploys[class.goal]);
                bound.1 += u32::from(fewest) * class.members.len() as u32;
            }
        }
        self.bound = bound;
        self
    }

    /// `None` if some class could not live with the move from anywhere, however long it waited.
    pub fn opening(&self, problem: &RolloutProblem, mover: Mover, to: usize) -> Option<Opening> {
        let writes = self.layout.written_by(mover).is_some();
        let (mut earliest, mut days, mut open) = (self.day, Vec::new(), Vec::new());
        for (index, class) in problem.classes.iter().enumerate() {
            let (deploys, clear_from) = (self.deploys(problem, index), self.clear_from(problem, index));
            if let Some(group) = class.group {
                // This holds for the group that moves too, as its old and new instances overlap.
                let meets_new_data = writes && self.written(problem).all(|stop| stop != to);
                if meets_new_data && !problem.readers(class, to)[self.layout.groups[group].reads] {
                    return None;
                }
                if mover == Mover::Group(group) {
                    let reads_all = self.written(problem).chain([to]).all(|stop| problem.readers(class, stop)[to]);
                    earliest = earliest.max(reads_all.then_some(clear_from[to])?);
                }
            } else if writes {
                let choices = self.choices(problem, class, deploys, to);
                let ready = || choices.iter().zip(clear_from).filter(|(open, _)| **open).map(|(_, &day)| day);
                let can_stay = deploys
                    .iter()
                    .zip(problem.readers(class, to))
                    .any(|(&count, &reads)| reads && count != UNREACHABLE);
                if !can_stay {
                    earliest = earliest.max(ready().min()?);
                }
                days.extend(ready().filter(|&day| day > earliest));
                open.extend(choices);
            }
            open.resize((index + 1) * problem.stops(), false);
        }
        days.push(earliest);
        days.retain(|&day| earliest <= day && day < FOREVER);
        days.sort_unstable();
        days.dedup();
        (!days.is_empty()).then_some(Opening { mover, to, days, open })
    }

    /// The registered stops ahead of the class that read all that is being written, and `to`.
    fn choices(&self, problem: &RolloutProblem, class: &Class, deploys: &[u16], to: usize) -> Vec<bool> {
        let lowest = deploys.iter().position(|&count| count != UNREACHABLE).unwrap_or(deploys.len());
        let ahead = lowest + 1..=self.layout.registered(problem);
        let mut choices: Vec<bool> =
            (0..problem.stops()).map(|stop| problem.live[stop] && ahead.contains(&stop)).collect();
        for writer in self.written(problem).chain([to]) {
            choices.iter_mut().zip(problem.readers(class, writer)).for_each(|(open, reads)| *open &= reads);
        }
        choices
    }

    /// The state after waiting until `day`, deploying consumers, and making the move.
    pub fn after(self: &Rc<Self>, problem: &RolloutProblem, opening: &Opening, day: u32) -> State {
        let &Opening { mover, to, .. } = opening;
        let (mut deploys, mut clear_from) = (self.deploys.clone(), self.clear_from.clone());
        if let Some(from) = self.layout.written_by(mover) {
            for (index, class) in problem.classes.iter().enumerate() {
                let range = index * problem.stops()..(index + 1) * problem.stops();
                let mut fewest_behind = UNREACHABLE;
                for (at, &reads) in range.clone().zip(problem.readers(class, to)).filter(|_| class.group.is_none()) {
                    let stayed = deploys[at];
                    let can_move = opening.open[at] && clear_from[at] <= day;
                    let moved = if can_move { fewest_behind.saturating_add(1) } else { UNREACHABLE };
                    deploys[at] = if reads { stayed.min(moved) } else { UNREACHABLE };
                    fewest_behind = fewest_behind.min(stayed);
                }
                hold_back(&mut clear_from[range], problem.readers(class, from), day.saturating_add(class.like.reach));
            }
        }
        let (layout, cost) = self.layout.after(problem, mover, to);
        let (came, mover_deploys) = (Some((Rc::clone(self), mover, to)), self.mover_deploys + cost);
        State { layout, day, bound: (0, 0), came, mover_deploys, deploys, clear_from }.bounded(problem)
    }

    /// Whether this state can do all that `other`, with the same layout, can do, and no worse.
    pub fn dominates(&self, other: &State) -> bool {
        self.day <= other.day
            && self.mover_deploys <= other.mover_deploys
            && self.deploys.iter().zip(&other.deploys).all(|(ours, theirs)| ours <= theirs)
            && self.clear_from.iter().zip(&other.clear_from).all(|(&ours, &theirs)| ours <= theirs.max(other.day))
    }

    /// How far the consumers have been forced ahead. The less, the more ways remain.
    pub fn commitment(&self, problem: &RolloutProblem) -> usize {
        self.deploys
            .chunks(problem.stops())
            .filter_map(|class| class.iter().position(|&count| count != UNREACHABLE))
            .sum()
    }
}

/// Closes the stops that cannot read some data until `day`, when it is out of reach.
fn hold_back(clear_from: &mut [u32], readers: &[bool], day: u32) {
    clear_from.iter_mut().zip(readers).filter(|(_, reads)| !**reads).for_each(|(clear, _)| *clear = day.max(*clear));
}
