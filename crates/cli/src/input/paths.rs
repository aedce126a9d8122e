//! Paths: one spelling to compare by, and one to show.

use std::{
    env,
    path::{self, Component, Path, PathBuf},
    sync::LazyLock,
};

/// Absolute, with links resolved as far as the path exists. A file that only an old commit has need not.
pub fn real(path: &Path) -> PathBuf {
    let absolute = path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let existing = absolute.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)));
    let Some((start, mut resolved)) = existing else { return absolute };
    for component in absolute.components().skip(start.components().count()) {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
    }
    resolved
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// From the working folder, if the path lies below it.
pub fn shown(path: &Path) -> String {
    static HERE: LazyLock<PathBuf> = LazyLock::new(|| env::current_dir().map(|here| real(&here)).unwrap_or_default());
    slashed(real(path).strip_prefix(&*HERE).unwrap_or(path))
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
