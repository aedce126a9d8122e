//! Confluent's rules for objects and arrays, which turn on whether their content model is open or closed.

use skew_model::Policy;

use super::{Confluent, Sided};
use crate::{
    base::{Name, graph::Id, route::Step},
    registry::{Judge, Notes, Stop, any_key},
    schema::Graph,
};

/// What a keyword such as `additionalProperties` says of the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Absent,
    True,
    False,
    Schema(Id),
}

impl Rest {
    fn additional(graph: &Graph, slot: Option<Id>) -> Rest {
        slot.map_or(Rest::Absent, |id| {
            graph[id].literal.map_or(Rest::Schema(id), |it| if it { Rest::True } else { Rest::False })
        })
    }

    /// Here, and only here, `{}` is as good as `true`.
    fn unevaluated(graph: &Graph, slot: Option<Id>) -> Rest {
        if slot.is_some_and(|id| graph[id].accepts_all()) { Rest::True } else { Rest::additional(graph, slot) }
    }

    fn is_open(self) -> bool {
        matches!(self, Rest::Absent | Rest::True)
    }
}

/// What an object says of a name that it does not list, or a tuple of a position.
enum Model {
    Open,
    Covered(Id),
    Closed,
}

struct Content {
    additional: Rest,
    unevaluated: Rest,
}

impl Content {
    fn model(&self) -> Model {
        match (self.additional, self.unevaluated) {
            (Rest::False, _) => Model::Closed,
            (Rest::Schema(id), _) | (_, Rest::Schema(id)) => Model::Covered(id),
            (_, Rest::False) => Model::Closed,
            _ => Model::Open,
        }
    }
}

impl<'a> Confluent<'a> {
    fn object_content(&self, sided: Sided) -> Content {
        let (graph, node) = (&self.side(sided).graph, self.node(sided));
        Content {
            additional: Rest::additional(graph, node.slot("additionalProperties")),
            unevaluated: Rest::unevaluated(graph, node.slot("unevaluatedProperties")),
        }
    }

    fn model_for(&self, sided: Sided, name: &str) -> Model {
        let patterns = &self.node(sided).patterns;
        match (patterns.iter().find(|it| it.0.matches(name) == Some(true)), self.object_content(sided).model()) {
            (Some(matching), _) => Model::Covered(matching.1),
            (None, Model::Open) if !patterns.is_empty() => Model::Closed,
            (None, model) => model,
        }
    }

    /// The schema of every item, the tuple, and the rest.
    fn array_content(&self, sided: Sided) -> (Option<Id>, &'a [Id], Content) {
        let (graph, node) = (&self.side(sided).graph, self.node(sided));
        let (tuple, items) = (node.list("items").or(node.list("prefixItems")), node.slot("items"));
        let is_rest = node.draft.is_modern() && items.is_some_and(|id| tuple.is_some() || graph[id].literal.is_some());
        let (every, additional) = if is_rest { (None, items) } else { (items, node.slot("additionalItems")) };
        let unevaluated = Rest::unevaluated(graph, node.slot("unevaluatedItems"));
        (every, tuple.unwrap_or_default(), Content { additional: Rest::additional(graph, additional), unevaluated })
    }

    fn has_default(&self, sided: Sided, id: Id) -> bool {
        let graph = &self.side(sided).graph;
        graph[id].default.is_some() && (graph[id].draft.is_modern() || !graph[id].has("$ref"))
    }
}

