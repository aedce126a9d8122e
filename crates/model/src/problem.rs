use serde::{Deserialize, Serialize};

use crate::{Location, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Something wrong with the input itself, as opposed to a finding about a pair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// `None` for a problem with the review as a whole.
    pub version: Option<usize>,
    pub severity: Severity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_column: Option<u32>,
    pub message: String,
    /// The name of a reference or import to ask the user for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_file: Option<String>,
}

impl Problem {
    pub fn error(message: impl Into<String>) -> Self {
        Problem {
            version: None,
            severity: Severity::Error,
            file: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
            message: message.into(),
            missing_file: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Problem { severity: Severity::Warning, ..Problem::error(message) }
    }

    pub fn at(self, source: &Source, span: Span) -> Self {
        let Location { file, line, column, end_line, end_column } = source.locate(span);
        let (end_line, end_column) = (Some(end_line), Some(end_column));
        Problem { file, line: Some(line), column: Some(column), end_line, end_column, ..self }
    }

    pub fn in_version(self, version: usize) -> Self {
        Problem { version: Some(version), ..self }
    }

    pub fn asking_for(self, file: impl Into<String>) -> Self {
        Problem { missing_file: Some(file.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn location(&self) -> Option<Location> {
        let (line, column) = (self.line?, self.column.unwrap_or(1));
        let (end_line, end_column) = (self.end_line.unwrap_or(line), self.end_column.unwrap_or(column));
        Some(Location { file: self.file.clone(), line, column, end_line, end_column })
    }
}
