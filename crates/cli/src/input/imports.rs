//! Finds the files that a version refers to, in the tree that the version itself came from.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result, bail};
use skew_documents::paths::{base_name, relative, resolved};
use skew_model::{Problem, text::code};

use super::{
    Origin, Subject, Tree,
    catalog::{self, Catalog},
    declared, document, paths,
};

/// Where imports are looked for, besides near the file that asks.
#[derive(Clone, Default)]
pub struct Search {
    pub include: Vec<PathBuf>,
    /// In a project, all of its files.
    pub catalog: Option<Rc<Catalog>>,
}

/// A file's path and its contents.
type Found = (PathBuf, Vec<u8>);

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
pub fn load_with_imports(subject: &mut Subject) -> Result<()> {
    let search = &subject.search.clone();
    if let Some(folder) = search.include.iter().find(|folder| !folder.is_dir()) {
        bail!("The include path {} is not a folder.", code(paths::shown(folder)));
    }
    loop {
        subject.load();
        let mut found_any = false;
        for problem in subject.problems() {
            let is_needed = problem.is_error();
            let (Some(version), Some(name)) = (problem.version, problem.missing_file) else { continue };
            let mut wanted = vec![(problem.file, name)];
            while let Some((asker, name)) = wanted.pop() {
                if subject.review.versions[version].files.contains_key(&name) {
                    continue;
                }
                let origin = &subject.origins[version];
                // An API document's `$ref`s are asked for by their paths from the document.
                let holder =
                    asker.as_ref().filter(|it| !it.ends_with(".proto") && document::is_document(&subject.review));
                let written = holder.map_or_else(|| name.clone(), |holder| relative(holder, &name));
                let mut found = find_nearby(origin, asker.as_deref(), &written, search)?;
                if found.is_none() {
                    found = find_in_project(origin, asker.as_deref(), &written, search)?;
                    let warning = found.as_ref().and_then(|(path, _)| misplaced(origin, &written, path, search));
                    subject.warnings.extend(warning.filter(|it| !subject.warnings.contains(it)));
                }
                if found.is_none() && is_needed {
                    found = find_in_own_commit(origin, &name, search)?;
                }
                if let Some((path, bytes)) = found {
                    // Loading once for each link of a long chain would take time that grows with its square.
                    let imports = declared::imports(&String::from_utf8_lossy(&bytes));
                    wanted.extend(imports.into_iter().map(|import| (Some(name.clone()), import)));
                    add(subject, version, name, path, bytes)?;
                    found_any = true;
                } else if let Some(text) = registered_reference(subject, version, &name) {
                    subject.review.versions[version].files.insert(name, text);
                    found_any = true;
                }
            }
        }
        if !found_any && !add_namesakes(subject, search)? {
            return Ok(());
        }
    }
}

/// A JSON Schema doesn't ask for a file if it has another of that name. Gives whether any such file was added.
fn add_namesakes(subject: &mut Subject, search: &Search) -> Result<bool> {
    let mut found = Vec::new();
    for (index, (version, origin)) in subject.review.versions.iter().zip(&subject.origins).enumerate() {
        for (holder, text) in version.files.iter().filter(|(name, _)| origin.files.contains_key(*name)) {
            for written in BTreeSet::from_iter(skew_documents::referenced_files(text)) {
                let name = resolved(holder, written);
                let beside = paths::real(&paths::parent(&origin.files[holder]).join(written));
                let namesakes = || origin.files.iter().filter(|(other, _)| base_name(other) == base_name(written));
                let is_hidden = namesakes().next().is_some() && namesakes().all(|(_, it)| paths::real(it) != beside);
                if is_hidden && !version.files.contains_key(&name) {
                    let file = find_nearby(origin, Some(holder), written, search)?.filter(|(path, _)| *path == beside);
                    found.extend(file.map(|file| (index, name, file)));
                }
            }
        }
    }
    let is_any = !found.is_empty();
    found.into_iter().try_for_each(|(version, name, (path, bytes))| add(subject, version, name, path, bytes))?;
    Ok(is_any)
}

/// What the registry's newest version has under that name, for a proposal that comes without it.
fn registered_reference(subject: &Subject, proposal: usize, wanted: &str) -> Option<String> {
    let versions = &subject.review.versions;
    let is_from_registry = |&index: &usize| versions[index].registered && subject.origins[index].main.is_none();
    let newest =
        (0..proposal).rfind(is_from_registry).filter(|_| !versions[proposal].registered && !subject.is_saved_review)?;
    let declares_it = |text: &&String| {
        let declared::Names { top, nested } = declared::names(text);
        top.iter().chain(&nested).any(|name| name == wanted.strip_suffix(".avsc").unwrap_or(wanted))
    };
    let files = &versions[newest].files;
    let text = files.get(wanted).or_else(|| files.values().find(declares_it))?;
    versions[proposal].files.values().all(|own| own != text).then(|| text.clone())
}

