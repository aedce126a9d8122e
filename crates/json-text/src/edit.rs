//! Small edits that leave the rest of a text, with its comments and layout, as it was.

use std::ops::Range;

use skew_model::Span;

use crate::{Kind, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// Applies edits that were all made for `text`. Insertions at one place keep their order; of edits that overlap,
/// the first in the text wins.
pub fn apply(text: &str, edits: impl IntoIterator<Item = Edit>) -> String {
    let mut edits: Vec<Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        if edit.range.start >= done {
            out.push_str(&text[done..edit.range.start]);
            out.push_str(&edit.text);
            done = edit.range.end;
        }
    }
    out + &text[done..]
}

pub fn replace(span: Span, json: impl Into<String>) -> Edit {
    Edit { range: span.range(), text: json.into() }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Replaces the value of `key`, or adds it as the object's last member.
pub fn set_member(text: &str, object: &Node, key: &str, json: &str) -> Edit {
    object
        .get(key)
        .map_or_else(|| append(text, object, &[member(text, object, key, json)]), |old| replace(old.span, json))
}

/// A `"key": value` entry, spaced as the object's others are.
pub fn member(text: &str, object: &Node, key: &str, json: &str) -> String {
    let first = object.as_object().and_then(<[_]>::first);
    let tight = first.is_some_and(|member| text[..member.value.span.start as usize].ends_with(':'));
    format!("{}:{}{json}", quote(key), if tight { "" } else { " " })
}

/// Adds items to the end of an array, or [members](member) to the end of an object, laid out as the last one is.
pub fn append(text: &str, container: &Node, entries: &[String]) -> Edit {
    let Some(last) = entries_of(container).pop() else {
        let inside = container.span.start as usize + 1;
        return Edit { range: inside..inside, text: entries.join(", ") };
    };
    let gap = gap_before(text, last, container);
    let added = entries.iter().map(|entry| format!("{gap}{entry}")).collect::<Vec<_>>().join(",");
    // A comment on the last entry's line belongs to that entry, so the new ones go after it.
    let end = last.end as usize;
    let has_comment = gap.contains('\n') && text[end..].trim_start_matches([' ', '\t']).starts_with("//");
    let comment = if has_comment { text[end..].split(['\r', '\n']).next().unwrap_or_default() } else { "" };
    Edit { range: end..end + comment.len(), text: format!(",{comment}{added}") }
}

/// Puts an item or a [member] before the entry at `index`, or last if there is none.
pub fn insert(text: &str, container: &Node, index: usize, entry: &str) -> Edit {
    let Some(&next) = entries_of(container).get(index) else { return append(text, container, &[entry.into()]) };
    let start = next.start as usize;
    Edit { range: start..start, text: format!("{entry},{}", gap_before(text, next, container)) }
}

/// Removes the items or members at `indexes` with their commas. Comments between entries stay.
pub fn remove(text: &str, container: &Node, indexes: &[usize]) -> Vec<Edit> {
    let entries = entries_of(container);
    let mut removed = vec![false; entries.len()];
    indexes.iter().for_each(|&index| removed[index] = true);
    let last_kept = removed.iter().rposition(|gone| !gone);
    let cut = |range| Edit { range, text: String::new() };
    let mut edits = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if removed[index] {
            edits.push(cut(removal_start(text, *entry)..entry.end as usize));
        }
        if index + 1 < entries.len() && (removed[index] || Some(index) == last_kept) {
            let comma = comma_after(text, entry.end as usize);
            edits.push(cut(comma..comma + 1));
        }
    }
    edits
}

/// The white space before an entry goes with it, unless a line comment needs that line break to end.
fn removal_start(text: &str, entry: Span) -> usize {
    let before = text[..entry.start as usize].trim_end();
    let starts_line = text[before.len()..entry.start as usize].contains('\n');
    let after_comment = starts_line && before.rsplit('\n').next().is_some_and(|line| line.contains("//"));
    let rest = text[entry.end as usize..].trim_start_matches([',', ' ', '\t']);
    if after_comment && !rest.starts_with(['\r', '\n']) { entry.start as usize } else { before.len() }
}

fn comma_after(text: &str, end: usize) -> usize {
    let mut scanner = jsonc_parser::Scanner::new(&text[end..], &jsonc_parser::ScannerOptions::default());
    while matches!(scanner.scan(), Ok(Some(token)) if token != jsonc_parser::tokens::Token::Comma) {}
    end + scanner.token_start()
}

fn entries_of(container: &Node) -> Vec<Span> {
    match &container.kind {
        Kind::Array(items) => items.iter().map(|item| item.span).collect(),
        Kind::Object(members) => members.iter().map(|member| member.span).collect(),
        _ => Vec::new(),
    }
}

/// The line break and indent before `entry`, or else the space that this container puts after a comma.
fn gap_before<'a>(text: &'a str, entry: Span, container: &Node) -> &'a str {
    let before = &text[..entry.start as usize];
    let space = &before[before.trim_end().len()..];
    // The opening shows the style. Searching all of a long text for every edit would be quadratic.
    let opening = &text[..text.floor_char_boundary(1024)];
    match space.rfind('\n') {
        Some(newline) => &space[space[..newline].strip_suffix('\r').map_or(newline, str::len)..],
        None if text[container.span.range()].contains(", ") || opening.contains("\": ") => " ",
        None => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse;

    fn edited<E: IntoIterator<Item = Edit>>(text: &str, edit: impl Fn(&str, &Node) -> E) -> String {
        apply(text, edit(text, &parse(text, 0).unwrap().root))
    }

    #[test]
    fn a_new_member_follows_the_layout() {
        let add = |text: &str, root: &Node| [set_member(text, root, "b", "2")];
        assert_eq!(edited(r#"{"a": 1}"#, add), r#"{"a": 1, "b": 2}"#);
        assert_eq!(edited(r#"{"a":1}"#, add), r#"{"a":1,"b":2}"#);
        assert_eq!(edited(r#"{"b": 1}"#, add), r#"{"b": 2}"#);
        assert_eq!(edited("{}", add), r#"{"b": 2}"#);
        assert_eq!(edited("{\r\n\t\"a\": 1 // one\r\n}", add), "{\r\n\t\"a\": 1, // one\r\n\t\"b\": 2\r\n}");
    }

    #[test]
    fn an_item_can_go_first() {
        assert_eq!(edited("[\n  1,\n  2\n]", |text, root| [insert(text, root, 0, "0")]), "[\n  0,\n  1,\n  2\n]");
    }

    #[test]
    fn removal_keeps_comments_and_valid_json() {
        let text = "[\n  1, // one, first\n  2 /* a, b */,\n  3 // three\n]";
        for mask in 0..8 {
            let gone: Vec<usize> = (0..3).filter(|index| mask & (1 << index) != 0).collect();
            let after = edited(text, |text, root| remove(text, root, &gone));
            let kept: Vec<usize> = (1..=3).filter(|item| !gone.contains(&(item - 1))).collect();
            assert_eq!(parse(&after, 0).unwrap().root.to_value(), serde_json::json!(kept), "{after}");
            assert!(after.contains("// one, first") && after.contains("/* a, b */") && after.contains("// three"));
        }
    }
}
