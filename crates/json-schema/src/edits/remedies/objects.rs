//! Ideas for a property that is missing, unknown, or new in an open object.

use super::{Ideas, Patches, definition, lister, name};
use crate::{
    analysis::{Cause, Issue},
    base::graph::Id,
    edits::patch::{Patch, portable},
    schema::ROOT,
};

fn close(patch: &mut Patch, id: Id) {
    patch.set(id, "additionalProperties", "false");
}

impl Ideas<'_> {
    pub(super) fn open_object(&mut self) {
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
    }

    pub(super) fn missing(&mut self) {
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

    pub(super) fn unknown_property(&mut self) {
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

    pub(super) fn keep_sending(&mut self) {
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
}