/// Looks beside the file that asks, in the folders above it, and under the include paths.
///
/// Someone else's schema may name any path, and what is found ends up in links and comments. So only schema files are
/// taken, and only from the asking file's repository or an include path.
fn find_nearby(origin: &Origin, asker: Option<&str>, name: &str, search: &Search) -> Result<Option<Found>> {
    let asker = path_of(origin, asker);
    let include: Vec<PathBuf> = search.include.iter().map(|folder| paths::real(folder)).collect();
    let mut nearby: Vec<&Path> = asker.iter().flat_map(|asker| asker.ancestors().skip(1)).collect();
    if let Some(top) = nearby.iter().position(|folder| folder.join(".git").exists()) {
        nearby.truncate(top + 1);
    }
    let bounds: Vec<&Path> = nearby.last().copied().into_iter().chain(include.iter().map(PathBuf::as_path)).collect();
    // Protobuf's imports start at a root. Each version may have its own, so the one that holds this file comes first.
    let roots = include.iter().map(PathBuf::as_path);
    let own_roots = roots.clone().filter(|root| name.ends_with(".proto") && nearby.contains(root));
    for folder in own_roots.chain(nearby.iter().copied()).chain(roots) {
        for path in file_names(name).iter().map(|candidate| paths::real(&folder.join(candidate))) {
            if bounds.iter().any(|bound| path.starts_with(bound))
                && let Some(bytes) = origin.tree.read(&path)?
            {
                return Ok(Some((path, bytes)));
            }
        }
    }
    Ok(None)
}

fn path_of(origin: &Origin, asker: Option<&str>) -> Option<PathBuf> {
    asker.and_then(|asker| origin.files.get(asker)).or(origin.main.as_ref()).map(|path| paths::real(path))
}

fn find_in_project(origin: &Origin, asker: Option<&str>, name: &str, search: &Search) -> Result<Option<Found>> {
    let Some((catalog, asker)) = search.catalog.as_ref().zip(path_of(origin, asker)) else { return Ok(None) };
    for supplier in catalog.suppliers(name, &asker) {
        if let Some(found) = origin.tree.read_through_moves(supplier)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A `$ref` says where its file is, so a namesake from elsewhere is a guess: the right one may have been deleted.
fn misplaced(origin: &Origin, written: &str, taken: &Path, search: &Search) -> Option<Problem> {
    let is_path = catalog::is_json_or_yaml(Path::new(written));
    let is_guess = is_path && origin.tree.revision().is_none() && !search.catalog.as_ref()?.is_declared(written);
    is_guess.then(|| {
        Problem::warning(format!(
            "The `$ref` to {} leads to no file, so Skew used {}. Correct the `$ref`, or add that folder to `include`.",
            code(written),
            code(paths::shown(taken))
        ))
    })
}

/// For a type that has since been moved to another file, or deleted. It reads every schema of that commit.
fn find_in_own_commit(origin: &Origin, name: &str, search: &Search) -> Result<Option<Found>> {
    let catalog = search.catalog.as_ref().and_then(|it| it.in_commit(&origin.tree));
    let Some((catalog, main)) = catalog.zip(origin.main.as_deref()) else { return Ok(None) };
    let Some(&supplier) = catalog.suppliers(name, &paths::real(main)).first() else { return Ok(None) };
    Ok(origin.tree.read(supplier)?.map(|bytes| (supplier.to_owned(), bytes)))
}

/// An import names its file. An Avro reference is asked for by its type's full name, which people spell in several ways.
fn file_names(file: &str) -> Vec<String> {
    let is_type = |name: &&str| name.chars().all(|character| character.is_alphanumeric() || "._".contains(character));
    let Some(name) = file.strip_suffix(".avsc").filter(is_type) else {
        if !catalog::has_schema_extension(Path::new(file)) {
            return Vec::new();
        }
        // A `file:` address is often that of its author's machine, so its last part is tried too.
        let Some(path) = file.strip_prefix("file:") else {
            return Vec::from_iter((!file.contains(':')).then(|| file.trim_start_matches('/').into()));
        };
        return vec![path.trim_start_matches('/').into(), path.rsplit('/').next().unwrap_or(path).into()];
    };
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
