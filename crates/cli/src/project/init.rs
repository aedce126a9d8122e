//! Drafts a `skew.toml` from the schemas in a folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    fs,
    path::Path,
};

use anyhow::{Result, bail};
use glob::Pattern;
use skew_model::text::code;
use walkdir::{DirEntry, WalkDir};

use super::config::FILE_FORMAT;
use crate::{git::Repo, input::paths};

const NOT_OURS: [&str; 7] = ["node_modules", "target", "build", "dist", "vendor", "third_party", "venv"];

/// The file's text, and how many subjects it lists.
pub fn draft(folder: &Path) -> Result<(String, usize)> {
    let is_in_git = Repo::around(folder).is_ok();
    // Keyed by the line that names the files, so that the versions of one subject fall together.
    let mut subjects = BTreeMap::new();
    for file in schemas(folder)? {
        let (name, line) = match numbered(&file) {
            Some((name, pattern)) => (name, format!("versions = {}", quoted(&pattern))),
            None if is_in_git => (paths::stem(Path::new(&file)), format!("history = {}", quoted(&file))),
            None => (paths::stem(Path::new(&file)), format!("versions = [{}]", quoted(&Pattern::escape(&file)))),
        };
        subjects.entry(line).or_insert((name.trim_end_matches(".schema").to_owned(), file));
    }
    if subjects.is_empty() {
        bail!("There are no schemas in {}: no .avsc, .avdl, .proto or JSON Schema files.", code(folder.display()));
    }
    let mut text = format!("# The subjects that `skew check` checks.\nskew = {FILE_FORMAT}\n");
    let mut taken = BTreeSet::new();
    for (line, (name, file)) in &subjects {
        let name = if !name.is_empty() && taken.insert(name) { name } else { file };
        let is_bare = name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
        let key = if is_bare { name.clone() } else { quoted(name) };
        write!(text, "\n[subjects.{key}]\n{line}\nmode = \"BACKWARD\"\n# owner = \"\"\n# reason = \"\"\n")?;
    }
    Ok((text, subjects.len()))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn schemas(folder: &Path) -> Result<Vec<String>> {
    let is_ours = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !NOT_OURS.contains(&&*name)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_ours) {
        let path = entry?.into_path();
        if path.is_file() && is_schema(&path) {
            files.push(paths::slashed(path.strip_prefix(folder)?));
        }
    }
    Ok(files)
}

fn is_schema(path: &Path) -> bool {
    let declares_itself = || {
        let text = fs::read_to_string(path).unwrap_or_default();
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap_or_default();
        json["$schema"].as_str().is_some_and(|draft| draft.contains("json-schema.org"))
            || json["type"] == "record" && json["fields"].is_array()
            || json["type"] == "object" && json["properties"].is_object()
    };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("avsc" | "avdl" | "avpr" | "proto") => true,
        Some("json") => paths::stem(path).ends_with(".schema") || declares_itself(),
        _ => false,
    }
}

/// For a file that is named as one version among several: the subject's name, and a glob for them all.
fn numbered(file: &str) -> Option<(String, String)> {
    let (folder, name) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = name.split_at(name.find(".schema.").or(name.rfind('.'))?);
    let last_folder = Path::new(folder).file_name().unwrap_or_default().to_str()?;
    if let Some((subject, lead)) = before_number(stem) {
        let subject = if subject.is_empty() { last_folder } else { subject };
        return Some((subject.into(), format!("{}[0-9]*{extension}", Pattern::escape(&format!("{folder}{lead}")))));
    }
    // Protobuf's `v1` and `v2` folders are separate packages, not versions of one subject.
    let ("", lead) = before_number(last_folder).filter(|_| extension != ".proto")? else { return None };
    let above = &folder[..folder.len() - last_folder.len() - 1];
    Some((stem.into(), format!("{}{lead}[0-9]*/{}", Pattern::escape(above), Pattern::escape(name))))
}

/// `order_v2` gives `order` and `order_v`. `ipv4` and `s3` are names, not numbered versions.
fn before_number(stem: &str) -> Option<(&str, &str)> {
    let is_separator = |character: char| "._-".contains(character);
    let head = stem.trim_end_matches(|character: char| character.is_ascii_digit() || is_separator(character));
    let lead = &stem[..head.len() + stem[head.len()..].find(|character: char| character.is_ascii_digit())?];
    let name = lead.strip_suffix(['v', 'V']).unwrap_or(lead);
    let is_marked = name.is_empty() || name.ends_with(is_separator) || lead.ends_with('V');
    is_marked.then(|| (name.trim_end_matches(is_separator), lead))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_files_become_one_glob() {
        let found = |file| numbered(file).map(|(name, pattern)| format!("{name} {pattern}"));
        assert_eq!(found("orders/v10.avsc").unwrap(), "orders orders/v[0-9]*.avsc");
        assert_eq!(found("order_v2.proto").unwrap(), "order order_v[0-9]*.proto");
        assert_eq!(found("a/OrderV2.avsc").unwrap(), "Order a/OrderV[0-9]*.avsc");
        assert_eq!(found("click/1-0-2.schema.json").unwrap(), "click click/[0-9]*.schema.json");
        assert_eq!(found("a/v1/order.avsc").unwrap(), "order a/v[0-9]*/order.avsc");
        for plain in ["ipv4.avsc", "s3.proto", "shop/v1/order.proto", "order.avsc"] {
            assert_eq!(found(plain), None, "{plain}");
        }
    }
}
