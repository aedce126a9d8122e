//! The only way out to the terminal. Text is cleaned of control characters before any styling is added.

use std::{
    borrow::Cow,
    fmt::Write as _,
    fs,
    io::{self, ErrorKind, Write},
    path::Path,
};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;
use skew_model::{Tone, Wire, text::code};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn tone_style(tone: Tone) -> Style {
    match tone {
        Tone::Good => GOOD,
        Tone::Warning => WARNING,
        Tone::Bad => BAD,
    }
}

pub fn wire_style(wire: Wire) -> Style {
    match wire.can_read() {
        Some(true) if wire == Wire::Safe => GOOD,
        Some(false) => BAD,
        _ => WARNING,
    }
}

/// Control characters, and those that reorder the text around them.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// One line of printable text, with as many characters as `text` has, so that columns still hold.
pub fn clean(text: &str) -> Cow<'_, str> {
    let printable = |character| match character {
        '\t' | '\n' | '\r' => ' ',
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    if text.contains(is_unprintable) { text.chars().map(printable).collect::<String>().into() } else { text.into() }
}

/// Styled text, gathered and then printed at once.
#[derive(Default)]
pub struct Screen {
    text: String,
    /// Whether the current line has more than spaces.
    is_line_begun: bool,
}

impl Screen {
    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = clean(text.as_ref());
        // GitHub Actions takes a line that starts with `::` for a command, even after spaces.
        let guard = if !self.is_line_begun && text.trim_start().starts_with(':') { "\u{2060}" } else { "" };
        self.is_line_begun |= !text.trim().is_empty();
        let _ = write!(self.text, "{style}{guard}{text}{style:#}");
        self
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self.is_line_begun = false;
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.put(style, text).end()
    }

    /// One empty line, unless one is there already.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self
    }

    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.gap().line(BOLD, text)
    }

    /// Each line of `text`, after `indent`.
    pub fn block(&mut self, indent: &str, style: Style, text: &str) -> &mut Self {
        for line in text.lines() {
            self.put(PLAIN, indent).line(style, line);
        }
        self
    }

    /// Text that a library has styled, from parts that were cleaned first.
    pub fn rendered(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self.end()
    }

    /// Columns as wide as their widest cell.
    pub fn table(&mut self, indent: &str, rows: &[Vec<(Style, String)>]) -> &mut Self {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.1.chars().count())).max();
        let widths: Vec<usize> = (0..columns).filter_map(width).collect();
        for row in rows {
            self.put(PLAIN, indent);
            let filled = row.iter().rposition(|(_, text)| !text.is_empty()).map_or(0, |last| last + 1);
            for ((style, text), width) in row[..filled].iter().zip(&widths) {
                self.put(*style, text).put(PLAIN, " ".repeat(width + 2 - text.chars().count()));
            }
            self.end();
        }
        self
    }

    /// Unstyled lines, such as Markdown or XML.
    pub fn document(text: &str) -> Self {
        Screen { text: text.lines().map(|line| clean(line) + "\n").collect(), ..Screen::default() }
    }

    pub fn json(value: &impl Serialize) -> Result<Self> {
        let mut json = serde_json::to_string(value)?;
        // JSON leaves DEL and the controls past ASCII as they are. They occur only in strings, which may escape them.
        if (!json.is_ascii() || json.contains('\x7f')) && json.contains(is_unprintable) {
            json = json.chars().fold(String::new(), |mut escaped, character| {
                if is_unprintable(character) {
                    let _ = write!(escaped, "\\u{:04x}", u32::from(character));
                } else {
                    escaped.push(character);
                }
                escaped
            });
        }
        Ok(Screen { text: json + "\n", ..Screen::default() })
    }

    pub fn print(&self) -> Result<()> {
        // Looking for styles to strip takes a while in a large report.
        if self.text.contains('\x1b') {
            write_out(anstream::stdout().lock(), &self.text)
        } else {
            write_out(io::stdout().lock(), &self.text)
        }
    }

    /// Prints to standard error, where a failure could not be reported.
    pub fn print_aside(&self) {
        let _ = anstream::stderr().lock().write_all(self.text.as_bytes());
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let plain = anstream::adapter::strip_str(&self.text).to_string();
        fs::write(path, plain).with_context(|| format!("Cannot write {}", code(path.display())))
    }
}

pub fn print_document(text: &str) -> Result<()> {
    Screen::document(text).print()
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    Screen::json(value)?.print()
}

/// A reader that has seen enough, such as `head`, is no error, and the exit code still gives the verdict.
fn write_out(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("Cannot write the output"),
    }
}
