//! YAML as a spelling of JSON. All but [`is_yaml`] needs the feature `yaml`, which brings in the parser.

#[cfg(feature = "yaml")]
mod read;
#[cfg(feature = "yaml")]
mod rendition;
#[cfg(feature = "yaml")]
mod rewrite;
#[cfg(feature = "yaml")]
mod write;

#[cfg(feature = "yaml")]
pub use {read::parse, rendition::Rendition};

/// Whether the text opens as a YAML document, block mapping or block sequence. No JSON text does.
pub fn is_yaml(text: &str) -> bool {
    if text.trim_start().starts_with(['{', '[', '/']) {
        return false;
    }
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let Some(line) = lines.next() else { return false };
    let has_key = line.contains(": ") || line.ends_with(':');
    // JSON that has lost its first brace still has its commas and brackets.
    let is_json = line.starts_with(['{', '[', '/']) || (line.starts_with('"') && line.ends_with([',', '{', '[']));
    let is_string = || line.starts_with('"') && serde_json::from_str::<String>(line).is_ok();
    ["---", "%YAML", "- "].iter().any(|start| line.starts_with(start)) || (has_key && !is_json && !is_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn yaml_is_told_from_json_and_from_broken_json() {
        let yaml = ["# note\n\ntype: object", "---\n{}", "\"$schema\": x", "properties:\r\n  a: {}", "- a"];
        let other =
            ["{\"a\": 1}", "# note\n{\"a\": 1}", "// a: b\n{}", "\"type\": \"object\",", "\"a: b\"", "true", "-1", ""];
        assert!(yaml.into_iter().all(super::is_yaml) && !other.into_iter().any(super::is_yaml));
    }
}
