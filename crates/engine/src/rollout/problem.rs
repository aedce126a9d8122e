//! A fleet, reduced to what the search needs.
//!
//! Versions become *stops*: the same order, but with the newest last even if soft-deleted ones follow it. A service only
//! ever moves to a later stop. Consumers that read alike form a class and move together, as do producers that share a
//! stop: whatever is best for one of them is best for all.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::services::{FOREVER, Fleet, Log, Member};

pub(super) struct RolloutProblem<'a> {
    fleet: &'a Fleet<'a>,
    /// The version at each stop.
    pub versions: Vec<usize>,
    /// Whether a service may be deployed to each stop.
    pub live: Vec<bool>,
    /// The stops of the producers that move by themselves, ascending, each with its number of producers.
    pub producers: Vec<(usize, u32)>,
    /// The stops that pinned producers write for ever.
    pub pinned: Vec<usize>,
    pub classes: Vec<Class<'a>>,
    pub groups: Vec<Group>,
    /// The group that follows the newest version. Nobody can be at a later stop, as that is not yet registered.
    pub followers: Option<usize>,
    today: Log,
}

pub(super) struct Class<'a> {
    pub members: Vec<usize>,
    pub like: &'a Member,
    pub start: usize,
    pub goal: usize,
    /// If it has one, it moves only when its group does.
    pub group: Option<usize>,
    /// For a class that is broken already, the stops to which it can be deployed first.
    pub repairs: Vec<usize>,
    /// For each writer's stop, which stops read it.
    readers: Vec<OnceCell<Vec<bool>>>,
}

/// Members whose moves are tied together: the two roles of a class of programs, or all that follow the newest version.
pub(super) struct Group {
    pub members: Vec<usize>,
    pub start: Position,
    /// What one move costs.
    pub deploys: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub reads: usize,
    /// `None` for a group with no producer.
    pub writes: Option<usize>,
}

impl Position {
    pub fn moved_to(self, stop: usize) -> Position {
        Position { reads: stop, writes: self.writes.map(|_| stop) }
    }
}

impl<'a> RolloutProblem<'a> {
    /// Only `consumers` count. With `repair_first`, those that are broken already are deployed before anything else.
    pub fn new(fleet: &'a Fleet<'a>, consumers: &[usize], repair_first: bool) -> Self {
        let versions: Vec<usize> =
            (0..fleet.engine.len()).filter(|&it| it != fleet.newest).chain([fleet.newest]).collect();
        let mut problem = RolloutProblem {
            fleet,
            live: versions.iter().map(|&version| !fleet.engine.review.versions[version].deleted).collect(),
            versions,
            producers: Vec::new(),
            pinned: Vec::new(),
            classes: Vec::new(),
            groups: Vec::new(),
            followers: None,
            today: Log::today(fleet),
        };
        problem.add_followers();
        problem.add_consumers(consumers);
        problem.add_producers();
        for index in (0..problem.classes.len()).filter(|_| repair_first) {
            problem.classes[index].repairs = problem.repairs_for(&problem.classes[index]);
        }
        problem
    }

    fn stop_of(&self, version: usize) -> usize {
        self.versions.iter().position(|&it| it == version).unwrap_or_default()
    }

    fn add_followers(&mut self) {
        let Some(reads) = self.fleet.followers().next().map(|it| self.stop_of(it.runs)) else { return };
        let writes = self.fleet.followers().any(|it| !it.is_consumer()).then_some(reads);
        let members = self.fleet.followers().map(|it| it.service).collect();
        self.followers = Some(self.groups.len());
        self.groups.push(Group { members, start: Position { reads, writes }, deploys: 0 });
    }

    fn add_consumers(&mut self, consumers: &[usize]) {
        let (fleet, mut alike) = (self.fleet, FxHashMap::default());
        for &index in consumers {
            let like = &fleet.members[index];
            let twin = like.twin.filter(|_| !like.pinned && !like.follows);
            let writes = twin.map(|twin| self.stop_of(fleet.members[twin].runs));
            let key = (&like.profile, like.runs, like.pinned, like.follows, like.reach, writes);
            let class = *alike.entry(key).or_insert_with(|| self.add_class(like, writes));
            self.classes[class].members.push(index);
            if let Some((group, twin)) = self.classes[class].group.zip(twin) {
                self.groups[group].members.extend([index, twin]);
                self.groups[group].deploys += 1;
            }
        }
    }

