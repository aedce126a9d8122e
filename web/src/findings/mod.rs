//! Why a reader and a writer don't fit: the findings, each with its example message and its fixes.

mod bytes;
mod card;
mod example;
mod fixes;
mod pair;

pub use card::{Evidence, FindingCard, Place};
pub use example::ExampleMessage;
pub use pair::{PairFindings, PickedPair};
