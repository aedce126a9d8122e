use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A registry's compatibility mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum Mode {
    #[default]
    Backward,
    BackwardTransitive,
    Forward,
    ForwardTransitive,
    Full,
    FullTransitive,
    None,
    /// Glue's DISABLED and Pulsar's ALWAYS_INCOMPATIBLE: no new version is accepted.
    Disabled,
}

impl Mode {
    /// The modes that every registry has.
    pub const SEVEN: [Mode; 7] = [
        Mode::Backward,
        Mode::BackwardTransitive,
        Mode::Forward,
        Mode::ForwardTransitive,
        Mode::Full,
        Mode::FullTransitive,
        Mode::None,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Mode::Backward => "BACKWARD",
            Mode::BackwardTransitive => "BACKWARD_TRANSITIVE",
            Mode::Forward => "FORWARD",
            Mode::ForwardTransitive => "FORWARD_TRANSITIVE",
            Mode::Full => "FULL",
            Mode::FullTransitive => "FULL_TRANSITIVE",
            Mode::None => "NONE",
            Mode::Disabled => "DISABLED",
        }
    }

    /// What the mode asks, in one sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Mode::Backward => "The new version must read data written with the last one.",
            Mode::BackwardTransitive => "The new version must read data written with every earlier one.",
            Mode::Forward => "The last version must read data written with the new one.",
            Mode::ForwardTransitive => "Every earlier version must read data written with the new one.",
            Mode::Full => "The new version and the last one must read each other's data.",
            Mode::FullTransitive => "The new version and every earlier one must read each other's data.",
            Mode::None => "Any schema that parses is accepted.",
            Mode::Disabled => "No new version is accepted.",
        }
    }

    /// Whether the new version must read old data.
    pub fn checks_backward(self) -> bool {
        matches!(self, Mode::Backward | Mode::BackwardTransitive | Mode::Full | Mode::FullTransitive)
    }

    /// Whether old versions must read new data.
    pub fn checks_forward(self) -> bool {
        matches!(self, Mode::Forward | Mode::ForwardTransitive | Mode::Full | Mode::FullTransitive)
    }

    pub fn is_transitive(self) -> bool {
        matches!(self, Mode::BackwardTransitive | Mode::ForwardTransitive | Mode::FullTransitive)
    }

    /// Whether this mode refuses all that `other` refuses.
    pub fn covers(self, other: Mode) -> bool {
        let asks = |mode: Mode| [mode.checks_backward(), mode.checks_forward(), mode.is_transitive()];
        self == Mode::Disabled
            || other != Mode::Disabled && asks(self).into_iter().zip(asks(other)).all(|(ours, theirs)| ours || !theirs)
    }
}

impl FromStr for Mode {
    type Err = String;

    /// Takes any letter case, and the names that Glue and Pulsar use.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_uppercase().replace(['-', ' '], "_").replace("_ALL", "_TRANSITIVE");
        match name.as_str() {
            "ALWAYS_COMPATIBLE" => Ok(Mode::None),
            "DISABLED" | "ALWAYS_INCOMPATIBLE" => Ok(Mode::Disabled),
            _ => Mode::SEVEN.into_iter().find(|mode| mode.name() == name).ok_or_else(|| {
                format!("`{text}` is not a mode; use one of {}", Mode::SEVEN.map(Mode::name).join(", "))
            }),
        }
    }
}

impl TryFrom<String> for Mode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Mode> for &'static str {
    fn from(mode: Mode) -> Self {
        mode.name()
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_registries_names_are_understood() {
        assert_eq!("backward_all".parse(), Ok(Mode::BackwardTransitive));
        assert_eq!("Full-Transitive".parse(), Ok(Mode::FullTransitive));
        assert_eq!("ALWAYS_COMPATIBLE".parse(), Ok(Mode::None));
        assert_eq!("always_incompatible".parse(), Ok(Mode::Disabled));
        assert!("sideways".parse::<Mode>().unwrap_err().contains("BACKWARD"));
    }

    #[test]
    fn strength_is_a_partial_order() {
        assert!(Mode::FullTransitive.covers(Mode::Forward) && Mode::Backward.covers(Mode::None));
        assert!(!Mode::Full.covers(Mode::BackwardTransitive) && !Mode::BackwardTransitive.covers(Mode::Full));
        assert!(Mode::Disabled.covers(Mode::FullTransitive) && !Mode::FullTransitive.covers(Mode::Disabled));
    }
}
