//! A plan's registry steps: each new version is registered just before it is first deployed.

use skew_model::{Action, Admission, Mode, Move};

use super::schedule::bare;
use crate::services::Fleet;

impl Fleet<'_> {
    /// The live versions that the registry has yet to get. Followers wait for each, even if it adds nothing there.
    fn unregistered(&self) -> impl Iterator<Item = usize> {
        let (engine, is_followed) = (self.engine, self.followers().next().is_some());
        let is_new =
            |version| engine.has_registry() && engine.registration_of(version).is_none_or(|it| it.repeats.is_none());
        engine.live().filter(move |&version| version > self.registered && (is_followed || is_new(version)))
    }

    /// Versions whose text no mode lets in.
    pub(super) fn unregistrable(&self) -> Vec<String> {
        let registry = self.engine.review.registry;
        let is_rejected = |&it: &usize| matches!(self.engine.admission(it, registry), Some(Admission::Refused(_)));
        let blocker = |version| {
            format!(
                "{} rejects the text of {} in every mode. Fix its warnings first.",
                registry.label(),
                self.name(version)
            )
        };
        self.unregistered().filter(is_rejected).map(blocker).collect()
    }

    /// Relaxing the mode is not worth it for a version that no service would move to.
    pub(super) fn needless_mode_change(&self, moves: &[Move]) -> Option<String> {
        let has = |action| moves.iter().any(|it| it.action == action);
        let (mode, newest) = (self.engine.review.mode, self.name(self.newest));
        (has(Action::SetMode) && !has(Action::Deploy) && self.followers().next().is_none())
            .then(|| format!("{mode} rejects this change, and no listed service can be upgraded to {newest}."))
    }

    pub(super) fn with_registrations(&self, moves: Vec<Move>) -> Vec<Move> {
        let mut waiting = self.unregistered().peekable();
        let mut all = Vec::new();
        for next in moves.into_iter().map(Some).chain([None]) {
            let needed = next.as_ref().map_or(Some(self.newest), |it| self.version_in(it));
            while let Some(version) = waiting.next_if(|&it| Some(it) <= needed) {
                all.extend(self.register(version));
            }
            all.extend(next.filter(|it| it.action != Action::Register));
        }
        all
    }

    pub(crate) fn version_in(&self, what: &Move) -> Option<usize> {
        self.engine.names.iter().rposition(|name| Some(name) == what.version.as_ref())
    }

    fn register(&self, version: usize) -> Vec<Move> {
        let chosen = self.engine.review.mode;
        let register = Move { version: Some(self.engine.names[version].clone()), ..bare(Action::Register) };
        if !self.engine.is_blocked(version, chosen) {
            return vec![register];
        }
        let accepting = Mode::SEVEN.into_iter().filter(|&mode| self.engine.accepts(version, mode) == Some(true));
        let kept = |mode: Mode| Mode::SEVEN.into_iter().filter(|&it| chosen.covers(it) && mode.covers(it)).count();
        let closest = accepting
            .max_by_key(|&mode| (kept(mode), mode != Mode::None, mode.is_transitive() == chosen.is_transitive()));
        let set = |mode| Move { mode: Some(mode), ..bare(Action::SetMode) };
        vec![set(closest.unwrap_or(Mode::None)), register, set(chosen)]
    }
}
