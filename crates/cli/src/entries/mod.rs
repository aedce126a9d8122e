//! The one list that every output prints: an entry for each change, and for whatever else needs saying.

mod merge;

use std::collections::{BTreeSet, HashMap, HashSet};

use skew_model::{
    Answer, Change, ChangeClass, Finding, FindingKey, Fix, FixEdit, Location, Reason, ReasonKind, Status,
    text::{self, code},
};

pub use self::merge::{of_run, sharing_causes};
use crate::{
    checked::Checked,
    input::{Place, Tree},
    notice::{self, Level, Notice},
};

/// Checking a fix compares the two versions again. So the more they differ, the fewer entries come with fixes,
/// down to one entry with one fix.
const CHANGES_TO_RECHECK: usize = 1000;

pub struct Entry<'a> {
    /// The subject that the sentences are about. Absent for the project file's own notices.
    pub checked: Option<&'a Checked>,
    pub change: Option<&'a Change>,
    /// `Error` if it fails the check.
    pub level: Level,
    pub label: &'static str,
    pub title: &'a str,
    pub rule: Option<&'a str>,
    pub consequence: Option<&'a str>,
    pub question: Option<&'a str>,
    pub answers: Vec<&'a Answer>,
    pub waiver: Option<&'a str>,
    /// A version, and a place in its texts.
    pub at: Option<(usize, Location)>,
    /// It is about an earlier transition, and not about the change under review.
    pub is_past: bool,
    /// Every subject that it affects.
    pub reach: Vec<Reach<'a>>,
    notice: Option<&'a Notice>,
    /// The finding to offer fixes for: one that fails the check, or else the worst.
    to_fix: Option<FindingKey>,
    most_fixes: usize,
}

pub struct Reach<'a> {
    pub checked: &'a Checked,
    pub paths: &'a [String],
    /// The listed consumers that it breaks.
    pub consumers: Vec<&'a str>,
}

/// A subject's entries: errors in the input, its changes from the worst, and then the rest. `all` adds the
/// hazards of earlier transitions, and every fix.
pub fn of_subject(checked: &Checked, all: bool) -> Vec<Entry<'_>> {
    let report = &checked.report;
    let is_assessed = checked.status().is_some_and(|status| status != Status::Invalid);
    let changes = if is_assessed { &report.changes[..] } else { &[] };
    let reasons = if is_assessed { &report.assessment.reasons[..] } else { &[] };
    let mut entries: Vec<Entry> = changes.iter().map(|change| Entry::of_change(checked, change)).collect();

    let (mut by_path, mut by_finding) = (HashMap::new(), HashMap::new());
    for (index, change) in changes.iter().enumerate().rev() {
        by_path.insert(&change.path, index);
        by_finding.extend(change.findings.iter().map(|key| ((&key.rule, &key.path), index)));
    }
    for reason in reasons {
        match reason.path.as_ref().and_then(|path| by_path.get(path)) {
            Some(&index) => entries[index].reach[0].consumers.extend(reason.services.iter().map(String::as_str)),
            None if !is_in_statements(reason) => entries.push(Entry::of_reason(checked, reason)),
            None => {}
        }
    }
    // A question that leaves the status alone, as about a reworded doc, is no warning.
    let in_doubt: HashSet<_> = reasons.iter().filter_map(|reason| reason.path.as_ref()).collect();
    for (entry, change) in entries.iter_mut().zip(changes) {
        if entry.level == Level::Warning
            && change.findings.is_empty()
            && change.question.is_some()
            && !in_doubt.contains(&change.path)
        {
            entry.level = Level::Note;
        }
    }
    let blocked: HashSet<_> = checked.blocking.iter().filter_map(|reason| reason.path.as_ref()).collect();
    for entry in entries.iter_mut().filter(|entry| entry.level == Level::Warning) {
        if entry.change.is_some_and(|change| blocked.contains(&change.path)) {
            entry.level = Level::Error;
        }
    }
    for notice in checked.notices.iter().filter(|notice| notice.rule != notice::FAIL_ON) {
        let newer = notice.finding.as_ref().map(|finding| finding.reader.max(finding.writer));
        let of_newest = notice.finding.as_ref().filter(|_| newer == report.assessment.to);
        let is_old = newer.is_some() && of_newest.is_none() && checked.subject.first_new == 0;
        let is_past = is_old && notice.service.is_none();
        match of_newest.and_then(|finding| by_finding.get(&(&finding.rule, &finding.path))) {
            Some(&index) => entries[index].absorb(notice),
            None if is_past && !all && notice.level != Level::Error => {}
            None => entries.push(Entry { is_past, ..Entry::of_notice(Some(checked), notice) }),
        }
    }
    entries.sort_by_key(|entry| !(entry.rule == Some(notice::INPUT) && entry.level == Level::Error));
    if !all {
        let affordable = CHANGES_TO_RECHECK / changes.len().max(1);
        for (index, entry) in entries.iter_mut().filter(|entry| entry.to_fix.is_some()).enumerate() {
            match index {
                _ if index < affordable => {}
                0 => entry.most_fixes = 1,
                _ => entry.to_fix = None,
            }
        }
    }
    entries
}

