//! A user's own message, typed as plain JSON or in Avro's JSON encoding.

use skew_json_text::{Kind as Json, Member, Node};
use skew_model::{
    Misfit,
    text::{clip, code, count, list},
};

use super::{Datum, MOST_DEPTH, MOST_VALUES, binary::below, human, render};
use crate::schema::{
    Field, Kind, Ty,
    defaults::{Defaults, special_number},
};

type Parsed = Result<Datum, Box<Misfit>>;

pub fn too_large() -> String {
    format!("This message is too large; the limit is {MOST_VALUES} values, nested {MOST_DEPTH} deep.")
}

fn misfit(reason: String) -> Box<Misfit> {
    Box::new(Misfit { path: String::new(), reason })
}

pub fn from_json(ty: Ty, text: &str) -> Result<Datum, Misfit> {
    let document = skew_json_text::parse(text, 0).map_err(|error| *misfit(error.message))?;
    let mut parser = MessageParser { text, defaults: Defaults::new(&ty.graph.types), steps: 0 };
    let parsed = parser.value(ty, &document.root, 0).map_err(|misfit| *misfit);
    if parser.steps > MOST_VALUES { Err(*misfit(too_large())) } else { parsed }
}

struct MessageParser<'a> {
    text: &'a str,
    defaults: Defaults<'a>,
    /// Trying the branches of nested unions can take exponential time.
    steps: usize,
}

impl MessageParser<'_> {
    fn value(&mut self, ty: Ty, node: &Node, depth: usize) -> Parsed {
        self.steps += 1 + ty.fields().len() / 8;
        if self.steps > MOST_VALUES || depth > MOST_DEPTH {
            return Err(misfit(too_large()));
        }
        match (&ty.kind, &node.kind) {
            (Kind::Union(_), _) => self.branch(ty, node, depth),
            (Kind::Record(_), Json::Object(members)) => self.record(ty, members, depth),
            (&Kind::Array(items), Json::Array(nodes)) => nodes
                .iter()
                .map(|item| self.value(ty.at(items), item, depth + 1))
                .collect::<Result<_, _>>()
                .map(Datum::Array),
            (&Kind::Map(values), Json::Object(members)) => {
                let entry = |it: &Member| Ok((it.key.to_string(), self.value(ty.at(values), &it.value, depth + 1)?));
                members.iter().map(entry).collect::<Result<_, _>>().map(Datum::Map)
            }
            _ => scalar(ty, node).unwrap_or_else(|| Err(self.unexpected(ty, node))).map_err(misfit),
        }
    }

    fn unexpected(&self, ty: Ty, node: &Node) -> String {
        let found = match node.kind {
            Json::Object(_) => "an object".into(),
            Json::Array(_) => "an array".into(),
            _ => code(clip(&self.text[node.span.range()], 40)),
        };
        format!("Expected {}, found {found}.", code(ty.words()))
    }

    fn record(&mut self, ty: Ty, members: &[Member], depth: usize) -> Parsed {
        let mut given = vec![None; ty.fields().len()];
        for (likely, member) in members.iter().enumerate() {
            let unknown =
                || below(&member.key, misfit(format!("The record {} has no such field.", code(ty.short_name()))));
            given[ty.position_of(&member.key, likely).ok_or_else(unknown)?] = Some(&member.value);
        }
        let fill = |(field, node): (&Field, Option<&Node>)| {
            let value = match node {
                Some(node) => self.value(ty.at(field.ty), node, depth + 1),
                None => self
                    .defaults
                    .value(field)
                    .map_err(|_| misfit("This field is missing, and has no usable default.".into())),
            };
            value.map_err(|it| below(&field.name, it))
        };
        ty.fields().iter().zip(given).map(fill).collect::<Result<_, _>>().map(Datum::Record)
    }

    /// `{"string": "a"}` names its branch. A bare value takes the first that it fits.
    fn branch(&mut self, union: Ty, node: &Node, depth: usize) -> Parsed {
        let named = node.as_object().and_then(|members| match members {
            [only] => {
                let position = |label: &dyn Fn(&Ty) -> bool| union.branches().position(|branch| label(&branch));
                let at =
                    position(&|it| it.label() == only.key).or_else(|| position(&|it| it.short_name() == only.key))?;
                Some((at, &only.value))
            }
            _ => None,
        });
        let mut misfits = Vec::new();
        for (at, node) in named.into_iter().chain((0..union.branch_ids().len()).map(|at| (at, node))) {
            let depth = depth + usize::from(render::branch_key(union, at).is_some());
            match self.value(union.branch(at), node, depth) {
                Ok(datum) => return Ok(Datum::Branch(at, Box::new(datum))),
                Err(_) if matches!(union.branch(at).kind, Kind::Null) => {}
                Err(misfit) if self.steps > MOST_VALUES => return Err(misfit),
                Err(misfit) => misfits.push(misfit),
            }
        }
        let inside = misfits.iter().filter(|misfit| !misfit.path.is_empty()).count();
        let revealing = match () {
            _ if named.is_some() || misfits.len() == 1 => misfits.into_iter().next(),
            _ => misfits.into_iter().find(|misfit| inside == 1 && !misfit.path.is_empty()),
        };
        Err(revealing.unwrap_or_else(|| misfit(self.unexpected(union, node))))
    }
}

