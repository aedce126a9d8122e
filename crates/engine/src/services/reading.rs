//! What one consumer gets from one version's data, given how it reads and what it needs.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use skew_model::{Decodes, Finding, Reading, Service, Wire, text::code};

use super::{Fleet, Member};
use crate::{
    Engine,
    lineage::{Lineage, lies_within},
    pair_report::Proof,
    rules,
};

/// How a consumer reads. Consumers with equal habits fare alike on every pair.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Habits {
    decodes_all: bool,
    strict: bool,
    /// Indexes into [`Readings::needs`].
    needs: Vec<usize>,
}

/// Answers that consumers share.
#[derive(Default)]
pub(super) struct Readings {
    needs: Vec<Need>,
    need_by_lineage: FxHashMap<Lineage, usize>,
    strict: RefCell<FxHashMap<(usize, usize), Wire>>,
}

struct Need {
    lineage: Lineage,
    /// False for a part of a needed field. A version that drops the part does not lose the need.
    listed: bool,
    /// Its path on each version.
    paths: Vec<OnceCell<Option<String>>>,
    /// The versions in which its meaning changed.
    meaning_changes: Vec<usize>,
    wires: RefCell<FxHashMap<(usize, usize), Wire>>,
}

/// Why a consumer does not simply read a version's data.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Whole,
    Strict,
    Need(usize),
    /// The reader has no such field.
    NoPath(usize),
    Meaning {
        need: usize,
        changed_in: usize,
    },
}

impl Need {
    fn on(&self, engine: &Engine, version: usize) -> Option<&str> {
        self.paths[version].get_or_init(|| self.lineage.on(engine, version).map(Into::into)).as_deref()
    }

    fn label(&self, engine: &Engine, version: usize) -> String {
        code(self.on(engine, version).or(self.lineage.paths().next()).unwrap_or_default())
    }
}

impl Readings {
    pub fn habits(&mut self, engine: &Engine, service: &Service, runs: usize) -> Result<Habits, String> {
        let mut needs = Vec::new();
        for path in &service.needs {
            if path.is_empty() || !(0..engine.len()).any(|version| engine.has_path(version, path)) {
                return Err(format!("{} needs {}, which is in no version.", service.name, code(path)));
            }
            let need = self.need(engine, path, runs, true);
            needs.push(need);
            // To need a record is to need the fields that the consumer knows in it.
            if let Some(whole) = self.needs[need].on(engine, runs).map(str::to_owned) {
                let parts = engine
                    .outline(runs)
                    .iter()
                    .filter(|it| it.is_field && it.path != whole && lies_within(&it.path, &whole));
                needs.extend(parts.map(|part| self.need(engine, &part.path, runs, false)));
            }
        }
        Ok(Habits { decodes_all: service.decodes == Decodes::All || needs.is_empty(), strict: service.strict, needs })
    }

    fn need(&mut self, engine: &Engine, path: &str, runs: usize, listed: bool) -> usize {
        let lineage = engine.lineage(path, runs);
        if let Some(&known) = self.need_by_lineage.get(&lineage).filter(|&&known| self.needs[known].listed == listed) {
            return known;
        }
        let touches =
            |changed: &String| lineage.paths().any(|path| lies_within(path, changed) || lies_within(changed, path));
        let meaning_changes =
            (0..engine.len()).filter(|&at| engine.review.versions[at].meaning_changed.iter().any(touches)).collect();
        self.need_by_lineage.insert(lineage.clone(), self.needs.len());
        let paths = vec![OnceCell::new(); engine.len()];
        self.needs.push(Need { lineage, listed, paths, meaning_changes, wires: RefCell::default() });
        self.needs.len() - 1
    }
}

