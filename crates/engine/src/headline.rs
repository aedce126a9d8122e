//! The report's `headline` and `focus`: the registry's answer for the whole history, and the assessment in brief.

use skew_model::{Headline, Report, Verdict};

use crate::{Engine, problems};

impl Engine {
    /// Fills in `headline` and `focus` from the rest of the report.
    pub(crate) fn write_headline(&self, report: &mut Report) {
        if let Some(error) = report.problems.iter().find(|problem| problem.is_error()) {
            let broken: Vec<usize> = (0..self.len()).filter(|&index| !self.parses(index)).collect();
            report.headline.registry = format!("Skew can't parse {}.", self.name_runs(&broken));
            report.headline.detail = problems::placed(error);
            return;
        }
        let assessment = &report.assessment;
        let newest_step = report.transitions.last().map(|it| (it.to, it.from));
        report.focus = assessment.reasons.iter().find_map(|reason| reason.pair).or(newest_step);
        report.headline = Headline {
            verdict: match report.accepted {
                Some(true) => Verdict::Accepted,
                Some(false) => Verdict::Refused,
                None => Verdict::Invalid,
            },
            registry: self.registry_sentence(report),
            wire: assessment.readers.as_ref().map(|it| it.text.clone()).unwrap_or_default(),
            tone: assessment.readers.as_ref().map_or(assessment.status.tone(), |it| it.tone),
            detail: assessment.summary.clone(),
        };
    }

    fn registry_sentence(&self, report: &Report) -> String {
        let judge = if self.has_registry() { "The registry" } else { report.mode.name() };
        let (newest, proposal) = (self.newest().unwrap_or_default(), self.proposal());
        let counted = report.transitions.iter().filter(|it| Some(it.to) >= proposal);
        let causes: Vec<usize> = counted.filter(|it| it.accepted == report.accepted).map(|it| it.to).collect();
        let named = self.name_runs(if causes.is_empty() { std::slice::from_ref(&newest) } else { &causes });
        let newest_accepted = report.transitions.last().is_some_and(|it| it.accepted == Some(true));
        match report.accepted {
            Some(true) => format!("{judge} accepts {}.", self.labels[newest]),
            Some(false) if newest_accepted => format!("{judge} accepts {}, but rejects {named}.", self.labels[newest]),
            Some(false) => format!("{judge} rejects {named}."),
            None => format!("{judge} has no answer for {named}."),
        }
    }
}
