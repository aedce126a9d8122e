//! The weakest mode that suits how the services are deployed.

mod demands;
pub(crate) mod loopholes;
mod names;

use skew_model::{Action, Advice, Answers, Mode, text};

use self::demands::Demand;
use crate::{Engine, services::Fleet};

impl Engine {
    /// `answers`, and those that the review keeps, count only if it lists no services.
    pub fn advice(&self, answers: Answers) -> Advice {
        let demands = self.demands(answers);
        let mode = weakest_meeting(&demands);
        Advice {
            mode,
            loopholes: self.loopholes(mode, &demands),
            reasons: demands.into_iter().map(|demand| demand.reason).collect(),
            names: names::of(mode, self.review.subject.as_deref().unwrap_or("SUBJECT")),
            caveat: [self.unprotected_by(mode), self.too_early_for(mode, "This mode")]
                .into_iter()
                .flatten()
                .reduce(|one, other| one + " " + &other),
        }
    }

    /// The mode and the reasons of [`Engine::advice`], which cost far less than its examples.
    pub(crate) fn advised_mode(&self) -> (Mode, Vec<String>) {
        let demands = self.demands(Answers::default());
        (weakest_meeting(&demands), demands.into_iter().map(|demand| demand.reason).collect())
    }

    /// A warning if switching to `mode` now would block the plan or, where there is none, the migration.
    pub(crate) fn too_early_for(&self, mode: Mode, called: &str) -> Option<String> {
        (mode != self.review.mode).then_some(())?;
        let engine = self.migration_offer().and_then(|it| it.inserted.as_ref()).unwrap_or(self);
        let fleet = Fleet::new(engine).ok()?;
        let moves = fleet.assessed_outlook().moves;
        let registered = moves.iter().filter(|it| it.action == Action::Register).filter_map(|it| fleet.version_in(it));
        let rejected: Vec<usize> = registered.filter(|&it| engine.is_blocked(it, mode)).collect();
        let history = match mode.is_transitive() {
            true => " It also rejects later versions until the older ones are out of use and soft-deleted.",
            false => "",
        };
        let names = engine.name_runs(&rejected);
        (!rejected.is_empty()).then(|| format!("{called} rejects {names}. Set it after the rollout.{history}"))
    }

    /// Names the listed consumers that the newest version breaks, if `mode` accepts it all the same.
    pub(crate) fn unprotected_by(&self, mode: Mode) -> Option<String> {
        let fleet = Fleet::new(self).ok()?;
        self.registration_of(fleet.newest)?.accepted(self, mode).filter(|&accepted| accepted)?;
        let broken = fleet.exposures_on_shipping().into_iter().filter(|it| it.wire.breaks() && !it.consumer.assumed);
        let (who, newest) = (text::list(broken.map(|it| it.consumer.mention())), fleet.name(fleet.newest));
        (!who.is_empty()).then(|| format!("{mode} doesn't protect {who} from this change: it accepts {newest}."))
    }
}

fn weakest_meeting(demands: &[Demand]) -> Mode {
    let enough = Mode::SEVEN.into_iter().filter(|mode| demands.iter().all(|demand| mode.covers(demand.mode)));
    enough.reduce(|weakest, next| if weakest.covers(next) { next } else { weakest }).unwrap_or(Mode::FullTransitive)
}
