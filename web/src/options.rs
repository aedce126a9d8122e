//! What the host page asks for when it mounts a playground.

use serde::Deserialize;
use skew_model::InputFile;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// The compact view, which never touches storage or history.
    pub embed: bool,
    /// A review, a schema, a link, or the part of a link that follows `#review=`.
    pub review: Option<String>,
    pub files: Vec<TextFile>,
    /// Overrides the input's mode.
    pub mode: Option<String>,
    /// Overrides the input's format.
    pub format: Option<String>,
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

/// The panels that an embed can have.
pub const PANELS: [&str; 9] =
    ["modes", "editor", "verdict", "findings", "order", "changes", "matrix", "services", "plan"];
/// Those that it has unless its author chooses.
pub const EMBED_PANELS: [&str; 4] = ["modes", "editor", "verdict", "findings"];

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

    pub fn shows(&self, panel: &str) -> bool {
        match &self.panels {
            Some(panels) => panels.iter().any(|it| it == panel),
            None => !self.embed || EMBED_PANELS.contains(&panel),
        }
    }

    pub fn link(&self, payload: &str) -> String {
        format!("{}#review={payload}", self.page_url)
    }
}
