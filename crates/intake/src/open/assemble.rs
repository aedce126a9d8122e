//! Puts what the inputs held together as reviews.

use std::collections::BTreeSet;

use skew_model::{
    FormatId, Opened, Problem, Review, Version, limits,
    text::{code, count, list},
};

use super::Intake;
use crate::{
    config, files::Tree, identity::Identity, layout, paths, records::Schema, registry::common_format, sniff::sniff,
    summary::summary,
};

/// Schemas from a larger export stay on one line, so that an audit does not wait for their layout.
const INDENTED_EXPORT_BYTES: usize = 4 * 1024 * 1024;

#[derive(Default)]
struct FromRegistry {
    /// One for each subject.
    reviews: Vec<Review>,
    /// How many of them come first because no other refers to them.
    leading: usize,
    loose: Vec<Loose>,
}

/// A version that names no subject, with its input and the format that it states.
type Loose = (usize, Option<FormatId>, Version);

impl Intake {
    pub(super) fn finish(&mut self) -> Result<Opened, Problem> {
        let mut opened = Opened::default();
        if let Some(review) = self.saved.take() {
            if self.input > 1 {
                return Err(Problem::error(
                    "A review file or link already holds all of its versions. Open it alone, with no other files.",
                ));
            }
            opened.mode_known.extend(review.subject.clone());
            (opened.reviews, opened.is_review) = (vec![review], true);
        } else {
            opened.reviews = self.reviews()?;
            let is_alone = opened.reviews.len() == 1;
            if is_alone && self.lost_a_record {
                return Err(Problem::error("Part of this history is damaged or cut off, so a verdict could be wrong."));
            }
            let is_meant = |review: &Review| is_alone || self.wanted.is_some() && review.subject == self.wanted;
            for review in &mut opened.reviews {
                name_apart(&mut review.versions);
                let config = self.registry.config(review.subject.as_deref().unwrap_or_default(), is_meant(review));
                self.warnings.extend(config.apply(review));
                if config.mode.as_deref().is_some_and(config::is_mode) {
                    opened.mode_known.extend(review.subject.clone());
                }
            }
            if self.registry.has_loose_config() && !opened.reviews.iter().any(is_meant) {
                let message = "This input has a mode that doesn't say which subject it is for, so Skew ignores it. To get every subject's mode, dump the `_schemas` topic with its keys.";
                self.warnings.push(Problem::warning(message));
            }
            opened.block = self.block.take().filter(|_| is_alone).map(|(_, block)| block);
            opened.is_export = self.is_export || !is_alone && self.registry_bytes > 0;
        }
        let source = match &self.kinds[..] {
            [] if self.files.iter().all(|file| file.path.is_empty()) => "text".into(),
            [] => count(self.files.len(), "file"),
            kinds => list(kinds),
        };
        opened.understood = summary(&opened.reviews, &source, &self.skipped);
        Ok(opened)
    }

    fn unpack_registry(&mut self) -> Result<FromRegistry, Problem> {
        let (mut reviews, mut leading) = (Vec::new(), 0);
        for (is_referred_to, subject) in self.registry.subjects(self.answers.iter().map(|it| &it.1)) {
            let review = self.registry.review(&subject, &self.files);
            leading += usize::from(!is_referred_to && review.is_some());
            reviews.extend(review);
        }
        let mut loose = Vec::new();
        for (input, schema) in by_number(std::mem::take(&mut self.answers)) {
            loose.push((input, schema.format, self.registry.version(schema, &self.files).ok_or_else(too_large)?));
        }
        if self.registry_bytes <= INDENTED_EXPORT_BYTES {
            let versions =
                reviews.iter_mut().flat_map(|it| &mut it.versions).chain(loose.iter_mut().map(|it| &mut it.2));
            versions.filter(|it| it.bytes() < limits::VERSION_BYTES / 8).for_each(|it| {
                it.files.values_mut().chain([&mut it.text]).for_each(layout::indent);
            });
        }
        for &index in self.registry.borrowed.iter().rev() {
            self.files.remove(index);
        }
        Ok(FromRegistry { reviews, leading, loose })
    }

