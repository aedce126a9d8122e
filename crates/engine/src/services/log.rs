//! The topic at one moment of a rollout: who runs what, and how old each version's data is.

use super::{FOREVER, Fleet};

#[derive(Clone)]
pub(crate) struct Log {
    /// Each member's version.
    pub running: Vec<usize>,
    pub day: u32,
    data: Vec<Data>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Data {
    Never,
    /// By this many producers.
    Written(usize),
    /// Just stopped: even a consumer with no replay may not have got to the last of it.
    InFlight,
    DaysOld(u32),
}

impl Log {
    pub fn today(fleet: &Fleet) -> Log {
        let newest_written = fleet.producers().map(|(_, producer)| producer.runs).max().unwrap_or(0);
        let data = fleet.engine.review.versions.iter().enumerate().map(|(index, version)| {
            match (fleet.producers().filter(|(_, it)| it.runs == index).count(), version.last_written_days_ago) {
                (0, _) if fleet.never_met.binary_search(&index).is_ok() => Data::Never,
                (0, Some(days)) => Data::DaysOld(days),
                (0, None) if index < newest_written => Data::DaysOld(0),
                (0, None) => Data::Never,
                (writers, _) => Data::Written(writers),
            }
        });
        Log { running: fleet.members.iter().map(|member| member.runs).collect(), day: 0, data: data.collect() }
    }

    pub fn deploy(&mut self, fleet: &Fleet, member: usize, version: usize) {
        let before = std::mem::replace(&mut self.running[member], version);
        if !fleet.members[member].is_consumer() {
            let writers = |data| if let Data::Written(writers) = data { writers } else { 0 };
            self.data[version] = Data::Written(writers(self.data[version]) + 1);
            self.data[before] = match writers(self.data[before]) {
                0 | 1 => Data::InFlight,
                several => Data::Written(several - 1),
            };
        }
    }

    /// Waiting no days is a drain.
    pub fn wait(&mut self, days: u32) {
        self.day = self.day.saturating_add(days);
        for data in &mut self.data {
            match *data {
                Data::InFlight => *data = Data::DaysOld(days),
                Data::DaysOld(age) => *data = Data::DaysOld(age.saturating_add(days)),
                Data::Never | Data::Written(_) => {}
            }
        }
    }

    pub fn is_written(&self, version: usize) -> bool {
        matches!(self.data[version], Data::Written(_))
    }

    /// How many days ago it was last written, if it was and no longer is.
    pub fn age(&self, version: usize) -> Option<u32> {
        if let Data::DaysOld(age) = self.data[version] { Some(age) } else { None }
    }

    /// The versions that a consumer with this reach must be able to read, the newest first.
    pub fn within(&self, reach: u32) -> impl Iterator<Item = usize> + '_ {
        (0..self.data.len()).rev().filter(move |&version| match self.data[version] {
            Data::Never => false,
            Data::Written(_) | Data::InFlight => true,
            Data::DaysOld(age) => age < reach || reach == FOREVER,
        })
    }
}
