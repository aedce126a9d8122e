//! Marks a learner's attempt at a step.

use skew_model::{Review, text::code};

use crate::{Evidence, Step, claims, edit, newest_text};

/// How far a learner has come with a step's edit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attempt {
    /// Nothing has been changed, or the text does not parse yet.
    Pending,
    Done,
    /// Each way in which the review is not what the step is about, as a sentence.
    Differs(Vec<String>),
}

impl Step {
    /// A step is done when its edit is there and its claims hold. `start` and `goal` are [`Lesson::reviews`].
    ///
    /// [`Lesson::reviews`]: crate::Lesson::reviews
    pub fn judge(&self, review: &Review, evidence: Evidence, start: &Review, goal: &Review) -> Attempt {
        if review == start || !evidence.is_valid() {
            return Attempt::Pending;
        }
        if let Some(mistake) = self.mistakes.iter().find(|it| evidence.first_false(&it.claims).is_none()) {
            return Attempt::Differs(vec![mistake.text.clone()]);
        }
        let mut differences = differences(review, start, goal);
        if differences.is_empty()
            && let Some((key, value)) = evidence.first_false(&self.claims)
        {
            let (subject, found, claimed) =
                (claims::subject(key), claims::shown(&value), claims::shown(&self.claims[key]));
            differences.push(format!("With your edit, {subject} is {found}. With this step's edit, it is {claimed}."));
        }
        if differences.is_empty() { Attempt::Done } else { Attempt::Differs(differences) }
    }
}

fn differences(review: &Review, start: &Review, goal: &Review) -> Vec<String> {
    let mut found = Vec::new();
    if review.mode != goal.mode {
        found.push(format!("The mode is {}, but this step uses {}.", review.mode, goal.mode));
    }
    for (index, wanted) in goal.services.iter().enumerate() {
        let name = code(&wanted.name);
        match review.services.iter().find(|it| it.name == wanted.name) {
            Some(service) if service == wanted => {}
            Some(service) if *service == start.services[index] => {
                found.push(format!("The service {name} is not changed yet."))
            }
            Some(_) => found.push(format!("The service {name} has a setting that this step doesn't ask for.")),
            None => found.push(format!("The service {name} is missing.")),
        }
    }
    let added = review.services.iter().filter(|it| goal.services.iter().all(|wanted| wanted.name != it.name));
    found.extend(added.map(|it| format!("This step has no service {}.", code(&it.name))));
    found.extend(version_differences(review, start, goal));
    found
}

fn version_differences(review: &Review, start: &Review, goal: &Review) -> Vec<String> {
    let (count, wanted) = (review.versions.len(), goal.versions.len());
    if count != wanted {
        return vec![format!("This step uses {wanted} versions, and you have {count}.")];
    }
    let (newest, name) = (count - 1, review.name_of(count - 1));
    let changed =
        (0..newest).filter(|&index| !edit::same_words(&review.versions[index].text, &goal.versions[index].text));
    let mut found: Vec<_> = changed
        .map(|index| format!("You changed {}, but this step leaves it as it was.", review.name_of(index)))
        .collect();
    if !edit::is_made(newest_text(review), newest_text(start), newest_text(goal)) {
        found.push(format!("The schema of {name} doesn't have this step's edit yet."));
    }
    let unmarked =
        goal.versions[newest].meaning_changed.iter().filter(|it| !review.versions[newest].meaning_changed.contains(it));
    found.extend(unmarked.map(|path| format!("The meaning of {} is not marked as changed yet.", code(path))));
    found
}
