//! One way to migrate, and the words for it.

use skew_model::{Action, Field, Version, text, text::code};

use super::Renames;
use crate::{Engine, rollout::Outlook};

/// Versions to put in place of the newest, with the review that results and its plan.
pub(crate) struct Route {
    pub versions: Vec<Version>,
    pub moved: Renames,
    /// The old fields stay, because some service can't do without them.
    pub stops_at_expand: bool,
    pub engine: Engine,
    pub outlook: Outlook,
}

impl Route {
    /// Each route costs a whole assessment, so none is tried after one that has no drawback.
    pub fn best(routes: impl Iterator<Item = Route>) -> Option<Route> {
        let drawbacks = |it: &Route| [!it.outlook.feasible, it.stops_at_expand, it.relaxes_mode()];
        let mut best: Option<Route> = None;
        for route in routes {
            if drawbacks(&route) == [false; 3] {
                return Some(route);
            }
            best = best.into_iter().chain([route]).min_by_key(drawbacks);
        }
        best
    }

    pub fn relaxes_mode(&self) -> bool {
        self.outlook.moves.iter().any(|it| it.action == Action::SetMode)
    }

    pub fn summary(&self, original: &Engine, old: usize, new: usize) -> String {
        let added: Vec<&String> =
            self.engine.live().filter(|&it| it >= new).map(|it| &self.engine.labels[it]).collect();
        let (expand, contract, proposed) = (added[0], added[added.len() - 1], &original.labels[new]);
        let listed = |paths: Vec<&String>, otherwise: &str| {
            if paths.is_empty() { otherwise.into() } else { text::list(paths.into_iter().map(code)) }
        };
        let was = listed(self.moved.iter().map(|it| &it.0).collect(), "the old fields");
        let now = listed(self.moved.iter().map(|it| &it.1).collect(), "the new fields");
        let finishing = if contract == proposed { format!("a rewritten {contract}") } else { contract.clone() };
        let too_long = format!("Going from {} to {proposed} in one step isn't safe.", original.labels[old]);
        let mut summary = match (self.stops_at_expand, added.len(), self.moved.is_empty()) {
            (true, ..) => format!(
                "{too_long} Ship {expand} instead, which adds {now} beside {was}. Keep writing both for as long as some \
                 service can't be upgraded."
            ),
            (_, 1, _) => format!("{} Then {contract} can be rolled out in one step.", self.edit(original, new)),
            (_, _, true) => {
                format!("{too_long} Do it in two: {expand} works with both, and {finishing} then finishes the change.")
            }
            _ => format!(
                "{too_long} Do it in two: {expand} adds {now} beside {was}, and {finishing} then removes {was}."
            ),
        };
        if self.versions[0].deleted {
            summary +=
                &format!(" As {proposed} is already in use, it stays in the history unchanged, marked as deleted.");
        }
        if self.relaxes_mode() {
            let (mode, release) = (self.engine.review.mode, self.engine.release_verb());
            summary +=
                &format!(" {mode} rejects this too, so relax the mode while you {release} it, or use a new topic.");
        }
        summary
    }

    /// What a route of one version does to the proposed one.
    fn edit(&self, original: &Engine, proposed: usize) -> String {
        let has_default = |field: &Field| field.trait_value(Field::DEFAULT).is_some();
        let gained =
            |it: &&Field| has_default(it) && original.field_at(proposed, &it.path).is_some_and(|was| !has_default(was));
        let outline = self.engine.newest().map_or(&[][..], |newest| self.engine.outline(newest));
        match text::list(outline.iter().filter(gained).map(|it| code(&it.path))) {
            fields if fields.is_empty() => format!("Edit {} as shown.", original.labels[proposed]),
            fields => format!("Give {fields} a default."),
        }
    }
}
