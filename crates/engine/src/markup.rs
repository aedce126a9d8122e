//! Sentences as Markdown or HTML. Whatever users wrote comes out as text, never as markup.

use skew_model::text::{Segment, segments};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Html,
}

/// A sentence as one line of Markdown that is safe in a heading, a list item or a table cell.
pub fn markdown(sentence: &str) -> String {
    let line: String = sentence.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
    let mut out = String::new();
    for segment in segments(line.trim()) {
        match segment {
            // A table takes `|` as a border even inside code.
            Segment::Code(code) => {
                let gap = if out.ends_with('`') { " " } else { "" };
                out.push_str(&format!("{gap}`{}`", code.replace('|', "¦")));
            }
            Segment::Plain(plain) => escape_markdown(plain, &mut out),
        }
    }
    out
}

fn escape_markdown(plain: &str, out: &mut String) {
    let mut rest = plain.chars().peekable();
    while let Some(character) = rest.next() {
        let opens_block = || out.chars().all(|it| it.is_ascii_digit());
        let inside_word = out.ends_with(char::is_alphanumeric) && rest.peek().is_some_and(|it| it.is_alphanumeric());
        match character {
            '_' if inside_word => {}
            '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '!' | '$' => out.push('\\'),
            // At the start of a line, `::` would be a command to a CI log.
            '-' | '+' | '=' | ':' if out.is_empty() => out.push('\\'),
            '.' | ')' if opens_block() => out.push('\\'),
            // Keeps bare addresses from turning into links.
            ':' if rest.peek() == Some(&'/') => out.push('\\'),
            '.' if out.to_ascii_lowercase().ends_with("www") => out.push('\\'),
            _ => {}
        }
        out.push(character);
        if character == '@' {
            // A word joiner, so that a name never notifies someone.
            out.push('\u{2060}');
        }
    }
}

pub(crate) fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn html(sentence: &str) -> String {
    let render = |segment| match segment {
        Segment::Plain(plain) => escape_html(plain),
        Segment::Code(code) => format!("<code>{}</code>", escape_html(code)),
    };
    segments(sentence).map(render).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_name_stays_text() {
        assert_eq!(markdown("<img src=x> [a](http://b)\n# c | d"), r"\<img src=x\> \[a\](http\://b) \# c \| d");
        assert_eq!(markdown("1. *x* `a|b` FULL_TRANSITIVE"), r"1\. \*x\* `a¦b` FULL_TRANSITIVE");
        assert_eq!(html("<b> `<i>`"), "&lt;b&gt; <code>&lt;i&gt;</code>");
    }
}
