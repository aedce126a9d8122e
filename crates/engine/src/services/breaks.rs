//! Who breaks if the newest version ships and no consumer moves.

use rustc_hash::FxHashMap;
use skew_model::{Break, Outcome, Tone, Wire, text};

use super::{Fleet, Log, Member, reading::Cause};
use crate::{headline::WireAnswer, pair_report::Proof};

/// The worst that a consumer meets among some versions' data.
#[derive(Clone, Copy)]
pub(crate) struct Exposure<'a> {
    pub consumer: &'a Member,
    pub reader: usize,
    pub writer: usize,
    pub wire: Wire,
    cause: Cause,
}

impl Fleet<'_> {
    /// Of equally bad writers, the first.
    pub fn exposure<'a>(
        &self,
        consumer: &'a Member,
        reader: usize,
        writers: impl Iterator<Item = usize>,
    ) -> Option<Exposure<'a>> {
        let exposures = writers.map(|writer| {
            let (wire, cause) = self.reading(consumer, reader, writer);
            Exposure { consumer, reader, writer, wire, cause }
        });
        exposures.reduce(|worst, next| if next.wire > worst.wire { next } else { worst })
    }

    fn exposures(&self, log: &Log) -> Vec<Exposure<'_>> {
        self.consumers().filter_map(|(_, it)| self.exposure(it, it.runs, log.within(it.reach))).collect()
    }

    pub fn exposures_today(&self) -> Vec<Exposure<'_>> {
        self.exposures(&Log::today(self))
    }

    /// Once every unpinned producer has shipped the newest version.
    pub fn exposures_on_shipping(&self) -> Vec<Exposure<'_>> {
        let mut log = Log::today(self);
        self.producers().for_each(|(index, producer)| log.deploy(self, index, self.goal(producer)));
        log.wait(0);
        self.exposures(&log)
    }

    pub fn why(&self, exposure: Exposure) -> String {
        self.explain(exposure.cause, exposure.reader, exposure.writer, Proof::Unwanted).0
    }

    /// Each with its cause and witness. Consumers that break alike share the work.
    pub fn as_breaks<'a>(&self, exposures: impl IntoIterator<Item = Exposure<'a>>) -> Vec<Break> {
        let mut explained = FxHashMap::default();
        let describe = |Exposure { consumer, reader, writer, wire, cause }| {
            let (why, finding) = explained
                .entry((cause, reader, writer))
                .or_insert_with(|| self.explain(cause, reader, writer, Proof::Wanted));
            let verb = match (wire, cause) {
                (Wire::Unknown, _) => "is not proved to read".into(),
                (_, Cause::Strict) => "is strict, and rejects".into(),
                (Wire::Fails, _) => "fails on".into(),
                (_, Cause::Whole) => "misreads".into(),
                _ => format!("{} in", self.label((wire, cause), reader)),
            };
            let message =
                format!("{}, on {}, {verb} {} data. {why}", consumer.name, self.name(reader), self.name(writer));
            Break {
                service: consumer.name.clone(),
                reader,
                writer,
                wire,
                message,
                share: consumer.share,
                finding: finding.clone(),
            }
        };
        exposures.into_iter().map(describe).collect()
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let exposures = self.exposures_on_shipping();
        let outcome = |member: &Member| {
            let exposure = exposures.iter().find(|it| std::ptr::eq(it.consumer, member));
            let label = exposure.map(|it| self.label((it.wire, it.cause), it.reader)).unwrap_or_default();
            Outcome { service: member.name.clone(), runs: member.runs, wire: exposure.map(|it| it.wire), label }
        };
        self.members.iter().take(self.engine.review.services.len()).map(outcome).collect()
    }

    /// The headline's second sentence, and its cause. `None` if no consumer is listed.
    pub fn wire_answer(&self) -> Option<(WireAnswer, Option<String>)> {
        self.consumers().next()?;
        let (shipping, today) = (self.exposures_on_shipping(), self.exposures_today());
        let groups = [
            (&shipping, Wire::Misreads, ("breaks", "break"), Tone::Bad),
            (&today, Wire::Misreads, ("is broken already", "are broken already"), Tone::Bad),
            (&shipping, Wire::Unknown, ("may break", "may break"), Tone::Warning),
        ];
        for (exposures, threshold, (one, several), tone) in groups {
            let harmed: Vec<&Exposure> = exposures.iter().filter(|it| it.wire >= threshold).collect();
            if let Some(first) = harmed.first() {
                let names = text::list(harmed.iter().map(|it| &it.consumer.name));
                let sentence =
                    format!("{names} {}{}.", if harmed.len() == 1 { one } else { several }, traffic(&harmed));
                let pair_shows_it = self.engine.wire(first.reader, first.writer) >= Some(first.wire)
                    && !matches!(first.cause, Cause::Meaning { .. });
                let cause = (!pair_shows_it).then(|| self.why(**first));
                return Some((WireAnswer { sentence, tone, focus: Some((first.reader, first.writer)) }, cause));
            }
        }
        Some(self.answer_when_nobody_breaks())
    }

    /// A consumer that is safe where it stands may still break by moving.
    fn answer_when_nobody_breaks(&self) -> (WireAnswer, Option<String>) {
        let today = Log::today(self);
        let moving = self.consumers().filter_map(|(_, it)| self.exposure(it, self.goal(it), today.within(it.reach)));
        let held: Vec<Exposure> = moving.filter(|it| it.wire.can_read() != Some(true)).collect();
        let Some(&first) = held.first() else {
            return (WireAnswer { sentence: "No listed consumer breaks.".into(), tone: Tone::Good, focus: None }, None);
        };
        let (names, newest) = (text::list(held.iter().map(|it| &it.consumer.name)), self.name(self.newest));
        let sentence = format!("Nobody breaks, but {names} cannot move to {newest} yet.");
        let cause = format!("{} data is still within reach. {}", self.name(first.writer), self.why(first));
        (WireAnswer { sentence, tone: Tone::Warning, focus: Some((first.reader, first.writer)) }, Some(cause))
    }
}

/// Such as ": 20% of traffic", if any of them has a share.
fn traffic(harmed: &[&Exposure]) -> String {
    let shares: Vec<f64> = harmed.iter().filter_map(|it| it.consumer.share).collect();
    if shares.is_empty() {
        return String::new();
    }
    let percent = text::percent(shares.iter().sum::<f64>().min(1.0));
    format!(": {}{percent}% of traffic", if shares.len() < harmed.len() { "at least " } else { "" })
}
