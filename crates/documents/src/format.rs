//! Any format, reading YAML and API documents as well as its own plain text.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;
use skew_model::{
    Admission, Conversion, Edit, ExpandContract, Field, Finding, Format, FormatId, Location, Message, MigrationDraft,
    Misfit, Pair, Parsed, Payload, Problem, Reading, Remedy, RemedyEdit, Role, Rule, Scrutiny, ServiceRole, Settings,
    Side, Source, Variation, Wire, Witness,
};

use crate::{
    api::uncompared,
    edit::carried_back,
    translate::{Translation, as_warning, needs_translation},
};

/// In an API document, `Settings::message` chooses the subject.
#[derive(Default)]
pub struct WithDocuments<F>(F);

pub struct Schema<S> {
    plain: S,
    /// `None` if the format read the user's own text.
    translation: Option<Translation>,
}

impl<S> Schema<S> {
    fn is_subject(&self) -> bool {
        self.translation.as_ref().is_some_and(|it| !it.subjects.is_empty())
    }

    fn is_openapi(&self) -> bool {
        self.translation.as_ref().is_some_and(|it| it.is_openapi)
    }
}

fn plain<S>(side: Side<'_, Schema<S>>) -> Side<'_, S> {
    let source = side.schema.translation.as_ref().map_or(side.source, |it| &it.source);
    Side { index: side.index, name: side.name, source, schema: &side.schema.plain }
}

/// The format must not take the subject's name for the name of one of its own roots.
fn with_settings<T>(is_subject: bool, settings: &Settings, ask: impl FnOnce(&Settings) -> T) -> T {
    if is_subject { ask(&Settings { message: None, ..settings.clone() }) } else { ask(settings) }
}

fn with_pair<S, T>(pair: &Pair<Schema<S>>, ask: impl FnOnce(&Pair<S>) -> T) -> T {
    let between: Vec<_> = pair.between.iter().copied().map(plain).collect();
    with_settings(pair.reader.schema.is_subject() || pair.writer.schema.is_subject(), pair.settings, |settings| {
        ask(&Pair {
            declared: pair.declared,
            between: &between,
            ..Pair::new(plain(pair.reader), plain(pair.writer), settings)
        })
    })
}

fn location<S>(side: Side<Schema<S>>, at: Option<Location>) -> Option<Location> {
    let Some(translation) = &side.schema.translation else { return at };
    Some(translation.location(at?, side.source))
}

/// No registry holds an OpenAPI document's schemas, so a mode goes by whether real messages fail.
fn goes_by_messages<S>(pair: &Pair<Schema<S>>) -> bool {
    pair.reader.schema.is_openapi() && pair.writer.schema.is_openapi()
}

fn placed<S>(pair: &Pair<Schema<S>>, reading: Reading, mut findings: Vec<Finding>) -> Vec<Finding> {
    if reading == Reading::Whole && goes_by_messages(pair) {
        findings.retain(|it| !it.refuses || it.wire != Wire::Safe);
        findings.iter_mut().for_each(|it| (it.refuses, it.code) = (it.wire == Wire::Fails, None));
    }
    for finding in &mut findings {
        finding.reader_at = location(pair.reader, finding.reader_at.take());
        finding.writer_at = location(pair.writer, finding.writer_at.take());
    }
    findings
}

impl<F: Format> WithDocuments<F> {
    /// Whole new plain texts of `side`, as whole new texts of the user's. They may hold `$ref`s taken from `other`.
    fn own_texts(
        &self,
        side: Side<Schema<F::Schema>>,
        other: Side<Schema<F::Schema>>,
        edited: impl IntoIterator<Item = (u32, String)>,
    ) -> Option<BTreeMap<u32, String>> {
        let Some(translation) = &side.schema.translation else { return Some(edited.into_iter().collect()) };
        let references: FxHashMap<_, _> =
            other.schema.translation.iter().chain([translation]).flat_map(|it| it.references.clone()).collect();
        carried_back(side.source, translation, self.id(), &references, edited)
    }

    fn own_remedy(&self, pair: &Pair<Schema<F::Schema>>, remedy: Remedy) -> Option<Remedy> {
        let mut edits = Vec::new();
        for (role, side, other) in [(Role::Reader, pair.reader, pair.writer), (Role::Writer, pair.writer, pair.reader)]
        {
            let mut edited =
                remedy.edits.iter().filter(|it| it.role == role).map(|it| (it.file, it.text.clone())).peekable();
            if edited.peek().is_some() {
                edits.extend(self.own_texts(side, other, edited)?.into_iter().map(|(file, text)| RemedyEdit {
                    role,
                    file,
                    text,
                }));
            }
        }
        Some(Remedy { edits, ..remedy })
    }
}

// A method that was left to its default would quietly switch that part of a format off.
#[deny(clippy::missing_trait_methods)]
impl<F: Format> Format for WithDocuments<F> {
    type Schema = Schema<F::Schema>;

    fn parse(&self, source: &Source, settings: &Settings) -> Parsed<Self::Schema> {
        let translate = || Translation::new(source, self.id(), settings.message.as_deref());
        let translation = match needs_translation(source).then(translate).transpose() {
            Ok(translation) => translation,
            Err(problem) => return Parsed::failed(problem),
        };
        let Parsed { schema, problems } = match &translation {
            None => self.0.parse(source, settings),
            Some(translation) => {
                let parse = |settings: &Settings| self.0.parse(&translation.source, settings);
                let parsed = with_settings(!translation.subjects.is_empty(), settings, parse);
                let missing = translation.uncompared.missing.clone().map(as_warning);
                let problems = parsed.problems.into_iter().map(|it| translation.problem(it, source));
                Parsed { problems: problems.chain(missing).collect(), ..parsed }
            }
        };
        Parsed { schema: schema.map(|plain| Schema { plain, translation }), problems }
    }

    fn admission(&self, side: Side<Self::Schema>, settings: &Settings) -> Admission {
        let admission = with_settings(side.schema.is_subject(), settings, |it| self.0.admission(plain(side), it));
        let Some(translation) = &side.schema.translation else { return admission };
        let own = |problem: Problem| translation.problem(problem, side.source);
        match admission {
            Admission::Admitted => admission,
            Admission::Refused(problems) => Admission::Refused(problems.into_iter().map(own).collect()),
            Admission::Raises(problem) => Admission::Raises(own(problem)),
        }
    }

    fn findings(&self, pair: &Pair<Self::Schema>, reading: Reading) -> Vec<Finding> {
        placed(pair, reading, with_pair(pair, |pair| self.0.findings(pair, reading)))
    }

    fn findings_in_words(&self, pair: &Pair<Self::Schema>, reading: Reading) -> Option<Vec<Finding>> {
        Some(placed(pair, reading, with_pair(pair, |pair| self.0.findings_in_words(pair, reading))?))
    }

    fn outline(&self, side: Side<Self::Schema>, settings: &Settings) -> Vec<Field> {
        let mut fields = with_settings(side.schema.is_subject(), settings, |it| self.0.outline(plain(side), it));
        if let Some(translation) = &side.schema.translation {
            fields
                .iter_mut()
                .filter(|it| !it.span.range().is_empty())
                .for_each(|it| it.span = translation.span(it.span));
            let own = fields.len();
            let after_own = |it: &Field| Field { parent: it.parent.map(|parent| own + parent), ..it.clone() };
            fields.extend(translation.uncompared.entries.iter().map(after_own));
        }
        fields
    }

    fn remedies(&self, pair: &Pair<Self::Schema>, finding: &Finding) -> Vec<Remedy> {
        let is_translated = pair.reader.schema.translation.is_some() || pair.writer.schema.translation.is_some();
        let remedies = with_pair(pair, |plain| {
            // The format may go by the finding's places, so it gets the finding as it made it.
            let own = if is_translated { self.0.findings(plain, Reading::Whole) } else { Vec::new() };
            self.0.remedies(
                plain,
                own.iter().find(|it| it.rule == finding.rule && it.path == finding.path).unwrap_or(finding),
            )
        });
        remedies.into_iter().filter_map(|remedy| self.own_remedy(pair, remedy)).collect()
    }

    fn migrations(&self, pair: &Pair<Self::Schema>, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
        let own = |texts| self.own_texts(pair.reader, pair.writer, texts);
        let drafts = with_pair(pair, |pair| self.0.migrations(pair, renamed)).into_iter();
        drafts.filter_map(|it| Some(MigrationDraft::new(own(it.expand)?, own(it.contract)?, it.moved))).collect()
    }

    /// The engine asks [`Format::migrations`] instead.
    fn expand_contract(&self, _: &Pair<Self::Schema>, _: &[(String, String)]) -> Vec<ExpandContract> {
        Vec::new()
    }

    fn variations(&self, side: Side<Self::Schema>, settings: &Settings) -> Vec<Variation> {
        let own = |Variation { title, text }| {
            Some(Variation { title, text: self.own_texts(side, side, [(0, text)])?.remove(&0)? })
        };
        let variations = with_settings(side.schema.is_subject(), settings, |it| self.0.variations(plain(side), it));
        variations.into_iter().filter_map(own).collect()
    }

    fn roots(&self, schema: &Self::Schema) -> Vec<String> {
        let subjects = schema.translation.as_ref().filter(|_| schema.is_subject());
        subjects.map_or_else(|| self.0.roots(&schema.plain), |it| it.subjects.clone())
    }

    fn services(&self, schema: &Self::Schema) -> Vec<(String, ServiceRole)> {
        schema.translation.as_ref().map_or_else(|| self.0.services(&schema.plain), |it| it.operations.clone())
    }

    fn has_path(&self, schema: &Self::Schema, settings: &Settings, path: &str) -> bool {
        with_settings(schema.is_subject(), settings, |settings| self.0.has_path(&schema.plain, settings, path))
    }

    fn write(&self, writer: Side<Self::Schema>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        with_settings(writer.schema.is_subject(), settings, |settings| self.0.write(plain(writer), settings, payload))
    }

    fn read(&self, pair: &Pair<Self::Schema>, message: &Message) -> Witness {
        with_pair(pair, |pair| self.0.read(pair, message))
    }

    fn same(&self, pair: &Pair<Self::Schema>) -> bool {
        with_pair(pair, |pair| self.0.same(pair))
    }

    fn registry(&self, pair: &Pair<Self::Schema>) -> Result<bool, String> {
        match goes_by_messages(pair) {
            true => Ok(self.wire(pair, Reading::Whole) != Wire::Fails),
            false => with_pair(pair, |pair| self.0.registry(pair)),
        }
    }

    fn wire(&self, pair: &Pair<Self::Schema>, reading: Reading) -> Wire {
        with_pair(pair, |pair| self.0.wire(pair, reading))
    }

    fn example(&self, pair: &Pair<Self::Schema>, through: Option<&str>) -> Option<Witness> {
        with_pair(pair, |pair| self.0.example(pair, through))
    }

    fn id(&self) -> FormatId {
        self.0.id()
    }

    fn rules(&self) -> Vec<&'static Rule> {
        self.0.rules()
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        uncompared::scrutiny(edit).unwrap_or_else(|| self.0.scrutiny(edit, settings))
    }

    fn has_registry(&self) -> bool {
        self.0.has_registry()
    }

    fn is_registrable(&self, schema: &Self::Schema) -> bool {
        !schema.is_openapi() && self.0.is_registrable(&schema.plain)
    }

    fn looks_between(&self) -> bool {
        self.0.looks_between()
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        self.0.notes(settings)
    }

    fn conversions(&self, schema: &Self::Schema) -> Vec<Conversion> {
        self.0.conversions(&schema.plain)
    }

    fn records(&self, schema: &Self::Schema, block: &[u8], count: usize) -> Vec<Value> {
        self.0.records(&schema.plain, block, count)
    }

    fn message_length(&self, schema: &Self::Schema, bytes: &[u8]) -> Option<usize> {
        self.0.message_length(&schema.plain, bytes)
    }

    fn keep_only(&self, schemas: &[&Self::Schema]) {
        self.0.keep_only(&schemas.iter().map(|schema| &schema.plain).collect::<Vec<_>>());
    }
}
