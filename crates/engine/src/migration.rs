//! Expand and contract: the way through a change that can't be rolled out in one step.

use std::collections::BTreeMap;

use skew_model::{Action, Migration, MigrationDraft, Order, ReasonKind, Review, Version, text, text::code};

use crate::{Engine, lineage::lies_within, rollout::Outlook, services::Fleet};

type Renames = Vec<(String, String)>;

/// Versions to put in place of the newest, with the review that results and its plan.
struct Route {
    versions: Vec<Version>,
    moved: Renames,
    /// The old fields stay, because some service can't do without them.
    stops_at_expand: bool,
    engine: Engine,
    outlook: Outlook,
}

impl Engine {
    /// A way to make the newest change if no deploy order works for it, or if no plan does. Its versions, once inserted,
    /// always have a plan.
    pub fn migration(&self) -> Option<Migration> {
        let new = self.newest()?;
        let old = self.previous(new)?;
        let fleet = Fleet::new(self).ok()?;
        let (outlook, has_order) = (fleet.assessed_outlook(), self.order(old, new) != Order::None);
        let is_deployed = fleet.members.iter().any(|it| it.runs == new);
        if (outlook.feasible || outlook.search_gave_up) && (has_order || is_deployed) {
            return None;
        }
        let mut migration = Migration {
            summary: String::new(),
            replaces: new,
            versions: Vec::new(),
            steps: Vec::new(),
            new_topic: Vec::new(),
        };
        if self.assessment().reasons.iter().any(|it| it.kind == ReasonKind::KeyChanges) {
            let summary = "A key's schema can't be changed in place. Use a new topic.".into();
            return Some(Migration { summary, new_topic: self.new_topic(old, new), ..migration });
        }
        let is_out = is_deployed || fleet.registered >= new;
        let routes: Vec<Route> =
            self.drafts(old, new).into_iter().flat_map(|it| self.routes(new, is_out, it)).collect();
        let best = routes.iter().min_by_key(|it| (!it.outlook.feasible, it.stops_at_expand, it.relaxes_mode()));
        match best {
            Some(route) if route.outlook.feasible => {
                migration.summary = route.summary(self, old, new);
                migration.versions.clone_from(&route.versions);
                migration.steps = route.steps(self.name_if_registered(&fleet, new));
            }
            _ if has_order => return None,
            blocked => {
                let why =
                    blocked.and_then(|it| it.outlook.blockers.first()).map(|it| format!(" {it}")).unwrap_or_default();
                migration.summary =
                    format!("Skew couldn't generate an in-place migration.{why} Use a new topic instead.");
            }
        }
        if best.is_none_or(|route| !route.outlook.feasible || route.relaxes_mode()) {
            migration.new_topic = self.new_topic(old, new);
        }
        Some(migration)
    }

    fn name_if_registered(&self, fleet: &Fleet, version: usize) -> Option<&str> {
        (self.has_registry() && fleet.registered >= version).then(|| self.labels[version].as_str())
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
        let is_settled =
            |path: &String| declared.contains(path) || known.iter().any(|it| it.0 == *path || it.1 == *path);
        let only_in = |version, other| {
            let outline = self.outline(version);
            let mut by_parent: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
            for field in
                outline.iter().filter(|it| it.is_field && !is_settled(&it.path) && !self.has_path(other, &it.path))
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
            name: Some(self.free_name(new, "expand")),
            renamed: denied.chain(moved.iter().map(|(from, to)| (from.clone(), Some(to.clone())))).collect(),
            ..self.edited(new, expand)
        };
        // A field with a successor keeps its old meaning to the end.
        let is_moved = |path: &&String| moved.iter().any(|(from, to)| lies_within(path, from) || lies_within(path, to));
        let contract = Version {
            name: Some(if is_out { self.free_name(new, "contract") } else { self.names[new].clone() }),
            meaning_changed: proposed.meaning_changed.iter().filter(|it| !is_moved(it)).cloned().collect(),
            reviewed: proposed.reviewed.clone(),
            ..self.edited(new, contract)
        };
        let withdrawn = is_out.then_some(Version { deleted: true, ..proposed });
        let route = |steps: Vec<Version>| self.route(new, withdrawn.iter().cloned().chain(steps).collect(), &moved);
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
        Some(Route { versions, moved: moved.clone(), stops_at_expand: added.len() == 1, engine, outlook })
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

impl Route {
    fn relaxes_mode(&self) -> bool {
        self.outlook.moves.iter().any(|it| it.action == Action::SetMode)
    }

    fn summary(&self, original: &Engine, old: usize, new: usize) -> String {
        let added: Vec<&String> =
            self.engine.live().filter(|&it| it >= new).map(|it| &self.engine.labels[it]).collect();
        let (expand, contract, proposed) = (added[0], added[added.len() - 1], &original.labels[new]);
        let listed = |paths: Vec<&String>, otherwise: &str| {
            if paths.is_empty() { otherwise.into() } else { text::list(paths.into_iter().map(code)) }
        };
        let was = listed(self.moved.iter().map(|it| &it.0).collect(), "the old fields");
        let now = listed(self.moved.iter().map(|it| &it.1).collect(), "the new fields");
        let mut summary = format!("Going from {} to {proposed} in one step isn't safe. ", original.labels[old]);
        summary += &match (self.stops_at_expand, self.moved.is_empty()) {
            (true, _) => format!(
                "Ship {expand} instead, which adds {now} beside {was}. Keep writing both for as long as some service \
                 can't be upgraded."
            ),
            (false, true) => {
                format!("Do it in two: {expand} works with both, and {contract} then finishes the change.")
            }
            (false, false) => {
                format!("Do it in two: {expand} adds {now} beside {was}, and {contract} then removes {was}.")
            }
        };
        if self.versions[0].deleted {
            summary +=
                &format!(" As {proposed} is already in use, it stays in the history unchanged, marked as deleted.");
        }
        if self.relaxes_mode() {
            let mode = self.engine.review.mode;
            summary +=
                &format!(" {mode} rejects this too, so relax the mode while you register it, or use a new topic.");
        }
        summary
    }

    /// The plan that the review has once the versions are inserted.
    fn steps(&self, to_withdraw: Option<&str>) -> Vec<String> {
        let withdrawal = to_withdraw.map(|name| format!("Soft-delete {name} in the registry."));
        withdrawal.into_iter().chain(self.engine.simulate(&self.outlook.moves).into_iter().map(|it| it.text)).collect()
    }
}
