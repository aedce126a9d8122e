//! The components that every panel is built from. None of them knows about reviews.

mod containers;
mod fields;
mod looks;
mod measure;
mod overlays;
mod pager;
mod splitter;
mod text;

pub use containers::{Disclosure, Snippet, Table, Veil};
pub use fields::{Checkbox, Select, TextArea, TextField};
pub use looks::{Chip, Look, Sign, WireChip, tone_class};
pub use measure::use_width;
pub use overlays::{Dialog, Menu, Term};
pub use pager::{Pager, ShowMore};
pub use splitter::{Axis, Splitter};
pub use text::{Prose, Sentence};

/// The value of an ARIA state such as `aria-pressed`, which is a word and not a boolean attribute.
pub fn aria(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}
