//! What the content says of a review, and what the engine says of it.

use std::collections::BTreeMap;

use skew_model::{Action, Break, Mode, PairReport, Plan, Report, Verdict, Witness, text::code};

/// What the content says of a review, such as `order = "any"`. docs/learning.md lists the keys.
pub type Claims = BTreeMap<String, String>;

const UNANSWERED: &str = "unanswered";

/// The engine's answers about one review.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    report: &'a Report,
    plan: &'a Plan,
    /// For the claims about a value.
    message: Option<&'a PairReport>,
}

impl<'a> Evidence<'a> {
    /// `message` is the report on the reader and the writer that [`message_pair`] names.
    pub fn new(report: &'a Report, plan: &'a Plan, message: Option<&'a PairReport>) -> Self {
        Evidence { report, plan, message }
    }

    /// The engine's own value for a claim's key. `None` if the key means nothing for this review.
    pub fn value_of(&self, key: &str) -> Option<String> {
        if let Some((_, field)) = key.split_once(": ") {
            let read = example_message(self.message?).and_then(|message| message.read.as_ref()?.get(field));
            return Some(read.map_or("nothing".into(), ToString::to_string));
        }
        fact(self.report, key).map(str::to_owned).or_else(|| plan_fact(self.plan, key))
    }

    pub fn is_valid(&self) -> bool {
        self.report.headline.verdict != Verdict::Invalid
    }

    /// The first claim that does not hold, with the engine's value for it.
    pub fn first_false<'c>(&self, claims: &'c Claims) -> Option<(&'c str, String)> {
        let found = claims.iter().map(|(key, claimed)| (key, claimed, self.value_of(key)));
        let (key, _, value) = found.into_iter().find(|(_, claimed, value)| value.as_ref() != Some(claimed))?;
        Some((key, value.unwrap_or(UNANSWERED.into())))
    }
}

/// The message that shows best what a reader gets from a writer.
pub fn example_message(pair: &PairReport) -> Option<&Witness> {
    pair.findings.iter().find_map(|finding| finding.witness.as_ref()).or(pair.example.as_ref())
}

/// The report's own value for a claim's key. `None` for a key that takes more than a report, such as `plan`.
pub fn fact(report: &Report, key: &str) -> Option<&'static str> {
    if let Some((reader, writer)) = pair_named(&report.versions, key) {
        return Some(report.wire[reader][writer].map_or(UNANSWERED, |wire| wire.word()));
    }
    Some(match key {
        "verdict" => report.headline.verdict.word(),
        "status" => report.assessment.status.word(),
        "order" => report.transitions.last().map_or(UNANSWERED, |it| it.order.word()),
        "weakest_rejecting" => weakest_rejecting(report).map_or(UNANSWERED, Mode::name),
        mode => match report.modes.get(&mode.parse().ok()?)? {
            Some(true) => Verdict::Accepted.word(),
            Some(false) => Verdict::Refused.word(),
            None => UNANSWERED,
        },
    })
}

fn weakest_rejecting(report: &Report) -> Option<Mode> {
    let rejecting = || report.modes.iter().filter(|it| *it.1 == Some(false)).map(|it| *it.0);
    rejecting().find(|&mode| rejecting().all(|other| other.covers(mode)))
}

fn plan_fact(plan: &Plan, key: &str) -> Option<String> {
    let names = |breaks: &[Break]| {
        let mut names: Vec<_> = breaks.iter().map(|it| it.service.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() { "nobody".into() } else { names.join(", ") }
    };
    let words = |skew_model::Step { what, .. }: &skew_model::Step| match what.action {
        Action::Deploy => Some(format!("{} {}", what.service.as_ref()?, what.version.as_ref()?)),
        Action::Wait => Some(format!("wait {}", what.days?)),
        Action::Drain => Some("drain".into()),
        Action::SetMode | Action::Register => None,
    };
    Some(match key {
        "breaks" => names(&plan.breaks),
        "already_broken" => names(&plan.already_broken),
        "plan" | "waits" if !plan.feasible => "no plan".into(),
        "plan" => plan.steps.iter().filter_map(words).collect::<Vec<_>>().join(", "),
        "waits" => plan.steps.iter().filter_map(|it| it.what.days).sum::<u32>().to_string(),
        _ => return None,
    })
}

/// The reader and the writer of a key such as `v1 reads v2`.
pub fn pair_named(versions: &[String], key: &str) -> Option<(usize, usize)> {
    let index = |name| versions.iter().position(|it| it == name);
    let (reader, writer) = key.split_once(" reads ")?;
    Some((index(reader)?, index(writer)?))
}

/// The reader and the writer of the claims about a value, whose keys are like `v2 reads v1: coupon`.
pub fn message_pair(versions: &[String], claims: &Claims) -> Option<(usize, usize)> {
    claims.keys().find_map(|key| pair_named(versions, key.split_once(": ")?.0))
}

/// What a key is about, in words that complete "With your edit, … is".
pub(crate) fn subject(key: &str) -> String {
    match (key, key.split_once(" reads ")) {
        (_, Some((reader, rest))) => match rest.split_once(": ") {
            Some((writer, field)) => format!("the {} that {reader} gets from {writer} data", code(field)),
            None => format!("the result of {reader} reading {rest} data"),
        },
        ("verdict", _) => "the registry's answer".into(),
        ("status", _) => "Skew's answer".into(),
        ("order", _) => "the deploy order".into(),
        ("weakest_rejecting", _) => "the weakest mode that rejects it".into(),
        ("breaks", _) => "the list of consumers that break".into(),
        ("already_broken", _) => "the list of consumers that are broken now".into(),
        ("plan", _) => "the rollout plan".into(),
        ("waits", _) => "the number of days to wait".into(),
        (mode, _) => format!("the answer of {mode}"),
    }
}

/// A claim's value as the page spells it.
pub(crate) fn shown(value: &str) -> String {
    code(if value == Verdict::Refused.word() { "rejected" } else { value })
}