impl Judge<Confluent<'_>> {
    fn is_strict(&self) -> bool {
        self.rules.policy == Policy::Strict
    }

    fn inside(
        &mut self,
        notes: &mut Notes<Sided>,
        step: Option<Step>,
        writer: (Sided, Id),
        reader: (Sided, Id),
    ) -> Result<bool, Stop> {
        self.descend(notes, step, self.rules.at(writer.0, writer.1), self.rules.at(reader.0, reader.1))
    }

    pub(super) fn objects(&mut self, notes: &mut Notes<Sided>, writer: Sided, reader: Sided) -> Result<(), Stop> {
        let (written, read) = (self.rules.node(writer), self.rules.node(reader));
        for (name, &new) in read.properties.iter() {
            let Some(&old) = written.properties.get(name) else {
                self.property_added(notes, name, writer, (reader, new))?;
                continue;
            };
            if read.required.contains(name) && !written.required.contains(name) && !self.rules.has_default(reader, new)
            {
                notes.refuse_name(name, "REQUIRED_ATTRIBUTE_ADDED", "required");
            }
            self.inside(notes, Some(Step::Name(name.clone())), (writer, old), (reader, new))?;
        }
        for (name, &old) in written.properties.iter().filter(|it| !read.properties.contains_key(it.0)) {
            self.property_removed(notes, name, (writer, old), reader)?;
        }
        self.dependencies(notes, writer, reader)?;
        let (old, new) = (self.rules.object_content(writer), self.rules.object_content(reader));
        self.rests(notes, (writer, old), (reader, new), true)
    }

    fn property_added(
        &mut self,
        notes: &mut Notes<Sided>,
        name: &Name,
        writer: Sided,
        (reader, new): (Sided, Id),
    ) -> Result<(), Stop> {
        let (required, default) =
            (self.rules.node(reader).required.contains(name), self.rules.has_default(reader, new));
        let model = self.rules.model_for(writer, name);
        if let Model::Covered(cover) = model
            && !self.inside(notes, Some(Step::Name(name.clone())), (writer, cover), (reader, new))?
            && self.is_strict()
        {
            notes.refuse_name(
                name,
                "PROPERTY_ADDED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL",
                "additionalProperties",
            );
        }
        let (code, keyword) = match model {
            Model::Open if self.rules.side(reader).graph[new].accepts_all() => return Ok(()),
            Model::Open if required && !default => ("REQUIRED_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", "required"),
            Model::Open if required && self.is_strict() => {
                ("REQUIRED_PROPERTY_WITH_DEFAULT_ADDED_TO_OPEN_CONTENT_MODEL", "required")
            }
            Model::Open if self.is_strict() => ("OPTIONAL_PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL", "properties"),
            _ if required && !default => ("REQUIRED_PROPERTY_ADDED_TO_UNOPEN_CONTENT_MODEL", "required"),
            _ => return Ok(()),
        };
        notes.refuse_name(name, code, keyword);
        Ok(())
    }

    fn property_removed(
        &mut self,
        notes: &mut Notes<Sided>,
        name: &Name,
        (writer, old): (Sided, Id),
        reader: Sided,
    ) -> Result<(), Stop> {
        let code = match self.rules.model_for(reader, name) {
            Model::Covered(cover)
                if !self.inside(notes, Some(Step::Name(name.clone())), (writer, old), (reader, cover))? =>
            {
                "PROPERTY_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL"
            }
            Model::Closed if self.rules.side(writer).graph[old].literal != Some(false) => {
                "PROPERTY_REMOVED_FROM_CLOSED_CONTENT_MODEL"
            }
            _ => return Ok(()),
        };
        if self.is_strict() {
            notes.refuse_name(name, code, "additionalProperties");
        }
        Ok(())
    }

    fn dependencies(&mut self, notes: &mut Notes<Sided>, writer: Sided, reader: Sided) -> Result<(), Stop> {
        let (written, read) = (self.rules.node(writer), self.rules.node(reader));
        for (trigger, new) in &read.dependent_names {
            let code = match written.dependent_names.get(trigger) {
                None if new.is_empty() => continue,
                None => "DEPENDENCY_ARRAY_ADDED",
                Some(old) if new.is_subset(old) => continue,
                Some(old) if old.is_subset(new) => "DEPENDENCY_ARRAY_EXTENDED",
                Some(_) => "DEPENDENCY_ARRAY_CHANGED",
            };
            notes.refuse(code, read.dependency_word("dependentRequired"));
        }
        for (trigger, &new) in &read.dependent_schemas {
            match written.dependent_schemas.get(trigger) {
                Some(&old) => _ = self.inside(notes, None, (writer, old), (reader, new))?,
                None => notes.refuse("DEPENDENCY_SCHEMA_ADDED", read.dependency_word("dependentSchemas")),
            }
        }
        Ok(())
    }

    fn rests(
        &mut self,
        notes: &mut Notes<Sided>,
        (writer, old): (Sided, Content),
        (reader, new): (Sided, Content),
        of_object: bool,
    ) -> Result<(), Stop> {
        let (noun, words) = match of_object {
            true => ("PROPERTIES", ["additionalProperties", "unevaluatedProperties"]),
            false => ("ITEMS", ["additionalItems", "unevaluatedItems"]),
        };
        let both = [("ADDITIONAL", old.additional, new.additional), ("UNEVALUATED", old.unevaluated, new.unevaluated)];
        for ((kind, old, new), keyword) in both.into_iter().zip(words) {
            let change = match (old, new) {
                (Rest::False, _) => continue,
                (_, Rest::False) => "REMOVED",
                (Rest::Schema(old), Rest::Schema(new)) => {
                    let step = if of_object { any_key() } else { Some(Step::Index(0)) };
                    self.inside(notes, step, (writer, old), (reader, new))?;
                    continue;
                }
                (Rest::Absent, Rest::True) if kind == "UNEVALUATED" => "NARROWED",
                (_, Rest::Schema(_)) if old.is_open() => "NARROWED",
                _ => continue,
            };
            if self.is_strict() || !of_object {
                notes.refuse(format!("{kind}_{noun}_{change}"), keyword);
            }
        }
        Ok(())
    }

    pub(super) fn arrays(&mut self, notes: &mut Notes<Sided>, writer: Sided, reader: Sided) -> Result<(), Stop> {
        let (old_every, old_tuple, old) = self.rules.array_content(writer);
        let (new_every, new_tuple, new) = self.rules.array_content(reader);
        match (old_every, new_every) {
            (Some(old), Some(new)) => _ = self.inside(notes, Some(Step::Index(0)), (writer, old), (reader, new))?,
            (None, Some(_)) => notes.refuse("SCHEMA_ADDED", "items"),
            _ => {}
        }
        let (written, read) = (&self.rules.side(writer).graph, &self.rules.side(reader).graph);
        for position in 0..old_tuple.len().max(new_tuple.len()) {
            let step = Some(Step::Index(position));
            let mut passes = |old, new| self.inside(notes, step.clone(), (writer, old), (reader, new));
            let code = match (old_tuple.get(position), new_tuple.get(position), old.model(), new.model()) {
                (Some(&old), Some(&new), ..) => passes(old, new).map(|_| None)?,
                (Some(&old), _, _, Model::Covered(cover)) => {
                    (!passes(old, cover)?).then_some("ITEM_REMOVED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL")
                }
                (Some(&old), _, _, Model::Closed) => {
                    (written[old].literal != Some(false)).then_some("ITEM_REMOVED_FROM_CLOSED_CONTENT_MODEL")
                }
                (_, Some(&new), Model::Covered(cover), _) => {
                    (!passes(cover, new)?).then_some("ITEM_ADDED_NOT_COVERED_BY_PARTIALLY_OPEN_CONTENT_MODEL")
                }
                (_, Some(&new), Model::Open, _) => {
                    (!read[new].accepts_all()).then_some("ITEM_ADDED_TO_OPEN_CONTENT_MODEL")
                }
                _ => None,
            };
            code.into_iter().for_each(|code| notes.refuse_at(step.clone(), code, "items"));
        }
        if self.rules.node(reader).flag("uniqueItems") && !self.rules.node(writer).flag("uniqueItems") {
            notes.refuse("UNIQUE_ITEMS_ADDED", "uniqueItems");
        }
        self.rests(notes, (writer, old), (reader, new), false)
    }
}
