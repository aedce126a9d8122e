//! A key's schema can't change safely: Kafka partitions, compacts and joins by a key's bytes.

use skew_model::{
    Payload, ReasonKind, Status,
    text::{clip, code},
};

use super::{Ground, Proposal};

impl Proposal<'_> {
    pub(super) fn key_change(&self) -> Option<Ground> {
        let engine = self.engine;
        let (is_new, cause) = match engine.has_registry() {
            true => (
                !engine.same(self.new, self.old, engine.review.registry),
                "Each key starts with the id of its schema, so a new version changes every key's bytes.",
            ),
            false => (!self.changes.is_empty(), "A key with other fields has other bytes."),
        };
        if !engine.review.is_key() || self.old == self.new || !is_new {
            return None;
        }
        let message = format!(
            "{} The same key may then go to another partition, won't replace its old record in a compacted topic, and \
             won't match in a join.",
            self.bytes_before_and_after().as_deref().unwrap_or(cause)
        );
        let advice = format!("Don't change a key's schema in place: write {} to a new topic.", self.new_name());
        Some(Ground::new(ReasonKind::KeyChanges, Status::Unsafe, message, advice))
    }

    /// One key as each version encodes it.
    fn bytes_before_and_after(&self) -> Option<String> {
        let engine = self.engine;
        let example = engine.with_pair(self.new, self.old, |pair| engine.format.example(pair, None))??;
        let upgraded = example.read?.to_string();
        let written = engine.format.write(engine.side(self.new)?, engine.settings(), Payload::Json(&upgraded)).ok()?;
        let shown = |text: &str| code(clip(text, 120));
        let (before, after) = (example.hex?, hex::encode(written.bytes));
        let (key, old, new) = (shown(&example.written.to_string()), self.old_name(), self.new_name());
        Some(match before == after {
            true => {
                format!("The key {key} is {} in both versions, but the schema id before it changes.", shown(&before))
            }
            false => format!("The key {key} is {} with {old}, and {} with {new}.", shown(&before), shown(&after)),
        })
    }
}
