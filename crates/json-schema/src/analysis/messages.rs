//! Whole messages: examples, users' own, and what a reader makes of one.

use serde_json::Value;
use skew_model::{
    Mark, MarkKind, Message, Misfit, Payload, Settings, Witness,
    text::{clip, code},
};

use super::{Graphs, sendable, solver};
use crate::{
    base::{
        graph::Id,
        route::{self, Step},
        types::Types,
    },
    schema::{Graph, ROOT},
    solve::{Doubt, Goal},
    validator::validate,
};

/// More would hide the ones that matter.
const MOST_MARKS: usize = 50;

/// With optional properties filled in, where that can be done.
pub(super) fn example(pair: &Graphs, goal: Goal) -> Option<Value> {
    [solver(pair).generous(), solver(pair)]
        .iter()
        .find_map(|solver| sendable(pair, solver, goal.clone()).ok().flatten())
}

/// With a path, that field holds a value of its own.
pub fn example_through(pair: &Graphs, through: Option<&str>) -> Option<Witness> {
    let writer = pair.writer.schema;
    let (route, nodes) = writer.find(ROOT, through.unwrap_or_default())?;
    let defaults = writer.about(nodes).into_iter().filter_map(|id| writer[id].default.clone());
    let telling = Goal::typed(!Types::NULL).except(defaults);
    let message = [telling, Goal::default()].into_iter().find_map(|goal| example(pair, goal.at(&route)))?;
    Some(witness(pair, message, &route))
}

fn cannot_check(doubt: Doubt) -> String {
    match doubt {
        Doubt::Keyword(word) => format!("Skew can't check this message against the schema's {}.", code(word)),
        _ => "This message is too large or too deeply nested for Skew to validate.".into(),
    }
}

/// Of several errors, the one nearest to `route` is shown.
pub fn witness(pair: &Graphs, written: Value, route: &[Step]) -> Witness {
    let (pointer, error) =
        match validate(pair.reader.schema, pair.settings.enforce_format, &written, &route::pointer(route)) {
            Ok(None) => {
                let mut marks = Marks::default();
                mark_differences(pair, (vec![ROOT], vec![ROOT]), &written, &mut Vec::new(), &mut marks);
                return Witness { read: Some(written.clone()), written, marks: marks.found, ..Witness::default() };
            }
            Ok(Some(rejection)) if rejection.pointer.is_empty() => (rejection.pointer, rejection.reason),
            Ok(Some(rejection)) => {
                (rejection.pointer.clone(), format!("at {}: {}", code(clip(&rejection.pointer, 100)), rejection.reason))
            }
            Err(doubt) => (String::new(), cannot_check(doubt)),
        };
    // For a property that is not allowed, the validator points at the object.
    let own = route::pointer(route);
    let is_child = own.rsplit_once('/').is_some_and(|it| it.0 == pointer) && route::follow(route, &written).is_some();
    rejected(written, if is_child { own } else { pointer }, error)
}

/// For a message that the reader accepts, and from which it gets nothing at `route`. The value may lie at `from`.
pub fn lost(pair: &Graphs, written: Value, route: &[Step], from: Option<&[Step]>) -> Witness {
    let (path, from_pointer) = (route::path(route), from.map(route::pointer));
    let text = match from {
        Some(from) => format!("{} never arrives as {}", code(route::path(from)), code(&path)),
        None => format!("{} never arrives", code(&path)),
    };
    let mut marks = Marks { found: Vec::new(), explained: [Some(path), from.map(route::path)] };
    mark_differences(pair, (vec![ROOT], vec![ROOT]), &written, &mut Vec::new(), &mut marks);
    let lost = Mark { kind: MarkKind::Lost, written: from_pointer, read: None, text };
    let mut witness = witness(pair, written, route);
    if witness.error.is_none() {
        witness.marks = marks.found;
    }
    witness.marks.insert(0, lost);
    witness
}

