//! Remedies for renamed types, and for aliases that do harm.

use rustc_hash::FxHashSet;
use skew_json_text::edit::quote;
use skew_model::text::code;

use super::Ideas;
use crate::{
    edits::alias_for,
    rules::unions,
    schema::{Field, Ty},
};

impl<'a> Ideas<'a> {
    pub(super) fn alias_type(&mut self) -> Option<()> {
        let (reader, written) = (self.reader.ty, self.writer.ty);
        let ty = if reader.is_union() { unions::renamed_to(reader, written)? } else { reader };
        if ty.label() == written.label() || ty.aliases().iter().any(|alias| *alias.full == *written.label()) {
            return self.spell_out_alias(ty);
        }
        let title = format!("Add {} as an alias of {}", code(written.label()), code(ty.short_name()));
        self.offer(self.reader, ty.span, title, &|draft| {
            draft.extend(ty.span, "aliases", &[alias_for(written.label(), ty)])
        })
    }

    /// Karapace takes an alias as it is spelled.
    fn spell_out_alias(&mut self, ty: Ty) -> Option<()> {
        let full = self.writer.ty.get().label();
        let alias = ty.aliases().iter().find(|alias| *alias.full == *full && full.contains('.'))?;
        self.offer(self.reader, ty.span, format!("Spell the alias out as {}", code(full)), &|draft| {
            let aliases = draft.node(ty.span)?.get("aliases")?.as_array()?;
            draft.replace(aliases.iter().find(|it| it.as_str() == Some(&alias.spelled))?, quote(full));
            Some(())
        })
    }

    /// For an alias that renames the writer's type, or a branch of it, where that is not wanted.
    pub(super) fn remove_type_alias(&mut self) -> Option<()> {
        let written = self.writer.ty;
        let parts = if written.is_union() { written.branches().collect() } else { vec![written] };
        let names: FxHashSet<&str> = parts.into_iter().map(|part| part.get().label()).collect();
        let others = self.reader.ty.graph.all().filter(|ty| ty.id != self.reader.ty.id || written.is_union());
        let aliases = others.flat_map(|ty| ty.get().aliases().iter().map(move |alias| (ty, alias)));
        let (ty, alias) =
            aliases.filter(|(ty, alias)| *alias.full != *ty.label() && names.contains(&*alias.full)).last()?;
        let title = format!("Remove the alias {} from {}", code(&alias.spelled), code(ty.short_name()));
        self.offer(self.reader, ty.span, title, &|draft| {
            draft.prune(ty.span, "aliases", &|it| it.as_str() == Some(&alias.spelled))
        })
    }

    /// Only where nothing else uses the name, since every use would have to change.
    pub(super) fn keep_name(&mut self) -> Option<()> {
        let (ty, wanted) = (self.writer.ty, self.reader.ty.get().short_name());
        let uses = ty.graph.all().flat_map(|user| user.get().children()).filter(|&id| id == ty.id).count();
        let verb = if self.is_newer(self.writer) { "Keep" } else { "Use" };
        let title =
            (uses + usize::from(ty.id == ty.graph.root) == 1).then(|| format!("{verb} the name {}", code(wanted)))?;
        self.offer(self.writer, ty.span, title, &|draft| {
            let prefix = draft.node(ty.span)?.get("name")?.as_str()?.strip_suffix(ty.short_name())?;
            draft.set(ty.span, "name", &quote(&format!("{prefix}{wanted}")))
        })
    }

    pub(super) fn remove_alias(&mut self) -> Option<()> {
        let alias = &self.writer.field?.name;
        let is_owner =
            |record: &Ty| record.id == self.reader.ty.id || record.short_name() == self.writer.ty.short_name();
        let written = self.writer.ty;
        let fields = self.reader.ty.graph.all().filter(is_owner).flat_map(Ty::fields);
        let culprit = |field: &'a Field| {
            let rival = || field.aliases.iter().find(|it| field.name == *alias && written.position_of(it, 0).is_some());
            Some((field, field.aliases.iter().find(|it| *it == alias).or_else(rival)?))
        };
        let (field, alias) = fields.filter_map(culprit).last()?;
        let title = format!("Remove the alias {} from {}", code(alias), code(&field.name));
        self.offer(self.reader, field.span, title, &|draft| {
            draft.prune(field.span, "aliases", &|it| it.as_str() == Some(alias))
        })
    }

    pub(super) fn remove_writers_default(&mut self) -> Option<()> {
        let field = self.writer.field?;
        let title = format!("Remove the default of {}", code(&field.name));
        self.offer(self.writer, field.span, title, &|draft| draft.unset(field.span, "default"))
    }
}
