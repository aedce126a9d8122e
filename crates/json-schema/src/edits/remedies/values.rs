//! Ideas for a value that the reader rejects.

use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::{
    Role,
    text::{code, list},
};

use super::{Ideas, Patches, definition, lister, name};
use crate::{
    analysis::{Cause, Issue},
    base::{types::Types, values::quoted},
    edits::{patch::portable, successor},
};

impl Ideas<'_> {
    pub(super) fn wrong_type(&mut self) {
        let (reader, writer, subject) = self.words();
        let sent = Types::union(self.issues.iter().filter_map(|issue| Some(writer.schema.types(issue.writer?))));
        let wider = sent | reader.schema.types(self.issues[0].reader);
        self.offer(format!("Accept {} for {subject} in {}", wider.phrase(), reader.name), |it, issue| {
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
        if !(sent & reader.schema.types(self.issues[0].reader)).meets(!Types::NULL) {
            self.beside();
        }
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

    pub(super) fn unknown_value(&mut self) {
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

    pub(super) fn branches(&mut self) {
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

    pub(super) fn condition(&mut self) {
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
}
