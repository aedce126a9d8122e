//! Finds the producers' timeline with the least waiting, then the fewest deploys.
//!
//! Producers only move forward, so their positions can be swept in order, keeping for each the states that no other
//! dominates. A sweep keeps only so many states for a position, and is repeated wider until it has dropped none (the
//! answer is then exact) or the work runs out. The engine has no clock, so work is counted in table entries.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    problem::RolloutProblem,
    state::{Layout, Mover, Score, State},
};
use crate::services::FOREVER;

/// For the narrowest sweep, which usually finds the best plan.
const FIRST_WORK: usize = 400_000_000;
/// For each attempt to improve on it.
const FURTHER_WORK: usize = 20_000_000;
/// What a state costs however small its tables are.
const STATE_WORK: usize = 200;

pub(super) struct Solution {
    pub best: Option<Rc<State>>,
    /// Whether no better plan exists.
    pub fewest_proved: bool,
    /// Whether no plan exists.
    pub none_proved: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Producers {
    /// They first join the one furthest ahead. That costs no waiting, and leaves few positions to search.
    Gathered,
    Free,
}

/// The states to continue from, by how far the producers have come and then by where they are.
type Frontier = BTreeMap<(usize, Layout), Vec<Rc<State>>>;

struct Search<'a> {
    problem: &'a RolloutProblem<'a>,
    start: Rc<State>,
    best: Option<Rc<State>>,
    work_left: usize,
    width: usize,
    dropped_any: bool,
}

/// The caller has checked that every class, at its goal, reads what is written in the end.
pub(super) fn solve(problem: &RolloutProblem) -> Solution {
    let start = Rc::new(State::start(problem));
    if start.has_arrived(problem) {
        let best = Some(start).filter(|it| it.bound.0 < FOREVER);
        return Solution { fewest_proved: true, none_proved: best.is_none(), best };
    }
    let mut search = Search { problem, start, best: None, work_left: FIRST_WORK, width: 1, dropped_any: false };
    if !problem.groups.is_empty() {
        // Each group multiplies the layouts, so a sweep needs a plan to prune with, and may not finish.
        search.work_left = FURTHER_WORK;
        search.dive();
    }
    let gathered_exact = search.sweep(Producers::Gathered) || search.widen(Producers::Gathered);
    let hopeless =
        search.best.is_none() && gathered_exact && problem.groups.is_empty() && problem.producers_can_gather();
    let exact = if problem.producers.len() <= 1 || hopeless { gathered_exact } else { search.widen(Producers::Free) };
    Solution { fewest_proved: exact, none_proved: exact && search.best.is_none(), best: search.best }
}

impl Search<'_> {
    /// Whether some sweep was exact.
    fn widen(&mut self, producers: Producers) -> bool {
        self.work_left = if self.best.is_some() { FURTHER_WORK } else { 4 * FURTHER_WORK };
        self.width = 1;
        while self.work_left > 0 {
            self.width *= 4;
            if self.sweep(producers) {
                return true;
            }
        }
        false
    }

    fn could_improve(&self, bound: Score) -> bool {
        bound.0 < FOREVER && self.best.as_ref().is_none_or(|best| bound < best.bound)
    }

    /// Makes the longest move that is open, again and again. That finds a plan at once in most fleets.
    fn dive(&mut self) {
        let (problem, mut state) = (self.problem, Rc::clone(&self.start));
        while !state.has_arrived(problem) {
            let moves = self.moves(&state, Producers::Free).into_iter().take_while(|_| self.spend());
            let openings = moves.filter_map(|(mover, to)| state.opening(problem, mover, to));
            let Some(next) = openings.map(|it| state.after(problem, &it, it.days[0])).find(|it| it.bound.0 < FOREVER)
            else {
                return;
            };
            state = Rc::new(next);
        }
        self.best = Some(state);
    }

    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(STATE_WORK + self.problem.classes.len() * self.problem.stops());
        self.dropped_any |= self.work_left == 0;
        self.work_left > 0
    }

    /// Whether it was exact.
    fn sweep(&mut self, producers: Producers) -> bool {
        self.dropped_any = false;
        let mut frontier = Frontier::new();
        self.keep(&mut frontier, Rc::clone(&self.start));
        while let Some((_, states)) = frontier.pop_first() {
            for state in states {
                for (mover, to) in self.moves(&state, producers) {
                    if !self.could_improve(state.bound) || !self.spend() {
                        break;
                    }
                    self.try_move(&mut frontier, &state, mover, to);
                }
            }
        }
        !self.dropped_any
    }

    /// The longest first, since a direct move is often the best plan and prunes the rest.
    fn moves(&self, state: &State, producers: Producers) -> Vec<(Mover, usize)> {
        let (problem, layout) = (self.problem, &state.layout);
        let gathering = match (&layout.producers[..], producers) {
            (&[(behind, _), .., (ahead, _)], Producers::Gathered) => Some((behind, ahead)),
            _ => None,
        };
        let registered = layout.registered(problem);
        let mut moves = Vec::new();
        if let Some(followers) = problem.followers {
            let next = (registered + 1..problem.stops()).find(|&stop| problem.live[stop]);
            moves.extend(next.map(|to| (Mover::Group(followers), to)));
        }
        for to in (0..=registered).rev().filter(|&stop| problem.live[stop]) {
            let stops = layout.producers.iter().map(|&(from, _)| from);
            let behind = stops.filter(|&from| from < to && gathering.is_none_or(|only| only == (from, to)));
            moves.extend(behind.map(|from| (Mover::Producers(from), to)));
            let groups = layout.groups.iter().enumerate().filter(|(group, _)| Some(*group) != problem.followers);
            let behind = groups.filter(|(_, at)| at.reads <= to && at.writes <= Some(to) && **at != at.moved_to(to));
            moves.extend(behind.map(|(group, _)| (Mover::Group(group), to)));
        }
        moves
    }

    fn try_move(&mut self, frontier: &mut Frontier, state: &Rc<State>, mover: Mover, to: usize) {
        let Some(opening) = state.opening(self.problem, mover, to) else { return };
        for (tried, &day) in opening.days.iter().enumerate() {
            if !self.could_improve((day, 0)) {
                return;
            }
            // The last day is always tried, as it leaves every choice open.
            if tried >= self.width && tried + 1 < opening.days.len() {
                self.dropped_any = true;
            } else if self.spend() {
                self.keep(frontier, Rc::new(state.after(self.problem, &opening, day)));
            }
        }
    }

    fn keep(&mut self, frontier: &mut Frontier, state: Rc<State>) {
        if !self.could_improve(state.bound) {
            return;
        }
        if state.has_arrived(self.problem) {
            self.best = Some(state);
            return;
        }
        let states = frontier.entry((state.layout.progress(), state.layout.clone())).or_default();
        if states.iter().any(|known| known.dominates(&state)) {
            return;
        }
        self.work_left = self.work_left.saturating_sub(states.len() * STATE_WORK / 8).max(1);
        states.retain(|known| !state.dominates(known));
        states.insert(states.partition_point(|known| known.bound <= state.bound), state);
        if states.len() > self.width + 1 {
            // Of the two that look worst, keep the one with more ways left: it may be the only one that gets through.
            let [one, other] = [self.width, self.width + 1].map(|at| states[at].commitment(self.problem));
            states.remove(self.width + usize::from(one <= other));
            self.dropped_any = true;
        }
    }
}
