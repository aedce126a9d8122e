//! A project's subject on top of what a live registry holds for it.

use anyhow::Result;
use skew_model::{Mode, Problem, Version};

use super::{Recipe, Subject, Tree, open};
use crate::{
    notice::{self, Level, Notice},
    registry::Registry,
};

/// What a registry may call a project's subject, the likeliest first.
pub fn registry_names(name: &str) -> [String; 2] {
    [name.into(), format!("{name}-value")]
}

/// Puts the registry's versions in the place of all but the newest local one.
pub fn with_registered_versions(
    mut local: Subject,
    name: &str,
    registry: &Registry,
    recipe: &Recipe,
) -> Result<Subject> {
    for name in registry_names(name) {
        if registry.has(&name)? {
            let files = open::Files::from(registry.subject(&name, false)?);
            let mut subject = open::subjects(&Tree::Working, &files, Some(&name))?.remove(0);
            (subject.first_new, subject.understood) = (subject.origins.len(), None);
            let (version, origin) = local.remove(local.origins.len() - 1);
            subject.push(Version { name: Some("proposed".into()), registered: false, ..version }, origin);
            subject.notices = local.notices;
            recipe.settings.iter().for_each(|settings| settings.apply(&mut subject.review));
            return Ok(subject);
        }
    }
    let message = "The registry has no subject of this name, with or without `-value`, so only the files are compared.";
    local.notices.push(Notice::new(Level::Warning, notice::NOT_REGISTERED, message));
    local.stated_modes.1 = local.review.mode;
    Ok(local)
}

/// The registry has the last word. Where the mode in force rejects what `skew.toml`'s accepts, that mode is used.
pub fn heed_mode_in_force(subject: &mut Subject) {
    let (in_force, approved) = (subject.stated_modes.1, subject.review.mode);
    if in_force == approved || subject.first_new == subject.origins.len() {
        return;
    }
    let accepted = subject.overview().accepted;
    use_mode(subject, in_force);
    let message = if accepted == Some(true) && subject.overview().accepted != Some(true) {
        format!("The registry's mode is {in_force}, so Skew uses that. It is stricter than {approved} in skew.toml.")
    } else {
        use_mode(subject, approved);
        format!("The registry's mode is {in_force}, but Skew uses {approved} from skew.toml.")
    };
    subject.warnings.push(Problem::warning(message));
}

fn use_mode(subject: &mut Subject, mode: Mode) {
    subject.review.mode = mode;
    subject.load();
}
