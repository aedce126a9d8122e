use serde::Deserialize;
use skew_model::{Mode, Report, Review, Service, Verdict};

use crate::{Claims, Replacements, edit, fact};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// Its address, and the key of its progress. It never changes.
    pub id: String,
    pub title: String,
    pub summary: String,
    /// What to remember, shown after the last step.
    pub takeaway: String,
    /// The playground's panels: only those that the course has introduced.
    pub panels: Vec<String>,
    /// Whether it shows a message on its way from a producer to a consumer.
    pub plays_message: bool,
    pub steps: Vec<Step>,
}

/// One prediction, one edit and its result. An empty line in `text` or `why` starts a paragraph.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// Where it starts. Without one, that is where the step before ended.
    pub review: Option<Review>,
    /// Whether it starts with one more version, a copy of the newest.
    pub add_version: bool,
    pub text: String,
    /// Empty in a step with nothing to predict.
    pub question: String,
    /// The key of the claim that answers the question.
    pub asks: String,
    /// Values that this claim might have, each with its label.
    pub choices: Vec<(String, String)>,
    /// The edit in words. `replace`, `mode`, `service` and `meaning_changed` are the edit itself.
    pub task: String,
    pub replace: Replacements,
    pub mode: Option<Mode>,
    /// Takes the place of the service of the same name.
    pub service: Option<Service>,
    pub meaning_changed: Vec<String>,
    pub why: String,
    /// What holds after the edit.
    pub claims: Claims,
    pub mistakes: Vec<Mistake>,
}

/// A common wrong edit, which has an explanation of its own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mistake {
    /// One way to make it, for the tests.
    pub replace: Replacements,
    /// It has been made when these hold.
    pub claims: Claims,
    pub text: String,
}

impl Lesson {
    /// The panels that give no answer away, for the time before the learner's prediction.
    pub fn panels_without_answers(&self) -> Vec<String> {
        let harmless = |panel: &String| match panel.as_str() {
            "mode" | "modes" => Some("mode".into()),
            "editor" | "plain" => Some(panel.clone()),
            _ => None,
        };
        self.panels.iter().filter_map(harmless).collect()
    }

    /// The review before a step's edit, and after it.
    pub fn reviews(&self, index: usize) -> (Review, Review) {
        let step = &self.steps[index];
        let carried = || index.checked_sub(1).map_or(Review::new(Vec::new()), |before| self.reviews(before).1);
        let mut start = step.review.clone().unwrap_or_else(carried);
        if step.add_version {
            edit::copy_newest(&mut start);
        }
        let end = step.edited(start.clone());
        (start, end)
    }
}

impl Step {
    fn edited(&self, mut review: Review) -> Review {
        edit::replace(&mut review, &self.replace);
        review.mode = self.mode.unwrap_or(review.mode);
        for service in &mut review.services {
            if let Some(changed) = self.service.as_ref().filter(|it| it.name == service.name) {
                service.clone_from(changed);
            }
        }
        if let Some(newest) = review.versions.last_mut() {
            newest.meaning_changed.extend_from_slice(&self.meaning_changed);
        }
        review
    }

    /// The position of the right choice.
    pub fn answer(&self) -> Option<usize> {
        let value = self.claims.get(&self.asks)?;
        self.choices.iter().position(|choice| choice.0 == *value)
    }

    /// Whether the learner's review, with its report, is `goal` in all that the step's explanation rests on.
    #[deprecated(note = "use `Step::judge`, which checks every claim")]
    pub fn is_done(&self, review: &Review, report: &Report, goal: &Review) -> bool {
        let mut versions = review.versions.iter().zip(&goal.versions);
        report.headline.verdict != Verdict::Invalid
            && (review.mode, &review.services, review.versions.len())
                == (goal.mode, &goal.services, goal.versions.len())
            && versions.all(|(it, goal)| {
                edit::same_words(&it.text, &goal.text)
                    && goal.meaning_changed.iter().all(|path| it.meaning_changed.contains(path))
            })
            && self.claims.iter().all(|(key, value)| fact(report, key).is_none_or(|it| it == value))
    }
}
