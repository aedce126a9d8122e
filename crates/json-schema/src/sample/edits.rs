//! Edits to sample events: the parts of fixes, and typical changes. A field is changed in every sample at once.

use serde_json::Value;
use skew_json_text::{
    Node as Json,
    edit::{self, Edit, quote},
};
use skew_model::{Side, Variation, text::code};

use super::infer::{events, is_list_of_events};
use crate::{
    base::{
        graph::Id,
        route::{self, Step},
        types::Types,
    },
    edits::successor,
    schema::{Graph, ROOT},
};

/// A version's text, and its events.
pub struct Samples<'a> {
    text: &'a str,
    pub events: Vec<Json<'a>>,
}

impl<'a> Samples<'a> {
    pub fn of(side: Side<'a, Graph>) -> Self {
        let text = side.source.main();
        Samples { text, events: events(text).unwrap_or_default() }
    }

    /// Edits each object at `route`, in which an index stands for every item.
    fn each<E: IntoIterator<Item = Edit>>(&self, route: &[Step], change: impl Fn(&Json) -> E) -> String {
        let mut found: Vec<&Json> = self.events.iter().collect();
        for step in route {
            found = match step.name() {
                Some(name) => found.iter().filter_map(|json| json.get(name)).collect(),
                None => found.iter().filter_map(|json| json.as_array()).flatten().collect(),
            };
        }
        edit::apply(self.text, found.into_iter().filter(|json| json.as_object().is_some()).flat_map(change))
    }

    /// Gives the field to the objects that lack it.
    pub fn adding(&self, route: &[Step], name: &str, json: &str) -> String {
        self.each(route, |object| object.get(name).is_none().then(|| edit::set_member(self.text, object, name, json)))
    }

    pub fn removing(&self, route: &[Step], name: &str) -> String {
        self.each(route, |object| {
            let members = object.as_object().unwrap_or_default();
            edit::remove(
                self.text,
                object,
                &(0..members.len()).filter(|&at| members[at].key == name).collect::<Vec<_>>(),
            )
        })
    }

    /// `rewrite` makes the members that take this one's place, from the text of its value.
    pub fn rewriting<'n>(
        &self,
        route: &[Step],
        name: &str,
        rewrite: impl Fn(&str) -> Vec<(&'n str, String)>,
    ) -> String {
        self.each(route, |object| {
            let member = object.member(name)?;
            let members = rewrite(&self.text[member.value.span.range()]).into_iter();
            let spelled: Vec<String> =
                members.map(|(name, json)| edit::member(self.text, object, name, &json)).collect();
            Some(edit::replace(member.span, spelled.join(", ")))
        })
    }

    pub fn with_events(&self, events: &[Value]) -> String {
        let spread = self.events.first().is_some_and(|first| self.text[first.span.range()].contains('\n'));
        let added: Vec<String> =
            events.iter().map(|event| if spread { format!("{event:#}") } else { event.to_string() }).collect();
        match skew_json_text::parse(self.text, 0).map(|document| document.root) {
            Ok(list) if list.as_array().is_some_and(is_list_of_events) => {
                edit::apply(self.text, [edit::append(self.text, &list, &added)])
            }
            _ => format!("{}\n{}\n", self.text.trim_end(), added.join("\n")),
        }
    }

    /// A further sample: the first that has something at `route`, changed there.
    pub fn with_variant(&self, route: &[Step], change: impl Fn(&mut Value)) -> Option<String> {
        self.events.iter().find_map(|event| {
            let mut event = event.to_value();
            change(event.pointer_mut(&route::pointer(route))?);
            Some(self.with_events(&[event]))
        })
    }
}

/// The text of the first value that the samples have at `route`.
pub fn first_value<'a>(side: Side<'a, Graph>, route: &[Step]) -> Option<&'a str> {
    let id = route.iter().try_fold(ROOT, |id: Id, step| side.schema.step(&[id], step)?.first().copied())?;
    Some(side.source.slice(side.schema[id].span))
}

pub fn variations(side: Side<Graph>) -> Vec<Variation> {
    let (samples, root) = (Samples::of(side), &side.schema[ROOT]);
    let note = if root.properties.contains_key("note") {
        successor("note", |it| root.properties.contains_key(it))
    } else {
        "note".into()
    };
    let optional = |value: Value| {
        samples.with_variant(&[], |event| _ = event.as_object_mut().map(|it| it.insert(note.clone(), value.clone())))
    };
    let mut found = vec![
        (format!("add an optional {}", code(&note)), optional("by phone".into())),
        (format!("add {} to every event", code(&note)), Some(samples.adding(&[], &note, "\"by phone\""))),
    ];
    let last = |test: &dyn Fn(&str, Types) -> bool| {
        root.properties.iter().rfind(|(name, id)| test(name, side.schema.types(**id))).map(|it| it.0)
    };
    let set = |name: &str, new_name: &str, json: &dyn Fn(&str) -> String| {
        Some(samples.rewriting(&[], name, |own| vec![(new_name, json(own))]))
    };
    if let Some(name) = last(&|name, _| root.required.contains(name)) {
        let new_name = successor(name, |it| root.properties.contains_key(it));
        found.push((format!("remove {}", code(name)), Some(samples.removing(&[], name))));
        found.push((
            format!("make {} optional", code(name)),
            samples.with_variant(&[], |event| _ = event.as_object_mut().map(|it| it.shift_remove(&**name))),
        ));
        found.push((format!("rename {} to {}", code(name), code(&new_name)), set(name, &new_name, &str::to_owned)));
        found.push((
            format!("let {} be null", code(name)),
            samples.with_variant(&[Step::Name(name.clone())], |value| *value = Value::Null),
        ));
        found.push((
            format!("turn {} into an object", code(name)),
            set(name, name, &|own| format!("{{\"value\": {own}}}")),
        ));
    }
    if let Some(name) = last(&|name, _| !root.required.contains(name)) {
        let value = first_value(side, &[Step::Name(name.clone())]);
        found.push((format!("remove the optional {}", code(name)), Some(samples.removing(&[], name))));
        found.push((format!("make {} required", code(name)), value.map(|json| samples.adding(&[], name, json))));
    }
    if let Some(name) = last(&|_, types| types == Types::INTEGER) {
        found.push((format!("let {} have a fraction", code(name)), set(name, name, &|own| format!("{own}.5"))));
        found.push((format!("turn {} into a string", code(name)), set(name, name, &quote)));
    }
    // With the removal above, this is a name that comes back with another type.
    found.push((format!("add an optional {} that is a number", code(&note)), optional(7.into())));
    found
        .into_iter()
        .filter_map(|(title, text)| Some(Variation { title, text: text.filter(|it| it != samples.text)? }))
        .collect()
}
