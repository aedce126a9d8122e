//! Avro IDL's tokens.

use std::borrow::Cow;

use skew_json_text::SyntaxError;
use skew_model::{Span, text::code};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A keyword or a name, with any dots, dashes and backticks.
    Word,
    String,
    Number,
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
    /// The last `/** */` comment since the token before.
    pub doc: Option<Span>,
}

impl<'a> Token<'a> {
    /// A word with its backticks removed.
    pub fn name(&self) -> Cow<'a, str> {
        if self.text.contains('`') { self.text.replace('`', "").into() } else { self.text.into() }
    }
}

/// The last token is always [`Class::End`].
pub fn tokens(text: &str, file: u32) -> Result<Vec<Token<'_>>, SyntaxError> {
    let (mut tokens, mut doc, mut at) = (Vec::new(), None, 0);
    loop {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let span = |length: usize| Span::new(file, start..start + length);
        let reject = |length: usize, message: &str| SyntaxError { message: message.into(), span: span(length) };
        let run = |belongs: fn(char) -> bool| rest.find(|it| !belongs(it)).unwrap_or(rest.len());
        let (class, length) = match rest.chars().next() {
            // Old systems end a file with this character.
            None | Some('\u{1a}') => (Class::End, 0),
            Some('/') if rest.starts_with("//") => {
                at = start + run(|it| it != '\n' && it != '\r');
                continue;
            }
            Some('/') if rest.starts_with("/*") => {
                let length = 4 + rest[2..].find("*/").ok_or_else(|| reject(2, "This comment has no closing `*/`."))?;
                doc = if length > 4 && rest.starts_with("/**") { Some(span(length)) } else { doc };
                at = start + length;
                continue;
            }
            Some('"') => {
                let unclosed = || reject(run(|it| it != '\n'), "This string is not closed on its line.");
                (Class::String, string_length(rest).ok_or_else(unclosed)?)
            }
            Some('0'..='9' | '-' | '+' | '.') => {
                (Class::Number, run(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '+' | '.')))
            }
            Some(first) if "(){}[]<>:;,@=?".contains(first) => (Class::Sign, 1),
            Some(first) if is_in_word(first) => (Class::Word, run(is_in_word)),
            Some(first @ ('“' | '”' | '„' | '‘' | '’')) => {
                let message = "These are curly quotes, perhaps from a word processor or a chat tool. IDL needs straight ones: `\"`.";
                return Err(reject(first.len_utf8(), message));
            }
            Some('\'') => return Err(reject(1, "IDL needs double quotes, not single quotes.")),
            Some(other) => {
                return Err(reject(
                    other.len_utf8(),
                    &format!("The character {} has no meaning in Avro IDL.", code(other.escape_debug())),
                ));
            }
        };
        tokens.push(Token { class, text: &rest[..length], span: span(length), doc: doc.take() });
        if class == Class::End {
            return Ok(tokens);
        }
        at = start + length;
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '`' | '.' | '-')
}

fn string_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\n') => return None,
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    }
}

/// The value of a string token. IDL has JSON's escapes, and Java's `\'` and octal ones.
pub fn string_value(token: &str) -> Option<Cow<'_, str>> {
    if !token.contains('\\') {
        return Some(token[1..token.len() - 1].into());
    }
    let (mut json, mut rest) = (String::new(), token);
    while let Some((before, after)) = rest.split_once('\\') {
        json.push_str(before);
        let most = if after.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
        let digits = after.bytes().take(most).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let (escape, tail) = after.split_at_checked(digits.max(1))?;
        json += &match u8::from_str_radix(escape, 8) {
            Ok(byte) => format!("\\u{byte:04x}"),
            Err(_) if escape == "'" => escape.into(),
            Err(_) => format!("\\{escape}"),
        };
        rest = tail;
    }
    serde_json::from_str::<String>(&(json + rest)).ok().map(Cow::Owned)
}

/// A Java number as JSON spells it: `0x10` is `16`, `010` is `8`, `5L` is `5` and `.5f` is `0.5`.
pub fn number_value(token: &str) -> Option<String> {
    let (sign, digits) = token.strip_prefix('-').map_or(("", token), |digits| ("-", digits));
    let whole = digits.strip_suffix(['l', 'L']).unwrap_or(digits);
    let (radix, whole) = match whole.strip_prefix("0x").or_else(|| whole.strip_prefix("0X")) {
        Some(hex) => (16, hex),
        None => (if whole.starts_with('0') { 8 } else { 10 }, whole),
    };
    if radix == 16 || whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return i64::from_str_radix(&format!("{sign}{whole}"), radix).ok().map(|number| number.to_string());
    }
    let number = token.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(token).parse().ok()?;
    serde_json::Number::from_f64(number).map(|number| number.to_string())
}

/// A doc comment's text, without the stars or the indent that all of its later lines share.
pub fn doc_value(comment: &str) -> String {
    let text = comment[3..comment.len() - 2].trim();
    let indented = |line: &&str| !line.trim().is_empty();
    let later = || text.lines().skip(1).filter(indented);
    let stars = if text.starts_with("**") { "**" } else { "*" };
    let starred = text.starts_with('*') && later().all(|line| line.trim_start().starts_with(stars));
    let indent = later().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    let lines = text.lines().enumerate().map(|(index, line)| match line.trim_start().strip_prefix(stars) {
        Some(rest) if starred => rest.strip_prefix([' ', '\t']).unwrap_or(rest),
        _ if index == 0 => line,
        _ => line.get(indent..).unwrap_or_default(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_literals_become_json() {
        for (java, json) in
            [("0x1F", "31"), ("-010", "-8"), ("0", "0"), ("5L", "5"), (".5f", "0.5"), ("1e3", "1000.0"), ("2d", "2.0")]
        {
            assert_eq!(number_value(java).as_deref(), Some(json));
        }
        assert_eq!(["09", "1x", "-", "9223372036854775808", "1e999"].map(number_value), [const { None }; 5]);
        assert_eq!(string_value(r#""\'a\101\0\\8\u00e9\n""#).as_deref(), Some("'aA\0\\8é\n"));
        assert_eq!(string_value(r#""\é""#), None);
    }
}
