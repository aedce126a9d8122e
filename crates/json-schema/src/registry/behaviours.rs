//! How each registry treats a JSON Schema, and a text as one of them holds it.

use std::rc::Rc;

use skew_model::{Admission, Policy, Problem, Registry, Settings, Severity, Source};

use super::{Ruling, confluent, karapace};
use crate::{
    base::{
        graph::{Print, print},
        values::key,
    },
    schema::{
        Dialect, Draft,
        parse::{Loaded, parse},
    },
};

/// The writer's and the reader's schema, each with its text.
pub type Compared<'a> = [(&'a Loaded, &'a Source); 2];

pub struct Behaviours {
    dialect: Dialect,
    /// Whether the order of keys is ignored when it looks for an equal version.
    sorts_keys: bool,
    /// Whether it can be told to accept a text that only lenient parsers do.
    can_parse_leniently: bool,
    pub has_lenient_policy: bool,
    /// Why it raises an error before comparing anything.
    obstacle: fn(&Loaded) -> Option<&'static str>,
    compare: fn(Compared, Policy) -> Ruling,
}

pub const fn behaviours(registry: Registry) -> Behaviours {
    match registry {
        Registry::Confluent => Behaviours {
            dialect: Dialect::DECLARED,
            sorts_keys: false,
            can_parse_leniently: true,
            has_lenient_policy: true,
            obstacle: |_| None,
            compare: confluent::compare,
        },
        Registry::Karapace => Behaviours {
            dialect: Dialect {
                fixed_draft: Some(Draft::V7),
                reads_unused_definitions: true,
                extra_keywords: &["dependentSchemas"],
                ..Dialect::DECLARED
            },
            sorts_keys: true,
            can_parse_leniently: false,
            has_lenient_policy: false,
            obstacle: karapace::obstacle,
            compare: karapace::compare,
        },
    }
}

/// A text as one registry reads it.
pub struct Stored {
    registry: Registry,
    /// `None` if it is invalid there, or has a reference that leads nowhere.
    pub loaded: Option<Rc<Loaded>>,
    /// The first thing that its strict parser rejects.
    defect: Option<Problem>,
    obstacle: Option<&'static str>,
    /// Equal for texts that it takes for one schema. White space never counts.
    pub identity: Print,
}

impl Stored {
    /// `own` is Skew's reading, which serves wherever the registry's is the same.
    pub fn new(source: &Source, own: &Rc<Loaded>, settings: &Settings) -> Stored {
        let behaviours = behaviours(settings.registry);
        let (loaded, defect) = if behaviours.dialect == Dialect::DECLARED && !own.departs_from_draft {
            (Some(own.clone()), None)
        } else {
            let parsed = parse(source, behaviours.dialect, settings.message.as_deref());
            (parsed.loaded.map(Rc::new), parsed.first_invalid)
        };
        let value = skew_json_text::parse(source.main(), 0).map(|it| it.root.to_value()).unwrap_or_default();
        let text = if behaviours.sorts_keys { key(&value) } else { value.to_string() };
        Stored {
            registry: settings.registry,
            defect: defect.or_else(|| loaded.as_ref()?.first_leniency.clone()),
            obstacle: loaded.as_deref().and_then(behaviours.obstacle),
            identity: print(&(text, source.others().collect::<Vec<_>>())),
            loaded,
        }
    }

    /// A warning for a defect that comes from reading the text in another draft. Parsing has reported the others.
    fn explained(&self, defect: &Problem) -> Option<Problem> {
        let (registry, draft) = (self.registry.label(), behaviours(self.registry).dialect.fixed_draft?.label());
        let message = format!("{registry} reads every schema as {draft}, and rejects this one. {}", defect.message);
        Some(Problem { severity: Severity::Warning, message, ..defect.clone() })
    }

    pub fn admission(&self, settings: &Settings) -> Admission {
        let is_strict = settings.strict_parse || !behaviours(self.registry).can_parse_leniently;
        match self.defect.as_ref().filter(|_| is_strict) {
            Some(defect) => Admission::Refused(Vec::from_iter(self.explained(defect))),
            None => Admission::Admitted,
        }
    }

    fn comparable(&self) -> Result<&Loaded, String> {
        let can_pass_defects = behaviours(self.registry).can_parse_leniently && self.loaded.is_some();
        if let Some(defect) = self.defect.as_ref().filter(|_| !can_pass_defects) {
            return Err(self.explained(defect).unwrap_or_else(|| defect.clone()).message);
        }
        match (&self.loaded, self.obstacle) {
            (Some(loaded), None) => Ok(loaded),
            (_, Some(obstacle)) => Err(obstacle.into()),
            (None, _) => Err(format!("{} raises an error on a `$ref` that it can't resolve.", self.registry.label())),
        }
    }
}

/// The writer comes first.
pub fn ruling([writer, reader]: [(&Stored, &Source); 2], settings: &Settings) -> Ruling {
    let compared = [(writer.0.comparable()?, writer.1), (reader.0.comparable()?, reader.1)];
    (behaviours(settings.registry).compare)(compared, settings.policy)
}
