//! What happens to the data. [`walk`] pairs messages by structure and asks the rules; [`trial`] and [`marks`] send real
//! values and say what became of them.

pub(crate) mod between;
pub(crate) mod identity;
pub(crate) mod marks;
mod successors;
pub(crate) mod trial;
pub(crate) mod walk;
pub(crate) mod witness;

use skew_model::{Encoding, Pair};

use crate::{
    clients::{self, Runtime},
    data::to_json::{Names, Printer},
    schema::{Field, Kind, Message, Schema},
};

/// A message of the reader that receives a message of the writer.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub pair: &'a Pair<'a, Schema>,
    pub reader: &'a Message,
    pub writer: &'a Message,
}

/// A field of the reader that receives a field of the writer.
#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub scope: Scope<'a>,
    pub reader: &'a Field,
    pub writer: &'a Field,
}

impl<'a> Scope<'a> {
    pub fn is_json(self) -> bool {
        self.pair.settings.encoding == Encoding::Json
    }

    pub fn names(self) -> Names {
        if self.is_json() { Names::Json } else { Names::Proto }
    }

    pub fn runtime(self) -> &'static Runtime {
        clients::of(self.pair.settings)
    }

    pub fn reader_printer(self) -> Printer<'a> {
        Printer::new(self.pair.reader.schema, self.names())
    }

    pub fn writer_printer(self) -> Printer<'a> {
        Printer::new(self.pair.writer.schema, self.names())
    }

    /// Where a writer's field goes: by its number, or in JSON by its name.
    pub fn link_from(self, writer: &'a Field) -> Option<Link<'a>> {
        let reader =
            if self.is_json() { self.reader.for_key(&writer.json_name) } else { self.reader.field(writer.number) };
        reader.map(|reader| Link { scope: self, reader, writer })
    }

    /// What fills a reader's field.
    pub fn link_to(self, reader: &'a Field) -> Option<Link<'a>> {
        let writer = match self.is_json() {
            true => self.writer.json_named(&reader.json_name).or_else(|| self.writer.json_named(&reader.name)),
            false => self.writer.field(reader.number),
        };
        self.link_from(writer?).filter(|link| link.reader.number == reader.number)
    }
}

impl<'a> Link<'a> {
    /// The two fields' messages, if the reader takes the writer's field by field.
    pub fn inner(self) -> Option<Scope<'a>> {
        let pair = self.scope.pair;
        let (reader, writer) =
            (pair.reader.schema.message_of(self.reader)?, pair.writer.schema.message_of(self.writer)?);
        let parallel = match self.scope.is_json() {
            true => !reader.special && !writer.special && self.has_one_shape(),
            false => matches!(self.reader.kind, Kind::Group(_)) == matches!(self.writer.kind, Kind::Group(_)),
        };
        // These two have the same fields, but a moment is not a length of time.
        let names = (reader.head.name.as_str(), writer.head.name.as_str());
        let is_lookalike =
            reader.special && writer.special && matches!(names, ("Timestamp", "Duration") | ("Duration", "Timestamp"));
        (parallel && !is_lookalike).then_some(Scope { pair, reader, writer })
    }

    /// Whether both are lists, both maps, or both single values.
    pub fn has_one_shape(self) -> bool {
        (self.reader.is_repeated(), self.reader.is_map) == (self.writer.is_repeated(), self.writer.is_map)
    }
}
