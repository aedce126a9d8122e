//! Undoes what editors, wikis and chat tools do to a text. Lines keep their numbers.

use serde::de::IgnoredAny;
use skew_model::Problem;

use crate::{scan, sniff};

pub fn utf8<'a>(bytes: &'a [u8], label: &str) -> Result<&'a str, Problem> {
    // What PowerShell's `>` writes. Without its byte-order mark, it would pass for UTF-8 with a NUL after each letter.
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] = bytes {
        return Err(Problem::error(format!("{label} is UTF-16, and Skew reads only UTF-8. Save it as UTF-8.")));
    }
    str::from_utf8(bytes).map_err(|error| {
        let line = scan::line_after(&bytes[..error.valid_up_to()]);
        let byte = bytes[error.valid_up_to()];
        let message = format!("{label} is not UTF-8: line {line} has the byte 0x{byte:02X}. Save it as UTF-8.");
        Problem { line: Some(line), ..Problem::error(message) }
    })
}

/// Drops a byte-order mark, and makes line ends and spaces plain.
pub fn characters(text: &mut String) {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        *text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if has_odd_space(text) {
        *text = with_plain_spaces(text);
    }
}

fn is_odd_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{2060}' | '\u{3000}' | '\u{feff}')
}

/// Most of any schema is ASCII, which can be ruled out many bytes at a time.
fn has_odd_space(text: &str) -> bool {
    const STEP: usize = 16;
    let holds_one =
        |at: usize| text[text.floor_char_boundary(at)..text.ceil_char_boundary(at + STEP)].contains(is_odd_space);
    !text.is_ascii()
        && text.as_bytes().chunks(STEP).enumerate().any(|(index, chunk)| !chunk.is_ascii() && holds_one(index * STEP))
}

/// Inside a string, a no-break space is data and stays.
fn with_plain_spaces(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while !text.is_empty() {
        let (rest, is_string) = match text.as_bytes() {
            [b'"' | b'\'', ..] => (scan::after_string(text), true),
            [b'/', b'/' | b'*', ..] => (scan::skip_blank(text), false),
            [_, tail @ ..] => {
                let next = tail.iter().position(|byte| b"\"'/".contains(byte));
                (&text[next.map_or(text.len(), |at| at + 1)..], false)
            }
            [] => break,
        };
        let piece = &text[..text.len() - rest.len()];
        if is_string || piece.is_ascii() {
            plain.push_str(piece);
        } else {
            plain.extend(piece.chars().map(|it| if is_odd_space(it) { ' ' } else { it }));
        }
        text = rest;
    }
    plain
}

/// What stands in each Markdown fence, with the number of lines before it. Empty if the text is not Markdown.
pub fn fenced(text: &str) -> Vec<(usize, &str)> {
    if sniff::opens_as_code(text) {
        return Vec::new();
    }
    let whole = text.trim();
    let inside = whole.trim_matches('`');
    if whole.starts_with('`') && whole.ends_with('`') && sniff::opens_as_code(inside) && !inside.contains("```") {
        return vec![(text[..text.len() - text.trim_start().len()].matches('\n').count(), inside)];
    }
    let (mut blocks, mut open, mut offset) = (Vec::new(), None, 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let is_fence = line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        let closing = if is_fence { Some("") } else { line.trim_end().strip_suffix("```") };
        match (open, closing) {
            (None, _) if is_fence => open = Some((number + 1, offset + line.len())),
            (Some((first, start)), Some(last)) => {
                blocks.push((first, &text[start..offset + last.len()]));
                open = None;
            }
            _ => {}
        }
        offset += line.len();
    }
    blocks.extend(open.map(|(first, start)| (first, &text[start..])));
    // A page of prose may also fence a shell command.
    if blocks.iter().any(|(_, block)| sniff::opens_as_code(block)) {
        blocks.retain(|(_, block)| sniff::opens_as_code(block));
    }
    blocks
}

/// The JSON objects that stand one after another in `text`, if there are several and nothing else.
pub fn several_objects(text: &str) -> Option<Vec<&str>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut objects, mut start) = (Vec::new(), 0);
    while let Some(value) = values.next() {
        let object = text[start..values.byte_offset()].trim_start();
        if value.is_err() || !object.starts_with('{') {
            return None;
        }
        objects.push(object);
        start = values.byte_offset();
    }
    (objects.len() > 1).then_some(objects)
}

/// The blocks on the lines where they stood, and nothing else.
pub fn in_place(blocks: &[(usize, &str)]) -> String {
    let (mut text, mut lines) = (String::new(), 0);
    for &(first, block) in blocks {
        text.push_str(&"\n".repeat(first.saturating_sub(lines)));
        text.push_str(block);
        lines = first + block.matches('\n').count();
    }
    text
}

/// The schema in a text that was escaped as a JSON string, with or without the outer quotes.
pub fn unescaped(text: &str) -> Option<String> {
    let text = text.trim();
    let opening = text.trim_start_matches(['{', '[', ' ']);
    let inside: String = if text.starts_with('"') {
        serde_json::from_str(text.trim_end_matches(',')).ok()?
    } else if opening.starts_with('\\') || opening.starts_with("syntax = \\\"") {
        serde_json::from_str(&format!("\"{text}\"")).ok()?
    } else {
        return None;
    };
    sniff::opens_as_code(&inside).then_some(inside)
}
