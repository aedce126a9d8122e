//! From a message's bytes to all that is shown of it.

use skew_model::{Client, Misfit, Reading, Wire, Witness, text::code};

use super::{
    Datum, binary,
    read::{ReadOptions, Reader},
    render,
    sample::{Aim, End, Sampler},
};
use crate::{
    issue::{Placed, Step},
    paths,
    rules::{aliases, defaults, limits, logical, unions},
    schema::{Logical, Schema, defaults::Fallback},
    wire::Resolver,
};

/// How many values may go on optional parts: enough to look real, and more where the whole message is the point.
const SPARE_IN_WITNESS: usize = 8;
const SPARE_IN_EXAMPLE: usize = 40;

pub struct WitnessBuilder<'a> {
    pub resolver: &'a Resolver<'a>,
    pub reading: Reading<'a>,
}

impl WitnessBuilder<'_> {
    /// A message that reaches an issue.
    pub fn witness(&self, found: &Placed) -> Option<Witness> {
        let Placed { issue, place } = found;
        let (library, reader) = (self.resolver.library, self.resolver.reader.at(issue.reader));
        let (mut route, mut end) = (place.route.clone()?, End::Revealing);
        let stops_every_message = issue.is(&aliases::ALIAS_COLLISION)
            || issue.is(&aliases::ALIAS_BREAKS_DEFAULT)
            || issue.is(&limits::SCHEMA_REJECTED);
        if issue.is(&unions::WRONG_BRANCH) {
            end = End::Unlike(None, None);
        }
        if let Some(source) = issue.source.filter(|_| !stops_every_message) {
            route.push(Step::Field { reader: source, writer: source });
            end = End::Unlike(issue.field.map(|at| (reader, &reader.fields()[at])), None);
        }
        let datum = Sampler::message(self.resolver, Some(Aim { route: &route, end }), SPARE_IN_WITNESS)?;
        let mut witness = self.encode_and_read(&datum)?;
        if witness.error.is_some() && matches!(issue.wire, Wire::Lossy | Wire::Misreads) {
            witness.notes.insert(0, self.masked(&datum, issue.wire, &place.path));
        }
        if issue.is(&defaults::UNUSABLE_DEFAULT)
            && issue.field.is_some_and(|at| library.fallback(&reader.fields()[at]) == Fallback::EmptyArrayInUnion)
        {
            witness
                .notes
                .insert(0, "Java's classic reader (`org.apache.avro.fastread=false`) can use this default.".into());
        }
        if issue.is(&logical::LOGICAL_SWAPPED)
            && reader.logical == Some(Logical::Uuid)
            && library.client == Client::Java
        {
            witness.notes.push("With conversions on, as in generated classes, Java fails instead.".into());
        }
        Some(witness)
    }

    /// An ordinary message. With a writer's path, that field holds something other than its default.
    pub fn example(&self, writer: &Schema, through: Option<&str>) -> Option<Witness> {
        let root = writer.graph.root();
        let route = through.and_then(|path| paths::route(root, &paths::split(path)));
        let aim = route.as_deref().map(|route| Aim { route, end: End::Unlike(paths::last_field(root, route), None) });
        self.encode_and_read(&Sampler::message(self.resolver, aim, SPARE_IN_EXAMPLE)?)
    }

    fn encode_and_read(&self, datum: &Datum) -> Option<Witness> {
        self.read(&binary::encode(self.resolver.writer.root(), datum)?).ok()
    }

    /// Everything in the result comes from the bytes.
    pub fn read(&self, bytes: &[u8]) -> Result<Witness, Misfit> {
        let root = self.resolver.writer.root();
        let mut decoder = binary::Decoder::new(bytes);
        let datum = decoder.only(root)?;
        let options =
            ReadOptions { reading: self.reading, overlooks_record_names: false, continues_after_errors: false };
        let mut reader = Reader::new(self.resolver, options);
        let outcome = reader.message(&datum);
        let mut notes = Vec::new();
        if outcome.is_err() {
            reader.marks.drain(..reader.marks.len() - 1);
            let java =
                || Reader::new(self.resolver, ReadOptions { overlooks_record_names: true, ..options }).message(&datum);
            if let Some((written, taken)) =
                reader.misnamed.filter(|_| self.resolver.library.client == Client::Java && java().is_ok())
            {
                let (written, taken) = (code(written), code(taken));
                notes.push(format!("Java's decoder doesn't check record names, and reads this {written} as {taken}."));
            }
        }
        let (read, error) = match outcome {
            Ok(read) => (Some(read), None),
            Err(error) => (None, Some(error)),
        };
        let marks = reader.marks.into_iter().map(|(_, mark)| mark).collect();
        let (written, hex) = (render::json(root, &datum), Some(hex::encode(bytes)));
        Ok(Witness { written, hex, type_name: None, error, read, bytes: decoder.ranges, marks, notes })
    }

    /// For a message that fails before the reader gets to the value that it was made to show.
    fn masked(&self, datum: &Datum, wire: Wire, path: &str) -> String {
        let mut reader = Reader::new(
            self.resolver,
            ReadOptions { reading: self.reading, overlooks_record_names: false, continues_after_errors: true },
        );
        let _ = reader.message(datum);
        let alike = || reader.marks.iter().filter(|(_, mark)| mark.kind.wire() == wire);
        match alike().find(|(at, _)| at == path).or(alike().next()) {
            Some((_, mark)) => {
                format!("This message fails for another reason first. Once that is fixed: {}.", mark.text)
            }
            None => "This message fails for another reason first.".into(),
        }
    }
}
