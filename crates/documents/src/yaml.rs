//! YAML as the same tree that JSON gives, with each value's place in the text.

use std::{borrow::Cow, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use skew_json_text::{Kind, Member, Node, SyntaxError};
use skew_model::{
    Span, limits,
    text::{clip, code},
};

pub(crate) fn parse(text: &str, file: u32) -> Result<Node<'static>, SyntaxError> {
    let offsets = if text.is_ascii() { Vec::new() } else { text.char_indices().map(|(at, _)| at).collect() };
    let (events, anchors) = (Parser::new_from_str(text), FxHashMap::default());
    let mut reader = Reader { text, file, offsets, events, anchors, weight: 0, repeated: 0 };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::StreamEnd, at) => return root.ok_or_else(|| reader.error("There is nothing here yet.", at)),
            (event, at) => match reader.node(event, at, 1)? {
                Node { kind: Kind::Null, .. } => {}
                node if root.is_none() => root = Some(node),
                node => {
                    let message = "A second YAML document starts here. Give each version a file of its own.";
                    return Err(reader.error(message, node.span.range()));
                }
            },
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    file: u32,
    /// The parser counts characters. This holds each one's byte offset, unless all are ASCII.
    offsets: Vec<usize>,
    events: Parser<'a, StrInput<'a>>,
    /// Each anchored value, with its weight.
    anchors: FxHashMap<usize, (Node<'static>, usize)>,
    /// About how many bytes the values so far would take if they were written out.
    weight: usize,
    /// How much of that is anchored or comes from aliases.
    repeated: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, message: impl Into<String>, at: Range<usize>) -> SyntaxError {
        SyntaxError { message: message.into(), span: Span::new(self.file, at) }
    }

    fn offset(&self, characters: usize) -> usize {
        let ascii = self.offsets.is_empty().then_some(characters);
        ascii.or(self.offsets.get(characters).copied()).unwrap_or(usize::MAX).min(self.text.len())
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), SyntaxError> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                let start = self.offset(span.start.index());
                let written = self.text[start..self.offset(span.end.index()).max(start)].trim_end();
                let length = match event {
                    Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                        quoted_length(written)
                    }
                    _ => written.len(),
                };
                Ok((event, start..start + length))
            }
            Some(Err(error)) => {
                let at = self.offset(error.marker().index());
                Err(self.error(format!("This is not valid YAML: {}.", error.info()), at..at))
            }
            None => Ok((Event::StreamEnd, self.text.len()..self.text.len())),
        }
    }

    fn node(&mut self, event: Event, at: Range<usize>, depth: usize) -> Result<Node<'static>, SyntaxError> {
        if depth > limits::JSON_DEPTH {
            return Err(self.too_deep(at));
        }
        let (before, span) = (self.weight, Span::new(self.file, at.clone()));
        self.weight += at.len() + 4;
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                (
                    Node { kind: if is_text { Kind::String(text.into_owned().into()) } else { scalar(&text) }, span },
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) => (self.sequence(span, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(span, depth)?, anchor),
            Event::Alias(anchor) => return self.alias(anchor, at, depth),
            _ => return Err(self.error("This is not valid YAML: a value is missing.", at)),
        };
        if anchor != 0 {
            self.repeat(self.weight - before, at)?;
            self.anchors.insert(anchor, (node.clone(), self.weight - before));
        }
        Ok(node)
    }

    fn too_deep(&self, at: Range<usize>) -> SyntaxError {
        self.error(format!("This is nested too deeply; the limit is {} levels.", limits::JSON_DEPTH), at)
    }

    fn repeat(&mut self, weight: usize, at: Range<usize>) -> Result<(), SyntaxError> {
        self.repeated += weight;
        let message = "The YAML aliases repeat too much; the limit is 2 MB once they are written out.";
        if self.repeated > limits::VERSION_BYTES { Err(self.error(message, at)) } else { Ok(()) }
    }

    /// A copy of the anchored value. It stands where the alias does, and what it holds stays at the anchor.
    fn alias(&mut self, anchor: usize, at: Range<usize>, depth: usize) -> Result<Node<'static>, SyntaxError> {
        let Some(&(_, weight)) = self.anchors.get(&anchor) else {
            return Err(self.error("This alias lies inside its own anchor. Use `$ref` for recursion.", at));
        };
        self.weight += weight;
        self.repeat(weight, at.clone())?;
        let anchored = &self.anchors[&anchor].0;
        if depth + height(anchored) > limits::JSON_DEPTH {
            return Err(self.too_deep(at));
        }
        Ok(Node { kind: anchored.kind.clone(), span: Span::new(self.file, at) })
    }

    fn sequence(&mut self, opening: Span, depth: usize) -> Result<Node<'static>, SyntaxError> {
        let mut items: Vec<Node> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, at) => {
                    let span =
                        self.extent(opening, at, items.first().zip(items.last()).map(|it| (it.0.span, it.1.span)));
                    return Ok(Node { kind: Kind::Array(items), span });
                }
                (event, at) => items.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, opening: Span, depth: usize) -> Result<Node<'static>, SyntaxError> {
        let (mut members, mut keys) = (Vec::<Member>::new(), FxHashSet::default());
        loop {
            let (key, at) = match self.next()? {
                (Event::MappingEnd, at) => {
                    let span =
                        self.extent(opening, at, members.first().zip(members.last()).map(|it| (it.0.span, it.1.span)));
                    return Ok(Node { kind: Kind::Object(merged(members, keys)), span });
                }
                (Event::Scalar(key, ..), at) => (key.into_owned(), at),
                (_, at) => return Err(self.error("A key in a schema must be plain text.", at)),
            };
            if !keys.insert(key.clone()) {
                return Err(self.error(format!("The key {} appears twice here.", code(clip(&key, 60))), at));
            }
            self.weight += key.len();
            let (event, value_at) = self.next()?;
            let value = self.node(event, value_at, depth + 1)?;
            let end = if value.span.range().is_empty() { at.end } else { value.span.end as usize };
            members.push(Member { key: key.into(), span: Span::new(self.file, at.start..end.max(at.end)), value });
        }
    }

    /// A flow collection ends at its bracket. A block has none, and spans its entries.
    fn extent(&self, opening: Span, closing: Range<usize>, entries: Option<(Span, Span)>) -> Span {
        match entries.filter(|_| !self.text[opening.range()].starts_with(['{', '['])) {
            Some((first, last)) => Span { start: first.start.min(opening.start), ..last },
            None => Span { end: (closing.start as u32 + 1).min(self.text.len() as u32), ..opening },
        }
    }
}

