//! Remedies for a field that the writer does not write.

use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::text::{clip, code};

use super::Ideas;
use crate::{edits::print, schema::defaults::Fallback};

impl Ideas<'_> {
    pub(super) fn add_default(&mut self) -> Option<()> {
        let field = self.reader.field?;
        let default = print::blank(self.reader.ty.at(field.ty))?.to_string();
        let title = format!("Give {} the default {}", code(&field.name), code(clip(&default, 24)));
        self.offer(self.reader, field.span, title, &|draft| draft.set(field.span, "default", &default))
    }

    pub(super) fn make_optional(&mut self) -> Option<()> {
        let field = self.reader.field?;
        let ty = Some(self.reader.ty.at(field.ty)).filter(|&ty| print::blank(ty) != Some(Value::Null))?;
        let title = match ty.is_nullable() {
            true => format!("Put null first in {} and make it the default", code(&field.name)),
            false => format!("Make {} optional", code(&field.name)),
        };
        self.offer(self.reader, field.span, title, &|draft| draft.make_optional(ty, field))
    }

    pub(super) fn alias_field(&mut self) -> Option<()> {
        let (field, source) = (self.reader.field?, self.writer.field?);
        let title = format!("Add {} as an alias of {}", code(&source.name), code(&field.name));
        self.offer(self.reader, field.span, title, &|draft| draft.extend(field.span, "aliases", &[quote(&source.name)]))
    }

    pub(super) fn keep_field(&mut self) -> Option<()> {
        let (owner, field, record) = (self.reader.ty, self.reader.field?, self.writer.ty);
        let aliased = self.writer.field.filter(|source| source.aliases.contains(&field.name));
        let default = field.default.as_ref().filter(|_| field.fallback == Fallback::Usable);
        let title = match self.is_newer(self.writer) {
            // A version in between may have dropped it, and then there is nothing to keep.
            true if self.pair.writer.index > self.pair.reader.index + 1 => {
                format!("Put {} back in {}", code(&field.name), self.pair.writer.name)
            }
            true => format!("Keep writing {}", code(&field.name)),
            false => format!("Add {} to {}", code(&field.name), self.pair.writer.name),
        };
        self.offer(self.writer, record.span, title, &|draft| {
            // With both fields in one record, the alias would take the old field's value away from it.
            aliased.map_or(Some(()), |source| {
                draft.prune(source.span, "aliases", &|it| it.as_str() == Some(&field.name))
            })?;
            let kept = draft.foreign_field(record, (owner, field), default)?;
            draft.extend(record.span, "fields", &[kept])
        })
    }
}
