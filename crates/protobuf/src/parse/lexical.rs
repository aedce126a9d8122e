//! Checks on the bare text: what would overflow protox's stack, and what Karapace's parser stops at.

use std::ops::Range;

use rustc_hash::FxHashSet;
use skew_model::Span;

use super::{places::tag, unit::Unit};
use crate::schema::Syntax;

/// protoc's own limit on the nesting of an option's value.
pub(super) const MAX_BRACKETS: usize = 100;

#[derive(PartialEq)]
pub(super) enum Token {
    Comment,
    Text,
    Word,
    Byte(u8),
}

/// Comments, strings, names or numbers, and every other byte that is not white space.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let bytes = text.as_bytes();
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let (token, end) = match bytes[start..] {
            [b'/', b'/', ..] | [b'#', ..] => (Token::Comment, text[start..].find('\n').map(|end| start + end)),
            [b'/', b'*', ..] => (Token::Comment, text[start + 2..].find("*/").map(|end| start + end + 4)),
            [quote @ (b'"' | b'\''), ..] => {
                let mut escaped = false;
                let closes = |&byte: &u8| {
                    let closes = byte == b'\n' || byte == quote && !escaped;
                    escaped = byte == b'\\' && !escaped;
                    closes
                };
                (Token::Text, bytes[start + 1..].iter().position(closes).map(|end| start + end + 2))
            }
            [first, ..] if is_in_word(&first) => {
                (Token::Word, bytes[start..].iter().position(|byte| !is_in_word(byte)).map(|end| start + end))
            }
            _ => (Token::Byte(bytes[start]), Some(start + 1)),
        };
        at = end.unwrap_or(bytes.len());
        Some((token, start..at))
    })
}

/// The first bracket that lies deeper than [`MAX_BRACKETS`].
pub(super) fn too_deep(text: &str) -> Option<Range<usize>> {
    let mut awaited = Vec::new();
    for (token, range) in tokens(text) {
        match token {
            Token::Byte(b'{') => awaited.push(b'}'),
            Token::Byte(b'[') => awaited.push(b']'),
            Token::Byte(b'<') => awaited.push(b'>'),
            Token::Byte(byte) if awaited.last() == Some(&byte) => drop(awaited.pop()),
            _ => {}
        }
        if awaited.len() > MAX_BRACKETS {
            return Some(range);
        }
    }
    None
}

pub(super) fn karapace_obstacle(unit: &Unit) -> Option<(Span, &'static str)> {
    if matches!(unit.syntax, Syntax::Edition(_)) {
        return Some((unit.places.span(&[tag::FILE_SYNTAX], &[]), "an `edition` line"));
    }
    let text = unit.places.written()?;
    let span = |range| Span::new(unit.places.file, range);
    if let Some((at, found)) = text.char_indices().find(|(_, it)| !it.is_ascii()) {
        return Some((span(at..at + found.len_utf8()), "a character that is not ASCII"));
    }
    // A comment that follows a field or an enum value on its line is read by other code, with other faults.
    let member_ends: FxHashSet<usize> = unit.places.member_ends().collect();
    tokens(text).filter(|(token, _)| *token == Token::Comment).find_map(|(_, range)| {
        let comment = &text[range.clone()];
        let trails = member_ends.contains(&text[..range.start].trim_end_matches([' ', '\t']).len());
        let obstacle = match (trails, comment.strip_prefix("/*")) {
            (true, Some(_)) => {
                let next = text[range.end..].trim_start_matches([' ', '\t']).chars().next();
                next.is_some_and(|it| it != '\n')
                    .then_some("anything but a plain line end after a trailing `/* */` comment")
            }
            (true, None) => None,
            (false, Some(body)) => {
                body.trim_matches(['*', ' ', '\t', '\r', '\n']).eq("/").then_some("an empty `/* */` comment")
            }
            (false, None) => matches!(comment, "//" | "// ").then_some("an empty `//` comment"),
        };
        obstacle.map(|what| (span(range), what))
    })
}
