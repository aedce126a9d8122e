//! Makes subjects of schema files: numbered files are one subject's versions, and any other file is a subject.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use glob::Pattern;

use crate::input::{Tree, catalog, paths};

/// Where a subject's versions are, from the project's folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Files {
    History(String),
    Versions(String),
}

pub struct Found {
    pub name: String,
    /// What it would be called if no other subject were.
    pub short_name: String,
    pub files: Files,
    /// The newest of them.
    pub file: String,
    pub is_named_by_path: bool,
}

/// A subject is named after its file. Those that would share a name, or whose name `is_taken`, get their paths.
pub fn subjects(all: &[String], is_in_git: bool, is_taken: impl Fn(&str) -> bool) -> Vec<Found> {
    let mut groups = BTreeMap::new();
    for file in all {
        let (name, files) = match numbered(file) {
            Some((name, pattern)) => (name, Files::Versions(pattern)),
            None if is_in_git => (paths::stem(Path::new(file)), Files::History(file.clone())),
            None => (paths::stem(Path::new(file)), Files::Versions(Pattern::escape(file))),
        };
        groups.insert(files, (name.trim_end_matches(".schema").to_owned(), file));
    }
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    groups.values().for_each(|(name, _)| *uses.entry(name).or_default() += 1);
    let found = groups.iter().map(|(files, (name, file))| {
        let (Files::History(path) | Files::Versions(path)) = files;
        let is_free = !name.is_empty() && uses[name.as_str()] == 1 && !is_taken(name);
        Found {
            name: if is_free { name.clone() } else { path.replace("[0-9]*", "N") },
            short_name: name.clone(),
            files: without_strangers(files, all),
            file: (*file).clone(),
            is_named_by_path: !is_free,
        }
    });
    found.collect()
}

/// The files that the OpenAPI documents among `files` are split into. They are checked with their document, in its
/// dialect, and no registry holds them. One with a `$schema`, or `.schema` in its name, may be used on its own too.
pub fn openapi_parts<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> HashSet<PathBuf> {
    let read = |file: &PathBuf| (file.clone(), catalog::small_text(&Tree::Working, file));
    let documents = files.into_iter().filter(|file| catalog::is_json_or_yaml(file)).map(read);
    let mut waiting = Vec::from_iter(documents.filter(|(_, text)| skew_documents::is_openapi(text)));
    let (mut seen, mut parts) = (HashSet::new(), HashSet::new());
    while let Some((holder, text)) = waiting.pop() {
        for written in skew_documents::referenced_files(&text) {
            let file = paths::real(&paths::parent(&holder).join(written));
            if catalog::is_json_or_yaml(&file) && seen.insert(file.clone()) {
                let (file, text) = read(&file);
                let is_own_schema = text.contains("$schema") || catalog::is_named_as_schema(&file);
                if !is_own_schema && !skew_documents::is_openapi(&text) {
                    parts.insert(file.clone());
                    waiting.push((file, text));
                }
            }
        }
    }
    parts
}

/// `v[0-9]*.avsc` also matches `v1-key.avsc`. Beside such a file, a version's name has to end in its number.
fn without_strangers(files: &Files, all: &[String]) -> Files {
    let Files::Versions(pattern) = files else { return files.clone() };
    let has_stranger = |glob: &str| {
        let is_stranger = |file: &String| numbered(file).is_none_or(|(_, own)| own != *pattern);
        Pattern::new(glob).is_ok_and(|glob| all.iter().filter(|it| glob.matches(it)).any(is_stranger))
    };
    let narrower = pattern.replace("[0-9]*", "*[0-9]");
    Files::Versions(if has_stranger(pattern) && !has_stranger(&narrower) { narrower } else { pattern.clone() })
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
