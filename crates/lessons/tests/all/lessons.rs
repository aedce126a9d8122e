use std::collections::HashSet;

use skew_lessons::{Lesson, Step, newest_text};
use skew_model::{Mode, Review};

use crate::{assert_no_faults, content, engine, faults};

/// Each step with its name, its start and its goal.
fn steps() -> Vec<(String, Step, Review, Review)> {
    let of_lesson = |lesson: Lesson| {
        (0..lesson.steps.len()).map(move |index| {
            let (start, goal) = lesson.reviews(index);
            (format!("{}/{}", lesson.id, index + 1), lesson.steps[index].clone(), start, goal)
        })
    };
    content("lessons").into_iter().flat_map(of_lesson).collect()
}

fn is_done(step: &Step, review: &Review, goal: &Review) -> bool {
    step.is_done(review, &engine(review).report(), goal)
}

#[test]
fn every_step_shows_what_it_claims() {
    let found: Vec<_> = steps().iter().flat_map(|(name, step, _, goal)| faults(name, goal, &step.claims)).collect();
    assert_no_faults(&found);
}

#[test]
fn every_question_has_one_right_choice_among_several() {
    for (name, step, ..) in steps().iter().filter(|it| !it.1.question.is_empty()) {
        let values: HashSet<_> = step.choices.iter().map(|choice| &choice.0).collect();
        assert!(values.len() == step.choices.len() && values.len() > 1 && step.answer().is_some(), "{name}");
    }
}

#[test]
fn every_step_is_done_by_its_edit_and_not_before() {
    for (name, step, start, goal) in &steps() {
        assert!(!is_done(step, start, goal) && is_done(step, goal, goal), "{name}");
        for (old, _) in &step.replace {
            assert_eq!(newest_text(start).matches(old).count(), 1, "{name}: {old}");
        }
    }
}

#[test]
fn an_edit_counts_however_it_is_laid_out_but_another_edit_does_not() {
    let (_, step, start, goal) = steps().into_iter().find(|it| it.0 == "defaults/2").unwrap();
    let typed = |old: &str, new: &str| {
        let mut review = start.clone();
        review.versions[1].text = newest_text(&start).replace(old, new);
        is_done(&step, &review, &goal)
    };
    assert!(typed(r#""name": "coupon""#, "\"default\":null,\n\"name\":\"coupon\""));
    assert!(!typed(r#""name": "coupon""#, r#""default": null "name": "coupon""#), "it does not parse");
    assert!(!typed(r#""name": "coupon""#, r#""default": null, "name": "voucher""#), "it is another field");
    assert!(!typed(r#""name": "OrderPlaced""#, r#""default": null, "name": "OrderPlaced""#), "it is misplaced");
    assert!(!is_done(&step, &Review { mode: Mode::None, ..goal.clone() }, &goal));
}

#[test]
fn lessons_have_addresses_of_their_own() {
    let lessons: Vec<Lesson> = content("lessons");
    let ids: HashSet<_> = lessons.iter().map(|it| &it.id).collect();
    assert_eq!(ids.len(), lessons.len());
    assert!(ids.iter().all(|id| !id.is_empty() && id.chars().all(|it| it.is_ascii_lowercase() || it == '-')));
}
