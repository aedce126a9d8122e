//! Rewrites what `protoc` accepts and protox does not into text that protox reads, and maps places back.
//!
//! A file with an edition becomes proto2, whose grammar is nearly the same. Its features stay behind as options.

use std::{borrow::Cow, ops::Range};

use skew_model::text::{code, list};

use super::lexical::{Token, tokens};
use crate::schema::MAX_NUMBER;

const EDITIONS: [u16; 2] = [2023, 2024];
/// Stands for a type that is named `map`, which protox takes for the keyword.
pub(super) const MAP_AS_A_NAME: &str = "map__as_a_name";

/// Where in the user's text, and why.
type Error = (Range<usize>, String);

pub(super) struct Rewritten<'a> {
    pub text: Cow<'a, str>,
    pub offsets: Offsets,
    pub edition: Option<u16>,
}

/// Each replaced range, in the rewritten text and in the user's.
#[derive(Default)]
pub(super) struct Offsets(Vec<(Range<usize>, Range<usize>)>);

impl Offsets {
    pub fn original(&self, offset: usize) -> usize {
        match self.0[..self.0.partition_point(|(new, _)| new.start <= offset)].last() {
            Some((new, old)) if offset >= new.end => old.end + offset - new.end,
            Some((_, old)) => old.start,
            None => offset,
        }
    }
}

pub(super) fn rewrite(text: &str) -> Result<Rewritten<'_>, Error> {
    let has_message_sets = text.contains("message_set_wire_format");
    let mut rewriter = Rewriter { text, edition: None, has_message_sets, blocks: Vec::new(), edits: Vec::new() };
    let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    rewriter.edits.extend((start > 0).then(|| (0..start, " ".into())));
    let (mut statement, mut depth) = (Vec::new(), 0);
    for (token, range) in tokens(text).filter(|(token, range)| *token != Token::Comment && range.start >= start) {
        let follows_equals = statement.last().is_some_and(|it| rewriter.is(it, "="));
        match token {
            Token::Byte(end @ (b';' | b'{' | b'}')) if depth == 0 && !(end == b'{' && follows_equals) => {
                rewriter.statement(&statement, end)?;
                statement.clear();
                continue;
            }
            Token::Byte(b'{' | b'[') => depth += 1,
            Token::Byte(b'}' | b']') if depth > 0 => depth -= 1,
            Token::Text => rewriter.escapes(range.clone()),
            _ => {}
        }
        statement.push(range);
    }
    Ok(rewriter.finish())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Fields,
    Oneof,
    Other,
}

