//! What the host page asks for when it mounts a playground.

use serde::Deserialize;
use skew_model::{FormatId, InputFile};

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// The compact view, which never touches storage or history.
    pub embed: bool,
    /// It stands inside another playground, as in a lesson, and opens nothing itself.
    #[serde(skip)]
    pub nested: bool,
    /// A review, a schema, a link, or the part of a link that follows `#review=`.
    pub review: Option<String>,
    pub files: Vec<TextFile>,
    /// Overrides the input's mode.
    pub mode: Option<String>,
    /// Overrides the input's format.
    pub format: Option<String>,
    /// The names of [`Panel`]s.
    pub panels: Option<Vec<String>>,
    /// `light` or `dark`. The visitor's system decides when it is absent.
    pub theme: Option<String>,
    pub readonly: bool,
    /// The full page's address, with no query or fragment.
    pub page_url: String,
}

#[derive(Clone, Deserialize)]
pub struct TextFile {
    path: String,
    text: String,
}

/// A part of the playground that an embed or a lesson can show without the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    /// The chosen mode's name and definition.
    Mode,
    /// A button for each mode.
    Modes,
    History,
    Editor,
    Verdict,
    /// The answer's deploy order.
    Order,
    /// The change list, with example messages and fixes.
    Findings,
    /// The change list alone.
    Changes,
    Matrix,
    Services,
    Plan,
    /// The user's own messages.
    Try,
    /// Not a part, but leaves the registry and the modes out of the others.
    Plain,
}

impl Panel {
    pub const ALL: [Panel; 13] = {
        use Panel::*;
        [Mode, Modes, History, Editor, Verdict, Order, Findings, Changes, Matrix, Services, Plan, Try, Plain]
    };
    /// What an embed shows unless its author chooses.
    pub const EMBED: [Panel; 4] = [Panel::Mode, Panel::Editor, Panel::Verdict, Panel::Findings];

    pub fn name(self) -> &'static str {
        match self {
            Panel::Mode => "mode",
            Panel::Modes => "modes",
            Panel::History => "history",
            Panel::Editor => "editor",
            Panel::Verdict => "verdict",
            Panel::Order => "order",
            Panel::Findings => "findings",
            Panel::Changes => "changes",
            Panel::Matrix => "matrix",
            Panel::Services => "services",
            Panel::Plan => "plan",
            Panel::Try => "try",
            Panel::Plain => "plain",
        }
    }

    pub fn named(names: &[String]) -> Vec<Panel> {
        Panel::ALL.into_iter().filter(|panel| names.iter().any(|it| it == panel.name())).collect()
    }
}

impl Options {
    pub fn take_input(&mut self) -> Vec<InputFile> {
        let review = self.review.take().map(|text| {
            let is_payload =
                text.chars().all(|it| it.is_ascii_alphanumeric() || it.is_whitespace() || "-_=".contains(it));
            TextFile { path: String::new(), text: if is_payload { format!("#review={text}") } else { text } }
        });
        let files = review.into_iter().chain(self.files.drain(..));
        files.map(|file| InputFile { path: file.path, bytes: file.text.into_bytes() }).collect()
    }

    pub fn panels(&self) -> Vec<Panel> {
        // A misspelt name must not leave an embed empty.
        match self.panels.as_deref().map(Panel::named).filter(|it| !it.is_empty()) {
            Some(panels) => panels,
            None if self.embed => Panel::EMBED.into(),
            None => Panel::ALL.into_iter().filter(|&it| it != Panel::Plain).collect(),
        }
    }

    /// Tells which engine to ask first, so that no other is downloaded.
    pub fn format_hint(&self) -> Option<FormatId> {
        self.format.as_ref()?.parse().ok()
    }

    pub fn link(&self, payload: &str) -> String {
        format!("{}#review={payload}", self.page_url)
    }
}
