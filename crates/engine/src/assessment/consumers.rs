//! The impact on the consumers, from who breaks and whether a plan avoids it.

use skew_model::{
    Action, Answers, Move, Problem, ReasonKind, ServiceRole, Statement, Status, Tone, Wire,
    text::{self, code},
};

use super::{
    Ground, Impact, Proposal,
    exposures::{Exposures, distinct_names, fate, harm, names, worst_of},
    versions::{CONSUMERS_FIRST, PRODUCERS_FIRST, any_order, no_order, no_proved_order},
};
use crate::{
    changes::HARMLESS,
    rollout::Outlook,
    services::{Exposure, Fleet, Member},
};

impl Proposal<'_> {
    /// `None` if nothing is known of the services.
    pub(super) fn impact_on_consumers(&self) -> Option<Impact> {
        if self.engine.review.services.is_empty() && !self.describes_unlisted_services() {
            return None;
        }
        let fleet = match Fleet::new(self.engine) {
            Ok(fleet) => fleet,
            Err(problems) => return Some(self.without_services(problems)),
        };
        let (exposures, outlook) = (Exposures::of(&fleet, self.old, self.new), fleet.outlook());
        if fleet.listed_consumers().next().is_none() {
            return Some(self.with_assumed_consumers(&fleet, &exposures, &outlook));
        }
        let mut impact = match outlook.feasible || exposures.already_broken.is_empty() {
            true => self.impact_of_rollout(&fleet, &exposures, &outlook),
            false => self.leaving_out(&exposures.already_broken),
        };
        impact.readers.get_or_insert_with(|| exposures.statement(self.new_name()));
        if !exposures.already_broken.is_empty() {
            impact.caveats.push(format!("Even without this change, {} today.", harm(&exposures.already_broken)));
        }
        Some(impact)
    }

    /// Whether the assumed services differ from the usual ones, which run the previous version and can be upgraded.
    fn describes_unlisted_services(&self) -> bool {
        self.engine.deployment() != Answers::default() || self.engine.running_before(self.new) != self.old
    }

    fn impact_of_rollout(&self, fleet: &Fleet, exposures: &Exposures, outlook: &Outlook) -> Impact {
        let mut impact = match outlook.feasible {
            true => self.with_plan(fleet, exposures, &outlook.moves),
            false => self.with_no_plan(fleet, exposures, outlook),
        };
        let broken = &exposures.broken_by_change;
        if let Some(&first) = broken.first() {
            let (name, who) = (self.new_name(), names(broken));
            let (advice, order) = match outlook.feasible {
                true => (
                    format!("Follow the rollout plan now: {name} has already broken {who}."),
                    Statement::new(Tone::Bad, format!("Follow the rollout plan. Until then, {}.", harm(broken))),
                ),
                false => (format!("Roll back or fix {name}: it has already broken {who}."), no_order()),
            };
            let ground = Ground::new(ReasonKind::ConsumerBreaks, Status::Unsafe, fleet.why(first), advice);
            // One that names nobody says no more than this does.
            impact.grounds.retain(|it| it.reason.kind != ReasonKind::ConsumerBreaks || !it.reason.services.is_empty());
            impact.grounds.insert(0, affecting(broken, ground));
            impact.order = Some(order);
        }
        impact
    }

    /// The versions' own order holds, unless what is known of the services rules it out or adds steps to it.
    fn with_assumed_consumers(&self, fleet: &Fleet, exposures: &Exposures, outlook: &Outlook) -> Impact {
        let mut impact = self.impact_on_versions();
        // Whether anyone uses a field with a new meaning is a question, and until it is answered there is no plan.
        let is_settled = |impact: &Impact, worst| {
            impact.grounds.iter().any(|it| it.reason.status > worst) || !self.changed_meanings().is_empty()
        };
        let can_tell = outlook.feasible || exposures.already_broken.is_empty();
        let is_unusual = self.describes_unlisted_services() || fleet.producers().any(|(_, it)| it.runs < self.old);
        if is_unusual && can_tell && !is_settled(&impact, Status::NeedsReview) {
            let Impact { mut grounds, order, .. } = self.impact_of_rollout(fleet, exposures, outlook);
            let is_proved = exposures.all().any(|it| it.wire.breaks());
            grounds.retain(|it| is_proved && matches!(it.reason.status, Status::Ordered | Status::Unsafe));
            if !grounds.is_empty() {
                impact.grounds.retain(|it| it.reason.kind != ReasonKind::NeedsOrder);
                impact.grounds.extend(grounds);
                impact.order = order;
            }
        }
        if !outlook.feasible && !is_settled(&impact, Status::Ordered) {
            let advice =
                format!("Check the producers before you ship {}: Skew found no plan for them.", self.new_name());
            let ground = Ground::new(ReasonKind::Unproven, Status::NeedsReview, outlook.blockers.join(" "), advice);
            impact.grounds.extend(self.unless_reviewed(ground, "rollout", "I have a plan"));
            impact.doubt_any_order();
        }
        impact
    }

    fn without_services(&self, problems: Vec<Problem>) -> Impact {
        let cause = problems.into_iter().find(Problem::is_error);
        let advice = match cause.as_ref().and_then(|it| it.version).map(|version| &self.engine.labels[version]) {
            Some(name) => format!("Fix the error in {name}, so that Skew can check the services."),
            None => "Correct the list of services, so that Skew can check them.".into(),
        };
        let message = cause.map(|it| it.message).unwrap_or_default();
        let mut impact = self.impact_on_versions();
        impact.order = impact.order.map(|order| if order.tone == Tone::Good { no_proved_order() } else { order });
        impact.grounds.push(Ground::new(ReasonKind::InvalidInput, Status::NeedsReview, message, advice));
        impact
    }

    /// A consumer that nothing can fix is not this change's fault, so the others are assessed without it.
    fn leaving_out(&self, broken: &[Exposure]) -> Impact {
        let (mut review, broken) = (self.engine.review.clone(), distinct_names(broken));
        review.services.retain(|it| it.role != ServiceRole::Consumer || !broken.contains(&it.name.as_str()));
        let engine = self.engine.variant(review);
        let proposal = Proposal::of(&engine, self.new);
        let has_consumers = engine.review.services.iter().any(|it| it.role == ServiceRole::Consumer);
        has_consumers.then(|| proposal.impact_on_consumers()).flatten().unwrap_or_else(|| proposal.impact_on_versions())
    }

    fn with_plan(&self, fleet: &Fleet, exposures: &Exposures, moves: &[Move]) -> Impact {
        let name = self.new_name();
        // No consumer can go before itself, or before a producer that moves when the version is registered.
        let is_overtaken = |it: &Member| it.twin.is_some() || fleet.followers().any(|it| !it.is_consumer());
        let is_stuck = |it: &&Exposure| it.consumer.pinned || it.wire == Wire::Lossy && is_overtaken(it.consumer);
        let (stuck, first): (Vec<Exposure>, Vec<Exposure>) = exposures.staying.iter().partition(is_stuck);
        // A plan avoids breaks, but it doesn't hold a consumer back over a loss.
        let (lossy, last): (Vec<Exposure>, Vec<Exposure>) =
            exposures.upgrading.iter().partition(|it| it.wire == Wire::Lossy);
        let unknown = first.iter().chain(&last).filter(|it| it.wire == Wire::Unknown);
        let mut grounds = self.to_review(fleet, stuck.iter().chain(&lossy).chain(unknown));
        let all_clear = format!("Ship {name} in any order: it breaks no listed consumer.");
        let waited = match moves.iter().filter(|it| it.action == Action::Wait).filter_map(|it| it.days).sum::<u32>() {
            0 => "the older messages are read".into(),
            days => format!("you have waited {}", text::count(days, "day")),
        };
        let (advice, order) = match (first.is_empty(), last.is_empty()) {
            (true, true) => return Impact { grounds, order: Some(any_order()), all_clear, ..Impact::default() },
            (false, true) => (format!("Upgrade {} before any producer writes {name}.", names(&first)), CONSUMERS_FIRST),
            (true, false) => (
                format!("Upgrade {} only once every producer writes {name} and {waited}.", names(&last)),
                PRODUCERS_FIRST,
            ),
            (false, false) => {
                (format!("Follow the rollout plan step by step to ship {name}."), "Follow the rollout plan.")
            }
        };
        let harmed = [first, last].concat();
        let worst = worst_of(&harmed);
        let ground = Ground::new(ReasonKind::NeedsOrder, Status::Ordered, fleet.why(worst[0]), advice);
        grounds.push(affecting(&harmed, ground));
        let order = Statement::new(Tone::Warning, format!("{order} Otherwise, {}.", harm(&worst)));
        Impact { grounds, order: Some(order), all_clear, ..Impact::default() }
    }

    fn with_no_plan(&self, fleet: &Fleet, exposures: &Exposures, outlook: &Outlook) -> Impact {
        let mut broken: Vec<Exposure> = exposures.all().filter(|it| it.wire.breaks()).copied().collect();
        let pinned: Vec<Exposure> = broken.iter().filter(|it| it.consumer.pinned).copied().collect();
        let is_any_broken_both_ways = distinct_names(&broken).len() < broken.len();
        let is_any_unknown = exposures.all().any(|it| it.wire == Wire::Unknown);
        if pinned.is_empty() && (outlook.search_gave_up || is_any_unknown && !is_any_broken_both_ways) {
            return self.with_plan_unproved(fleet, exposures, outlook);
        }
        // A consumer that some order would suit is not to blame.
        broken.retain(|it| outlook.stuck.is_empty() || outlook.stuck.contains(&it.consumer.service));
        let why = match (pinned.is_empty(), broken.is_empty()) {
            (false, _) => format!("it breaks {}, which can't be upgraded", names(&pinned)),
            (_, false) => format!("no deploy order keeps {} working", names(&broken)),
            _ => "no deploy order keeps every consumer working".into(),
        };
        let advice = format!("Don't ship {} as it is: {why}.", self.new_name());
        let cause = outlook.blockers.first().cloned().unwrap_or_default();
        let ground = Ground::new(ReasonKind::ConsumerBreaks, Status::Unsafe, cause, advice);
        Impact { grounds: vec![affecting(&broken, ground)], order: Some(no_order()), ..Impact::default() }
    }

    /// Nothing is proved to block the rollout, so the versions' own order is the best that is known.
    fn with_plan_unproved(&self, fleet: &Fleet, exposures: &Exposures, outlook: &Outlook) -> Impact {
        let mut impact = self.impact_on_versions();
        impact.grounds.extend(self.to_review(fleet, exposures.all().filter(|it| it.wire == Wire::Unknown)));
        let broken: Vec<Exposure> = exposures.all().filter(|it| it.wire.breaks()).copied().collect();
        if outlook.search_gave_up || !broken.is_empty() {
            let advice = "Work out the rollout yourself: Skew can't prove that any plan is safe.";
            let ground = Ground::new(ReasonKind::Unproven, Status::NeedsReview, outlook.blockers.join(" "), advice);
            impact.grounds.extend(self.unless_reviewed(affecting(&broken, ground), "rollout", "I have a plan"));
        }
        impact.doubt_any_order();
        Impact { readers: None, ..impact }
    }

    /// The grounds for readings that are unknown or lossy: the changes that cause them or, failing that, the consumer.
    fn to_review<'a>(&self, fleet: &Fleet, exposures: impl Iterator<Item = &'a Exposure<'a>>) -> Vec<Ground> {
        let grounds = |&exposure: &Exposure| {
            let (reader, writer, consumer) = (exposure.reader, exposure.writer, &exposure.consumer.name);
            let is_this_change = [reader.min(writer), reader.max(writer)] == [self.old, self.new];
            if is_this_change && self.engine.wire(reader, writer) == Some(exposure.wire) {
                return self.open_grounds(reader, exposure.wire);
            }
            let kind = if exposure.wire == Wire::Lossy { ReasonKind::Lossy } else { ReasonKind::Unproven };
            let advice = format!("Check {} yourself: it {}.", code(consumer), fate(&[exposure]));
            let ground = affecting(&[exposure], Ground::new(kind, Status::NeedsReview, fleet.why(exposure), advice));
            Vec::from_iter(self.unless_reviewed(ground, &format!("consumer-{consumer}"), HARMLESS))
        };
        exposures.flat_map(grounds).collect()
    }
}

impl Impact {
    /// While there is no plan and a question is open, "any order" is more than Skew knows.
    fn doubt_any_order(&mut self) {
        if self.order == Some(any_order()) && !self.grounds.is_empty() {
            self.order = Some(no_proved_order());
        }
    }
}

fn affecting(exposures: &[Exposure], mut ground: Ground) -> Ground {
    let listed: Vec<Exposure> = exposures.iter().filter(|it| !it.consumer.assumed).copied().collect();
    ground.reason.services = distinct_names(&listed).into_iter().map(Into::into).collect();
    ground.reason.pair = worst_of(exposures).first().map(|it| (it.reader, it.writer));
    ground
}