    fn add_class(&mut self, like: &'a Member, writes: Option<usize>) -> usize {
        let (start, goal) = (self.stop_of(like.runs), self.stop_of(self.fleet.goal(like)));
        let mut group = self.followers.filter(|_| like.follows);
        if writes.is_some() {
            group = Some(self.groups.len());
            self.groups.push(Group { members: Vec::new(), start: Position { reads: start, writes }, deploys: 0 });
        }
        let readers = vec![OnceCell::new(); self.stops()];
        self.classes.push(Class { members: Vec::new(), like, start, goal, group, repairs: Vec::new(), readers });
        self.classes.len() - 1
    }

    fn add_producers(&mut self) {
        let stops = |pinned| {
            let producers =
                self.fleet.producers().filter(|(index, it)| it.pinned == pinned && !self.is_grouped(*index));
            let mut stops: Vec<usize> = producers.map(|(_, it)| self.stop_of(it.runs)).collect();
            stops.sort_unstable();
            stops.chunk_by(usize::eq).map(|same| (same[0], same.len() as u32)).collect::<Vec<_>>()
        };
        (self.producers, self.pinned) = (stops(false), stops(true).into_iter().map(|(stop, _)| stop).collect());
    }

    pub fn is_grouped(&self, member: usize) -> bool {
        self.groups.iter().any(|group| group.members.contains(&member))
    }

    pub fn stops(&self) -> usize {
        self.versions.len()
    }

    pub fn last_stop(&self) -> usize {
        self.stops() - 1
    }

    /// Which stops the class could read `writer` from.
    pub fn readers<'c>(&self, class: &'c Class, writer: usize) -> &'c [bool] {
        let lowest = class.repairs.first().copied().unwrap_or(class.start);
        let reachable = |stop| if class.like.pinned { stop == class.start } else { stop >= lowest };
        let reads = |stop| reachable(stop) && self.fleet.reads(class.like, self.versions[stop], self.versions[writer]);
        class.readers[writer].get_or_init(|| (0..self.stops()).map(reads).collect())
    }

    /// The days until data that is no longer written leaves the class's reach, for each stop that has some.
    pub fn old_data(&self, class: &Class) -> impl Iterator<Item = (usize, u32)> {
        let reach = class.like.reach;
        let days_left = move |stop: usize| {
            let age = self.today.age(self.versions[stop])?;
            Some((stop, if reach == FOREVER { FOREVER } else { reach.checked_sub(age)? }))
        };
        (0..self.stops()).filter_map(days_left).filter(|&(_, days)| days > 0)
    }

    fn works_today(&self, class: &Class, stop: usize) -> bool {
        self.today.within(class.like.reach).all(|writer| self.fleet.reads(class.like, self.versions[stop], writer))
    }

    /// Later stops if any work. Otherwise earlier ones, but only for a consumer that replays: one that does not works
    /// again as soon as the producers move on.
    fn repairs_for(&self, class: &Class) -> Vec<usize> {
        if class.like.pinned || class.group.is_some() || self.works_today(class, class.start) {
            return Vec::new();
        }
        let registered = self.followers.map_or(self.last_stop(), |group| self.groups[group].start.reads);
        let working = |stops: std::ops::Range<usize>| {
            stops.filter(|&it| self.live[it] && self.works_today(class, it)).collect::<Vec<_>>()
        };
        let later = working(class.start + 1..registered + 1);
        if later.is_empty() && class.like.reach > 0 { working(0..class.start) } else { later }
    }

    pub fn repairs_anyone(&self) -> bool {
        self.classes.iter().any(|class| !class.repairs.is_empty())
    }

    /// Whether the producers behind can always join the one ahead, which every consumer reads already. Then nothing but
    /// deploys is lost by having them do so first.
    pub fn producers_can_gather(&self) -> bool {
        let all_work =
            self.classes.iter().all(|class| !class.repairs.is_empty() || self.works_today(class, class.start));
        self.producers.len() <= 1 || all_work && self.producers.last().is_some_and(|&(stop, _)| self.live[stop])
    }
}
