//! A version as a list of entries, which the engine compares to list changes.

pub(crate) mod terms;

use std::{
    collections::{BTreeMap, VecDeque},
    ops::RangeInclusive,
};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Field as Entry, Settings, Span, limits::OUTLINE_FIELDS, text::clip};

use self::terms::{Coverage, Member, kind, traits};
use crate::{
    data::{
        sample::MAX_DEPTH,
        to_json::{Names, Printer},
    },
    roots,
    schema::{Declaration, Enum, Field, Kind, Message, Origin, Reservation, Schema, Service, qualify},
};

/// Of an enum that many fields share, later uses list no more values than this in all.
const REPEATED_VALUES: usize = 10 * OUTLINE_FIELDS;

pub(crate) fn outline(schema: &Schema, settings: &Settings) -> Vec<Entry> {
    let roots = roots::of(schema, settings);
    let mut reached = vec![false; schema.messages.len()];
    roots.iter().for_each(|root| roots::reach(schema, root.id, &mut reached));
    let followed = || schema.messages.iter().filter(|it| reached[it.id]);
    let is_narrowed = roots::chosen(settings).is_some() && !followed().any(Message::is_any);
    let elsewhere = if is_narrowed { Coverage::Ignored } else { Coverage::Unused };
    let mut namesakes = FxHashMap::default();
    let listed = schema.messages.iter().filter(|it| it.head.file == 0 || reached[it.id]);
    listed.for_each(|it| *namesakes.entry(it.head.short_name.as_str()).or_default() += 1);
    let mut outliner = Outliner {
        schema,
        namesakes,
        entries: Vec::new(),
        holders: Vec::new(),
        shown: vec![false; schema.messages.len()],
        enums_shown: FxHashSet::default(),
        values: 0,
        stand_ins: FxHashMap::default(),
    };
    for root in &roots {
        outliner.root(root, roots::prefix(&roots, root));
    }
    for message in schema.messages.iter().filter(|it| it.origin != Origin::MapEntry && !schema.is_built_in(&it.head)) {
        let is_root = roots.binary_search_by_key(&message.id, |it| it.id).is_ok();
        if !is_root && (message.head.file == 0 || reached[message.id]) {
            outliner.other_message(message, if reached[message.id] { Coverage::Followed } else { elsewhere });
        }
    }
    let enums = followed().flat_map(|it| &it.fields).filter_map(|field| field.kind.enumeration());
    let followed_enums: FxHashSet<&str> = enums.map(|it| it.head.full_name.as_str()).collect();
    let mut entries = outliner.entries;
    for enumeration in schema.enums.iter().filter(|it| !schema.is_built_in(&it.head)) {
        match followed_enums.contains(enumeration.head.full_name.as_str()) {
            true => add_enum(&mut entries, enumeration, Coverage::Followed),
            false if enumeration.head.file == 0 => add_enum(&mut entries, enumeration, elsewhere),
            false => {}
        }
    }
    add_file(&mut entries, schema);
    schema.services.iter().for_each(|service| add_service(&mut entries, service));
    entries
}

/// Options become traits under their own names. One that is repeated becomes one trait.
fn traits_of<'a, const N: usize>(
    own: [(&str, Option<String>); N],
    options: impl IntoIterator<Item = &'a (String, String)>,
) -> Vec<(String, String)> {
    let mut by_name: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    options.into_iter().for_each(|(name, value)| by_name.entry(name).or_default().push(value));
    let own = own.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    own.chain(by_name.into_iter().map(|(name, values)| (name.to_owned(), values.join(", ")))).collect()
}

fn joined(items: impl Iterator<Item = String>) -> Option<String> {
    Some(items.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())
}

fn spell_range(range: &RangeInclusive<i32>) -> String {
    if range.start() == range.end() {
        range.start().to_string()
    } else {
        format!("{} to {}", range.start(), range.end())
    }
}

fn declaration(head: &Declaration, keyword: &str, kind: &str, extensions: Option<String>) -> Entry {
    let reserved = head.reserved.iter().map(|it| match &it.what {
        Reservation::Name(name) => format!("\"{name}\""),
        Reservation::Numbers(range) => spell_range(range),
    });
    let own = [
        (Entry::NAME, Some(head.short_name.clone())),
        (traits::RESERVED, joined(reserved)),
        (traits::EXTENSIONS, extensions),
    ];
    Entry {
        path: head.short_name.clone(),
        key: format!("{keyword} {}", head.short_name),
        kind: kind.into(),
        doc: head.doc.clone(),
        traits: traits_of(own, &head.options),
        span: head.name_span,
        ..Entry::default()
    }
}

