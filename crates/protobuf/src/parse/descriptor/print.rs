//! A descriptor as `.proto` text. It is read by reflection, because prost's own types drop editions and custom options.

use prost_reflect::{DynamicMessage, Kind, ReflectMessage, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{parse::camel_case, schema::MAX_NUMBER};

/// Its number in a descriptor. prost-reflect has no name for the later ones, which count on from it.
const EDITION_2023: i64 = 1000;

/// A message of `descriptor.proto`, whose fields go by name.
pub(super) struct Node(pub DynamicMessage);

impl Node {
    fn values(&self, name: &str) -> Vec<Value> {
        match self.0.get_field_by_name(name).filter(|_| self.0.has_field_by_name(name)).map(|it| it.into_owned()) {
            Some(Value::List(values)) => values,
            value => value.into_iter().collect(),
        }
    }

    pub fn children(&self, name: &str) -> Vec<Node> {
        let node = |value| if let Value::Message(message) = value { Some(Node(message)) } else { None };
        self.values(name).into_iter().filter_map(node).collect()
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.values(name).iter().filter_map(Value::as_str).map(String::from).collect()
    }

    pub fn text(&self, name: &str) -> String {
        self.texts(name).pop().unwrap_or_default()
    }

    fn numbers(&self, name: &str) -> Vec<i64> {
        self.values(name).iter().filter_map(|it| it.as_i32().or(it.as_enum_number())).map(i64::from).collect()
    }

    fn number(&self, name: &str) -> i64 {
        self.numbers(name).pop().unwrap_or_default()
    }

    fn flag(&self, name: &str) -> bool {
        self.values(name).iter().any(|it| it.as_bool() == Some(true))
    }

    /// An enum value's last word in lower case: `int32` for `TYPE_INT32`.
    fn word(&self, name: &str) -> Option<String> {
        let (kind, number) = (self.0.descriptor().get_field_by_name(name)?.kind(), self.values(name).pop()?);
        Some(kind.as_enum()?.get_value(number.as_enum_number()?)?.name().rsplit('_').next()?.to_lowercase())
    }

    /// Each as `name = value`. A custom option is known only by its number and its bytes.
    fn settings(&self, prefix: &str) -> Vec<String> {
        let mut settings = Vec::new();
        for (field, value) in self.0.fields().filter(|(field, _)| field.name() != "uninterpreted_option") {
            let name = format!("{prefix}{}", field.name());
            for value in value.as_list().unwrap_or(std::slice::from_ref(value)) {
                match (value, field.kind()) {
                    (Value::Message(inner), _) => settings.extend(Node(inner.clone()).settings(&format!("{name}."))),
                    // prost-reflect knows this value by the number that it had in a draft of editions.
                    (Value::EnumNumber(3), _) if field.name() == "utf8_validation" => {
                        settings.push(format!("{name} = NONE"))
                    }
                    (Value::EnumNumber(number), Kind::Enum(it)) => {
                        let word = it.get_value(*number).map_or(number.to_string(), |it| it.name().into());
                        settings.push(format!("{name} = {word}"));
                    }
                    (Value::String(text), _) => settings.push(format!("{name} = {}", quoted(text))),
                    (Value::Bool(truth), _) => settings.push(format!("{name} = {truth}")),
                    (other, _) => settings.extend(other.as_i32().map(|number| format!("{name} = {number}"))),
                }
            }
        }
        for unknown in self.0.unknown_fields() {
            let mut bytes = Vec::new();
            unknown.encode(&mut bytes);
            settings.push(format!("{prefix}(option_{}) = \"{}\"", unknown.number(), hex::encode(bytes)));
        }
        settings
    }

    fn options(&self) -> Vec<String> {
        self.children("options").iter().flat_map(|it| it.settings("")).collect()
    }

    fn option_statements(&self) -> String {
        self.options().iter().map(|option| format!("option {option};\n")).collect()
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.as_bytes().escape_ascii())
}

fn bracketed(options: Vec<String>) -> String {
    if options.is_empty() { String::new() } else { format!(" [{}]", options.join(", ")) }
}

fn each(node: &Node, name: &str, print: impl Fn(&Node) -> String) -> String {
    node.children(name).iter().map(print).collect()
}

pub(super) fn file(file: &Node) -> String {
    let (head, printer) = match file.text("syntax").as_str() {
        "editions" => (format!("edition = \"{}\";\n", file.number("edition") - EDITION_2023 + 2023), Printer::Edition),
        "" | "proto2" => ("syntax = \"proto2\";\n".into(), Printer::Proto2),
        other => (format!("syntax = {};\n", quoted(other)), Printer::Proto3),
    };
    let mut text = head;
    text.extend(file.texts("package").iter().filter(|it| !it.is_empty()).map(|name| format!("package {name};\n")));
    let public: FxHashSet<i64> = file.numbers("public_dependency").into_iter().collect();
    for (at, name) in (0..).zip(file.texts("dependency")) {
        text += &format!("import {}{};\n", if public.contains(&at) { "public " } else { "" }, quoted(&name));
    }
    text + &file.option_statements()
        + &each(file, "message_type", |it| printer.message(it))
        + &each(file, "enum_type", |it| printer.enumeration(it))
        + &each(file, "extension", |it| printer.extension(it))
        + &each(file, "service", service)
}

fn service(service: &Node) -> String {
    let method = |method: &Node| {
        let [request, response] =
            [("client_streaming", "input_type"), ("server_streaming", "output_type")].map(|(streams, name)| {
                format!("{}{}", if method.flag(streams) { "stream " } else { "" }, method.text(name))
            });
        format!("rpc {}({request}) returns ({response}) {{\n{}}}\n", method.text("name"), method.option_statements())
    };
    format!(
        "service {} {{\n{}{}}}\n",
        service.text("name"),
        service.option_statements(),
        each(service, "method", method)
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Printer {
    Proto2,
    Proto3,
    Edition,
}

impl Printer {
    fn message(self, message: &Node) -> String {
        format!("message {} {{\n{}}}\n", message.text("name"), self.body(message))
    }

    fn body(self, message: &Node) -> String {
        let nested = message.children("nested_type");
        // The entries of maps and the messages of groups are taken out as their fields are printed.
        let mut unprinted: FxHashMap<String, &Node> = nested.iter().map(|it| (it.text("name"), it)).collect();
        let oneofs = message.children("oneof_decl");
        let (mut text, mut open) = (message.option_statements(), None);
        for field in message.children("field") {
            let oneof = field.numbers("oneof_index").pop().filter(|_| !field.flag("proto3_optional"));
            if oneof != open {
                text.extend(open.map(|_| "}\n"));
                let declared =
                    oneof.map(|at| oneofs.get(at as usize).map(|it| (it.text("name"), it.option_statements())));
                text.extend(
                    declared
                        .map(Option::unwrap_or_default)
                        .map(|(name, options)| format!("oneof {name} {{\n{options}")),
                );
                open = oneof;
            }
            text += &self.field(&field, oneof.is_some(), &message.text("name"), &mut unprinted);
        }
        text.extend(open.map(|_| "}\n"));
        text.extend(nested.iter().filter(|it| unprinted.contains_key(&it.text("name"))).map(|it| self.message(it)));
        let last = |range: &Node| (range.number("end") - 1).min(MAX_NUMBER.into());
        text + &each(message, "enum_type", |it| self.enumeration(it))
            + &each(message, "extension", |it| self.extension(it))
            + &each(message, "extension_range", |it| format!("extensions {} to {};\n", it.number("start"), last(it)))
            + &self.reserved(message, last)
    }

    /// `nested` holds the messages that are declared in `holder`, the field's own message.
    fn field(self, field: &Node, in_oneof: bool, holder: &str, nested: &mut FxHashMap<String, &Node>) -> String {
        let (name, number, type_name) = (field.text("name"), field.number("number"), type_of(field));
        let label = match field.word("label").as_deref() {
            Some("repeated") => "repeated ",
            Some("required") if self == Printer::Proto2 => "required ",
            _ if self == Printer::Proto2 && !in_oneof || field.flag("proto3_optional") => "optional ",
            _ => "",
        };
        let default = field.texts("default_value").pop().map(|value| match type_name.as_str() {
            "string" => format!("default = {}", quoted(&value)),
            "bytes" => format!("default = \"{value}\""),
            _ => format!("default = {value}"),
        });
        let json_name = field.texts("json_name").pop().filter(|it| name.is_ascii() && *it != camel_case(&name));
        let json_name = json_name.map(|it| format!("json_name = {}", quoted(&it)));
        let options = bracketed(default.into_iter().chain(json_name).chain(field.options()).collect());
        let mut scopes = type_name.rsplit('.');
        let (own_name, is_nested) = (scopes.next().unwrap_or_default(), scopes.next().is_none_or(|it| it == holder));
        let is_entry = |it: &&&Node| it.children("options").iter().any(|it| it.flag("map_entry"));
        let is_group = self == Printer::Proto2 && field.word("type").as_deref() == Some("group");
        match nested.get(own_name).filter(|it| is_nested && (is_group || is_entry(it))).copied() {
            Some(inner) => {
                nested.remove(own_name);
                let parts = || inner.children("field").iter().map(type_of).collect::<Vec<_>>().join(", ");
                match is_group {
                    true => format!("{label}group {own_name} = {number}{options} {{\n{}}}\n", self.body(inner)),
                    false => format!("map<{}> {name} = {number}{options};\n", parts()),
                }
            }
            None => format!("{label}{type_name} {name} = {number}{options};\n"),
        }
    }

    fn extension(self, field: &Node) -> String {
        format!("extend {} {{\n{}}}\n", field.text("extendee"), self.field(field, false, "", &mut FxHashMap::default()))
    }

    fn enumeration(self, node: &Node) -> String {
        let value = |it: &Node| format!("{} = {}{};\n", it.text("name"), it.number("number"), bracketed(it.options()));
        let (values, reserved) = (each(node, "value", value), self.reserved(node, |range| range.number("end")));
        format!("enum {} {{\n{}{values}{reserved}}}\n", node.text("name"), node.option_statements())
    }

    fn reserved(self, node: &Node, last: impl Fn(&Node) -> i64) -> String {
        let name =
            |it: &String| format!("reserved {};\n", if self == Printer::Edition { it.clone() } else { quoted(it) });
        each(node, "reserved_range", |it| format!("reserved {} to {};\n", it.number("start"), last(it)))
            + &node.texts("reserved_name").iter().map(name).collect::<String>()
    }
}

fn type_of(field: &Node) -> String {
    field.texts("type_name").pop().filter(|it| !it.is_empty()).or_else(|| field.word("type")).unwrap_or_default()
}
