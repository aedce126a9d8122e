//! Translates structs and enums, as serde writes them.

use std::collections::HashMap;

use serde_derive_internals::{
    Ctxt, Derive,
    ast::{Container, Data, Field, Style, Variant},
    attr::TagType,
};
use syn::{Attribute, DeriveInput, Expr, ExprLit, GenericArgument, Item, Lit, PathArguments, Type};

use crate::words;

/// Structs and enums, by name.
pub struct Declarations(HashMap<String, DeriveInput>);

impl Declarations {
    pub fn read(sources: impl IntoIterator<Item = String>) -> Self {
        let items = sources.into_iter().flat_map(|source| syn::parse_file(&source).expect("Rust source").items);
        let types = items.filter_map(|item| match item {
            Item::Struct(item) => Some(DeriveInput::from(item)),
            Item::Enum(item) => Some(DeriveInput::from(item)),
            _ => None,
        });
        Declarations(types.map(|item| (item.ident.to_string(), item)).collect())
    }

    /// `roots`, then each type in the order in which it is first named.
    pub fn write(&self, roots: &[&str]) -> String {
        let mut writer = Writer { named: roots.iter().map(|&root| root.into()).collect() };
        let (mut text, mut written) = (String::new(), 0);
        while let Some(name) = writer.named.get(written).cloned() {
            let item = self.0.get(&name);
            let declaration = match (words::of(&name), item) {
                (Some(words), _) => union(&name, &words),
                (None, Some(item)) => writer.declaration(&name, item),
                (None, None) => panic!("`{name}` has no declaration: list its values in words.rs"),
            };
            text += &format!("\n{}{declaration}", item.map_or(String::new(), |item| comment("", &item.attrs)));
            written += 1;
        }
        text
    }
}

struct Writer {
    named: Vec<String>,
}

impl Writer {
    fn declaration(&mut self, name: &str, item: &DeriveInput) -> String {
        let errors = Ctxt::new();
        let container = Container::from_ast(&errors, item, Derive::Serialize);
        let container = errors.check().ok().and(container).expect("attributes that serde accepts");
        assert!(container.attrs.type_into().is_none(), "`{name}` spells itself: list its values in words.rs");
        match &container.data {
            Data::Struct(Style::Struct, fields) => self.interface(name, fields),
            Data::Struct(..) => panic!("`{name}` has no named fields"),
            Data::Enum(variants) => {
                let tag = container.attrs.tag();
                union(name, &variants.iter().map(|variant| self.variant(name, tag, variant)).collect::<Vec<_>>())
            }
        }
    }

    fn interface(&mut self, name: &str, fields: &[Field]) -> String {
        let written = fields.iter().filter(|field| !field.attrs.skip_serializing());
        let written = written.filter(|field| !words::is_for_the_page(name, field.attrs.name().serialize_name()));
        let (flattened, own): (Vec<_>, Vec<_>) = written.partition(|field| field.attrs.flatten());
        let bases: Vec<_> = flattened.iter().map(|field| self.type_of(field.ty)).collect();
        let extends = if bases.is_empty() { String::new() } else { format!(" extends {}", bases.join(", ")) };
        let mut text = format!("export interface {name}{extends} {{\n");
        for field in own {
            text += &format!("{}  {};\n", comment("  ", &field.original.attrs), self.member(name, field));
        }
        text + "}\n"
    }

    fn variant(&mut self, name: &str, tag: &TagType, variant: &Variant) -> String {
        let word = format!("{:?}", variant.attrs.name().serialize_name());
        match (tag, variant.style) {
            (TagType::External, Style::Unit) => word,
            (TagType::Internal { tag }, Style::Unit | Style::Struct) => {
                let members = variant.fields.iter().map(|field| format!("; {}", self.member(name, field)));
                format!("{{ {tag}: {word}{} }}", members.collect::<String>())
            }
            _ => panic!("`{name}` has variants with data, so it needs `#[serde(tag = …)]` and named fields"),
        }
    }

    fn member(&mut self, name: &str, field: &Field) -> String {
        let key = field.attrs.name().serialize_name();
        if let Some((narrower, named)) = words::narrower_type(name, key) {
            named.into_iter().for_each(|named| self.note(named));
            return format!("{key}: {narrower}");
        }
        let has_default = words::is_input(name) && !field.attrs.default().is_none();
        if !has_default && field.attrs.skip_serializing_if().is_none() {
            return format!("{key}: {}", self.type_of(field.ty));
        }
        let present = match generic(field.ty) {
            (outer, arguments) if outer == "Option" => arguments[0],
            _ => field.ty,
        };
        format!("{key}?: {}", self.type_of(present))
    }

    fn type_of(&mut self, rust: &Type) -> String {
        if let Type::Tuple(tuple) = rust {
            return format!("[{}]", tuple.elems.iter().map(|it| self.type_of(it)).collect::<Vec<_>>().join(", "));
        }
        let (name, arguments) = generic(rust);
        match (name.as_str(), &arguments[..]) {
            ("bool", []) => "boolean".into(),
            ("u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" | "f64", []) => "number".into(),
            ("String", []) => "string".into(),
            ("Value", []) => "Json".into(),
            ("Box", [inner]) => self.type_of(inner),
            ("Option", [inner]) => format!("{} | null", self.type_of(inner)),
            ("Vec", [item]) if generic(item).0 == "Option" => format!("({})[]", self.type_of(item)),
            ("Vec", [item]) => format!("{}[]", self.type_of(item)),
            ("BTreeMap", [key, value]) => format!("Record<{}, {}>", self.type_of(key), self.type_of(value)),
            (name, _) => {
                self.note(name);
                words::released_name(name).into()
            }
        }
    }

    fn note(&mut self, name: &str) {
        if !self.named.iter().any(|named| named == name) {
            self.named.push(name.into());
        }
    }
}

/// A named type's name and its arguments. Any other type has an empty name.
fn generic(rust: &Type) -> (String, Vec<&Type>) {
    let Type::Path(path) = rust else { return Default::default() };
    let last = path.path.segments.last().expect("a path has a name");
    let PathArguments::AngleBracketed(brackets) = &last.arguments else { return (last.ident.to_string(), Vec::new()) };
    let arguments =
        brackets.args.iter().filter_map(|it| if let GenericArgument::Type(it) = it { Some(it) } else { None });
    (last.ident.to_string(), arguments.collect())
}

fn union(name: &str, members: &[String]) -> String {
    let lines: String = members.iter().map(|member| format!("\n  | {member}")).collect();
    format!("export type {} ={lines};\n", words::released_name(name))
}

fn comment(indent: &str, attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
        _ => None,
    });
    let text = without_links(&lines.collect::<String>()).replace("`None`", "`null`");
    if text.is_empty() { text } else { format!("{indent}/**{text} */\n") }
}

/// Leaves the code of a link to a Rust item, and drops its brackets and its target.
fn without_links(text: &str) -> String {
    let Some((before, rest)) = text.split_once("[`") else { return text.into() };
    let Some((code, rest)) = rest.split_once("`]") else { return text.into() };
    let after = rest.strip_prefix('(').and_then(|target| target.split_once(')')).map_or(rest, |(_, after)| after);
    format!("{before}`{code}`{}", without_links(after))
}
