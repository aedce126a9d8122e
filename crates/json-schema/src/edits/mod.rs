//! Edits to a schema's text: fixes, migrations and typical changes. All keep the user's layout and comments.

pub mod editor;
pub mod migration;
pub mod patch;
pub mod variations;

use skew_format_kit::names::next_version;

/// `name_v2` or `someNameV2`, or the first later such name that is free.
pub fn successor(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let is_camel_case = !name.contains('_') && name.chars().skip(1).any(char::is_uppercase);
    let styled = |next: &str| if is_camel_case { next.replace("_v", "V") } else { next.into() };
    styled(&next_version(name, |next| !is_taken(&styled(next))))
}
