use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, ast,
    common::{Range, Ranged},
    errors::{ParseError, ParseErrorKind},
};
use skew_model::{
    Problem, Source, Span, limits,
    text::{clip, code},
};

use crate::{Kind, Member, Node, plain};

#[derive(Clone, Debug, PartialEq)]
pub struct Document<'a> {
    pub root: Node<'a>,
    /// In source order. Whether comments are allowed is the caller's to say.
    pub comments: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

impl SyntaxError {
    pub fn into_problem(self, source: &Source) -> Problem {
        Problem::error(self.message).at(source, self.span)
    }
}

const COMMENTS_ONLY: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses one JSON value, with comments. `file` goes into every span.
pub fn parse(text: &str, file: u32) -> Result<Document<'_>, SyntaxError> {
    match plain::parse(text, file) {
        Some(root) => Ok(Document { root, comments: Vec::new() }),
        None => parse_with_library(text, file),
    }
}

fn parse_with_library(text: &str, file: u32) -> Result<Document<'_>, SyntaxError> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::Separate, tokens: false };
    let parsed =
        jsonc_parser::parse_to_ast(text, &collect, &COMMENTS_ONLY).map_err(|error| explain(text, file, &error))?;
    let empty = || SyntaxError { message: "There is nothing here yet.".into(), span: Span::new(file, 0..0) };
    let root = Converter { text, file }.node(parsed.value.ok_or_else(empty)?, 1)?;
    let groups = parsed.comments.iter().flat_map(|comments| comments.values());
    let mut comments: Vec<Span> = groups.flat_map(|group| group.iter()).map(|it| span(file, it.range())).collect();
    comments.sort_by_key(|comment| comment.start);
    comments.dedup();
    Ok(Document { root, comments })
}

fn span(file: u32, range: Range) -> Span {
    Span::new(file, range.start..range.end)
}

fn too_deep() -> String {
    format!("This JSON is nested too deeply; the limit is {} levels.", limits::JSON_DEPTH)
}

struct Converter<'a> {
    text: &'a str,
    file: u32,
}

