//! The subjects of an API document: AsyncAPI's message payloads, and OpenAPI's component schemas.

mod asyncapi;
pub(crate) mod uncompared;

use skew_json_text::{Member, Node};
use skew_model::{FormatId, Problem, ServiceRole};

use self::uncompared::Uncompared;
use crate::files::Files;

/// The subject that stands for all that belongs to no other. It has no schema, and is listed only when it changes.
pub(crate) const REST: &str = "rest-of-document";

pub(crate) struct Subject<'n, 'a> {
    pub name: String,
    /// The schema as it is written, which may be a `$ref`, or why it can't be read.
    pub schema: Result<(&'n Node<'a>, Language), Problem>,
    /// The AsyncAPI message whose payload it is.
    pub message: Option<&'n Node<'a>>,
    /// The operations that send or receive it.
    pub operations: Vec<(String, ServiceRole)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Avro,
    Protobuf,
    /// With the member that tells the JSON Schema format which dialect this is.
    JsonSchema(&'static str, &'static str),
}

impl Language {
    const DRAFT_7: Language = Language::JsonSchema("$schema", "http://json-schema.org/draft-07/schema#");
    const DRAFT_2020: Language = Language::JsonSchema("$schema", "https://json-schema.org/draft/2020-12/schema");
    const OPENAPI_3_0: Language = Language::JsonSchema("openapi", "3.0");

    pub fn format(self) -> FormatId {
        match self {
            Language::Avro => FormatId::Avro,
            Language::Protobuf => FormatId::Protobuf,
            Language::JsonSchema(..) => FormatId::JsonSchema,
        }
    }
}

pub(crate) struct Api<'n, 'a> {
    /// In the document's order.
    pub subjects: Vec<Subject<'n, 'a>>,
    pub root: &'n Node<'a>,
    pub is_openapi: bool,
}

impl<'n, 'a> Api<'n, 'a> {
    pub fn read(files: &'n Files<'a>) -> Result<Self, Problem> {
        let root = files.tree(0)?;
        let (subjects, lacking) = match root.get("asyncapi") {
            Some(version) => (asyncapi::subjects(files, root, version)?, "no message with a `payload`"),
            None => (openapi_subjects(root), "nothing under `components.schemas`"),
        };
        if subjects.is_empty() {
            return Err(Problem::error(format!("This document has {lacking}, so there is no schema to check.")));
        }
        Ok(Api { subjects, root, is_openapi: root.get("asyncapi").is_none() })
    }

    /// What is judged of this kind of document, and what is not.
    pub fn scope(&self) -> &'static str {
        match self.is_openapi {
            true => {
                "Skew judges only the named schemas. No registry holds them, so the mode goes by whether a reader would \
                 fail. Changes to paths and parameters that may do harm are listed as the subject `rest-of-document`."
            }
            false => {
                "Skew judges only the messages' payloads. Changes to a message's headers or bindings are listed for \
                 review with it, and changes to channels as the subject `rest-of-document`."
            }
        }
    }

    /// What an AsyncAPI message says besides the subject's schema.
    pub fn around(&self, files: &'n Files<'a>, subject: &Subject<'n, 'a>) -> Uncompared {
        subject.message.map(|message| Uncompared::of_message(files, self, message)).unwrap_or_default()
    }

    pub fn subject(&self, name: &str) -> Option<&Subject<'n, 'a>> {
        self.subjects.iter().find(|subject| subject.name == name)
    }
}

fn openapi_subjects<'n, 'a>(root: &'n Node<'a>) -> Vec<Subject<'n, 'a>> {
    let is_3_0 = root.get("openapi").is_none_or(|version| version_text(version).starts_with("3.0"));
    let language = if is_3_0 { Language::OPENAPI_3_0 } else { Language::DRAFT_2020 };
    let schemas = root.get("components").and_then(|it| it.get("schemas")).or(root.get("definitions"));
    let subject = |member: &'n Member<'a>| Subject {
        name: member.key.to_string(),
        schema: Ok((&member.value, language)),
        message: None,
        operations: Vec::new(),
    };
    members(schemas).iter().map(subject).collect()
}

/// YAML reads `3.0` as a number.
fn version_text(version: &Node) -> String {
    version.as_str().map_or_else(|| version.to_value().to_string(), Into::into)
}

fn members<'n, 'a>(object: Option<&'n Node<'a>>) -> &'n [Member<'a>] {
    object.and_then(Node::as_object).unwrap_or_default()
}