/// CODEOWNERS parts its owners with spaces. Any other text, such as a team's name, is one owner.
fn each_owner(owner: &str) -> Vec<&str> {
    let words: Vec<_> = owner.split_whitespace().collect();
    if words.iter().all(|word| word.contains('@')) { words } else { vec![owner] }
}

/// The assessment's own lines, or a notice, say these already.
fn is_in_statements(reason: &Reason) -> bool {
    use ReasonKind::*;
    reason.answers.is_empty()
        && matches!(reason.kind, InvalidInput | Rejected | NoSafeOrder | NeedsOrder | ConsumerBreaks)
}

impl<'a> Entry<'a> {
    fn new(checked: Option<&'a Checked>, level: Level, label: &'static str, title: &'a str) -> Self {
        Entry {
            checked,
            change: None,
            level,
            label,
            title,
            rule: None,
            consequence: None,
            question: None,
            answers: Vec::new(),
            waiver: None,
            at: None,
            is_past: false,
            reach: Vec::from_iter(checked.map(|checked| Reach { checked, paths: &[], consumers: Vec::new() })),
            notice: None,
            to_fix: None,
            most_fixes: usize::MAX,
        }
    }

    fn of_change(checked: &'a Checked, change: &'a Change) -> Self {
        let waiver = checked.waiver_of(change);
        let (level, label) = match change.class {
            _ if waiver.is_some() => (Level::Waived, Level::Waived.word()),
            ChangeClass::Safe => (Level::Note, change.label()),
            _ => (Level::Warning, change.label()),
        };
        Entry {
            change: Some(change),
            rule: change.findings.first().map(|finding| &*finding.rule),
            consequence: change.consequence.as_deref(),
            question: change.question.as_deref().filter(|_| change.question != change.consequence),
            answers: change.answers.iter().collect(),
            waiver,
            at: change.at.clone().map(|at| (change.version, at)),
            reach: vec![Reach { checked, paths: &change.paths, consumers: Vec::new() }],
            to_fix: change.findings.first().cloned(),
            ..Entry::new(Some(checked), level, label, &change.message)
        }
    }

    fn of_reason(checked: &'a Checked, reason: &'a Reason) -> Self {
        let level = if checked.blocking.contains(reason) { Level::Error } else { Level::Warning };
        let label = if reason.answers.is_empty() { reason.status.word() } else { "question" };
        Entry { answers: reason.answers.iter().collect(), ..Entry::new(Some(checked), level, label, &reason.message) }
    }

    pub fn of_notice(checked: Option<&'a Checked>, notice: &'a Notice) -> Self {
        Entry {
            rule: Some(&notice.rule),
            waiver: notice.reason.as_deref(),
            at: notice.at.clone(),
            notice: Some(notice),
            to_fix: notice.finding.as_ref().map(FindingKey::from),
            ..Entry::new(checked, notice.level, notice.level.word(), &notice.message)
        }
    }

    /// Takes in a notice about one of this change's findings.
    fn absorb(&mut self, notice: &'a Notice) {
        self.reach[0].consumers.extend(notice.service.as_deref());
        self.waiver = self.waiver.or(notice.reason.as_deref());
        if notice.level == Level::Error && self.level != Level::Error {
            (self.level, self.to_fix) = (Level::Error, notice.finding.as_ref().map(FindingKey::from));
        }
    }

    /// Whether it needs no more than its one line.
    pub fn is_harmless(&self) -> bool {
        self.level == Level::Note && self.change.is_some()
    }

