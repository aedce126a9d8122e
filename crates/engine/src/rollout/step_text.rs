//! Each step of a plan as an instruction.

use std::collections::BTreeSet;

use skew_model::{Action, Mode, text};

use super::simulation::Scene;
use crate::services::Fleet;

impl Fleet<'_> {
    pub(super) fn step_text(&self, scene: &Scene, later: &[Scene]) -> String {
        match scene.what.action {
            Action::SetMode => set_mode_text(self.engine.review.mode, scene.what.mode.unwrap_or_default()),
            Action::Register => self.register_text(scene),
            Action::Deploy => self.deploy_text(scene),
            Action::Wait | Action::Drain => self.wait_text(scene, later),
        }
    }

    /// Each program once.
    fn mentions(&self, members: impl IntoIterator<Item = usize>) -> String {
        text::list(members.into_iter().map(|it| self.members[it].mention()).collect::<BTreeSet<_>>())
    }

    fn code_changes(&self, scene: &Scene) -> String {
        let change = |&it: &usize| self.code_change(&self.members[it], scene.before.running[it], scene.version);
        scene.moved.iter().filter_map(change).collect::<BTreeSet<_>>().iter().map(|it| format!(", {it}")).collect()
    }

    fn register_text(&self, scene: &Scene) -> String {
        let (verb, version) =
            (if self.engine.has_registry() { "Register" } else { "Publish" }, self.name(scene.version));
        if scene.moved.is_empty() {
            return format!("{verb} {version}.");
        }
        let followers = self.mentions(scene.moved.iter().copied());
        format!("{verb} {version}. That also moves {followers} to it{}.", self.code_changes(scene))
    }

    fn deploy_text(&self, scene: &Scene) -> String {
        let (who, version) = (self.mentions(scene.moved.iter().copied()), self.name(scene.version));
        let goes_back =
            scene.moved.iter().any(|&it| scene.before.running[it] > scene.version) && scene.version != self.newest;
        let action =
            if goes_back { format!("Roll {who} back to {version}") } else { format!("Upgrade {who} to {version}") };
        let is_fixed = |&it: &usize| self.is_broken(it, &scene.before) && !self.is_broken(it, &scene.after);
        let why = if scene.moved.iter().any(is_fixed) { " It is broken until then." } else { "" };
        format!("{action}{}.{why}", self.code_changes(scene))
    }

    /// Names who is waited for: those whom the wait fixes, and those whose next move it makes safe.
    fn wait_text(&self, scene: &Scene, later: &[Scene]) -> String {
        let until_next_wait = later.iter().take_while(|it| !matches!(it.what.action, Action::Wait | Action::Drain));
        let moving = until_next_wait.flat_map(|it| it.moved.iter().map(|&member| (member, it.version)));
        let staying = self.consumers().map(|(member, _)| (member, scene.before.running[member]));
        let freed = |(member, version)| {
            let old = self.unreadable(member, version, &scene.before)?;
            self.unreadable(member, version, &scene.after).is_none().then_some((member, old))
        };
        let (members, versions): (BTreeSet<usize>, BTreeSet<usize>) = moving.chain(staying).filter_map(freed).unzip();
        let (who, data) = (self.mentions(members.iter().copied()), self.engine.name_runs(&Vec::from_iter(versions)));
        let Some(days) = scene.what.days.map(|days| text::count(days, "day")) else {
            return match members.is_empty() {
                true => "Let the consumers finish reading the data that is in flight.".into(),
                false => format!("Let {who} finish reading the {data} data that is in flight."),
            };
        };
        if members.is_empty() {
            format!("Wait {days} for old data to age out.")
        } else if members.iter().any(|&it| self.members[it].replays_all) {
            format!(
                "Wait {days}, until the topic has deleted the {data} data that {who} could replay. {}",
                self.segment_note()
            )
        } else {
            format!("Wait {days}, until {data} data is too old for {who} to replay.")
        }
    }

    fn segment_note(&self) -> String {
        match self.engine.review.segment_days {
            0 => {
                "Kafka deletes whole segments, so data can outlive its retention: set `segment_days` to allow for that."
                    .into()
            }
            days => format!("That allows {} for Kafka to delete the last segment.", text::count(days, "day")),
        }
    }
}

/// The sentence for a change from the review's `chosen` mode to `mode`, or back.
fn set_mode_text(chosen: Mode, mode: Mode) -> String {
    if mode == chosen {
        return format!("Set the mode back to {chosen}.");
    }
    let given_up = [
        (chosen == Mode::Disabled, "the ban on new versions"),
        (chosen.checks_backward() && !mode.checks_backward(), "the check that new consumers can read old data"),
        (chosen.checks_forward() && !mode.checks_forward(), "the check that old consumers can read new data"),
        (
            chosen.is_transitive() && !mode.is_transitive() && mode != Mode::None,
            "the checks against versions before the previous one",
        ),
    ];
    let given_up = text::list(given_up.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| what));
    format!("Set the mode to {mode}, because {chosen} rejects the next version. This turns off {given_up}.")
}
