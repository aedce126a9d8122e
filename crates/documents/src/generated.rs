//! The plain text that a format is handed, and the way back from a place in it to the user's own text.

use skew_json_text::{Kind, Node, edit::quote};
use skew_model::{Location, Span};

pub(crate) struct Generated {
    pub text: String,
    /// In the order of where they start. Of those that start together, the outer comes first.
    places: Vec<Place>,
}

struct Place {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    origin: Span,
}

impl Generated {
    /// One value to a line.
    pub fn json(root: &Node) -> Generated {
        let mut printer = Printer { out: Generated { text: String::new(), places: Vec::new() }, line: 1, column: 1 };
        printer.node(root, 0, root.span);
        printer.out
    }

    /// A text that `written` spells at `origin`. Each line is traced to its own, for as long as they are the same.
    pub fn lines(text: &str, written: &str, origin: Span) -> Generated {
        let mut done = 0;
        let place = |(line, content): (u32, &str)| {
            let content = content.trim();
            let near = written[done..].split_inclusive('\n').take(3).map(str::len).sum::<usize>();
            let found = written[done..done + near].find(content).map(|at| done + at..done + at + content.len());
            done = found.as_ref().map_or(done, |range| range.end);
            let own = found.map(|it| Span {
                start: origin.start + it.start as u32,
                end: origin.start + it.end as u32,
                ..origin
            });
            Place { line, column: 1, end_line: line, end_column: 1, origin: own.unwrap_or(origin) }
        };
        Generated { text: text.into(), places: (1..).zip(text.lines()).map(place).collect() }
    }

    /// Where the user wrote what stands at `at`.
    pub fn origin(&self, at: &Location) -> Span {
        let started = &self.places[..self.places.partition_point(|it| (it.line, it.column) <= (at.line, at.column))];
        let Some(last) = started.last() else { return Span::default() };
        let mut together = started.iter().rev().take_while(|it| (it.line, it.column) == (last.line, last.column));
        let exact = together.find(|it| (it.end_line, it.end_column) == (at.end_line, at.end_column));
        exact.unwrap_or(last).origin
    }
}

struct Printer {
    out: Generated,
    line: u32,
    column: u32,
}

impl Printer {
    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.column += text.chars().count() as u32;
    }

    fn new_line(&mut self, depth: usize) {
        self.out.text.push('\n');
        (self.line, self.column) = (self.line + 1, 1);
        self.push(&" ".repeat(depth));
    }

    fn traced(&mut self, origin: Span, print: impl FnOnce(&mut Self)) {
        let index = self.out.places.len();
        self.out.places.push(Place { line: self.line, column: self.column, end_line: 0, end_column: 0, origin });
        print(self);
        let place = &mut self.out.places[index];
        (place.end_line, place.end_column) = (self.line, self.column);
    }

    /// What the user did not write is traced to what holds it.
    fn node(&mut self, node: &Node, depth: usize, holder: Span) {
        let or_holder = |span: Span, holder| if span.range().is_empty() { holder } else { span };
        let origin = or_holder(node.span, holder);
        self.traced(origin, |printer| match &node.kind {
            Kind::Null => printer.push("null"),
            Kind::Bool(value) => printer.push(&value.to_string()),
            Kind::Number(text) => printer.push(text),
            Kind::String(text) => printer.push(&quote(text)),
            Kind::Array(items) => {
                printer.entries(["[", "]"], items, depth, |it, item| it.node(item, depth + 1, origin))
            }
            Kind::Object(members) => printer.entries(["{", "}"], members, depth, |printer, member| {
                let whole = or_holder(member.span, origin);
                printer.traced(whole, |printer| {
                    printer.push(&quote(&member.key));
                    printer.push(": ");
                    printer.node(&member.value, depth + 1, whole);
                });
            }),
        });
    }

    fn entries<T>(&mut self, [open, close]: [&str; 2], entries: &[T], depth: usize, print: impl Fn(&mut Self, &T)) {
        self.push(open);
        for (index, entry) in entries.iter().enumerate() {
            self.push(if index == 0 { "" } else { "," });
            self.new_line(depth + 1);
            print(self, entry);
        }
        self.push(close);
    }
}
