//! Just enough of a YAML text to tell what it is. The parser loads later, with the format's engine.

use skew_json_text::yaml::is_yaml;

use crate::scan::among;

/// A line's key and value, without quotes or a comment.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(": ").or_else(|| Some((line.trim_end().strip_suffix(':')?, "")))?;
    Some((key.trim().trim_matches(['"', '\'']), scalar(value)))
}

fn scalar(text: &str) -> &str {
    text.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\''])
}

/// The entries of the outermost mapping. Empty for any other text, such as Markdown that starts like one.
pub fn top_level(text: &str) -> Vec<(&str, &str)> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%', '-']);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = || text.lines().filter(is_content);
    let Some(margin) = is_yaml(text).then(|| lines().next().map(indent)).flatten() else { return Vec::new() };
    let outermost = || lines().filter(|line| indent(line) <= margin);
    if outermost().any(|line| line.trim_start().starts_with("```")) {
        Vec::new()
    } else {
        outermost().filter_map(entry).collect()
    }
}

pub fn value<'a>(entries: &[(&str, &'a str)], key: &str) -> Option<&'a str> {
    entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

/// The target of every `$ref`, in block or flow style.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    let uncommented = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let after_keys = uncommented.flat_map(|line| line.split("$ref").skip(1));
    after_keys.filter_map(|rest| {
        rest.trim_start_matches(['"', '\'']).strip_prefix(':')?.split([',', '}', ']']).next().map(scalar)
    })
}

pub fn has_extension(path: &str) -> bool {
    among(&crate::paths::extension(path), "yaml yml")
}