/// `None` if this kind of JSON is not for this type at all.
fn scalar(ty: Ty, node: &Node) -> Option<Result<Datum, String>> {
    if let Json::String(text) | Json::Number(text) = &node.kind
        && let Some(parsed) = human::parse(&ty, text)
    {
        return Some(parsed);
    }
    let real = || match &node.kind {
        Json::Number(text) => text.parse::<f64>().ok(),
        _ => special_number(node.as_str()?),
    };
    Some(match (&ty.kind, &node.kind) {
        (Kind::Null, Json::Null) => Ok(Datum::Null),
        (Kind::Boolean, Json::Bool(value)) => Ok(Datum::Boolean(*value)),
        (Kind::Int | Kind::Long, Json::Number(text)) => {
            let fits = |number: &i64| matches!(ty.kind, Kind::Long) || i32::try_from(*number).is_ok();
            let wrong = || {
                format!(
                    "The value {} is not a whole number that fits in {}.",
                    code(clip(text, 40)),
                    code(ty.kind.word())
                )
            };
            text.parse().ok().filter(fits).map(Datum::Integer).ok_or_else(wrong)
        }
        (Kind::Float, _) => Ok(Datum::Float(real()? as f32)),
        (Kind::Double, _) => Ok(Datum::Double(real()?)),
        (Kind::String, Json::String(text)) => Ok(Datum::String(text.to_string())),
        (Kind::Bytes | Kind::Fixed(_), Json::String(text)) => bytes(ty, text),
        (Kind::Enum(enumeration), Json::String(symbol)) => {
            let known = || list(enumeration.symbols.iter().map(code));
            let wrong = || {
                format!(
                    "The value {} is not a symbol of {}, which has {}.",
                    code(clip(symbol, 40)),
                    code(ty.short_name()),
                    known()
                )
            };
            enumeration.positions.get(&**symbol).copied().map(Datum::Symbol).ok_or_else(wrong)
        }
        _ => return None,
    })
}

fn bytes(ty: Ty, text: &str) -> Result<Datum, String> {
    let bytes: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
    let bytes = bytes
        .map_err(|_| "Bytes are written as a string with one character for each byte, from `\\u0000` to `\\u00ff`.")?;
    match ty.kind {
        Kind::Fixed(size) if size != bytes.len() => {
            Err(format!("Expected {}, found {}.", count(size, "byte"), bytes.len()))
        }
        _ => Ok(Datum::Bytes(bytes)),
    }
}
