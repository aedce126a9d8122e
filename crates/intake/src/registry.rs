//! A registry's subjects, as its records leave them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use skew_model::{FormatId, Problem, Review, SubjectVersion, Version, limits, text::code};

use crate::{
    config::Config,
    files::TextFile,
    order::natural_order,
    records::{Record, Reference, Schema, Standing},
};

/// An export's size, and the size of its versions once each has its own copy of its references.
pub const EXPORT_BYTES: usize = 256 * 1024 * 1024;
/// What following a reference costs, beyond its text.
const ENTRY_BYTES: usize = 256;

/// Keyed by number, then by input, so that two inputs that disagree about a version are both kept.
type History = BTreeMap<(i64, usize), Schema>;

#[derive(Default)]
pub struct Registry {
    subjects: BTreeMap<String, History>,
    /// The global setting has the empty name.
    configs: BTreeMap<String, Config>,
    loose_config: Option<Config>,
    with_deletions: BTreeSet<String>,
    spent_bytes: usize,
    /// The plain files that stood in for a reference.
    pub borrowed: BTreeSet<usize>,
    pub problems: Vec<Problem>,
}

impl Registry {
    /// Returns a schema that names no subject, which is then a version like any plain file.
    pub fn apply(&mut self, record: Record, input: usize) -> Option<Schema> {
        match record {
            Record::Schema(schema) if schema.standing == Standing::Rejected => {
                let version = schema.number.map_or("a version".into(), |number| code(format!("v{number}")));
                let of_subject = schema.subject.map(|subject| format!(" of {}", code(subject))).unwrap_or_default();
                let message =
                    format!("Glue rejected {version}{of_subject} (its status is `FAILURE`), so Skew leaves it out.");
                self.problems.push(Problem::warning(message));
            }
            Record::Unsupported(_) => {}
            Record::Schema(schema) => {
                let Some(subject) = schema.subject.clone() else { return Some(schema) };
                self.with_deletions.extend(schema.is_deleted().then(|| subject.clone()));
                let history = self.subjects.entry(subject).or_default();
                let key = schema.number.map_or((i64::MAX, history.len()), |number| (number, input));
                let same = history.range((key.0, 0)..key).next_back().filter(|(_, it)| it.text == schema.text);
                history.insert(same.map_or(key, |(key, _)| *key), schema);
            }
            Record::Config { subject, config } => drop(self.configs.insert(subject.unwrap_or_default(), config)),
            Record::LooseConfig(config) => self.loose_config = Some(config),
            Record::HardDelete { subject, number } => {
                let history = self.subjects.get_mut(&subject)?;
                while let Some((&key, _)) = history.range((number, 0)..=(number, usize::MAX)).next() {
                    history.remove(&key);
                }
            }
            Record::SoftDelete { subject, up_to } => {
                let deleted = self.subjects.get_mut(&subject)?.range_mut(..=(up_to, usize::MAX));
                deleted.for_each(|(_, schema)| schema.deleted = Some(true));
                self.with_deletions.insert(subject);
            }
            Record::Clear { subject: Some(subject) } => {
                self.subjects.get_mut(&subject)?.retain(|_, it| !it.is_deleted())
            }
            Record::Clear { subject: None } => {
                for subject in std::mem::take(&mut self.with_deletions) {
                    self.apply(Record::Clear { subject: Some(subject) }, input);
                }
            }
            // Without the version, its subject could pass a check that it should fail. An empty one cannot pass.
            Record::Damaged { owner, .. } => {
                let (subject, number) = owner?;
                let empty = Schema { subject: Some(subject), number: Some(number), ..Schema::default() };
                return self.apply(Record::Schema(empty), input);
            }
        }
        None
    }

