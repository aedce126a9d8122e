//! Who owns a file, by GitHub's or GitLab's CODEOWNERS.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{git::Repo, input::paths};

const PLACES: [&str; 4] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

#[derive(Default)]
pub struct Owners {
    top: PathBuf,
    rules: Vec<Rule>,
}

struct Rule {
    pattern: Gitignore,
    /// Unlike in `.gitignore`, `docs/*` does not reach into the folders below `docs`.
    is_shallow: bool,
    owners: String,
}

impl Owners {
    pub fn around(folder: &Path) -> Self {
        let top = Repo::around(folder).map_or_else(|_| paths::real(folder), |repo| repo.root().into());
        let text = PLACES.iter().find_map(|place| fs::read_to_string(top.join(place)).ok());
        Owners::parse(top, &text.unwrap_or_default())
    }

    fn parse(top: PathBuf, text: &str) -> Self {
        let (mut rules, mut section_owners) = (Vec::new(), String::new());
        for line in text.trim_start_matches('\u{FEFF}').lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let line = line.split(" #").next().unwrap_or(line).replace("\\ ", "?");
            let mut words = line.split_whitespace();
            let Some(pattern) = words.next() else { continue };
            let owners = words.filter(|word| word.contains('@')).collect::<Vec<_>>().join(" ");
            // GitLab's `[Section] @team` gives its owners to the patterns that name none.
            if pattern.trim_start_matches('^').starts_with('[') {
                section_owners = owners;
            } else if let Ok(built) = GitignoreBuilder::new(&top).add_line(None, pattern).and_then(|it| it.build()) {
                let owners = if owners.is_empty() { section_owners.clone() } else { owners };
                rules.push(Rule { pattern: built, is_shallow: pattern.ends_with("/*"), owners });
            }
        }
        Owners { top, rules }
    }

    /// The last rule that matches wins.
    pub fn of(&self, file: &Path) -> Option<String> {
        let file = file.strip_prefix(&self.top).ok()?;
        let rule = self.rules.iter().rfind(|rule| match rule.is_shallow {
            true => rule.pattern.matched(file, false).is_ignore(),
            false => rule.pattern.matched_path_or_any_parents(file, false).is_ignore(),
        })?;
        Some(rule.owners.clone()).filter(|owners| !owners.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_matching_rule_wins() {
        let text =
            "* @all\n*.proto @rpc # gRPC\n/a/ @a a@example.com\n/a/free/\nb/* @b\n[Data team] @data\n/my\\ data/\n";
        let owners = Owners::parse("/top".into(), text);
        let of = |file: &str| owners.of(&Path::new("/top").join(file)).unwrap_or_default();
        let files = ["x.avsc", "x/y.proto", "a/b/y.proto", "a/free/x.avsc", "b/x.avsc", "b/c/x.avsc", "my data/x.avsc"];
        assert_eq!(files.map(of), ["@all", "@rpc", "@a a@example.com", "", "@b", "@all", "@data"]);
    }
}
