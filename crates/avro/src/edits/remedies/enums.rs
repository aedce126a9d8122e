//! Remedies for symbols that the reader does not know.

use skew_json_text::{Node, edit::quote};
use skew_model::text::{code, list};

use super::Ideas;
use crate::{rules::enums, schema::Kind};

impl<'a> Ideas<'a> {
    fn unknown_symbols(&self) -> Vec<&'a str> {
        enums::unknown(self.reader.ty, self.writer.ty).map(|(_, symbol)| symbol).collect()
    }

    pub(super) fn keep_symbols(&mut self) -> Option<()> {
        let (symbols, span) = (self.unknown_symbols(), self.reader.ty.span);
        let (verb, place) = if self.is_newer(self.reader) { ("Keep", "in") } else { ("Add", "to") };
        let title = format!("{verb} {} {place} {}", list(symbols.iter().map(code)), code(self.reader.ty.short_name()));
        let quoted: Vec<String> = symbols.into_iter().map(quote).collect();
        self.offer(self.reader, span, title, &|draft| draft.extend(span, "symbols", &quoted))
    }

    pub(super) fn add_enum_default(&mut self) -> Option<()> {
        let ty = self.reader.ty;
        let Kind::Enum(known) = &ty.kind else { return None };
        let existing =
            ["UNKNOWN", "UNSPECIFIED", "OTHER"].into_iter().find(|&symbol| known.positions.contains_key(symbol));
        let symbol = existing.unwrap_or("UNKNOWN");
        let title = format!("Let {} fall back on {}", code(ty.short_name()), code(symbol));
        self.offer(self.reader, ty.span, title, &|draft| {
            existing.map_or_else(|| draft.extend(ty.span, "symbols", &[quote(symbol)]), |_| Some(()))?;
            draft.set(ty.span, "default", &quote(symbol))
        })
    }

    pub(super) fn hold_back_symbols(&mut self) -> Option<()> {
        let (symbols, span) = (self.unknown_symbols(), self.writer.ty.span);
        let Kind::Enum(written) = &self.writer.ty.kind else { return None };
        let verb = if self.is_newer(self.writer) { "Hold back" } else { "Stop writing" };
        let title =
            (symbols.len() < written.symbols.len()).then(|| format!("{verb} {}", list(symbols.iter().map(code))))?;
        let symbols: rustc_hash::FxHashSet<&str> = symbols.into_iter().collect();
        let is_new = |node: &Node| node.as_str().is_some_and(|symbol| symbols.contains(symbol));
        self.offer(self.writer, span, title, &|draft| draft.prune(span, "symbols", &is_new))
    }
}
