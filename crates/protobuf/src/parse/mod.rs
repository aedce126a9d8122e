//! Text to [`Schema`]. protox parses each file; linking is done here, because it must go on past a missing import.

mod built_in;
mod declare;
mod descriptor;
mod features;
mod fields;
mod imports;
mod lexical;
mod options;
mod places;
mod rewrite;
mod services;
mod unit;
mod validate;
mod warnings;

use std::hash::{DefaultHasher, Hash, Hasher};

use prost::Message as _;
use skew_model::{Parsed, Problem, Settings, Source, Span};

use self::unit::Unit;
pub(crate) use self::{features::is_feature, fields::camel_case};
use crate::{roots, schema::Schema};

/// Where a text is wrong, and how.
struct ParseError(Span, String);

pub(crate) fn parse(source: &Source, settings: &Settings) -> Parsed<Schema> {
    let mut missing = Vec::new();
    let linked = imports::load(source, roots::chosen(settings), &mut missing).and_then(|units| link(&units));
    let mut problems = warnings::of_imports(source, &missing, linked.as_ref().ok());
    match &linked {
        Ok(schema) => problems.extend(warnings::of_schema(source, schema, settings)),
        Err(ParseError(span, message)) => problems.insert(0, Problem::error(message).at(source, *span)),
    }
    Parsed { schema: linked.ok(), problems }
}

fn link(units: &[Unit]) -> Result<Schema, ParseError> {
    let (mut schema, pending) = declare::types(units)?;
    fields::resolve(&mut schema, units, &pending)?;
    schema.services = services::resolve(&schema, units);
    schema.roots = roots::find(&schema);
    let declarations = units.iter().filter(|unit| !unit.built_in).map(|unit| (unit.syntax, unit.proto.encode_to_vec()));
    schema.digest = digest(declarations.collect::<Vec<_>>());
    schema.comments_digest = digest(units[0].places.comments().collect::<Vec<_>>());
    schema.karapace_obstacle = units.iter().find_map(lexical::karapace_obstacle);
    Ok(schema)
}

/// Equal digests are taken as proof, so this is SipHash and not a quicker, weaker hash.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
