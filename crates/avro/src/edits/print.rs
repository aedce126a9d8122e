//! JSON for a type or a default, to be put into another version's text.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use skew_json_text::edit::quote;

use crate::schema::{Graph, Kind, Logical, Ty};

/// A type with more parts or levels than this is not copied.
const MOST_PARTS: usize = 2_000;
const MOST_LEVELS: usize = 24;

pub struct Printer<'a> {
    /// The schema that the text goes into. Its named types are used by name, and others are defined.
    target: &'a Graph,
    defined: FxHashSet<Rc<str>>,
    parts: usize,
}

pub fn field(name: &str, ty: &str, default: Option<&Value>) -> String {
    let default = default.map(|default| format!(", \"default\": {default}")).unwrap_or_default();
    format!("{{\"name\": {}, \"type\": {ty}{default}}}", quote(name))
}

impl<'a> Printer<'a> {
    pub fn new(target: &'a Graph) -> Self {
        Printer { target, defined: FxHashSet::default(), parts: 0 }
    }

    pub fn ty(&mut self, ty: Ty, namespace: Option<&str>) -> Option<String> {
        self.parts = 0;
        self.part(ty, namespace, 0)
    }

    fn part(&mut self, ty: Ty, namespace: Option<&str>, depth: usize) -> Option<String> {
        self.parts += 1;
        if depth > MOST_LEVELS || self.parts > MOST_PARTS {
            return None;
        }
        let mut members = vec![format!("\"type\": {}", quote(ty.kind.word()))];
        let mut inner = namespace;
        if let Some(name) = &ty.get().name {
            let (own, short) =
                name.declared.rsplit_once('.').map_or((None, &*name.declared), |(own, it)| (Some(own), it));
            let spelled = quote(if own == namespace { short } else { &name.declared });
            if self.target.named(&name.declared).is_some() || !self.defined.insert(name.declared.clone()) {
                return Some(spelled);
            }
            members.push(format!("\"name\": {spelled}"));
            members.extend((own.is_none() && namespace.is_some()).then(|| "\"namespace\": \"\"".into()));
            inner = own;
        }
        let mut part = |id| self.part(ty.at(id), inner, depth + 1);
        let listed = |items: Vec<String>| format!("[{}]", items.join(", "));
        match &ty.kind {
            Kind::Union(union) => return union.branches.iter().map(|&id| part(id)).collect::<Option<_>>().map(listed),
            &Kind::Array(items) => members.push(format!("\"items\": {}", part(items)?)),
            &Kind::Map(values) => members.push(format!("\"values\": {}", part(values)?)),
            Kind::Fixed(size) => members.push(format!("\"size\": {size}")),
            Kind::Record(record) => {
                let fields =
                    record.fields.iter().map(|it| Some(field(&it.declared, &part(it.ty)?, it.default.as_ref())));
                members.push(format!("\"fields\": {}", listed(fields.collect::<Option<_>>()?)));
            }
            Kind::Enum(enumeration) => {
                members
                    .push(format!("\"symbols\": {}", listed(enumeration.symbols.iter().map(|it| quote(it)).collect())));
                members
                    .extend(enumeration.default.map(|at| format!("\"default\": {}", quote(&enumeration.symbols[at]))));
            }
            primitive if ty.props.is_empty() => return Some(quote(primitive.word())),
            _ => {}
        }
        members.extend(ty.props.iter().map(|(key, value)| format!("{}: {value}", quote(key))));
        Some(format!("{{{}}}", members.join(", ")))
    }
}

/// The blandest default that every reader can use, if there is one.
pub fn blank(ty: Ty) -> Option<Value> {
    const MOST_VALUES: u32 = 16;
    ty.facts().smallest.filter(|&size| size <= MOST_VALUES).and_then(|_| blank_within(ty, MOST_VALUES))
}

fn blank_within(ty: Ty, levels: u32) -> Option<Value> {
    Some(match &ty.kind {
        Kind::Null => Value::Null,
        Kind::Boolean => false.into(),
        Kind::Int | Kind::Long => 0.into(),
        Kind::Float | Kind::Double => 0.0.into(),
        Kind::String if ty.logical == Some(Logical::Uuid) => apache_avro::Uuid::nil().to_string().into(),
        Kind::Bytes if ty.logical.is_some() => "\0".into(),
        Kind::String | Kind::Bytes => "".into(),
        Kind::Fixed(size) => "\0".repeat(*size).into(),
        Kind::Array(_) => json!([]),
        Kind::Map(_) => json!({}),
        Kind::Enum(enumeration) => (&**enumeration.symbols.get(enumeration.default.unwrap_or(0))?).into(),
        // Java 1.12.1 cannot use an empty array in a union.
        Kind::Union(_) => {
            let is_plain = |first: &Ty| !matches!(first.kind, Kind::Array(_)) && !first.is_record();
            blank_within(ty.branches().next().filter(is_plain)?, levels)?
        }
        Kind::Record(record) => {
            let levels = levels.checked_sub(1)?;
            let fields =
                record.fields.iter().map(|it| Some((it.declared.to_string(), blank_within(ty.at(it.ty), levels)?)));
            Value::Object(fields.collect::<Option<_>>()?)
        }
    })
}
