//! An option's text as plain settings, so that `a = {b: 1}` and `a.b = 1` are the same however they are laid out.

use std::{iter::Peekable, ops::Range, vec::IntoIter};

use rustc_hash::FxHashMap;

use super::lexical::{Token, tokens};
use crate::schema::Options;

/// Each text is `name = value`, with or without `option` and `;` around it. They have parsed already.
pub(super) fn flattened<'a>(texts: impl Iterator<Item = &'a str>) -> Options {
    let (text, options, blocks) = Default::default();
    let mut reader = OptionReader { text, tokens: IntoIter::default().peekable(), options, blocks };
    for text in texts {
        reader.text = text.strip_suffix(';').and_then(|it| it.strip_prefix("option")).unwrap_or(text);
        let tokens = Vec::from_iter(tokens(reader.text).filter(|(token, _)| *token != Token::Comment));
        reader.tokens = tokens.into_iter().peekable();
        let name = reader.until(b'=');
        reader.value(name);
    }
    reader.options
}

struct OptionReader<'a> {
    text: &'a str,
    tokens: Peekable<IntoIter<(Token, Range<usize>)>>,
    options: Options,
    /// How often each name has had a block. Repeats are numbered, so that no setting can move between them unseen.
    blocks: FxHashMap<String, usize>,
}

impl OptionReader<'_> {
    fn skip(&mut self, bytes: &[u8]) -> bool {
        self.tokens.next_if(|(token, _)| matches!(token, Token::Byte(byte) if bytes.contains(byte))).is_some()
    }

    fn word(&mut self) -> Option<String> {
        self.tokens.next().map(|(_, range)| self.text.get(range).unwrap_or_default().into())
    }

    /// The tokens before `end`, which is skipped.
    fn until(&mut self, end: u8) -> String {
        std::iter::from_fn(|| if self.skip(&[end]) { None } else { self.word() }).collect()
    }

    fn value(&mut self, mut name: String) {
        let before = self.options.len();
        let plain = if self.skip(b"{<") {
            if let repeat @ 1.. = *self.blocks.entry(name.clone()).and_modify(|it| *it += 1).or_default() {
                name += &format!("[{repeat}]");
            }
            while !self.skip(b"}>") {
                let Some(key) = self.key() else { break };
                self.value(format!("{name}.{key}"));
                self.skip(b",;");
            }
            "{}".into()
        } else if self.skip(b"[") {
            while !self.skip(b"]") && self.tokens.peek().is_some() {
                self.value(name.clone());
                self.skip(b",");
            }
            "[]".into()
        } else {
            self.scalar()
        };
        if self.options.len() == before {
            self.options.push((name, plain));
        }
    }

    fn key(&mut self) -> Option<String> {
        let key = if self.skip(b"[") { format!("({})", self.until(b']')) } else { self.word()? };
        self.skip(b":");
        Some(key)
    }

    /// A number is several tokens with nothing between them, and strings that follow each other are one.
    fn scalar(&mut self) -> String {
        let mut end = self.tokens.peek().map(|(_, range)| range.end);
        let mut value = self.word().unwrap_or_default();
        while let Some((_, range)) = self.tokens.next_if(|(token, range)| match token {
            Token::Text => true,
            Token::Word => value == "-" || Some(range.start) == end && !value.starts_with(['"', '\'']),
            Token::Byte(byte) => b".+-".contains(byte),
            Token::Comment => false,
        }) {
            end = Some(range.end);
            value += &self.text[range];
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(text: &str) -> Vec<String> {
        flattened([text].into_iter()).into_iter().map(|(name, value)| format!("{name}={value}")).collect()
    }

    #[test]
    fn braces_become_dotted_names() {
        assert_eq!(settings("option (a.b) .c = -1.5e-3;"), ["(a.b).c=-1.5e-3"]);
        let nested = "(a) = { b: 1 // note\n c { d: \"x, y\" 'z'e: true }, f: [1, {g: 2}, {g: 3}]; [h.i]: <> j: [] }";
        let expected = ["b=1", "c.d=\"x, y\"'z'", "c.e=true", "f=1", "f.g=2", "f[1].g=3", "(h.i)={}", "j=[]"];
        assert_eq!(settings(nested), expected.map(|it| format!("(a).{it}")));
    }
}
