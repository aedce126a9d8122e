//! Karapace. It pairs plain fields by number and oneofs by name, each on their own, and follows a field into its
//! message only if the two types have one name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Group, Messages, Rejection, group, is_compared};
use crate::schema::{Field, Message, Oneof, Origin, Schema, TypeId, qualify};

/// Python allows 1,000 nested calls, and Karapace makes four for each message that it follows.
const MAX_DEPTH: usize = 240;

pub(super) fn compare<'a>(reader: &'a Schema, writer: &'a Schema) -> Result<Vec<Rejection<'a>>, String> {
    let mut comparison = Comparison {
        reader: Names::new(reader),
        writer: Names::new(writer),
        open: Vec::new(),
        done: FxHashSet::default(),
        rejections: Vec::new(),
    };
    match comparison.declarations(None, (&reader.top, &writer.top), true) {
        Ok(()) => {
            let mut seen = FxHashSet::default();
            comparison
                .rejections
                .retain(|it| seen.insert((it.code, it.writer.message.map(|it| it.id), it.writer.number())));
            Ok(comparison.rejections)
        }
        Err(TooDeep) => Err(format!("Karapace runs out of stack on messages that are nested over {MAX_DEPTH} deep.")),
    }
}

struct TooDeep;

/// One side's types, as Karapace finds them.
struct Names<'a> {
    schema: &'a Schema,
    /// By the enclosing message.
    nested: FxHashMap<usize, Vec<TypeId>>,
    /// The short names of the main file's messages that enclose a type.
    enclosing: FxHashSet<&'a str>,
    /// Comparing a message files its nested types again, directly under the package, over whatever was there.
    refiled: FxHashMap<String, TypeId>,
}

impl<'a> Names<'a> {
    fn new(schema: &'a Schema) -> Self {
        let messages =
            schema.messages.iter().filter(|it| it.origin == Origin::Declared).map(|it| TypeId::Message(it.id));
        let mut nested: FxHashMap<usize, Vec<TypeId>> = FxHashMap::default();
        for id in messages.chain((0..schema.enums.len()).map(TypeId::Enum)) {
            if let Some(parent) = schema.head(id).parent {
                nested.entry(parent).or_default().push(id);
            }
        }
        let enclosing = nested.keys().map(|&id| schema.messages[id].head.short_name.as_str()).collect();
        Names { schema, nested, enclosing, refiled: FxHashMap::default() }
    }

    fn refile(&mut self, parent: usize, prefix: &str) {
        for id in self.nested.get(&parent).cloned().unwrap_or_default() {
            let name = qualify(prefix, &self.schema.head(id).name);
            if let TypeId::Message(message) = id {
                self.refile(message, &name);
            }
            self.refiled.insert(name, id);
        }
    }

    /// The type, and its name without the package. `scope` is where the comparison started in the main file, even
    /// for a field of a message that it has followed since. Built-in types are never found.
    fn find(&self, field: &Field, scope: &str) -> Option<(TypeId, String)> {
        let package = &self.schema.main().package;
        let lookup = |name: String| {
            // With no package to cut off, it still cuts off one character for the dot.
            let without = |package: &str| name.get(package.len() + 1..).unwrap_or_default().to_owned();
            if let Some(&id) = self.refiled.get(&name) {
                return Some((id, without(package)));
            }
            let id = *self.schema.types.get(&name)?;
            let (head, file) = (self.schema.head(id), self.schema.head(id).file);
            let short = if file == 0 { without(package) } else { head.short_name.clone() };
            (!self.schema.files[file].built_in).then_some((id, short))
        };
        if let Some(absolute) = field.type_name.strip_prefix('.') {
            return lookup(absolute.into());
        }
        let scopes = [scope].into_iter().chain(scope.rmatch_indices('.').map(|(dot, _)| &scope[..dot])).chain([""]);
        let names = scopes.map(|scope| qualify(&qualify(package, scope), &field.type_name));
        names.chain([field.type_name.clone()]).find_map(lookup)
    }

