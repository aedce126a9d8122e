//! The planner against an exhaustive search that follows the definitions word for word.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use fastrand::Rng;
use skew_model::{Action, Mode, Plan, Review, Service, ServiceRole};

use crate::table::{engine, review};

const LONGEST_REPLAY: u32 = 6;

fn random_review(rng: &mut Rng) -> Review {
    let count = rng.usize(2..=5);
    let cell = |rng: &mut Rng, distance: usize| {
        if rng.usize(0..12) < 2 * distance { rng.choice(['f', 'm', '?']).unwrap() } else { '.' }
    };
    let rows: Vec<String> =
        (0..count).map(|reader| (0..count).map(|writer| cell(rng, reader.abs_diff(writer))).collect()).collect();
    let mut review = review(&rows);
    review.retention_days = rng.bool().then(|| rng.u32(1..=LONGEST_REPLAY));
    for version in &mut review.versions[..count - 1] {
        version.deleted = rng.u8(0..10) == 0;
        version.last_written_days_ago = (rng.u8(0..5) == 0).then(|| rng.u32(0..LONGEST_REPLAY));
    }
    let roles = [vec![ServiceRole::Producer; rng.usize(1..=3)], vec![ServiceRole::Consumer; rng.usize(1..=3)]].concat();
    for (index, role) in roles.into_iter().enumerate() {
        let runs = rng.usize(0..count).min(rng.usize(0..count));
        let mut service = Service::new(format!("s{index}"), role, format!("v{}", runs + 1));
        service.pinned = rng.u8(0..10) == 0;
        service.replay_days = (role == ServiceRole::Consumer && rng.bool()).then(|| rng.u32(1..=LONGEST_REPLAY));
        review.services.push(service);
    }
    review
}

/// Makes some consumers one program with a producer, and lets some services follow the newest version.
fn with_ties(mut review: Review, rng: &mut Rng) -> Review {
    let first_consumer = review.services.iter().position(|it| it.role == Consumer).unwrap();
    for (producer, consumer) in (0..first_consumer).zip(first_consumer..review.services.len()) {
        if rng.u8(0..3) > 0 {
            let Service { name, version, pinned, .. } = review.services[producer].clone();
            let twin = &mut review.services[consumer];
            (twin.name, twin.pinned) = (name, pinned);
            if rng.u8(0..4) > 0 {
                twin.version = version;
            }
        }
    }
    for role in [Producer, Consumer].into_iter().filter(|&role| rng.u8(0..if role == Producer { 8 } else { 3 }) == 0) {
        review.services.push(Service::new(format!("latest-{role}"), role, Service::LATEST));
    }
    review
}

fn followers(review: &Review) -> Vec<usize> {
    (0..review.services.len()).filter(|&it| review.services[it].version == Service::LATEST).collect()
}

fn roles_of(review: &Review, name: &str) -> Vec<usize> {
    (0..review.services.len()).filter(|&it| review.services[it].name == name).collect()
}

