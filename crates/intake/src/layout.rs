//! Registries and container files keep a schema on one line, where no finding could be told from the next.

use skew_json_text::{Kind, Node};
use skew_model::limits;

/// A value this short stays on one line.
const SHORT_BYTES: usize = 80;

/// Indents JSON that is on one line. Every token stays as it was spelled, and any other text is left alone.
pub fn indent(text: &mut String) {
    if text.trim_end().contains('\n') || !text.starts_with(['{', '[']) || text.len() > limits::VERSION_BYTES / 8 {
        return;
    }
    let Some(document) = skew_json_text::parse(text, 0).ok().filter(|it| it.comments.is_empty()) else { return };
    let mut indented = String::new();
    write(text, &document.root, 0, &mut indented);
    if indented.len() < limits::VERSION_BYTES / 2 {
        *text = indented + "\n";
    }
}

fn write(text: &str, node: &Node, depth: usize, out: &mut String) {
    let written = &text[node.span.range()];
    let entries: Vec<(&str, &Node)> = match &node.kind {
        Kind::Array(items) => items.iter().map(|item| ("", item)).collect(),
        Kind::Object(members) => {
            members.iter().map(|it| (&text[it.span.start as usize..it.value.span.start as usize], &it.value)).collect()
        }
        _ => return out.push_str(written),
    };
    let is_long = written.len() > SHORT_BYTES || depth == 0 && entries.len() > 2;
    let line = |depth: usize, out: &mut String| {
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
    };
    out.push_str(&written[..1]);
    for (index, (key, value)) in entries.iter().enumerate() {
        if index > 0 {
            out.push_str(if is_long { "," } else { ", " });
        }
        if is_long {
            line(depth + 1, out);
        }
        if !key.is_empty() {
            out.push_str(key.trim_end());
            out.push(' ');
        }
        write(text, value, depth + 1, out);
    }
    if is_long {
        line(depth, out);
    }
    out.push_str(&written[written.len() - 1..]);
}
