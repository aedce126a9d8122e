//! ECMAScript regular expressions, which is what `pattern` holds.

use std::{cell::OnceCell, str::Chars};

use regex_automata::meta;
use regex_syntax::{ast::ErrorKind, hir::Hir};

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    /// In the syntax of Rust's `regex`.
    pub translated: String,
    /// `None` if it is not regular, as with a lookaround or a backreference.
    pub regular: Option<Hir>,
    /// A regular pattern that matches all that an irregular one does: the same without its lookarounds.
    pub loosened: Option<Hir>,
    /// Why no engine would take it.
    pub malformed: Option<String>,
    matcher: OnceCell<Option<Matcher>>,
}

#[derive(Debug)]
enum Matcher {
    Regular(meta::Regex),
    Backtracking(Box<fancy_regex::Regex>),
}

/// Deeper patterns could overflow the stack when they are compiled.
const NESTING: u32 = 50;
const BACKTRACKS: usize = 20_000;

fn parse(translated: &str) -> Result<Hir, Box<regex_syntax::Error>> {
    Ok(regex_syntax::ParserBuilder::new().nest_limit(NESTING).build().parse(translated)?)
}

impl Pattern {
    pub fn new(source: &str) -> Pattern {
        let (translated, without_lookarounds) = translate(source);
        let parsed = parse(&translated);
        let malformed = match parsed.as_ref().map_err(Box::as_ref) {
            Err(regex_syntax::Error::Parse(error)) => Some(error.kind())
                .filter(|kind| {
                    matches!(kind, ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened | ErrorKind::ClassUnclosed)
                })
                .map(ToString::to_string),
            _ => None,
        };
        let loosened = parsed.is_err().then(|| parse(&without_lookarounds).ok()).flatten();
        Pattern {
            source: source.into(),
            translated,
            regular: parsed.ok(),
            loosened,
            malformed,
            matcher: OnceCell::new(),
        }
    }

    fn matcher(&self) -> Option<&Matcher> {
        let build = || match &self.regular {
            Some(hir) => meta::Builder::new().build_from_hir(hir).ok().map(Matcher::Regular),
            None => {
                let mut builder = fancy_regex::RegexBuilder::new(&self.translated.replace("(?-u:", "(?:"));
                builder.backtrack_limit(BACKTRACKS).build().ok().map(|regex| Matcher::Backtracking(regex.into()))
            }
        };
        self.matcher.get_or_init(build).as_ref()
    }

    pub fn can_run(&self) -> bool {
        self.regular.is_some() || self.matcher().is_some()
    }

    /// Where the first match starts. The outer `None` means that it could not be run to the end.
    pub fn find(&self, text: &str) -> Option<Option<usize>> {
        match self.matcher()? {
            Matcher::Regular(regex) => Some(regex.find(text).map(|found| found.start())),
            Matcher::Backtracking(regex) => regex.find(text).ok().map(|found| found.map(|it| it.start())),
        }
    }

    pub fn matches(&self, text: &str) -> Option<bool> {
        self.find(text).map(|found| found.is_some())
    }
}

/// A pattern, in either syntax, that matches just these.
pub fn exactly<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<String> = texts.into_iter().map(regex_syntax::escape).collect();
    if choices.is_empty() { format!("[^{ANY}]") } else { format!("^(?:{})$", choices.join("|")) }
}

const ANY: &str = r"\x00-\x{10FFFF}";
const SPACE: &str = r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";

/// The pattern in Rust's syntax, with and without its lookarounds.
fn translate(source: &str) -> (String, String) {
    let (mut whole, mut loose) = (String::new(), String::new());
    // For each open group, whether it is a lookaround.
    let mut groups: Vec<bool> = Vec::new();
    let mut lookarounds = 0;
    let mut chars = source.chars();
    while let Some(next) = chars.next() {
        if next == '(' {
            groups.push(["?=", "?!", "?<=", "?<!"].iter().any(|start| chars.as_str().starts_with(start)));
            lookarounds += usize::from(groups.last() == Some(&true));
        }
        let piece = match next {
            '\\' => escape(&mut chars, false),
            '[' => class(&mut chars),
            '.' => r"[^\n\r\x{2028}\x{2029}]".into(),
            '{' if !starts_count(chars.as_str()) => r"\{".into(),
            other => other.to_string(),
        };
        whole.push_str(&piece);
        if lookarounds == 0 {
            loose.push_str(&piece);
        }
        if next == ')' {
            lookarounds -= usize::from(groups.pop() == Some(true));
        }
    }
    (whole, loose)
}

fn starts_count(rest: &str) -> bool {
    let after = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ',');
    rest.starts_with(|it: char| it.is_ascii_digit()) && after.starts_with('}')
}

fn escape(chars: &mut Chars, in_class: bool) -> String {
    let Some(letter) = chars.next() else { return "\\".into() };
    let set = |members: &str| format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" });
    match letter {
        'd' | 'D' => set("0-9"),
        'w' | 'W' => set("0-9A-Za-z_"),
        's' | 'S' => set(SPACE),
        'b' if in_class => r"\x08".into(),
        'b' | 'B' => format!(r"(?-u:\{letter})"),
        '0' => r"\x00".into(),
        'c' => format!(r"\x{:02X}", chars.next().map_or(0, u32::from) % 32),
        'p' | 'P' | 'u' | 'x' if chars.as_str().starts_with('{') => {
            format!("\\{letter}{}}}", chars.take_while(|&it| it != '}').collect::<String>())
        }
        _ if letter.is_ascii_alphanumeric() => format!("\\{letter}"),
        _ => regex_syntax::escape(&letter.to_string()),
    }
}

/// Rust gives `[`, `&&`, `--` and `~~` meanings of their own in a class.
fn class(chars: &mut Chars) -> String {
    let negated = chars.as_str().starts_with('^') && chars.next().is_some();
    let mut out = String::from(if negated { "[^" } else { "[" });
    if chars.as_str().starts_with(']') {
        chars.next();
        return format!("[{}{ANY}]", if negated { "" } else { "^" });
    }
    let (mut can_start_range, mut in_range) = (false, false);
    while let Some(next) = chars.next() {
        let ends_range =
            || !["]", r"\d", r"\w", r"\s", r"\D", r"\W", r"\S"].iter().any(|it| chars.as_str().starts_with(it));
        let piece = match next {
            ']' => return out + "]",
            '-' if can_start_range && ends_range() => "-".into(),
            '\\' => escape(chars, true),
            other => regex_syntax::escape(&other.to_string()),
        };
        can_start_range = !in_range && piece != "-" && !piece.starts_with('[');
        in_range = piece == "-";
        out.push_str(&piece);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_javascript() {
        for (source, matching, other) in [
            (r"^\d+$", "42", "٤٢"),
            (r"^[\w-.]+$", "a-b.c", "a,b"),
            (r"^[a-c-e]+$", "a-e", "d"),
            (r"^[[&&]$", "&", "a"),
            (r"^\/{id}\<$", "/{id}<", "/id"),
            (r"^[^]$", "\n", ""),
            (r"^.$", "é", "\r"),
            (r"^[\u0041-\u0043]\p{Ll}$", "Bé", "Dé"),
            (r"^(?=.*\d)(?!x)\w{2}\b", "a1", "x1"),
            (r"^(a|b)\1$", "bb", "ab"),
        ] {
            let pattern = Pattern::new(source);
            assert_eq!((pattern.matches(matching), pattern.matches(other)), (Some(true), Some(false)), "{source}");
        }
    }
}
