//! JSON to records, as Google's parsers read it: a field goes by either of its names.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde_json::Value;
use skew_model::text::{clip, code};

use super::{Datum, Fault, Record, well_known};
use crate::schema::{Field, Int, Kind, Message, Schema, qualify};

pub(crate) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Copy)]
pub(crate) struct Parser<'a> {
    pub schema: &'a Schema,
    /// Whether unknown keys and unknown enum names are passed over.
    pub lenient: bool,
}

fn expected(what: &str, found: &Value) -> Fault {
    Fault::new(format!("expected {what}, found {}", code(clip(&found.to_string(), 40))))
}

impl Parser<'_> {
    pub fn record(self, message: &Message, json: &Value) -> Result<Record, Fault> {
        if message.special {
            return well_known::from_json(self, message, json);
        }
        let mut record = Record::default();
        let mut chosen = vec![None; message.oneofs.len()];
        for (key, value) in json.as_object().ok_or_else(|| expected("an object", json))? {
            let Some(field) = message.for_key(key) else {
                if self.lenient {
                    continue;
                }
                let fault = Fault::new(format!("{} has no such field", code(&message.head.name)));
                return Err(Fault { path: qualify(key, &fault.path), ..fault }.under(key));
            };
            let located = |fault: Fault| fault.within(field).under(key);
            if let Some(oneof) = field.oneof.filter(|_| !value.is_null())
                && let Some(rival) = chosen[oneof].replace(&field.name)
            {
                let oneof = code(&message.oneofs[oneof].name);
                return Err(located(Fault::new(format!(
                    "{} is set too, and the oneof {oneof} holds only one",
                    code(rival)
                ))));
            }
            self.field(field, value, &mut record).map_err(located)?;
        }
        Ok(record)
    }

    pub fn field(self, field: &Field, json: &Value, record: &mut Record) -> Result<(), Fault> {
        let takes_null = self.schema.head_of(field).is_some_and(|it| well_known::takes_null(&it.full_name));
        let values: Vec<Option<Datum>> = if json.is_null() && !field.in_entry && (field.is_repeated() || !takes_null) {
            Vec::new()
        } else if let Some((key_field, value_field)) = self.schema.entry_of(field) {
            let entry = |key: &str, value| {
                let mut entry = Record::with(key_field, vec![self.key(key_field, key)?]);
                self.field(value_field, value, &mut entry)?;
                Ok(entry.unknown.is_empty().then_some(Datum::Record(entry)))
            };
            let members = json.as_object().ok_or_else(|| expected("an object", json))?.iter();
            members
                .map(|(key, value)| entry(key, value).map_err(|it: Fault| it.under(key)))
                .collect::<Result<_, _>>()?
        } else if field.is_repeated() {
            let items = json.as_array().ok_or_else(|| expected("an array", json))?.iter().enumerate();
            items
                .map(|(at, item)| self.value(field, item).map_err(|it| it.under(&at.to_string())))
                .collect::<Result<_, _>>()?
        } else {
            vec![self.value(field, json)?]
        };
        if values.contains(&None) {
            record.unknown.push(field.number);
        }
        record.set(field, values.into_iter().flatten().collect());
        Ok(())
    }

    pub fn key(self, field: &Field, key: &str) -> Result<Datum, Fault> {
        let json = match (&field.kind, key.parse()) {
            (Kind::Bool, Ok(truth)) => Value::Bool(truth),
            _ => key.into(),
        };
        Ok(self.value(field, &json)?.unwrap_or_else(|| field.default.clone()))
    }

    /// `None` for an enum value that is passed over.
    fn value(self, field: &Field, json: &Value) -> Result<Option<Datum>, Fault> {
        let value = match (&field.kind, json) {
            (Kind::Message(id) | Kind::Group(id), _) => {
                Some(Datum::Record(self.record(&self.schema.messages[*id], json)?))
            }
            (Kind::Missing, _) if self.lenient => Some(field.default.clone()),
            (Kind::Missing, _) => return Err(Fault::new(format!("{} is in a missing import", code(&field.type_name)))),
            (Kind::Enum(it), Value::Null) if it.head.full_name == well_known::NULL => Some(Datum::Int(0)),
            (Kind::Enum(it), _) => {
                let named = json.as_str().and_then(|name| it.named(name)).map(|value| value.number.into());
                let number = named.or_else(|| integer(json, Int::INT32));
                if number.is_none() && json.is_string() && float(json).is_none() && self.lenient {
                    return Ok(None);
                }
                number.filter(|&number| !it.closed || it.value(number).is_some()).map(Datum::Int)
            }
            (Kind::Int(int), _) => integer(json, *int).map(Datum::Int),
            (Kind::Bool, _) => json.as_bool().map(|truth| Datum::Int(truth.into())),
            (Kind::Double, _) => float(json).map(Datum::Float),
            (Kind::Float, _) => {
                let fits = |number: &f64| (*number as f32).is_finite() == number.is_finite();
                float(json).filter(fits).map(|number| Datum::Float((number as f32).into()))
            }
            (Kind::String, _) => json.as_str().map(|text| Datum::Text(text.into())),
            (Kind::Bytes, _) => json
                .as_str()
                .and_then(|text| BASE64.decode(text.replace('-', "+").replace('_', "/")).ok())
                .map(Datum::Bytes),
        };
        let wanted = || match field.kind {
            Kind::Bytes => "bytes in base64".into(),
            _ => format!("a value of {}", code(&field.type_name)),
        };
        value.map(Some).ok_or_else(|| expected(&wanted(), json))
    }
}

fn integer(json: &Value, int: Int) -> Option<i128> {
    let exact = match json {
        Value::Number(number) => number.as_i128(),
        Value::String(text) => text.parse().ok(),
        _ => None,
    };
    let whole = || float(json).filter(|number| number.fract() == 0.0).map(|number| number as i128);
    exact.or_else(whole).filter(|number| int.range().contains(number))
}

fn float(json: &Value) -> Option<f64> {
    match json.as_str() {
        Some(word @ ("NaN" | "Infinity" | "-Infinity")) => word.parse().ok(),
        Some(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
        None => json.as_f64(),
    }
}
