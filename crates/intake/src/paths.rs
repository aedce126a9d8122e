//! What file names say: their format, and whether they can be schemas at all.

pub use skew_documents::paths::base_name;
use skew_model::FormatId;

use crate::scan::among;

pub fn without_extension(path: &str) -> &str {
    let is_extension = |end: &str| end.starts_with(|it: char| it.is_ascii_alphabetic()) && !end.contains('/');
    path.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(path, |(stem, _)| stem)
}

pub fn extension(path: &str) -> String {
    path[without_extension(path).len()..].trim_start_matches('.').to_ascii_lowercase()
}

pub fn is_yaml(path: &str) -> bool {
    among(&extension(path), "yaml yml")
}

pub fn format_by_extension(path: &str) -> Option<FormatId> {
    match extension(path).as_str() {
        "avsc" | "avdl" | "avpr" | "avro" => Some(FormatId::Avro),
        "proto" | "binpb" | "protoset" => Some(FormatId::Protobuf),
        _ => None,
    }
}

/// The length of the leading folders that two paths share.
pub fn shared_folders(a: &str, b: &str) -> usize {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    a.as_bytes()[..same].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)
}

/// What lies beside schemas in a folder and cannot be one.
pub fn is_clutter(path: &str) -> bool {
    const EXTENSIONS: &str = "java kt scala py go rs js ts cs class jar xml toml gradle properties lock sh html \
        png jpg svg pdf db ini bazel";
    let name = base_name(path);
    let is_hidden = name.starts_with('.') && !name.ends_with(".json") && format_by_extension(name).is_none();
    let is_about =
        among(name.split('.').next().unwrap_or_default(), "README LICENSE NOTICE CHANGELOG CODEOWNERS Makefile BUILD");
    is_hidden
        || is_about
        || among(name, "buf.yaml buf.gen.yaml buf.work.yaml")
        || name.starts_with("._")
        || path.split('/').any(|it| it == ".git")
        || among(&extension(name), EXTENSIONS)
}
