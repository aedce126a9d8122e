//! Reads well-formed JSON that has no comments, straight into nodes. A long history is mostly such text, and going
//! through the library's own tree takes four times the work. All else, mistakes included, is left to the library.

use std::borrow::Cow;

use skew_model::{Span, limits};

use crate::{Kind, Member, Node};

pub fn parse(text: &str, file: u32) -> Option<Node<'_>> {
    let mut reader = Reader { text, bytes: text.as_bytes(), at: 0, file };
    let root = reader.node(1)?;
    reader.skip_blank();
    (reader.at == text.len()).then_some(root)
}

struct Reader<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    file: u32,
}

impl<'a> Reader<'a> {
    /// Gives the byte that follows, or 0 at the end.
    fn skip_blank(&mut self) -> u8 {
        let (bytes, mut at) = (self.bytes, self.at);
        while at < bytes.len() && matches!(bytes[at], b' ' | b'\n' | b'\t' | b'\r') {
            at += 1;
        }
        self.at = at;
        if at < bytes.len() { bytes[at] } else { 0 }
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.skip_blank() == byte;
        self.at += usize::from(is_next);
        is_next
    }

    fn node(&mut self, depth: usize) -> Option<Node<'a>> {
        let (first, start) = (self.skip_blank(), self.at);
        let kind = match first {
            b'"' => Kind::String(self.string()?),
            b'{' | b'[' if depth > limits::JSON_DEPTH => return None,
            b'{' => Kind::Object(self.list(b'}', |reader| reader.member(depth))?),
            b'[' => Kind::Array(self.list(b']', |reader| reader.node(depth + 1))?),
            _ => self.word()?,
        };
        Some(Node { kind, span: Span::new(self.file, start..self.at) })
    }

    fn list<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() && !self.take(b',') {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn member(&mut self, depth: usize) -> Option<Member<'a>> {
        let (first, start) = (self.skip_blank(), self.at);
        let key = if first == b'"' { self.string()? } else { return None };
        let value = if self.take(b':') { self.node(depth + 1)? } else { return None };
        Some(Member { key, span: Span::new(self.file, start..self.at), value })
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        let (bytes, start) = (self.bytes, self.at);
        let (mut at, mut has_escape) = (start + 1, false);
        while at < bytes.len() {
            let byte = bytes[at];
            at += 1;
            if byte == b'\\' {
                (at, has_escape) = (at + 1, true);
            } else if byte < b' ' {
                return None;
            } else if byte == b'"' {
                self.at = at;
                let unescape = || serde_json::from_str(&self.text[start..at]).ok().map(Cow::Owned);
                return if has_escape { unescape() } else { Some(Cow::Borrowed(&self.text[start + 1..at - 1])) };
            }
        }
        None
    }

    fn word(&mut self) -> Option<Kind<'a>> {
        let start = self.at;
        while self.bytes.get(self.at).is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)) {
            self.at += 1;
        }
        Some(match &self.text[start..self.at] {
            "null" => Kind::Null,
            "true" => Kind::Bool(true),
            "false" => Kind::Bool(false),
            word => Kind::Number(word.parse::<serde_json::Number>().ok().and(Some(word.into()))?),
        })
    }
}
