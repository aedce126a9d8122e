//! From the parser's events to nodes, by YAML 1.2's core schema.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    ops::Range,
};

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};
use skew_model::{Span, limits};

use crate::{Kind, Member, Node, SyntaxError};

/// How much anchors and aliases may copy in all. A few lines of them can stand for gigabytes.
const COPIED_BYTES: usize = 4 << 20;

/// Parses one YAML document. An alias has its own span, and what it holds has the spans of the anchor's contents.
pub fn parse(text: &str, file: u32) -> Result<Node<'_>, SyntaxError> {
    let offsets = if text.is_ascii() { Vec::new() } else { text.char_indices().map(|it| it.0).collect() };
    let events = Parser::new_from_str(text);
    let mut reader = Reader { text, file, events, offsets, anchors: HashMap::new(), room: COPIED_BYTES, done: 0 };
    let mut root = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return root.ok_or_else(|| reader.error(0..0, "There is nothing here yet.")),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, at) => match (reader.node(event, at, 1)?, &root) {
                (node, None) => root = Some(node),
                // A closing `---` opens an empty document.
                (node, _) if node.span.range().is_empty() => {}
                (node, _) => {
                    return Err(
                        reader.error(node.span.range(), "This is a second YAML document. Use one for each version.")
                    );
                }
            },
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    file: u32,
    events: Parser<'a, StrInput<'a>>,
    /// Where each character starts, since the parser counts characters. Empty for ASCII.
    offsets: Vec<usize>,
    anchors: HashMap<usize, Node<'a>>,
    room: usize,
    /// The end of the last node.
    done: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, at: Range<usize>, message: impl Into<String>) -> SyntaxError {
        SyntaxError { message: message.into(), span: Span::new(self.file, at) }
    }

    fn offset(&self, marker: &Marker) -> usize {
        let offset =
            if self.offsets.is_empty() { Some(marker.index()) } else { self.offsets.get(marker.index()).copied() };
        offset.unwrap_or(usize::MAX).min(self.text.len())
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), SyntaxError> {
        match self.events.next() {
            Some(Ok((event, span))) => Ok((event, self.offset(&span.start)..self.offset(&span.end))),
            Some(Err(error)) => {
                let at = self.offset(error.marker());
                Err(self.error(at..at, format!("This is not valid YAML: {}.", error.info())))
            }
            None => Err(self.error(self.done..self.done, "This YAML ends too early.")),
        }
    }

    fn node(&mut self, event: Event<'a>, at: Range<usize>, depth: usize) -> Result<Node<'a>, SyntaxError> {
        let (kind, anchor, range) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth > limits::JSON_DEPTH => {
                return Err(self.too_deep(at));
            }
            Event::SequenceStart(anchor, _) => (Kind::Array(self.items(depth)?), anchor, at.start..self.done),
            Event::MappingStart(anchor, _) => (Kind::Object(self.members(depth)?), anchor, at.start..self.done),
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) if text.is_empty() => {
                let colon = self.text[self.done..].starts_with(':');
                (Kind::Null, anchor, self.done + usize::from(colon)..self.done + usize::from(colon))
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                let end = at.start + spelled_length(self.text.get(at.clone()).unwrap_or_default(), style);
                (if is_text { Kind::String(text) } else { plain(text) }, anchor, at.start..end)
            }
            Event::Alias(anchor) => (self.alias(anchor, at.clone(), depth)?, 0, at),
            _ => return Err(self.error(at, "This is not valid YAML: a value is missing.")),
        };
        self.done = range.end.max(range.start);
        let node = Node { kind, span: Span::new(self.file, range.start..self.done) };
        if anchor != 0 {
            self.pay(size(&node).bytes, node.span.range())?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn too_deep(&self, at: Range<usize>) -> SyntaxError {
        self.error(at, format!("This YAML is nested too deeply; the limit is {} levels.", limits::JSON_DEPTH))
    }

    fn pay(&mut self, bytes: usize, at: Range<usize>) -> Result<(), SyntaxError> {
        let message =
            || format!("The anchors and aliases in this YAML copy too much; the limit is {} MB.", COPIED_BYTES >> 20);
        self.room = self.room.checked_sub(bytes).ok_or_else(|| self.error(at, message()))?;
        Ok(())
    }

    fn alias(&mut self, anchor: usize, at: Range<usize>, depth: usize) -> Result<Kind<'a>, SyntaxError> {
        let Some(size) = self.anchors.get(&anchor).map(size) else {
            return Err(self.error(at, "This alias is inside its own anchor. Use `$ref` for a recursive schema."));
        };
        if depth + size.levels > limits::JSON_DEPTH + 1 {
            return Err(self.too_deep(at));
        }
        self.pay(size.bytes, at)?;
        Ok(self.anchors[&anchor].kind.clone())
    }

    /// A block collection ends with its last entry, and a flow collection with its bracket.
    fn close(&mut self, at: Range<usize>) {
        if !at.is_empty() && self.text[at.start..].starts_with([']', '}']) {
            self.done = at.start + 1;
        }
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Node<'a>>, SyntaxError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, at) => {
                    self.close(at);
                    return Ok(items);
                }
                (event, at) => items.push(self.node(event, at, depth + 1)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Member<'a>>, SyntaxError> {
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        loop {
            let (event, at) = self.next()?;
            let (key, merges) = match &event {
                Event::MappingEnd => {
                    self.close(at);
                    return Ok(with_merged(own, merged));
                }
                Event::Scalar(key, style, ..) => (key.clone(), key == "<<" && *style == ScalarStyle::Plain),
                _ => return Err(self.error(at, "A key in a schema must be plain text.")),
            };
            let start = self.node(event, at, depth)?.span.start;
            let (event, at) = self.next()?;
            let value = self.node(event, at, depth + 1)?;
            match value.kind {
                Kind::Object(members) if merges => merged.extend(members),
                Kind::Array(items) if merges => {
                    merged.extend(items.iter().filter_map(Node::as_object).flatten().cloned())
                }
                _ => own.push(Member { key, span: Span { start, ..value.span }, value }),
            }
        }
    }
}

