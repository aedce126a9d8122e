//! A finding before it has words or an example message, which the matrix does without.

use std::rc::Rc;

use skew_format_kit::renames;
use skew_model::{Pair, Span, Wire, text::code};

use super::{Check, rpcs::Call, unknown::Doubt};
use crate::{
    data::Datum,
    registry::Cause,
    schema::{EnumValue, Field, Message, Oneof, Schema},
    wire::{
        Link, Scope,
        identity::{Evidence, Fate},
        trial::Outcome,
    },
};

pub(crate) struct Issue<'a> {
    pub check: &'static Check,
    pub wire: Wire,
    pub reader: Option<&'a Field>,
    pub writer: Option<&'a Field>,
    pub proof: Proof<'a>,
    pub detail: Detail<'a>,
    /// The reader's and the writer's place, if the cause does not lie at the fields.
    pub spans: [Span; 2],
    /// Its path, if it lies in no pair of messages.
    pub path: Option<String>,
    /// A remark for under the example message.
    pub note: Option<&'static str>,
}

/// What an example message must hold, in the message where the issue lies.
#[derive(Clone)]
pub(crate) enum Proof<'a> {
    /// Anything but this field.
    Without(Option<&'a Field>),
    /// Any values in these fields.
    Samples(Vec<&'a Field>),
    Values(&'a Field, Vec<Datum>),
    /// The proof of another walk's issue, with the way to it.
    Elsewhere(Scope<'a>, Vec<Link<'a>>, Box<Proof<'a>>),
    /// Any message, which gRPC fails to deliver for this reason.
    Undelivered(Scope<'a>, &'static str),
}

/// What a sentence needs besides the two fields.
#[derive(Clone)]
pub(crate) enum Detail<'a> {
    None,
    Trial(Rc<Outcome>),
    EnumValue {
        value: &'a EnumValue,
        fate: Fate<'a>,
        others: usize,
        outcome: Rc<Outcome>,
    },
    Reused(Evidence<'a>),
    Renamed(renames::Evidence),
    Oneof(&'a Oneof),
    /// A field that the writer can set together with the issue's own.
    Rival(&'a Field),
    /// What a strict reader does not know, if it knows the field.
    Unrecognised(Option<&'a EnumValue>),
    Message(&'a Message),
    /// The reader's and the writer's.
    Messages(&'a Message, &'a Message),
    Call(Call<'a>),
    /// A call whose requests are harmed, and one whose responses are.
    Calls(Call<'a>, Call<'a>),
    Doubt(Doubt<'a>),
    Rejected(Cause),
}

impl<'a> Issue<'a> {
    pub(super) fn new(check: &'static Check, wire: Wire) -> Self {
        let (reader, writer, spans, path, note) = Default::default();
        Issue { check, wire, reader, writer, proof: Proof::Without(None), detail: Detail::None, spans, path, note }
    }

    pub(super) fn with(self, detail: Detail<'a>) -> Self {
        Issue { detail, ..self }
    }

    /// An issue that any value of the writer's field shows.
    pub(super) fn of_field(self, reader: Option<&'a Field>, writer: &'a Field) -> Self {
        Issue { reader, writer: Some(writer), proof: Proof::Samples(vec![writer]), ..self }
    }

    pub(super) fn shown_by(self, link: Link<'a>, values: Vec<Datum>) -> Self {
        Issue { proof: Proof::Values(link.writer, values), ..self.of_field(Some(link.reader), link.writer) }
    }

    pub(super) fn shown_by_absence(self, reader: &'a Field, writer: Option<&'a Field>) -> Self {
        Issue { reader: Some(reader), writer, proof: Proof::Without(writer), ..self }
    }

    pub(super) fn noting(self, note: Option<&'static str>) -> Self {
        Issue { note, ..self }
    }

    pub fn is_guess(&self) -> bool {
        matches!(self.detail, Detail::Renamed(evidence) if evidence.is_guess())
    }
}

/// One side of a finding: a field, or the message that lacks it. Its words are set as code.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site<'a> {
    pub message: Option<&'a Message>,
    pub field: Option<&'a Field>,
}

impl Site<'_> {
    pub fn name(self) -> String {
        code(self.field.map_or("", |it| &it.name))
    }

    pub fn message_name(self) -> String {
        code(self.message.map_or("", |it| &it.head.full_name))
    }

    pub fn declared_as(self) -> String {
        code(self.field.map(Field::declared_as).unwrap_or_default())
    }

    pub fn number(self) -> i32 {
        self.field.map_or(0, |it| it.number)
    }
}

/// All that a rule's sentence may draw on.
pub(crate) struct Scene<'a> {
    pub pair: &'a Pair<'a, Schema>,
    /// What sentences call the reader's version and the writer's.
    pub reading: &'a str,
    pub writing: &'a str,
    /// Set as code.
    pub path: &'a str,
    pub wire: Wire,
    pub reader: Site<'a>,
    pub writer: Site<'a>,
    pub detail: &'a Detail<'a>,
}

impl<'a> Scene<'a> {
    pub fn scope(&self) -> Option<Scope<'a>> {
        Some(Scope { pair: self.pair, reader: self.reader.message?, writer: self.writer.message? })
    }

    pub fn link(&self) -> Option<Link<'a>> {
        Some(Link { scope: self.scope()?, reader: self.reader.field?, writer: self.writer.field? })
    }

    /// What a real value became, such as "`5000000000` reads as `705032704`".
    pub fn effect(&self) -> &str {
        match self.detail {
            Detail::Trial(outcome) | Detail::EnumValue { outcome, .. } => &outcome.effect,
            _ => "",
        }
    }

    /// Such as "The field `total` is `int64` in v1 and `int32` in v2".
    pub fn retyped(&self) -> String {
        let Scene { reading, writing, path, reader, writer, .. } = self;
        let part = match reader.field.filter(|it| it.in_entry).map(|it| it.number) {
            Some(1) => "key of",
            Some(_) => "value of",
            None => "field",
        };
        format!("The {part} {path} is {} in {writing} and {} in {reading}", writer.declared_as(), reader.declared_as())
    }
}
