//! What a rule's fixes work with. The engine tries each fix, so one need only be likely to work.

use skew_model::{Policy, Remedy, Role, Side};

use super::patch::{Patch, portable};
use crate::{
    analysis::{Graphs, Issue},
    base::{Name, graph::Id, route::Step},
    registry::behaviours,
    schema::Graph,
};

pub struct Editor<'a> {
    pub pair: &'a Graphs<'a>,
    /// At least one. All have the same rule and path, and a fix has to remove them all.
    pub issues: &'a [Issue],
    /// The value at fault, as a title names it.
    pub subject: String,
}

pub struct Patches<'a> {
    pub reader: Patch<'a>,
    pub writer: Patch<'a>,
}

impl<'a> Patches<'a> {
    pub fn of(&mut self, role: Role) -> &mut Patch<'a> {
        if role == Role::Reader { &mut self.reader } else { &mut self.writer }
    }
}

/// The property that an issue is about.
pub fn name(issue: &Issue) -> Option<&Name> {
    if let Some(Step::Name(name)) = issue.route.last() { Some(name) } else { None }
}

/// The node of the same object that lists or requires the property, or else the one that lists any.
pub fn lister(schema: &Graph, id: Id, name: &str) -> Id {
    let about = schema.about([id]);
    let lists =
        about.iter().find(|&&id| schema[id].properties.contains_key(name) || schema[id].required.contains(name));
    lists.copied().or(schema.holder(id, "properties")).unwrap_or(schema.meant[id])
}

/// The property's schema on this side, ready for the other.
pub fn definition(side: Side<Graph>, id: Id, name: &str) -> Option<String> {
    Some(portable(side, *side.schema[lister(side.schema, id, name)].properties.get(name)?))
}

impl<'a> Editor<'a> {
    /// The reader, the writer and the subject.
    pub fn words(&self) -> (Side<'a, Graph>, Side<'a, Graph>, &str) {
        (self.pair.reader, self.pair.writer, &self.subject)
    }

    /// The side in this role, and the other.
    pub fn sides(&self, role: Role) -> (Side<'a, Graph>, Side<'a, Graph>) {
        let (reader, writer, _) = self.words();
        if role == Role::Reader { (reader, writer) } else { (writer, reader) }
    }

    /// The edits for every issue together, if each has some.
    pub fn remedy(&self, title: String, edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>) -> Option<Remedy> {
        self.edited(title, edit).filter(|remedy| !remedy.edits.is_empty())
    }

    /// The same with a switch to the LENIENT policy, if the registry has one that is not yet in use.
    pub fn lenient(&self, title: String, edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>) -> Option<Remedy> {
        let settings = self.pair.settings;
        (behaviours(settings.registry).has_lenient_policy && settings.policy == Policy::Strict).then_some(())?;
        Some(Remedy { policy: Some(Policy::Lenient), ..self.edited(title, edit)? })
    }

    fn edited(&self, title: String, edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>) -> Option<Remedy> {
        let mut patches = Patches { reader: Patch::new(self.pair.reader), writer: Patch::new(self.pair.writer) };
        self.issues.iter().try_for_each(|issue| edit(&mut patches, issue))?;
        let edits = patches.reader.remedy_edits(Role::Reader).chain(patches.writer.remedy_edits(Role::Writer));
        Some(Remedy { title, edits: edits.collect(), policy: None })
    }
}
