//! Spans and comments, from the source information that protox returns.

use std::{borrow::Cow, ops::Range};

use prost_types::source_code_info::Location;
use skew_model::Span;

use super::{options::flattened, rewrite::Offsets};
use crate::schema::Options;

/// The field numbers of `descriptor.proto`, of which a location's path is made.
pub(super) mod tag {
    pub const NAME: i32 = 1;
    pub const UNINTERPRETED_OPTION: i32 = 999;

    pub const FILE_PACKAGE: i32 = 2;
    pub const FILE_IMPORT: i32 = 3;
    pub const FILE_MESSAGE: i32 = 4;
    pub const FILE_ENUM: i32 = 5;
    pub const FILE_SERVICE: i32 = 6;
    pub const FILE_EXTENSION: i32 = 7;
    pub const FILE_OPTIONS: i32 = 8;
    pub const FILE_SYNTAX: i32 = 12;

    pub const MESSAGE_FIELD: i32 = 2;
    pub const MESSAGE_NESTED: i32 = 3;
    pub const MESSAGE_ENUM: i32 = 4;
    pub const MESSAGE_EXTENSION: i32 = 6;
    pub const MESSAGE_OPTIONS: i32 = 7;
    pub const MESSAGE_ONEOF: i32 = 8;
    pub const MESSAGE_RESERVED_RANGE: i32 = 9;
    pub const MESSAGE_RESERVED_NAME: i32 = 10;

    pub const FIELD_NUMBER: i32 = 3;
    pub const FIELD_LABEL: i32 = 4;
    pub const FIELD_TYPE: i32 = 5;
    pub const FIELD_TYPE_NAME: i32 = 6;
    pub const FIELD_OPTIONS: i32 = 8;

    pub const ENUM_VALUE: i32 = 2;
    pub const ENUM_OPTIONS: i32 = 3;
    pub const ENUM_RESERVED_RANGE: i32 = 4;
    pub const ENUM_RESERVED_NAME: i32 = 5;
    pub const VALUE_NUMBER: i32 = 2;
    pub const VALUE_OPTIONS: i32 = 3;
    pub const ONEOF_OPTIONS: i32 = 2;

    pub const SERVICE_METHOD: i32 = 2;
    pub const SERVICE_OPTIONS: i32 = 3;
    pub const METHOD_REQUEST: i32 = 2;
    pub const METHOD_RESPONSE: i32 = 3;
    pub const METHOD_OPTIONS: i32 = 4;
}

#[derive(Default)]
pub(super) struct Places<'a> {
    pub file: u32,
    /// Owned if it was printed from a descriptor. Every span is then empty.
    pub text: Cow<'a, str>,
    /// In the rewritten text, which is what the locations refer to.
    line_starts: Vec<usize>,
    offsets: Offsets,
    /// Sorted by path.
    locations: Vec<Location>,
}

impl<'a> Places<'a> {
    pub fn new(
        file: u32,
        text: Cow<'a, str>,
        line_starts: Vec<usize>,
        offsets: Offsets,
        mut locations: Vec<Location>,
    ) -> Self {
        locations.sort_by(|a, b| (&a.path, &a.span).cmp(&(&b.path, &b.span)));
        Places { file, text, line_starts, offsets, locations }
    }

    /// The text, if the user wrote it.
    pub fn written(&self) -> Option<&'a str> {
        if let Cow::Borrowed(text) = self.text { Some(text) } else { None }
    }

    fn all(&self, base: &[i32], rest: &[i32]) -> impl Iterator<Item = &Location> {
        let path = [base, rest].concat();
        let first = self.locations.partition_point(|it| it.path < path);
        self.locations[first..].iter().take_while(move |it| it.path == path)
    }

    fn range_of(&self, location: &Location) -> Range<usize> {
        let offset = |line: i32, column: i32| self.offsets.original(self.line_starts[line as usize] + column as usize);
        match location.span[..] {
            [line, start, end] => offset(line, start)..offset(line, end),
            [line, start, last, end] => offset(line, start)..offset(last, end),
            _ => 0..0,
        }
    }

    fn span_of(&self, location: &Location) -> Span {
        Span::new(self.file, self.written().map_or(0..0, |_| self.range_of(location)))
    }

    pub fn slice(&self, base: &[i32], rest: &[i32]) -> Option<&str> {
        self.all(base, rest).next().map(|it| &self.text[self.range_of(it)])
    }

    pub fn find(&self, base: &[i32], rest: &[i32]) -> Option<Span> {
        self.all(base, rest).next().map(|it| self.span_of(it))
    }

    pub fn span(&self, base: &[i32], rest: &[i32]) -> Span {
        self.find(base, rest).unwrap_or_default()
    }

    /// Every span with this path, in the order of the text.
    pub fn spans(&self, base: &[i32], rest: &[i32]) -> Vec<Span> {
        self.all(base, rest).map(|it| self.span_of(it)).collect()
    }

    pub fn doc(&self, path: &[i32]) -> Option<String> {
        let location = self.all(path, &[]).next()?;
        let comments = [&location.leading_comments, &location.trailing_comments];
        let words: Vec<&str> = comments.into_iter().flatten().flat_map(|it| it.split_whitespace()).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    pub fn options(&self, base: &[i32], options_tag: i32) -> Options {
        let texts = (0..).map_while(|index| self.slice(base, &[options_tag, tag::UNINTERPRETED_OPTION, index]));
        flattened(texts)
    }

    pub fn comments(&self) -> impl Iterator<Item = &String> {
        let locations = self.locations.iter();
        locations
            .flat_map(|it| it.leading_detached_comments.iter().chain(&it.leading_comments).chain(&it.trailing_comments))
    }

    /// Where each field and each enum value ends. They are the declarations with a number.
    pub fn member_ends(&self) -> impl Iterator<Item = usize> {
        let members = self
            .locations
            .iter()
            .filter(|it| matches!(it.path[..], [first, _, .., tag::MESSAGE_FIELD, _] if first != tag::FILE_SERVICE));
        members.map(|it| self.span_of(it).end as usize)
    }
}
