//! The ways to read a piece of input as a message. The first that fits the writer is taken.

use std::borrow::Cow;

use skew_model::{FormatId, Framing, Message, Misfit, Payload};

use super::{
    header::Header,
    notation::{self, Notation},
};
use crate::Engine;

const NO_HEADER: &str = "It has no Confluent header: a zero byte, and then a schema id of four bytes.";
const DAMAGED: &str = "What follows its header is damaged, or larger than 2 MB.";

pub(super) struct Candidate<'a> {
    pub notation: Notation,
    pub header: Option<Header>,
    body: Body<'a>,
}

enum Body<'a> {
    Json(Cow<'a, str>),
    Bytes(Vec<u8>),
    Unusable(&'static str),
}

pub(super) fn misfit(reason: &str) -> Misfit {
    Misfit { path: String::new(), reason: reason.into() }
}

impl<'a> Candidate<'a> {
    pub fn json(notation: Notation, text: impl Into<Cow<'a, str>>) -> Self {
        Candidate { notation, header: None, body: Body::Json(text.into()) }
    }

    pub fn bare(notation: Notation, bytes: &[u8]) -> Self {
        Candidate { notation, header: None, body: Body::Bytes(bytes.into()) }
    }

    /// The likeliest first, and never none.
    pub fn of_bytes(notation: Notation, bytes: &[u8], framing: Framing, format: FormatId) -> Vec<Self> {
        let is_allowed = |header: Header| framing == Framing::Detect || header.is_confluent();
        let split = Header::split(bytes).filter(|(header, _)| framing != Framing::Bare && is_allowed(*header));
        let mut candidates = Vec::from_iter(split.map(|(header, rest)| {
            let body = header.unpack(rest, format).map_or(Body::Unusable(DAMAGED), |bytes| Body::Bytes(bytes.into()));
            Candidate { notation, header: Some(header), body }
        }));
        if framing != Framing::Confluent {
            candidates.push(Candidate::bare(notation, bytes));
        } else if candidates.is_empty() {
            candidates.push(Candidate { notation, header: None, body: Body::Unusable(NO_HEADER) });
        }
        candidates
    }

    /// JSON, hex or base64. The likeliest first, and never none.
    pub fn of_text(text: &'a str, framing: Framing, format: FormatId) -> Vec<Self> {
        let Some((notation, bytes)) = notation::decode(text) else {
            return vec![Candidate::json(Notation::Json, text)];
        };
        let mut candidates = Candidate::of_bytes(notation, &bytes, framing, format);
        // `12` and `null` are JSON as well as hex or base64.
        if notation::is_json(text) {
            let is_binary = matches!(format, FormatId::Avro | FormatId::Protobuf);
            candidates.insert(if is_binary { candidates.len() } else { 0 }, Candidate::json(Notation::Json, text));
        }
        candidates
    }

    /// Such as "hex, with no header".
    pub fn description(&self) -> String {
        match (&self.body, self.header) {
            (_, Some(header)) => format!("{}, with {header}", self.notation.name()),
            (Body::Bytes(_), None) => format!("{}, with no header", self.notation.name()),
            _ => self.notation.name().into(),
        }
    }

    pub fn fit(&self, engine: &Engine, writer: usize) -> Result<Message, Misfit> {
        let side = engine.side(writer).ok_or_else(|| misfit("The writer's schema does not parse."))?;
        let payload = match &self.body {
            Body::Json(text) => Payload::Json(text),
            Body::Bytes(bytes) if self.header.is_some_and(Header::is_confluent) => Payload::Framed(bytes),
            Body::Bytes(bytes) => Payload::Bare(bytes),
            Body::Unusable(reason) => return Err(misfit(reason)),
        };
        engine.format.write(side, engine.settings(), payload)
    }
}