/// A followed enum's values are shown at the fields that use it, which is where its findings lie.
fn add_enum(entries: &mut Vec<Entry>, enumeration: &Enum, coverage: Coverage) {
    let kind = match coverage {
        Coverage::Followed => kind::ENUM,
        Coverage::Unused => kind::UNUSED_ENUM,
        Coverage::Ignored => kind::IGNORED_ENUM,
    };
    let entry = declaration(&enumeration.head, "enum", kind, None);
    let values = (coverage != Coverage::Followed).then(|| Entry {
        path: entry.path.clone(),
        key: format!("{}/values{}", entry.key, coverage.suffix()),
        parent: Some(entries.len()),
        kind: kind::VALUES.into(),
        members: enumeration.values.iter().map(Member::spell).collect(),
        span: enumeration.head.span,
        ..Entry::default()
    });
    entries.extend([entry].into_iter().chain(values));
}

fn add_file(entries: &mut Vec<Entry>, schema: &Schema) {
    let main = schema.main();
    let entry = |name: &str, kind: &str, span: Span, traits| Entry {
        path: name.into(),
        key: name.into(),
        kind: kind.into(),
        traits,
        span,
        ..Entry::default()
    };
    let syntax = [(traits::SYNTAX, Some(main.syntax.to_string()))];
    entries.push(entry("syntax", "file", main.syntax_span, traits_of(syntax, [])));
    // Options keep no place in the text.
    let utf8 = [(traits::UTF8, utf8_check(schema))];
    entries.push(entry("file options", "file", Span::default(), traits_of(utf8, &main.options)));
    if !main.package.is_empty() {
        entries.push(entry("package", "package", main.package_span, vec![(Entry::NAME.into(), main.package.clone())]));
    }
}

/// What the syntax and the file's options make of the main file's strings, if it has any that don't choose themselves.
fn utf8_check(schema: &Schema) -> Option<String> {
    let own = schema.messages.iter().filter(|it| it.head.file == 0 && !it.is_entry()).flat_map(|it| &it.fields);
    let chooses = |field: &Field| field.options.iter().any(|(name, _)| name == "features.utf8_validation");
    let string =
        own.filter(|it| !chooses(it)).map(|it| schema.held_by(it)).find(|it| matches!(it.kind, Kind::String))?;
    Some(if string.checks_utf8 { "on" } else { "off" }.into())
}

fn add_service(entries: &mut Vec<Entry>, service: &Service) {
    let (parent, key) = (entries.len(), format!("service {}", service.name));
    let methods = service.methods.iter().map(|method| {
        let bodies = [(traits::REQUEST, &method.request), (traits::RESPONSE, &method.response)];
        Entry {
            path: method.name.clone(),
            key: format!("{key}/{}", method.name),
            parent: Some(parent),
            kind: kind::RPC.into(),
            doc: method.doc.clone(),
            traits: traits_of(bodies.map(|(name, body)| (name, Some(body.declared_as()))), &method.options),
            span: method.span,
            ..Entry::default()
        }
    });
    entries.push(Entry {
        path: service.name.clone(),
        key: key.clone(),
        kind: kind::SERVICE.into(),
        doc: service.doc.clone(),
        traits: traits_of([], &service.options),
        span: service.span,
        ..Entry::default()
    });
    entries.extend(methods);
}

struct Outliner<'a> {
    schema: &'a Schema,
    entries: Vec<Entry>,
    /// For each entry below a root, the message whose fields lie below it.
    holders: Vec<Option<usize>>,
    shown: Vec<bool>,
    /// How many messages have each short name. Those of several packages may share one.
    namesakes: FxHashMap<&'a str, usize>,
    enums_shown: FxHashSet<&'a str>,
    values: usize,
    /// By file, and then by message and field number.
    stand_ins: FxHashMap<u32, FxHashMap<(usize, i32), usize>>,
}

