//! Finds the files that a version refers to, in the tree that the version itself came from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skew_model::text::code;

use super::{Origin, Subject, Tree, paths};

/// `[NAME=]FILE`, where the file may be a glob.
pub struct Reference {
    base: PathBuf,
    name: Option<String>,
    pattern: String,
}

impl Reference {
    pub fn new(base: PathBuf, text: &str) -> Self {
        let named = text.rsplit_once('=').filter(|_| !base.join(text).exists());
        Reference { base, name: named.map(|it| it.0.into()), pattern: named.map_or(text, |it| it.1).into() }
    }
}

fn add(subject: &mut Subject, version: usize, name: String, path: PathBuf, bytes: Vec<u8>) -> Result<()> {
    let text = String::from_utf8(bytes).with_context(|| format!("{} is not UTF-8 text", code(paths::shown(&path))))?;
    subject.review.versions[version].files.insert(name.clone(), text);
    subject.origins[version].files.insert(name, path);
    Ok(())
}

/// Gives the references to every version that has no file of that name.
pub fn attach(subject: &mut Subject, references: &[Reference]) -> Result<()> {
    let mains: Vec<PathBuf> = subject.origins.iter().filter_map(|it| it.main.as_deref().map(paths::real)).collect();
    for Reference { base, name, pattern } in references {
        if !Tree::Working.matching(base, pattern)?.iter().any(|path| path.is_file()) {
            bail!("No file matches the reference {}.", code(pattern));
        }
        for version in 0..subject.origins.len() {
            let tree = subject.origins[version].tree.clone();
            for path in tree.matching(base, pattern)? {
                let name =
                    name.clone().unwrap_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into());
                let is_there =
                    mains.contains(&paths::real(&path)) || subject.review.versions[version].files.contains_key(&name);
                if !is_there && let Some(bytes) = tree.read(&path)? {
                    add(subject, version, name, path, bytes)?;
                }
            }
        }
    }
    Ok(())
}

/// Loads the subject, and again for as long as the format asks for files that can be found.
pub fn load_with_imports(subject: &mut Subject, include: &[PathBuf]) -> Result<()> {
    if let Some(folder) = include.iter().find(|folder| !folder.is_dir()) {
        bail!("The include path {} is not a folder.", code(paths::shown(folder)));
    }
    loop {
        subject.load();
        let mut found_any = false;
        for problem in subject.overview().problems {
            let (Some(version), Some(name)) = (problem.version, problem.missing_file) else { continue };
            if !subject.review.versions[version].files.contains_key(&name)
                && let Some((path, bytes)) = find(&subject.origins[version], problem.file.as_deref(), &name, include)?
            {
                add(subject, version, name, path, bytes)?;
                found_any = true;
            }
        }
        if !found_any {
            return Ok(());
        }
    }
}

/// Looks under the include paths, beside the file that asks, and then in the folders above it within its repository.
///
/// A review that someone sent may name any path, and what is found ends up in links and comments. So only a schema
/// file of the user's own looks beside itself, and only schema files are ever taken.
fn find(origin: &Origin, asker: Option<&str>, name: &str, include: &[PathBuf]) -> Result<Option<(PathBuf, Vec<u8>)>> {
    let asker = asker.and_then(|asker| origin.files.get(asker)).or(origin.main.as_ref()).map(|path| paths::real(path));
    let beside = asker.as_deref().map(paths::parent);
    let repository = beside.and_then(|folder| folder.ancestors().find(|folder| folder.join(".git").exists()));
    let top = repository.map_or_else(|| paths::real(Path::new(".")), Path::to_owned);
    let above = beside.into_iter().flat_map(|it| it.ancestors().skip(1)).take_while(|folder| folder.starts_with(&top));
    for folder in include.iter().map(PathBuf::as_path).chain(beside).chain(above) {
        for candidate in file_names(name).into_iter().filter(|it| beside.is_some() || !it.contains("..")) {
            let path = folder.join(candidate);
            if let Some(bytes) = origin.tree.read(&path)? {
                return Ok(Some((paths::real(&path), bytes)));
            }
        }
    }
    Ok(None)
}

/// An import names its file. An Avro reference names a type, whose file is by custom called after it.
fn file_names(name: &str) -> Vec<String> {
    if [".proto", ".avdl", ".avpr", ".avsc", ".json"].iter().any(|extension| name.ends_with(extension))
        && !name.contains(':')
    {
        return vec![name.trim_start_matches('/').into()];
    }
    if !name.chars().all(|character| character.is_alphanumeric() || "._".contains(character)) {
        return Vec::new();
    }
    let short = name.rsplit('.').next().unwrap_or(name);
    let words: Vec<String> = short.chars().fold(Vec::new(), |mut words, character| {
        match words.last_mut() {
            Some(word) if !character.is_uppercase() => word.push(character),
            _ => words.push(character.to_lowercase().collect()),
        }
        words
    });
    let stems = [name.into(), name.replace('.', "/"), short.into(), words.concat(), words.join("_"), words.join("-")];
    stems.into_iter().map(|stem: String| stem + ".avsc").collect()
}
