//! Which keywords count in a text: what it says about itself, and who reads it.

use skew_json_text::Node as Json;

use super::Draft;

/// How one kind of program reads a schema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// The draft that it uses whatever the text says.
    pub fixed_draft: Option<Draft>,
    /// Whether a text that names no draft means every keyword that it uses, and OpenAPI's `nullable` counts.
    pub follows_keywords: bool,
    pub reads_unused_definitions: bool,
    /// Keywords that count although their draft lacks them.
    pub extra_keywords: &'static [&'static str],
}

impl Dialect {
    /// The draft that the text names, or else draft 7.
    pub const DECLARED: Dialect =
        Dialect { fixed_draft: None, follows_keywords: false, reads_unused_definitions: false, extra_keywords: &[] };
    /// What the author meant, which decides what happens to real messages.
    pub const INTENDED: Dialect = Dialect { follows_keywords: true, ..Dialect::DECLARED };
}

/// What a text says about its own keywords.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Unnamed,
    Named(Draft),
    /// Draft 4 with `nullable`.
    OpenApi30,
}

impl Language {
    pub fn of(document: &Json) -> Option<Language> {
        let is_version = |word, start| match document.get(word).map(Json::to_value) {
            Some(serde_json::Value::String(version)) => version.starts_with(start),
            // YAML reads `3.0` as a number.
            Some(version) => version.is_number() && version.to_string().starts_with(start),
            None => false,
        };
        if is_version("openapi", "3.0") || is_version("swagger", "2") {
            Some(Language::OpenApi30)
        } else if is_version("openapi", "3") {
            Some(Language::Named(Draft::V2020))
        } else {
            Draft::named_by(document.get("$schema")?.as_str()?).map(Language::Named)
        }
    }

    pub fn draft(self) -> Draft {
        match self {
            Language::Unnamed => Draft::default(),
            Language::Named(draft) => draft,
            Language::OpenApi30 => Draft::V4,
        }
    }
}

/// Snowplow's schemas all name its own metaschema, which only adds `self` to JSON Schema.
pub fn is_snowplow(address: &str) -> bool {
    address.contains("://iglucentral.com/schemas/com.snowplowanalytics.self-desc/")
}
