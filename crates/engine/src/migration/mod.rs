//! Expand and contract: the way through a change that can't be rolled out in one step.

mod inserted;
mod route;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skew_model::{Migration, MigrationDraft, Order, ReasonKind, Review, Status, Step, Version};

use self::{
    inserted::{CONTRACT, EXPAND},
    route::Route,
};
use crate::{Engine, lineage::lies_within, services::Fleet};

type Renames = Vec<(String, String)>;

/// A migration, with what lies behind its sentences.
pub(crate) struct Offer {
    pub migration: Migration,
    /// The review with its versions inserted, if it has any.
    pub inserted: Option<Engine>,
    /// That review's plan. `migration.steps` ends with these.
    pub steps: Vec<Step>,
}

impl Engine {
    /// A way to make the newest change if no plan works for it. Its versions, once inserted, always have a plan.
    pub fn migration(&self) -> Option<Migration> {
        self.migration_offer().map(|offer| offer.migration.clone())
    }

    pub(crate) fn migration_offer(&self) -> Option<&Offer> {
        self.migration.get_or_init(|| self.find_migration().map(Box::new)).as_deref()
    }

    fn find_migration(&self) -> Option<Offer> {
        let new = self.newest()?;
        let old = self.previous(new)?;
        let assessment = Some(self.assessment()).filter(|it| it.status > Status::Ordered)?;
        let fleet = Fleet::new(self).ok()?;
        let (outlook, has_order) = (fleet.assessed_outlook(), self.order(old, new) != Order::None);
        let is_deployed = fleet.members.iter().any(|it| it.runs == new);
        if outlook.feasible || outlook.search_gave_up && (has_order || is_deployed) {
            return None;
        }
        let through_new_topic = |summary| {
            let (versions, steps, new_topic) = (Vec::new(), Vec::new(), self.new_topic(old, new));
            let migration = Migration { summary, replaces: new, versions, steps, new_topic };
            Offer { migration, inserted: None, steps: Vec::new() }
        };
        if assessment.reasons.iter().any(|it| it.kind == ReasonKind::KeyChanges) {
            return Some(through_new_topic("A key's schema can't be changed in place. Use a new topic.".into()));
        }
        let is_out = is_deployed || fleet.registered >= new;
        let routes = self.drafts(old, new).into_iter().flat_map(|it| self.routes(new, is_out, it));
        match Route::best(routes) {
            Some(route) if route.outlook.feasible => {
                let steps = route.engine.simulate(&route.outlook.moves);
                let withdrawal = (self.has_registry() && fleet.registered >= new)
                    .then(|| format!("Soft-delete {} in the registry.", self.labels[new]));
                let migration = Migration {
                    summary: route.summary(self, old, new),
                    replaces: new,
                    new_topic: if route.relaxes_mode() { self.new_topic(old, new) } else { Vec::new() },
                    steps: withdrawal.into_iter().chain(steps.iter().map(|it| it.text.clone())).collect(),
                    versions: route.versions,
                };
                Some(Offer { migration, inserted: Some(route.engine), steps })
            }
            _ if has_order => None,
            blocked => {
                // A blocker opens with the obstacle, and then gives the detail.
                let is_told =
                    |it: &String| outlook.blockers.iter().any(|told| told.split(". ").next() == it.split(". ").next());
                let why = match blocked.as_ref().and_then(|it| it.outlook.blockers.first()) {
                    Some(blocker) if is_told(blocker) => ", because the same obstacle would block it.".into(),
                    Some(blocker) => format!(". {blocker}"),
                    None => ".".into(),
                };
                Some(through_new_topic(format!(
                    "Skew couldn't generate an in-place migration{why} Use a new topic instead."
                )))
            }
        }
    }

    /// The review with every version's name written out, so that inserting a version renames none.
    pub(crate) fn review_with_names(&self) -> Review {
        let mut review = self.review.clone();
        review.versions.iter_mut().zip(&self.names).for_each(|(version, name)| version.name = Some(name.clone()));
        review
    }

    /// The format's drafts, first with a successor for each field whose meaning changed.
    fn drafts(&self, old: usize, new: usize) -> Vec<MigrationDraft> {
        let mut renames = self.renames(old, new);
        renames.extend(self.replacements(old, new, &renames));
        let kept_their_names = self.review.versions[new].meaning_changed.iter().filter(|path| {
            self.has_path(old, path) && self.has_path(new, path) && renames.iter().all(|(_, to)| to != *path)
        });
        let with_meanings =
            renames.iter().cloned().chain(kept_their_names.map(|it| (it.clone(), it.clone()))).collect();
        let mut attempts: Vec<Renames> = vec![with_meanings, renames];
        attempts.dedup();
        let ask = |renames: &Renames| self.with_pair(new, old, |pair| self.format.migrations(pair, renames));
        attempts.iter().filter_map(ask).flatten().filter(|it| it.moved.iter().all(|(from, to)| from != to)).collect()
    }

