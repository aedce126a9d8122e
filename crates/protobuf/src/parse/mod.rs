//! Text to [`Schema`]. protox parses each file; linking is done here, because it must go on past a missing import.

mod declare;
mod fields;
mod imports;
mod lexical;
mod places;
mod services;
mod validate;

use std::hash::{DefaultHasher, Hash, Hasher};

use prost::Message as _;
use skew_model::{Parsed, Problem, Settings, Source, Span, text::code};

pub(crate) use self::fields::camel_case;
use crate::{roots, schema::Schema};

/// What is wrong with a text, and where.
struct Flaw(Span, String);

pub(crate) fn parse(source: &Source, settings: &Settings) -> Parsed<Schema> {
    let mut problems = Vec::new();
    match link(source, &mut problems) {
        Ok(schema) => {
            if let Some(name) = roots::chosen(settings).filter(|name| schema.message_named(name).is_none()) {
                let message = format!("The review follows the message {}, which is not in this version.", code(name));
                problems.push(Problem::warning(message));
            }
            Parsed { schema: Some(schema), problems }
        }
        Err(Flaw(span, message)) => {
            problems.insert(0, Problem::error(message).at(source, span));
            Parsed { schema: None, problems }
        }
    }
}

fn link(source: &Source, warnings: &mut Vec<Problem>) -> Result<Schema, Flaw> {
    let units = imports::load(source, warnings)?;
    let (mut schema, pending) = declare::types(&units)?;
    fields::resolve(&mut schema, &units, &pending)?;
    schema.services = services::resolve(&schema, &units);
    schema.roots = roots::find(&schema);
    let declarations = units.iter().filter(|unit| !unit.built_in).map(|unit| unit.proto.encode_to_vec());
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
