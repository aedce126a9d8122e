//! Whether the chosen mode accepts the newest version.

use skew_model::{Admission, Finding, Mode, ReasonKind, Statement, Status, Tone, Wire, text::code};

use super::{Ground, Proposal};
use crate::{
    changes::is_proof,
    pair_report::Proof,
    problems,
    registration::{Effort, Judgement},
};

impl Proposal<'_> {
    /// The answer's line about the registry, and the ground for anything but a yes.
    pub(super) fn registry_answer(&self, can_roll_out: bool) -> (Option<Statement>, Option<Ground>) {
        let (engine, name, mode) = (self.engine, self.new_name(), self.engine.review.mode);
        let judgement = self.judgement();
        let (statement, ground) = match judgement.accepted {
            Some(true) => (Statement::new(Tone::Good, format!("Accepts {name} under {mode}.")), None),
            Some(false) => {
                let ground = self.rejection(judgement, can_roll_out);
                (Statement::new(Tone::Bad, format!("Rejects {name} under {mode}.")), Some(ground))
            }
            None => {
                let why = engine.no_answer_note(self.new, judgement).unwrap_or_default();
                let advice = format!("Try {name} against your registry, which may raise an error of its own.");
                let ground = Ground::new(ReasonKind::Unproven, Status::NeedsReview, why, advice);
                let statement = Statement::new(Tone::Warning, format!("Has no answer for {name} under {mode}."));
                let ground = self.unless_reviewed(ground, "registry", "The registry accepted it");
                (statement, ground.filter(|_| !engine.is_samples()))
            }
        };
        (engine.has_registry().then_some(statement), ground)
    }

    /// The versions before the newest that the mode rejects, of those that the registry is not known to hold.
    pub(super) fn rejected_earlier(&self) -> Vec<usize> {
        let (engine, proposal) = (self.engine, self.engine.proposal());
        let registrations = engine.registrations(engine.review.registry).iter();
        let earlier = registrations.filter(|it| it.to != self.new && Some(it.to) >= proposal);
        earlier.filter(|it| it.accepted(engine, engine.review.mode) == Some(false)).map(|it| it.to).collect()
    }

    /// The registry would never hold a rejected proposal, so a comparison with one proves nothing.
    pub(super) fn rejected_earlier_proposal(&self) -> Option<Ground> {
        self.engine.proposal()?;
        let rejected = Some(self.rejected_earlier()).filter(|it| !it.is_empty())?;
        let (mode, names, new) = (self.engine.review.mode, self.engine.name_runs(&rejected), self.new_name());
        let release = self.engine.release_verb();
        let message =
            format!("The answer for {new} assumes that {names} would be {release}ed first, which {mode} rejects.");
        let advice = match self.is_first_step(&rejected) {
            true => {
                format!("Relax the mode while you {release} {names}: {mode} rejects the first step of this migration.")
            }
            false => format!("Fix or remove {names}, which comes before {new} and which {mode} rejects."),
        };
        Some(Ground::new(ReasonKind::Unproven, Status::NeedsReview, message, advice))
    }

    /// Whether these versions are just the first half of the migration that the newest version finishes.
    pub(super) fn is_first_step(&self, versions: &[usize]) -> bool {
        matches!(*versions, [only] if self.engine.is_expand_step(only, self.new))
    }

    fn judgement(&self) -> Judgement {
        let engine = self.engine;
        if let Some(registration) = engine.registration_of(self.new) {
            return registration.judge(engine, engine.review.mode, Effort::Full);
        }
        let accepted = match engine.admission(self.new, engine.review.registry) {
            Some(Admission::Admitted) => Some(true),
            Some(Admission::Refused(_)) => Some(false),
            Some(Admission::Raises(_)) | None => None,
        };
        Judgement { accepted, ..Judgement::default() }
    }

    fn rejection(&self, judgement: Judgement, can_roll_out: bool) -> Ground {
        let (engine, name) = (self.engine, self.new_name());
        let (gatekeeper, release) = (engine.gatekeeper(), engine.release_verb());
        let rejected =
            |message: &str, advice: String| Ground::new(ReasonKind::Rejected, Status::Rejected, message, advice);
        if let Some(Admission::Refused(reasons)) = engine.admission(self.new, engine.review.registry) {
            let reason = reasons.iter().chain(&engine.parsed[self.new].problems).next();
            let advice = format!("Fix the text of {name}, which the registry rejects in every mode.");
            return rejected(&reason.map(problems::placed).unwrap_or_default(), advice);
        }
        let Some((reader, writer)) = judgement.refused_by else {
            return rejected(
                Mode::Disabled.meaning(),
                format!("Change the subject's mode before you {release} {name}."),
            );
        };
        let findings = engine.findings_with(reader, writer, Proof::Unwanted);
        let cause = findings.iter().find(|finding| finding.refuses);
        let key = cause.map(Into::into);
        let change = self.changes.iter().find(|it| key.as_ref().is_some_and(|key| it.change.findings.contains(key)));
        let what = match (change.map(|it| it.change.path.as_str()), cause.map(|it| it.path.as_str())) {
            (Some(path), _) if !engine.has_path(self.old, path) && engine.has_path(self.new, path) => {
                format!("the new field {}", code(path))
            }
            (Some(path), _) if !path.is_empty() => format!("the change to {}", code(path)),
            (None, Some(path)) if !path.is_empty() => code(path),
            _ => name.to_owned(),
        };
        let other = &engine.labels[reader.min(writer)];
        let proved = |it: &Finding| if it.guessed_from.is_some() && !is_proof(it) { Wire::Unknown } else { it.wire };
        let advice = match cause.map(proved).or(engine.wire(reader, writer)) {
            _ if can_roll_out && cause.is_some_and(|it| engine.is_migrated(self.new, &it.path)) => format!(
                "Relax the mode while you {release} {name}, or stay on {}: {} rejects the last step of this migration.",
                self.old_name(),
                engine.review.mode
            ),
            _ if change.is_none() && self.was_rejected_before(reader, writer) => {
                let (mode, old) = (engine.review.mode, self.old_name());
                format!(
                    "Choose another mode, or soft-delete old versions: {mode} already fails between {other} and {old}."
                )
            }
            _ if change.is_some_and(|it| it.change.not_followed) => {
                format!("Revise {what}: {gatekeeper} rejects it, even outside the message that Skew follows.")
            }
            Some(Wire::Safe | Wire::Lossy) if engine.wire(reader, writer).and_then(Wire::can_read) == Some(true) => {
                format!("Revise {what}: {gatekeeper} rejects it, although real messages would still be read.")
            }
            Some(wire) if wire.breaks() && reader == self.new => {
                format!("Fix {what}: the new schema can't read messages written with {other}.")
            }
            Some(wire) if wire.breaks() => format!("Fix {what}: consumers on {other} can't read the new messages."),
            _ => format!("Revise {what}: {gatekeeper} finds it incompatible with {other}."),
        };
        let mut ground = rejected(cause.map_or("", |it| &it.message), advice).shown_by(reader, writer);
        ground.reason.path = change.map(|it| it.change.path.clone());
        ground
    }

    /// Whether the registry's check fails just as well with the previous version in place of the newest.
    fn was_rejected_before(&self, reader: usize, writer: usize) -> bool {
        let [reader, writer] = [reader, writer].map(|it| if it == self.new { self.old } else { it });
        reader != writer && self.engine.passes(reader, writer, self.engine.review.registry) == Some(false)
    }
}
