//! The schema files of a project, and which of them supplies a missing type or import.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use ignore::WalkBuilder;
use skew_model::limits;

use super::{Tree, declared, paths};

const EXTENSIONS: [&str; 7] = ["avsc", "avdl", "avpr", "proto", "json", "yaml", "yml"];
/// Folders that hold copies and other people's schemas.
pub const NOT_OURS: [&str; 6] = ["target", "build", "dist", "vendor", "third_party", "venv"];

/// Nothing is read until it is needed.
pub struct Catalog {
    folder: PathBuf,
    tree: Tree,
    files: OnceCell<Vec<PathBuf>>,
    /// The files that declare each name, and whether they do so at their top level.
    declarers: OnceCell<HashMap<String, Vec<(bool, PathBuf)>>>,
    /// The same folder in earlier commits, by their ids.
    earlier: RefCell<HashMap<String, Rc<Catalog>>>,
}

impl Catalog {
    pub fn new(folder: &Path) -> Self {
        Catalog::of(paths::real(folder), Tree::Working)
    }

    fn of(folder: PathBuf, tree: Tree) -> Self {
        Catalog { folder, tree, files: OnceCell::new(), declarers: OnceCell::new(), earlier: RefCell::default() }
    }

    /// `None` for the working files.
    pub fn in_commit(&self, tree: &Tree) -> Option<Rc<Catalog>> {
        let new = || Rc::new(Catalog::of(self.folder.clone(), tree.clone()));
        Some(Rc::clone(self.earlier.borrow_mut().entry(tree.revision()?.into()).or_insert_with(new)))
    }

    /// Each file with a schema's extension that is neither hidden nor in `.gitignore`, in natural order.
    pub fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| {
            let mut files = match self.tree {
                Tree::Working => self.unignored(),
                Tree::Commit(..) => self.tree.files(&self.folder, usize::MAX).unwrap_or_default(),
            };
            files.retain(|it| has_schema_extension(it));
            files.sort_by(|a, b| skew_intake::natural_order(&paths::slashed(a), &paths::slashed(b)));
            files
        })
    }

    fn unignored(&self) -> Vec<PathBuf> {
        let mut walk = WalkBuilder::new(&self.folder);
        walk.require_git(false).git_global(false).ignore(false).filter_entry(|it| it.file_name() != "node_modules");
        let found = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        found.map(|entry| entry.into_path()).collect()
    }

    /// `path` from the project's folder.
    pub fn relative(&self, path: &Path) -> String {
        paths::slashed(path.strip_prefix(&self.folder).unwrap_or(path))
    }

    fn declarers(&self, name: &str) -> &[(bool, PathBuf)] {
        let all = self.declarers.get_or_init(|| {
            let mut all: HashMap<_, Vec<_>> = HashMap::new();
            for file in self.files().iter().filter(|file| matches!(extension(file), "avsc" | "json")) {
                let names = declared::names(&small_text(&self.tree, file));
                let named =
                    names.top.into_iter().map(|it| (true, it)).chain(names.nested.into_iter().map(|it| (false, it)));
                named.for_each(|(is_top, name)| all.entry(name).or_default().push((is_top, file.clone())));
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a file has this type or `$id`.
    pub fn is_declared(&self, name: &str) -> bool {
        !self.declarers(name).is_empty()
    }

    /// The file nearest to `asker` that declares the type or `$id`, or whose path ends in the import. If that is one
    /// of several numbered versions, all of them, the newest first. None if different files are equally near.
    pub fn suppliers(&self, wanted: &str, asker: &Path) -> Vec<&Path> {
        let name = wanted.strip_suffix(".avsc");
        // An Avro name with no namespace is looked for in the one around it, and then outside any.
        let spellings = [name.or(Some(wanted)), name.and_then(|name| name.rsplit('.').next())].into_iter().flatten();
        let declared = spellings.map(|name| self.declarers(name)).find(|it| !it.is_empty()).into_iter().flatten();
        let mut found: Vec<(bool, &Path)> = declared.map(|(is_top, file)| (*is_top, file.as_path())).collect();
        if found.is_empty() {
            found.extend(self.files().iter().filter(|file| file.ends_with(wanted)).map(|file| (true, file.as_path())));
        }
        found.retain(|(_, file)| *file != asker);
        let rank = |&(is_top, file): &(bool, &Path)| {
            let is_ours = !self.relative(file).split('/').any(|folder| NOT_OURS.contains(&folder));
            (is_top, is_ours, file.iter().zip(asker).take_while(|(a, b)| a == b).count())
        };
        let best = found.iter().map(rank).max();
        let mut nearest: Vec<&Path> = found.iter().filter(|it| Some(rank(it)) == best).map(|it| it.1).collect();
        let family = |file: &Path| paths::slashed(file).replace(|it: char| it.is_ascii_digit(), "");
        let is_same =
            |a: &Path, b: &Path| family(a) == family(b) || small_text(&self.tree, a) == small_text(&self.tree, b);
        if !nearest.windows(2).all(|pair| is_same(pair[0], pair[1])) {
            return Vec::new();
        }
        nearest.reverse();
        nearest
    }
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

pub fn has_schema_extension(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path))
}

/// Whether a `$ref` can name it, or stand in it.
pub fn is_json_or_yaml(path: &Path) -> bool {
    matches!(extension(path), "json" | "yaml" | "yml")
}

/// As `order.schema.json` is.
pub fn is_named_as_schema(path: &Path) -> bool {
    paths::stem(path).ends_with(".schema")
}

/// Empty for a file that is unreadable, or too large to be a schema.
pub fn small_text(tree: &Tree, path: &Path) -> String {
    let is_large = path.metadata().is_ok_and(|about| about.len() > limits::VERSION_BYTES as u64);
    let bytes = if is_large { None } else { tree.read(path).ok().flatten() };
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

/// JSON and YAML have many other uses, so such a file must say that it is a schema, by its name or its keys.
pub fn is_schema(tree: &Tree, path: &Path) -> bool {
    match extension(path) {
        _ if is_named_as_schema(path) => true,
        "json" => {
            let text = small_text(tree, path);
            let json = declared::json(&text);
            skew_documents::syntax(&text).is_some()
                || json["$schema"].as_str().is_some_and(|draft| draft.contains("json-schema.org"))
                || json["type"] == "record" && json["fields"].is_array()
                || json["type"] == "object" && json["properties"].is_object()
        }
        "yaml" | "yml" => skew_documents::syntax(&small_text(tree, path)).is_some(),
        _ => has_schema_extension(path),
    }
}
