//! Karapace's rules for objects and arrays.

use super::{Karapace, View, bounds, followed, raises};
use crate::{
    base::{Name, Names, graph::Id, route::Step, types::Types},
    registry::{Judge, Notes, Stop, any_key},
    schema::{Node, parse::Loaded},
};

fn target(side: &Loaded, id: Id) -> &Node {
    &side.graph[followed(side, id)]
}

/// What a keyword that defaults to `true` says, if it is `true` or `false`.
fn literal(side: &Loaded, node: &Node, word: &str) -> Option<bool> {
    node.slot(word).map_or(Some(true), |id| side.graph[id].literal)
}

fn is_open(side: &Loaded, node: &Node) -> bool {
    node.patterns.is_empty() && literal(side, node, "additionalProperties") == Some(true)
}

/// Its patterns must match at the start of a name.
fn cover(node: &Node, name: &str) -> Option<Id> {
    node.patterns
        .iter()
        .find(|it| it.0.find(name) == Some(Some(0)))
        .map(|it| it.1)
        .or(node.slot("additionalProperties"))
}

/// Each entry of `dependencies` as a set: of its names, or of a schema's keywords.
fn dependencies(side: &Loaded, node: &Node, trigger: &Name) -> Option<Names> {
    let keywords = |&id: &Id| target(side, id).written.iter().map(|it| Name::from(it.keyword.word)).collect();
    let schema = node.dependent_schemas.get(trigger).filter(|_| node.has("dependencies"));
    node.dependent_names.get(trigger).map(|names| Names::clone(names)).or(schema.map(keywords))
}

