//! One cell's reasons, and one version's.

use std::{cmp::Reverse, rc::Rc};

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_model::{Block, Finding, FindingKey, Mode, Pair, PairReport, Reading, Service, VersionReport, Witness};

use crate::{Engine, erased::Schema, registration::Effort};

/// Whether findings have to come with their witnesses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Proof {
    Wanted,
    Unwanted,
}

impl Engine {
    /// Every finding of the pair, the worst first.
    pub(crate) fn findings(&self, reader: usize, writer: usize) -> Rc<[Finding]> {
        self.findings_with(reader, writer, Proof::Wanted)
    }

    pub(crate) fn findings_with(&self, reader: usize, writer: usize, proof: Proof) -> Rc<[Finding]> {
        let key = (reader, writer, proof);
        let known = self.findings.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let own = self.own_findings(reader, writer, Reading::Whole, proof);
            let findings = self.with_lost_renames(reader, writer, proof, own.unwrap_or_default());
            self.findings.borrow_mut().insert(key, Rc::clone(&findings));
            findings
        })
    }

    /// The format's own. `None` if either version does not parse.
    pub(crate) fn own_findings(
        &self,
        reader: usize,
        writer: usize,
        reading: Reading,
        proof: Proof,
    ) -> Option<Vec<Finding>> {
        self.with_pair(reader, writer, |pair| match proof {
            Proof::Wanted => self.format.findings(pair, reading),
            Proof::Unwanted => {
                self.format.findings_in_words(pair, reading).unwrap_or_else(|| self.format.findings(pair, reading))
            }
        })
    }

    /// A message that holds `path`, to prove one of the engine's own findings.
    pub(crate) fn example(&self, pair: &Pair<Schema>, path: Option<&str>, proof: Proof) -> Option<Witness> {
        (proof == Proof::Wanted).then(|| self.format.example(pair, path))?
    }

    fn with_lost_renames(
        &self,
        reader: usize,
        writer: usize,
        proof: Proof,
        mut findings: Vec<Finding>,
    ) -> Rc<[Finding]> {
        let mut lost = self.lost_rename_findings(reader, writer, proof);
        if !lost.is_empty() {
            let broken = FxHashSet::from_iter(findings.iter().filter(|it| it.wire.breaks()).map(|it| &it.path));
            lost.retain(|it| !broken.contains(&it.path));
        }
        findings.extend(lost.into_iter().map(|lost| Finding { refuses: self.is_samples(), ..lost }));
        findings.sort_by_key(|finding| Reverse((finding.wire, finding.refuses)));
        findings.into()
    }

    pub fn pair(&self, reader: usize, writer: usize) -> PairReport {
        let mut findings = self.findings(reader, writer).to_vec();
        let harms = self.consumer_harms().iter().map(|it| &it.finding);
        let is_unlisted = |it: &&Finding| findings.iter().all(|known| FindingKey::from(known) != FindingKey::from(*it));
        let of_consumers = harms.filter(|it| (it.reader, it.writer) == (reader, writer)).filter(is_unlisted);
        findings.splice(0..0, of_consumers.cloned().collect::<Vec<_>>());
        let harmless = findings.iter().all(|finding| finding.witness.is_none());
        let example = self.with_pair(reader, writer, |pair| harmless.then(|| self.format.example(pair, None)));
        PairReport {
            reader,
            writer,
            registry: self.passes(reader, writer, self.review.registry),
            wire: self.wire(reader, writer),
            summary: self.pair_summary(reader, writer),
            findings,
            example: example.flatten().flatten(),
        }
    }

    fn pair_summary(&self, reader: usize, writer: usize) -> String {
        let Some((wire, check)) = self.wire(reader, writer).zip(self.check(reader, writer, self.review.registry))
        else {
            let broken = if self.side(reader).is_none() { reader } else { writer };
            return format!("Skew can't parse {}.", self.labels.get(broken).map_or("that version", String::as_str));
        };
        let (fate, registry) = (self.fate_of(reader, writer), self.review.registry.label());
        let passes = match check {
            _ if !self.has_registry() || reader == writer => return format!("{fate}."),
            Ok(passes) => passes,
            Err(reason) => return format!("{fate}. {registry} has no answer. {reason}"),
        };
        let registration = self.registration_of(reader.max(writer));
        if let Some((later, earlier)) = registration.and_then(|it| Some((it.to, it.repeats?))) {
            let (later, earlier) = (&self.labels[later], &self.labels[earlier]);
            return format!("{fate}. {registry} has nothing to check, because {later} is the same as {earlier}.");
        }
        let mode = self.review.mode;
        let is_checked = registration.is_some_and(|it| it.cells(mode).contains(&(reader, writer)));
        let verb = if passes { "accept" } else { "reject" };
        match (is_checked, wire.can_read() == Some(!passes)) {
            (true, true) => format!("{fate}, but {registry} {verb}s it."),
            (true, false) => format!("{fate}, and {registry} {verb}s it."),
            (false, _) => {
                format!("{fate}. {} If it did, {registry} would {verb} it.", unchecked(mode, reader < writer))
            }
        }
    }

    pub fn version(&self, index: usize) -> VersionReport {
        let Some(side) = self.side(index) else {
            return VersionReport { previous: self.previous(index), ..Default::default() };
        };
        let previous = self.previous(index);
        let mut pairs: Vec<_> = previous.iter().flat_map(|&old| [(index, old), (old, index)]).collect();
        // A version's lines also matter as the older side of the next transition.
        pairs.extend(self.live().find(|&next| next > index).map(|next| (index, next)));
        let judgement = self.registration_of(index).map(|it| it.judge(self, self.review.mode, Effort::Full));
        pairs.extend(judgement.and_then(|it| it.refused_by).filter(|pair| !pairs.contains(pair)));
        let without_witnesses = |(reader, writer)| {
            self.findings_with(reader, writer, Proof::Unwanted)
                .iter()
                .map(|it| Finding { witness: None, ..it.clone() })
                .collect::<Vec<_>>()
        };
        let mut seen = FxHashSet::default();
        let fields = self.outline(index).iter().filter(|field| field.is_field && seen.insert(&field.path));
        let (named, runs) = (self.format.services(side.schema).into_iter(), &self.names[self.running_before(index)]);
        let is_unlisted = |(name, _): &(String, _)| self.review.services.iter().all(|it| it.name != *name);
        VersionReport {
            previous,
            changes: previous.map(|old| self.changes(old, index)).unwrap_or_default(),
            findings: pairs.into_iter().flat_map(without_witnesses).collect(),
            paths: fields.map(|field| field.path.clone()).collect(),
            roots: self.format.roots(side.schema),
            services: named.filter(is_unlisted).map(|(name, role)| Service::new(name, role, runs)).collect(),
            deployed: self.newest().map(|newest| self.running_before(newest)),
            conversions: self.format.conversions(side.schema),
        }
    }

    /// The first records of a container file.
    pub fn records(&self, block: &Block) -> Vec<Value> {
        let writer = self.side(block.version);
        writer.map(|writer| self.format.records(writer.schema, &block.bytes, block.count)).unwrap_or_default()
    }
}

/// Why `mode` does not compare two versions.
fn unchecked(mode: Mode, reader_is_older: bool) -> String {
    match (mode.checks_backward(), mode.checks_forward()) {
        (true, false) if reader_is_older => format!("{mode} doesn't check old consumers against new data."),
        (false, true) if !reader_is_older => format!("{mode} doesn't check new consumers against old data."),
        _ => format!("{mode} doesn't compare these two versions."),
    }
}
