//! Expand and contract: the way through a change for which no deploy order works.

use std::collections::BTreeMap;

use skew_model::{Migration, MigrationDraft, Order, Review, Version, text};

use crate::{Engine, services::reach};

/// A candidate that parses and has an order for both of its steps.
struct Route {
    engine: Engine,
    moved: Vec<(String, String)>,
    refused: bool,
    has_plan: bool,
}

impl Engine {
    /// `None` if some order works for the newest version, or if that is not known.
    pub fn migration(&self) -> Option<Migration> {
        let new = self.newest()?;
        let old = self.previous(new).filter(|&old| self.order(old, new) == Order::None)?;
        let renames = self.renames(old, new);
        let candidates = self.with_pair(new, old, |pair| self.format.migrations(pair, &renames))?;
        let routes = candidates.into_iter().filter_map(|candidate| self.route(old, new, candidate));
        let (old_name, new_name) = (&self.names[old], &self.names[new]);
        let Some(route) = routes.min_by_key(|route| (!route.has_plan, route.refused)) else {
            return Some(Migration {
                summary: format!(
                    "No version can stand between {old_name} and {new_name}, so this change needs a new topic."
                ),
                replaces: new,
                versions: Vec::new(),
                steps: Vec::new(),
                new_topic: self.new_topic(old, new),
            });
        };
        let mut summary =
            format!("No order takes {old_name} to {new_name} in one step. Two steps do: expand, then contract.");
        if route.refused {
            summary += &format!(
                " {} forbids even those: relax the mode while you register them, or use a new topic.",
                self.review.mode
            );
        }
        if !route.has_plan {
            summary += " Not every listed service can follow yet: insert the versions to see what blocks the plan.";
        }
        Some(Migration {
            summary,
            replaces: new,
            versions: route.engine.review.versions[new..new + 2].to_vec(),
            steps: route.steps(old, new),
            new_topic: if route.refused { self.new_topic(old, new) } else { Vec::new() },
        })
    }

    fn route(
        &self,
        old: usize,
        new: usize,
        MigrationDraft { expand, contract, moved, .. }: MigrationDraft,
    ) -> Option<Route> {
        let proposed = &self.review.versions[new];
        let mut names = (1..).map(|attempt| format!("{}-expand{}", self.names[new], "+".repeat(attempt - 1)));
        let denied = proposed.renamed.clone().into_iter().filter(|(_, to)| to.is_none());
        let expand = Version {
            name: names.find(|name| !self.names.contains(name)),
            renamed: denied.chain(moved.iter().map(|(from, to)| (from.clone(), Some(to.clone())))).collect(),
            ..self.edited(new, expand)
        };
        let Version { text, files, .. } = self.edited(new, contract);
        let contract = Version {
            name: Some(self.names[new].clone()),
            text,
            files,
            renamed: Default::default(),
            ..proposed.clone()
        };
        let mut review: Review = self.review.clone();
        // Names that came from a position must not shift.
        review.versions.iter_mut().zip(&self.names).for_each(|(version, name)| version.name = Some(name.clone()));
        review.versions.splice(new..=new, [expand, contract]);
        let engine = self.variant(review);
        let steps = [(old, new), (new, new + 1)];
        let has_order = steps.iter().all(|&(from, to)| !matches!(engine.order(from, to), Order::None | Order::Unknown));
        let writes_both = moved.iter().all(|(from, to)| engine.has_path(new, from) && engine.has_path(new, to));
        let refuses = |&(_, to): &(usize, usize)| {
            engine.registration_of(to).and_then(|it| it.accepted(&engine, self.review.mode)) == Some(false)
        };
        let refused = self.has_registry() && steps.iter().any(refuses);
        (has_order && writes_both).then(|| Route { has_plan: engine.plan().feasible, engine, moved, refused })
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
        let (old, new) = (&self.names[old], &self.names[new]);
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
    fn steps(&self, old: usize, expand: usize) -> Vec<String> {
        let engine = &self.engine;
        let [old_name, expand_name, contract_name] = [old, expand, expand + 1].map(|index| &engine.names[index]);
        let listed = |paths: Vec<&String>, otherwise: &str| {
            if paths.is_empty() { otherwise.into() } else { text::list(paths.into_iter().map(text::code)) }
        };
        let was = listed(self.moved.iter().map(|it| &it.0).collect(), "the old fields");
        let now = listed(self.moved.iter().map(|it| &it.1).collect(), "the new fields");
        let order = |from, to| engine.order(from, to).label();
        let reach = engine.review.services.iter().filter_map(|service| reach(&engine.review, service)).max();
        let how_long = reach.map(|days| format!(": {} at most", text::count(days, "day"))).unwrap_or_default();
        vec![
            format!("Expand: {expand_name} adds {now} beside {was} ({}).", order(old, expand)),
            format!("Deploy the producers on {expand_name}, and have them fill in both."),
            format!("Wait until no consumer can still read {old_name} data{how_long}."),
            format!("Move each consumer to {now}."),
            format!("Contract: {contract_name} removes {was} ({}).", order(expand, expand + 1)),
        ]
    }
}
