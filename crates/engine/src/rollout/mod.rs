//! Rollout plans: every unpinned service reaches the newest version, and no consumer is broken on the way.

mod blockers;
mod puzzle;
mod registering;
mod rehearsal;
mod schedule;
mod search;
mod state;

use skew_model::{Action, Move, Plan, Step, Wire, text};

use self::{puzzle::Puzzle, search::Solution};
use crate::{
    Engine,
    services::{Exposure, Fleet, Log},
};

/// Whether a plan exists, and its moves. It costs no example messages.
#[derive(Clone, Default)]
pub(crate) struct Outlook {
    pub feasible: bool,
    /// The search reached its limit: a plan may exist after all or, if `feasible`, a shorter one.
    pub search_gave_up: bool,
    pub moves: Vec<Move>,
    pub blockers: Vec<String>,
}

impl Engine {
    pub fn plan(&self) -> Plan {
        match Fleet::new(self) {
            Ok(fleet) => fleet.plan(),
            Err(problems) => {
                Plan { summary: "There is nothing to plan until this is mended.".into(), problems, ..Plan::default() }
            }
        }
    }

    /// Plays `moves` in the order given, and says who is broken at each. Moves that name no service or version are
    /// left out.
    pub fn rehearse(&self, moves: &[Move]) -> Vec<Step> {
        Fleet::new(self).map(|fleet| fleet.rehearse(moves)).unwrap_or_default()
    }
}

impl Fleet<'_> {
    fn plan(&self) -> Plan {
        let broken = |exposures: Vec<Exposure>| self.as_breaks(exposures.into_iter().filter(|it| it.wire.breaks()));
        let mut plan = Plan {
            breaks: broken(self.exposures_on_shipping()),
            already_broken: broken(self.exposures_today()),
            unproven: self.as_breaks(self.unproven()),
            outcomes: self.outcomes(),
            problems: self.warnings.clone(),
            ..Plan::default()
        };
        let Outlook { feasible, search_gave_up, moves, blockers } = self.outlook();
        (plan.feasible, plan.blockers, plan.steps) = (feasible, blockers, self.rehearse(&moves));
        plan.summary = match feasible {
            true => self.summary(&plan.steps, !search_gave_up),
            false => format!("No plan takes every service to {} without breaking a consumer.", self.name(self.newest)),
        };
        plan
    }

    pub(crate) fn outlook(&self) -> Outlook {
        let blocked = |blockers| Outlook { blockers, ..Outlook::default() };
        let blockers = [self.unregistrable(), self.blockers_at_the_end()].concat();
        if !blockers.is_empty() {
            return blocked(blockers);
        }
        match self.solve() {
            (puzzle, Solution { best: Some(state), fewest_proved, .. }) => Outlook {
                feasible: true,
                search_gave_up: !fewest_proved,
                moves: self.with_registrations(self.moves(&puzzle, &state)),
                blockers,
            },
            (_, Solution { none_proved: true, .. }) => blocked(self.blockers_on_the_way()),
            _ => Outlook {
                search_gave_up: true,
                ..blocked(vec!["The search reached its limit. A plan may exist: try fewer versions at a time.".into()])
            },
        }
    }

    /// A consumer that is broken already is deployed first, unless only the producers' moves can mend it.
    fn solve(&self) -> (Puzzle<'_>, Solution) {
        let consumers: Vec<usize> = self.consumers().map(|(index, _)| index).collect();
        let mending = Puzzle::new(self, &consumers, true);
        let solution = search::solve(&mending);
        if solution.best.is_some() || !mending.mends_anyone() {
            return (mending, solution);
        }
        let waiting = Puzzle::new(self, &consumers, false);
        let solution = search::solve(&waiting);
        (waiting, solution)
    }

    /// The unknown readings that a direct rollout would rest on.
    fn unproven(&self) -> Vec<Exposure<'_>> {
        let today = Log::today(self);
        let unknown = self.consumers().filter_map(|(_, consumer)| {
            let writers = || today.within(consumer.reach).chain([self.newest]);
            let readings = [consumer.runs, self.goal(consumer)]
                .into_iter()
                .flat_map(|reader| writers().map(move |writer| (reader, writer)));
            let mut exposures =
                readings.filter_map(|(reader, writer)| self.exposure(consumer, reader, [writer].into_iter()));
            exposures.find(|exposure| exposure.wire == Wire::Unknown)
        });
        unknown.collect()
    }

    fn summary(&self, steps: &[Step], fewest_proved: bool) -> String {
        if self.members.is_empty() {
            let advice = self.engine.previous(self.newest).map(|old| self.engine.order_advice(old, self.newest) + " ");
            return format!("{}List the services for a plan of their own.", advice.unwrap_or_default());
        }
        let deploys = steps.iter().filter(|step| step.what.action == Action::Deploy).count();
        let (name, days) = (self.name(self.newest), steps.last().map_or(0, |step| step.day));
        let waiting = if days == 0 { "no waiting".into() } else { format!("{} of waiting", text::count(days, "day")) };
        let caveat = if fewest_proved { "" } else { " The search reached its limit, so a shorter plan may exist." };
        let who = if self.members.iter().any(|it| it.pinned) { "Every unpinned service" } else { "Every service" };
        match deploys {
            0 if days == 0 => format!("{who} is on {name} already."),
            _ => format!("{who} reaches {name} in {}, with {waiting}.{caveat}", text::count(deploys, "deploy")),
        }
    }
}
