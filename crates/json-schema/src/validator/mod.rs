//! The validator library, which has the last word on every message that Skew shows.
//!
//! It is given one self-contained draft 2020-12 document and no loader, and is never run on a message that would
//! take it too long or too deep.

mod cost;
mod document;
mod metaschema;

use std::cell::RefCell;

use boon::{Compiler, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
pub use metaschema::Metaschema;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use skew_model::text::{clip, code};

use crate::{base::Name, schema::Graph, solve::Doubt};

/// The library checks every document against its metaschema, unless it is at this host. That check is slower than all
/// the rest of a comparison, and the document is of our own making. Nothing is loaded from the address.
const ADDRESS: &str = "https://json-schema.org/skew";

pub struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
}

/// Why a message is invalid.
pub struct Rejection {
    pub pointer: String,
    pub reason: String,
}

impl Validator {
    /// `pieces` are compiled first, in order: the library's queue is quadratic in what one call has to compile.
    fn compile(document: Value, pieces: &[String]) -> Option<Validator> {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.set_default_draft(boon::Draft::V2020_12);
        // Where `format` is not asserted, the document leaves it out.
        compiler.enable_format_assertions();
        compiler.add_resource(ADDRESS, document).ok()?;
        let mut root = None;
        for piece in pieces {
            root = Some(compiler.compile(&format!("{ADDRESS}#{piece}"), &mut schemas).ok()?);
        }
        Some(Validator { schemas, root: root? })
    }

    fn rejection(&self, message: &Value, near: &str) -> Option<Rejection> {
        let error = self.schemas.validate(message, self.root).err()?;
        Some(nearest(&error, near))
    }
}

/// `Ok(None)` if the message is valid. Of several errors, the one nearest to the pointer `near` is told.
pub fn validate(schema: &Graph, enforce_format: bool, message: &Value, near: &str) -> Result<Option<Rejection>, Doubt> {
    validate_counting(schema, enforce_format, message, near, &mut 0)
}

/// Adds the steps that it takes to `cost`.
pub fn validate_counting(
    schema: &Graph,
    enforce_format: bool,
    message: &Value,
    near: &str,
    cost: &mut usize,
) -> Result<Option<Rejection>, Doubt> {
    let irregular = cost::survey(schema, message, cost)?;
    let compile = || {
        let (document, pieces) = document::write(schema, enforce_format, &irregular);
        Validator::compile(document, &pieces)
    };
    let rejection = match irregular.is_empty() {
        true => schema.validator(enforce_format, compile).map(|validator| validator.rejection(message, near)),
        false => compile().map(|validator| validator.rejection(message, near)),
    };
    rejection.ok_or(Doubt::Keyword("pattern"))
}

fn nearest(root: &ValidationError, near: &str) -> Rejection {
    let mut best: Option<((bool, usize), String, &ValidationError)> = None;
    let mut todo = vec![root];
    while let Some(error) = todo.pop() {
        let pointer = error.instance_location.to_string();
        let on_the_way = near.strip_prefix(&pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let (wraps, branches) = match error.kind {
            ErrorKind::Group | ErrorKind::Schema { .. } | ErrorKind::Reference { .. } | ErrorKind::AllOf => {
                (true, true)
            }
            ErrorKind::AnyOf | ErrorKind::OneOf(None) => (false, on_the_way && near != pointer),
            _ => (false, false),
        };
        let rank = (on_the_way, if on_the_way { pointer.len() } else { 0 });
        if !wraps && best.as_ref().is_none_or(|best| rank > best.0) {
            best = Some((rank, pointer, error));
        }
        todo.extend(error.causes.iter().rev().filter(|_| branches));
    }
    let (_, pointer, error) = best.unwrap_or(((false, 0), String::new(), root));
    let reason = match &error.kind {
        // The library has only seen the pattern's translation.
        ErrorKind::Pattern { got, .. } => format!("{} does not match the pattern", code(clip(got, 60))),
        ErrorKind::FalseSchema => "no value is allowed here".into(),
        ErrorKind::AnyOf | ErrorKind::OneOf(None) => "the value matches no branch".into(),
        ErrorKind::OneOf(Some((a, b))) => format!("the value matches branches {} and {} of `oneOf`", a + 1, b + 1),
        ErrorKind::Not => "the value matches the schema under `not`".into(),
        other => clip(&other.to_string().replace('`', "ˋ"), 200),
    };
    Rejection { pointer, reason }
}

/// The library's checks for `format`, one at a time.
#[derive(Default)]
pub struct Formats(RefCell<FxHashMap<Name, Option<Validator>>>);

impl Formats {
    /// A format that it does not know accepts everything.
    pub fn knows(format: &str) -> bool {
        const KNOWN: &str = "date-time date time duration period email idn-email hostname idn-hostname ipv4 ipv6 uri \
                             uri-reference iri iri-reference uri-template uuid json-pointer relative-json-pointer regex";
        KNOWN.split(' ').any(|known| known == format)
    }

    pub fn accept(&self, format: &Name, value: &Value) -> bool {
        let mut compiled = self.0.borrow_mut();
        let compile = || Validator::compile(json!({"format": &**format}), &[String::new()]);
        compiled
            .entry(format.clone())
            .or_insert_with(compile)
            .as_ref()
            .is_none_or(|it| it.rejection(value, "").is_none())
    }
}
