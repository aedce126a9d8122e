//! A version as a list of entries, which the engine compares to list changes.

use std::collections::VecDeque;

use skew_model::{Field as Entry, Settings, Span, limits::OUTLINE_FIELDS, text::clip};

use crate::{
    data::{
        sample::MAX_DEPTH,
        to_json::{Names, Printer},
    },
    roots,
    schema::{Declaration, Enum, Field, Message, Origin, Reservation, Schema, qualify},
};

/// Of an enum that many fields share, later uses list no more values than this in all.
const REPEATED_VALUES: usize = 10 * OUTLINE_FIELDS;

pub(crate) fn outline(schema: &Schema, settings: &Settings) -> Vec<Entry> {
    let mut outliner = Outliner {
        schema,
        entries: Vec::new(),
        holders: Vec::new(),
        shown: vec![false; schema.messages.len()],
        enums_shown: Default::default(),
        values: 0,
    };
    let roots = roots::of(schema, settings);
    for root in &roots {
        outliner.message(root, roots::prefix(&roots, root), true, true);
    }
    // Other declarations are listed too, since a registry minds them. They have their own fields, so that a message
    // which stops being a root does not seem to lose them.
    for message in
        schema.messages.iter().filter(|it| it.origin == Origin::Declared && !schema.files[it.head.file].built_in)
    {
        let is_own = message.head.file == 0;
        if (is_own || outliner.shown[message.id]) && roots.binary_search_by_key(&message.id, |it| it.id).is_err() {
            outliner.message(message, &message.head.short_name, is_own, false);
        }
    }
    for enumeration in schema.enums.iter().filter(|it| it.head.file == 0) {
        let is_shown = outliner.enums_shown.contains(enumeration.head.full_name.as_str());
        let members = if is_shown { Vec::new() } else { values(enumeration) };
        outliner
            .entries
            .push(Entry { members, ..declaration(&enumeration.head, &enumeration.head.short_name, "enum") });
    }
    outliner.entries.extend(file(schema));
    outliner.entries
}

fn values(enumeration: &Enum) -> Vec<String> {
    enumeration.values.iter().map(|it| format!("{} = {}", it.name, it.number)).collect()
}

fn option_traits(options: &[String]) -> impl Iterator<Item = (String, String)> {
    options.iter().filter_map(|it| it.split_once('=')).map(|(name, value)| (name.trim().into(), value.trim().into()))
}

fn declaration(head: &Declaration, path: &str, kind: &str) -> Entry {
    let reserved = head.reserved.iter().map(|it| match &it.what {
        Reservation::Name(name) => format!("\"{name}\""),
        Reservation::Numbers(range) if range.start() == range.end() => range.start().to_string(),
        Reservation::Numbers(range) => format!("{} to {}", range.start(), range.end()),
    });
    let reserved = Some(reserved.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty());
    Entry {
        path: path.into(),
        key: format!("{kind} {}", head.short_name),
        kind: kind.into(),
        doc: head.doc.clone(),
        traits: [("the name".into(), head.short_name.clone())]
            .into_iter()
            .chain(reserved.map(|it| ("reserved".into(), it)))
            .chain(option_traits(&head.options))
            .collect(),
        span: head.name_span,
        ..Entry::default()
    }
}

fn file(schema: &Schema) -> Vec<Entry> {
    let main = schema.main();
    let entry = |path: &str, kind: &str, span: Span| Entry {
        path: path.into(),
        key: path.into(),
        kind: kind.into(),
        span,
        ..Entry::default()
    };
    let syntax = if main.proto3 { "proto3" } else { "proto2" };
    let traits = [("the version".to_owned(), syntax.to_owned())].into_iter().chain(option_traits(&main.options));
    let mut entries = vec![Entry { traits: traits.collect(), ..entry("syntax", "file", main.syntax_span) }];
    if !main.package.is_empty() {
        let traits = vec![("the name".into(), main.package.clone())];
        entries.push(Entry { traits, ..entry("package", "package", main.package_span) });
    }
    let services = schema.services.iter().map(|it| Entry {
        members: it.methods.clone(),
        doc: it.doc.clone(),
        ..entry(&it.name, "service", it.span)
    });
    entries.extend(services);
    entries
}

struct Outliner<'a> {
    schema: &'a Schema,
    entries: Vec<Entry>,
    /// For each entry, the message whose fields lie below it.
    holders: Vec<Option<usize>>,
    shown: Vec<bool>,
    enums_shown: rustc_hash::FxHashSet<&'a str>,
    values: usize,
}

impl<'a> Outliner<'a> {
    fn message(&mut self, message: &'a Message, path: &str, with_fields: bool, are_needable: bool) {
        let mut queue = VecDeque::from_iter(with_fields.then_some((self.entries.len(), message, 0)));
        self.entries.push(declaration(&message.head, path, "message"));
        self.holders.push(Some(message.id));
        while let Some((parent, message, depth)) = queue.pop_front() {
            if std::mem::replace(&mut self.shown[message.id], true) && depth > 0 && self.entries.len() >= OUTLINE_FIELDS
            {
                continue;
            }
            for field in &message.fields {
                let held = self.schema.entry_of(field).map_or(field, |(_, value)| value);
                let inner = self.schema.message_of(held).filter(|it| !self.schema.files[it.head.file].built_in);
                let mut above = std::iter::successors(Some(parent), |&at| self.entries[at].parent);
                if let Some(inner) = inner
                    .filter(|it| are_needable && depth < MAX_DEPTH && !above.any(|at| self.holders[at] == Some(it.id)))
                {
                    queue.push_back((self.entries.len(), inner, depth + 1));
                }
                let entry =
                    Entry { is_field: are_needable, members: self.members(held), ..self.field(message, field, parent) };
                self.entries.push(entry);
                self.holders.push(inner.map(|it| it.id));
            }
        }
    }

    fn members(&mut self, field: &'a Field) -> Vec<String> {
        let Some(enumeration) = field.kind.enumeration() else { return Vec::new() };
        self.values += enumeration.values.len();
        let is_first = self.enums_shown.insert(&enumeration.head.full_name);
        if is_first || self.values <= REPEATED_VALUES { values(enumeration) } else { Vec::new() }
    }

    fn field(&self, message: &Message, field: &Field, parent: usize) -> Entry {
        let shown = || Printer::new(self.schema, Names::Proto).value(field, &field.default).to_string();
        let has_default = field.kind.is_scalar() && !field.is_repeated() && !field.default.is_zero();
        let is_own_key = field.json_name != crate::parse::camel_case(&field.name) && !field.is_extension;
        let traits = [
            ("the number", Some(field.number.to_string())),
            ("default", has_default.then(|| clip(&shown(), 200))),
            ("json_name", is_own_key.then(|| field.json_name.clone())),
            ("oneof", message.oneof_of(field).map(|it| it.name.clone())),
        ];
        let traits = traits.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        Entry {
            path: qualify(&self.entries[parent].path, &field.name),
            key: format!("{}/{}", self.entries[parent].key, field.number),
            parent: Some(parent),
            kind: field.declared_as(),
            doc: field.doc.clone(),
            traits: traits.chain(option_traits(&field.options)).collect(),
            span: field.spans.whole,
            ..Entry::default()
        }
    }
}
