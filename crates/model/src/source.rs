//! A version's texts, and places in them.

use std::{cell::OnceCell, collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

/// Bytes of one of a [`Source`]'s texts. File 0 is the main text; the others follow in the order of their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, bytes: Range<usize>) -> Self {
        Span { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place as people name it. Lines and columns start at 1, columns count characters, and the end is exclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// Absent for the version's main text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// A version's main text with its references or imports.
#[derive(Debug)]
pub struct Source {
    files: Vec<File>,
}

#[derive(Debug)]
struct File {
    name: Option<String>,
    text: String,
    checkpoints: OnceCell<Vec<Position>>,
}

/// A position is kept for every so many bytes, so that a lookup stays quick in a schema written on one long line.
const CHECKPOINT_BYTES: usize = 512;

#[derive(Clone, Copy, Debug)]
struct Position {
    line: u32,
    column: u32,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Position {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32;
        match bytes.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => Position {
                line: self.line + bytes.iter().filter(|&&byte| byte == b'\n').count() as u32,
                column: 1 + characters(&bytes[last + 1..]),
            },
            None => Position { line: self.line, column: self.column + characters(bytes) },
        }
    }
}

impl File {
    fn position(&self, offset: usize) -> Position {
        let bytes = self.text.as_bytes();
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut positions = vec![Position { line: 1, column: 1 }];
            for chunk in bytes.chunks(CHECKPOINT_BYTES) {
                positions.push(positions[positions.len() - 1].after(chunk));
            }
            positions
        });
        let offset = offset.min(bytes.len());
        let nearest = offset / CHECKPOINT_BYTES;
        checkpoints[nearest].after(&bytes[nearest * CHECKPOINT_BYTES..offset])
    }
}

impl Source {
    pub fn new(text: &str, files: &BTreeMap<String, String>) -> Self {
        let named = files.iter().map(|(name, text)| (Some(name.clone()), text.as_str()));
        let all = [(None, text)].into_iter().chain(named);
        Source {
            files: all.map(|(name, text)| File { name, text: text.into(), checkpoints: OnceCell::new() }).collect(),
        }
    }

    /// A source with no other files.
    pub fn alone(text: &str) -> Self {
        Source::new(text, &BTreeMap::new())
    }

    pub fn main(&self) -> &str {
        self.text(0)
    }

    pub fn text(&self, file: u32) -> &str {
        &self.files[file as usize].text
    }

    pub fn file_name(&self, file: u32) -> Option<&str> {
        self.files[file as usize].name.as_deref()
    }

    /// The references or imports, each as its number, name and text.
    pub fn others(&self) -> impl Iterator<Item = (u32, &str, &str)> {
        (0..).zip(&self.files).filter_map(|(index, file)| Some((index, file.name.as_deref()?, file.text.as_str())))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text(span.file)[span.range()]
    }

    pub fn locate(&self, span: Span) -> Location {
        let file = &self.files[span.file as usize];
        let (start, end) = (file.position(span.start as usize), file.position(span.end as usize));
        Location {
            file: file.name.clone(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let text = format!("a\r\n{}x\ny", "é".repeat(700));
        let x = text.find('x').unwrap();
        let at = Source::alone(&text).locate(Span::new(0, x..text.len()));
        assert_eq!((at.line, at.column, at.end_line, at.end_column), (2, 701, 3, 2));
    }
}
