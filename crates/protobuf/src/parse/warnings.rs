//! What a user should know about a version that parses.

use skew_model::{Problem, Settings, Source, Span, text::code};

use super::imports::Missing;
use crate::{
    roots,
    schema::{Field, Kind, Message, Schema, Syntax},
};

/// Imports that only define options are asked for only when nothing else explains a missing type.
pub(super) fn of_imports(source: &Source, missing: &[Missing], schema: Option<&Schema>) -> Vec<Problem> {
    let is_unexplained = schema.is_some_and(lacks_a_type) && missing.iter().all(|it| it.is_for_options);
    let warn = |it: &Missing| {
        let message =
            format!("The import {} is missing. Add it, so that Skew can check the types in it.", code(&it.name));
        Problem::warning(message).asking_for(&it.name).at(source, it.span)
    };
    missing.iter().filter(|it| !it.is_for_options || is_unexplained).map(warn).collect()
}

fn lacks_a_type(schema: &Schema) -> bool {
    schema.messages.iter().flat_map(|it| &it.fields).any(|field| matches!(field.kind, Kind::Missing))
        || schema.methods().any(|it| it.request.message.is_none() || it.response.message.is_none())
}

pub(super) fn of_schema(source: &Source, schema: &Schema, settings: &Settings) -> Vec<Problem> {
    let at = |span: Span, message: String| Problem::warning(message).at(source, span);
    let absent = roots::chosen(settings).filter(|name| schema.message_named(name).is_none()).map(|name| {
        Problem::warning(format!("The review follows the message {}, which is not in this version.", code(name)))
    });
    let empty = schema.is_empty().then(|| Problem::warning("This file declares no message, enum or service."));
    let edition = schema.files.iter().find(|it| matches!(it.syntax, Syntax::Edition(_))).map(|file| {
        let message = "It is not established how registries check editions. Skew applies their proto3 rules, so \
                       confirm the verdict with your registry. The answers about real messages follow the edition.";
        at(file.syntax_span, message.into())
    });
    let any = first_any(schema, settings).map(|field| {
        let name = code(&field.name);
        at(
            field.spans.whole,
            format!("The field {name} is an `Any`. Skew can't see what it holds, or whether that changed."),
        )
    });
    [absent, empty, edition, any].into_iter().flatten().collect()
}

fn first_any<'a>(schema: &'a Schema, settings: &Settings) -> Option<&'a Field> {
    let mut reached = vec![false; schema.messages.len()];
    roots::of(schema, settings).iter().for_each(|root| roots::reach(schema, root.id, &mut reached));
    let own = schema.messages.iter().filter(|it| reached[it.id] && !it.is_entry() && !schema.is_built_in(&it.head));
    own.flat_map(|it| &it.fields).find(|field| schema.message_of(schema.held_by(field)).is_some_and(Message::is_any))
}
