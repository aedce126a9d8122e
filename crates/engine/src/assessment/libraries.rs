//! Which client library the answer assumes, and where the others would differ.

use skew_model::{Client, Pair, Reading, ServiceRole, Settings, Wire, text};

use super::Proposal;

impl Proposal<'_> {
    pub(super) fn assumed_library(&self) -> Option<String> {
        let (review, format) = (&self.engine.review, self.engine.format.id());
        let client = review.client.filter(|it| it.format() == format).or_else(|| Client::of(format).next())?;
        let consumers = review.services.iter().filter(|it| it.role == ServiceRole::Consumer);
        let (named, unnamed): (Vec<_>, Vec<_>) = consumers.partition(|it| it.client.is_some());
        Some(match (named.is_empty(), unnamed.is_empty()) {
            (true, _) => format!("Assumes that consumers use {}.", client.label()),
            (false, true) => "Uses the library that each consumer names.".into(),
            (false, false) => format!("Assumes {} for each consumer that names no library.", client.label()),
        })
    }

    /// Listed consumers say what they use, so this is only for a review that lists none.
    pub(super) fn libraries_differ(&self) -> Option<String> {
        if self.engine.review.services.iter().any(|it| it.role == ServiceRole::Consumer) || self.changes.is_empty() {
            return None;
        }
        let (old, new) = (self.old_name(), self.new_name());
        Some(match (self.outcomes(self.new, self.old), self.outcomes(self.old, self.new)) {
            (None, None) => return None,
            (Some(backward), None) => format!("Libraries differ when {new} reads {old} data: {backward}."),
            (None, Some(forward)) => format!("Libraries differ when {old} reads {new} data: {forward}."),
            (Some(backward), Some(forward)) if backward == forward => format!("Libraries differ: {backward}."),
            (Some(backward), Some(forward)) => {
                format!("Libraries differ when {new} reads {old} data: {backward}. The other way round, {forward}.")
            }
        })
    }

    /// Changes and findings are for the review's library, while the status is for the listed consumers' own.
    pub(super) fn other_libraries(&self) -> Option<String> {
        let (review, format) = (&self.engine.review, self.engine.format.id());
        let consumers = review.services.iter().filter(|it| it.role == ServiceRole::Consumer);
        let usual = review.client.filter(|it| it.format() == format).or_else(|| Client::of(format).next())?;
        let outcomes =
            |client| [self.outcome_for(client, self.new, self.old), self.outcome_for(client, self.old, self.new)];
        let is_used = |&client: &Client| client != usual && consumers.clone().any(|it| it.client == Some(client));
        let differing: Vec<Client> =
            Client::of(format).filter(is_used).filter(|&it| outcomes(it) != outcomes(usual)).collect();
        let users = consumers.filter(|it| it.client.is_some_and(|client| differing.contains(&client)));
        let (users, libraries) =
            (text::list(users.map(|it| text::code(&it.name))), differing.iter().map(|it| it.label()));
        (!differing.is_empty()).then(|| {
            format!(
                "The history and the change list are for {}. The status follows the library of {users}, {}, which \
                 reads this change differently.",
                usual.label(),
                libraries.collect::<Vec<_>>().join(" or ")
            )
        })
    }

    fn outcome_for(&self, client: Client, reader: usize, writer: usize) -> Wire {
        let engine = self.engine;
        let settings = &Settings { client: Some(client), ..engine.settings().clone() };
        let ask = |pair: &Pair<_>| engine.format.wire(&Pair { settings, ..*pair }, Reading::Whole);
        engine.with_pair(reader, writer, ask).unwrap_or(Wire::Unknown).max(Wire::Lossy)
    }

    /// Such as "Java and Python (fastavro) read it; Node (avsc) fails". `None` if all agree.
    fn outcomes(&self, reader: usize, writer: usize) -> Option<String> {
        let engine = self.engine;
        let outcome = |client: Client| (self.outcome_for(client, reader, writer), client.label());
        let mut outcomes: Vec<(Wire, &str)> = Client::of(engine.format.id()).map(outcome).collect();
        outcomes.sort_by_key(|&(wire, _)| wire);
        let clause = |alike: &[(Wire, &str)]| {
            let (one, several) = match alike[0].0 {
                Wire::Safe | Wire::Lossy => ("reads it", "read it"),
                Wire::Unknown => ("may not read it", "may not read it"),
                Wire::Misreads => ("gets wrong values", "get wrong values"),
                Wire::Fails => ("fails", "fail"),
            };
            format!("{} {}", text::list(alike.iter().map(|it| it.1)), if alike.len() == 1 { one } else { several })
        };
        let clauses: Vec<String> = outcomes.chunk_by(|one, other| one.0 == other.0).map(clause).collect();
        (clauses.len() > 1).then(|| clauses.join("; "))
    }
}
