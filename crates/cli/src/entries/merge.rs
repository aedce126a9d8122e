//! A change to a shared type shows up in every subject that uses it. Here those become one entry.

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::PathBuf,
    ptr,
};

use skew_model::Wire;

use super::Entry;
use crate::{
    checked::{Checked, Exit},
    input::Subject,
    notice::{self, Level},
    run::Run,
};

/// A schema file: by its path or, if it came from a registry, by its text.
#[derive(Clone, PartialEq, Eq, Hash)]
enum File {
    Path(PathBuf),
    Text(u64),
}

/// What is equal when two subjects report the same thing.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Cause<'a> {
    file: File,
    rule: Option<&'a str>,
    /// The line and the column. Absent if the entry points at a field that only uses the edited type.
    position: Option<(u32, u32)>,
}

/// Every subject's entries, with one for each cause, the worst first.
pub fn of_run(run: &Run, all: bool) -> Vec<Entry<'_>> {
    let mut found = Vec::new();
    for checked in &run.subjects {
        // One line can hold several changes, such as a type and a default.
        let mut seen: HashMap<Cause, usize> = HashMap::new();
        let is_current = checked.is_touched() || checked.subject.is_edited || checked.exit == Exit::Unusable;
        let is_old_warning = |it: &Entry| it.rule == Some(notice::INPUT) && it.level != Level::Error && !is_current;
        let is_shown = |entry: &Entry| all || run.subjects.len() == 1 || !is_old_warning(entry);
        for entry in without_echoes(super::of_subject(checked, all)).into_iter().filter(is_shown) {
            let cause = cause_of(&entry).map(|cause| {
                let earlier = seen.entry(cause.clone()).or_default();
                *earlier += usize::from(cause.position.is_some());
                (cause, *earlier)
            });
            found.push((cause, entry));
        }
    }
    // The type's own subject has the plainest sentences, so it speaks for the others.
    found.sort_by_key(|(cause, entry)| {
        let is_imported = entry.at.as_ref().is_some_and(|(_, at)| at.file.is_some());
        (cause.as_ref().is_some_and(|(cause, _)| cause.position.is_none()), is_imported)
    });
    let mut entries: Vec<Entry> = run.notices.iter().map(|notice| Entry::of_notice(None, notice)).collect();
    let mut known = HashMap::new();
    for (cause, entry) in found {
        if let Some(&index) = cause.as_ref().and_then(|cause| known.get(cause)) {
            join(&mut entries[index], entry);
            continue;
        }
        if let Some((cause, number)) = cause {
            known.entry((Cause { position: None, ..cause.clone() }, 0)).or_insert(entries.len());
            known.insert((cause, number), entries.len());
        }
        entries.push(entry);
    }
    entries.sort_by_key(|entry| {
        let worst = entry.reach.iter().filter_map(|reach| reach.checked.status()).max();
        (entry.is_harmless(), entry.level, Reverse((entry.change.map(|change| change.class), worst)))
    });
    entries
}

/// How many of `subjects` have every problem that `one` has.
pub fn sharing_causes(run: &Run, one: &Checked, subjects: &[&Checked]) -> usize {
    let reaches = |entry: &Entry, checked: &Checked| entry.reach.iter().any(|reach| ptr::eq(reach.checked, checked));
    let mut causes = of_run(run, false);
    causes.retain(|entry| reaches(entry, one) && (entry.change.is_some() || entry.level == Level::Error));
    let worst = causes.iter().map(|entry| entry.level).min();
    causes.retain(|entry| Some(entry.level) == worst);
    let shares = |checked: &Checked| !causes.is_empty() && causes.iter().all(|entry| reaches(entry, checked));
    subjects.iter().filter(|checked| ptr::eq(**checked, one) || shares(checked)).count()
}

