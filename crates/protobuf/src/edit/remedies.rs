//! Runs a rule's fixes. Each is tried on both sides, since either may be the one that changed.

use skew_model::{Finding, Pair, Reading, Remedy, RemedyEdit, Role, Side};

use super::{Draft, Drafts};
use crate::{
    findings,
    rules::{self, RaisedFor, Site},
    schema::{Field, Message, Schema},
    wire::{trial::Trials, walk::Walk},
};

/// A finding as one side sees it: `here` is to be edited, and `there` is what it must agree with.
pub(crate) struct View<'a> {
    pub pair: &'a Pair<'a, Schema>,
    pub path: &'a str,
    pub side: Side<'a, Schema>,
    pub other: Side<'a, Schema>,
    pub here: Site<'a>,
    pub there: Site<'a>,
    role: Role,
}

impl<'a> View<'a> {
    /// Of the file that holds the message here.
    pub fn draft(&self) -> Draft<'a> {
        Draft::new(self.side, self.here.message.map_or(0, |it| it.head.span.file))
    }

    /// The message to edit, the other side's, and their fields.
    pub fn both(&self) -> Option<(&'a Message, &'a Message, &'a Field, &'a Field)> {
        let has_text = |field: &&Field| !field.spans.whole.range().is_empty() && !field.is_extension;
        let (ours, theirs) = (self.here.field.filter(has_text)?, self.there.field.filter(has_text)?);
        Some((self.here.message?, self.there.message?, ours, theirs))
    }

    /// The message to edit, the other side's, and the field that only the other has.
    pub fn absent(&self) -> Option<(&'a Message, &'a Message, &'a Field)> {
        let home = self.here.message.filter(|it| self.here.field.is_none() && !it.head.span.range().is_empty())?;
        Some((home, self.there.message?, self.there.field.filter(|it| !it.is_extension)?))
    }

    /// `None` if the drafts change nothing.
    pub fn remedy(&self, title: String, drafts: impl Into<Drafts<'a>>) -> Option<Remedy> {
        let texts = drafts.into().finish().filter(|texts| !texts.is_empty())?;
        let edits = texts.into_iter().map(|(file, text)| RemedyEdit { role: self.role, file, text });
        Some(Remedy { title, edits: edits.collect(), policy: None })
    }
}

pub(crate) fn remedies<'a>(pair: &'a Pair<'a, Schema>, finding: &'a Finding, trials: &'a Trials) -> Vec<Remedy> {
    let are_texts = pair.reader.schema.is_text() && pair.writer.schema.is_text();
    let Some(check) = rules::ALL.by_id(&finding.rule).filter(|_| are_texts) else { return Vec::new() };
    let (path, reading) = (
        finding.path.as_str(),
        match check.scope {
            RaisedFor::Whole => Reading::Whole,
            RaisedFor::Strict => Reading::Strict,
            RaisedFor::Path => Reading::Path(&finding.path),
        },
    );
    let all = findings::list(pair, &Walk::new(pair, reading, trials), reading);
    let Some(found) = all.iter().find(|it| it.check == check && it.path == path) else { return Vec::new() };
    let (reader, writer) = ((pair.reader, found.reader), (pair.writer, found.writer));
    let views = [(Role::Reader, reader, writer), (Role::Writer, writer, reader)]
        .map(|(role, (side, here), (other, there))| View { pair, path, side, other, here, there, role });
    views.iter().flat_map(|view| check.remedies(view)).collect()
}
