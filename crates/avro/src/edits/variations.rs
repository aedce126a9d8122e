//! Typical next changes to a schema, to show what a mode lets through.

use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::{Side, Variation, text::code};

use super::{Draft, draft_in, optional, print, successor_name};
use crate::schema::{Field, Kind, Logical, Schema, Ty};

pub fn variations(side: Side<Schema>) -> Vec<Variation> {
    let (text, graph) = (side.source.main(), &*side.schema.graph);
    let in_main = || graph.all().filter(|ty| ty.span.file == 0);
    let (Ok(document), Some(record)) = (skew_json_text::parse(text, 0), in_main().find(|ty| ty.is_record())) else {
        return Vec::new();
    };
    let mut variations = Vec::new();
    let mut vary = |title: String, change: &dyn Fn(&mut Draft) -> Option<()>| {
        variations.extend(draft_in(text, &document.root, graph, change).map(|text| Variation { title, text }));
    };
    vary_fields(record, &mut vary);
    vary_types(record, &mut vary);
    if let Some((ty, Kind::Enum(known))) =
        in_main().map(|ty| (ty, &ty.get().kind)).find(|it| matches!(it.1, Kind::Enum(_)))
    {
        let name = code(ty.short_name());
        if let Some(new) = ["PENDING", "ARCHIVED", "ON_HOLD"].into_iter().find(|&it| !known.positions.contains_key(it))
        {
            vary(format!("add the symbol {} to {name}", code(new)), &|draft| {
                draft.extend(ty.span, "symbols", &[quote(new)])
            });
        }
        if let [_, .., last] = &known.symbols[..] {
            let title = format!("remove the symbol {} from {name}", code(last));
            vary(title, &|draft| draft.prune(ty.span, "symbols", &|node| node.as_str() == Some(last)));
        }
    }
    variations
}

type Vary<'v> = &'v mut dyn FnMut(String, &dyn Fn(&mut Draft) -> Option<()>);

fn vary_fields(record: Ty, vary: Vary) {
    let free = |name: &str| {
        if record.position_of(name, 0).is_none() { name.into() } else { successor_name(name, [record; 2]) }
    };
    let mut add = |how: &str, name: String, ty: &str, default: Option<Value>| {
        let field = [print::field(&name, ty, default.as_ref())];
        vary(format!("add {} {how}", code(&name)), &|draft| draft.extend(record.span, "fields", &field));
    };
    add("with a default", free("channel"), "\"string\"", Some("web".into()));
    add("as an optional field", free("note"), &optional("\"string\""), Some(Value::Null));
    add("with no default", free("region"), "\"string\"", None);
    let last = |wanted: &dyn Fn(&&Field) -> bool| record.fields().iter().rfind(wanted);
    // Removing a definition would break its other uses.
    let is_removable = |field: &Field| record.at(field.ty).name.is_none() && record.fields().len() > 1;
    for has_default in [false, true] {
        if let Some(field) = last(&|field| field.default.is_some() == has_default && is_removable(field)) {
            vary(format!("remove {}", code(&field.name)), &|draft| draft.remove_field(record, field));
        }
    }
    if let Some(field) = last(&|field| field.default.is_some()) {
        vary(format!("drop the default of {}", code(&field.name)), &|draft| draft.unset(field.span, "default"));
        let name = successor_name(&field.name, [record; 2]);
        vary(format!("rename {} to {}", code(&field.name), code(&name)), &|draft| {
            draft.set(field.span, "name", &quote(&name))
        });
    }
    if let Some(field) = last(&|field| field.default.is_none()) {
        let (name, ty) = (code(&field.name), record.at(field.ty));
        if let Some(blank) = print::blank(ty) {
            vary(format!("give {name} a default"), &|draft| draft.set(field.span, "default", &blank.to_string()));
        }
        vary(format!("make {name} optional"), &|draft| draft.make_optional(ty, field));
    }
}

fn vary_types(record: Ty, vary: Vary) {
    let first = |wanted: &dyn Fn(Ty) -> bool| {
        record.fields().iter().map(|field| (field, record.at(field.ty))).find(|&(_, ty)| wanted(ty))
    };
    let mut retype = |from: fn(&Kind) -> bool, verb: &str, to: &str| {
        let Some((field, _)) = first(&|ty| from(&ty.kind) && ty.logical.is_none()) else { return };
        vary(format!("{verb} {} to {}", code(&field.name), code(to)), &|draft| {
            if to == "string" && field.default.is_some() {
                draft.set(field.span, "default", "\"\"")?;
            }
            draft.set(field.span, "type", &quote(to))
        });
    };
    retype(|kind| matches!(kind, Kind::Int), "widen", "long");
    retype(|kind| matches!(kind, Kind::Long), "narrow", "int");
    retype(|kind| matches!(kind, Kind::Int | Kind::Long | Kind::Double), "change", "string");
    if let Some((field, ty)) = first(&|ty| ty.standard_logical_name() == Some("timestamp-millis")) {
        let title = format!("change {} to microseconds", code(&field.name));
        vary(title, &|draft| draft.set(ty.span, "logicalType", "\"timestamp-micros\""));
    }
    if let Some((field, ty)) = first(&|ty| ty.standard_logical_name() == Some("decimal"))
        && let Some(Logical::Decimal { precision, scale }) = ty.logical
    {
        let scale = if scale < precision { scale + 1 } else { scale - 1 };
        vary(format!("change the scale of {} to {scale}", code(&field.name)), &|draft| {
            draft.set(ty.span, "scale", &scale.to_string())
        });
    }
}