    fn reviews(&mut self) -> Result<Vec<Review>, Problem> {
        let FromRegistry { mut reviews, leading, mut loose } =
            if self.registry_bytes > 0 { self.unpack_registry()? } else { FromRegistry::default() };
        let (tree, mut bytes) = (Tree::new(&self.files), 0);
        let histories = tree.histories();
        let is_one_history = histories.len() == 1;
        for history in histories {
            let mut versions = Vec::new();
            for (main, name) in &history.mains {
                let (file, version) = (&self.files[*main], tree.version(*main, name));
                if self.files.len() > 1 && paths::is_yaml(&file.path) && sniff(&file.text).formats.is_empty() {
                    return Err(no_yaml_schema(&file.path));
                }
                bytes += version.bytes();
                if bytes > limits::REVIEW_BYTES {
                    return Err(too_large());
                }
                versions.push((file.input, paths::format_by_extension(&file.path), version));
            }
            if is_one_history {
                loose.append(&mut versions);
            } else {
                reviews.push(Review { subject: history.subject, ..review_of(versions) });
            }
        }
        if loose.is_empty() {
            return if reviews.is_empty() { Err(self.no_schema()) } else { Ok(reviews) };
        }
        if !is_one_history {
            let cause = "These inputs hold several subjects, and also schemas that name no subject.";
            return Err(Problem::error(format!("{cause} Open one subject with the schemas that belong to it.")));
        }
        // A registry's history with a proposed version: the history stands where its input stood.
        let history = self.history_for(&loose, reviews, leading)?;
        let subject = history.as_ref().and_then(|history| history.subject.clone());
        if let Some((history, subject)) = history.zip(subject.as_ref()) {
            let input = self.registry.input_of(subject);
            loose.extend(history.versions.into_iter().map(|version| (input, history.format, version)));
        }
        self.is_export = false;
        loose.sort_by_key(|version| version.0);
        if let Some((input, block)) = &mut self.block {
            block.version = loose.iter().position(|version| version.0 == *input).unwrap_or_default();
        }
        Ok(vec![Review { subject, ..review_of(loose) }])
    }

    /// The subject that the loose versions continue: the wanted one, the only one, or the only one with their name.
    fn history_for(
        &self,
        loose: &[Loose],
        mut reviews: Vec<Review>,
        leading: usize,
    ) -> Result<Option<Review>, Problem> {
        let subjects = list(reviews.iter().filter_map(|review| review.subject.as_ref()).map(code));
        if let Some(wanted) = reviews.iter().position(|review| review.subject == self.wanted) {
            return Ok(Some(reviews.swap_remove(wanted)));
        }
        reviews.truncate(leading);
        if reviews.len() <= 1 {
            return Ok(reviews.pop());
        }
        if let Some(wanted) = &self.wanted {
            return Err(Problem::error(format!("There is no subject {} here, only {subjects}.", code(wanted))));
        }
        let names: BTreeSet<String> = loose.iter().flat_map(|version| Identity::of(&version.2.text).names).collect();
        reviews.retain(|review| {
            review.versions.last().is_some_and(|it| !Identity::of(&it.text).names.is_disjoint(&names))
        });
        if reviews.len() == 1 {
            return Ok(reviews.pop());
        }
        Err(Problem::error(format!(
            "Skew can't tell which subject the other schemas belong to: {subjects}. Pick one with `--subject`, or open \
             the export first and add them to a subject."
        )))
    }

    fn no_schema(&self) -> Problem {
        Problem::error(if self.lost_a_record {
            "This is a registry's answer, but it is damaged or cut off."
        } else if self.holds_only_config() {
            "This is a registry's `/config` answer, which has no schema. Add the subject's versions."
        } else {
            "There is no schema here."
        })
    }
}

/// Puts the answers that have numbers in that order, in the places where such answers stand, and drops repeats.
fn by_number(mut answers: Vec<(usize, Schema)>) -> Vec<(usize, Schema)> {
    let mut seen = BTreeSet::new();
    answers.retain(|(_, it)| it.number.is_none() || seen.insert((it.number, it.text.clone())));
    let mut numbered: Vec<Schema> = answers.iter().filter(|it| it.1.number.is_some()).map(|it| it.1.clone()).collect();
    numbered.sort_by_key(|schema| schema.number);
    for (place, schema) in answers.iter_mut().filter(|it| it.1.number.is_some()).zip(numbered) {
        place.1 = schema;
    }
    answers
}

/// Its format's parser would only say that it is not JSON.
fn no_yaml_schema(path: &str) -> Problem {
    let message = format!(
        "The file {} doesn't look like a schema. A schema in YAML has a key such as `type` or `properties` at the start \
         of a line.",
        code(path)
    );
    Problem { file: Some(path.into()), ..Problem::error(message) }
}

fn too_large() -> Problem {
    Problem::error("With their references, these versions exceed the limit of 64 MB for a review.")
}

fn review_of(versions: Vec<Loose>) -> Review {
    let format = common_format(versions.iter().map(|version| version.1));
    Review { format, ..Review::new(versions.into_iter().map(|version| version.2).collect()) }
}

/// Services find their version by name, so no two may share one.
pub(crate) fn name_apart(versions: &mut [Version]) {
    let mut taken = BTreeSet::new();
    for (index, version) in versions.iter_mut().enumerate() {
        let name = version.name.clone().unwrap_or_else(|| format!("v{}", index + 1));
        if !taken.insert(name.clone()) {
            version.name = Some(format!("{name} ({})", index + 1));
        }
    }
}
