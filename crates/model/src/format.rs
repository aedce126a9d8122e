use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Edit, ExpandContract, Field, Finding, FormatId, Message, MigrationDraft, Misfit, Pair, Payload, Problem, Reading,
    Remedy, Rule, Scrutiny, ServiceRole, Settings, Side, Source, Variation, Wire, Witness,
};

/// A schema language. It knows readers and writers, and nothing of old and new, modes or services.
///
/// No method may panic, hang or overflow a 1 MiB stack on input within the [limits](crate::limits).
pub trait Format {
    type Schema: 'static;

    fn id(&self) -> FormatId;

    fn rules(&self) -> Vec<&'static Rule>;

    /// Parses as leniently as any registry does. Must not depend on `settings.registry` (see [`Format::admission`]),
    /// `settings.client` or `settings.tolerant`: one parsed schema serves them all.
    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Self::Schema>;

    /// Whether `settings.registry` would take this text as a new version at all.
    fn admission(&self, side: Side<Self::Schema>, settings: &Settings) -> Admission;

    /// Whether `settings.registry` takes the two for one schema, so that registering the second adds nothing.
    /// Called for every pair of versions.
    fn same(&self, pair: &Pair<Self::Schema>) -> bool;

    /// Whether `settings.registry` passes the pair, or the reason why it would raise an error. Called for every cell.
    fn registry(&self, pair: &Pair<Self::Schema>) -> Result<bool, String>;

    /// The worst `wire` of [`Format::findings`]. Called for every cell, so it should make no sentences.
    fn wire(&self, pair: &Pair<Self::Schema>, reading: Reading) -> Wire;

    /// Every finding, with sentences and witnesses. For [`Reading::Whole`], one `refuses` exactly when
    /// [`Format::registry`] is `Ok(false)`; other readings leave the registry out.
    fn findings(&self, pair: &Pair<Self::Schema>, reading: Reading) -> Vec<Finding>;

    /// A plausible message and what the reader gets from it, with skipped and defaulted fields marked.
    /// With a writer's path, that field holds a value that is not its default.
    fn example(&self, pair: &Pair<Self::Schema>, through: Option<&str>) -> Option<Witness>;

    /// Ideas for removing a finding of this pair, best first, for either side. The engine checks each.
    fn remedies(&self, pair: &Pair<Self::Schema>, finding: &Finding) -> Vec<Remedy>;

    /// The root and all that it holds, parents first. A reused type is repeated at each use until
    /// [`OUTLINE_FIELDS`](crate::limits::OUTLINE_FIELDS), and appears at least once. Recursion is cut.
    fn outline(&self, side: Side<Self::Schema>, settings: &Settings) -> Vec<Field>;

    fn has_path(&self, schema: &Self::Schema, settings: &Settings, path: &str) -> bool;

    /// Checks a user's own message against its writer.
    fn write(&self, writer: Side<Self::Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit>;

    /// Reads what [`Format::write`] returned for the pair's writer.
    fn read(&self, pair: &Pair<Self::Schema>, message: &Message) -> Witness;

    /// Ways to get from the writer's shape to the reader's in two steps, best first. `renamed` pairs a writer's path
    /// with the reader's path that replaces it. The engine checks each.
    fn migrations(&self, pair: &Pair<Self::Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        self.expand_contract(pair, renamed).into_iter().map(Into::into).collect()
    }

    /// For a format that edits only main texts. The engine calls [`Format::migrations`], whose default calls this.
    fn expand_contract(&self, _pair: &Pair<Self::Schema>, _renamed: &[(String, String)]) -> Vec<ExpandContract> {
        Vec::new()
    }

    /// About a dozen typical edits, harmless and harmful, the most ordinary first. The engine also applies one after
    /// another, to show what only transitive modes catch: include both halves of such traps, such as adding a field
    /// with a default and dropping the last field's default.
    fn variations(&self, side: Side<Self::Schema>, settings: &Settings) -> Vec<Variation>;

    /// [`Format::findings`] without the witnesses, if that is less work. A verdict waits only for these.
    fn findings_in_words(&self, _pair: &Pair<Self::Schema>, _reading: Reading) -> Option<Vec<Finding>> {
        None
    }

    /// Whether the format's rules judge this difference between two outlines. Nothing is safe unless they do.
    fn scrutiny(&self, _edit: Edit, _settings: &Settings) -> Scrutiny {
        Scrutiny::Unjudged
    }

    /// Whether a registry can hold this format. If not, a mode goes by what happens to real messages.
    fn has_registry(&self) -> bool {
        true
    }

    /// Whether a registry can hold this schema. One that is part of an OpenAPI document is never registered.
    fn is_registrable(&self, _schema: &Self::Schema) -> bool {
        true
    }

    /// Whether answers depend on [`Pair::between`].
    fn looks_between(&self) -> bool {
        false
    }

    /// The assumptions behind the answers, one sentence each.
    fn notes(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
    }

    /// The values that `settings.message` may take.
    fn roots(&self, _schema: &Self::Schema) -> Vec<String> {
        Vec::new()
    }

    /// The producers and consumers that the text itself names, to offer for the review's `services`.
    fn services(&self, _schema: &Self::Schema) -> Vec<(String, ServiceRole)> {
        Vec::new()
    }

    /// The same shape in other formats.
    fn conversions(&self, _schema: &Self::Schema) -> Vec<Conversion> {
        Vec::new()
    }

    /// Decodes up to `count` messages that lie end to end, as in an Avro container file.
    fn records(&self, _schema: &Self::Schema, _block: &[u8], _count: usize) -> Vec<Value> {
        Vec::new()
    }

    /// How many of `bytes` the first message takes, where messages lie end to end. `None` if it is damaged.
    fn message_length(&self, _schema: &Self::Schema, _bytes: &[u8]) -> Option<usize> {
        None
    }

    /// Called after each edit: whatever is remembered only for other schemas can go, so that memory levels off.
    fn keep_only(&self, _schemas: &[&Self::Schema]) {}
}

pub struct Parsed<S> {
    /// `None` exactly when one of the problems is an error.
    pub schema: Option<S>,
    pub problems: Vec<Problem>,
}

impl<S> Parsed<S> {
    pub fn failed(problem: Problem) -> Self {
        Parsed { schema: None, problems: vec![problem] }
    }
}

/// A registry's answer to a new version's text, before any comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    Admitted,
    /// Refused in every mode. The warnings say why, unless parsing already has.
    Refused(Vec<Problem>),
    /// The registry would raise an error of its own, so it has no answer. The warning says why.
    Raises(Problem),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversion {
    pub format: FormatId,
    pub text: String,
}
