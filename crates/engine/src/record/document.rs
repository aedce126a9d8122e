//! A document of sentences, written as Markdown or HTML.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::markup::{Markup, escape_html, html, markdown};

/// What could end a link early, in Markdown or in HTML.
const OUTSIDE_A_LINK: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'\'').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'`');

pub(super) struct Document {
    markup: Markup,
    blocks: Vec<String>,
}

impl Document {
    pub fn new(markup: Markup) -> Self {
        Document { markup, blocks: Vec::new() }
    }

    fn push(&mut self, as_markdown: impl FnOnce() -> String, as_html: impl FnOnce() -> String) {
        self.blocks.push(if self.markup == Markup::Markdown { as_markdown() } else { as_html() });
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.push(
            || format!("{} {}", "#".repeat(level), markdown(text)),
            || format!("<h{level}>{}</h{level}>", html(text)),
        );
    }

    /// A line break inside it, as in a name, becomes a space.
    pub fn paragraph(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.push(|| markdown(text), || format!("<p>{}</p>", html(text)));
        }
    }

    /// What the user wrote, with a paragraph for each line.
    pub fn free_text(&mut self, text: &str) {
        text.lines().for_each(|line| self.paragraph(line));
    }

    pub fn list(&mut self, numbered: bool, items: &[String]) {
        if items.is_empty() {
            return;
        }
        let marker = |index: usize| if numbered { format!("{}.", index + 1) } else { "-".into() };
        let tag = if numbered { "ol" } else { "ul" };
        self.push(
            || {
                items
                    .iter()
                    .enumerate()
                    .map(|(index, it)| format!("{} {}", marker(index), markdown(it)))
                    .collect::<Vec<_>>()
                    .join("\n")
            },
            || format!("<{tag}>{}</{tag}>", tagged("li", items)),
        );
    }

    pub fn table(&mut self, header: &[&str], rows: &[Vec<String>]) {
        let header: Vec<String> = header.iter().map(|&cell| cell.into()).collect();
        let line = |cells: &Vec<String>| {
            format!("| {} |", cells.iter().map(|cell| markdown(cell)).collect::<Vec<_>>().join(" | "))
        };
        let rule = format!("|{}", " --- |".repeat(header.len()));
        // A narrow screen shows each cell under its own label.
        let cell = |(label, text): (&String, &String)| {
            format!("<td data-label=\"{}\">{}</td>", escape_html(label), html(text))
        };
        let row = |cells: &Vec<String>| format!("<tr>{}</tr>", header.iter().zip(cells).map(cell).collect::<String>());
        let body = || rows.iter().map(row).collect::<String>();
        self.push(
            || [line(&header), rule].into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n"),
            || format!("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", tagged("th", &header), body()),
        );
    }

    /// Shown exactly as it is.
    pub fn code(&mut self, text: &str) {
        let longest_run = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let (fence, text) = ("`".repeat(longest_run.max(2) + 1), text.trim_end());
        self.push(|| format!("{fence}\n{text}\n{fence}"), || format!("<pre><code>{}</code></pre>", escape_html(text)));
    }

    /// An address that is not a web or file address is left out.
    pub fn link(&mut self, label: &str, address: &str) {
        if ["https://", "http://", "file://"].iter().any(|scheme| address.starts_with(scheme)) {
            let address = utf8_percent_encode(address, OUTSIDE_A_LINK).to_string();
            self.push(
                || format!("[{}]({address})", markdown(label)),
                || format!("<p><a href=\"{}\">{}</a></p>", escape_html(&address), html(label)),
            );
        }
    }

    pub fn finish(self) -> String {
        self.blocks.join("\n\n") + "\n"
    }
}

fn tagged(tag: &str, sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("<{tag}>{}</{tag}>", html(sentence))).collect()
}
