//! Steps through tokens, and reads what all declarations share: names, JSON values, annotations and doc comments.

use skew_json_text::{Kind, Member, Node, SyntaxError};
use skew_model::{
    Span, limits,
    text::{clip, code},
};

use crate::{
    lexer::{self, Class, Token},
    tree::{array, member, object, string},
};

pub type Parse<T> = Result<T, SyntaxError>;

pub fn reject<T>(span: Span, message: impl Into<String>) -> Parse<T> {
    Err(SyntaxError { message: message.into(), span })
}

pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, file: u32) -> Parse<Self> {
        Ok(Parser { text, tokens: lexer::tokens(text, file)?, at: 0, depth: 0 })
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += usize::from(token.class != Class::End);
        token
    }

    /// From the start of `first` to the end of the last token taken.
    pub fn since(&self, first: Span) -> Span {
        Span { end: self.tokens[self.at.saturating_sub(1)].span.end.max(first.start), ..first }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parse<()> {
        match self.at.checked_sub(1).map(|last| self.tokens[last]) {
            _ if self.eat(text) => Ok(()),
            // The next token is often on the next line, and is not at fault.
            Some(last) if text == ";" => {
                reject(last.span, format!("A `;` is missing after {}.", code(clip(last.text, 40))))
            }
            _ => self.expected(&code(text)),
        }
    }

    pub fn expected<T>(&self, what: &str) -> Parse<T> {
        let token = self.peek();
        match token.class {
            Class::End => reject(token.span, format!("The text ends where {what} should follow.")),
            _ => reject(token.span, format!("Expected {what}, but found {}.", code(clip(token.text, 40)))),
        }
    }

    pub fn name(&mut self, what: &str) -> Parse<Node<'a>> {
        if self.peek().class != Class::Word {
            return self.expected(what);
        }
        let token = self.advance();
        Ok(string(token.name(), token.span))
    }

    /// Entries with commas between them, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, entry: fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut entries = Vec::new();
        while !self.eat(close) {
            let comma = self.peek();
            if !entries.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or {}", code(close)));
            }
            if self.peek().text == close {
                return reject(comma.span, "IDL doesn't allow a trailing comma. Remove this one.");
            }
            entries.push(entry(self)?);
        }
        Ok(entries)
    }

    /// Bounds the stack. A record, its fields and one field are three levels of the JSON that this becomes.
    pub fn nested(&mut self, read: fn(&mut Self) -> Parse<Node<'a>>) -> Parse<Node<'a>> {
        if self.depth + 3 >= limits::JSON_DEPTH {
            return reject(
                self.peek().span,
                format!("This is nested too deeply; the limit is {} levels.", limits::JSON_DEPTH),
            );
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    pub fn value(&mut self) -> Parse<Node<'a>> {
        let first = self.peek().span;
        if self.eat("[") {
            let items = self.list("]", |parser| parser.nested(Self::value))?;
            Ok(array(items, self.since(first)))
        } else if self.eat("{") {
            let members = self.list("}", Self::pair)?;
            Ok(object(members, self.since(first)))
        } else {
            self.literal()
        }
    }

    fn pair(&mut self) -> Parse<Member<'a>> {
        let key = self.quoted("a key in double quotes")?;
        self.expect(":")?;
        let value = self.nested(Self::value)?;
        Ok(Member { span: self.since(key.span), ..member(key.as_str().unwrap_or_default().to_owned(), value) })
    }

    pub fn quoted(&mut self, what: &str) -> Parse<Node<'a>> {
        if self.peek().class == Class::String { self.literal() } else { self.expected(what) }
    }

    pub fn number(&mut self, what: &str) -> Parse<Node<'a>> {
        if self.peek().class == Class::Number { self.literal() } else { self.expected(what) }
    }

    fn literal(&mut self) -> Parse<Node<'a>> {
        let Token { class, text, span, .. } = self.peek();
        let kind = match (class, text) {
            (_, "null") => Kind::Null,
            (_, "true" | "false") => Kind::Bool(text == "true"),
            // JSON has no such numbers, so Avro writes them as strings.
            (_, "NaN" | "Infinity" | "+Infinity" | "-Infinity") => Kind::String(text.trim_start_matches('+').into()),
            (Class::String, _) => match lexer::string_value(text) {
                Some(value) => Kind::String(value),
                None => {
                    return reject(
                        span,
                        "This string has an escape that IDL doesn't know. Write a backslash as `\\\\`.",
                    );
                }
            },
            (Class::Number, _) => match lexer::number_value(text) {
                Some(value) => Kind::Number(value.into()),
                None => {
                    return reject(
                        span,
                        format!("The value {} is not a number that Avro can hold.", code(clip(text, 40))),
                    );
                }
            },
            (Class::Word, _) => return self.expected("a value (a string or an enum symbol goes in double quotes)"),
            _ => return self.expected("a value"),
        };
        self.advance();
        Ok(Node { kind, span })
    }

    /// Any `@name(value)`, each with the span of the whole annotation.
    pub fn annotations(&mut self) -> Parse<Vec<Member<'a>>> {
        let mut members = Vec::new();
        loop {
            let first = self.peek().span;
            if !self.eat("@") {
                return Ok(members);
            }
            let key = self.peek().name();
            self.name("an annotation's name")?;
            self.expect("(")?;
            let value = self.value()?;
            self.expect(")")?;
            // These would take the place of what the declaration itself says.
            if matches!(
                &*key,
                "type" | "name" | "fields" | "symbols" | "items" | "values" | "size" | "default" | "types"
            ) {
                return reject(
                    self.since(first),
                    format!("The name {} is reserved, and can't be an annotation.", code(key)),
                );
            }
            members.push(Member { key, span: self.since(first), value });
        }
    }

    /// The doc comment before the next token.
    pub fn doc(&self) -> Option<Member<'a>> {
        self.peek().doc.map(|span| member("doc", string(lexer::doc_value(&self.text[span.range()]), span)))
    }
}
