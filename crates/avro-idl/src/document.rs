//! One file, whichever way it is written: IDL in protocol or schema syntax, a protocol in JSON, or a plain schema.

use skew_json_text::{Kind, Member, Node};
use skew_model::Span;

use crate::{
    lexer::Class,
    parser::{Parse, Parser, reject},
    tree::{array, items_of, member, object, string, text_of},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Idl,
    Protocol,
    Schema,
}

impl Syntax {
    /// Text that opens as neither is left to the JSON parser, which has a message for an empty text.
    pub fn of(text: &str) -> Syntax {
        let mut rest = text.trim_start();
        while let Some(end) = [("//", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0)).map(|it| it.1) {
            rest = rest[2..].split_once(end).map_or("", |it| it.1).trim_start();
        }
        let is_protocol = |root: Node| root.get("protocol").is_some() && root.get("type").is_none();
        if rest.starts_with(|first: char| first == '@' || first.is_alphabetic()) {
            Syntax::Idl
        } else if rest.contains("\"protocol\"") && skew_json_text::parse(text, 0).is_ok_and(|it| is_protocol(it.root)) {
            Syntax::Protocol
        } else {
            Syntax::Schema
        }
    }
}

pub enum Item<'a> {
    /// The file's name, as a string.
    Import(Node<'a>),
    Type(Node<'a>),
}

#[derive(Default)]
pub struct Document<'a> {
    /// A protocol's name, doc and properties.
    pub header: Vec<Member<'a>>,
    pub namespace: Option<Node<'a>>,
    /// What `schema …;` names, or the whole of a plain schema.
    pub main: Option<Node<'a>>,
    pub items: Vec<Item<'a>>,
    pub messages: Vec<Member<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, file: u32) -> Parse<Self> {
        let mut document = Document::default();
        match Syntax::of(text) {
            Syntax::Idl => Parser::new(text, file)?.file(&mut document)?,
            Syntax::Schema => document.main = Some(skew_json_text::parse(text, file)?.root),
            Syntax::Protocol => {
                let root = skew_json_text::parse(text, file)?.root;
                if let Some(types) = root.get("types").filter(|types| types.as_array().is_none()) {
                    return reject(types.span, "A protocol's `types` must be an array.");
                }
                document.items = items_of(&root, "types").iter().cloned().map(Item::Type).collect();
                document.messages = root.get("messages").and_then(Node::as_object).unwrap_or_default().into();
                let rest =
                    root.as_object().into_iter().flatten().filter(|it| it.key != "types" && it.key != "messages");
                document.set_header(rest.cloned().collect());
            }
        }
        for item in &mut document.items {
            let (Item::Type(node), Some(namespace)) = (item, &document.namespace) else { continue };
            let is_placed = node.get("namespace").is_some() || text_of(node, "name").is_none_or(|it| it.contains('.'));
            if let (false, Kind::Object(members)) = (is_placed, &mut node.kind) {
                members.push(member("namespace", namespace.clone()));
            }
        }
        Ok(document)
    }

    fn set_header(&mut self, header: Vec<Member<'a>>) {
        let get = |key: &str| header.iter().rfind(|it| it.key == key).map(|it| &it.value);
        let from_name = |name: &Node| Some(string(name.as_str()?.rsplit_once('.')?.0.to_owned(), name.span));
        self.namespace = get("protocol").and_then(from_name).or_else(|| get("namespace").cloned());
        self.header = header;
    }
}

impl<'a> Parser<'a> {
    fn file(&mut self, document: &mut Document<'a>) -> Parse<()> {
        if self.eat("namespace") {
            document.namespace = Some(self.name("a namespace")?);
            self.expect(";")?;
        }
        if self.eat("schema") {
            document.main = Some(self.full_type()?);
            self.expect(";")?;
        }
        let mut may_be_protocol = document.namespace.is_none() && document.main.is_none();
        while self.peek().class != Class::End {
            let (first, notes) = (self.peek().span, self.notes()?);
            if may_be_protocol && self.eat("protocol") {
                return self.protocol(notes, document);
            }
            let Some(item) = self.item(first, &notes)? else {
                return self.expected(if may_be_protocol {
                    "`protocol`, `record`, `enum`, `fixed` or `import`"
                } else {
                    "`record`, `enum`, `fixed` or `import`"
                });
            };
            document.items.push(item);
            may_be_protocol = false;
        }
        Ok(())
    }

