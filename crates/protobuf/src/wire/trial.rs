//! Sends values through one field, to see what a changed type or label does to them.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use skew_model::{Client, Wire};

use super::{Link, marks};
use crate::data::{
    Datum, Fault, Record, decode::Decoder, encode::encode, from_json::Parser, sample::Sampler, to_json::as_key,
};

/// The worst that was seen. It names no version, so that pairs can share it.
#[derive(Default)]
pub(crate) struct Outcome {
    pub wire: Wire,
    pub sent: Vec<Datum>,
    /// Such as "`5000000000` reads as `705032704`".
    pub effect: String,
    /// Values that the reader does not recognise, if there are any.
    pub unrecognised: Option<Vec<Datum>>,
}

/// Outcomes by the signatures of the two fields. A history repeats one changed field in many cells.
#[derive(Default)]
pub(crate) struct Trials(RefCell<FxHashMap<Key, Rc<Outcome>>>);

/// The reader's and the writer's signature, whether they are sent as JSON, and who decodes.
type Key = (u64, u64, bool, Client);

impl Trials {
    const KEPT: usize = 20_000;

    /// The fate of single values of the writer's type.
    pub fn of_type(&self, link: Link) -> Rc<Outcome> {
        let run = || {
            let probes = Sampler::new(link.scope.pair.writer.schema).probes(link.writer);
            Rc::new(worst(link, probes.into_iter().map(|probe| vec![probe])))
        };
        if link.reader.kind.is_scalar() && link.writer.kind.is_scalar() {
            let key = (link.reader.signature, link.writer.signature, link.scope.is_json(), link.scope.runtime().client);
            self.0.borrow_mut().entry(key).or_insert_with(run).clone()
        } else {
            run()
        }
    }

    pub fn trim(&self) {
        let mut outcomes = self.0.borrow_mut();
        if outcomes.len() > Self::KEPT {
            *outcomes = FxHashMap::default();
        }
    }
}

pub(crate) fn worst(link: Link, attempts: impl IntoIterator<Item = Vec<Datum>>) -> Outcome {
    let mut worst = Outcome::default();
    for sent in attempts {
        let (wire, effect) = match link.carry(&sent) {
            Err(fault) => {
                let shown = link.scope.writer_printer().show_all(link.writer, &sent);
                (Wire::Fails, format!("{shown} can't be decoded ({})", fault.reason))
            }
            Ok(read) => {
                let differences = marks::of_field(link, &sent, &read);
                if worst.unrecognised.is_none() && differences.iter().any(|it| it.unrecognised) {
                    worst.unrecognised = Some(sent.clone());
                }
                let harm = differences.into_iter().rev().max_by_key(|it| it.kind.wire());
                harm.map(|it| (it.kind.wire(), it.what)).unwrap_or_default()
            }
        };
        if wire > worst.wire {
            worst = Outcome { wire, sent, effect, ..worst };
        }
        if wire == Wire::Fails {
            break;
        }
    }
    worst
}

impl Link<'_> {
    /// Encodes this one field and decodes it as the reader.
    pub fn carry(self, sent: &[Datum]) -> Result<Record, Fault> {
        let (reader, writer) = (self.scope.pair.reader.schema, self.scope.pair.writer.schema);
        let read = if self.scope.is_json() {
            let json = self.scope.writer_printer().field(self.writer, sent);
            let (parser, mut read) = (Parser { schema: reader, lenient: true }, Record::default());
            match self.reader.in_entry && self.reader.number == 1 {
                true => read.set(self.reader, vec![parser.key(self.reader, &as_key(json))?]),
                false => parser.field(self.reader, &json, &mut read)?,
            }
            read
        } else {
            let bytes = encode(writer, self.scope.writer, &Record::with(self.writer, sent.into()));
            Decoder { schema: reader, runtime: self.scope.runtime() }.decode(self.scope.reader, &bytes)?
        };
        if !self.scope.runtime().checks_required_fields {
            return Ok(read);
        }
        if self.reader.required && !read.has(self.reader) {
            return Err(Fault::new("the value is skipped, and the field is required"));
        }
        if let Some(inner) = reader.message_of(self.reader) {
            let mut records = read.get(self.reader.number).iter().filter_map(Datum::as_record);
            records.try_for_each(|record| record.check_required(reader, inner))?;
        }
        Ok(read)
    }
}