/// A registry may also reject each field that holds a changed type. The change to the type says all there is to fix.
fn without_echoes(entries: Vec<Entry>) -> Vec<Entry> {
    let imported: Vec<_> =
        entries.iter().filter(|it| it.at.as_ref().is_some_and(|(_, at)| at.file.is_some())).collect();
    let echoes: Vec<bool> = entries.iter().map(|entry| is_echo(entry, &imported)).collect();
    entries.into_iter().zip(echoes).filter_map(|(entry, is_echo)| (!is_echo).then_some(entry)).collect()
}

fn is_echo(entry: &Entry, imported: &[&Entry]) -> bool {
    let (Some(change), Some(checked), Some((version, at))) = (entry.change, entry.checked, &entry.at) else {
        return false;
    };
    let is_registrys_alone =
        !change.findings.is_empty() && change.new_reads_old.max(change.old_reads_new) == Wire::Safe;
    let is_inside = |path: &String| path.strip_prefix(&change.path).is_some_and(|it| it.starts_with(['.', '[', '{']));
    let is_cause = |cause: &&Entry| {
        cause.level <= entry.level
            && cause.change.is_some_and(|it| it.class >= change.class && it.paths.iter().any(is_inside))
    };
    let is_unedited = || {
        let (assessment, lines) =
            (&checked.report.assessment, |it| checked.subject.text(it, at.file.as_deref()).map(str::lines));
        let line = lines(*version).and_then(|mut lines| lines.nth((at.line as usize).saturating_sub(1)));
        [assessment.from, assessment.to]
            .iter()
            .all(|it| it.and_then(lines).is_some_and(|mut all| all.any(|it| Some(it) == line)))
    };
    is_registrys_alone && imported.iter().any(is_cause) && is_unedited()
}

/// Where the subjects differ, the entry describes the one that is worse off.
fn join<'a>(known: &mut Entry<'a>, mut other: Entry<'a>) {
    let severity = |entry: &Entry| (entry.change.map(|change| change.class), entry.waiver.is_none());
    let level = known.level.min(other.level);
    if severity(&other) > severity(known) {
        std::mem::swap(known, &mut other);
    }
    known.level = level;
    for reach in other.reach {
        if known.reach.iter().all(|it| !ptr::eq(it.checked, reach.checked) || it.paths != reach.paths) {
            known.reach.push(reach);
        }
    }
}

fn cause_of<'a>(entry: &Entry<'a>) -> Option<Cause<'a>> {
    // Such as that the default mode is weakened or that a type is missing, which is said of every subject.
    let has_no_place = entry.change.is_none() && entry.at.is_none() && entry.answers.is_empty();
    if has_no_place || entry.notice.is_some_and(|notice| notice.asks_for_file) {
        return Some(Cause { file: by_text(entry.title), rule: entry.rule, position: None });
    }
    let (checked, (version, at)) = (entry.checked?, entry.at.as_ref()?);
    let (subject, name, rule) = (&checked.subject, at.file.as_deref(), entry.rule);
    let assessment = &checked.report.assessment;
    if let Some((from, to)) = assessment.from.zip(assessment.to).filter(|_| entry.change.is_some()) {
        let is_edited = |name: Option<&str>| subject.text(from, name) != subject.text(to, name);
        let imports = subject.tidied().versions[to].files.keys().map(|name| Some(name.as_str()));
        let edited: Vec<_> = imports.chain([None]).filter(|&name| is_edited(name)).collect();
        if let ([only], false) = (&edited[..], is_edited(name)) {
            return Some(Cause { file: file_of(subject, to, *only)?, rule, position: None });
        }
    }
    Some(Cause { file: file_of(subject, *version, name)?, rule, position: Some((at.line, at.column)) })
}

fn file_of(subject: &Subject, version: usize, name: Option<&str>) -> Option<File> {
    subject.real_path(version, name).map(File::Path).or_else(|| subject.text(version, name).map(by_text))
}

fn by_text(text: &str) -> File {
    File::Text(BuildHasherDefault::<DefaultHasher>::new().hash_one(text))
}
