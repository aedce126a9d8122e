//! The shape of the teaching content in `web/assets/`, shared by the page and by the tests that check its claims.
//!
//! Invariants: no content lives here, so none adds to the page's code. It links no engine: a claim is only ever
//! compared with a report that an engine made.

mod case;
mod claims;
mod edit;
mod judge;
mod lesson;
mod practice;

pub use case::{Case, Group, checked_pair};
pub use claims::{Claims, Evidence, example_message, fact, message_pair, pair_named};
pub use edit::{Replacements, changed_lines, newest_text};
pub use judge::Attempt;
pub use lesson::{Lesson, Mistake, Step};
pub use practice::{Exercise, Solution};
