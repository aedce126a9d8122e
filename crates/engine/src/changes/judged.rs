//! A line of the change list, with its class, its consequence and its questions.

use std::cmp::Reverse;

use skew_model::{Answer, Change, ChangeClass, Declaration, Wire, text::code};

use super::rows::{Likelihood, Row};
use crate::Engine;

pub(crate) const HARMLESS: &str = "I checked: it's harmless";

pub(crate) struct JudgedChange {
    pub change: Change,
    /// Why it needs review whoever reads it, until the user has answered.
    pub doubt: Option<Doubt>,
    /// The user looked at it and found it harmless, which settles what is unknown or lossy about it.
    pub is_reviewed: bool,
    /// What [`Declaration::Reviewed`] knows it by.
    pub key: String,
}

pub(crate) enum Doubt {
    GuessedRename {
        from: String,
    },
    /// With the reasons.
    Unjudged(String),
}

#[derive(Default)]
struct Inquiry {
    doubt: Option<Doubt>,
    question: Option<String>,
    answers: Vec<Answer>,
}

impl Engine {
    pub(super) fn judged(&self, mut row: Row, old: usize, new: usize) -> JudgedChange {
        let declared = &self.review.versions[new];
        let key = format!("{}@{:08x}", row.path, row.digest);
        let is_reviewed = declared.reviewed.contains(&key);
        let meaning_changed = row.paths.iter().any(|path| declared.meaning_changed.contains(path));
        row.findings.sort_by_key(|it| Reverse((it.wire, it.refuses, it.reader)));
        let Inquiry { doubt, question, answers } = self.inquiry(&row, &key, is_reviewed || meaning_changed, (old, new));

        let effects = self.effects(&row, (old, new), meaning_changed);
        let class = match meaning_changed || row.findings.iter().any(super::is_proof) {
            true => ChangeClass::Breaking,
            false if effects.is_empty() && answers.is_empty() => ChangeClass::Safe,
            false => ChangeClass::Risky,
        };
        let findings = row.findings.iter().chain(&row.earlier_findings);
        let mut consequences = Vec::from_iter(findings.clone().next().map(|it| it.message.as_str()));
        consequences.retain(|&it| it != row.message);
        let is_only_a_rejection = row.findings.first().is_some_and(|it| it.refuses && it.wire == Wire::Safe);
        let unchecked = (is_only_a_rejection && !self.is_rejected(&row, new))
            .then(|| format!("That doesn't apply under {}.", self.review.mode));
        consequences.extend(unchecked.as_deref());
        if let Some(Doubt::Unjudged(reasons)) = &doubt {
            consequences.push(reasons);
        }
        let change = Change {
            class,
            new_reads_old: row.wire(new),
            old_reads_new: row.wire(old),
            effect: effects.join("; "),
            consequence: (!consequences.is_empty()).then(|| consequences.join(" ")),
            findings: findings.map(Into::into).collect(),
            not_followed: row.scrutinised.not_followed && class != ChangeClass::Breaking,
            guessed_from: row.renamed_from.filter(|it| it.1 != Likelihood::TakenAsReal).map(|it| it.0),
            question,
            answers,
            path: row.path,
            paths: row.paths,
            message: row.message,
            version: row.version,
            at: row.at,
        };
        JudgedChange { change, doubt, is_reviewed, key }
    }

    /// The one question to ask now. Whether a field was renamed comes before any other.
    fn inquiry(&self, row: &Row, key: &str, is_settled: bool, (old, new): (usize, usize)) -> Inquiry {
        let not_renamed = |from: &str| Answer::new("Not a rename", new, Declaration::NotRenamed { from: from.into() });
        let doubts = &row.scrutinised.doubts;
        let unjudged = (!is_settled && !doubts.is_empty()).then(|| Doubt::Unjudged(doubts.join(" ")));
        if let Some((from, likelihood @ (Likelihood::Guessed | Likelihood::Possible))) = &row.renamed_from {
            let renamed = Declaration::Renamed { from: from.clone(), to: row.path.clone() };
            let guessed = (*likelihood == Likelihood::Guessed).then(|| Doubt::GuessedRename { from: from.clone() });
            return Inquiry {
                doubt: guessed.or(unjudged),
                question: Some(format!("Was {} renamed to {}?", code(from), code(&row.path))),
                answers: vec![Answer::new("Yes, renamed", new, renamed), not_renamed(from)],
            };
        }
        let is_lossy_either_way = self.wire(new, old).min(self.wire(old, new)) == Some(Wire::Lossy);
        let is_open = |wire| wire == Wire::Unknown || wire == Wire::Lossy && is_lossy_either_way;
        let needs_review = unjudged.is_some() || !is_settled && (is_open(row.wire(new)) || is_open(row.wire(old)));
        let question = row.scrutinised.question.clone().filter(|_| !is_settled);
        let mut answers = Vec::new();
        if needs_review || question.is_some() {
            let label = if needs_review { HARMLESS } else { "Same meaning" };
            answers.push(Answer::new(label, new, Declaration::Reviewed { key: key.into() }));
        }
        if row.is_field && row.version == new && (unjudged.is_some() || question.is_some()) {
            answers.push(Answer::new(
                "Its meaning changed",
                new,
                Declaration::MeaningChanged { path: row.path.clone() },
            ));
        }
        let loses_a_value = row.findings.iter().any(|it| it.wire == Wire::Misreads);
        answers.extend(row.renamed_from.iter().filter(|_| loses_a_value).map(|(from, _)| not_renamed(from)));
        Inquiry { doubt: unjudged, question, answers }
    }

    /// Whether the registry rejects it in a direction that the mode checks.
    fn is_rejected(&self, row: &Row, new: usize) -> bool {
        let mode = self.review.mode;
        let is_checked = |reader| if reader == new { mode.checks_backward() } else { mode.checks_forward() };
        row.findings.iter().any(|it| it.refuses && is_checked(it.reader))
    }

    fn effects(&self, row: &Row, (old, new): (usize, usize), meaning_changed: bool) -> Vec<String> {
        let fate =
            |wire, reader: usize, writer: usize| Engine::fate(wire, &self.labels[reader], false, &self.labels[writer]);
        let harmed = [(new, old), (old, new)].into_iter().filter(|&(reader, _)| row.wire(reader) != Wire::Safe);
        let mut effects: Vec<String> = harmed.map(|(reader, writer)| fate(row.wire(reader), reader, writer)).collect();
        if meaning_changed {
            effects.push("its meaning changed, which breaks every consumer that depends on it".into());
        }
        if !row.findings.iter().any(|it| it.wire.breaks()) {
            effects.extend(row.earlier_findings.iter().map(|it| fate(it.wire, it.reader, it.writer)));
            effects.dedup();
            if self.is_rejected(row, new) {
                effects.push(format!("{} rejects it", self.gatekeeper()));
            }
        }
        effects
    }
}
