//! What was understood, in one line.

use std::collections::BTreeSet;

use skew_model::{
    FormatId, Review,
    text::{code, count, list},
};

use crate::{detect, lookalikes, sniff::sniff};

pub fn summary(reviews: &[Review], source: &str, skipped: &[String]) -> String {
    let versions = || reviews.iter().flat_map(|review| &review.versions);
    let mut summary = count(versions().count(), "version");
    if let [review] = reviews {
        let sniffed: Vec<_> = versions().map(|version| sniff(&version.text)).collect();
        summary.extend(review.subject.as_ref().map(|subject| format!(" of {}", code(subject))));
        let is_readable =
            versions().zip(&sniffed).all(|(it, &signs)| lookalikes::unsupported_schema(&it.text, signs).is_none());
        let format = review.format.or_else(|| detect::detect(review, &sniffed).ok()).filter(|_| is_readable);
        summary.extend(format.map(|format| match format {
            FormatId::JsonSample => " as sample events".into(),
            _ => format!(" in {}", format.label()),
        }));
    } else {
        summary += &format!(" of {}", count(reviews.len(), "subject"));
    }
    let references: BTreeSet<&String> = versions().flat_map(|version| version.files.keys()).collect();
    if !references.is_empty() {
        summary += &format!(", with {},", count(references.len(), "referenced file"));
    }
    summary += &format!(" from {source}.");
    if !skipped.is_empty() {
        summary += &format!(" Skipped {}.", list(skipped));
    }
    format!("Read {summary}")
}