/// The parser's span of a scalar takes in the white space after it, and after a closing quote even a comment.
fn spelled_length(spanned: &str, style: ScalarStyle) -> usize {
    let bytes = spanned.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        match (style, &bytes[at..]) {
            (ScalarStyle::DoubleQuoted, [b'\\', ..]) | (ScalarStyle::SingleQuoted, [b'\'', b'\'', ..]) => at += 2,
            (ScalarStyle::DoubleQuoted, [b'"', ..]) | (ScalarStyle::SingleQuoted, [b'\'', ..]) => return at + 1,
            _ => at += 1,
        }
    }
    spanned.trim_end().len()
}

/// A mapping's own keys win over those that `<<` brings in, and earlier ones of those over later ones.
fn with_merged<'a>(own: Vec<Member<'a>>, mut merged: Vec<Member<'a>>) -> Vec<Member<'a>> {
    if merged.is_empty() {
        return own;
    }
    let mut taken: HashSet<Cow<str>> = own.iter().map(|member| member.key.clone()).collect();
    merged.retain(|member| taken.insert(member.key.clone()));
    merged.extend(own);
    merged
}

struct Size {
    /// Roughly, as JSON.
    bytes: usize,
    levels: usize,
}

fn size(node: &Node) -> Size {
    let holding = |inner: &mut dyn Iterator<Item = (usize, &Node)>| {
        inner.fold(Size { bytes: 8, levels: 1 }, |whole, (key, node)| {
            let part = size(node);
            Size { bytes: whole.bytes + key + part.bytes, levels: whole.levels.max(part.levels + 1) }
        })
    };
    match &node.kind {
        Kind::Array(items) => holding(&mut items.iter().map(|item| (0, item))),
        Kind::Object(members) => holding(&mut members.iter().map(|it| (it.key.len(), &it.value))),
        Kind::String(text) | Kind::Number(text) => Size { bytes: 8 + text.len(), levels: 0 },
        _ => Size { bytes: 8, levels: 0 },
    }
}

