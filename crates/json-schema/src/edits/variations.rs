//! Typical next changes to a JSON Schema, made to its outermost object.

use skew_model::{Side, Variation, text::code};

use super::{migration::object, patch::Patch, successor};
use crate::{
    base::types::Types,
    schema::{Graph, ROOT},
};

pub fn variations(side: Side<Graph>) -> Vec<Variation> {
    let schema = side.schema;
    let id = object(schema, ROOT).unwrap_or(schema.meant[ROOT]);
    let node = &schema[id];
    let mut found = Vec::new();
    let mut vary = |title: String, edit: &dyn Fn(&mut Patch)| {
        let mut patch = Patch::new(side);
        edit(&mut patch);
        found.extend(patch.main_text().filter(|text| text != side.source.main()).map(|text| Variation { title, text }));
    };
    let free = |name: &str| {
        if node.properties.contains_key(name) {
            successor(name, |it| node.properties.contains_key(it))
        } else {
            name.into()
        }
    };
    let (note, region) = (free("note"), free("region"));
    let last = |test: &dyn Fn(&str, usize) -> bool| {
        node.properties.iter().rfind(|(name, id)| test(name, **id)).map(|(name, &id)| (name, id))
    };
    vary(format!("add an optional {}", code(&note)), &|it| it.add_property(id, &note, r#"{"type": "string"}"#));
    for (title, json) in [("", r#"{"type": "string"}"#), (" with a default", r#"{"type": "string", "default": "eu"}"#)]
    {
        vary(format!("add a required {}{title}", code(&region)), &|it| {
            it.add_property(id, &region, json);
            it.set_required(id, &region, true);
        });
    }
    if let Some((name, _)) = last(&|name, _| !node.required.contains(name)) {
        vary(format!("remove the optional {}", code(name)), &|it| it.remove_property(id, name));
        vary(format!("make {} required", code(name)), &|it| it.set_required(id, name, true));
    }
    if let Some((name, _)) = last(&|name, _| node.required.contains(name)) {
        vary(format!("remove {}", code(name)), &|it| it.remove_property(id, name));
        vary(format!("make {} optional", code(name)), &|it| it.set_required(id, name, false));
        let new_name = successor(name, |it| node.properties.contains_key(it));
        vary(format!("rename {} to {}", code(name), code(&new_name)), &|it| {
            it.rename_property(id, name, &new_name);
            it.set_required(id, name, false);
            it.set_required(id, &new_name, true);
        });
    }
    if let Some((name, property)) = last(&|_, id| schema[id].values.is_some()) {
        vary(format!("add a value to {}", code(name)), &|it| it.push(property, "enum", "\"other\""));
        if let Some([_, .., value]) = schema[property].values.as_ref().map(|set| set.values()) {
            vary(format!("remove a value from {}", code(name)), &|it| it.pull(property, "enum", value.to_string()));
        }
    }
    if let Some((name, property)) = last(&|_, id| schema[id].types == [Types::INTEGER]) {
        vary(format!("widen {} to a number", code(name)), &|it| it.set(property, "type", "\"number\""));
    }
    if let Some((name, property)) = last(&|_, id| schema[id].types == [Types::STRING] && schema[id].values.is_none()) {
        vary(format!("let {} be null", code(name)), &|it| it.set(property, "type", r#"["string", "null"]"#));
        vary(format!("turn {} into an integer", code(name)), &|it| it.set(property, "type", "\"integer\""));
    }
    if let Some((name, property)) = last(&|_, id| schema[id].has("default")) {
        vary(format!("drop the default of {}", code(name)), &|it| it.unset(property, "default"));
    }
    // With the removal above, this is a name that comes back with another type.
    vary(format!("add an optional {} that is an integer", code(&note)), &|it| {
        it.add_property(id, &note, r#"{"type": "integer"}"#)
    });
    found
}
