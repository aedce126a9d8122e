//! Takes in what a registry printed, and warns of what it may be hiding.

use skew_model::{Problem, text::code};

use super::Intake;
use crate::{
    records::{self, Record},
    scan,
};

/// Confluent answers `/schemas` with at most this many entries, unless it is set up otherwise.
const LIST_CAP: usize = 1000;

impl Intake {
    pub(super) fn take_records(&mut self, text: &str, label: &str) -> Result<(), Problem> {
        let (mut schemas, mut shows_deletions, mut unsupported) = (0, false, None);
        records::read(text, &mut |record| {
            match &record {
                Record::Schema(schema) => {
                    schemas += 1;
                    // Only the lists that name their subjects have a `deleted` key to give.
                    shows_deletions |= schema.deleted.is_some() || schema.subject.is_none();
                }
                Record::Damaged { line, owner } => {
                    let cause = format!("{label} has a damaged or cut-off record on line {line}");
                    self.warnings.push(Problem::warning(match owner {
                        Some((subject, number)) => format!("{cause}, so `v{number}` of {} is empty.", code(subject)),
                        None => format!("{cause}, which is left out."),
                    }));
                    self.lost_a_record |= owner.is_none();
                }
                Record::Unsupported(problem) => unsupported = Some(problem.clone()),
                _ => {}
            }
            self.answers.extend(self.registry.apply(record, self.input).map(|schema| (self.input, schema)));
        });
        let is_dump = text[..text.floor_char_boundary(1024)].contains("keytype");
        let is_array = scan::skip_blank(text).starts_with('[');
        if is_array && !is_dump {
            self.warnings.extend(list_warnings(label, schemas, shows_deletions));
        }
        self.is_export |= is_dump || is_array || schemas > 1;
        self.registry_bytes += text.len();
        self.met(match schemas {
            _ if is_dump => "a dump of the `_schemas` topic",
            0 | 1 if !is_array => "a registry's answer",
            _ => "a registry's list",
        });
        unsupported.map_or(Ok(()), Err)
    }

    pub(super) fn holds_only_config(&self) -> bool {
        let holds_schemas = !self.files.is_empty() || !self.answers.is_empty() || self.registry.has_subjects();
        self.registry.has_loose_config() && !holds_schemas && self.saved.is_none() && !self.lost_a_record
    }
}

/// What a registry's list may be hiding.
fn list_warnings(label: &str, entries: usize, shows_deletions: bool) -> impl Iterator<Item = Problem> {
    let capped = (entries == LIST_CAP).then(|| {
        format!(
            "{label} has exactly 1,000 entries, which is Confluent's limit for one answer, so some versions are \
             probably missing. Ask for the rest with `offset=1000`."
        )
    });
    let unmarked = (entries > 0 && !shows_deletions).then(|| {
        format!(
            "{label} doesn't say which versions are deleted, so Skew treats them all as live. Karapace lists deleted \
             versions without marking them: compare with `/subjects/SUBJECT/versions`."
        )
    });
    capped.into_iter().chain(unmarked).map(Problem::warning)
}
