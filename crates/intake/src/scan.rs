//! A lazy look at JSON that may be half-typed. It reads only as far as it is asked to, and stops at damage.
//!
//! A value is given as the rest of the text from its first character on, since finding its end is the costly part.

/// What follows any white space and comments.
pub fn skip_blank(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// What follows the string that `text` opens with its first character. A line break ends an unclosed one.
pub fn after_string(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 1,
            byte if byte == bytes[0] || byte == b'\n' => return &text[at + 1..],
            _ => {}
        }
        at += 1;
    }
    ""
}

/// The inside of the string that `value` opens with, escapes and all.
pub fn string(value: &str) -> Option<&str> {
    let inside = value.strip_prefix('"')?;
    inside[..inside.len() - after_string(value).len()].strip_suffix('"')
}

/// Splits off the letters, digits and underscores that `text` opens with.
pub fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len()))
}

/// What follows the comma that ends this entry, if its container has another.
fn next_entry(mut text: &str) -> Option<&str> {
    let mut depth = 0usize;
    loop {
        let at = text.bytes().position(|byte| matches!(byte, b'"' | b'{' | b'[' | b'}' | b']' | b',' | b'/'))?;
        let here = &text[at..];
        text = &here[1..];
        match here.as_bytes() {
            [b'"', ..] => text = after_string(here),
            [b'/', b'/' | b'*', ..] => text = skip_blank(here),
            [b'{' | b'[', ..] => depth += 1,
            [b'}' | b']', ..] => depth = depth.checked_sub(1)?,
            [b',', ..] if depth == 0 => return Some(text),
            _ => {}
        }
    }
}

pub struct Entries<'a> {
    rest: Option<&'a str>,
    started: bool,
}

impl<'a> Iterator for Entries<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = if self.started { next_entry(self.rest?) } else { self.rest };
        self.started = true;
        self.rest = rest.map(skip_blank).filter(|entry| !entry.is_empty() && !entry.starts_with(['}', ']']));
        self.rest
    }
}

/// Nothing, unless `value` is an array.
pub fn items(value: &str) -> Entries<'_> {
    Entries { rest: value.strip_prefix('['), started: false }
}

/// Nothing, unless `value` is an object.
pub fn members(value: &str) -> impl Iterator<Item = (&str, &str)> {
    Entries { rest: value.strip_prefix('{'), started: false }
        .map_while(|entry| Some((string(entry)?, skip_blank(skip_blank(after_string(entry)).strip_prefix(':')?))))
}

pub fn get<'a>(value: &'a str, key: &str) -> Option<&'a str> {
    members(value).find(|member| member.0 == key).map(|member| member.1)
}

/// Whether `word` is in a list written with spaces. Long lists of keywords are easier to read so.
pub fn among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|it| it == word.as_bytes())
}

/// Whether `text` opens as a JSON object or array.
pub fn is_container(text: &str) -> bool {
    skip_blank(text).starts_with(['{', '['])
}

/// The line on which `before` ends, from 1.
pub fn line_after(before: &[u8]) -> u32 {
    1 + before.iter().filter(|&&byte| byte == b'\n').count() as u32
}