    fn class(&self, field: &'a Field, scope: &str) -> Class<'a> {
        if let Some((key, value)) = self.schema.entry_of(field) {
            return Class::Map(key, value);
        }
        match group(&field.kind).filter(|_| field.kind.enumeration().is_none()) {
            Some(group) => Class::Scalar(group),
            None => match self.find(field, scope) {
                Some((TypeId::Enum(_), _)) => Class::Scalar(Group::Varint),
                Some((TypeId::Message(id), name)) => Class::Named(Some((&self.schema.messages[id], name))),
                None => Class::Named(None),
            },
        }
    }
}

enum Class<'a> {
    Scalar(Group),
    Map(&'a Field, &'a Field),
    /// A message, or any name that is not found.
    Named(Option<(&'a Message, String)>),
}

struct Comparison<'a> {
    reader: Names<'a>,
    writer: Names<'a>,
    /// The writer's messages that are being compared, and where in the main file that started.
    open: Vec<(usize, &'a str)>,
    /// Karapace compares a message at each use, which takes exponential time and finds the same.
    done: FxHashSet<(usize, usize, &'a str)>,
    rejections: Vec<Rejection<'a>>,
}

impl<'a> Comparison<'a> {
    /// `is_lexical` holds while the comparison follows declarations from the top of the file, and not fields.
    fn declarations(
        &mut self,
        parent: Option<&'a Message>,
        (readers, writers): (&[usize], &[usize]),
        is_lexical: bool,
    ) -> Result<(), TooDeep> {
        let (reader, writer) = (self.reader.schema, self.writer.schema);
        let by_name: FxHashMap<&str, &Message> =
            readers.iter().map(|&id| &reader.messages[id]).map(|it| (it.head.name.as_str(), it)).collect();
        for written in writers.iter().map(|&id| &writer.messages[id]) {
            let scope = parent.map_or(reader.main().package.as_str(), |it| &it.head.full_name);
            match by_name.get(written.head.name.as_str()) {
                Some(read) => self.message((read, written), is_lexical)?,
                None if reader.types.contains_key(&qualify(scope, &written.head.name)) => {}
                None => {
                    self.rejections.push(Rejection::new("MESSAGE_DROP", Cause::MessageRemoved, parent, Some(written)))
                }
            }
        }
        Ok(())
    }

    fn scope(&self) -> &'a str {
        self.open.last().map_or("", |(_, scope)| scope)
    }

    fn message(&mut self, messages @ (reader, writer): Messages<'a>, is_lexical: bool) -> Result<(), TooDeep> {
        let name = writer.head.short_name.as_str();
        let is_scope = is_lexical && (self.reader.enclosing.contains(name) || self.writer.enclosing.contains(name));
        let scope = if is_scope { name } else { self.scope() };
        if self.open.iter().any(|(id, _)| *id == writer.id)
            || !self.done.insert((reader.id, writer.id, scope)) && !is_lexical
        {
            return Ok(());
        }
        if self.open.len() == MAX_DEPTH {
            return Err(TooDeep);
        }
        self.open.push((writer.id, scope));
        self.plain_fields(messages)?;
        self.oneofs(messages)?;
        for (names, message) in [(&mut self.reader, reader), (&mut self.writer, writer)] {
            names.refile(message.id, &names.schema.main().package);
        }
        self.declarations(Some(reader), (&reader.nested, &writer.nested), is_lexical)?;
        self.open.pop();
        Ok(())
    }

    fn plain_fields(&mut self, messages @ (reader, writer): Messages<'a>) -> Result<(), TooDeep> {
        let is_plain = |field: &&Field| field.oneof.is_none() && is_compared(field);
        for oneof in &reader.oneofs {
            let mut moved =
                reader.members(oneof).filter_map(|read| Some((read, writer.field(read.number).filter(is_plain)?)));
            if let Some(((read, written), _)) = moved.next().zip(moved.next()) {
                let rejection = Rejection::of_fields(messages, Some(read), Some(written));
                self.rejections.push(rejection("FEW_FIELDS_CONVERTED_TO_ONE_OF", Cause::GatheredInOneof));
            }
        }
        for written in writer.fields.iter().filter(is_plain) {
            let read = reader.field(written.number).filter(is_compared);
            if read.is_some_and(|it| it.oneof.is_some()) {
                continue;
            }
            if let Some(namesake) =
                reader.named(&written.name).filter(is_plain).filter(|it| it.number != written.number)
            {
                self.rejections.push(Rejection::of_fields(messages, Some(namesake), Some(written))(
                    "FIELD_TAG_ALTER",
                    Cause::Number,
                ));
            }
            if let Some(read) = read {
                self.types((read, written), &Rejection::of_fields(messages, Some(read), Some(written)))?;
            }
        }
        Ok(())
    }

    fn oneofs(&mut self, messages @ (reader, writer): Messages<'a>) -> Result<(), TooDeep> {
        let by_name: FxHashMap<&str, &Oneof> = reader.oneofs.iter().map(|it| (it.name.as_str(), it)).collect();
        for (was, now) in writer.oneofs.iter().filter_map(|was| Some((was, by_name.get(was.name.as_str())?))) {
            for written in writer.members(was).filter(is_compared) {
                let read = reader.field(written.number).filter(is_compared);
                let rejection = Rejection::of_fields(messages, read, Some(written));
                match read.filter(|it| now.numbers.binary_search(&it.number).is_ok()) {
                    Some(read) => self.types((read, written), &rejection)?,
                    None => self.rejections.push(rejection("ONE_OF_FIELD_DROP", Cause::LeftOneof)),
                }
            }
        }
        Ok(())
    }

    fn types(
        &mut self,
        (read, written): (&'a Field, &'a Field),
        rejection: &dyn Fn(&'static str, Cause) -> Rejection<'a>,
    ) -> Result<(), TooDeep> {
        let scope = self.scope();
        match (self.reader.class(read, scope), self.writer.class(written, scope)) {
            (Class::Map(key, value), Class::Map(old_key, old_value)) => {
                self.types((key, old_key), rejection)?;
                self.types((value, old_value), rejection)?;
            }
            (Class::Scalar(now), Class::Scalar(was)) => {
                if was != Group::Text && read.label != written.label {
                    self.rejections.push(rejection("FIELD_LABEL_ALTER", Cause::Label));
                }
                if now != was {
                    self.rejections.push(rejection("FIELD_KIND_ALTER", Cause::Kind));
                }
            }
            (Class::Named(Some((read, now))), Class::Named(Some((written, was)))) if now == was => {
                self.message((read, written), false)?
            }
            (Class::Named(Some(_)), Class::Named(Some(_))) => {}
            (Class::Named(_), Class::Named(_)) if read.type_name == written.type_name => {}
            (Class::Named(_), Class::Named(_)) => self.rejections.push(rejection("FIELD_TYPE_ALTER", Cause::TypeName)),
            _ => self.rejections.push(rejection("FIELD_KIND_ALTER", Cause::Kind)),
        }
        Ok(())
    }
}