/// What a scalar without quotes means.
pub(super) fn plain(text: Cow<str>) -> Kind {
    match &*text {
        "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        word => number(word).map_or(Kind::String(text), |number| Kind::Number(number.into())),
    }
}

/// In JSON's spelling, and with every digit kept. JSON has no `.inf` or `.nan`, so those stay text.
fn number(word: &str) -> Option<String> {
    let in_base = |prefix, radix| u128::from_str_radix(word.strip_prefix(prefix)?, radix).ok();
    if let Some(whole) = in_base("0x", 16).or(in_base("0o", 8)) {
        return Some(whole.to_string());
    }
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.starts_with(|it: char| it.is_ascii_digit() || it == '.') || word.parse::<f64>().is_err() {
        return None;
    }
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
    let (sign, whole) = (if word.starts_with('-') { "-" } else { "" }, whole.trim_start_matches('0'));
    Some(format!("{sign}{whole:0>1}{}{exponent}", if fraction == "." { ".0" } else { fraction }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_follow_the_core_schema() {
        let text = "a: [no, '1', !!str 2, 007, +1., -.5e3, 0x1F, 1.2.3, ~, True, .inf]\n200:\nc: |\n  é\n  b\n";
        let expected =
            json!({"a": ["no", "1", "2", 7, 1.0, -500.0, 31, "1.2.3", null, true, ".inf"], "200": null, "c": "é\nb\n"});
        assert_eq!(parse(text, 0).unwrap().to_value(), expected);
    }

    #[test]
    fn spans_are_bytes_whatever_comes_before() {
        let text = "# é😀\r\ndoc: >\r\n  größe 😀\r\n  ü\r\n\r\nñ: 'é' # é\r\nplain: é é\r\nlist:\r\n- {a: [1]} # é\r\n- b: c\r\n\r\n# end\r\n";
        let root = parse(text, 0).unwrap();
        let spelled = |key| &text[root.member(key).unwrap().span.range()];
        assert_eq!(["ñ", "plain", "list"].map(spelled), ["ñ: 'é'", "plain: é é", "list:\r\n- {a: [1]} # é\r\n- b: c"]);
        assert!(spelled("doc").ends_with('ü'));
        assert_eq!(&text[root.get("list").unwrap().as_array().unwrap()[0].span.range()], "{a: [1]}");
    }

    #[test]
    fn aliases_and_merges_are_expanded() {
        let root = parse("a: &a {x: 1, y: 2}\nb: *a\nc:\n  <<: [*a, {x: 5}]\n  y: 3\n---\n", 0).unwrap().to_value();
        assert_eq!((&root["b"], &root["c"]), (&json!({"x": 1, "y": 2}), &json!({"x": 1, "y": 3})));
    }

    #[test]
    fn what_is_too_much_or_is_no_json_is_named() {
        let repeated =
            |link: fn(usize) -> String| (1..200).fold("a0: &a0 [x]\n".to_owned(), |text, nth| text + &link(nth));
        for (text, cause) in [
            (repeated(|nth| format!("a{nth}: &a{nth} [*a{0}, *a{0}]\n", nth - 1)), "4 MB"),
            (repeated(|nth| format!("a{nth}: &a{nth} [*a{}]\n", nth - 1)), "128 levels"),
            ("- ".repeat(10_000) + "a", "limit"),
            ("a: &a [*a]".into(), "its own anchor"),
            ("a: 1\n---\nb: 2".into(), "second YAML document"),
            ("[a]: 1".into(), "plain text"),
            ("a: 1\n  b: 2".into(), "not valid YAML"),
        ] {
            let message = parse(&text, 0).unwrap_err().message;
            assert!(message.contains(cause), "{message}");
        }
    }
}
