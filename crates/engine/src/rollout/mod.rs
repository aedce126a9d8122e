//! Rollout plans: every unpinned service reaches the newest version, and no consumer is broken on the way.

mod blockers;
mod problem;
mod registering;
mod rollback;
mod schedule;
mod search;
mod simulation;
mod state;
mod step_text;

use skew_model::{Action, Move, Plan, ReasonKind, Status, Step, Wire, text};

use self::{problem::RolloutProblem, search::Solution};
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
    /// The members that no plan suits, even with no other consumer to consider.
    pub stuck: Vec<usize>,
}

impl Engine {
    pub fn plan(&self) -> Plan {
        let assessment = self.assessment();
        let plan = match Fleet::new(self) {
            Ok(fleet) => {
                let mut plan = fleet.plan();
                if assessment.reasons.iter().any(|it| it.kind == ReasonKind::GuessedRename) {
                    plan.summary += match std::ptr::eq(fleet.engine, self) {
                        true => " Until you answer, the plan counts a guessed rename as a lost value.",
                        false => " That holds if nothing was renamed.",
                    };
                }
                plan
            }
            Err(problems) => Plan {
                summary: "There is nothing to plan until the errors are fixed.".into(),
                problems,
                ..Plan::default()
            },
        };
        Plan { assessment, ..plan }
    }

    /// Plays `moves` in the order given, and says who is broken at each. Moves that name no service or version are
    /// left out.
    pub fn simulate(&self, moves: &[Move]) -> Vec<Step> {
        Fleet::new(self).map(|fleet| fleet.simulate(moves)).unwrap_or_default()
    }

    #[deprecated(note = "renamed to `simulate`")]
    pub fn rehearse(&self, moves: &[Move]) -> Vec<Step> {
        self.simulate(moves)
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
            problems: [self.engine.version_problems(), self.warnings.clone()].concat(),
            ..Plan::default()
        };
        let Outlook { feasible, search_gave_up, moves, blockers, .. } = self.assessed_outlook();
        (plan.feasible, plan.blockers, plan.steps) = (feasible, blockers, self.simulate(&moves));
        let newest = self.name(self.newest);
        plan.summary = match self.engine.assessment().status {
            _ if feasible => self.summary(&plan.steps, !search_gave_up),
            Status::Safe | Status::Ordered if plan.already_broken.is_empty() => {
                format!("Skew has no plan for {newest}, because a plan rests only on what Skew can prove.")
            }
            Status::Safe | Status::Ordered => {
                format!("No plan gets every service working on {newest}, but not because of this change.")
            }
            Status::NeedsReview => format!("Skew can't prove that any way to roll out {newest} is safe."),
            _ => format!("There is no safe way to roll out {newest} as it is."),
        };
        plan
    }

    /// The outlook, unless the assessment finds the change unsafe for a reason that no search sees, as with a key.
    pub(crate) fn assessed_outlook(&self) -> Outlook {
        let (outlook, reasons) = (self.outlook(), self.engine.assessment().reasons);
        // Where the change has broken a consumer already, the plan is the repair.
        let is_repaired = |kind| kind == ReasonKind::ConsumerBreaks && !self.broken_by_newest().is_empty();
        let unsafe_reasons = reasons.into_iter().filter(|it| it.status == Status::Unsafe && !is_repaired(it.kind));
        let blockers: Vec<String> = unsafe_reasons.map(|it| it.message).collect();
        if outlook.feasible && !blockers.is_empty() { Outlook { blockers, ..Outlook::default() } } else { outlook }
    }

    /// The assessment, the plan and the migration all ask, so the search runs once.
    pub(crate) fn outlook(&self) -> Outlook {
        self.engine.outlook.get_or_init(|| self.search()).clone()
    }

    fn search(&self) -> Outlook {
        let blocked = |blockers| Outlook { blockers, ..Outlook::default() };
        let mut at_the_end = self.blocked_at_the_end();
        at_the_end.blockers.splice(0..0, self.unregistrable());
        if !at_the_end.blockers.is_empty() {
            return at_the_end;
        }
        match self.solve() {
            (problem, Solution { best: Some(state), fewest_proved, .. }) => {
                let moves = self.with_registrations(self.moves(&problem, &state));
                match self.needless_mode_change(&moves) {
                    Some(blocker) => blocked(vec![blocker]),
                    None => Outlook { feasible: true, search_gave_up: !fewest_proved, moves, ..at_the_end },
                }
            }
            (_, Solution { none_proved: true, .. }) => self.blocked_on_the_way(),
            _ => Outlook {
                search_gave_up: true,
                ..blocked(vec!["The search reached its limit. A plan may exist: try fewer versions at a time.".into()])
            },
        }
    }

    /// A consumer that is broken already is deployed first, unless only the producers' moves can fix it.
    fn solve(&self) -> (RolloutProblem<'_>, Solution) {
        let consumers: Vec<usize> = self.consumers().map(|(index, _)| index).collect();
        let repairing = RolloutProblem::new(self, &consumers, true);
        let solution = search::solve(&repairing);
        if solution.best.is_some() || !repairing.repairs_anyone() {
            return (repairing, solution);
        }
        let waiting = RolloutProblem::new(self, &consumers, false);
        let solution = search::solve(&waiting);
        (waiting, solution)
    }

    /// The unknown readings that a direct rollout would rest on.
    fn unproven(&self) -> Vec<Exposure<'_>> {
        let today = Log::today(self);
        let unknown = self.listed_consumers().filter_map(|consumer| {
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
        let count = |action| steps.iter().filter(|step| step.what.action == action).count();
        let (name, days) = (self.name(self.newest), steps.last().map_or(0, |step| step.day));
        let waiting = if days == 0 { "no waiting".into() } else { format!("{} of waiting", text::count(days, "day")) };
        let who = if self.members.iter().any(|it| it.pinned) {
            "Every service that can be upgraded"
        } else {
            "Every service"
        };
        let outcome = match count(Action::Deploy) {
            0 if days == 0 => "There is nothing to deploy.".into(),
            _ if self.engine.review.services.is_empty() => {
                format!("These steps roll out {name} without breaking a consumer.")
            }
            deploys => format!("{who} reaches {name} in {}, with {waiting}.", text::count(deploys, "deploy")),
        };
        let mode = self.engine.review.mode;
        let relaxed = format!("{mode} rejects a version in this plan, so the plan works only if you relax the mode.");
        let limit = "The search reached its limit, so a shorter plan may exist.".into();
        let sentences =
            [(count(Action::SetMode) > 0).then_some(relaxed), Some(outcome), (!fewest_proved).then_some(limit)];
        sentences.into_iter().flatten().collect::<Vec<String>>().join(" ")
    }
}
