//! Confluent Schema Registry. It pairs messages by name and fields by number, and rejects nothing inside an enum.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Group, Messages, Rejection, group, is_compared, is_required};
use crate::schema::{Field, Label, Message, Oneof, Origin, Schema};

pub(super) fn compare<'a>(reader: &'a Schema, writer: &'a Schema) -> Vec<Rejection<'a>> {
    let mut comparison =
        Comparison { reader, writer, nodes: Vec::new(), index: FxHashMap::default(), rejections: Vec::new() };
    if reader.main().package != writer.main().package {
        comparison.rejections.push(Rejection::new("PACKAGE_CHANGED", Cause::Package, None, None));
    }
    comparison.declarations(None, &reader.top, &writer.top);
    let mut at = 0;
    while at < comparison.nodes.len() {
        let before = comparison.rejections.len();
        comparison.message(at);
        comparison.nodes[at].is_rejected = comparison.rejections.len() > before;
        at += 1;
    }
    comparison.blame_users();
    comparison.rejections
}

/// Two messages to compare. A queue of these stands in for recursion.
struct Node<'a> {
    messages: Messages<'a>,
    is_rejected: bool,
    /// The nodes that declare it, and those that use it from another file, with what they get if it is rejected.
    users: Vec<(usize, Option<Rejection<'a>>)>,
}

struct Comparison<'a> {
    reader: &'a Schema,
    writer: &'a Schema,
    nodes: Vec<Node<'a>>,
    index: FxHashMap<(usize, usize), usize>,
    rejections: Vec<Rejection<'a>>,
}