impl<'a> Converter<'a> {
    fn node(&self, value: ast::Value<'a>, depth: usize) -> Result<Node<'a>, SyntaxError> {
        let span = span(self.file, value.range());
        let kind = match value {
            ast::Value::Array(_) | ast::Value::Object(_) if depth > limits::JSON_DEPTH => {
                return Err(SyntaxError { message: too_deep(), span: Span { end: span.start + 1, ..span } });
            }
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(literal) => Kind::Bool(literal.value),
            ast::Value::NumberLit(literal) => Kind::Number(literal.value.into()),
            ast::Value::StringLit(literal) => Kind::String(self.string(literal)?),
            ast::Value::Array(array) => Kind::Array(
                array.elements.into_iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?,
            ),
            ast::Value::Object(object) => {
                Kind::Object(object.properties.into_iter().map(|it| self.member(it, depth)).collect::<Result<_, _>>()?)
            }
        };
        Ok(Node { kind, span })
    }

    fn member(&self, property: ast::ObjectProp<'a>, depth: usize) -> Result<Member<'a>, SyntaxError> {
        let key = match property.name {
            ast::ObjectPropName::String(literal) => self.string(literal)?,
            ast::ObjectPropName::Word(word) => word.value.into(),
        };
        Ok(Member { key, span: span(self.file, property.range), value: self.node(property.value, depth + 1)? })
    }

    /// The library takes raw line breaks and tabs in a string; JSON and the registries do not.
    fn string(&self, literal: ast::StringLit<'a>) -> Result<std::borrow::Cow<'a, str>, SyntaxError> {
        let Range { start, end } = literal.range;
        let raw = &self.text.as_bytes()[start..end];
        match raw.iter().position(|&byte| byte < b' ') {
            None => Ok(literal.value),
            Some(offset) => {
                let message = match raw[offset] {
                    b'\n' | b'\r' => UNCLOSED_STRING,
                    _ => "A string cannot hold a raw tab or control character. Write a tab as `\\t`.",
                };
                Err(SyntaxError { message: message.into(), span: Span::new(self.file, start..start + offset + 1) })
            }
        }
    }
}

const UNCLOSED_STRING: &str =
    "This string is not closed on its line. Add the closing `\"`, or write a line break as `\\n`.";

/// Says what a person did, where the library says what it met.
fn explain(text: &str, file: u32, error: &ParseError) -> SyntaxError {
    let Range { start, end } = error.range();
    let (start, end) = (text.floor_char_boundary(start), text.ceil_char_boundary(end));
    if let Some(string) = unclosed_string(&text[..end]) {
        return string.into_error(text, file);
    }
    let message = match (text[start..].chars().next(), error.kind()) {
        (Some('“' | '”' | '„' | '‘' | '’'), _) => CURLY_QUOTES.into(),
        (Some('\''), _) => "JSON needs double quotes, not single quotes.".into(),
        (Some('#'), _) => "`#` does not start a comment in JSON.".into(),
        (_, ParseErrorKind::TrailingCommasNotAllowed) => "JSON allows no trailing comma. Remove this one.".into(),
        (_, ParseErrorKind::ExpectedComma) => "A comma is missing here.".into(),
        (_, ParseErrorKind::ExpectedStringObjectProperty) => "A key must be in double quotes.".into(),
        (_, ParseErrorKind::ExpectedColonAfterObjectKey) => "A `:` is missing after this key.".into(),
        (_, ParseErrorKind::MultipleRootJsonValues) => "There is more text after the end of the JSON value.".into(),
        (_, ParseErrorKind::UnterminatedObject) => "The text ends inside an object: a `}` is missing.".into(),
        (_, ParseErrorKind::UnterminatedArray) => "The text ends inside an array: a `]` is missing.".into(),
        (_, ParseErrorKind::NestingDepthExceeded) => too_deep(),
        (Some(_), ParseErrorKind::UnexpectedWord | ParseErrorKind::UnexpectedToken) => out_of_place(&text[start..]),
        (_, kind) => format!("This is not valid JSON. {kind}."),
    };
    SyntaxError { message, span: Span::new(file, start..end) }
}

fn out_of_place(rest: &str) -> String {
    let word_end = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
    let word = &rest[..word_end.max(rest.ceil_char_boundary(1))];
    let shown = code(clip(&word.escape_debug().to_string(), 40));
    match word {
        "True" | "False" | "None" => format!("{shown} is Python. JSON has `true`, `false` and `null`."),
        "NaN" | "Infinity" => format!("JSON has no number {shown}."),
        _ if word_end > 0 => format!("{shown} is not JSON. If it is a string, put it in double quotes."),
        _ => format!("{shown} cannot stand here in JSON."),
    }
}

const CURLY_QUOTES: &str =
    "These are curly quotes, as word processors and chat tools make. JSON needs straight ones: `\"`.";

/// A string that runs past the end of its line. It swallows text up to the next quote, so the library's own error
/// comes later and misleads.
struct UnclosedString(std::ops::Range<usize>);

impl UnclosedString {
    fn into_error(self, text: &str, file: u32) -> SyntaxError {
        let message = if text[self.0.clone()].contains(['“', '”']) { CURLY_QUOTES } else { UNCLOSED_STRING };
        SyntaxError { message: message.into(), span: Span::new(file, self.0) }
    }
}

fn unclosed_string(text: &str) -> Option<UnclosedString> {
    let mut scanner = jsonc_parser::Scanner::new(text, &jsonc_parser::ScannerOptions::default());
    loop {
        let scanned = scanner.scan();
        let start = scanner.token_start();
        let token = if scanned.is_ok() { text.get(start..scanner.token_end())? } else { text.get(start..)? };
        if let Some(line_end) = token.find(['\n', '\r']).filter(|_| token.starts_with('"')) {
            return Some(UnclosedString(start..start + line_end));
        }
        scanned.ok()??;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> (String, u32) {
        let problem = parse(text, 0).unwrap_err().into_problem(&Source::alone(text));
        (problem.message, problem.line.unwrap())
    }

    #[test]
    fn mistakes_are_named_on_their_line() {
        for (text, cause, line) in [
            ("{\n“a”: 1}", "curly quotes", 2),
            ("{\n\"a”: 1,\n\"b\": 2}", "curly quotes", 2),
            ("{\n'a': 1}", "single quotes", 2),
            ("{\"a\": 1,\n\"b\": 2,\n}", "trailing comma", 2),
            ("{\"a\": \"x,\n\"b\": 2}", "not closed", 1),
            ("{\"a\": \"x\ny\"}", "not closed", 1),
            ("{\"a\": \"x\ty\"}", "raw tab", 1),
            ("{}\n{}", "more text", 2),
            ("{\"a\":\nNone}", "`None` is Python", 2),
            ("[\nNaN]", "no number `NaN`", 2),
            ("{\"a\":\nstring}", "`string` is not JSON", 2),
            ("<html>", "`<` cannot stand here", 1),
            ("// nothing", "nothing here", 1),
        ] {
            let (message, at) = refusal(text);
            assert!(message.contains(cause) && at == line, "{text:?} gave {message:?} on line {at}");
        }
    }

    #[test]
    fn plain_text_is_read_as_the_library_reads_it() {
        let whole = r#" {"a": [1, -0.5e+3, true, false, null, [], {}], "é\n": "\u00e9\ud83d\ude00\"", "a": 10 } "#;
        let pieces =
            ["\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", ".", "e", "+", " ", "\n", "é", "\\ud83d", "\0"];
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut text = whole.to_owned();
            for _ in 0..random.usize(0..3) {
                let from = text.floor_char_boundary(random.usize(..text.len()));
                let to = text.ceil_char_boundary(from + random.usize(0..3));
                text.replace_range(from..to, if random.bool() { random.choice(pieces).unwrap() } else { "" });
            }
            if let Some(root) = plain::parse(&text, 7) {
                assert_eq!(Ok(Document { root, comments: Vec::new() }), parse_with_library(&text, 7), "{text}");
                read += 1;
            }
        }
        assert!((7_000..15_000).contains(&read), "{read} of the texts were read");
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse(&nested(128), 0).is_ok());
        assert!(refusal(&nested(129)).0.contains("128 levels"));
        assert!(refusal(&nested(100_000)).0.contains("128 levels"));
    }

    #[test]
    fn comments_are_listed_once_and_the_last_key_wins() {
        let document = parse("/* a */ {\"k\": 1, // b\n\"k\": 2}", 0).unwrap();
        assert_eq!(document.comments.len(), 2);
        assert_eq!(document.root.get("k").unwrap().to_value(), 2);
    }
}
