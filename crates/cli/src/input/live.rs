//! A project's subject on top of what a live registry holds for it.

use anyhow::Result;
use skew_model::{Problem, Version, text::code};

use super::{Recipe, Subject, Tree, open};
use crate::registry::Registry;

/// Puts the registry's versions in the place of all but the newest local one. The registry's subject has the same
/// name, or that name with `-value`.
pub fn with_registered_versions(
    mut local: Subject,
    name: &str,
    registry: &Registry,
    recipe: &Recipe,
) -> Result<Subject> {
    let with_suffix = format!("{name}-value");
    let name = if registry.has(name)? {
        name
    } else if registry.has(&with_suffix)? {
        &with_suffix
    } else {
        let names = format!("{} nor {}", code(name), code(with_suffix));
        local
            .warnings
            .push(Problem::warning(format!("The registry has neither {names}, so only the files are compared.")));
        local.stated_modes.1 = local.review.mode;
        return Ok(local);
    };
    let files = open::Files::from(registry.subject(name, false)?);
    let mut subject = open::subjects(&Tree::Working, &files, Some(name))?.remove(0);
    (subject.first_new, subject.understood) = (subject.origins.len(), None);
    let (version, origin) = local.remove(local.origins.len() - 1);
    subject.push(Version { name: Some("proposed".into()), registered: false, ..version }, origin);
    recipe.settings.iter().for_each(|settings| settings.apply(&mut subject.review));
    Ok(subject)
}
