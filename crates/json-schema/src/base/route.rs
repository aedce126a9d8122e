//! Places in a message.

use serde_json::Value;

use skew_format_kit::pointer;

use super::{Name, types::Types};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A property that a schema lists.
    Name(Name),
    /// An example of a map's key.
    Key(Name),
    Index(usize),
}

impl Step {
    pub fn name(&self) -> Option<&Name> {
        if let Step::Name(name) | Step::Key(name) = self { Some(name) } else { None }
    }

    /// The type of the value that it leads into.
    pub fn container(&self) -> Types {
        if self.name().is_some() { Types::OBJECT } else { Types::ARRAY }
    }

    pub fn take<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        match self {
            Step::Name(name) | Step::Key(name) => value.get(&**name),
            Step::Index(index) => value.get(index),
        }
    }
}

pub fn extended(route: &[Step], step: Step) -> Vec<Step> {
    route.iter().cloned().chain([step]).collect()
}

pub fn follow<'a>(route: &[Step], message: &'a Value) -> Option<&'a Value> {
    route.iter().try_fold(message, |value, step| step.take(value))
}

/// The dotted path, to which arrays and maps add nothing.
pub fn path(route: &[Step]) -> String {
    let names = route.iter().filter_map(|step| if let Step::Name(name) = step { Some(&**name) } else { None });
    names.collect::<Vec<_>>().join(".")
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") }
}

/// What is left of `path` below `name`, if it starts there. A name may itself hold dots.
pub fn below<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() || name.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// Each way to take a first name off `path`, with what is left.
pub fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..])).chain([(path, "")])
}

pub fn pointer(route: &[Step]) -> String {
    route.iter().fold(String::new(), |base, step| match step {
        Step::Name(name) | Step::Key(name) => pointer::child(&base, name),
        Step::Index(index) => format!("{base}/{index}"),
    })
}

pub fn of_pointer(pointer: &str, message: &Value) -> Vec<Step> {
    let mut route = Vec::new();
    for key in pointer::keys(pointer) {
        let index = key.parse().ok().filter(|_| follow(&route, message).is_some_and(Value::is_array));
        route.push(index.map_or_else(|| Step::Name(key.into()), Step::Index));
    }
    route
}