impl Fleet<'_> {
    /// What `consumer`, on version `reader`, gets from `writer`'s data. Of equally bad causes, a need comes first.
    pub fn reading(&self, consumer: &Member, reader: usize, writer: usize) -> (Wire, Cause) {
        let mut worst = (Wire::Safe, Cause::Whole);
        let Some(habits) = &consumer.habits else { return worst };
        let mut consider = |found: (Wire, Cause)| {
            if found.0 > worst.0 {
                worst = found;
            }
        };
        habits.needs.iter().for_each(|&need| consider(self.need_reading(need, reader, writer)));
        if habits.decodes_all {
            consider((self.engine.wire(reader, writer).unwrap_or(Wire::Unknown), Cause::Whole));
        }
        if habits.strict {
            let ask = || self.ask(reader, writer, Reading::Strict);
            consider((*self.readings.strict.borrow_mut().entry((reader, writer)).or_insert_with(ask), Cause::Strict));
        }
        worst
    }

    /// Whether that is proved to work.
    pub fn reads(&self, consumer: &Member, reader: usize, writer: usize) -> bool {
        self.reading(consumer, reader, writer).0 <= Wire::Lossy
    }

    fn ask(&self, reader: usize, writer: usize, reading: Reading) -> Wire {
        self.engine.with_pair(reader, writer, |pair| self.engine.format.wire(pair, reading)).unwrap_or(Wire::Unknown)
    }

    fn need_reading(&self, index: usize, reader: usize, writer: usize) -> (Wire, Cause) {
        let need = &self.readings.needs[index];
        let Some(path) = need.on(self.engine, reader) else {
            return (if need.listed { Wire::Misreads } else { Wire::Safe }, Cause::NoPath(index));
        };
        let wire = *need.wires.borrow_mut().entry((reader, writer)).or_insert_with(|| {
            let lost = self.engine.lost_renames(reader, writer).iter().any(|it| lies_within(path, &it.reader_path));
            self.ask(reader, writer, Reading::Path(path)).max(if lost { Wire::Misreads } else { Wire::Safe })
        });
        let changed = need.meaning_changes.iter().find(|&&at| reader.min(writer) < at && at <= reader.max(writer));
        match (wire, changed) {
            (Wire::Safe | Wire::Lossy | Wire::Unknown, Some(&changed_in)) => {
                (Wire::Misreads, Cause::Meaning { need: index, changed_in })
            }
            // A rounded value or an enum's fallback is not the real value.
            (Wire::Lossy, None) => (Wire::Misreads, Cause::Need(index)),
            _ => (wire, Cause::Need(index)),
        }
    }

    /// A few words for a table cell.
    pub fn label(&self, (wire, cause): (Wire, Cause), reader: usize) -> String {
        let need = |index: usize| self.readings.needs[index].label(self.engine, reader);
        match (wire, cause) {
            (Wire::Safe, _) => "reads it".into(),
            (Wire::Lossy, _) => "reads it, with some loss".into(),
            (Wire::Unknown, _) => "not proved".into(),
            (_, Cause::Strict) => "rejects it".into(),
            (Wire::Fails, _) => "fails".into(),
            (_, Cause::Whole) => "misreads it".into(),
            (_, Cause::Meaning { need: index, .. }) => format!("misunderstands {}", need(index)),
            (_, Cause::Need(index) | Cause::NoPath(index)) => format!("loses {}", need(index)),
        }
    }

    /// The cause in a sentence, and as a finding with its witness where there is one.
    pub fn explain(&self, cause: Cause, reader: usize, writer: usize, proof: Proof) -> (String, Option<Finding>) {
        let engine = self.engine;
        let worst = |reading| {
            let own = |proof| engine.own_findings(reader, writer, reading, proof);
            let findings = own(proof).or_else(|| own(Proof::Wanted))?;
            findings.into_iter().rev().max_by_key(|finding| finding.wire)
        };
        let finding = match cause {
            Cause::Whole => engine.findings_with(reader, writer, proof).first().cloned(),
            Cause::Strict => worst(Reading::Strict),
            Cause::Need(index) => self.readings.needs[index].on(engine, reader).and_then(|path| {
                // The pair's own finding, if it says as much, has the registry's code and can be fixed.
                let (own, of_pair) = (worst(Reading::Path(path)), engine.findings_with(reader, writer, proof));
                let (path, wire) = own.as_ref().map_or((path, Wire::Misreads), |it| (&it.path, it.wire));
                of_pair.iter().find(|it| it.path == path && it.wire == wire).cloned().or(own)
            }),
            Cause::Meaning { need, changed_in } => {
                self.meaning_finding(&self.readings.needs[need], changed_in, (reader, writer), proof)
            }
            Cause::NoPath(index) => {
                let (name, path) = (self.name(reader), self.readings.needs[index].label(engine, reader));
                return (format!("{name} has no {path}. If it has a new name there, mark it as renamed."), None);
            }
        };
        (finding.as_ref().map_or_else(|| engine.fate_of(reader, writer) + ".", |it| it.message.clone()), finding)
    }

    fn meaning_finding(
        &self,
        need: &Need,
        changed_in: usize,
        (reader, writer): (usize, usize),
        proof: Proof,
    ) -> Option<Finding> {
        let engine = self.engine;
        let (read, written) = (need.on(engine, reader)?, need.on(engine, writer));
        let message = format!(
            "{} changed its meaning in {}: {} decodes what {} writes, and takes it for something else.",
            code(read),
            self.name(changed_in),
            self.name(reader),
            self.name(writer)
        );
        engine.with_pair(reader, writer, |pair| Finding {
            reader_at: engine.place_of(reader, read),
            writer_at: written.and_then(|path| engine.place_of(writer, path)),
            witness: engine.example(pair, written, proof),
            ..Finding::new(&rules::MEANING_CHANGED, pair, Wire::Misreads, read, message)
        })
    }
}
