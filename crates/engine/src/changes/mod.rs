//! A transition's change list: every difference between two outlines, classed by the findings that it causes.

mod describe;
mod matching;
mod units;

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Change, ChangeClass, Finding, Span, Wire, text::code};

use self::matching::{Difference, Rename};
use crate::Engine;

/// A difference, before its findings are known.
struct Row {
    change: Change,
    refused: bool,
    /// What it does to versions before the old one.
    further: Vec<String>,
}

impl Engine {
    /// Every change from `old` to `new`, harmless ones included, the worst first.
    pub fn changes(&self, old: usize, new: usize) -> Vec<Change> {
        if self.side(old).is_none() || self.side(new).is_none() {
            return Vec::new();
        }
        let (mut rows, by_path) = self.rows(old, new);
        for finding in self.findings(new, old).iter().chain(self.findings(old, new).iter()) {
            // A finding that no difference accounts for gets its own line: nothing is safe by omission.
            let index = by_path.get(finding.path.as_str()).copied().unwrap_or_else(|| {
                rows.push(Row::for_finding(finding, new));
                rows.len() - 1
            });
            let Row { change, refused, .. } = &mut rows[index];
            let wire = if finding.reader == new { &mut change.new_reads_old } else { &mut change.old_reads_new };
            *wire = finding.wire.max(*wire);
            *refused |= finding.refuses;
        }
        for (reader, writer) in self.newly_broken(old, new) {
            let findings = self.findings(reader, writer);
            let causes = findings.iter().filter(|it| it.wire.breaks()).filter_map(|it| by_path.get(it.path.as_str()));
            causes
                .collect::<FxHashSet<_>>()
                .into_iter()
                .for_each(|&index| rows[index].further.push(self.fate_of(reader, writer)));
        }
        for path in &self.review.versions[new].meaning_changed {
            let index = by_path.get(path.as_str()).copied().unwrap_or_else(|| {
                rows.push(Row::new(
                    path,
                    format!("{} keeps its name and type.", code(path)),
                    new,
                    self.place_of(new, path),
                ));
                rows.len() - 1
            });
            rows[index].change.question = None;
        }
        let mut changes: Vec<Change> = rows.into_iter().map(|row| self.classed(row, old, new)).collect();
        skew_model::sort::by_key(&mut changes, |change| std::cmp::Reverse(change.class));
        changes
    }

    /// In each direction, the nearest earlier version that gets on with `old` but not with `new`.
    fn newly_broken(&self, old: usize, new: usize) -> impl Iterator<Item = (usize, usize)> {
        let breaks = |reader, writer| self.wire(reader, writer).is_some_and(Wire::breaks);
        let data = (0..old).rfind(|&earlier| breaks(new, earlier) && !breaks(old, earlier));
        let reader = (0..old).rfind(|&earlier| breaks(earlier, new) && !breaks(earlier, old));
        data.map(|writer| (new, writer)).into_iter().chain(reader.map(|reader| (reader, new)))
    }

    /// Each old path with the new path that is declared, aliased or guessed to take over from it.
    pub(crate) fn renames(&self, old: usize, new: usize) -> Vec<(String, String)> {
        let declared = self.renames_between(old, new).filter_map(|(from, to)| Some((from.to_owned(), to?.to_owned())));
        let found = self.differences(old, new).into_iter().filter_map(|difference| match difference {
            Difference::Kept { old, new, rename: Some(Rename::Guessed | Rename::Known) } => {
                Some((old.path.clone(), new.path.clone()))
            }
            _ => None,
        });
        declared.chain(found).collect()
    }

    fn differences(&self, old: usize, new: usize) -> Vec<Difference<'_>> {
        matching::differences(self.outline(old), self.outline(new), &self.renames_between(old, new).collect())
    }

    /// The rows, and the row that accounts for each path. One edit to a reused type is one row with many paths.
    fn rows(&self, old: usize, new: usize) -> (Vec<Row>, FxHashMap<&str, usize>) {
        let (mut rows, mut by_path) = (Vec::new(), FxHashMap::default());
        let mut by_place: FxHashMap<(Option<Span>, Option<Span>), usize> = FxHashMap::default();
        for difference in self.differences(old, new) {
            let Some(description) = describe::describe(&difference) else { continue };
            let (before, after) = difference.sides();
            let Some(shown) = after.or(before) else { continue };
            let version = if after.is_some() { new } else { old };
            let mut add = || {
                let at = Some(self.parsed[version].source.locate(shown.span));
                let mut row = Row::new(&shown.path, description.message.clone(), version, at);
                row.change.question.clone_from(&description.question);
                if let Difference::Kept { old, rename: Some(Rename::Guessed), .. } = difference {
                    row.change.guessed_from = Some(old.path.clone());
                }
                rows.push(row);
                rows.len() - 1
            };
            // Inferred and generated entries may all share one empty span.
            let index = match shown.span.range().is_empty() {
                true => add(),
                false => *by_place.entry((before.map(|it| it.span), after.map(|it| it.span))).or_insert_with(add),
            };
            for field in before.into_iter().chain(after) {
                by_path.entry(field.path.as_str()).or_insert(index);
            }
        }
        (rows, by_path)
    }

    fn classed(&self, Row { mut change, refused, further }: Row, old: usize, new: usize) -> Change {
        let ways = [(change.new_reads_old, new, old), (change.old_reads_new, old, new)];
        let harmed = ways.into_iter().filter(|(wire, ..)| *wire != Wire::Safe);
        let mut effects: Vec<String> = harmed
            .map(|(wire, reader, writer)| Engine::fate(wire, &self.names[reader], false, &self.names[writer]))
            .collect();
        let worst = change.new_reads_old.max(change.old_reads_new);
        let meaning_changed = self.review.versions[new].meaning_changed.contains(&change.path);
        if meaning_changed {
            effects.push("its meaning changed, which breaks every consumer that needs it".into());
        }
        if !worst.breaks() {
            effects.extend(further);
        }
        if refused && !worst.breaks() {
            effects.push("the registry's check refuses it".into());
        }
        change.class = match worst {
            _ if worst.breaks() || meaning_changed => ChangeClass::Breaking,
            Wire::Safe if effects.is_empty() && change.question.is_none() => ChangeClass::Safe,
            _ => ChangeClass::Risky,
        };
        Change { effect: effects.join("; "), ..change }
    }
}

impl Row {
    fn new(path: &str, message: String, version: usize, at: Option<skew_model::Location>) -> Row {
        let change = Change {
            path: path.into(),
            message,
            class: ChangeClass::Safe,
            new_reads_old: Wire::Safe,
            old_reads_new: Wire::Safe,
            effect: String::new(),
            question: None,
            guessed_from: None,
            version,
            at,
            paths: vec![path.into()],
            consequence: None,
            findings: Vec::new(),
            answers: Vec::new(),
            not_followed: false,
        };
        Row { change, refused: false, further: Vec::new() }
    }

    fn for_finding(finding: &Finding, new: usize) -> Row {
        let (version, at) = finding.place().map_or((new, None), |(version, at)| (version, Some(at.clone())));
        Row::new(&finding.path, finding.message.clone(), version, at)
    }
}