impl<'a> Outliner<'a> {
    fn declare(&mut self, message: &Message, kind: &str, path: &str) -> usize {
        let extensions = joined(message.extension_numbers.iter().map(spell_range));
        let mut entry = Entry { path: path.into(), ..declaration(&message.head, "message", kind, extensions) };
        if message.head.file != 0 && self.namesakes.get(message.head.short_name.as_str()) > Some(&1) {
            entry.key = format!("message .{}", message.head.full_name);
        }
        self.entries.push(entry);
        self.entries.len() - 1
    }

    fn root(&mut self, root: &'a Message, path: &str) {
        let mut queue = VecDeque::from([(self.declare(root, kind::ROOT, path), root, 0)]);
        self.holders.push(Some(root.id));
        while let Some((parent, message, depth)) = queue.pop_front() {
            let is_repeat = std::mem::replace(&mut self.shown[message.id], true) && depth > 0;
            if is_repeat && self.entries.len() >= OUTLINE_FIELDS {
                continue;
            }
            for field in &message.fields {
                let inner = self.schema.message_of(self.schema.held_by(field));
                let inner = inner.filter(|it| !self.schema.is_built_in(&it.head));
                let mut above = std::iter::successors(Some(parent), |&at| self.entries[at].parent);
                if let Some(inner) =
                    inner.filter(|it| depth < MAX_DEPTH && !above.any(|at| self.holders[at] == Some(it.id)))
                {
                    queue.push_back((self.entries.len(), inner, depth + 1));
                }
                let entry = Entry { is_field: true, ..self.field(message, field, parent) };
                self.entries.push(entry);
                self.holders.push(inner.map(|it| it.id));
            }
        }
    }

    /// A registry minds every declaration. Each keeps its own fields, so that they are still compared when the paths
    /// to them change, as when a root is wrapped in a new message.
    fn other_message(&mut self, message: &'a Message, coverage: Coverage) {
        let kind = match coverage {
            Coverage::Followed => kind::INNER_MESSAGE,
            Coverage::Unused => kind::UNUSED_MESSAGE,
            Coverage::Ignored => kind::IGNORED_MESSAGE,
        };
        let parent = self.declare(message, kind, &message.head.short_name);
        for field in &message.fields {
            let mut entry = self.field(message, field, parent);
            entry.key += coverage.suffix();
            self.entries.push(entry);
        }
    }

    /// Entries with one span are one declaration. A descriptor has no spans, so each of its fields is given a byte.
    fn span(&mut self, message: &Message, field: &Field) -> Span {
        let span = field.spans.whole;
        if !span.range().is_empty() {
            return span;
        }
        let known = self.stand_ins.entry(span.file).or_default();
        let next = known.len();
        let at = *known.entry((message.id, field.number)).or_insert(next);
        Span::new(span.file, at..at + 1)
    }

    fn members(&mut self, field: &'a Field) -> Vec<String> {
        let Some(enumeration) = self.schema.held_by(field).kind.enumeration() else { return Vec::new() };
        self.values += enumeration.values.len();
        let is_shown = self.enums_shown.insert(&enumeration.head.full_name) || self.values <= REPEATED_VALUES;
        if is_shown { enumeration.values.iter().map(Member::spell).collect() } else { Vec::new() }
    }

    fn field(&mut self, message: &Message, field: &'a Field, parent: usize) -> Entry {
        let shown = || Printer::new(self.schema, Names::Proto).value(field, &field.default).to_string();
        let has_default = field.kind.is_scalar() && !field.is_repeated() && !field.default.is_zero();
        let is_own_key = field.json_name != crate::parse::camel_case(&field.name) && !field.is_extension;
        let oneof = message.oneof_of(field);
        let own = [
            (Entry::NUMBER, Some(field.number.to_string())),
            (Entry::DEFAULT, has_default.then(|| clip(&shown(), 200))),
            (traits::JSON_NAME, is_own_key.then(|| field.json_name.clone())),
            (traits::ONEOF, oneof.map(|it| it.name.clone())),
        ];
        Entry {
            path: qualify(&self.entries[parent].path, &field.name),
            key: format!("{}/{}", self.entries[parent].key, field.number),
            parent: Some(parent),
            kind: field.declared_as(),
            is_field: false,
            doc: field.doc.clone(),
            traits: traits_of(own, field.options.iter().chain(oneof.into_iter().flat_map(|it| &it.options))),
            members: self.members(field),
            span: self.span(message, field),
        }
    }
}
