//! Skew's plain data, and the [`Format`] trait that joins a schema language to the engine.
//!
//! Invariants: nothing here parses a schema, judges a pair or does I/O. A type that is serialised is part of the
//! review file or the JSON output, so its fields may be added to but never renamed or removed.
//!
//! Sentences mark names and values with backticks; see [`text`].

mod advice;
mod audit;
mod change;
mod finding;
mod fix;
mod format;
pub mod limits;
mod mode;
mod opened;
mod pair;
mod plan;
mod problem;
pub mod protocol;
mod report;
mod review;
mod rule;
pub mod sort;
mod source;
pub mod text;
mod witness;

pub use advice::{Advice, Answers, Loophole, ModeName};
pub use audit::{AuditFlag, AuditFlagKind, AuditModes, SubjectAudit};
pub use change::{Change, ChangeClass, Field};
pub use finding::{Finding, Wire};
pub use fix::{ExpandContract, Fix, FixEdit, Migration, Remedy, RemedyEdit, Role, Variation};
pub use format::{Admission, Conversion, Format, Parsed};
pub use mode::Mode;
pub use opened::{Block, EngineId, InputFile, Opened};
pub use pair::{Pair, Reading, Side};
pub use plan::{Action, Break, Move, Outcome, Plan, Rollback, Step};
pub use problem::{Problem, Severity};
pub use report::{Concern, Headline, Order, PairReport, Report, Tone, Transition, Verdict, VersionReport};
pub use review::{Decodes, Encoding, FormatId, Policy, Registry, Review, Service, ServiceRole, Settings, Version};
pub use rule::{Example, Rule};
pub use source::{Location, Source, Span};
pub use witness::{ByteRange, Framing, Mark, MarkKind, Message, Misfit, Payload, Trial, TrialRead, Witness};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
