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

    /// What the mode checks, in one sentence.
    pub fn meaning(self) -> &'static str {
        match self {
            Mode::Backward => "BACKWARD checks that the new schema can read data written with the previous one.",
            Mode::BackwardTransitive => {
                "BACKWARD_TRANSITIVE checks that the new schema can read data written with every earlier one."
            }
            Mode::Forward => "FORWARD checks that the previous schema can read data written with the new one.",
            Mode::ForwardTransitive => {
                "FORWARD_TRANSITIVE checks that every earlier schema can read data written with the new one."
            }
            Mode::Full => "FULL checks that the new schema and the previous one can read each other's data.",
            Mode::FullTransitive => {
                "FULL_TRANSITIVE checks that the new schema and every earlier one can read each other's data."
            }
            Mode::None => "NONE accepts any schema that parses.",
            Mode::Disabled => "DISABLED accepts no new version.",
        }
    }

    /// What the mode does not check, as a sentence to follow [`Mode::meaning`].
    pub fn blind_spot(self) -> Option<&'static str> {
        match self {
            Mode::Backward | Mode::BackwardTransitive => Some("It doesn't check old consumers against new data."),
            Mode::Forward | Mode::ForwardTransitive => Some("It doesn't check new consumers against old data."),
            Mode::Full => Some("It doesn't check versions before the previous one."),
            Mode::FullTransitive => Some("It doesn't check that values keep their meaning."),
            Mode::None => Some("It doesn't check that anyone can read the data."),
            Mode::Disabled => None,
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