struct Rewriter<'a> {
    text: &'a str,
    edition: Option<u16>,
    has_message_sets: bool,
    blocks: Vec<Block>,
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Rewriter<'a> {
    fn word(&self, token: Option<&Range<usize>>) -> &'a str {
        token.and_then(|range| self.text.get(range.clone())).unwrap_or_default()
    }

    fn is(&self, token: &Range<usize>, word: &str) -> bool {
        self.word(Some(token)) == word
    }

    fn replace(&mut self, token: &Range<usize>, text: impl Into<String>) {
        self.edits.push((token.clone(), text.into()));
    }

    /// `end` is the `;`, `{` or `}` that follows the statement's tokens.
    fn statement(&mut self, tokens: &[Range<usize>], end: u8) -> Result<(), Error> {
        let block = self.blocks.last().copied();
        match (self.word(tokens.first()), end) {
            (_, b'}') => drop(self.blocks.pop()),
            (_, b'{') => self.open(tokens)?,
            ("" | "option", _) => {}
            ("edition", _) if block.is_none() => self.edition(tokens)?,
            // Edition 2024 has no weak imports, so that word can stand for imports that only define options.
            ("import", _) if self.edition >= Some(2024) && self.word(tokens.get(1)) == "option" => {
                self.replace(&tokens[1], "weak")
            }
            ("reserved" | "extensions", _) => self.ranges(&tokens[1..], block)?,
            _ if matches!(block, Some(Block::Fields | Block::Oneof)) => self.field(tokens, block)?,
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, mut tokens: &[Range<usize>]) -> Result<(), Error> {
        if self.edition >= Some(2024) && tokens.len() == 3 && matches!(self.word(tokens.first()), "export" | "local") {
            self.replace(&tokens[0], " ");
            tokens = &tokens[1..];
        }
        let group = tokens.iter().take(2).find(|it| self.is(it, "group") && tokens.len() > 3);
        let block = match (self.word(tokens.first()), group) {
            ("rpc", _) => Block::Other,
            (_, Some(group)) if self.edition.is_some() => {
                let advice = "Editions have no groups. Use a message with `features.message_encoding = DELIMITED`.";
                return Err((group.clone(), advice.into()));
            }
            ("message" | "extend", _) | (_, Some(_)) => Block::Fields,
            ("oneof", _) => Block::Oneof,
            _ => Block::Other,
        };
        self.blocks.push(block);
        Ok(())
    }

    fn edition(&mut self, tokens: &[Range<usize>]) -> Result<(), Error> {
        let [keyword, _, value] = tokens else { return Ok(()) };
        let written = self.word(Some(value));
        self.edition =
            EDITIONS.into_iter().find(|year| [format!("\"{year}\""), format!("'{year}'")].contains(&written.into()));
        if self.edition.is_none() {
            let known = list(EDITIONS.map(|year| code(format!("\"{year}\""))));
            let curly = if self.text.as_bytes()[value.start].is_ascii() { "" } else { " Use straight quotes." };
            return Err((value.clone(), format!("Skew doesn't know this edition. It reads {known}.{curly}")));
        }
        self.replace(keyword, "syntax");
        self.replace(value, "\"proto2\"");
        Ok(())
    }

    fn ranges(&mut self, items: &[Range<usize>], block: Option<Block>) -> Result<(), Error> {
        let starts_with = |test: fn(char) -> bool| self.word(items.first()).starts_with(test);
        if self.edition.is_some() && starts_with(|it| it == '"' || it == '\'') {
            return Err((items[0].clone(), "In editions, a reserved name has no quotes.".into()));
        }
        let are_names = self.edition.is_some() && starts_with(|it| it.is_ascii_alphabetic() || it == '_');
        let may_be_large = self.has_message_sets && block == Some(Block::Fields);
        for item in items {
            let word = self.word(Some(item));
            if are_names && word != "," {
                self.replace(item, format!("\"{word}\""));
            } else if may_be_large && word.parse().is_ok_and(|number| (MAX_NUMBER..i32::MAX).contains(&number)) {
                // No field that Skew reads has a larger number.
                self.replace(item, MAX_NUMBER.to_string());
            }
        }
        Ok(())
    }

    fn field(&mut self, tokens: &[Range<usize>], block: Option<Block>) -> Result<(), Error> {
        let first = self.word(tokens.first());
        let has_label = matches!(first, "optional" | "required" | "repeated");
        let type_tokens = &tokens[usize::from(has_label)..];
        let [kind, next] = [0, 1].map(|at| self.word(type_tokens.get(at)));
        if self.edition.is_some() {
            let advice = match first {
                "optional" => Some("Editions have no `optional`. Remove it: fields have presence by default."),
                "required" => Some("Editions have no `required`. Use `features.field_presence = LEGACY_REQUIRED`."),
                _ => None,
            };
            if let Some(advice) = advice {
                return Err((tokens[0].clone(), advice.into()));
            }
            if !has_label && block == Some(Block::Fields) && (kind, next) != ("map", "<") {
                self.replace(&(tokens[0].start..tokens[0].start), "optional ");
            }
        }
        if kind == "map" && next != "<" {
            self.replace(&type_tokens[0], MAP_AS_A_NAME);
        }
        Ok(())
    }

    /// `protoc` wraps an octal escape around at 256, joins surrogate pairs, and encodes a lone surrogate as it is.
    fn escapes(&mut self, string: Range<usize>) {
        let mut at = string.start;
        while let Some(backslash) = self.text.as_bytes()[at..string.end].iter().position(|&byte| byte == b'\\') {
            let (start, rest) = (at + backslash, &self.text[at + backslash..string.end]);
            let digits = |range: Range<usize>, radix| {
                let digits = rest.get(range).filter(|it| it.chars().all(|digit| digit.is_digit(radix)))?;
                u32::from_str_radix(digits, radix).ok()
            };
            let unit = |at: usize| digits(at + 2..at + 6, 16).filter(|_| rest.get(at..at + 2) == Some("\\u"));
            let (length, replacement) = match (digits(1..4, 8), unit(0), unit(6)) {
                (Some(byte @ 256..), ..) => (4, Some(format!("\\{:03o}", byte % 256))),
                (_, Some(high @ 0xd800..0xdc00), Some(low @ 0xdc00..0xe000)) => {
                    (12, Some(format!("\\U{:08x}", 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))))
                }
                (_, Some(lone @ 0xd800..0xe000), _) => {
                    (6, Some(format!("\\355\\{:03o}\\{:03o}", 0x80 | lone >> 6 & 0x3f, 0x80 | lone & 0x3f)))
                }
                _ => (rest.len().min(2), None),
            };
            at = start + length;
            self.edits.extend(replacement.map(|text| (start..at, text)));
        }
    }

    fn finish(mut self) -> Rewritten<'a> {
        let (mut text, mut offsets, mut at) = (String::new(), Vec::new(), 0);
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        for (range, replacement) in self.edits {
            // Two edits overlap only in a statement that protox is about to reject.
            let Some(kept) = self.text.get(at..range.start) else { continue };
            text += kept;
            offsets.push((text.len()..text.len() + replacement.len(), range.clone()));
            text += &replacement;
            at = range.end;
        }
        let text = if offsets.is_empty() { self.text.into() } else { (text + &self.text[at..]).into() };
        Rewritten { text, offsets: Offsets(offsets), edition: self.edition }
    }
}