pub fn rejected(written: Value, pointer: String, error: String) -> Witness {
    let mark = Mark { kind: MarkKind::Error, written: Some(pointer), read: None, text: error.clone() };
    Witness { written, error: Some(error), marks: vec![mark], ..Witness::default() }
}

#[derive(Default)]
struct Marks {
    found: Vec<Mark>,
    /// Paths that get a mark of another kind.
    explained: [Option<String>; 2],
}

impl Marks {
    fn room(&self) -> usize {
        MOST_MARKS - self.found.len()
    }

    fn add(&mut self, path: String, kind: MarkKind, pointer: Option<String>, fate: &str) {
        let text = format!("{} {fate}", code(&path));
        if !self.explained.contains(&Some(path)) {
            self.found.push(Mark { kind, written: pointer.clone(), read: pointer, text });
        }
    }
}

/// Marks the properties that only one side knows.
fn mark_differences(
    pair: &Graphs,
    (sent, known): (Vec<Id>, Vec<Id>),
    value: &Value,
    at: &mut Vec<Step>,
    marks: &mut Marks,
) {
    let (writer, reader) = (pair.writer.schema, pair.reader.schema);
    let inner: Vec<(Step, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(name, it)| (Step::Name(name.as_str().into()), it)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, it)| (Step::Index(index), it)).collect(),
        _ => return,
    };
    let (sent, known) = (writer.about(sent), reader.about(known));
    for (step, inner) in inner {
        let (below, is_named) = (reader.step(&known, &step), step.name().is_some());
        let sent = writer.step(&sent, &step).unwrap_or_default();
        at.push(step);
        match below {
            _ if marks.room() == 0 => {}
            Some(known) => mark_differences(pair, (sent, known), inner, at, marks),
            None if is_named && reader.lists_properties(&known) => {
                let fate = format!("is ignored, because {} doesn't know it", pair.reader.name);
                marks.add(route::path(at), MarkKind::Skipped, Some(route::pointer(at)), &fate);
            }
            None => {}
        }
        at.pop();
    }
    if value.is_object() && marks.room() > 0 {
        let declared = writer.properties(&sent);
        let new = reader
            .properties(&known)
            .into_iter()
            .filter(|(name, _)| !declared.contains_key(name) && value.get(&**name).is_none());
        for (name, ids) in new.take(marks.room()) {
            let has_default = reader.about(ids).iter().any(|&id| reader[id].default.is_some());
            let fate = if has_default { "is absent, and validators don't fill in its default" } else { "is absent" };
            marks.add(route::join(&route::path(at), &name), MarkKind::Defaulted, None, fate);
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = std::str::from_utf8(bytes).map_err(|_| "These bytes are not UTF-8 text, so they are not JSON.")?;
    let document = skew_json_text::parse(text, 0).map_err(|error| error.message)?;
    if document.comments.is_empty() {
        Ok(document.root.to_value())
    } else {
        Err("A JSON message can't hold comments.".into())
    }
}

pub fn write(writer: &Graph, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
    let bytes = match payload {
        Payload::Json(text) => text.as_bytes(),
        Payload::Bare(bytes) | Payload::Framed(bytes) => bytes,
    };
    let whole = |reason| Misfit { path: String::new(), reason };
    let value = parse(bytes).map_err(whole)?;
    match validate(writer, settings.enforce_format, &value, "").map_err(|doubt| whole(cannot_check(doubt)))? {
        None => Ok(Message { bytes: bytes.to_vec(), type_name: None }),
        Some(rejection) => {
            Err(Misfit { path: route::path(&route::of_pointer(&rejection.pointer, &value)), reason: rejection.reason })
        }
    }
}

pub fn read(pair: &Graphs, message: &Message) -> Witness {
    parse(&message.bytes)
        .map_or_else(|error| rejected(Value::Null, String::new(), error), |value| witness(pair, value, &[]))
}
