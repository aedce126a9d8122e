//! IDL's types and fields, as the JSON that they stand for.

use skew_json_text::{Kind, Member, Node};
use skew_model::{Span, text::code};

use crate::{
    parser::{Parse, Parser, reject},
    tree::{array, member, object, string},
};

pub const PRIMITIVES: [&str; 8] = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

/// Each keyword with its base type and its logical type.
pub const LOGICAL_TYPES: [(&str, &str, &str); 6] = [
    ("date", "int", "date"),
    ("time_ms", "int", "time-millis"),
    ("timestamp_ms", "long", "timestamp-millis"),
    ("local_timestamp_ms", "long", "local-timestamp-millis"),
    ("uuid", "string", "uuid"),
    ("decimal", "bytes", "decimal"),
];

/// Whether a union was written as `T?`: only then does its `null` lie on a single character.
pub fn is_optional(union: &Node) -> bool {
    let is_mark = |branch: &Node| branch.as_str() == Some("null") && branch.span.range().len() == 1;
    union.as_array().is_some_and(|branches| branches.iter().any(is_mark))
}

impl<'a> Parser<'a> {
    /// A type with its annotations.
    pub fn full_type(&mut self) -> Parse<Node<'a>> {
        let first = self.peek().span;
        let annotations = self.annotations()?;
        let keyword = self.peek();
        let mut members = vec![member("type", self.name("a type")?)];
        match keyword.text {
            "union" => return self.union(first, &annotations),
            "array" | "map" => {
                self.expect("<")?;
                members.push(member(
                    if keyword.text == "map" { "values" } else { "items" },
                    self.nested(Self::full_type)?,
                ));
                self.expect(">")?;
            }
            word if PRIMITIVES.contains(&word) => {}
            word => match (LOGICAL_TYPES.iter().find(|it| it.0 == word), annotations.first()) {
                (Some(&(_, base, logical)), _) => members = self.logical_type(base, logical, keyword.span)?,
                (None, Some(annotation)) => {
                    let advice = "Put it after the type, to annotate the field, or on the type's own declaration.";
                    return reject(
                        annotation.span,
                        format!("A use of {} can't be annotated. {advice}", code(keyword.name())),
                    );
                }
                (None, None) => {}
            },
        }
        members.extend(annotations);
        let plain = if members.len() == 1 { members.remove(0).value } else { object(members, self.since(first)) };
        let mark = self.peek().span;
        Ok(if self.eat("?") { array(vec![string("null", mark), plain], self.since(first)) } else { plain })
    }

    fn union(&mut self, first: Span, annotations: &[Member]) -> Parse<Node<'a>> {
        if let Some(annotation) = annotations.first() {
            let advice = "Put it on a branch, or after the union to annotate the field.";
            return reject(annotation.span, format!("A union can't be annotated. {advice}"));
        }
        self.expect("{")?;
        let branches = self.list("}", |parser| parser.nested(Self::full_type))?;
        Ok(array(branches, self.since(first)))
    }

    fn logical_type(&mut self, base: &'static str, logical: &'static str, span: Span) -> Parse<Vec<Member<'a>>> {
        let mut members = vec![member("type", string(base, span)), member("logicalType", string(logical, span))];
        if logical == "decimal" {
            self.expect("(")?;
            members.push(member("precision", self.number("a precision")?));
            let scale =
                if self.eat(",") { self.number("a scale")? } else { Node { kind: Kind::Number("0".into()), span } };
            members.push(member("scale", scale));
            self.expect(")")?;
        }
        Ok(members)
    }

    /// `int a = 1, b;`. Every field of the statement has the span of the whole.
    pub fn fields(&mut self) -> Parse<Vec<Node<'a>>> {
        /// Each name gets a copy of the type, so a long list of them could take far more memory than its text.
        const MOST_COPIED_BYTES: usize = 16 * 1024;
        let (first, doc) = (self.peek().span, self.doc());
        let of_type = self.full_type()?;
        let shared_bytes = of_type.span.range().len() + doc.as_ref().map_or(0, |doc| doc.span.range().len());
        let mut fields = vec![self.variable(&of_type, &doc)?];
        while self.eat(",") {
            if fields.len() * shared_bytes > MOST_COPIED_BYTES {
                return reject(
                    self.peek().span,
                    "Too many fields share this type and comment; the limit is 16 KB of copies.",
                );
            }
            fields.push(self.variable(&of_type, &doc)?);
        }
        self.expect(";")?;
        Ok(fields.into_iter().map(|members| object(members, self.since(first))).collect())
    }

    pub fn parameter(&mut self) -> Parse<Node<'a>> {
        let (first, doc) = (self.peek().span, self.doc());
        let of_type = self.full_type()?;
        let members = self.variable(&of_type, &doc)?;
        Ok(object(members, self.since(first)))
    }

    fn variable(&mut self, of_type: &Node<'a>, shared_doc: &Option<Member<'a>>) -> Parse<Vec<Member<'a>>> {
        let doc = self.doc().or_else(|| shared_doc.clone());
        let mut annotations = self.annotations()?;
        for order in annotations.iter_mut().filter(|it| it.key == "order") {
            if let Kind::String(word) = &mut order.value.kind {
                *word = word.to_ascii_lowercase().into();
            }
        }
        let name = self.name("a field's name")?;
        let default = if self.eat("=") { Some(self.value()?) } else { None };
        let mut of_type = of_type.clone();
        // A default belongs to a union's first branch, so `T?` with a default of its own puts null last.
        let is_turned = is_optional(&of_type) && default.as_ref().is_some_and(|it| it.kind != Kind::Null);
        if let (true, Kind::Array(branches)) = (is_turned, &mut of_type.kind) {
            branches.reverse();
        }
        let members = [member("name", name), member("type", of_type)].into_iter().chain(doc);
        Ok(members.chain(default.map(|it| member("default", it))).chain(annotations).collect())
    }
}
