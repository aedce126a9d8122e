//! What the schemas alone don't show: that a change breaks a listed consumer, or the bytes of a key.

use skew_model::{Change, ChangeClass, Finding, FindingKey, ReasonKind, text};

use crate::{Engine, lineage::lies_within, pair_report::Proof, services::Fleet};

/// Each costs an example message.
const MOST_EXPLAINED: usize = 100;

/// A break that makes the newest version unsafe, caused by a change that is not `breaking` for every reader.
pub(crate) struct ConsumerHarm {
    pub finding: Finding,
    /// Its position in the change list.
    change: usize,
    consumers: Vec<String>,
}

impl Engine {
    pub(crate) fn consumer_harms(&self) -> &[ConsumerHarm] {
        self.consumer_harms.get_or_init(|| self.find_consumer_harms().unwrap_or_default())
    }

    fn find_consumer_harms(&self) -> Option<Vec<ConsumerHarm>> {
        self.review.services.first()?;
        let assessment = self.assessment();
        let reasons = assessment.reasons.iter().filter(|it| it.kind == ReasonKind::ConsumerBreaks);
        let blamed: Vec<&String> = reasons.flat_map(|it| &it.services).collect();
        let (old, new) = assessment.from.zip(assessment.to).filter(|_| !blamed.is_empty())?;
        let (fleet, changes) = (Fleet::new(self).ok()?, self.judged_changes(old, new));
        changes.iter().find(|it| it.change.class != ChangeClass::Breaking)?;
        let breaks = fleet.listed_consumers().filter(|it| blamed.contains(&&it.name)).flat_map(|consumer| {
            let upgraded = (fleet.goal(consumer) == new).then_some((new, old));
            let pairs = [(consumer.runs, new)].into_iter().chain(upgraded);
            Vec::from_iter(pairs.flat_map(|(reader, writer)| fleet.each_break(consumer, reader, writer)))
        });
        let mut harms: Vec<ConsumerHarm> = Vec::new();
        for exposure in breaks.take(MOST_EXPLAINED) {
            let Some(finding) = fleet.explain(exposure, Proof::Wanted).1 else { continue };
            let reaches = |path: &String| *path == finding.path || !path.is_empty() && lies_within(&finding.path, path);
            let cause = changes.iter().position(|it| it.change.paths.iter().any(reaches));
            let Some(change) = cause.filter(|&it| changes[it].change.class != ChangeClass::Breaking) else { continue };
            let (key, consumer) = (FindingKey::from(&finding), exposure.consumer.mention());
            match harms.iter_mut().find(|it| FindingKey::from(&it.finding) == key) {
                Some(known) if known.consumers.contains(&consumer) => {}
                Some(known) => known.consumers.push(consumer),
                None => harms.push(ConsumerHarm { finding, change, consumers: vec![consumer] }),
            }
        }
        Some(harms)
    }

    /// Classes the changes that make the newest version unsafe as breaking, and puts them first.
    pub(super) fn blame(&self, changes: &mut [Change]) {
        for ConsumerHarm { finding, change, consumers } in self.consumer_harms().iter().rev() {
            let (change, consumers, key) = (&mut changes[*change], text::list(consumers), FindingKey::from(finding));
            change.findings.retain(|known| *known != key);
            change.findings.insert(0, key);
            (change.class, change.effect) = (ChangeClass::Breaking, format!("it breaks {consumers}"));
            change.consequence = Some(format!("It breaks {consumers}. {}", finding.message));
        }
        if self.review.is_key() && self.assessment().reasons.iter().any(|it| it.kind == ReasonKind::KeyChanges) {
            for change in changes.iter_mut().filter(|it| it.class != ChangeClass::Breaking && !it.not_followed) {
                (change.class, change.effect) = (ChangeClass::Breaking, "it changes the bytes of equal keys".into());
                let consequence =
                    "It changes the bytes of equal keys, which breaks partitioning, compaction and joins.";
                change.consequence = Some(consequence.into());
            }
        }
        changes.sort_by_key(|it| it.class != ChangeClass::Breaking);
    }
}
