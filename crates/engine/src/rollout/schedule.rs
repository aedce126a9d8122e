//! Turns the search's best state into deploys, waits and drains.

use skew_model::{Action, Move, ServiceRole};

use super::{puzzle::Puzzle, state::State};
use crate::services::{Fleet, Log};

/// The consumers of a class move to a stop, as soon as `day` has come.
struct Shift {
    day: u32,
    class: usize,
    stop: usize,
}

pub(super) fn bare(action: Action) -> Move {
    Move { action, service: None, role: None, version: None, days: None, mode: None }
}

struct Schedule<'a> {
    fleet: &'a Fleet<'a>,
    log: Log,
    moves: Vec<Move>,
}

impl Fleet<'_> {
    pub(super) fn moves(&self, puzzle: &Puzzle, last: &State) -> Vec<Move> {
        let mut states: Vec<&State> =
            std::iter::successors(Some(last), |state| state.came.as_ref().map(|it| &*it.0)).collect();
        states.reverse();
        let mut schedule = Schedule { fleet: self, log: Log::today(self), moves: Vec::new() };
        for (stage, mut shifts) in shifts(puzzle, &states).into_iter().enumerate() {
            skew_model::sort::by_key(&mut shifts, |shift| (shift.day, shift.class));
            for Shift { day, class, stop } in shifts {
                schedule.wait_until(day);
                puzzle.classes[class].members.iter().for_each(|&member| schedule.deploy(member, puzzle.versions[stop]));
            }
            if let Some(State { came: Some((_, from, to)), day, .. }) = states.get(stage) {
                schedule.wait_until(*day);
                let moving = self
                    .producers()
                    .filter(|(index, it)| !it.pinned && schedule.log.running[*index] == puzzle.versions[*from]);
                moving
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|(member, _)| schedule.deploy(member, puzzle.versions[*to]));
            }
        }
        schedule.wait_until(last.bound.0);
        // A consumer that was broken already may still be behind the last of the old data.
        self.consumers().for_each(|(member, consumer)| schedule.drain_for(member, self.goal(consumer)));
        schedule.moves
    }
}

/// The consumers' moves before each state, and last those after the final one. Before the first state come the mends.
fn shifts(puzzle: &Puzzle, states: &[&State]) -> Vec<Vec<Shift>> {
    let mut stages: Vec<Vec<Shift>> = (0..=states.len()).map(|_| Vec::new()).collect();
    for (index, class) in puzzle.classes.iter().enumerate() {
        let last = states[states.len() - 1].deploys(puzzle, index);
        let mut stop = class.goal;
        let mut deploys = last.iter().min().map_or(0, |fewest| fewest.saturating_add(1)).min(last[stop]);
        for (before, state) in states.iter().enumerate().rev() {
            let counts = state.deploys(puzzle, index);
            if counts[stop] != deploys {
                let day = state.clear_from(puzzle, index)[stop].max(state.day);
                stages[before + 1].push(Shift { day, class: index, stop });
                deploys -= 1;
                stop = counts[..stop].iter().rposition(|&count| count == deploys).unwrap_or(class.start);
            }
        }
        if !class.mends.is_empty() {
            stages[0].push(Shift { day: 0, class: index, stop });
        }
    }
    stages
}

impl Schedule<'_> {
    fn wait_until(&mut self, day: u32) {
        if let Some(days @ 1..) = day.checked_sub(self.log.day) {
            self.log.wait(days);
            self.moves.push(Move { days: Some(days), ..bare(Action::Wait) });
        }
    }

    fn drain_for(&mut self, member: usize, version: usize) {
        let consumer = &self.fleet.members[member];
        if !self.log.within(consumer.reach).all(|writer| self.fleet.reads(consumer, version, writer)) {
            self.log.wait(0);
            self.moves.push(bare(Action::Drain));
        }
    }

    fn deploy(&mut self, member: usize, version: usize) {
        let service = &self.fleet.members[member];
        self.drain_for(member, version);
        self.log.deploy(self.fleet, member, version);
        self.moves.push(Move {
            service: Some(service.name.clone()),
            role: Some(if service.is_consumer() { ServiceRole::Consumer } else { ServiceRole::Producer }),
            version: Some(self.fleet.name(version).into()),
            ..bare(Action::Deploy)
        });
    }
}
