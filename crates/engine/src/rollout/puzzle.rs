//! A fleet, reduced to what the search needs.
//!
//! Versions become *stops*: the same order, but with the newest last even if soft-deleted ones follow it. A service only
//! ever moves to a later stop. Consumers that read alike form a class and move together, as do producers that share a
//! stop: whatever is best for one of them is best for all.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::services::{Fleet, Log, Member};

pub(super) struct Puzzle<'a> {
    fleet: &'a Fleet<'a>,
    /// The version at each stop.
    pub versions: Vec<usize>,
    /// Whether a service may be deployed to each stop.
    pub live: Vec<bool>,
    /// The unpinned producers' stops, ascending, each with its number of producers.
    pub producers: Vec<(usize, u32)>,
    /// The stops that pinned producers write for ever.
    pub pinned: Vec<usize>,
    pub classes: Vec<Class<'a>>,
    today: Log,
}

pub(super) struct Class<'a> {
    pub members: Vec<usize>,
    pub like: &'a Member,
    pub start: usize,
    pub goal: usize,
    /// For a class that is broken already, the stops to which it can be deployed first.
    pub mends: Vec<usize>,
    /// For each writer's stop, which stops read it.
    readers: Vec<OnceCell<Vec<bool>>>,
}

impl<'a> Puzzle<'a> {
    pub fn new(fleet: &'a Fleet<'a>, consumers: &[usize], mend_first: bool) -> Self {
        let versions: Vec<usize> =
            (0..fleet.engine.len()).filter(|&it| it != fleet.newest).chain([fleet.newest]).collect();
        let stop_of = |version| versions.iter().position(|&it| it == version).unwrap_or_default();
        let stops = |pinned| {
            let mut stops: Vec<usize> =
                fleet.producers().filter(|(_, it)| it.pinned == pinned).map(|(_, it)| stop_of(it.runs)).collect();
            skew_model::sort::by(&mut stops, Ord::cmp);
            stops.chunk_by(usize::eq).map(|same| (same[0], same.len() as u32)).collect::<Vec<_>>()
        };
        let (mut classes, mut alike) = (Vec::new(), FxHashMap::default());
        for &index in consumers {
            let like = &fleet.members[index];
            let class = *alike.entry((&like.habits, like.runs, like.pinned, like.reach)).or_insert_with(|| {
                let (start, goal) = (stop_of(like.runs), stop_of(fleet.goal(like)));
                let readers = vec![OnceCell::new(); versions.len()];
                classes.push(Class { members: Vec::new(), like, start, goal, mends: Vec::new(), readers });
                classes.len() - 1
            });
            classes[class].members.push(index);
        }
        let mut puzzle = Puzzle {
            fleet,
            live: versions.iter().map(|&version| !fleet.engine.review.versions[version].deleted).collect(),
            producers: stops(false),
            pinned: stops(true).into_iter().map(|(stop, _)| stop).collect(),
            today: Log::today(fleet),
            versions,
            classes,
        };
        for index in (0..puzzle.classes.len()).filter(|_| mend_first) {
            puzzle.classes[index].mends = puzzle.mends_for(&puzzle.classes[index]);
        }
        puzzle
    }

    pub fn stops(&self) -> usize {
        self.versions.len()
    }

    /// Which stops the class could read `writer` from.
    pub fn readers<'c>(&self, class: &'c Class, writer: usize) -> &'c [bool] {
        let lowest = class.mends.first().copied().unwrap_or(class.start);
        let reachable = |stop| if class.like.pinned { stop == class.start } else { stop >= lowest };
        let reads = |stop| reachable(stop) && self.fleet.reads(class.like, self.versions[stop], self.versions[writer]);
        class.readers[writer].get_or_init(|| (0..self.stops()).map(reads).collect())
    }

    /// The days until data that is no longer written leaves the class's reach, for each stop that has some.
    pub fn old_data(&self, class: &Class) -> impl Iterator<Item = (usize, u32)> {
        let reach = class.like.reach;
        let days_left = move |stop: usize| Some((stop, reach.checked_sub(self.today.age(self.versions[stop])?)?));
        (0..self.stops()).filter_map(days_left).filter(|&(_, days)| days > 0)
    }

    fn works_today(&self, class: &Class, stop: usize) -> bool {
        self.today.within(class.like.reach).all(|writer| self.fleet.reads(class.like, self.versions[stop], writer))
    }

    /// Later stops if any work. Otherwise earlier ones, but only for a consumer that replays: one that does not is
    /// mended as soon as the producers move on.
    fn mends_for(&self, class: &Class) -> Vec<usize> {
        if class.like.pinned || self.works_today(class, class.start) {
            return Vec::new();
        }
        let working = |stops: std::ops::Range<usize>| {
            stops.filter(|&it| self.live[it] && self.works_today(class, it)).collect::<Vec<_>>()
        };
        let later = working(class.start + 1..self.stops());
        if later.is_empty() && class.like.reach > 0 { working(0..class.start) } else { later }
    }

    pub fn mends_anyone(&self) -> bool {
        self.classes.iter().any(|class| !class.mends.is_empty())
    }

    /// Whether the producers behind can always join the one ahead, which every consumer reads already. Then nothing but
    /// deploys is lost by having them do so first.
    pub fn producers_can_gather(&self) -> bool {
        let all_work = self.classes.iter().all(|class| !class.mends.is_empty() || self.works_today(class, class.start));
        self.producers.len() <= 1 || all_work && self.producers.last().is_some_and(|&(stop, _)| self.live[stop])
    }
}
