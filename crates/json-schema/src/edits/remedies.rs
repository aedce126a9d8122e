//! Ideas for removing a finding. The engine tries each, so an idea need only be likely to work.

use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::{
    Policy, Registry, Remedy, Role, Side,
    text::{code, list},
};

use super::{
    patch::{Patch, portable},
    successor,
};
use crate::{
    analysis::{Cause, Graphs, Issue},
    base::{Name, graph::Id, route::Step, types::Types, values::quoted},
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

fn close(patch: &mut Patch, id: Id) {
    patch.set(id, "additionalProperties", "false");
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
        if (self.pair.settings.registry, self.pair.settings.policy) == (Registry::Confluent, Policy::Strict) {
            self.offer_under(Some(Policy::Lenient), title, edit);
        }
    }

    fn words(&self) -> (Side<'a, Graph>, Side<'a, Graph>, String) {
        (self.pair.reader, self.pair.writer, self.subject.clone())
    }

    fn open_object(&mut self) {
        let (reader, writer, subject) = self.words();
        self.offer_lenient("Switch the subject to the LENIENT policy".into(), |_, _| Some(()));
        self.offer(format!("Close the object in {} and {}", writer.name, reader.name), |it, issue| {
            close(&mut it.reader, issue.reader);
            issue.writer.map(|id| close(&mut it.writer, id))
        });
        self.offer(format!("Declare {subject} in {} too", writer.name), |it, issue| {
            it.writer.add_property(issue.writer?, name(issue)?, definition(reader, issue.reader, name(issue)?)?);
            Some(())
        });
        self.offer(format!("Leave {subject} untyped in {}", reader.name), |it, issue| {
            let property = reader.schema[issue.reader].properties.get(name(issue)?)?;
            it.reader.replace(reader.schema[*property].span, "{}");
            Some(())
        });
    }

    fn missing(&mut self) {
        let (reader, writer, subject) = self.words();
        let optional =
            |it: &mut Patches, issue: &Issue| name(issue).map(|name| it.reader.set_required(issue.reader, name, false));
        self.offer(format!("Make {subject} optional"), optional);
        if self
            .issues
            .iter()
            .any(|issue| issue.code.as_ref().is_some_and(|code| code.to_uppercase().contains("TO_OPEN")))
        {
            self.offer_lenient(format!("Make {subject} optional, and switch to the LENIENT policy"), optional);
            self.offer(
                format!("Make {subject} optional, and close the object in {} and {}", writer.name, reader.name),
                |it, issue| {
                    close(&mut it.reader, issue.reader);
                    close(&mut it.writer, lister(writer.schema, issue.writer?, name(issue)?));
                    optional(it, issue)
                },
            );
        }
        self.offer(format!("Always send {subject} in {}", writer.name), |it, issue| {
            let (name, id) = (name(issue)?, lister(writer.schema, issue.writer?, name(issue)?));
            if let Some(json) =
                definition(reader, issue.reader, name).filter(|_| !writer.schema[id].properties.contains_key(name))
            {
                it.writer.add_property(id, name, json);
            }
            it.writer.set_required(id, name, true);
            Some(())
        });
    }

    fn unknown_property(&mut self) {
        let (reader, writer, subject) = self.words();
        let holder = |issue: &Issue| issue.holders.map_or(issue.reader, |holders| holders.0);
        self.offer(format!("Declare {subject} in {}", reader.name), |it, issue| {
            let json = issue.writer.map_or("{}".into(), |id| portable(writer, id));
            let id = if issue.cause == Cause::Strange {
                lister(reader.schema, issue.reader, name(issue)?)
            } else {
                holder(issue)
            };
            match reader.schema[id].properties.get(name(issue)?) {
                Some(&forbidden) => it.reader.replace(reader.schema[forbidden].span, json),
                None => it.reader.add_property(id, name(issue)?, json),
            }
            Some(())
        });
        self.offer(format!("Open {}'s object", reader.name), |it, issue| {
            let closing = reader.schema[holder(issue)].slots.iter().find(|slot| slot.1 == issue.reader)?;
            it.reader.unset(holder(issue), closing.0);
            Some(())
        });
        self.offer(format!("Remove {subject} from {}", writer.name), |it, issue| {
            it.writer.remove_property(lister(writer.schema, issue.holders?.1?, name(issue)?), name(issue)?);
            Some(())
        });
    }

    fn keep_sending(&mut self) {
        let (reader, writer, subject) = self.words();
        self.offer(format!("Declare {subject} in {}", writer.name), |it, issue| {
            let parents = &issue.route[..issue.route.len() - 1];
            let holder =
                parents.iter().try_fold(vec![ROOT], |ids, step| writer.schema.step(&writer.schema.about(ids), step))?;
            it.writer.add_property(
                lister(writer.schema, *holder.first()?, name(issue)?),
                name(issue)?,
                portable(reader, issue.reader),
            );
            Some(())
        });
    }

    fn wrong_type(&mut self) {
        let (reader, writer, subject) = self.words();
        let sent = Types::union(self.issues.iter().filter_map(|issue| Some(writer.schema.types(issue.writer?))));
        let wider = sent | reader.schema.types(self.issues[0].reader);
        self.offer(format!("Accept {} for {subject}", wider.phrase()), |it, issue| {
            let words: Vec<String> = wider.words().into_iter().map(quote).collect();
            match (issue.keyword, &words[..]) {
                ("type", _) if wider == Types::ALL => it.reader.unset(issue.reader, "type"),
                ("type", [only]) => it.reader.set(issue.reader, "type", only),
                ("type", _) => it.reader.set(issue.reader, "type", format!("[{}]", words.join(", "))),
                ("anyOf" | "oneOf", _) => {
                    let new = (sent & !reader.schema.types(issue.reader)).words();
                    new.into_iter().for_each(|word| {
                        it.reader.push(issue.reader, issue.keyword, format!("{{\"type\": \"{word}\"}}"))
                    });
                }
                _ => return None,
            }
            Some(())
        });
        self.beside();
    }

    /// The newer version keeps the old property, and has the new definition under a new name.
    fn beside(&mut self) {
        let (reader, writer, subject) = self.words();
        let first = &self.issues[0];
        let (Some(name), Some((read, Some(written)))) = (name(first), first.holders) else { return };
        let written = lister(writer.schema, written, name);
        let new_name = successor(name, |it| {
            reader.schema[read].properties.contains_key(it) || writer.schema[written].properties.contains_key(it)
        });
        for (role, (edited, id), (other, other_id)) in
            [(Role::Reader, (reader, read), (writer, written)), (Role::Writer, (writer, written), (reader, read))]
        {
            let title = format!(
                "In {}, keep {subject} as it is in {}, and add {} beside it",
                edited.name,
                other.name,
                code(&new_name)
            );
            let edit = |it: &mut Patches, _: &Issue| {
                let patch = if role == Role::Reader { &mut it.reader } else { &mut it.writer };
                let own = edited.schema[*edited.schema[id].properties.get(name)?].span;
                patch.replace(own, definition(other, other_id, name)?);
                patch.add_property(id, &new_name, edited.source.slice(own));
                Some(())
            };
            self.offer(title.clone(), edit);
            if role == Role::Reader && !writer.schema[written].has("additionalProperties") {
                self.offer_lenient(format!("{title}, under the LENIENT policy"), edit);
            }
        }
    }

    fn unknown_value(&mut self) {
        let (reader, writer, subject) = self.words();
        let new_values = |issue: &Issue| -> Option<Vec<Value>> {
            let (sent, known) =
                (writer.schema.logic().values(issue.writer?)?, reader.schema.logic().values(issue.reader)?);
            Some(sent.missing_from(known).cloned().collect())
        };
        let Some(shown) = new_values(&self.issues[0]).map(|values| list(values.iter().map(quoted))) else {
            return self.keyword();
        };
        self.offer(format!("Add {shown} to {subject} in {}", reader.name), |it, issue| {
            let constant = reader.schema[issue.reader].constant.as_ref().filter(|_| issue.keyword == "const");
            if constant.is_some() {
                it.reader.unset(issue.reader, "const");
            }
            let values = constant.into_iter().flat_map(|set| set.values().to_vec()).chain(new_values(issue)?);
            values.for_each(|value| it.reader.push(issue.reader, "enum", value.to_string()));
            Some(())
        });
        self.offer(format!("Remove {shown} from {subject} in {}", writer.name), |it, issue| {
            let id = writer.schema.holder(issue.writer?, "enum")?;
            new_values(issue)?.iter().for_each(|value| it.writer.pull(id, "enum", value.to_string()));
            Some(())
        });
    }

    fn branches(&mut self) {
        let (reader, writer, subject) = self.words();
        self.offer(format!("Use `anyOf` for {subject}"), |it, issue| {
            let written = reader.schema[issue.reader].keyword("oneOf").filter(|_| issue.cause == Cause::Overlap)?;
            it.reader.replace(written.span, format!("\"anyOf\": {}", reader.source.slice(written.value)));
            Some(())
        });
        self.offer(format!("Add {}'s branch to {subject} in {}", writer.name, reader.name), |it, issue| {
            let own = ["oneOf", "anyOf"]
                .into_iter()
                .find_map(|word| writer.schema[writer.schema.holder(issue.writer?, word)?].list(word));
            it.reader.push(issue.reader, issue.keyword, portable(writer, issue.writer.filter(|_| own.is_none())?));
            Some(())
        });
    }

    fn condition(&mut self) {
        let reader = self.pair.reader;
        let Some((_, word)) = self.issues[0].condition else { return self.keyword() };
        self.offer(format!("Make {} optional in every case", self.subject), |it, issue| {
            issue.condition.filter(|it| issue.keyword == "required" && it.0 != issue.reader)?;
            name(issue).map(|name| it.reader.set_required(issue.reader, name, false))
        });
        self.offer(format!("Remove {} from {}", code(word), reader.name), |it, issue| {
            let (id, word) = issue.condition?;
            let outcomes = ["then", "else"].into_iter().filter(|_| word == "if");
            outcomes.chain([word]).for_each(|word| it.reader.unset(id, word));
            Some(())
        });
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