/// The parser's span of a quoted scalar runs on over a comment that follows it.
fn quoted_length(written: &str) -> usize {
    let (bytes, mut at) = (written.as_bytes(), 1);
    while at < bytes.len() {
        match (bytes[0], bytes[at], bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => at += 2,
            (quote, byte, _) if byte == quote => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// Replaces the merge key, `<<`, with the members that it brings and the mapping lacks.
fn merged(members: Vec<Member<'static>>, mut keys: FxHashSet<String>) -> Vec<Member<'static>> {
    if !keys.contains("<<") {
        return members;
    }
    let mut expand = |member: Member<'static>| {
        if member.key != "<<" {
            return vec![member];
        }
        let sources = member.value.as_array().unwrap_or(std::slice::from_ref(&member.value));
        let brought = sources.iter().filter_map(Node::as_object).flatten();
        brought.filter(|it| keys.insert(it.key.to_string())).cloned().collect()
    };
    members.into_iter().flat_map(&mut expand).collect()
}

fn height(node: &Node) -> usize {
    let members = node.as_object().into_iter().flatten().map(|member| &member.value);
    node.as_array().into_iter().flatten().chain(members).map(|inner| 1 + height(inner)).max().unwrap_or(0)
}

/// A plain scalar, as YAML 1.2's core schema reads it. JSON has no infinity, so that stays text.
pub(crate) fn scalar(text: &str) -> Kind<'static> {
    let in_radix = |prefix, radix| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let is_decimal = text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte));
    let number = match text {
        "" | "~" | "null" | "Null" | "NULL" => return Kind::Null,
        "true" | "True" | "TRUE" => return Kind::Bool(true),
        "false" | "False" | "FALSE" => return Kind::Bool(false),
        _ if !is_decimal => in_radix("0x", 16).or(in_radix("0o", 8)).map(|it| it.to_string()),
        _ if text.parse::<serde_json::Number>().is_ok() => Some(text.to_owned()),
        _ => text
            .parse::<i64>()
            .map(|it| it.to_string())
            .ok()
            .or_else(|| text.parse().ok().and_then(serde_json::Number::from_f64).map(|it| it.to_string())),
    };
    number.map_or_else(|| Kind::String(text.to_owned().into()), |number| Kind::Number(Cow::Owned(number)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_are_read_as_the_core_schema_has_them() {
        let root = parse("[1, +2, .5, 0x1F, 1e3, '7', !!str 8, no, ~, True, 2026-01-01, 1.2.3]", 0).unwrap();
        assert_eq!(root.to_value(), json!([1, 2, 0.5, 31, 1000.0, "7", "8", "no", null, true, "2026-01-01", "1.2.3"]));
    }

    #[test]
    fn spans_are_bytes_and_end_with_the_value() {
        let text = "é: [ü, b] # no\r\nlist:\r\n  - x\r\n  - {y: 1}\r\n\r\nlast: 'z'  # no\r\n";
        let root = parse(text, 0).unwrap();
        let written = |key| &text[root.member(key).unwrap().span.range()];
        assert_eq!(["é", "list", "last"].map(written), ["é: [ü, b]", "list:\r\n  - x\r\n  - {y: 1}", "last: 'z'"]);
    }

    #[test]
    fn aliases_and_merge_keys_are_written_out() {
        let root = parse("a: &a {x: 1, y: 2}\nb: *a\nc:\n  y: 3\n  <<: *a\n", 0).unwrap();
        assert_eq!(root.to_value(), json!({"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 2}, "c": {"y": 3, "x": 1}}));
    }

    #[test]
    fn what_has_no_one_meaning_or_is_past_a_limit_is_named() {
        let doubling: String = (1..40).map(|at| format!("k{at}: &k{at} [*k{0}, *k{0}]\n", at - 1)).collect();
        let nesting: String = (1..200).map(|at| format!("k{at}: &k{at} [*k{}]\n", at - 1)).collect();
        for (text, cause) in [
            (format!("k0: &k0 x\n{doubling}"), "2 MB"),
            (format!("k0: &k0 x\n{nesting}"), "128 levels"),
            ("- ".repeat(200) + "x", "128 levels"),
            ("a: &a [*a]".into(), "its own anchor"),
            ("a: 1\na: 2".into(), "twice"),
            ("a: 1\n---\na: 2".into(), "second YAML document"),
            ("a: [1".into(), "not valid YAML"),
        ] {
            assert!(parse(&text, 0).unwrap_err().message.contains(cause), "{cause}");
        }
    }
}
