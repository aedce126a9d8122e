//! Values, numbers, patterns and graphs: what the rest is built from. Nothing here knows of schemas.

pub mod automata;
pub mod decimal;
pub mod graph;
pub mod pattern;
pub mod route;
pub mod types;
pub mod values;

/// A property's name.
pub type Name = std::rc::Rc<str>;
pub type Names = indexmap::IndexSet<Name, rustc_hash::FxBuildHasher>;
pub type ByName<T> = indexmap::IndexMap<Name, T, rustc_hash::FxBuildHasher>;

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
