//! Joins the uses of names to their definitions, and makes the checks that need whole types.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use skew_model::{Span, text::code};

use super::{Parse, Parser, hints};
use crate::schema::{
    Kind, Name, Type, TypeId,
    defaults::{Defaults, Fallback, has_valid_default},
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
        if let Some(&id) = self.defined.get(&full) {
            return id;
        }
        if let Some(&id) =
            self.defined.get(spelled).filter(|&&id| span.file == 0 || self.types[id].span.file == span.file)
        {
            self.found_outside_namespace(spelled, span);
            return id;
        }
        let names_enclosing_record = self.open.contains(&full);
        let name = Name::new(full, span);
        let stand_in = self.add(Type { name: Some(Rc::new(name)), ..Type::plain(Kind::Record(Rc::default()), span) });
        self.mentions.push(Mention { stand_in, spelled: spelled.into(), names_enclosing_record });
        stand_in
    }

    fn found_outside_namespace(&mut self, spelled: &str, span: Span) {
        self.karapace_refuses_json(span, &format!("Karapace looks for {} in this namespace only.", code(spelled)));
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
                self.karapace_refuses_json(span, &format!("Karapace needs {} defined before its use.", code(spelled)));
            }
            return Ok(id);
        }
        let translated = self.origin == super::Origin::Translated;
        if let Some(&id) = self.defined.get(spelled).filter(|&&id| translated || elsewhere(id)) {
            self.found_outside_namespace(spelled, span);
            return Ok(id);
        }
        let defined = self.defined.keys().map(|name| &**name).collect();
        Err(Box::new(hints::unknown_type(spelled, stand_in.label(), defined).at(self.source, span)))
    }

    fn check_repeats(&mut self) -> Parse<()> {
        let mut firsts = rustc_hash::FxHashMap::default();
        for (second, first) in std::mem::take(&mut self.repeats) {
            let (name, span) = (code(self.types[second].label()), self.types[second].head());
            let original = firsts.entry(first).or_insert_with(|| spell_definition(&self.types, first));
            if *original != spell_definition(&self.types, second) {
                let message =
                    format!("{name} is defined twice, differently. Rename one, or use the other by its name.");
                return self.fail(span, &message);
            }
            self.karapace_refuses_json(span, &format!("Karapace refuses a second definition of {name}."));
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
        let (mut checker, mut builder) = (Defaults::new(&self.types), Defaults::new(&self.types));
        let (mut fallbacks, mut complaints) = (Vec::new(), Vec::new());
        for field in self.types.iter().flat_map(Type::fields) {
            fallbacks.push(builder.fallback(field));
            if complaints.len() >= super::MOST_WARNINGS {
                continue;
            }
            if !has_valid_default(&mut checker, field) {
                complaints.push((field.name_span, hints::bad_default(field, &self.types)));
            } else if self.early_defaults.contains(&field.name_span) {
                let message = format!("{} has a default, but its type is only defined further on.", code(&field.name));
                complaints.push((field.name_span, message));
            }
        }
        let mut fallbacks = fallbacks.into_iter();
        for ty in &mut self.types {
            if let Kind::Record(record) = &mut ty.kind {
                for field in &mut Rc::make_mut(record).fields {
                    field.fallback = fallbacks.next().unwrap_or(Fallback::None);
                }
            }
        }
        complaints.iter().for_each(|(span, message)| self.lenient_only(*span, message));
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