    /// The subjects in natural order, and after them those that another refers to, marked `true`.
    pub fn subjects<'a>(&'a self, others: impl Iterator<Item = &'a Schema>) -> Vec<(bool, String)> {
        let mut referred = BTreeSet::new();
        for schema in self.subjects.values().flat_map(History::values).chain(others) {
            let targets = schema.references.iter().map(|reference| qualified(schema, reference));
            referred.extend(targets.filter(|target| Some(target) != schema.subject.as_ref()));
        }
        let live = self.subjects.iter().filter(|(_, history)| !history.is_empty());
        let mut names: Vec<_> = live.map(|(name, _)| (referred.contains(name), name.clone())).collect();
        names.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| natural_order(&a.1, &b.1)));
        names
    }

    /// The first input that holds a version of `subject`.
    pub fn input_of(&self, subject: &str) -> usize {
        self.subjects[subject].keys().map(|key| key.1).min().unwrap_or_default()
    }

    /// `None`, with a warning, once the export has grown past its limit.
    pub fn review(&mut self, subject: &str, files: &[TextFile]) -> Option<Review> {
        let schemas: Vec<Schema> = self.subjects[subject].values().cloned().collect();
        let format = common_format(schemas.iter().filter(|it| !it.text.is_empty()).map(|it| it.format));
        let versions = schemas.into_iter().map(|schema| self.version(schema, files)).collect::<Option<_>>();
        if versions.is_none() {
            let cause = "the export's versions and their references exceed the limit of 256 MB";
            self.problems
                .push(Problem::warning(format!("The subject {} is left out, because {cause}.", code(subject))));
        }
        Some(Review { subject: Some(subject.into()), format, ..Review::new(versions?) })
    }

    /// The schema with all that it refers to, directly or not. Of two references with one name, the nearer wins.
    pub fn version(&mut self, schema: Schema, plain: &[TextFile]) -> Option<Version> {
        let name = schema.number.map(|number| format!("v{number}"));
        let (mut files, mut bytes, mut missing) = (BTreeMap::new(), schema.text.len(), Vec::new());
        let (mut queue, mut borrowed) = (VecDeque::from([&schema]), Vec::new());
        let mut overhead = 0;
        while let Some(user) = queue.pop_front().filter(|_| self.spent_bytes + bytes + overhead <= EXPORT_BYTES) {
            for reference in &user.references {
                overhead += ENTRY_BYTES + reference.name.len();
                // Past its limit the version is rejected, so one more file would change nothing.
                if files.contains_key(&reference.name) || bytes > limits::VERSION_BYTES {
                    continue;
                }
                let text = if let Some(target) = self.find(user, reference) {
                    queue.push_back(target);
                    &target.text
                } else if let Some(index) = plain.iter().position(|file| file.answers_to(&reference.name)) {
                    borrowed.push(index);
                    &plain[index].text
                } else {
                    let number = Some(reference.number).filter(|&number| number >= 0);
                    let source = SubjectVersion::new(qualified(user, reference), number);
                    missing.extend((!is_built_in(&reference.name)).then(|| (reference.name.clone(), source)));
                    continue;
                };
                bytes += text.len();
                files.insert(reference.name.clone(), text.clone());
            }
        }
        let is_asked_for =
            |name: &String| self.problems.last().is_some_and(|it| it.missing_file.as_ref() == Some(name));
        let warning = missing.first().filter(|(name, _)| !is_asked_for(name)).map(|(name, source)| {
            let owner = schema.subject.as_ref().map_or("This schema".into(), |it| format!("The subject {}", code(it)));
            let request = code(request_for(source));
            let message = format!("{owner} refers to {}, which is missing. Add the answer to {request}.", code(name));
            Problem::warning(message).asking_for(name)
        });
        self.problems.extend(warning);
        self.borrowed.extend(borrowed);
        self.spent_bytes = self.spent_bytes.saturating_add(bytes + overhead).min(EXPORT_BYTES + 1);
        let version = Version {
            name,
            files,
            deleted: schema.is_deleted(),
            registered: schema.standing == Standing::Registered,
            metadata: schema.metadata,
            rule_set: schema.rule_set,
            missing_references: missing.into_iter().collect(),
            ..Version::new(schema.text)
        };
        (self.spent_bytes <= EXPORT_BYTES).then_some(version)
    }

    fn find(&self, user: &Schema, reference: &Reference) -> Option<&Schema> {
        let history = self.subjects.get(&qualified(user, reference))?;
        match reference.number {
            -1 => history.values().rfind(|schema| !schema.is_deleted()),
            number => history.range((number, 0)..=(number, usize::MAX)).next_back().map(|(_, schema)| schema),
        }
    }

    /// A subject's settings, or else its context's or the global ones. A setting that names no subject counts only
    /// if the subject `is_alone`.
    pub fn config(&self, subject: &str, takes_loose: bool) -> Config {
        let [own, context, global] = [subject, context_of(subject), ""].map(|name| self.configs.get(name));
        let loose = self.loose_config.as_ref().filter(|_| takes_loose);
        [own, loose, context, global].into_iter().flatten().fold(Config::default(), Config::or)
    }

    pub fn has_subjects(&self) -> bool {
        !self.subjects.is_empty()
    }

    pub fn has_loose_config(&self) -> bool {
        self.loose_config.is_some()
    }
}

/// The registry's path for one version.
pub fn request_for(SubjectVersion { subject, version, .. }: &SubjectVersion) -> String {
    format!("/subjects/{subject}/versions/{}", version.map_or("latest".into(), |number| number.to_string()))
}

/// The format that all state, if they agree.
pub fn common_format(mut formats: impl Iterator<Item = Option<FormatId>>) -> Option<FormatId> {
    let first = formats.next()?;
    first.filter(|_| formats.all(|format| format == first))
}

/// `:.eu:` of `:.eu:orders`. Empty in the default context.
fn context_of(subject: &str) -> &str {
    let end = subject.strip_prefix(":.").and_then(|rest| rest.find(':'));
    &subject[..end.map_or(0, |end| end + 3)]
}

/// A reference stays in its user's context unless it names one.
fn qualified(user: &Schema, reference: &Reference) -> String {
    match context_of(&reference.subject) {
        "" => format!("{}{}", context_of(user.subject.as_deref().unwrap_or_default()), reference.subject),
        ":.:" => reference.subject[3..].into(),
        _ => reference.subject.clone(),
    }
}

pub fn is_built_in(name: &str) -> bool {
    name.starts_with("google/") || name.starts_with("confluent/")
}
