//! Values to send: plausible ones for people to read, and extreme ones to try a changed type with.

use std::cell::Cell;

use skew_format_kit::plausible;

use super::{Datum, Record, well_known};
use crate::schema::{Field, Kind, Message, Schema};

/// The deepest message that an example message holds. Its JSON must stay within [`skew_model::limits::JSON_DEPTH`].
pub(crate) const MAX_DEPTH: usize = 48;
/// Required fields can ask for exponentially many messages, or for endlessly many.
const MAX_REQUIRED_MESSAGES: usize = 2_000;

pub(crate) struct Sampler<'a> {
    schema: &'a Schema,
    budget: Cell<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Sampler { schema, budget: Cell::new(MAX_REQUIRED_MESSAGES) }
    }

    /// A plausible value, which is not the default where the type has another. `variant` 0 and 1 differ.
    pub fn value(&self, field: &Field, variant: usize) -> Datum {
        let [first, second] = match &field.kind {
            Kind::Message(id) | Kind::Group(id) => {
                return Datum::Record(self.record(&self.schema.messages[*id], variant));
            }
            Kind::Missing => return field.default.clone(),
            Kind::Int(int) => {
                let number =
                    if int.bits == 64 { plausible::long(&field.name) } else { plausible::integer(&field.name) };
                [number, number + 1].map(|it| Datum::Int(it.into()))
            }
            Kind::Bool => [1, 0].map(Datum::Int),
            Kind::Float | Kind::Double => {
                // As a `float` holds it, so that it arrives unchanged.
                let real = plausible::real(&field.name);
                let real = if matches!(field.kind, Kind::Float) { (real as f32).into() } else { real };
                [real, real * 2.0].map(Datum::Float)
            }
            Kind::String => plausible::texts(&field.name).map(|it| Datum::Text(it.into())),
            Kind::Bytes => [b"hello", b"world"].map(|bytes| Datum::Bytes(bytes.into())),
            Kind::Enum(it) => {
                let mut others =
                    it.values.iter().map(|value| Datum::Int(value.number.into())).filter(|it| *it != field.default);
                // Without presence the default is not sent, so an enum that has nothing else needs a bare number.
                let first = others.next().unwrap_or(if field.implicit { Datum::Int(1) } else { field.default.clone() });
                [first, others.next().unwrap_or(field.default.clone())]
            }
        };
        if (variant == 0) == (first != field.default) { first } else { second }
    }

    fn record(&self, message: &Message, variant: usize) -> Record {
        let only = |at: usize, value| Record::with(&message.fields[at], vec![value]);
        match message.head.name.as_str() {
            "Timestamp" if message.special => {
                return only(0, Datum::Int(i128::from(plausible::MOMENT_SECONDS) + 60 * variant as i128));
            }
            "Value" if message.special => return only(2, Datum::Text(["gift", "rush"][variant].into())),
            "Any" if message.special => return Record::default(),
            "FieldMask" if message.special => return only(0, Datum::Text(["name", "city"][variant].into())),
            "Duration" if message.special => return only(0, Datum::Int(90 + variant as i128)),
            _ => {}
        }
        let mut record = Record::default();
        let plain = message.fields.iter().filter(|it| it.in_entry || it.kind.is_scalar());
        for field in plain.take(2) {
            if field.oneof.is_none() || record.fields.is_empty() {
                record.set(field, vec![self.value(field, variant)]);
            }
        }
        self.complete(message, &mut record, 0);
        record
    }

    /// Adds what the message cannot be sent without.
    pub fn complete(&self, message: &Message, record: &mut Record, depth: usize) {
        for field in message.fields.iter().filter(|field| field.is_always_sent()) {
            match self.schema.message_of(field) {
                _ if record.has(field) => {}
                Some(inner) if !inner.special => {
                    if depth < MAX_DEPTH && self.budget.get() > 0 {
                        self.budget.set(self.budget.get() - 1);
                        let mut least = Record::default();
                        self.complete(inner, &mut least, depth + 1);
                        record.set(field, vec![Datum::Record(least)]);
                    }
                }
                _ => record.set(field, vec![self.value(field, 0)]),
            }
        }
    }

    /// The plausible value, then ever stranger ones. For a scalar they include both ends of its range and of its
    /// precision, so a reader that keeps all of them keeps every value.
    pub fn probes(&self, field: &Field) -> Vec<Datum> {
        self.probes_within(field, 3)
    }

    fn probes_within(&self, field: &Field, depth: usize) -> Vec<Datum> {
        let mut probes = vec![self.value(field, 0)];
        match &field.kind {
            Kind::Int(int) => {
                let (low, high) = int.range().into_inner();
                let numbers = [5_000_000_000, 3_000_000_000, -1, 1, 16_777_217, high, low];
                probes.extend(numbers.into_iter().filter(|number| int.range().contains(number)).map(Datum::Int));
            }
            Kind::Bool => probes.extend([0, 1].map(Datum::Int)),
            Kind::Enum(it) => {
                let numbers = || it.values.iter().map(|value| i128::from(value.number));
                probes.extend(numbers().take(8).chain(numbers().max()).chain(numbers().min()).map(Datum::Int));
            }
            Kind::Float => probes.extend([-0.1, f32::MAX, f32::NAN].map(|number| Datum::Float(number.into()))),
            Kind::Double => probes.extend([-0.123_456_789_012, 1e300, f64::NAN].map(Datum::Float)),
            // The length of the last one, as a prefix, is not UTF-8.
            Kind::String => {
                probes.extend(["x".into(), "café".into(), "98765".into(), "long text ".repeat(13)].map(Datum::Text))
            }
            Kind::Bytes => probes.push(Datum::Bytes(vec![0xff, 0xfe])),
            Kind::Message(id) | Kind::Group(id) if depth > 0 => {
                probes.extend(self.record_probes(&self.schema.messages[*id], depth))
            }
            Kind::Message(_) | Kind::Group(_) | Kind::Missing => {}
        }
        probes.retain(|probe| !(field.implicit && probe.is_zero()));
        probes
    }

    fn record_probes(&self, message: &Message, depth: usize) -> Vec<Datum> {
        let name = message.head.name.as_str();
        let has_invalid_values = name == "Any" || well_known::is_one_scalar(name) && !name.ends_with("Value");
        if message.special && has_invalid_values {
            return Vec::new();
        }
        let holding = |field: &Field, probe| {
            let mut record = Record::with(field, vec![probe]);
            Sampler::new(self.schema).complete(message, &mut record, 0);
            Datum::Record(record)
        };
        let is_finite = |probe: &Datum| !matches!(probe, Datum::Float(number) if number.is_nan() && name == "Value");
        let fields = message.fields.iter().flat_map(|field| {
            self.probes_within(field, depth - 1).into_iter().filter(is_finite).map(move |probe| holding(field, probe))
        });
        fields.take(24 * depth).collect()
    }
}
