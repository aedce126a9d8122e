//! Splits a sentence into plain text, code, and the terms that the page explains.

use skew_model::{
    Mode,
    text::{Segment, segments},
};

const READER: &str = "A reader is the schema that a consumer uses to decode a message.";
const WRITER: &str = "A writer is the schema that a producer used to encode a message.";

#[derive(Debug, PartialEq)]
pub enum Piece {
    Plain(String),
    Code(String),
    /// A word, and its explanation.
    Term(String, &'static str),
}

fn explanation(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "reader" | "readers" => Some(READER),
        "writer" | "writers" => Some(WRITER),
        _ => Mode::SEVEN.into_iter().find(|mode| mode.name() == word).map(Mode::meaning),
    }
}

pub fn pieces(sentence: &str, explain: bool) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for segment in segments(sentence) {
        match segment {
            Segment::Code(text) => pieces.push(Piece::Code(text.into())),
            Segment::Plain(text) if explain => push_with_terms(&mut pieces, text),
            Segment::Plain(text) => pieces.push(Piece::Plain(text.into())),
        }
    }
    pieces
}

/// A term is explained only the first time that a sentence uses it.
fn push_with_terms(pieces: &mut Vec<Piece>, text: &str) {
    let is_boundary = |it: char| !it.is_alphanumeric() && it != '_';
    let mut plain = String::new();
    for part in text.split_inclusive(is_boundary) {
        let word = part.trim_end_matches(is_boundary);
        let is_new = |new: &&str| !pieces.iter().any(|it| matches!(it, Piece::Term(_, known) if known == new));
        match explanation(word).filter(is_new) {
            Some(explanation) => {
                let before = std::mem::replace(&mut plain, part[word.len()..].into());
                pieces.extend([Piece::Plain(before), Piece::Term(word.into(), explanation)]);
            }
            None => plain.push_str(part),
        }
    }
    pieces.push(Piece::Plain(plain));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_explained_once_and_never_in_code() {
        let expected = [
            Piece::Plain("Old ".into()),
            Piece::Term("readers".into(), READER),
            Piece::Plain(" lack ".into()),
            Piece::Code("writer".into()),
            Piece::Plain(", so no proofreader or reader sees it.".into()),
        ];
        assert_eq!(pieces("Old readers lack `writer`, so no proofreader or reader sees it.", true), expected);
    }
}