impl<'a> Comparison<'a> {
    fn enqueue(&mut self, messages: Messages<'a>, user: Option<(usize, Option<Rejection<'a>>)>) {
        let at = *self.index.entry((messages.0.id, messages.1.id)).or_insert(self.nodes.len());
        if at == self.nodes.len() {
            self.nodes.push(Node { messages, is_rejected: false, users: Vec::new() });
        }
        self.nodes[at].users.extend(user);
    }

    /// A field whose imported type has a rejected change is itself rejected.
    fn blame_users(&mut self) {
        let mut rejected: Vec<usize> = (0..self.nodes.len()).filter(|&at| self.nodes[at].is_rejected).collect();
        while let Some(at) = rejected.pop() {
            for (user, rejection) in std::mem::take(&mut self.nodes[at].users) {
                self.rejections.extend(rejection);
                rejected.push(user);
            }
        }
    }

    fn declarations(&mut self, parent: Option<usize>, readers: &[usize], writers: &[usize]) {
        let (reader, writer) = (self.reader, self.writer);
        let by_name: FxHashMap<&str, &Message> =
            readers.iter().map(|&id| &reader.messages[id]).map(|it| (it.head.name.as_str(), it)).collect();
        for written in writers.iter().map(|&id| &writer.messages[id]).filter(|it| it.origin == Origin::Declared) {
            match by_name.get(written.head.name.as_str()) {
                Some(read) => self.enqueue((read, written), parent.map(|at| (at, None))),
                None => {
                    let enclosing = parent.map(|at| self.nodes[at].messages.0);
                    self.rejections.push(Rejection::new(
                        "MESSAGE_REMOVED",
                        Cause::MessageRemoved,
                        enclosing,
                        Some(written),
                    ));
                }
            }
        }
    }

    fn message(&mut self, at: usize) {
        let messages @ (reader, writer) = self.nodes[at].messages;
        self.rejections.extend(reader.oneofs.iter().filter_map(|oneof| gathered(messages, oneof)));
        let names: FxHashSet<&str> = reader.oneofs.iter().map(|it| it.name.as_str()).collect();
        let survives = |oneof: &Oneof| {
            names.contains(oneof.name.as_str()) || oneof.numbers.iter().any(|&it| reader.field(it).is_some())
        };
        let surviving: Vec<bool> = writer.oneofs.iter().map(survives).collect();
        for written in writer.fields.iter().filter(is_compared) {
            let rejection = Rejection::of_fields(messages, None, Some(written));
            match (reader.field(written.number).filter(is_compared), written.oneof) {
                (Some(read), _) => {
                    self.types(at, (read, written), &Rejection::of_fields(messages, Some(read), Some(written)))
                }
                (None, Some(oneof)) if surviving[oneof] => {
                    self.rejections.push(rejection("ONEOF_FIELD_REMOVED", Cause::LeftOneof))
                }
                (None, None) if is_required(written) => {
                    self.rejections.push(rejection("REQUIRED_FIELD_REMOVED", Cause::Required))
                }
                (None, _) => {}
            }
        }
        for read in reader.fields.iter().filter(is_compared).filter(|it| is_required(it)) {
            if writer.field(read.number).filter(is_compared).is_none() {
                self.rejections
                    .push(Rejection::of_fields(messages, Some(read), None)("REQUIRED_FIELD_ADDED", Cause::Required));
            }
        }
        self.declarations(Some(at), &reader.nested, &writer.nested);
    }

    fn types(
        &mut self,
        at: usize,
        (read, written): (&'a Field, &'a Field),
        rejection: &dyn Fn(&'static str, Cause) -> Rejection<'a>,
    ) {
        let entries = (self.reader.entry_of(read), self.writer.entry_of(written));
        let (code, cause) = match (entries, group(&read.kind), group(&written.kind)) {
            ((Some(read), Some(written)), ..) => {
                self.types(at, (read.0, written.0), rejection);
                return self.types(at, (read.1, written.1), rejection);
            }
            (_, Some(now), Some(was)) if now != was => ("FIELD_SCALAR_KIND_CHANGED", Cause::Kind),
            (_, Some(now), Some(_)) => {
                let are_written = read.label != Label::None && written.label != Label::None;
                if now == Group::Text || !are_written || read.label == written.label {
                    return;
                }
                ("FIELD_NUMERIC_LABEL_CHANGED", Cause::Label)
            }
            ((None, None), None, None) => match (self.reader.message_of(read), self.writer.message_of(written)) {
                (Some(read), Some(written)) if read.head.short_name == written.head.short_name => {
                    if !self.is_settled(read, written) {
                        self.enqueue(
                            (read, written),
                            Some((at, Some(rejection("FIELD_NAMED_TYPE_CHANGED", Cause::ImportedType)))),
                        );
                    }
                    return;
                }
                (None, _) | (_, None) if read.type_name == written.type_name => return,
                _ => ("FIELD_NAMED_TYPE_CHANGED", Cause::TypeName),
            },
            _ => ("FIELD_KIND_CHANGED", Cause::Kind),
        };
        self.rejections.push(rejection(code, cause));
    }

    /// Whether both are in the main file, or in one reference. Equal names and texts are taken for one reference.
    fn is_settled(&self, read: &Message, written: &Message) -> bool {
        let (now, was) = (&self.reader.files[read.head.file], &self.writer.files[written.head.file]);
        let is_one_file = now.name == was.name && now.text_digest == was.text_digest;
        (read.head.file, written.head.file) == (0, 0) || is_one_file && (now.built_in || now.direct && was.direct)
    }
}

/// A oneof whose members come from more than one place: each plain field is a place, and so is each oneof.
fn gathered<'a>(messages @ (reader, writer): Messages<'a>, oneof: &'a Oneof) -> Option<Rejection<'a>> {
    let members = reader.members(oneof).filter(is_compared);
    let moved: Vec<_> =
        members.filter_map(|read| Some((read, writer.field(read.number).filter(is_compared)?))).collect();
    let plain = moved.iter().filter(|(_, written)| written.oneof.is_none()).count();
    let oneofs: FxHashSet<usize> = moved.iter().filter_map(|(_, written)| written.oneof).collect();
    let code = if plain > 1 { "MULTIPLE_FIELDS_MOVED_TO_ONEOF" } else { "FIELD_MOVED_TO_EXISTING_ONEOF" };
    let &(read, written) = moved.first().filter(|_| plain + oneofs.len() > 1)?;
    Some(Rejection::of_fields(messages, Some(read), Some(written))(code, Cause::GatheredInOneof))
}