fn reads(review: &Review, reader: usize, writer: usize) -> bool {
    review.versions[reader].text.as_bytes()[2 + writer] == b'.'
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct World {
    running: Vec<usize>,
    /// Days since each version was last written.
    ages: Vec<u32>,
}

impl World {
    fn today(review: &Review) -> World {
        let producers = review.services.iter().filter(|it| it.role == Producer);
        let written = producers.filter_map(|it| review.index_of(&it.version)).max();
        let registered =
            written.max(review.versions.iter().rposition(|it| it.last_written_days_ago.is_some())).unwrap();
        let latest = (0..=registered).rfind(|&it| !review.versions[it].deleted).unwrap_or(registered);
        let running = review.services.iter().map(|it| review.index_of(&it.version).unwrap_or(latest)).collect();
        let mut world = World { running, ages: vec![] };
        let newest_written = world.written(review).into_iter().max().unwrap();
        let unstated = |index| if index < newest_written { 0 } else { LONGEST_REPLAY };
        world.ages = review
            .versions
            .iter()
            .enumerate()
            .map(|(index, it)| it.last_written_days_ago.unwrap_or(unstated(index)))
            .collect();
        world.wait(review, 0)
    }

    fn written(&self, review: &Review) -> Vec<usize> {
        review
            .services
            .iter()
            .zip(&self.running)
            .filter(|(it, _)| it.role == ServiceRole::Producer)
            .map(|(_, &runs)| runs)
            .collect()
    }

    fn wait(mut self, review: &Review, days: u32) -> World {
        self.ages.iter_mut().for_each(|age| *age = (*age + days).min(LONGEST_REPLAY));
        self.written(review).into_iter().for_each(|version| self.ages[version] = 0);
        self
    }

    /// `None` if the movers' old and new instances can't read each other's data.
    fn deploy(mut self, review: &Review, movers: &[usize], version: usize) -> Option<World> {
        let in_role =
            |role| movers.iter().filter(move |&&it| review.services[it].role == role).map(|&it| self.running[it]);
        let is_new_data = !self.written(review).contains(&version);
        let clash = |reader, writer| is_new_data && !reads(review, reader, version) || !reads(review, version, writer);
        if in_role(Consumer).any(|reader| in_role(Producer).any(|writer| clash(reader, writer))) {
            return None;
        }
        movers.iter().for_each(|&it| self.running[it] = version);
        Some(self.wait(review, 0))
    }

    fn broken(&self, review: &Review) -> Vec<usize> {
        let written = self.written(review);
        let is_broken = |&index: &usize| {
            let service = &review.services[index];
            let reach = service.replay_days.unwrap_or(0).min(review.retention_days.unwrap_or(u32::MAX));
            let is_met = |writer| written.contains(&writer) || self.ages[writer] < reach;
            let unreadable = |writer| is_met(writer) && !reads(review, self.running[index], writer);
            service.role == ServiceRole::Consumer && (0..self.ages.len()).any(unreadable)
        };
        (0..review.services.len()).filter(is_broken).collect()
    }

    fn has_arrived(&self, review: &Review) -> bool {
        review.services.iter().zip(&self.running).all(|(it, &runs)| it.pinned || runs + 1 == review.versions.len())
    }
}

/// The least waiting and then the fewest deploys, one service or one day at a time.
fn exhaustive(review: &Review) -> Option<(u32, usize)> {
    let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, 0, World::today(review)))]), HashSet::new());
    let followers = followers(review);
    let movable = review.services.iter().filter(|it| !it.pinned && it.version != Service::LATEST);
    let programs: HashSet<Vec<usize>> = movable.map(|it| roles_of(review, &it.name)).collect();
    let live = || (0..review.versions.len()).filter(|&it| !review.versions[it].deleted);
    while let Some(Reverse((days, deploys, world))) = queue.pop() {
        if !seen.insert(world.clone()) || !world.broken(review).is_empty() {
            continue;
        }
        if world.has_arrived(review) {
            return Some((days, deploys));
        }
        let registered = followers.first().map_or(usize::MAX, |&it| world.running[it]);
        let mut moves: Vec<_> =
            live().find(|&it| it > registered).map(|next| (&followers, next, 0)).into_iter().collect();
        for roles in &programs {
            let ahead = live().filter(|&to| to <= registered && roles.iter().all(|&it| world.running[it] <= to));
            let ahead = ahead.filter(|&to| roles.iter().any(|&it| world.running[it] < to));
            moves.extend(ahead.map(|version| (roles, version, 1)));
        }
        for (movers, version, cost) in moves {
            let next = world.clone().deploy(review, movers, version).filter(|it| !seen.contains(it));
            queue.extend(next.map(|next| Reverse((days, deploys + cost, next))));
        }
        queue.push(Reverse((days + 1, deploys, world.wait(review, 1))));
    }
    None
}

/// Nobody becomes broken, and in the end everyone has arrived and nobody is broken.
fn assert_safe(review: &Review, plan: &Plan) {
    let mut world = World::today(review);
    for step in &plan.steps {
        let before = world.broken(review);
        let movers = match step.what.action {
            Action::Deploy => roles_of(review, step.what.service.as_ref().unwrap()),
            Action::Register => followers(review),
            _ => Vec::new(),
        };
        assert!(movers.iter().all(|&it| !review.services[it].pinned));
        world = match &step.what.version {
            Some(version) => world.deploy(review, &movers, review.index_of(version).unwrap()).expect(&step.text),
            None => world.wait(review, step.what.days.unwrap_or(0)),
        };
        assert!(world.broken(review).iter().all(|it| before.contains(it)), "{} in {review:?}", step.text);
    }
    assert!(world.has_arrived(review) && world.broken(review).is_empty(), "{review:?}");
}

#[test]
fn plans_are_safe_and_as_short_as_an_exhaustive_search_finds() {
    assert_matches_exhaustive_search(random_review);
}

#[test]
fn so_are_plans_for_services_in_both_roles_and_services_that_follow_the_newest_version() {
    assert_matches_exhaustive_search(|rng| with_ties(random_review(rng), rng));
}

