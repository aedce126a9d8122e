//! Which mode a subject should have.

use serde::{Deserialize, Serialize};

use crate::{Mode, Review};

/// Three plain questions, for a review that lists no services.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answers {
    #[serde(default)]
    pub old_consumers: bool,
    #[serde(default)]
    pub old_producers: bool,
    #[serde(default)]
    pub replay: bool,
}

impl Answers {
    pub const OLD_CONSUMERS: &str = "Do some consumers stay on old versions, such as another team's or an old app?";
    pub const OLD_PRODUCERS: &str = "Do some producers stay on old versions?";
    pub const REPLAY: &str = "Does anyone replay old data, or fall days behind?";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// The weakest mode that suits how the services are deployed.
    pub mode: Mode,
    pub reasons: Vec<String>,
    /// One for each mode that falls short.
    pub loopholes: Vec<Loophole>,
    pub names: Vec<ModeName>,
    /// Names the listed consumers that the newest version breaks although `mode` accepts it, and warns if `mode` would
    /// reject a version of the rollout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
}

/// A change that a weaker mode lets through, and whom it breaks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loophole {
    pub mode: Mode,
    pub message: String,
    pub breaks: Vec<String>,
    /// The main texts of the versions that would follow the newest. Empty if no such change was found.
    pub texts: Vec<String>,
    /// A review of its own that shows the break.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<Box<Review>>,
}

/// An example's only floats are shares that the engine has checked, so none is NaN.
impl Eq for Loophole {}

/// A mode as one registry spells it, with the request that sets it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModeName {
    pub registry: String,
    pub name: String,
    /// A shell command.
    pub request: String,
}
