//! The names that a schema file declares: enough to find it for an import, and to know it again after a move.

use serde_json::Value;

/// Those of its top-level types first, and then the nested ones.
#[derive(Default)]
pub struct Names {
    /// Avro's full names, or a JSON Schema's `$id`.
    pub top: Vec<String>,
    pub nested: Vec<String>,
}

pub fn json(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap_or_default()
}

pub fn names(text: &str) -> Names {
    let (root, mut names) = (json(text), Names::default());
    let id = ["$id", "id"].iter().find_map(|key| root[key].as_str());
    names.top.extend(id.map(|id| id.trim_end_matches('#').to_owned()));
    note_types(&root, "", true, &mut names);
    names
}

fn note_types(schema: &Value, namespace: &str, is_top: bool, names: &mut Names) {
    if let Value::Array(schemas) = schema {
        return schemas.iter().for_each(|schema| note_types(schema, namespace, is_top, names));
    }
    let is_named = matches!(schema["type"].as_str(), Some("record" | "error" | "enum" | "fixed"));
    let full = schema["name"].as_str().filter(|_| is_named).map(|name| {
        let namespace = schema["namespace"].as_str().unwrap_or(namespace);
        if name.contains('.') || namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
    });
    let inner = full.as_deref().map_or(namespace, |full| full.rsplit_once('.').map_or("", |(namespace, _)| namespace));
    for part in ["fields", "type", "items", "values"].iter().filter_map(|key| schema.get(key)) {
        note_types(part, inner, false, names);
    }
    if is_top { &mut names.top } else { &mut names.nested }.extend(full);
}

/// The files that a Protobuf file imports, apart from Google's own, which Skew has built in.
pub fn imports(text: &str) -> Vec<String> {
    let statements = text.lines().filter_map(|line| line.strip_prefix("import "));
    let files = statements.filter_map(|rest| rest.split('"').nth(1));
    files.filter(|file| file.ends_with(".proto") && !file.starts_with("google/")).map(String::from).collect()
}

/// What it calls its first type, without a namespace or a package.
pub fn short_name(text: &str) -> Option<String> {
    let root = json(text);
    if !root.is_null() {
        let first = root.get(0).unwrap_or(&root);
        let avro = first["name"].as_str().and_then(|name| name.rsplit('.').next());
        return avro.or_else(|| first["title"].as_str().or(first["$id"].as_str())).map(String::from);
    }
    text.lines().find_map(|line| {
        let (keyword, rest) = line.trim_start().split_once(' ')?;
        let name = rest.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        ["message", "record", "protocol"].contains(&keyword).then(|| name.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_types_take_the_namespace_around_them() {
        let text = r#"{"type": "record", "name": "a.Order", "fields": [
            {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": []}}},
            {"name": "unit", "type": ["null", {"type": "enum", "name": "Unit", "namespace": "b", "symbols": []}]}]}"#;
        let Names { top, nested } = names(text);
        assert_eq!((top, nested), (vec!["a.Order".into()], vec!["a.Line".into(), "b.Unit".into()]));
        assert_eq!(short_name(text).unwrap(), "Order");
        assert_eq!(short_name("// A message here\nmessage Order{\n}").unwrap(), "Order");
    }
}
