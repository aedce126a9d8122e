//! Writes plain JSON definitions (see `definitions`) as IDL.

use serde_json::Value;

use crate::{
    definitions::split,
    types::{LOGICAL_TYPES, PRIMITIVES},
};

const KEYWORDS: &str = "array boolean bytes date decimal double enum error false fixed float idl import int \
    local_timestamp_ms long map namespace null oneway protocol record schema string throws time_ms timestamp_ms true \
    union uuid void";

/// What IDL says with its own syntax, and not with an annotation.
pub const BUILT_IN: [&str; 9] = ["type", "name", "doc", "default", "fields", "symbols", "size", "items", "values"];

pub fn word(name: &str) -> String {
    let quoted = |part: &str| if KEYWORDS.split(' ').any(|it| it == part) { format!("`{part}`") } else { part.into() };
    name.split('.').map(quoted).collect::<Vec<_>>().join(".")
}

pub fn name_in(value: &Value) -> String {
    word(value.as_str().unwrap_or_default())
}

pub fn annotation(key: &str, value: &Value) -> String {
    format!("@{}({value})", if key == "namespace" { key.into() } else { word(key) })
}

pub fn doc(text: &Value) -> Option<String> {
    text.as_str().map(|text| format!("/** {} */", text.replace("*/", "* /")))
}

fn annotations(of: &Value, implied: &[&str]) -> String {
    let is_own = |key: &str| !BUILT_IN.contains(&key) && !implied.contains(&key);
    of.as_object().into_iter().flatten().filter(|it| is_own(it.0)).map(|it| annotation(it.0, it.1) + " ").collect()
}

pub struct Printer<'a> {
    /// Names in this namespace are written short.
    pub namespace: &'a str,
    /// Whether the file writes `string?`, which compilers before Avro 1.11.1 do not read.
    pub uses_question_marks: bool,
}

impl Printer<'_> {
    /// `default` is the field's, which decides the order that `T?` stands for.
    pub fn ty(&self, ty: &Value, default: &Value) -> String {
        match ty {
            Value::String(name) if PRIMITIVES.contains(&name.as_str()) => name.clone(),
            Value::String(name) => word(if split(name).0 == self.namespace { split(name).1 } else { name }),
            Value::Array(branches) => {
                let written: Vec<String> = branches.iter().map(|branch| self.ty(branch, &Value::Null)).collect();
                let null = usize::from(!default.is_null());
                if self.uses_question_marks
                    && written.len() == 2
                    && written[null] == "null"
                    && !written[1 - null].ends_with('>')
                {
                    format!("{}?", written[1 - null])
                } else {
                    format!("union {{ {} }}", written.join(", "))
                }
            }
            _ => self.annotated(ty),
        }
    }

    fn annotated(&self, ty: &Value) -> String {
        let keyword = LOGICAL_TYPES.iter().find(|it| ty["type"] == it.1 && ty["logicalType"] == it.2).map(|it| it.0);
        let (implied, plain): (&[&str], _) = match (keyword, ty["type"].as_str()) {
            (Some("decimal"), _) => {
                let scale = ty["scale"].as_u64().unwrap_or_default();
                (&["logicalType", "precision", "scale"], format!("decimal({}, {scale})", ty["precision"]))
            }
            (Some(keyword), _) => (&["logicalType"], keyword.into()),
            (None, Some("array")) => (&[], format!("array<{}>", self.ty(&ty["items"], &Value::Null))),
            (None, Some("map")) => (&[], format!("map<{}>", self.ty(&ty["values"], &Value::Null))),
            (None, other) => (&[], other.unwrap_or_default().into()),
        };
        annotations(ty, implied) + &plain
    }

    /// Without its doc comment. `written` holds the type and the default as the user wrote them, where they stay.
    pub fn field(&self, field: &Value, written: [Option<&str>; 2]) -> String {
        let ty = written[0].map_or_else(|| self.ty(&field["type"], &field["default"]), str::to_owned);
        let default = written[1].map(str::to_owned).or_else(|| field.get("default").map(Value::to_string));
        let default = default.map(|default| format!(" = {default}")).unwrap_or_default();
        format!("{ty} {}{}{default};", annotations(field, &[]), name_in(&field["name"]))
    }

    /// With `line` before each line but the first.
    pub fn definition(&self, definition: &Value, line: &str) -> String {
        let namespace = definition["namespace"].as_str().unwrap_or_default();
        let implied: &[&str] = if namespace == self.namespace { &["namespace"] } else { &[] };
        let entries = |key: &str| definition[key].as_array().into_iter().flatten();
        let documented = |of: &Value, line: &str| doc(&of["doc"]).map(|doc| doc + line).unwrap_or_default();
        let kind = definition["type"].as_str().unwrap_or_default();
        let body = match kind {
            "fixed" => format!("({});", definition["size"]),
            "enum" => {
                let default = definition.get("default").map(|it| format!(" = {};", name_in(it))).unwrap_or_default();
                format!(" {{ {} }}{default}", entries("symbols").map(name_in).collect::<Vec<_>>().join(", "))
            }
            _ => {
                let (inside, deeper) = (Printer { namespace, ..*self }, format!("{line}  "));
                let field = |field| format!("{deeper}{}{}", documented(field, &deeper), inside.field(field, [None; 2]));
                format!(" {{{}{line}}}", entries("fields").map(field).collect::<String>())
            }
        };
        let notes = documented(definition, line) + &annotations(definition, implied);
        format!("{notes}{kind} {}{body}", name_in(&definition["name"]))
    }
}
