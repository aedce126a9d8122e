//! Why there is no plan.

use skew_model::{Cleanup, text};

use super::{Outlook, problem::RolloutProblem, search};
use crate::services::{Exposure, FOREVER, Fleet, Log, Member};

/// Past this many, more reasons help nobody.
const MOST: usize = 10;

impl Fleet<'_> {
    /// Consumers that would be broken even after everyone had moved and all old data that can go had gone.
    pub(super) fn blocked_at_the_end(&self) -> Outlook {
        let mut written: Vec<usize> = self.producers().map(|(_, producer)| self.goal(producer)).collect();
        written.sort_unstable_by(|one, other| other.cmp(one));
        written.dedup();
        let today = Log::today(self);
        let mut outlook = Outlook::default();
        for (index, consumer) in self.consumers() {
            let goal = self.goal(consumer);
            let lasting = self.obstacle(consumer, goal, written.iter().copied());
            let kept = today.within(FOREVER).filter(|_| consumer.reach == FOREVER);
            let Some(exposure) = lasting.or_else(|| self.obstacle(consumer, goal, kept)) else { continue };
            outlook.stuck.push(index);
            if outlook.blockers.len() < MOST {
                let say = if lasting.is_some() { Self::lasting_blocker } else { Self::kept_data_blocker };
                outlook.blockers.push(say(self, exposure));
            }
        }
        outlook
    }

    /// The worst of some writers' data, unless the consumer is proved to read it.
    fn obstacle<'m>(
        &self,
        consumer: &'m Member,
        reader: usize,
        writers: impl IntoIterator<Item = usize>,
    ) -> Option<Exposure<'m>> {
        self.exposure(consumer, reader, writers.into_iter()).filter(|it| it.wire.can_read() != Some(true))
    }

    fn lasting_blocker(&self, exposure: Exposure) -> String {
        let consumer = exposure.consumer;
        let pinned = self.producers().filter(|(_, it)| it.pinned && it.runs == exposure.writer);
        let pinned = text::list(pinned.map(|(_, it)| it.mention()));
        let (who, data) = (consumer.mention(), self.name(exposure.writer));
        let schema = self.schema_name(consumer, exposure.reader);
        let obstacle = match (pinned.is_empty(), consumer.pinned) {
            (true, true) => format!("{who} stays on {schema}, and would have to read {data} data."),
            (true, false) => format!("Upgrading {who} to {schema} would break it."),
            (false, _) => {
                format!("{pinned} will keep writing {data} data, which {who} would have to read on {schema}.")
            }
        };
        format!("{} {}", text::capitalized(&obstacle), self.why(exposure))
    }

    fn kept_data_blocker(&self, exposure: Exposure) -> String {
        let (who, data, why) = (exposure.consumer.mention(), self.name(exposure.writer), self.why(exposure));
        let replays = if exposure.consumer.is_many() { "replay" } else { "replays" };
        match self.engine.review.cleanup {
            Cleanup::Compact => format!(
                "The topic is compacted, so {data} data never ages out, and {who} {replays} it. {why} Waiting can't \
                 help. Rewrite every key with a newer version, let compaction run, and then remove {data} from this \
                 review."
            ),
            _ => format!(
                "No retention is given, so {data} data never ages out, and {who} {replays} it. {why} If there is a \
                 limit, set `retention_days`, or list the consumers with their `replay_days`."
            ),
        }
    }

    /// Consumers for which no order works even alone; failing that, the clash among them.
    pub(super) fn blocked_on_the_way(&self) -> Outlook {
        let is_stuck = |&index: &usize| search::solve(&RolloutProblem::new(self, &[index], false)).none_proved;
        let stuck: Vec<usize> = self.consumers().map(|(index, _)| index).filter(is_stuck).collect();
        let mut blockers: Vec<String> = stuck.iter().take(MOST).map(|&it| self.dilemma(&self.members[it])).collect();
        if blockers.is_empty() {
            blockers.push("Each consumer could be upgraded on its own, but no order of deploys suits them all.".into());
        }
        Outlook { blockers, stuck, ..Outlook::default() }
    }

    fn dilemma(&self, consumer: &Member) -> String {
        let who = consumer.mention();
        let written = self.producers().map(|(_, producer)| producer.runs);
        let staying = self.obstacle(consumer, consumer.runs, [self.newest]);
        let moving = self.obstacle(consumer, self.newest, written).filter(|_| !consumer.pinned);
        match (moving.or(staying), consumer.follows, consumer.twin) {
            (Some(exposure), true, _) => {
                format!("{who} follows the newest version, so its upgrade can't be timed. {}", self.why(exposure))
            }
            (Some(exposure), _, Some(_)) => format!(
                "{who} both writes and reads this topic, so its old and new instances read each other's data while it \
                 is deployed. {}",
                self.why(exposure)
            ),
            (Some(exposure), ..) if staying.is_some_and(|it| self.culprit(it) == self.culprit(exposure)) => {
                format!("No deploy order works for {who}. {}", self.why(exposure))
            }
            _ => {
                let orders = [("Producers", staying), ("Consumers", moving)].into_iter();
                let causes = orders.filter_map(|(first, it)| Some(format!(" {first} first: {}", self.why(it?))));
                format!("No deploy order works for {who}.{}", causes.collect::<String>())
            }
        }
    }
}
