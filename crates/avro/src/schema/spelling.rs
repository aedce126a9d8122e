//! Texts that are equal exactly when two schemas are, in each of the senses that matter.

use std::{fmt::Write, rc::Rc};

use serde_json::Value;

use super::{Graph, Kind, Props, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What Java's `Schema.equals` compares: no docs, aliases or enum defaults.
    Java,
    Everything,
}

impl Graph {
    pub fn equals_in_java(&self, other: &Graph) -> bool {
        self.reachable.len() == other.reachable.len() && self.java_form() == other.java_form()
    }

    fn java_form(&self) -> &str {
        self.java_form.get_or_init(|| self.spell(Detail::Java))
    }

    pub fn spell(&self, detail: Detail) -> String {
        let mut speller = Speller { types: &self.types, detail, out: String::new() };
        self.all().filter(|ty| ty.id == self.root || ty.name.is_some()).for_each(|ty| speller.definition(ty.id));
        speller.out
    }
}

/// One definition, with the named types inside it given by name alone.
pub fn spell_definition(types: &[Type], id: TypeId) -> String {
    let mut speller = Speller { types, detail: Detail::Java, out: String::new() };
    speller.definition(id);
    speller.out
}

/// JSON with the keys of every object in order.
pub fn sorted(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}

struct Speller<'a> {
    types: &'a [Type],
    detail: Detail,
    out: String,
}

impl Speller<'_> {
    fn text(&mut self, tag: char, text: &str) {
        let _ = write!(self.out, "{tag}{}:{text}", text.len());
    }

    fn notes(&mut self, doc: &Option<Rc<str>>, aliases: &mut dyn Iterator<Item = &Rc<str>>) {
        if self.detail == Detail::Everything {
            doc.iter().for_each(|doc| self.text('d', doc));
            aliases.for_each(|alias| self.text('a', alias));
        }
    }

    fn props(&mut self, props: &Props) {
        for (key, value) in props {
            self.text('k', key);
            self.text('v', &sorted(value));
        }
    }

    fn mention(&mut self, id: TypeId) {
        match &self.types[id].name {
            Some(name) => self.text('r', &name.full),
            None => self.definition(id),
        }
    }

    fn definition(&mut self, id: TypeId) {
        let ty = &self.types[id];
        let everything = self.detail == Detail::Everything;
        self.text('(', if everything && ty.is_error() { "error" } else { ty.kind.word() });
        self.props(&ty.props);
        if let Some(name) = &ty.name {
            self.text('n', &name.full);
            self.notes(&name.doc, &mut name.aliases.iter().map(|alias| &alias.full));
        }
        match &ty.kind {
            Kind::Fixed(size) => self.text('z', &size.to_string()),
            Kind::Enum(enumeration) => {
                for (position, symbol) in enumeration.symbols.iter().enumerate() {
                    self.text(if everything && enumeration.default == Some(position) { 'S' } else { 's' }, symbol);
                }
            }
            Kind::Record(record) => {
                for field in &record.fields {
                    self.text('f', &field.name);
                    field.default.iter().for_each(|default| self.text('=', &sorted(default)));
                    self.props(&field.props);
                    self.notes(&field.doc, &mut field.aliases.iter());
                    self.mention(field.ty);
                }
            }
            _ => ty.children().for_each(|child| self.mention(child)),
        }
        self.out.push(')');
    }
}
