//! What the engine relies on in a [`Format`], checked on the example of each of its rules.

use std::collections::BTreeSet;

use skew_model::{Client, Example, Finding, Format, Pair, Reading, Registry, Settings, Side, Source, Wire};

/// An example's versions, parsed: the writer, any version between, and the reader.
struct History<F: Format> {
    format: F,
    settings: Settings,
    versions: Vec<(Source, F::Schema)>,
}

impl<F: Format + Default> History<F> {
    fn of(example: &Example) -> Self {
        let (format, mut settings) = (F::default(), Settings::default());
        (example.adjust)(&mut settings);
        let parse = |text: &str| {
            let source = Source::alone(text);
            let parsed = format.parse(&source, &settings);
            (source, parsed.schema.unwrap_or_else(|| panic!("{:?} in {text}", parsed.problems)))
        };
        let texts = [Some(example.writer), example.between, Some(example.reader)];
        let versions = texts.into_iter().flatten().map(parse).collect();
        History { format, settings, versions }
    }

    fn side(&self, index: usize) -> Side<'_, F::Schema> {
        let (source, schema) = &self.versions[index];
        Side { index, name: ["v1", "v2", "v3"][index], source, schema }
    }

    fn last(&self) -> usize {
        self.versions.len() - 1
    }

    fn ask<T>(&self, reader: usize, writer: usize, settings: &Settings, ask: impl Fn(&Pair<F::Schema>) -> T) -> T {
        let between: Vec<_> = (reader.min(writer) + 1..reader.max(writer)).map(|index| self.side(index)).collect();
        ask(&Pair { between: &between, ..Pair::new(self.side(reader), self.side(writer), settings) })
    }

    /// The example's settings under each registry, and with each of the format's libraries.
    fn every_setting(&self) -> Vec<Settings> {
        let registries = Registry::ALL.iter().map(|&registry| Settings { registry, ..self.settings.clone() });
        let clients = Client::of(self.format.id()).map(|it| Settings { client: Some(it), ..self.settings.clone() });
        registries.chain(clients).collect()
    }
}

fn each_example_raises_its_rule_and_proves_it<F: Format + Default>() {
    for rule in F::default().rules() {
        let history = History::<F>::of(&rule.example);
        let findings = |pair: &Pair<_>| history.format.findings(pair, rule.example.reading);
        let findings = history.ask(history.last(), 0, &history.settings, findings);
        let finding = findings.iter().find(|it| it.rule == rule.id);
        let finding = finding.unwrap_or_else(|| panic!("{} is not among {findings:#?}", rule.id));
        if !matches!(finding.wire, Wire::Safe | Wire::Unknown) {
            assert_eq!(finding.witness.as_ref().map(|it| it.outcome()), Some(finding.wire), "{}", rule.id);
        }
    }
}

fn each_rule_is_listed_once_and_explained<F: Format + Default>() {
    let (format, mut ids) = (F::default(), BTreeSet::new());
    for rule in format.rules() {
        assert!(ids.insert(rule.id) && rule.id.starts_with(&format!("{}/", format.id())), "{}", rule.id);
        assert!(rule.explanation.ends_with('.') && rule.remedy.ends_with('.'), "{}", rule.id);
    }
    assert!(!ids.is_empty());
}

fn an_unchanged_schema_raises_nothing<F: Format + Default>() {
    for rule in F::default().rules() {
        let history = History::<F>::of(&Example { reader: rule.example.writer, between: None, ..rule.example });
        history.ask(1, 0, &history.settings, |pair| {
            // What can't be checked in one version can't be in two.
            let findings = history.format.findings(pair, Reading::Whole);
            assert!(findings.iter().all(|it| it.wire == Wire::Unknown && it.rule == rule.id), "{findings:#?}");
            assert!(history.format.same(pair) || !history.format.has_registry(), "{}", rule.id);
        });
    }
}

fn the_quick_answers_agree_with_the_findings<F: Format + Default>() {
    for rule in F::default().rules() {
        let history = History::<F>::of(&rule.example);
        let format = &history.format;
        let agree = |pair: &Pair<F::Schema>| {
            let (findings, context) = (format.findings(pair, Reading::Whole), (rule.id, pair.settings));
            let worst = findings.iter().map(|it| it.wire).max().unwrap_or_default();
            assert_eq!(format.wire(pair, Reading::Whole), worst, "{context:?}");
            if format.has_registry() {
                assert_eq!(format.registry(pair) == Ok(false), findings.iter().any(|it| it.refuses), "{context:?}");
            }
            if let Some(in_words) = format.findings_in_words(pair, Reading::Whole) {
                let bare = |it: &Finding| (it.rule.clone(), it.path.clone(), it.wire, it.refuses);
                assert_eq!(Vec::from_iter(in_words.iter().map(bare)), Vec::from_iter(findings.iter().map(bare)));
            }
        };
        for settings in history.every_setting() {
            history.ask(history.last(), 0, &settings, agree);
            history.ask(0, history.last(), &settings, agree);
        }
    }
}

fn the_registry_and_the_library_do_not_affect_each_other<F: Format + Default>() {
    for rule in F::default().rules() {
        let history = History::<F>::of(&rule.example);
        let answers = |pair: &Pair<_>| (history.format.registry(pair), history.format.wire(pair, Reading::Whole));
        let (registry, wire) = history.ask(history.last(), 0, &history.settings, answers);
        for settings in history.every_setting() {
            let other = history.ask(history.last(), 0, &settings, answers);
            assert!(settings.registry != history.settings.registry || other.0 == registry, "{}", rule.id);
            assert!(settings.client != history.settings.client || other.1 == wire, "{}", rule.id);
        }
    }
}

fn an_outline_lists_parents_first_with_distinct_keys_and_real_paths<F: Format + Default>() {
    for rule in F::default().rules() {
        let history = History::<F>::of(&rule.example);
        let side = history.side(history.last());
        let mut keys = BTreeSet::new();
        for (index, field) in history.format.outline(side, &history.settings).into_iter().enumerate() {
            assert!(field.parent.is_none_or(|parent| parent < index), "{}: {field:?}", rule.id);
            assert!(!field.is_field || history.format.has_path(side.schema, &history.settings, &field.path));
            assert!(keys.insert(field.key), "{}: {}", rule.id, field.path);
        }
    }
}

macro_rules! contract {
    ($($module:ident: $format:ty),+) => {$(
        mod $module {
            contract!(@ $format:
                each_example_raises_its_rule_and_proves_it
                each_rule_is_listed_once_and_explained
                an_unchanged_schema_raises_nothing
                the_quick_answers_agree_with_the_findings
                the_registry_and_the_library_do_not_affect_each_other
                an_outline_lists_parents_first_with_distinct_keys_and_real_paths
            );
        }
    )+};
    (@ $format:ty: $($clause:ident)+) => {$(
        #[test]
        fn $clause() {
            super::$clause::<$format>();
        }
    )+};
}

contract!(
    avro: skew_avro::Avro,
    protobuf: skew_protobuf::Protobuf,
    json_schema: skew_json_schema::JsonSchema,
    json_sample: skew_json_schema::JsonSample
);
