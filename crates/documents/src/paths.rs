//! The paths in `$ref`s. Each starts at the file that holds it, and a version's files go by paths from its main text.

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn is_absolute(path: &str) -> bool {
    path.contains(':') || path.starts_with('/')
}

/// The path from the main text to a file that the file `holder` names. An address stays as it is.
pub fn resolved(holder: &str, written: &str) -> String {
    if is_absolute(written) {
        return written.into();
    }
    let mut parts: Vec<&str> = holder.split('/').filter(|it| *it != ".").collect();
    parts.pop();
    for part in written.split('/').filter(|it| *it != ".") {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// How the file `holder` would name `path`: the reverse of [`resolved`].
pub fn relative(holder: &str, path: &str) -> String {
    let (folders, parts) = (Vec::from_iter(holder.split('/')), Vec::from_iter(path.split('/')));
    let folders = &folders[..folders.len() - 1];
    let shared = folders.iter().zip(&parts).take_while(|(one, other)| one == other).count();
    let up = if shared == 0 && is_absolute(path) { 0 } else { folders.len() - shared };
    "../".repeat(up) + &parts[shared..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_resolved_and_spelled_back() {
        for (holder, written, path) in [
            ("", "a/x.yaml", "a/x.yaml"),
            ("a/x.yaml", "y.yaml", "a/y.yaml"),
            ("a/b/x.yaml", "../c/y.yaml", "a/c/y.yaml"),
            ("../a/x.yaml", "../../y.yaml", "../../y.yaml"),
            ("a/x.yaml", "https://example.com/y", "https://example.com/y"),
        ] {
            assert_eq!((resolved(holder, written), relative(holder, path)), (path.into(), written.into()));
        }
        assert_eq!(resolved("./a/x.yaml", "./y.yaml"), "a/y.yaml");
    }
}
