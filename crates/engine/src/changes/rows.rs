//! The lines of a change list, before they are classed: one for each edit, however many paths it reaches.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Field, Finding, Location, Span, Wire};

use super::{
    describe::describe,
    doubts::Scrutinised,
    matching::{Difference, Rename},
};
use crate::Engine;

#[derive(Default)]
pub(super) struct Row {
    pub path: String,
    pub paths: Vec<String>,
    pub message: String,
    pub version: usize,
    pub at: Option<Location>,
    pub is_field: bool,
    /// Stands for what was edited, and not for the words about it, which may change between releases.
    pub digest: u32,
    /// The old path of a rename that neither the schema nor the review states.
    pub renamed_from: Option<(String, Likelihood)>,
    pub scrutinised: Scrutinised,
    /// Between the two versions, in both directions.
    pub findings: Vec<Finding>,
    /// With earlier versions that got on with the old one.
    pub earlier_findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likelihood {
    /// The names differ only in case or separators.
    TakenAsReal,
    Guessed,
    /// One field went and one of another type came.
    Possible,
}

#[derive(Default)]
pub(super) struct Rows {
    pub all: Vec<Row>,
    /// Several branches of a union may each have a field with one path.
    by_path: FxHashMap<String, Vec<usize>>,
    /// The rows of findings that no difference accounts for, by path and rule. Both directions share one.
    by_finding: FxHashMap<(String, String), usize>,
}

impl Rows {
    pub fn has_path(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn causing(&mut self, finding: &Finding) -> Option<&mut Row> {
        self.index_of(finding).map(|index| &mut self.all[index])
    }

    /// Of the rows with the finding's path, the one that is written nearest to it.
    fn index_of(&self, finding: &Finding) -> Option<usize> {
        let distance = |&index: &usize| {
            let row = &self.all[index];
            let place = if row.version == finding.reader { &finding.reader_at } else { &finding.writer_at };
            let places = row.at.as_ref().zip(place.as_ref()).filter(|(ours, theirs)| ours.file == theirs.file);
            places.map_or((u32::MAX, 0), |(ours, it)| (ours.line.abs_diff(it.line), ours.column.abs_diff(it.column)))
        };
        self.by_path.get(&finding.path)?.iter().copied().min_by_key(distance)
    }

    /// A finding that no difference accounts for gets its own line: nothing is safe by omission.
    pub fn add_finding(&mut self, finding: &Finding, new: usize) {
        let index = self.index_of(finding).unwrap_or_else(|| self.own_row(finding, new));
        let row = &mut self.all[index];
        if let Some(written) = finding.guessed_from.as_ref().filter(|_| finding.reader == new) {
            row.renamed_from = Some((written.clone(), Likelihood::Guessed));
        }
        row.findings.push(Finding { witness: None, ..finding.clone() });
    }

    fn own_row(&mut self, finding: &Finding, new: usize) -> usize {
        *self.by_finding.entry((finding.path.clone(), finding.rule.to_string())).or_insert_with(|| {
            let (version, at) = finding.place().map_or((new, None), |(version, at)| (version, Some(at.clone())));
            let digest = crc32fast::hash(finding.rule.as_bytes());
            self.all.push(Row { digest, ..Row::new(&finding.path, finding.message.clone(), version, at) });
            self.all.len() - 1
        })
    }

    /// A rename that is merely possible is worth a question only if losing the old field does harm.
    pub fn drop_idle_questions(&mut self, is_depended_on: impl Fn(&str) -> bool) {
        for index in 0..self.all.len() {
            let Some((from, Likelihood::Possible)) = &self.all[index].renamed_from else { continue };
            let breaks = |index: usize| self.all[index].findings.iter().any(|it| it.wire.breaks());
            if !breaks(index)
                && !self.by_path.get(from).into_iter().flatten().any(|&it| breaks(it))
                && !is_depended_on(from)
            {
                self.all[index].renamed_from = None;
            }
        }
    }
}

impl Row {
    pub fn new(path: &str, message: String, version: usize, at: Option<Location>) -> Row {
        Row { path: path.into(), paths: vec![path.into()], message, version, at, ..Row::default() }
    }

    pub fn wire(&self, reader: usize) -> Wire {
        self.findings.iter().filter(|it| it.reader == reader).map(|it| it.wire).max().unwrap_or_default()
    }
}

impl Engine {
    pub(super) fn rows(&self, old: usize, new: usize) -> Rows {
        let mut rows = Rows::default();
        let mut by_place: FxHashMap<(Option<Span>, Option<Span>), usize> = FxHashMap::default();
        let mut listed: FxHashSet<(usize, &str)> = FxHashSet::default();
        for difference in self.differences(old, new) {
            let edits = difference.edits();
            let Some(message) = describe(&difference, &edits) else { continue };
            let (before, after) = difference.sides();
            let Some(shown) = after.or(before) else { continue };
            let add = || {
                let version = if after.is_some() { new } else { old };
                let at = Some(self.parsed[version].source.locate(shown.span));
                rows.all.push(Row {
                    paths: Vec::new(),
                    is_field: shown.is_field,
                    digest: digest(before, after),
                    renamed_from: renamed_from(&difference),
                    scrutinised: self.scrutinise(&difference, &edits, old),
                    ..Row::new(&shown.path, message, version, at)
                });
                rows.all.len() - 1
            };
            // Inferred and generated entries may all share one empty span.
            let index = match shown.span.range().is_empty() {
                true => add(),
                false => *by_place.entry((before.map(|it| it.span), after.map(|it| it.span))).or_insert_with(add),
            };
            // A type's own declaration is no further use of it.
            if (shown.is_field || rows.all[index].paths.is_empty()) && listed.insert((index, &shown.path)) {
                rows.all[index].paths.push(shown.path.clone());
            }
            // An only root has no path, but a finding about its declaration goes by its name.
            let name_of_root = shown.trait_value(Field::NAME).filter(|_| shown.path.is_empty());
            for path in before.into_iter().chain(after).map(|it| it.path.as_str()).chain(name_of_root) {
                let of_path = rows.by_path.entry(path.into()).or_default();
                of_path.extend((of_path.last() != Some(&index)).then_some(index));
            }
        }
        rows
    }
}

fn renamed_from(difference: &Difference) -> Option<(String, Likelihood)> {
    let (old, likelihood) = match *difference {
        Difference::Kept { old, rename: Some(Rename::Respelled), .. } => (old, Likelihood::TakenAsReal),
        Difference::Kept { old, rename: Some(Rename::Guessed), .. } => (old, Likelihood::Guessed),
        Difference::Added { new, instead_of: Some(old) } if new.is_field => (old, Likelihood::Possible),
        _ => return None,
    };
    Some((old.path.clone(), likelihood))
}

fn digest(before: Option<&Field>, after: Option<&Field>) -> u32 {
    let sides = [before, after].map(|side| side.map(|it| (&it.path, &it.kind, &it.doc, &it.traits, &it.members)));
    crc32fast::hash(serde_json::json!(sides).to_string().as_bytes())
}
