//! What a Rust consumer gets. apache-avro decodes under the writer's schema and then fits the value to the reader's,
//! without looking at the writer's types, so it often differs from Java. This runs its real resolution.

mod schema;
mod value;

use serde_json::Value;
use skew_model::text::code;

use super::{Datum, render};
use crate::{
    issue::{join, within},
    schema::{Graph, Schema, Ty, defaults::Defaults},
};

/// It tries each branch of a union on a copy of the value, so nested unions take exponential time. Past this many
/// steps, by estimate, there is no note.
const MOST_STEPS: usize = 200_000;
const MOST_STEPS_IN_A_DEFAULT: usize = 200;
/// It tries an object on every record that might take it, and fills in that record's defaults in the same way.
const MOST_RECORD_DEFAULTS: usize = 4;
const LONGEST_SHOWN: usize = 60;
const CONSUMER: &str = "A Rust consumer (apache-avro 0.23)";

pub struct RustReader {
    schema: apache_avro::Schema,
    /// How often one record may be resolved: against each record of a union, and then against the one chosen.
    tries: usize,
}

impl RustReader {
    /// `None` for a schema that apache-avro cannot hold, or whose defaults it could expand without end.
    fn new(graph: &Graph) -> Option<RustReader> {
        let tries = 1 + graph.all().map(|ty| ty.branches().filter(|branch| branch.is_record()).count()).max()?;
        let (mut defaults, mut record_defaults) = (Defaults::new(&graph.types), 0);
        for field in graph.all().flat_map(Ty::fields) {
            let ty = graph.at(field.ty);
            if field.default.as_ref().is_some_and(holds_object) && holds_record(ty) {
                record_defaults += 1;
                let is_small = defaults.value(field).is_ok_and(|it| steps(&it, tries) <= MOST_STEPS_IN_A_DEFAULT);
                if !is_small || ty.facts().recursive || record_defaults > MOST_RECORD_DEFAULTS {
                    return None;
                }
            }
        }
        Some(RustReader { schema: schema::convert(graph)?, tries })
    }
}

fn holds_object(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(holds_object))
}

fn holds_record(ty: Ty) -> bool {
    ty.is_record() || ty.children().any(|id| holds_record(ty.at(id)))
}

/// `read` is what Skew's reader gets, if it gets anything.
pub fn note(reader: &Schema, writer: Ty, datum: &Datum, read: Option<&Value>) -> Option<String> {
    let rust = reader.rust_reader.get_or_init(|| RustReader::new(&reader.graph)).as_ref()?;
    let root = reader.graph.root();
    if steps(datum, rust.tries) / if root.is_record() { rust.tries } else { 1 } > MOST_STEPS {
        return None;
    }
    let resolved = match value::to_rust(writer, datum)?.resolve(&rust.schema) {
        Ok(value) => Some(render::json(root, &value::from_rust(root, value)?)),
        Err(_) => None,
    };
    match (read, resolved) {
        (None, None) => None,
        (Some(_), None) => Some(format!("{CONSUMER} fails on this message.")),
        (None, Some(value)) if value.to_string().len() > LONGEST_SHOWN => {
            Some(format!("{CONSUMER} does not fail on this message."))
        }
        (None, Some(value)) => Some(format!("{CONSUMER} does not fail, and reads {}.", code(render::brief(&value)))),
        (Some(read), Some(value)) => {
            let (path, value) = first_difference(String::new(), read, &value)?;
            let branch = value.as_object().and_then(|object| reader.graph.named(object.keys().next()?));
            let shown =
                branch.map_or_else(|| code(render::brief(value)), |it| format!("the branch {}", code(it.short_name())));
            Some(format!("{CONSUMER} gets {shown}{} instead.", within(&path)))
        }
    }
}

fn steps(datum: &Datum, tries: usize) -> usize {
    let sum = |all: &mut dyn Iterator<Item = &Datum>| all.fold(1usize, |sum, it| sum.saturating_add(steps(it, tries)));
    match datum {
        Datum::Branch(_, inner) => steps(inner, tries),
        Datum::Record(values) => sum(&mut values.iter()).saturating_mul(tries),
        Datum::Array(items) => sum(&mut items.iter()).saturating_mul(2),
        Datum::Map(entries) => sum(&mut entries.iter().map(|entry| &entry.1)).saturating_mul(tries + 1),
        _ => 1,
    }
}

fn first_difference<'v>(path: String, ours: &Value, rust: &'v Value) -> Option<(String, &'v Value)> {
    match (ours, rust) {
        _ if ours == rust => None,
        (Value::Object(left), Value::Object(right)) if left.keys().eq(right.keys()) => {
            let mut differing = left.iter().zip(right.values()).filter(|((_, left), right)| left != right);
            differing.find_map(|((key, left), right)| first_difference(join(&path, key), left, right))
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            left.iter().zip(right).find_map(|(left, right)| first_difference(path.clone(), left, right))
        }
        _ => Some((path, rust)),
    }
}