impl Judge<Karapace<'_>> {
    pub(super) fn objects(&mut self, notes: &mut Notes<View>, written: &Node, read: &Node) -> Result<(), Stop> {
        let Karapace { writer, reader } = self.rules;
        for (name, &new) in read.properties.iter() {
            let Some(&old) = written.properties.get(name) else { continue };
            let (was, is) = (target(writer, old), target(reader, new));
            if was.literal.or(is.literal).is_some() {
                return Err(raises("on a property whose schema is `true` or `false`"));
            }
            // It looks for `required` in the property's own schema, not in the object's.
            if was.required.is_empty() && !is.required.is_empty() {
                notes.refuse_name(name, "required_attribute_added", "required");
            }
            self.descend(notes, Some(Step::Name(name.clone())), View::of(old), View::of(new))?;
        }
        let mut removed = written.properties.iter().filter(|it| !read.properties.contains_key(it.0)).peekable();
        // Where the reader is not open and has lost a property, what it has gained is not looked at.
        if removed.peek().is_some() && !is_open(reader, read) {
            removed.try_for_each(|(name, &old)| self.property_removed(notes, name, old, read))?;
        } else {
            let mut added = read.properties.iter().filter(|it| !written.properties.contains_key(it.0));
            added.try_for_each(|(name, &new)| self.property_added(notes, name, new, written, read))?;
        }
        self.dependencies(notes, written, read)?;
        bounds(notes, written, read, Types::OBJECT);
        let says_something = |side, id| !target(side, id).bare && target(side, id).literal != Some(false);
        match (written.slot("additionalProperties"), read.slot("additionalProperties")) {
            (None, Some(_)) => notes.refuse("additional_properties_narrowed", "additionalProperties"),
            (Some(old), Some(new)) if says_something(writer, old) && says_something(reader, new) => {
                self.descend(notes, any_key(), View::of(old), View::of(new))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn property_removed(&mut self, notes: &mut Notes<View>, name: &Name, old: Id, read: &Node) -> Result<(), Stop> {
        let code = match cover(read, name) {
            None => "property_removed_from_closed_content_model",
            Some(cover) if self.passes(View::of(old), View::of(cover))? => return Ok(()),
            Some(_) => "property_removed_not_covered_by_partially_open_content_model",
        };
        notes.refuse_name(name, code, "additionalProperties");
        Ok(())
    }

    fn property_added(
        &mut self,
        notes: &mut Notes<View>,
        name: &Name,
        new: Id,
        written: &Node,
        read: &Node,
    ) -> Result<(), Stop> {
        let (writer, required) = (self.rules.writer, read.required.contains(name));
        if is_open(writer, written) {
            notes.refuse_name(
                name,
                "property_added_to_open_content_model",
                if required { "required" } else { "properties" },
            );
            return Ok(());
        }
        if let Some(cover) = cover(written, name).filter(|&id| writer.graph[id].literal != Some(false))
            && !self.passes(View::of(cover), View::of(new))?
        {
            notes.refuse_name(
                name,
                "property_added_not_covered_by_partially_open_content_model",
                "additionalProperties",
            );
        }
        // A default does not help.
        if required {
            notes.refuse_name(name, "required_property_added_to_unopen_content_model", "required");
        }
        Ok(())
    }

    /// It goes through the writer's, so one that the reader adds is never seen.
    fn dependencies(&mut self, notes: &mut Notes<View>, written: &Node, read: &Node) -> Result<(), Stop> {
        for trigger in written.dependent_names.keys().chain(written.dependent_schemas.keys()) {
            let Some(old) = dependencies(self.rules.writer, written, trigger) else {
                match read.dependent_schemas.get(trigger) {
                    Some(&new) => {
                        _ = self.descend(notes, None, View::of(written.dependent_schemas[trigger]), View::of(new))?
                    }
                    None => notes.refuse("schema_removed", "dependentSchemas"),
                }
                continue;
            };
            let new =
                dependencies(self.rules.reader, read, trigger).ok_or_else(|| raises("when a dependency is removed"))?;
            if new.is_empty() {
                notes.refuse("dependency_array_added", "dependencies");
            }
            if !old.is_subset(&new) {
                notes.refuse("dependency_array_extended", "dependencies");
            }
        }
        Ok(())
    }

    pub(super) fn arrays(&mut self, notes: &mut Notes<View>, written: &Node, read: &Node) -> Result<(), Stop> {
        match (written.list("items"), read.list("items"), written.slot("items"), read.slot("items")) {
            (Some(old), Some(new), ..) => self.tuples(notes, (written, old), (read, new))?,
            (Some(_), ..) | (_, Some(_), ..) => notes.refuse("type_changed", "items"),
            (.., Some(old), Some(new)) => {
                _ = self.descend(notes, Some(Step::Index(0)), View::of(old), View::of(new))?
            }
            (.., None, Some(_)) => notes.refuse("schema_added", "items"),
            (.., Some(_), None) => notes.refuse("schema_removed", "items"),
            _ => {}
        }
        bounds(notes, written, read, Types::ARRAY);
        Ok(())
    }

    fn tuples(
        &mut self,
        notes: &mut Notes<View>,
        (written, old): (&Node, &[Id]),
        (read, new): (&Node, &[Id]),
    ) -> Result<(), Stop> {
        let rests = (
            literal(self.rules.writer, written, "additionalItems"),
            literal(self.rules.reader, read, "additionalItems"),
        );
        for (position, &item) in old.iter().enumerate() {
            let step = Some(Step::Index(position));
            match new.get(position) {
                Some(&new) => _ = self.descend(notes, step, View::of(item), View::of(new))?,
                // A dropped position is compared with `true`, not with the reader's `additionalItems`.
                None if rests.1 != Some(true) && !self.passes(View::of(item), View::True)? => {
                    notes.refuse_at(step, "item_removed_not_covered_by_partially_open_content_model", "items");
                }
                None => {}
            }
        }
        if new.len() > old.len() {
            notes.refuse("item_added_to_open_content_model", "items");
        }
        if rests.1 == Some(false) && rests.0 != Some(false) {
            notes.refuse("additional_items_removed", "additionalItems");
        }
        Ok(())
    }
}
