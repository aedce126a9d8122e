//! Lays a message out as lines, each of which knows the value that it shows.

use serde_json::Value;
use skew_format_kit::pointer::child;
use skew_model::text::clip;

/// A message with more lines than this is folded around its marks.
const ROOMY_LINES: usize = 16;
/// How many unmarked members of a folded object or array stay.
const KEPT_MEMBERS: usize = 4;
const FOLDED_CHARACTERS: usize = 24;

#[derive(Clone, PartialEq)]
pub struct Line {
    /// A JSON pointer. `None` for closing brackets and for what is left out.
    pub pointer: Option<String>,
    pub depth: usize,
    pub text: String,
}

struct Layout<'a> {
    /// The pointers to keep in sight, if the rest may be folded.
    marked: Option<&'a [&'a str]>,
    lines: Vec<Line>,
}

/// The lines, and whether there are enough of them to fold.
pub fn lines(value: &Value, marked: &[&str], whole: bool) -> (Vec<Line>, bool) {
    let lay_out = |marked| {
        let mut layout = Layout { marked, lines: Vec::new() };
        layout.add(value, "", "", "", 0);
        layout.lines
    };
    let all = lay_out(None);
    let long = all.len() > ROOMY_LINES;
    (if long && !whole { lay_out(Some(marked)) } else { all }, long)
}

pub fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Layout<'_> {
    fn in_sight(&self, pointer: &str) -> bool {
        self.marked.is_none_or(|marked| marked.iter().any(|it| is_within(it, pointer)))
    }

    fn push(&mut self, pointer: Option<&str>, depth: usize, text: String) {
        self.lines.push(Line { pointer: pointer.map(Into::into), depth, text });
    }

    fn add(&mut self, value: &Value, pointer: &str, label: &str, comma: &str, depth: usize) {
        let members = members(value, pointer, self.marked.is_some());
        if members.is_empty() || depth > 0 && !self.in_sight(pointer) {
            let text = serde_json::to_string(value).expect("a JSON value is plain data");
            let text = if self.in_sight(pointer) { text } else { clip(&text, FOLDED_CHARACTERS) };
            return self.push(Some(pointer), depth, format!("{label}{text}{comma}"));
        }
        let (open, close) = if value.is_array() { ('[', ']') } else { ('{', '}') };
        self.push(Some(pointer), depth, format!("{label}{open}"));
        let mut left_out = 0;
        for (index, (pointer, label, member)) in members.iter().enumerate() {
            if index < KEPT_MEMBERS || self.in_sight(pointer) {
                self.add(member, pointer, label, if index + 1 < members.len() { "," } else { "" }, depth + 1);
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            self.push(None, depth + 1, format!("… {left_out} more"));
        }
        self.push(None, depth, format!("{close}{comma}"));
    }
}

/// Each member's pointer, its label, and its value. A folded label loses a long namespace.
fn members<'a>(value: &'a Value, pointer: &str, folded: bool) -> Vec<(String, String, &'a Value)> {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (format!("{pointer}/{at}"), String::new(), it)).collect()
        }
        Value::Object(fields) => {
            let quoted = |key: &str| {
                let short = key
                    .rsplit_once('.')
                    .filter(|_| folded && key.len() > FOLDED_CHARACTERS)
                    .map(|it| format!("…{}", it.1));
                serde_json::to_string(short.as_deref().unwrap_or(key)).expect("a key is text")
            };
            fields.iter().map(|(key, it)| (child(pointer, key), format!("{}: ", quoted(key)), it)).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_folded_around_its_marks() {
        let message = Value::Object((0..30).map(|number| (format!("a/{number}"), number.into())).collect());
        let (folded, is_long) = lines(&message, &["/a~120"], false);
        let texts: Vec<_> = folded.iter().skip(1 + KEPT_MEMBERS).map(|it| it.text.as_str()).collect();
        assert_eq!((texts, is_long), (vec!["\"a/20\": 20,", "… 25 more", "}"], true));
        assert_eq!(lines(&message, &[], true).0.len(), 32);
    }
}
