//! Joins the uses of names to their definitions, and makes the checks that need whole types.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use skew_model::{Span, text::code};

use super::{Parse, Parser, hints};
use crate::schema::{
    Kind, Name, Type, TypeId,
    defaults::{Defaults, Fallback},
    quirks::Quirk,
    spelling::spell_definition,
};

/// A use of a name that had no finished definition yet.
pub struct Mention {
    /// As in Java, an empty record stands in for it meanwhile.
    stand_in: TypeId,
    spelled: Box<str>,
    names_enclosing_record: bool,
}

impl Parser<'_> {
    pub(super) fn by_name(&mut self, spelled: &str, span: Span, namespace: Option<&str>) -> TypeId {
        if let Some(kind) = Kind::primitive(spelled) {
            return self.add(Type::plain(kind, span));
        }
        let full: Rc<str> = match namespace.filter(|_| !spelled.contains('.')) {
            Some(namespace) => format!("{namespace}.{spelled}").into(),
            None => spelled.into(),
        };
        if self.emptied.contains_key(&full) {
            self.note_layout(Quirk::EmptiedNameWithoutNamespace, span);
        }
        if let Some(&id) = self.defined.get(&full) {
            return id;
        }
        if let Some(&id) =
            self.defined.get(spelled).filter(|&&id| span.file == 0 || self.types[id].span.file == span.file)
        {
            let is_emptied = self.emptied.get(spelled) == Some(&full);
            self.note_layout(
                if is_emptied { Quirk::EmptiedNameInNamespace } else { Quirk::NameOutsideNamespace },
                span,
            );
            return id;
        }
        let names_enclosing_record = self.open.contains(&full);
        let name = Name::new(full, span);
        let stand_in = self.add(Type { name: Some(Rc::new(name)), ..Type::plain(Kind::Record(Rc::default()), span) });
        self.mentions.push(Mention { stand_in, spelled: spelled.into(), names_enclosing_record });
        stand_in
    }

    pub(super) fn link(&mut self, root: TypeId) -> Parse<TypeId> {
        let mut target: Vec<TypeId> = (0..self.types.len()).collect();
        let mentions = std::mem::take(&mut self.mentions);
        for mention in &mentions {
            target[mention.stand_in] = self.definition_of(mention)?;
        }
        if !mentions.is_empty() {
            self.types.iter_mut().for_each(|ty| redirect(ty, &target));
        }
        self.check_repeats()?;
        self.check_unions()?;
        self.check_defaults();
        Ok(target[root])
    }

    fn definition_of(&mut self, mention: &Mention) -> Parse<TypeId> {
        let stand_in = &self.types[mention.stand_in];
        let (span, spelled) = (stand_in.span, &*mention.spelled);
        let elsewhere = |id: TypeId| self.types[id].span.file != span.file;
        if let Some(&id) = self.defined.get(stand_in.label()) {
            if !mention.names_enclosing_record && !elsewhere(id) {
                self.note_layout(Quirk::UseBeforeDefinition, span);
            }
            return Ok(id);
        }
        let translated = self.origin == super::Origin::Translated;
        if let Some(&id) = self.defined.get(spelled).filter(|&&id| translated || elsewhere(id)) {
            self.note_layout(Quirk::NameOutsideNamespace, span);
            return Ok(id);
        }
        let defined = self.defined.keys().map(|name| &**name).collect();
        Err(Box::new(hints::unknown_type(spelled, stand_in.label(), defined, self.syntax(span)).at(self.source, span)))
    }

    fn check_repeats(&mut self) -> Parse<()> {
        let mut firsts = rustc_hash::FxHashMap::default();
        for (second, first) in std::mem::take(&mut self.repeats) {
            let (name, span) = (code(self.types[second].label()), self.types[second].head());
            let original = firsts.entry(first).or_insert_with(|| spell_definition(&self.types, first));
            if *original != spell_definition(&self.types, second) {
                let message = format!(
                    "The type {name} is defined twice, in different ways. Rename one, or refer to the first by its name."
                );
                return self.fail(span, &message);
            }
            self.note_layout(Quirk::SecondDefinition, span);
        }
        Ok(())
    }

    fn check_unions(&self) -> Parse<()> {
        for ty in &self.types {
            if let Some(repeated) = repeated_branch(&self.types, ty) {
                let advice = if repeated.name.is_some() { "" } else { " To tell them apart, wrap each in a record." };
                return self.fail(ty.span, &format!("This union has {} twice.{advice}", code(repeated.label())));
            }
        }
        Ok(())
    }

    fn check_defaults(&mut self) {
        let mut types = std::mem::take(&mut self.types);
        let (mut checker, mut builder) = (Defaults::new(&types), Defaults::new(&types));
        let mut outcomes = Vec::new();
        for field in types.iter().flat_map(Type::fields) {
            let (quirks, span) = (checker.quirks(field), field.name_span);
            if quirks.contains(&Quirk::InvalidDefault) {
                self.warn_invalid(Quirk::InvalidDefault, span, &hints::bad_default(field, &types, self.syntax(span)));
            } else if self.early_defaults.contains(&span) {
                let message =
                    format!("The field {} has a default, but its type is defined further down.", code(&field.name));
                self.warn_invalid(Quirk::EarlyDefault, span, &message);
            }
            quirks.iter().for_each(|&quirk| _ = self.note(quirk, span));
            outcomes.push((builder.fallback(field), quirks));
        }
        let mut outcomes = outcomes.into_iter();
        for ty in &mut types {
            if let Kind::Record(record) = &mut ty.kind {
                for field in &mut Rc::make_mut(record).fields {
                    (field.fallback, field.quirks) = outcomes.next().unwrap_or((Fallback::None, Vec::new()));
                }
            }
        }
        self.types = types;
    }
}

fn redirect(ty: &mut Type, target: &[TypeId]) {
    match &mut ty.kind {
        Kind::Array(id) | Kind::Map(id) => *id = target[*id],
        Kind::Union(union) => Rc::make_mut(union).branches.iter_mut().for_each(|id| *id = target[*id]),
        Kind::Record(record) => Rc::make_mut(record).fields.iter_mut().for_each(|it| it.ty = target[it.ty]),
        _ => {}
    }
}

/// A branch of a union that has the same label as an earlier one.
pub fn repeated_branch<'a>(types: &'a [Type], union: &Type) -> Option<&'a Type> {
    match *union.branch_ids() {
        [] | [_] => None,
        [first, second] => Some(&types[second]).filter(|second| second.label() == types[first].label()),
        ref branches => {
            let mut seen = FxHashSet::default();
            branches.iter().map(|&id| &types[id]).find(|branch| !seen.insert(branch.label()))
        }
    }
}
