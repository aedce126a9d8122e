//! Ideas for removing a finding. The engine tries each, so an idea need only be likely to work.

mod objects;
mod values;

use skew_model::{
    Policy, Remedy, Role, Side,
    text::{code, list},
};

use super::patch::{Patch, portable};
use crate::{
    analysis::{Cause, Graphs, Issue},
    base::{Name, graph::Id, route::Step},
    registry::behaviours,
    rules::subject,
    schema::{Graph, ROOT},
};

struct Patches<'a> {
    reader: Patch<'a>,
    writer: Patch<'a>,
}

struct Ideas<'a> {
    pair: &'a Graphs<'a>,
    /// All have the same rule and path.
    issues: &'a [Issue],
    subject: String,
    remedies: Vec<Remedy>,
}

pub fn remedies(pair: &Graphs, issues: &[Issue]) -> Vec<Remedy> {
    let Some(first) = issues.first() else { return Vec::new() };
    let mut ideas = Ideas { pair, issues, subject: subject(&first.route), remedies: Vec::new() };
    match first.cause {
        Cause::OpenObject => ideas.open_object(),
        Cause::Missing => ideas.missing(),
        Cause::Forbidden | Cause::Strange => ideas.unknown_property(),
        Cause::Absent => ideas.keep_sending(),
        Cause::Type => ideas.wrong_type(),
        Cause::Value => ideas.unknown_value(),
        Cause::NoBranch | Cause::Overlap => ideas.branches(),
        Cause::Condition => ideas.condition(),
        Cause::Refused => ideas.refused(),
        _ => ideas.keyword(),
    }
    ideas.same_definition();
    ideas.remedies
}

fn name(issue: &Issue) -> Option<&Name> {
    if let Some(Step::Name(name)) = issue.route.last() { Some(name) } else { None }
}

/// The node of the same object that lists or requires the property, or else the one that lists any.
fn lister(schema: &Graph, id: Id, name: &str) -> Id {
    let about = schema.about([id]);
    let lists =
        about.iter().find(|&&id| schema[id].properties.contains_key(name) || schema[id].required.contains(name));
    lists.copied().or(schema.holder(id, "properties")).unwrap_or(schema.meant[id])
}

/// The property's schema on this side, ready for the other.
fn definition(side: Side<Graph>, id: Id, name: &str) -> Option<String> {
    Some(portable(side, *side.schema[lister(side.schema, id, name)].properties.get(name)?))
}

impl<'a> Ideas<'a> {
    /// Offers the edits for every issue together, if each has some.
    fn offer_under(
        &mut self,
        policy: Option<Policy>,
        title: String,
        edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>,
    ) {
        let mut patches = Patches { reader: Patch::new(self.pair.reader), writer: Patch::new(self.pair.writer) };
        if self.issues.iter().all(|issue| edit(&mut patches, issue).is_some()) {
            let edits: Vec<_> =
                patches.reader.remedy_edits(Role::Reader).chain(patches.writer.remedy_edits(Role::Writer)).collect();
            if !edits.is_empty() || policy.is_some() {
                self.remedies.push(Remedy { title, edits, policy });
            }
        }
    }

    fn offer(&mut self, title: String, edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>) {
        self.offer_under(None, title, edit);
    }

    fn offer_lenient(&mut self, title: String, edit: impl Fn(&mut Patches<'a>, &Issue) -> Option<()>) {
        if behaviours(self.pair.settings.registry).has_lenient_policy && self.pair.settings.policy == Policy::Strict {
            self.offer_under(Some(Policy::Lenient), title, edit);
        }
    }

    fn words(&self) -> (Side<'a, Graph>, Side<'a, Graph>, String) {
        (self.pair.reader, self.pair.writer, self.subject.clone())
    }

    fn refused(&mut self) {
        self.offer_lenient("Switch the subject to the LENIENT policy".into(), |_, _| Some(()));
        self.keyword();
    }

    /// Makes the two sides agree on the keywords at fault.
    fn keyword(&mut self) {
        let (reader, writer, subject) = self.words();
        let words = list(self.issues.iter().map(|issue| code(issue.keyword)).collect::<indexmap::IndexSet<_>>());
        let value =
            |side: Side<'a, Graph>, id: Id, word: &str| Some(side.source.slice(side.schema[id].keyword(word)?.value));
        let counterpart = |issue: &Issue| writer.schema.holder(issue.writer?, issue.keyword);
        let title = match counterpart(&self.issues[0]) {
            Some(_) => format!("Use {}'s {words} for {subject} in {}", writer.name, reader.name),
            None => format!("Remove {words} from {subject} in {}", reader.name),
        };
        self.offer(title, |it, issue| {
            match counterpart(issue).and_then(|id| value(writer, id, issue.keyword)) {
                Some(json) => it.reader.set(issue.reader, issue.keyword, json),
                None => it.reader.unset(issue.reader, issue.keyword),
            }
            Some(())
        });
        self.offer(format!("Use {}'s {words} for {subject} in {}", reader.name, writer.name), |it, issue| {
            let id = counterpart(issue).or(issue.writer.map(|id| writer.schema.meant[id]))?;
            it.writer.set(id, issue.keyword, value(reader, issue.reader, issue.keyword)?);
            Some(())
        });
    }

    /// The last resort: one side takes over the other's schema for the property.
    fn same_definition(&mut self) {
        let (reader, writer, _) = self.words();
        let first = &self.issues[0];
        let path = first.path();
        let only = |schema: &Graph| {
            schema.find(ROOT, &path).and_then(|(_, ids)| if let [only] = ids[..] { Some(only) } else { None })
        };
        let changes_the_definition =
            !matches!(first.cause, Cause::Missing | Cause::Value | Cause::Bound | Cause::Text | Cause::Condition);
        let (Some(read), Some(written), true) =
            (only(reader.schema), only(writer.schema), changes_the_definition && !path.is_empty())
        else {
            return;
        };
        let title = |to: &str, from: &str| format!("In {to}, define {} as {from} does", code(&path));
        self.offer(title(reader.name, writer.name), |it, _| {
            it.reader.replace(reader.schema[read].span, portable(writer, written));
            Some(())
        });
        self.offer(title(writer.name, reader.name), |it, _| {
            it.writer.replace(writer.schema[written].span, portable(reader, read));
            Some(())
        });
    }
}