    /// The finding whose example message shows it.
    pub fn finding(&self) -> Option<Finding> {
        let Some(change) = self.change else { return self.notice?.finding.clone() };
        let (checked, key) = (self.checked?, change.findings.first()?);
        let is_it =
            |it: &Finding| (it.reader, it.writer, &it.rule, &it.path) == (key.reader, key.writer, &key.rule, &key.path);
        let in_report = checked.report.findings.iter().find(|it| is_it(it)).cloned();
        in_report.or_else(|| checked.subject.engine()?.pair(key.reader, key.writer).findings.into_iter().find(is_it))
    }

    /// Each fix is tried on a copy of the review, so ask only for as many as are shown.
    pub fn fixes(&self, most: usize) -> Vec<Fix> {
        let Some((checked, key)) = self.checked.zip(self.to_fix.as_ref()).filter(|_| self.level <= Level::Warning)
        else {
            return Vec::new();
        };
        let is_committed = |edit: &FixEdit| {
            checked.subject.origins.get(edit.version).is_some_and(|origin| matches!(origin.tree, Tree::Commit(..)))
        };
        let fixes = checked
            .subject
            .engine()
            .map(|engine| engine.first_fixes(key.reader, key.writer, &key.rule, &key.path, most.min(self.most_fixes)));
        fixes.into_iter().flatten().filter(|fix| !fix.edits.iter().any(is_committed)).collect()
    }

    /// Where it lies in a working file. A removal is shown in the new version if a finding points there.
    pub fn place(&self) -> Option<Place> {
        let Some(change) = self.change else { return self.notice?.place.clone() };
        let checked = self.checked?;
        let own = self.at.as_ref().and_then(|(version, at)| checked.subject.place(*version, at));
        if Some(change.version) == checked.report.assessment.to {
            return own;
        }
        self.finding().and_then(|it| Notice::of_finding(&checked.subject, self.level, &it).place).or(own)
    }

    /// Whom it affects, each with a heading: subjects with their fields, consumers and owners. `most` limits each list.
    pub fn audience(&self, names_subject: bool, most: usize) -> Vec<(&'static str, String)> {
        let listed = |names: Vec<String>| {
            let more = names.len().saturating_sub(most);
            let shown = names.into_iter().take(most).chain((more > 0).then(|| format!("and {more} more")));
            shown.collect::<Vec<_>>().join(", ")
        };
        let distinct =
            |names: BTreeSet<&str>| listed(names.into_iter().filter(|it| !it.is_empty()).map(code).collect());
        let paths: BTreeSet<_> = self.reach.iter().flat_map(|reach| reach.paths).map(String::as_str).collect();
        let consumers = self.reach.iter().flat_map(|reach| reach.consumers.iter().copied()).collect();
        let owners = self.reach.iter().flat_map(|reach| {
            let review = &reach.checked.subject.review;
            let broken = review.services.iter().filter(|service| reach.consumers.contains(&&*service.name));
            broken
                .filter_map(|service| service.owner.as_deref())
                .chain(review.owner.as_deref().filter(|_| names_subject))
        });
        let subjects = self.reach.iter().filter(|_| names_subject).map(|reach| code(reach.checked.subject.name()));
        let lines = [
            (if self.reach.len() == 1 { "subject" } else { "subjects" }, listed(subjects.collect())),
            ("fields", if paths.len() > 1 { distinct(paths) } else { String::new() }),
            ("consumers", distinct(consumers)),
            ("owners", distinct(owners.flat_map(each_owner).collect())),
        ];
        lines.into_iter().filter(|(_, names)| !names.is_empty()).collect()
    }

    /// The example message in a sentence or two, for outputs that have no room for a table.
    pub fn example(&self) -> Option<String> {
        const CHARACTERS: usize = 200;
        let finding = self.finding()?;
        let witness = notice::own_example(&finding)?;
        let shown = |value: &serde_json::Value| code(text::clip(&value.to_string(), CHARACTERS));
        let written = shown(&witness.written);
        Some(match (notice::own_mark(&finding), &witness.error, &witness.read) {
            (Some(mark), None, _) => format!("{} (in {written})", mark.text),
            (_, Some(error), _) => format!("Reading {written} fails: {error}"),
            (_, _, read) => format!("{written} is read as {}", shown(read.as_ref()?)),
        })
    }
}
