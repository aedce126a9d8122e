//! Carries a change to a type that is declared in IDL.

use std::ops::Range;

use serde_json::Value;
use skew_json_text::{
    Node,
    edit::{self, Edit},
};

use super::{
    carry::{Change, changed_keys, entries},
    print::{self, Printer},
};
use crate::{linked::Linked, tree::items_of, types::is_optional};

fn insert(at: usize, text: String) -> Edit {
    Edit { range: at..at, text }
}

/// The line break and indent before `at`, or a space if it does not start its line.
fn gap_before(text: &str, at: usize) -> &str {
    let line = text[..at].trim_end_matches([' ', '\t']);
    if line.ends_with('\n') {
        &text[line.len() - 1..at]
    } else if line.is_empty() {
        "\n"
    } else {
        " "
    }
}

/// Past a `//` comment on the rest of the line, which belongs to what ends at `end`.
fn past_comment(text: &str, end: usize) -> usize {
    let rest = text[end..].lines().next().unwrap_or_default();
    if rest.trim_start().starts_with("//") { end + rest.len() } else { end }
}

/// A declaration or a field, with the doc comment before it.
fn with_doc(node: &Node) -> Range<usize> {
    node.get("doc").map_or(node.span.start, |doc| doc.span.start.min(node.span.start)) as usize..node.span.end as usize
}

/// Puts a new type before the main file's first, since older compilers need a type before its use.
pub fn declare(text: &str, linked: &Linked, definition: &Value, printer: &Printer) -> Option<Edit> {
    let at = with_doc(linked.types.iter().find(|node| node.span.file == 0)?).start;
    let gap = gap_before(text, at);
    let blank_line = if gap == " " { "" } else { "\n" };
    Some(insert(at, format!("{}{blank_line}{gap}", printer.definition(definition, gap))))
}

pub fn edits(change: &Change, printer: &Printer) -> Option<Vec<Edit>> {
    let (text, node) = (change.text, change.node);
    let (start, end) = (node.span.start as usize, node.span.end as usize);
    let mut edits = Vec::new();
    for (key, value) in changed_keys(change.old, change.new) {
        let written = node.member(key).map(|it| it.span).filter(|it| key == "doc" || it.start >= node.span.start);
        let note = |note: Option<String>| match (written, note) {
            (Some(span), note) => edit::replace(span, note.unwrap_or_default()),
            (None, note) => insert(start, note.unwrap_or_default() + gap_before(text, start)),
        };
        match key {
            "fields" => edits.extend(fields(change, printer)?),
            "symbols" => {
                let mut replace =
                    |node: &Node, _: &Value, it: &Value| Some(vec![edit::replace(node.span, print::name_in(it))]);
                edits.extend(change.list("symbols", &mut print::name_in, &mut replace)?);
            }
            "name" => edits.push(edit::replace(written?, print::name_in(value?))),
            "size" => edits.push(edit::replace(written?, value?.to_string())),
            "default" => {
                let text = value.map(|symbol| format!(" = {};", print::name_in(symbol))).unwrap_or_default();
                edits.push(Edit { range: node.get("symbols")?.span.end as usize..end, text });
            }
            "doc" => edits.insert(0, note(value.and_then(print::doc))),
            _ if print::BUILT_IN.contains(&key) => return None,
            _ => edits.push(note(value.map(|value| print::annotation(key, value)))),
        }
    }
    Some(edits)
}

fn fields(change: &Change, printer: &Printer) -> Option<Vec<Edit>> {
    let (text, nodes, old) = (change.text, items_of(change.node, "fields"), entries(change.old, "fields"));
    // For each old field, what now stands in its place and what follows that.
    let mut taken: Vec<(Option<&Value>, Vec<&Value>)> = vec![(None, Vec::new()); nodes.len()];
    let (mut leading, mut last) = (Vec::new(), None);
    for (field, place) in entries(change.new, "fields").iter().zip(change.places("fields")) {
        last = place.or(last);
        match (place, last) {
            (Some(place), _) => taken[place].0 = Some(field),
            (None, Some(last)) => taken[last].1.push(field),
            (None, None) => leading.push(field),
        }
    }
    let whole = |field: &Value, gap: &str| {
        print::doc(&field["doc"]).map(|doc| doc + gap).unwrap_or_default() + &printer.field(field, [None; 2])
    };
    let each_after =
        |fields: &[&Value], gap: &str| fields.iter().map(|it| format!("{gap}{}", whole(it, gap))).collect::<String>();
    let open = past_comment(text, change.node.get("fields")?.span.start as usize + 1);
    let first_gap = nodes.first().map_or(" ", |first| gap_before(text, with_doc(first).start));
    let mut edits: Vec<Edit> =
        (!leading.is_empty()).then(|| insert(open, each_after(&leading, first_gap))).into_iter().collect();
    let mut index = 0;
    // `int a, b;` is one statement for two fields.
    for statement in nodes.chunk_by(|a, b| a.span == b.span) {
        let (node, span) = (&statement[0], index..index + statement.len());
        let (old, taken) = (&old[span.clone()], &taken[span.clone()]);
        index = span.end;
        let range = statement.iter().map(with_doc).min_by_key(|range| range.start)?;
        let (gap, line_end) = (gap_before(text, range.start), past_comment(text, range.end));
        let (last, earlier) = taken.split_last()?;
        let standing: Vec<&Value> =
            earlier.iter().flat_map(|it| it.0.iter().chain(&it.1)).chain(&last.0).copied().collect();
        match (&standing[..], old) {
            _ if standing.iter().copied().eq(old) => {}
            ([], _) => edits.push(Edit { range: text[..range.start].trim_end().len()..line_end, text: String::new() }),
            ([field], [old])
                if field["doc"] == old["doc"] && node.get("doc").is_none_or(|doc| doc.span.start < node.span.start) =>
            {
                // With `T?` the default decides the order of the branches, so that text cannot simply stay.
                let stays = |key| node.get(key).filter(|it| field.get(key) == old.get(key) && !is_optional(it));
                edits.push(edit::replace(
                    node.span,
                    printer.field(field, ["type", "default"].map(|key| stays(key).map(|it| &text[it.span.range()]))),
                ));
            }
            _ => edits.push(Edit { range, text: each_after(&standing, gap)[gap.len()..].into() }),
        }
        edits.extend((!last.1.is_empty()).then(|| insert(line_end, each_after(&last.1, gap))));
    }
    Some(edits)
}
