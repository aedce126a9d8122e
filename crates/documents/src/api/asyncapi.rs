//! The messages of an AsyncAPI 2 or 3 document, and the operations on them.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use skew_json_text::Node;
use skew_model::{
    Problem, ServiceRole, Span,
    text::{clip, code},
};

use super::{Language, Subject, members, version_text};
use crate::files::{Files, keys, reference_in};

/// A part of each `schemaFormat` that Skew reads.
const SCHEMA_FORMATS: [(&str, Language); 6] = [
    ("vnd.apache.avro", Language::Avro),
    ("vnd.google.protobuf", Language::Protobuf),
    ("vnd.oai.openapi", Language::OPENAPI_3_0),
    ("version=draft-2020", Language::DRAFT_2020),
    ("vnd.aai.asyncapi", Language::DRAFT_7),
    ("application/schema+", Language::DRAFT_7),
];

pub(super) fn subjects<'n, 'a>(
    files: &'n Files<'a>,
    root: &'n Node<'a>,
    version: &Node,
) -> Result<Vec<Subject<'n, 'a>>, Problem> {
    let mut messages = Messages { files, subjects: IndexMap::new(), names: FxHashSet::default() };
    for message in members(root.get("components").and_then(|it| it.get("messages"))) {
        messages.add(&message.value, Some(&message.key), "")?;
    }
    match version_text(version).split('.').next() {
        Some("2") => messages.add_version_2(root)?,
        Some("3") => messages.add_version_3(root)?,
        _ => return Err(files.error("Skew reads versions 2 and 3 of AsyncAPI.", version.span)),
    }
    Ok(messages.subjects.into_values().collect())
}

struct Messages<'n, 'a> {
    files: &'n Files<'a>,
    /// By where each message is defined, since many places may refer to one.
    subjects: IndexMap<Span, Subject<'n, 'a>>,
    names: FxHashSet<String>,
}

impl<'n, 'a> Messages<'n, 'a> {
    fn add_version_2(&mut self, root: &'n Node<'a>) -> Result<(), Problem> {
        for channel in members(root.get("channels")) {
            // Version 2 names an operation after what others may do: they subscribe to what the application sends.
            for (verb, role) in [("subscribe", ServiceRole::Producer), ("publish", ServiceRole::Consumer)] {
                let Some(operation) = self.files.followed(&channel.value)?.get(verb) else { continue };
                let Some(message) = operation.get("message") else { continue };
                let place = format!("{}/{verb}", channel.key);
                let name = operation.get("operationId").and_then(Node::as_str).unwrap_or(&place);
                let alternatives = self.files.followed(message)?.get("oneOf").and_then(Node::as_array);
                for message in alternatives.unwrap_or(std::slice::from_ref(message)) {
                    if let Some(subject) = self.add(message, None, &place)? {
                        subject.operations.push((name.into(), role));
                    }
                }
            }
        }
        Ok(())
    }

    fn add_version_3(&mut self, root: &'n Node<'a>) -> Result<(), Problem> {
        for channel in members(root.get("channels")) {
            for message in members(self.files.followed(&channel.value)?.get("messages")) {
                self.add(&message.value, None, &format!("{}/{}", channel.key, message.key))?;
            }
        }
        for entry in members(root.get("operations")) {
            let operation = self.files.followed(&entry.value)?;
            let sends = operation.get("action").and_then(Node::as_str) == Some("send");
            let role = if sends { ServiceRole::Producer } else { ServiceRole::Consumer };
            let channel = operation.get("channel").map(|it| self.files.followed(it)).transpose()?;
            let messages = match operation.get("messages").and_then(Node::as_array) {
                Some(listed) => Vec::from_iter(listed),
                None => members(channel.and_then(|it| it.get("messages"))).iter().map(|it| &it.value).collect(),
            };
            for message in messages {
                if let Some(subject) = self.add(message, None, &entry.key)? {
                    subject.operations.push((entry.key.to_string(), role));
                }
            }
        }
        Ok(())
    }

    /// The subject for a message that has a payload. It is named by its key among the components, or else by the end
    /// of its `$ref`, its own name, or the `place` where it is used.
    fn add(
        &mut self,
        written: &'n Node<'a>,
        key: Option<&str>,
        place: &str,
    ) -> Result<Option<&mut Subject<'n, 'a>>, Problem> {
        let message = self.files.followed(written)?;
        let Some(payload) = message.get("payload") else { return Ok(None) };
        if !self.subjects.contains_key(&message.span) {
            let referred = reference_in(written).and_then(|reference| keys(reference).pop());
            let own = ["name", "messageId"].into_iter().find_map(|key| message.get(key)?.as_str());
            let names = [key, referred.as_deref(), own, Some(place)].into_iter().flatten().map(String::from);
            let mut names = names.chain((2..).map(|number| format!("{place}-{number}")));
            let name = names.find(|name| self.names.insert(name.clone())).unwrap_or_default();
            let schema = self.schema(message, payload);
            self.subjects
                .insert(message.span, Subject { name, schema, message: Some(message), operations: Vec::new() });
        }
        Ok(self.subjects.get_mut(&message.span))
    }

    /// Version 3 puts `schemaFormat` beside the schema, inside the payload. Version 2 puts it in the message or a trait.
    fn schema(&self, message: &'n Node<'a>, payload: &'n Node<'a>) -> Result<(&'n Node<'a>, Language), Problem> {
        let wrapper = self.files.followed(payload).ok().filter(|it| it.get("schemaFormat").is_some());
        let traits = message.get("traits").and_then(Node::as_array).unwrap_or_default();
        let traits = traits.iter().filter_map(|it| self.files.followed(it).ok());
        let schema = wrapper.and_then(|it| it.get("schema")).unwrap_or(payload);
        let Some(format) = wrapper.into_iter().chain([message]).chain(traits).find_map(|it| it.get("schemaFormat"))
        else {
            return Ok((schema, Language::DRAFT_7));
        };
        let written = format.as_str().unwrap_or_default();
        let known = SCHEMA_FORMATS.into_iter().find(|(part, _)| written.contains(part));
        known.map(|(_, language)| (schema, language)).ok_or_else(|| {
            let message =
                format!("Skew reads JSON Schema, Avro and Protobuf payloads, and not {}.", code(clip(written, 100)));
            self.files.error(message, format.span)
        })
    }
}
