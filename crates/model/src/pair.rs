//! What a format is asked about: one reader and one writer.

use crate::{Location, Settings, Source, Span};

/// One parsed version.
pub struct Side<'a, S> {
    pub index: usize,
    /// What sentences call it, such as `v3`. Nothing but sentences may depend on it or on `index`.
    pub name: &'a str,
    pub source: &'a Source,
    pub schema: &'a S,
}

impl<S> Side<'_, S> {
    pub fn locate(&self, span: Span) -> Location {
        self.source.locate(span)
    }
}

impl<S> Clone for Side<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Side<'_, S> {}

pub struct Pair<'a, S> {
    pub reader: Side<'a, S>,
    pub writer: Side<'a, S>,
    pub settings: &'a Settings,
    /// Paths whose fate the review declares. A format must not guess a rename from or to one of them.
    pub declared: &'a [String],
    /// The versions between the two, from the writer's end to the reader's. Empty unless
    /// [`Format::looks_between`](crate::Format::looks_between).
    pub between: &'a [Side<'a, S>],
}

impl<'a, S> Pair<'a, S> {
    pub fn new(reader: Side<'a, S>, writer: Side<'a, S>, settings: &'a Settings) -> Self {
        Pair { reader, writer, settings, declared: &[], between: &[] }
    }
}

/// How a consumer reads.
///
/// A path is the reader's field names joined by dots. Arrays, maps, unions and oneofs add nothing to it:
/// `lines.sku` is the `sku` of every line. The root is the empty path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading<'a> {
    /// It decodes every field. This is the pair's own answer.
    Whole,
    /// Only what strictness adds: a field or enum value that the writer can send and the reader does not know `fails`.
    Strict,
    /// It looks only at this path: what goes wrong on the way to it, at it or below it, however many other places use
    /// the same type. If the writer has no such field, so that the reader gets a default or nothing, that `misreads`
    /// (or `fails`, if the reader cannot do without it). A null or an absence that the writer chose is `safe`.
    Path(&'a str),
}