    /// Where a record loses one field and gains one, the new one takes over, whatever its type. Writing both for a while
    /// does no harm if that guess is wrong.
    fn replacements(&self, old: usize, new: usize, known: &Renames) -> Renames {
        let declared = self.declared_between(old, new);
        let settled = FxHashSet::from_iter(declared.iter().chain(known.iter().flat_map(|(from, to)| [from, to])));
        // The outline answers at once for nearly every path, where the format may have to search.
        let has =
            |version, path| self.field_at(version, path).is_some_and(|it| it.is_field) || self.has_path(version, path);
        let only_in = |version, other| {
            let outline = self.outline(version);
            let mut by_parent: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
            for field in outline.iter().filter(|it| it.is_field && !settled.contains(&it.path) && !has(other, &it.path))
            {
                by_parent.entry(field.parent.map_or("", |it| &outline[it].path)).or_default().push(&field.path);
            }
            by_parent
        };
        let gained = only_in(new, old);
        let replaced = |(parent, lost): (&str, Vec<&String>)| match (&lost[..], &gained.get(parent)?[..]) {
            (&[from], &[to]) => Some((from.clone(), to.clone())),
            _ => None,
        };
        only_in(old, new).into_iter().filter_map(replaced).collect()
    }

    /// The whole migration and, if that has no plan, its first half. A version that `is_out` stays in the history as it
    /// is, soft-deleted.
    fn routes(
        &self,
        new: usize,
        is_out: bool,
        MigrationDraft { expand, contract, moved, .. }: MigrationDraft,
    ) -> Vec<Route> {
        let proposed = Version { name: Some(self.names[new].clone()), ..self.review.versions[new].clone() };
        let denied = proposed.renamed.clone().into_iter().filter(|(_, to)| to.is_none());
        let expand = Version {
            name: Some(self.free_name(new, EXPAND)),
            renamed: denied.chain(moved.iter().map(|(from, to)| (from.clone(), Some(to.clone())))).collect(),
            ..self.edited(new, expand)
        };
        // A field with a successor keeps its old meaning to the end.
        let is_moved = |path: &&String| moved.iter().any(|(from, to)| lies_within(path, from) || lies_within(path, to));
        let contract = Version {
            name: Some(if is_out { self.free_name(new, CONTRACT) } else { self.names[new].clone() }),
            meaning_changed: proposed.meaning_changed.iter().filter(|it| !is_moved(it)).cloned().collect(),
            reviewed: proposed.reviewed.clone(),
            ..self.edited(new, contract)
        };
        let withdrawn = is_out.then_some(Version { deleted: true, ..proposed });
        let route = |steps: Vec<Version>| self.route(new, withdrawn.iter().cloned().chain(steps).collect(), &moved);
        if (&expand.text, &expand.files) == (&contract.text, &contract.files) {
            let name = if is_out { Some(self.free_name(new, "revised")) } else { contract.name };
            return Vec::from_iter(route(vec![Version { name, renamed: expand.renamed, ..contract }]));
        }
        let Some(whole) = route(vec![expand.clone(), contract]) else { return Vec::new() };
        let half = (!whole.outlook.feasible && !moved.is_empty()).then(|| route(vec![expand])).flatten();
        [whole].into_iter().chain(half).collect()
    }

    /// `None` unless the versions parse, have an order for each step, and write each moved field under both names.
    fn route(&self, replaces: usize, versions: Vec<Version>, moved: &Renames) -> Option<Route> {
        let mut review = self.review_with_names();
        review.versions.splice(replaces..=replaces, versions.iter().cloned());
        let engine = self.variant(review);
        let added: Vec<usize> = engine.live().filter(|&it| it >= replaces).collect();
        let has_order = |&to: &usize| {
            engine.previous(to).is_some_and(|from| !matches!(engine.order(from, to), Order::None | Order::Unknown))
        };
        let expand = *added.first()?;
        let writes_both = moved.iter().all(|(from, to)| engine.has_path(expand, from) && engine.has_path(expand, to));
        if !writes_both || !added.iter().all(has_order) {
            return None;
        }
        let outlook = Fleet::new(&engine).ok()?.assessed_outlook();
        Some(Route {
            versions,
            moved: moved.clone(),
            stops_at_expand: added.len() == 1 && !moved.is_empty(),
            engine,
            outlook,
        })
    }

    fn free_name(&self, version: usize, suffix: &str) -> String {
        let mut names = (0..).map(|attempt| format!("{}-{suffix}{}", self.names[version], "+".repeat(attempt)));
        names.find(|name| !self.names.contains(name)).unwrap_or_default()
    }

    /// The texts of `version`, with some files replaced.
    fn edited(&self, version: usize, texts: BTreeMap<u32, String>) -> Version {
        let Version { text, files, .. } = self.review.versions[version].clone();
        let mut edited = Version { text, files, ..Version::default() };
        for (file, text) in texts {
            match self.parsed[version].source.file_name(file) {
                Some(name) => drop(edited.files.insert(name.into(), text)),
                None => edited.text = text,
            }
        }
        edited
    }

    fn new_topic(&self, old: usize, new: usize) -> Vec<String> {
        let (old, new) = (&self.labels[old], &self.labels[new]);
        vec![
            format!("Create a new topic, with {new} as the first version of its own subject."),
            format!(
                "Have every producer write each event twice: as {old} to the old topic, and as {new} to the new one."
            ),
            "Wait until the new topic holds as much history as any consumer replays, or backfill it.".into(),
            "Move the consumers to the new topic, one at a time. Each may see some events twice.".into(),
            "When nobody reads the old topic, stop writing to it.".into(),
        ]
    }
}
