//! Whole messages: examples, users' own, and what a reader makes of one.

use serde_json::Value;
use skew_model::{
    Mark, MarkKind, Message, Misfit, Payload, Settings, Witness,
    text::{clip, code},
};

use super::{Graphs, sendable, solver, strict::lists_properties};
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
        Doubt::Keyword(word) => format!("Skew cannot check this message against the schema's {}.", code(word)),
        _ => "Checking this message would take the validator too long or too deep.".into(),
    }
}

/// Of several errors, the one nearest to `route` is shown.
pub fn witness(pair: &Graphs, written: Value, route: &[Step]) -> Witness {
    let (pointer, error) =
        match validate(pair.reader.schema, pair.settings.enforce_format, &written, &route::pointer(route)) {
            Ok(None) => {
                let mut marks = Vec::new();
                mark_differences(pair, (vec![ROOT], vec![ROOT]), &written, &mut Vec::new(), &mut marks);
                return Witness { read: Some(written.clone()), written, marks, ..Witness::default() };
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

pub fn rejected(written: Value, pointer: String, error: String) -> Witness {
    let mark = Mark { kind: MarkKind::Error, written: Some(pointer), read: None, text: error.clone() };
    Witness { written, error: Some(error), marks: vec![mark], ..Witness::default() }
}

/// Marks the properties that only one side knows.
fn mark_differences(
    pair: &Graphs,
    (sent, known): (Vec<Id>, Vec<Id>),
    value: &Value,
    at: &mut Vec<Step>,
    marks: &mut Vec<Mark>,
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
            _ if marks.len() >= MOST_MARKS => {}
            Some(known) => mark_differences(pair, (sent, known), inner, at, marks),
            None if is_named && lists_properties(reader, &known) => {
                let text = format!("{} is unknown to {}, which ignores it", code(route::path(at)), pair.reader.name);
                marks.push(Mark {
                    kind: MarkKind::Skipped,
                    written: Some(route::pointer(at)),
                    read: Some(route::pointer(at)),
                    text,
                });
            }
            None => {}
        }
        at.pop();
    }
    if value.is_object() && marks.len() < MOST_MARKS {
        let declared = writer.properties(&sent);
        let new = reader
            .properties(&known)
            .into_iter()
            .filter(|(name, _)| !declared.contains_key(name) && value.get(&**name).is_none());
        for (name, ids) in new.take(MOST_MARKS - marks.len()) {
            let has_default = reader.about(ids).iter().any(|&id| reader[id].default.is_some());
            let aside = if has_default { "; a validator does not fill in its default" } else { "" };
            let text = format!("{} is absent{aside}", code(route::join(&route::path(at), &name)));
            marks.push(Mark { kind: MarkKind::Defaulted, written: None, read: None, text });
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Value, String> {
    let text = std::str::from_utf8(bytes).map_err(|_| "These bytes are not UTF-8 text, so they are not JSON.")?;
    let document = skew_json_text::parse(text, 0).map_err(|error| error.message)?;
    if document.comments.is_empty() {
        Ok(document.root.to_value())
    } else {
        Err("A JSON message cannot hold comments.".into())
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
