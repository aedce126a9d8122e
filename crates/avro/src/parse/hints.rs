//! Guesses at what the author of a broken schema meant.

use skew_json_text::Node;
use skew_model::{
    Problem,
    text::{clip, code},
};

use crate::schema::{Field, Kind, Type, short};

/// Advice is given in the syntax of the file that it is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Idl,
}

pub fn misplaced_logical_type(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::Json => {
            "Readers ignore a `logicalType` on a field. It belongs inside the type: \
            `\"type\": {\"type\": …, \"logicalType\": …}`."
        }
        Syntax::Idl => "Readers ignore a `logicalType` on a field. Put the annotation before the type.",
    }
}

pub fn no_type(node: &Node) -> &'static str {
    match node.get("type") {
        Some(inner) if inner.as_object().is_some() || inner.as_array().is_some() => {
            "Outside a field, `type` must be a name in quotes. Remove the object around this type."
        }
        Some(_) => "The `type` must be a name in quotes.",
        None if node.get("fields").is_some() => "This needs `\"type\": \"record\"`.",
        None => "This object needs a `type`, such as `\"type\": \"record\"`.",
    }
}

/// The error for a name with no definition. Unless it is a typo, this asks for the file that defines it.
pub fn unknown_type(spelled: &str, full: &str, mut defined: Vec<&str>, syntax: Syntax) -> Problem {
    let name = code(clip(spelled, 80));
    if let Some(advice) =
        foreign_word(&spelled.to_ascii_lowercase(), syntax).filter(|_| !spelled.starts_with(char::is_uppercase))
    {
        return Problem::error(format!("The name {name} is not a type here. {advice}"));
    }
    defined.sort_unstable();
    let primitives = Kind::PRIMITIVES.map(|kind| kind.word());
    if let Some(meant) = closest(spelled, &primitives) {
        return Problem::error(format!("The name {name} is not a type. Did you mean {}?", code(meant)));
    }
    let guess = closest(spelled, &defined).map(|meant| format!(" Did you mean {}?", code(meant))).unwrap_or_default();
    let message = format!("The type {name} is not defined.{guess} If it is in another file,");
    let could_be_a_name = spelled.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '.');
    match syntax {
        _ if !could_be_a_name || spelled.is_empty() => Problem::error(format!("The name {name} is not a type.")),
        Syntax::Json => {
            Problem::error(format!("{message} add that file as a reference.")).asking_for(format!("{full}.avsc"))
        }
        Syntax::Idl => Problem::error(format!("{message} import that file.")),
    }
}

fn closest<'a>(spelled: &str, names: &[&'a str]) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let wanted = short(spelled).to_ascii_lowercase();
    let allowed = if wanted.len() > 6 { 2 } else { usize::from(wanted.len() > 2) };
    let comparable = names.iter().filter(|name| wanted.len().max(short(name).len()) <= LONGEST_COMPARED);
    let distances = comparable.map(|name| (strsim::osa_distance(&wanted, &short(name).to_ascii_lowercase()), *name));
    distances.min().filter(|(distance, _)| *distance <= allowed).map(|(_, name)| name)
}

/// Words from other languages, and Avro's own in the wrong place.
fn foreign_word(word: &str, syntax: Syntax) -> Option<String> {
    let instead = |meant: &str| format!("Did you mean `{meant}`?");
    let nested = |rest: &str| format!("It needs an object of its own: `\"type\": {{\"type\": {rest}}}`.");
    let logical_with = |base: &str, name: &str, more: &str| match syntax {
        Syntax::Json => format!("Write `{{\"type\": \"{base}\", \"logicalType\": \"{name}\"{more}}}`."),
        Syntax::Idl => {
            "IDL has `date`, `time_ms`, `timestamp_ms`, `uuid` and `decimal(9, 2)`. Use `@logicalType` for the others."
                .into()
        }
    };
    let logical = |base: &str, name: &str| logical_with(base, name, "");
    Some(match word {
        "integer" | "int32" | "short" => instead("int"),
        "int64" | "bigint" => instead("long"),
        "number" | "float64" => instead("double"),
        "bool" => instead("boolean"),
        "str" | "text" | "varchar" => instead("string"),
        "binary" => instead("bytes"),
        "object" | "struct" => instead("record"),
        "list" => instead("array"),
        "union" => "A union is a list of its branches, such as `[\"null\", \"string\"]`.".into(),
        "array" => nested("\"array\", \"items\": …"),
        "map" => nested("\"map\", \"values\": …"),
        "enum" => nested("\"enum\", \"name\": …, \"symbols\": […]"),
        "record" => nested("\"record\", \"name\": …, \"fields\": […]"),
        "fixed" => nested("\"fixed\", \"name\": …, \"size\": …"),
        "date" | "time-millis" => logical("int", word),
        "timestamp" | "datetime" => logical("long", "timestamp-millis"),
        "timestamp-millis" | "timestamp-micros" | "time-micros" => logical("long", word),
        "uuid" => logical("string", word),
        "decimal" => logical_with("bytes", word, ", \"precision\": 9, \"scale\": 2"),
        _ => return None,
    })
}

pub fn bad_default(field: &Field, types: &[Type], syntax: Syntax) -> String {
    let default = field.default.as_ref().unwrap_or_default();
    let ty = &types[field.ty];
    let advice = match (&ty.kind, default.as_str()) {
        (_, Some("null")) => " Write `null` without quotes.".into(),
        (Kind::Union(_), _) if default.is_null() && syntax == Syntax::Idl => " Add `null` to the union.".into(),
        _ if default.is_null() && syntax == Syntax::Idl => " To allow null, make the type `union { null, … }`.".into(),
        (Kind::Union(_), _) if default.is_null() => " Add `\"null\"` to the union.".into(),
        _ if default.is_null() => format!(" To allow null, make the type `[\"null\", {}]`.", optional_example(ty)),
        (Kind::Boolean | Kind::Int | Kind::Long, Some(_)) if ty.logical.is_none() => " Leave out the quotes.".into(),
        _ => String::new(),
    };
    format!(
        "The default {} doesn't fit the type of {}.{advice}",
        code(clip(&default.to_string(), 40)),
        code(&field.name)
    )
}

fn optional_example(ty: &Type) -> String {
    let is_one_word = Kind::primitive(ty.label()).is_some() && ty.props.is_empty();
    if is_one_word { format!("\"{}\"", ty.label()) } else { "…".into() }
}
