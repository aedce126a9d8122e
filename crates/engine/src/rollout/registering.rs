//! A plan's registry steps: each new version is registered just before it is first deployed.

use skew_model::{Action, Admission, Mode, Move, text};

use super::schedule::bare;
use crate::{
    registration::Registration,
    services::{Fleet, Log},
};

impl Fleet<'_> {
    /// The live versions after the last that has ever been written.
    fn unregistered(&self) -> Vec<&Registration> {
        if !self.engine.has_registry() {
            return Vec::new();
        }
        let today = Log::today(self);
        let written = (0..self.engine.len()).rfind(|&version| today.ever_written(version));
        let known = written.or(self.engine.previous(self.newest)).unwrap_or(self.newest);
        let registrations = self.engine.registrations(self.engine.review.registry);
        registrations.iter().filter(|it| it.to > known && it.repeats.is_none()).collect()
    }

    /// Versions whose text no mode lets in.
    pub(super) fn unregistrable(&self) -> Vec<String> {
        let registry = self.engine.review.registry;
        let refused =
            |it: &&Registration| matches!(self.engine.admission(it.to, registry), Some(Admission::Refused(_)));
        let blocker = |it: &Registration| {
            format!(
                "{} refuses the text of {} in every mode. Mend its warnings first.",
                registry.label(),
                self.name(it.to)
            )
        };
        self.unregistered().into_iter().filter(refused).map(blocker).collect()
    }

    pub(super) fn with_registrations(&self, moves: Vec<Move>) -> Vec<Move> {
        let mut waiting = self.unregistered().into_iter().peekable();
        let mut all = Vec::new();
        for next in moves.into_iter().map(Some).chain([None]) {
            let needed = match &next {
                Some(next) => next.version.as_deref().and_then(|name| self.engine.review.index_of(name)),
                None => Some(self.newest),
            };
            while let Some(registration) = waiting.next_if(|it| Some(it.to) <= needed) {
                all.extend(self.register(registration));
            }
            all.extend(next);
        }
        all
    }

    fn register(&self, registration: &Registration) -> Vec<Move> {
        let chosen = self.engine.review.mode;
        let register = Move { version: Some(self.name(registration.to).into()), ..bare(Action::Register) };
        if registration.accepted(self.engine, chosen) != Some(false) {
            return vec![register];
        }
        let accepting = Mode::SEVEN.into_iter().filter(|&mode| registration.accepted(self.engine, mode) == Some(true));
        let kept = |mode: Mode| Mode::SEVEN.into_iter().filter(|&it| chosen.covers(it) && mode.covers(it)).count();
        let closest = accepting
            .max_by_key(|&mode| (kept(mode), mode != Mode::None, mode.is_transitive() == chosen.is_transitive()));
        let set = |mode| Move { mode: Some(mode), ..bare(Action::SetMode) };
        vec![set(closest.unwrap_or(Mode::None)), register, set(chosen)]
    }
}

/// The sentence for a change from the review's `chosen` mode to `mode`, or back.
pub(super) fn set_mode_text(chosen: Mode, mode: Mode) -> String {
    if mode == chosen {
        return format!("Set the mode back to {chosen}.");
    }
    let given_up = [
        (chosen == Mode::Disabled, "the ban on new versions"),
        (chosen.checks_backward() && !mode.checks_backward(), "the check that new readers can read old data"),
        (chosen.checks_forward() && !mode.checks_forward(), "the check that old readers can read new data"),
        (
            chosen.is_transitive() && !mode.is_transitive() && mode != Mode::None,
            "the checks against all but the last version",
        ),
    ];
    let given_up = text::list(given_up.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| what));
    format!("Set the mode to {mode}, as {chosen} refuses the next version. That gives up {given_up}.")
}
