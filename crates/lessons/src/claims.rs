use std::collections::BTreeMap;

use skew_model::{Report, Verdict};

/// What the content says of a review, such as `order = "any"`. docs/learning.md lists the keys.
pub type Claims = BTreeMap<String, String>;

/// The report's own value for a claim's key. `None` for a key that takes more than a report, such as `plan`.
pub fn fact(report: &Report, key: &str) -> Option<&'static str> {
    const UNANSWERED: &str = "unanswered";
    if let Some((reader, writer)) = pair_named(&report.versions, key) {
        return Some(report.wire[reader][writer].map_or(UNANSWERED, |wire| wire.word()));
    }
    Some(match key {
        "verdict" => report.headline.verdict.word(),
        "order" => report.transitions.last().map_or(UNANSWERED, |it| it.order.word()),
        mode => match report.modes.get(&mode.parse().ok()?)? {
            Some(true) => Verdict::Accepted.word(),
            Some(false) => Verdict::Refused.word(),
            None => UNANSWERED,
        },
    })
}

/// The reader and the writer of a key such as `v1 reads v2`.
pub fn pair_named(versions: &[String], key: &str) -> Option<(usize, usize)> {
    let index = |name| versions.iter().position(|it| it == name);
    let (reader, writer) = key.split_once(" reads ")?;
    Some((index(reader)?, index(writer)?))
}
