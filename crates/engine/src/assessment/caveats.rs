//! What a reader of the answer has to know about how it was reached.

use skew_model::{
    Encoding, FormatId, Policy, Registry, Wire,
    text::{self, code},
};

use super::Proposal;

const SAMPLES: &str = "These texts were read as sample events, not as schemas. The answer covers only what they show.";

impl Proposal<'_> {
    pub(super) fn caveats(&self) -> Vec<String> {
        let samples = self.engine.is_samples().then(|| SAMPLES.into());
        let others = [
            self.not_followed(),
            self.other_libraries(),
            self.rejected_history(),
            self.unreadable_deleted_data(),
            self.unparsed_history(),
        ];
        samples.into_iter().chain(self.unusual_settings()).chain(others.into_iter().flatten()).collect()
    }

    /// The settings that are not the default, and that matter for this format.
    fn unusual_settings(&self) -> Vec<String> {
        let (settings, format) = (self.engine.settings(), self.engine.format.id());
        let (has_registry, is_json) = (self.engine.has_registry(), format == FormatId::JsonSchema);
        let registry = format!("The registry is {}.", settings.registry.label());
        let unusual = [
            (has_registry && settings.registry != Registry::default(), registry.as_str()),
            (is_json && settings.policy == Policy::Lenient, "The policy is LENIENT, which accepts more than STRICT."),
            (has_registry && !settings.strict_parse, "The registry accepts schemas that only lenient parsers read."),
            (format == FormatId::Protobuf && settings.encoding == Encoding::Json, "Messages are sent as JSON."),
            (is_json && settings.undeclared_properties, "Producers may send properties that they don't declare."),
            (is_json && settings.enforce_format, "Consumers enforce the `format` keyword."),
        ];
        unusual.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence.into()).collect()
    }

    fn not_followed(&self) -> Option<String> {
        let followed = self.engine.settings().message.as_ref().map(code);
        let outside = self.changes.iter().filter(|it| it.change.not_followed).count();
        let changes = text::count(outside, "change");
        match (followed, outside) {
            (None, 0) => None,
            (Some(message), 0) => {
                Some(format!("This answer covers only {message}, and no change elsewhere in the file."))
            }
            (Some(message), _) => {
                Some(format!("This answer covers only {message}, so Skew didn't check {changes} outside it."))
            }
            (None, _) => Some(format!("Skew didn't check {changes} to types that no message uses.")),
        }
    }

    /// Earlier transitions that count towards `accepted` and the exit code, though not towards the status.
    fn rejected_history(&self) -> Option<String> {
        let rejected = Some(self.rejected_earlier()).filter(|it| !it.is_empty() && self.engine.proposal().is_none())?;
        let (mode, names, old) = (self.engine.review.mode, self.engine.name_runs(&rejected), self.old_name());
        if self.is_first_step(&rejected) {
            let release = self.engine.release_verb();
            return Some(format!(
                "{mode} rejects {names}, the first step of this migration. Relax the mode while you {release} it."
            ));
        }
        let retry = rejected.contains(&self.old).then(|| format!(" If this change replaces {old}, remove {old}."));
        Some(format!(
            "Earlier in the history, {mode} rejects {names}. That is not this change.{}",
            retry.unwrap_or_default()
        ))
    }

    /// The history's transitions skip a soft-deleted version, so nothing else would mention it.
    fn unreadable_deleted_data(&self) -> Option<String> {
        let engine = self.engine;
        let is_kept = |&it: &usize| engine.review.versions[it].deleted && engine.may_be_on_topic(it);
        let is_unreadable = |&writer: &usize| {
            [self.new, self.old].into_iter().all(|reader| engine.wire(reader, writer).is_some_and(Wire::breaks))
        };
        let versions: Vec<usize> = (0..self.new).filter(is_kept).filter(is_unreadable).collect();
        let (names, old, new) = (engine.name_runs(&versions), self.old_name(), self.new_name());
        (!versions.is_empty()).then(|| {
            format!("Neither {old} nor {new} can read messages written with the soft-deleted {names}. That is not this change.")
        })
    }

    fn unparsed_history(&self) -> Option<String> {
        let unparsed: Vec<usize> = (0..self.new).filter(|&it| !self.engine.parses(it)).collect();
        let names = self.engine.name_runs(&unparsed);
        (!unparsed.is_empty()).then(|| format!("Skew can't parse {names}, so that part of the history is not checked."))
    }
}
