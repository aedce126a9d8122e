//! What `buf.yaml` says: where Protobuf imports start, and which folders to leave out.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use skew_model::text::code;
use yaml_rust2::{Yaml, YamlLoader};

use crate::input::paths;

#[derive(Default)]
pub struct Buf {
    pub roots: Vec<PathBuf>,
    pub excluded: Vec<PathBuf>,
}

/// Reads the `buf.yaml` and `buf.work.yaml` among `files`, in versions v1beta1, v1 and v2.
pub fn read(files: &[PathBuf]) -> Result<Buf> {
    let mut buf = Buf::default();
    for file in files.iter().filter(|file| file.ends_with("buf.yaml") || file.ends_with("buf.work.yaml")) {
        let load = || -> Result<_> {
            Ok(YamlLoader::load_from_str(fs::read_to_string(file)?.trim_start_matches('\u{FEFF}'))?)
        };
        let documents = load().with_context(|| format!("Cannot read {}", code(paths::shown(file))))?;
        let Some(config) = documents.first() else { continue };
        let folder = paths::parent(file);
        let modules = config["modules"].as_vec().into_iter().flatten();
        let named = modules.clone().filter_map(|module| module["path"].as_str()).map(|path| folder.join(path));
        let mut roots: Vec<_> = named.collect();
        roots.extend([&config["directories"], &config["build"]["roots"]].iter().flat_map(|it| listed(folder, it)));
        buf.roots.extend(if roots.is_empty() { vec![folder.to_owned()] } else { roots });
        let ignored = [config].into_iter().chain(modules.clone()).map(|scope| &scope["breaking"]["ignore"]);
        let excluded = modules.map(|module| &module["excludes"]).chain([&config["build"]["excludes"]]);
        buf.excluded.extend(excluded.chain(ignored).flat_map(|list| listed(folder, list)));
    }
    for list in [&mut buf.roots, &mut buf.excluded] {
        *list = list.iter().map(|path| paths::real(path)).filter(|path| path.exists()).collect();
        list.sort();
        list.dedup();
    }
    Ok(buf)
}

fn listed(folder: &Path, list: &Yaml) -> Vec<PathBuf> {
    list.as_vec().into_iter().flatten().filter_map(Yaml::as_str).map(|path| folder.join(path)).collect()
}
