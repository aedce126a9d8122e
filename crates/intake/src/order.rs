//! The order of versions, by their names.

use std::cmp::Ordering;

use skew_model::InputFile;

use crate::{
    paths::{extension, format_by_extension, without_extension},
    scan::among,
};

/// Words that put a version before the others, and words that put it after them, each in their order.
const EARLIER: [&str; 5] = ["oldest", "old", "before", "previous", "prev"];
const LATER: [&str; 7] = ["current", "latest", "new", "after", "next", "proposed", "newest"];
/// After a number, these name what comes before the release with that number.
const PRE_RELEASES: [&str; 6] = ["dev", "alpha", "beta", "pre", "rc", "snapshot"];

/// A piece of a name. The variants are in the order in which they sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Earlier(usize),
    PreRelease(usize),
    /// The end of a folder's name or of the file's.
    End,
    /// Without leading zeros, so that more digits mean a larger number.
    Number {
        length: usize,
        digits: String,
    },
    Word(String),
    Later(usize),
}

/// The order in which people count versions: `v2` before `v10`, `1.0.0-rc1` before `1.0.0`, `old` and `previous`
/// first, and `current`, `latest` and `new` last.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(&pieces(b)).then_with(|| a.cmp(b))
}

/// Sorts a folder's files, or dropped ones, oldest first. [`open`](crate::open) keeps the order that it is given.
pub fn sort_files(files: &mut [InputFile]) {
    files.sort_by_cached_key(|file| (pieces(&file.path), file.path.clone()));
}

/// Whether two names differ only as versions of one thing do: `v1` and `v2`, `order-old` and `order-new`.
pub fn are_versions(a: &str, b: &str) -> bool {
    a != b && family(a) == family(b)
}

/// What the names of all versions of one thing share.
pub fn family(name: &str) -> String {
    let words = pieces(name).into_iter().filter_map(|piece| match piece {
        Piece::Word(word) if word != "v" => Some(word),
        _ => None,
    });
    words.collect()
}

fn pieces(path: &str) -> Vec<Piece> {
    // The extension goes, so that `v1.json` comes before `v1.1.json`.
    let has_extension = format_by_extension(path).is_some() || among(&extension(path), "json yaml yml");
    let path = if has_extension { without_extension(path) } else { path }.to_lowercase();
    let mut pieces = Vec::new();
    for name in path.split('/') {
        let characters: Vec<char> = name.chars().collect();
        let runs = characters
            .chunk_by(|a, b| (a.is_ascii_digit(), a.is_alphabetic()) == (b.is_ascii_digit(), b.is_alphabetic()));
        for run in runs.filter(|run| run[0].is_ascii_digit() || run[0].is_alphabetic()) {
            pieces.push(piece(run.iter().collect(), matches!(pieces.last(), Some(Piece::Number { .. }))));
        }
        pieces.push(Piece::End);
    }
    pieces
}

fn piece(run: String, follows_number: bool) -> Piece {
    if run.starts_with(|it: char| it.is_ascii_digit()) {
        let digits = run.trim_start_matches('0');
        return Piece::Number { length: digits.len(), digits: digits.into() };
    }
    let rank = |words: &[&str]| words.iter().position(|word| *word == run);
    let pre_release = rank(&PRE_RELEASES).filter(|_| follows_number).map(Piece::PreRelease);
    let placed = rank(&EARLIER).map(Piece::Earlier).or(rank(&LATER).map(Piece::Later)).or(pre_release);
    placed.unwrap_or(Piece::Word(run))
}
