//! Drafts a `skew.toml` from the schemas in a folder.

use std::{collections::BTreeSet, fmt::Write, path::Path};

use anyhow::{Result, bail};
use glob::Pattern;
use skew_model::text::code;

use super::{
    buf,
    config::{FILE_FORMAT, toml_key, toml_string},
    discover::{self, Files},
    owners::Owners,
};
use crate::{
    git::Repo,
    input::{
        Tree,
        catalog::{self, Catalog, NOT_OURS},
        paths,
    },
};

const USUAL_SCHEMAS: [&str; 5] = ["avsc", "avdl", "avpr", "proto", "schema.json"];

/// The file's text, and how many subjects it lists.
pub fn draft(given: &Path) -> Result<(String, usize)> {
    let folder = &paths::real(given);
    let (catalog, repo, owners) = (Catalog::new(folder), Repo::around(folder).ok(), Owners::around(folder));
    let buf = buf::read(catalog.files())?;
    let (mut found, mut excluded) = (Vec::new(), BTreeSet::new());
    for path in catalog.files().iter().filter(|path| catalog::is_schema(&Tree::Working, path)) {
        let file = catalog.relative(path);
        let foreign = file.split('/').find(|name| NOT_OURS.contains(name)).map(|name| format!("**/{name}"));
        let by_buf = buf.excluded.iter().find(|it| path.starts_with(it) && catalog::extension(path) == "proto");
        let by_buf =
            by_buf.map(|it| Pattern::escape(&catalog.relative(it)) + if it.is_dir() { "/**/*.proto" } else { "" });
        match foreign.or(by_buf) {
            Some(pattern) => _ = excluded.insert(pattern),
            None => found.push(path),
        }
    }
    let parts = discover::openapi_parts(found.iter().copied());
    let files: Vec<_> = found.into_iter().filter(|it| !parts.contains(*it)).map(|it| catalog.relative(it)).collect();
    if files.is_empty() {
        bail!("There are no schemas in {}: no .avsc, .avdl, .proto or JSON Schema files.", code(given.display()));
    }
    let unusual = files.iter().filter(|file| !USUAL_SCHEMAS.iter().any(|end| file.ends_with(&format!(".{end}"))));
    let unusual: BTreeSet<_> = unusual.map(|file| catalog::extension(Path::new(file))).collect();
    let schemas = USUAL_SCHEMAS.into_iter().chain(unusual).map(|extension| format!("**/*.{extension}"));
    let roots =
        buf.roots.iter().map(|root| catalog.relative(root)).map(|it| if it.is_empty() { ".".into() } else { it });

    let mut text = format!("skew = {FILE_FORMAT}\n\n");
    text +=
        "# Fail when no deploy order is safe, even if the registry would accept the change.\nfail_on = \"unsafe\"\n";
    text += "# The registry's mode, for each subject that does not set its own.\nmode = \"BACKWARD\"\n";
    if let Some(branch) = repo.as_ref().and_then(|repo| repo.main_branch()) {
        writeln!(text, "# Only what has changed since this revision is judged.\nagainst = {}", toml_string(&branch))?;
    }
    text += &list("A new schema that matches is checked too, without being listed below.", "schemas", schemas);
    text += &list("These can be imported, but are not checked on their own.", "exclude", excluded);
    text += &list("Protobuf imports start at these folders.", "include", roots);
    let subjects = discover::subjects(&files, repo.is_some(), |_| false);
    for subject in &subjects {
        let (key, value) = match &subject.files {
            Files::History(file) => ("history", file),
            Files::Versions(pattern) => ("versions", pattern),
        };
        text += "\n";
        if subject.is_named_by_path {
            text +=
                "# Its file's name is not unique. To check it against a registry, rename it to its subject there.\n";
        }
        writeln!(text, "[subjects.{}]\n{key} = {}", toml_key(&subject.name), toml_string(value))?;
        if skew_documents::is_openapi(&catalog::small_text(&Tree::Working, &folder.join(&subject.file))) {
            text += "# Servers read requests and clients read responses, so both directions are checked.\n";
            text += "mode = \"FULL\"\n";
        }
        if let Some(owner) = owners.of(&folder.join(&subject.file)) {
            writeln!(text, "owner = {}", toml_string(&owner))?;
        }
    }
    Ok((text, subjects.len()))
}

/// Nothing for an empty list.
fn list(comment: &str, key: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| toml_string(&item)).collect();
    if items.is_empty() { String::new() } else { format!("# {comment}\n{key} = [{}]\n", items.join(", ")) }
}
