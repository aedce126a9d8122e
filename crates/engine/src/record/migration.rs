//! The record's migration: its steps, and the versions that they register.

use super::{document::Document, with_rollback};
use crate::{Engine, migration::Offer};

/// A record goes into a pull request, which a longer schema would swamp.
const SCHEMA_BYTES: usize = 8000;

impl Engine {
    pub(super) fn record_migration(&self, document: &mut Document) {
        let Some(Offer { migration, inserted, steps }) = self.migration_offer() else { return };
        document.heading(2, "Migration");
        document.paragraph(&migration.summary);
        if let Some(inserted) = inserted {
            let before_the_plan = migration.steps[..migration.steps.len() - steps.len()].iter().cloned();
            document.list(true, &before_the_plan.chain(steps.iter().map(with_rollback)).collect::<Vec<_>>());
            for version in inserted.live().filter(|&it| it >= migration.replaces) {
                self.record_new_version(document, inserted, version, migration.replaces);
            }
            if !migration.new_topic.is_empty() {
                document.heading(3, "Or through a new topic");
            }
        }
        document.list(true, &migration.new_topic);
    }

    fn record_new_version(&self, document: &mut Document, inserted: &Engine, index: usize, replaced: usize) {
        let (name, version) = (&inserted.labels[index], &inserted.review.versions[index]);
        let aside = if *name == self.labels[replaced] { ", in place of the one under review" } else { "" };
        document.heading(3, &format!("The new {name}{aside}"));
        let changes = inserted.previous(index).map(|old| inserted.changes(old, index)).unwrap_or_default();
        document.list(false, &changes.into_iter().map(|it| it.message).collect::<Vec<_>>());
        let proposed = &self.review.versions[replaced];
        let edited = version.files.iter().filter(|(file, text)| proposed.files.get(*file) != Some(text));
        for (file, text) in [(None, &version.text)].into_iter().chain(edited.map(|(file, text)| (Some(file), text))) {
            document.paragraph(&file.map(|file| format!("In {}:", skew_model::text::code(file))).unwrap_or_default());
            match text.len() <= SCHEMA_BYTES {
                true => document.code(text),
                false => {
                    document.paragraph("The text is too long to show. Reopen the review and insert the migration.")
                }
            }
        }
    }
}