fn assert_matches_exhaustive_search(random_review: impl Fn(&mut Rng) -> Review) {
    let (mut with_waits, mut with_stops, mut impossible, mut repaired) = (0, 0, 0, 0);
    for seed in 0..400 {
        let review = random_review(&mut Rng::with_seed(seed));
        // Under any other mode, a plan with nothing to deploy may be turned down for the registry's sake.
        let plan = engine(Review { mode: Mode::None, ..review.clone() }).plan();
        if plan.feasible {
            assert_safe(&review, &plan);
        }
        if !World::today(&review).broken(&review).is_empty() {
            repaired += usize::from(plan.feasible);
            continue;
        }
        let deploys = plan.steps.iter().filter(|step| step.what.action == Action::Deploy).count();
        let days: u32 = plan.steps.iter().filter_map(|step| step.what.days).sum();
        assert_eq!(plan.feasible.then_some((days, deploys)), exhaustive(&review), "seed {seed}: {review:?}");
        assert!(plan.steps.iter().all(|step| step.broken.is_empty()), "seed {seed}");
        assert_eq!(plan.feasible, plan.blockers.is_empty(), "seed {seed}");
        with_waits += usize::from(days > 0);
        let newest = format!("v{}", review.versions.len());
        with_stops += usize::from(crate::written::deploys(&plan).iter().any(|it| !it.ends_with(&newest)));
        impossible += usize::from(!plan.feasible);
    }
    assert!([with_waits, with_stops, impossible, repaired].iter().all(|&cases| cases > 5), "the fleets are too tame");
}

fn fleet(rows: &[&str], services: &[(&str, ServiceRole, &str, u32)]) -> Review {
    let service = |&(name, role, runs, replay): &(&str, _, &str, u32)| Service {
        replay_days: Some(replay),
        ..Service::new(name, role, runs)
    };
    Review { services: services.iter().map(service).collect(), ..review(rows) }
}

fn told(review: Review) -> Vec<String> {
    let undo = |step: &skew_model::Step| step.rollback.as_ref().map(|it| format!(" [{}]", it.text)).unwrap_or_default();
    engine(review).plan().steps.iter().map(|step| format!("{}{}", step.text, undo(step))).collect()
}

use ServiceRole::{Consumer, Producer};

#[test]
fn a_rejected_version_needs_another_mode_and_a_drain() {
    assert_eq!(
        told(fleet(&["..", "f."], &[("shop", Producer, "v1", 0), ("ledger", Consumer, "v1", 0)])),
        [
            "Set the mode to FORWARD, because BACKWARD rejects the next version. This turns off the check that new \
             consumers can read old data. [can roll back]",
            "Register v2. [can roll back until step 4, when the topic holds v2 data]",
            "Set the mode back to BACKWARD. [can roll back]",
            "Upgrade `shop` to v2. [can roll back until step 6, when `ledger` can no longer read v1 data]",
            "Let `ledger` finish reading the v1 data that is in flight.",
            "Upgrade `ledger` to v2. [can roll back]",
        ]
    );
}

#[test]
fn a_broken_consumer_is_repaired_first() {
    let review = fleet(
        &[".f.", "...", "..."],
        &[("shop", Producer, "v2", 0), ("ok", Consumer, "v2", 0), ("old", Consumer, "v1", 0)],
    );
    assert_eq!(engine(review.clone()).plan().already_broken[0].service, "old");
    assert!(told(review)[1].starts_with("Upgrade `old` to v3. It is broken until then. [can't roll back"));
}

#[test]
fn a_simulation_in_the_wrong_order_shows_who_breaks() {
    let engine = engine(Review {
        mode: Mode::None,
        ..fleet(&[".f", ".."], &[("shop", Producer, "v1", 0), ("ledger", Consumer, "v1", 0)])
    });
    let mut moves: Vec<_> = engine.plan().steps.into_iter().map(|step| step.what).collect();
    moves.swap(1, 2);
    let broken: Vec<_> = engine.simulate(&moves).into_iter().map(|step| step.broken.join(",")).collect();
    assert_eq!(broken, ["", "ledger", ""]);
}

#[test]
fn no_plan_rests_on_an_unknown() {
    let plan = engine(fleet(&[".?", "?."], &[("shop", Producer, "v1", 0), ("ledger", Consumer, "v1", 0)])).plan();
    assert_eq!((plan.feasible, plan.breaks.len(), plan.unproven.len()), (false, 0, 1));
}

#[test]
fn consumers_are_not_safe_just_because_no_producer_is_listed() {
    let plan = engine(fleet(&[".f", ".."], &[("ledger", Consumer, "v1", 0)])).plan();
    assert_eq!(plan.breaks[0].service, "ledger");
    assert!(plan.problems[0].message.contains("No producer is listed"));
}
