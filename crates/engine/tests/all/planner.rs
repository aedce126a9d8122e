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

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct World {
    running: Vec<usize>,
    /// Days since each version was last written.
    ages: Vec<u32>,
}

impl World {
    fn today(review: &Review) -> World {
        let running: Vec<usize> = review.services.iter().map(|it| review.index_of(&it.version).unwrap()).collect();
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

    fn deploy(mut self, review: &Review, service: usize, version: usize) -> World {
        self.running[service] = version;
        self.wait(review, 0)
    }

    fn broken(&self, review: &Review) -> Vec<usize> {
        let written = self.written(review);
        let is_broken = |&index: &usize| {
            let service = &review.services[index];
            let reach = service.replay_days.unwrap_or(0).min(review.retention_days.unwrap_or(u32::MAX));
            let row = &review.versions[self.running[index]].text.as_bytes()[2..];
            let unreadable = |writer| (written.contains(&writer) || self.ages[writer] < reach) && row[writer] != b'.';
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
    while let Some(Reverse((days, deploys, world))) = queue.pop() {
        if !seen.insert(world.clone()) || !world.broken(review).is_empty() {
            continue;
        }
        if world.has_arrived(review) {
            return Some((days, deploys));
        }
        for service in (0..review.services.len()).filter(|&it| !review.services[it].pinned) {
            for version in
                (world.running[service] + 1..review.versions.len()).filter(|&it| !review.versions[it].deleted)
            {
                queue.push(Reverse((days, deploys + 1, world.clone().deploy(review, service, version))));
            }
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
        world = match step.what.action {
            Action::Deploy => {
                let service =
                    review.services.iter().position(|it| Some(&it.name) == step.what.service.as_ref()).unwrap();
                assert!(!review.services[service].pinned);
                world.deploy(review, service, review.index_of(step.what.version.as_ref().unwrap()).unwrap())
            }
            _ => world.wait(review, step.what.days.unwrap_or(0)),
        };
        assert!(world.broken(review).iter().all(|it| before.contains(it)), "{} in {review:?}", step.text);
    }
    assert!(world.has_arrived(review) && world.broken(review).is_empty(), "{review:?}");
}

#[test]
fn plans_are_safe_and_as_short_as_an_exhaustive_search_finds() {
    let (mut with_waits, mut with_stops, mut impossible, mut mended) = (0, 0, 0, 0);
    for seed in 0..600 {
        let review = random_review(&mut Rng::with_seed(seed));
        let plan = engine(review.clone()).plan();
        if plan.feasible {
            assert_safe(&review, &plan);
        }
        if !World::today(&review).broken(&review).is_empty() {
            mended += usize::from(plan.feasible);
            continue;
        }
        let deploys = plan.steps.iter().filter(|step| step.what.action == Action::Deploy).count();
        let days: u32 = plan.steps.iter().filter_map(|step| step.what.days).sum();
        assert_eq!(plan.feasible.then_some((days, deploys)), exhaustive(&review), "seed {seed}: {review:?}");
        assert!(plan.steps.iter().all(|step| step.broken.is_empty()), "seed {seed}");
        assert_eq!(plan.feasible, plan.blockers.is_empty(), "seed {seed}");
        with_waits += usize::from(days > 0);
        with_stops += usize::from(plan.steps.iter().any(|step| step.text.contains("a stop on the way")));
        impossible += usize::from(!plan.feasible);
    }
    assert!([with_waits, with_stops, impossible, mended].iter().all(|&cases| cases > 5), "the fleets are too tame");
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
fn a_refused_version_needs_another_mode_and_a_drain() {
    assert_eq!(
        told(fleet(&["..", "f."], &[("shop", Producer, "v1", 0), ("ledger", Consumer, "v1", 0)])),
        [
            "Set the mode to FORWARD, as BACKWARD refuses the next version. That gives up the check that new \
             readers can read old data. [can roll back]",
            "Register v2. [can roll back until step 4, when v2 data is in the log]",
            "Set the mode back to BACKWARD. [can roll back]",
            "Deploy shop on v2. [can roll back until step 6, when ledger can no longer read v1 data]",
            "Let ledger finish the v1 data that is in flight.",
            "Deploy ledger on v2. [can roll back]",
        ]
    );
}

#[test]
fn a_broken_consumer_is_mended_first() {
    let review = fleet(
        &[".f.", "...", "..."],
        &[("shop", Producer, "v2", 0), ("ok", Consumer, "v2", 0), ("old", Consumer, "v1", 0)],
    );
    assert_eq!(engine(review.clone()).plan().already_broken[0].service, "old");
    assert!(told(review)[1].starts_with("Deploy old on v3, which mends it. [cannot roll back"));
}

#[test]
fn a_rehearsal_in_the_wrong_order_shows_who_breaks() {
    let engine = engine(Review {
        mode: Mode::None,
        ..fleet(&[".f", ".."], &[("shop", Producer, "v1", 0), ("ledger", Consumer, "v1", 0)])
    });
    let mut moves: Vec<_> = engine.plan().steps.into_iter().map(|step| step.what).collect();
    moves.swap(1, 2);
    let broken: Vec<_> = engine.rehearse(&moves).into_iter().map(|step| step.broken.join(",")).collect();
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