    /// The doc comment and the annotations before a declaration.
    fn notes(&mut self) -> Parse<Vec<Member<'a>>> {
        Ok(self.doc().into_iter().chain(self.annotations()?).collect())
    }

    fn protocol(&mut self, mut header: Vec<Member<'a>>, document: &mut Document<'a>) -> Parse<()> {
        header.push(member("protocol", self.name("the protocol's name")?));
        document.set_header(header);
        self.expect("{")?;
        while !self.eat("}") {
            if self.peek().class == Class::End {
                return self.expected("the protocol's closing `}`");
            }
            let (first, notes) = (self.peek().span, self.notes()?);
            match self.item(first, &notes)? {
                Some(item) => document.items.push(item),
                None => document.messages.push(self.message(first, notes)?),
            }
        }
        if self.peek().class == Class::End { Ok(()) } else { self.expected("nothing after the protocol's closing `}`") }
    }

    fn item(&mut self, first: Span, notes: &[Member<'a>]) -> Parse<Option<Item<'a>>> {
        if self.eat("import") {
            if !["idl", "protocol", "schema"].into_iter().any(|kind| self.eat(kind)) {
                return self.expected("`idl`, `protocol` or `schema`");
            }
            let path = self.quoted("a file's name in double quotes")?;
            return self.expect(";").map(|()| Some(Item::Import(path)));
        }
        let keyword = self.peek();
        if !["record", "error", "enum", "fixed"].into_iter().any(|word| self.eat(word)) {
            return Ok(None);
        }
        let mut members =
            vec![member("type", string(keyword.text, keyword.span)), member("name", self.name("a name")?)];
        members.extend_from_slice(notes);
        let open = self.peek().span;
        self.expect(if keyword.text == "fixed" { "(" } else { "{" })?;
        match keyword.text {
            "fixed" => {
                members.push(member("size", self.number("a size in bytes")?));
                self.expect(")")?;
                self.expect(";")?;
            }
            "enum" => {
                let symbols = self.list("}", |parser| parser.annotations().and_then(|_| parser.name("a symbol")))?;
                members.push(member("symbols", array(symbols, self.since(open))));
                if self.eat("=") {
                    members.push(member("default", self.name("the default symbol")?));
                    self.expect(";")?;
                }
            }
            _ => {
                let mut fields = Vec::new();
                while !self.eat("}") {
                    if self.peek().class == Class::End {
                        return self.expected("the record's closing `}`");
                    }
                    fields.append(&mut self.fields()?);
                }
                members.push(member("fields", array(fields, self.since(open))));
            }
        }
        Ok(Some(Item::Type(object(members, self.since(first)))))
    }

    fn message(&mut self, first: Span, mut members: Vec<Member<'a>>) -> Parse<Member<'a>> {
        let result = self.peek().span;
        if self.peek().class != Class::Word {
            return self.expected("`record`, `enum`, `fixed`, `import` or a message");
        }
        let response = if self.eat("void") { string("null", result) } else { self.full_type()? };
        let key = self.peek().name();
        self.name("a message's name")?;
        if !self.eat("(") {
            return reject(
                self.since(result),
                "Expected a `record`, `enum`, `fixed` or message. Check for a misspelled keyword, or a field outside its record.",
            );
        }
        let request = self.list(")", Self::parameter)?;
        members.extend([member("request", array(request, self.since(first))), member("response", response)]);
        let keyword = self.peek().span;
        if self.eat("oneway") {
            members.push(member("one-way", Node { kind: Kind::Bool(true), span: keyword }));
        }
        if self.eat("throws") {
            let errors = self.list(";", |parser| parser.name("an error's name"))?;
            members.push(member("errors", array(errors, self.since(keyword))));
        } else {
            self.expect(";")?;
        }
        Ok(member(key, object(members, self.since(first))))
    }
}
