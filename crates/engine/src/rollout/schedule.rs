//! Turns the search's best state into deploys, waits and drains.

use skew_model::{Action, Move, Wire};

use super::{
    problem::RolloutProblem,
    state::{Mover, State},
};
use crate::services::{Fleet, Log, Member};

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
    /// Each with the topic as it is just before.
    moves: Vec<(Move, Log)>,
}

impl Fleet<'_> {
    pub(super) fn moves(&self, problem: &RolloutProblem, last: &State) -> Vec<Move> {
        let mut states: Vec<&State> =
            std::iter::successors(Some(last), |state| state.came.as_ref().map(|it| &*it.0)).collect();
        states.reverse();
        let mut schedule = Schedule { fleet: self, log: Log::today(self), moves: Vec::new() };
        for (stage, mut shifts) in shifts(problem, &states).into_iter().enumerate() {
            shifts.sort_by_key(|shift| (shift.day, shift.class));
            for Shift { day, class, stop } in shifts {
                schedule.wait_until(day);
                problem.classes[class]
                    .members
                    .iter()
                    .for_each(|&member| schedule.deploy(member, problem.versions[stop]));
            }
            if let Some(&&State { came: Some((_, mover, to)), day, .. }) = states.get(stage) {
                schedule.wait_until(day);
                schedule.make(problem, mover, problem.versions[to]);
            }
        }
        schedule.wait_until(last.bound.0);
        // A consumer that was broken already may still be behind the last of the old data.
        self.consumers().for_each(|(member, consumer)| schedule.drain_for(member, self.goal(consumer)));
        schedule.moves.into_iter().map(|(what, _)| what).collect()
    }
}

/// The consumers' moves before each state, and last those after the final one. Before the first state come the repairs.
fn shifts(problem: &RolloutProblem, states: &[&State]) -> Vec<Vec<Shift>> {
    let mut stages: Vec<Vec<Shift>> = (0..=states.len()).map(|_| Vec::new()).collect();
    for (index, class) in problem.classes.iter().enumerate().filter(|(_, class)| class.group.is_none()) {
        let last = states[states.len() - 1].deploys(problem, index);
        let mut stop = class.goal;
        let mut deploys = last.iter().min().map_or(0, |fewest| fewest.saturating_add(1)).min(last[stop]);
        for (before, state) in states.iter().enumerate().rev() {
            let counts = state.deploys(problem, index);
            if counts[stop] != deploys {
                let day = state.clear_from(problem, index)[stop].max(state.day);
                stages[before + 1].push(Shift { day, class: index, stop });
                deploys -= 1;
                stop = counts[..stop].iter().rposition(|&count| count == deploys).unwrap_or(class.start);
            }
        }
        if !class.repairs.is_empty() {
            stages[0].push(Shift { day: 0, class: index, stop });
        }
    }
    stages
}

impl Schedule<'_> {
    fn wait_until(&mut self, day: u32) {
        if let Some(days @ 1..) = day.checked_sub(self.log.day) {
            self.moves.push((Move { days: Some(days), ..bare(Action::Wait) }, self.log.clone()));
            self.log.wait(days);
        }
    }

    fn drain_for(&mut self, member: usize, version: usize) {
        let consumer = &self.fleet.members[member];
        if !self.log.within(consumer.reach).all(|writer| self.fleet.reads(consumer, version, writer)) {
            self.moves.push((bare(Action::Drain), self.log.clone()));
            self.log.wait(0);
        }
    }

    fn make(&mut self, problem: &RolloutProblem, mover: Mover, version: usize) {
        let fleet = self.fleet;
        match mover {
            Mover::Group(group) if Some(group) == problem.followers => {
                fleet.followers().for_each(|it| self.drain_for(it.service, version));
                let register = Move { version: Some(fleet.engine.names[version].clone()), ..bare(Action::Register) };
                self.moves.push((register, self.log.clone()));
                fleet.followers().for_each(|it| self.log.deploy(fleet, it.service, version));
            }
            Mover::Group(group) => {
                let programs = problem.groups[group].members.iter().filter(|&&it| fleet.members[it].is_consumer());
                programs.for_each(|&member| self.deploy(member, version));
            }
            Mover::Producers(from) => {
                for (member, _) in fleet.producers().filter(|(index, it)| !it.pinned && !problem.is_grouped(*index)) {
                    if self.log.running[member] == problem.versions[from] {
                        self.deploy(member, version);
                    }
                }
            }
        }
    }

    fn deploy(&mut self, member: usize, version: usize) {
        let service = &self.fleet.members[member];
        self.drain_for(member, version);
        let deploy = Move {
            service: Some(service.name.clone()),
            role: service.twin.is_none().then(|| service.role()),
            version: Some(self.fleet.engine.names[version].clone()),
            ..bare(Action::Deploy)
        };
        match self.before_first_loss(service, version) {
            Some(at) => self.moves.insert(at, (deploy, self.moves[at].1.clone())),
            None => self.moves.push((deploy, self.log.clone())),
        }
        [member].into_iter().chain(service.twin).for_each(|it| self.log.deploy(self.fleet, it, version));
    }

    /// The search avoids only breaks, and moves a consumer as late as it can. Where the consumer would lose detail until
    /// then, as with a new enum value, this is an earlier place for its deploy that is just as safe.
    fn before_first_loss(&self, consumer: &Member, version: usize) -> Option<usize> {
        if !consumer.is_consumer() || consumer.twin.is_some() {
            return None;
        }
        let (fleet, staying) = (self.fleet, self.log.running[consumer.service]);
        let wire = |reader, writer| fleet.reading(consumer, reader, writer).0;
        let is_spared = |writer| wire(staying, writer) == Wire::Lossy && wire(version, writer) == Wire::Safe;
        let spared: Vec<usize> =
            (0..fleet.engine.len()).filter(|&it| self.log.is_written(it) && is_spared(it)).collect();
        let can_precede = |(what, log): &&(Move, Log)| {
            what.action != Action::Register
                && what.service.as_ref() != Some(&consumer.name)
                && log.within(consumer.reach).all(|writer| wire(version, writer) == Wire::Safe)
        };
        let passed = self.moves.iter().rev().take_while(|it| !spared.is_empty() && can_precede(it));
        let mut logs = passed.zip((0..self.moves.len()).rev());
        logs.find(|((_, log), _)| spared.iter().all(|&writer| !log.is_written(writer))).map(|(_, at)| at)
    }
}
