//! The shape of the teaching content in `web/assets/`, shared by the page and by the tests that check its claims.
//!
//! Invariants: no content lives here, so none adds to the page's code. It links no engine: a claim is only ever
//! compared with a report that an engine made.

mod case;
mod claims;
mod edit;
mod lesson;

pub use case::{Case, Group};
pub use claims::{Claims, fact, pair_named};
pub use edit::{Replacements, changed_lines, newest_text};
pub use lesson::{Lesson, Step};
