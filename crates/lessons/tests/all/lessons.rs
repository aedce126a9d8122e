use std::collections::HashSet;

use skew_lessons::{Attempt, Lesson, Step, newest_text};
use skew_model::{Mode, Review};

use crate::{assert_no_faults, content, faults, with_evidence};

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

fn judge(step: &Step, review: &Review, start: &Review, goal: &Review) -> Attempt {
    with_evidence(review, &step.claims, |evidence| step.judge(review, evidence, start, goal))
}

fn with_replacement(review: &Review, old: &str, new: &str) -> Review {
    let mut edited = review.clone();
    edited.versions.last_mut().unwrap().text = newest_text(review).replace(old, new);
    assert_ne!(edited, *review, "`{old}` is not in the text");
    edited
}

/// The attempt at the named step, after `edit` of its start and its goal.
fn attempt(name: &str, edit: impl FnOnce(&Review, &Review) -> Review) -> Attempt {
    let (_, step, start, goal) = steps().into_iter().find(|it| it.0 == name).unwrap();
    judge(&step, &edit(&start, &goal), &start, &goal)
}

#[track_caller]
fn assert_differs(attempt: Attempt, word: &str) {
    assert!(matches!(&attempt, Attempt::Differs(found) if found.len() == 1 && found[0].contains(word)), "{attempt:?}");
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
        let relaid = with_replacement(start, "\n", "\n ");
        assert_eq!(judge(step, start, start, goal), Attempt::Pending, "{name}");
        assert_ne!(judge(step, &relaid, start, goal), Attempt::Done, "{name}");
        assert_eq!(judge(step, goal, start, goal), Attempt::Done, "{name}");
        for (old, _) in &step.replace {
            assert_eq!(newest_text(start).matches(old).count(), 1, "{name}: {old}");
        }
    }
}

#[test]
fn an_edit_counts_however_it_is_laid_out_but_another_edit_does_not() {
    let typed = |old: &str, new: &str| attempt("defaults/2", |start, _| with_replacement(start, old, new));
    let coupon = r#""name": "coupon""#;
    assert_eq!(typed(coupon, "\"default\":null,\n\"name\":\"coupon\""), Attempt::Done);
    assert_eq!(typed(coupon, r#""name": "coupon", "doc": "A code", "default": null"#), Attempt::Done);
    assert_eq!(typed(coupon, r#""default": null "name": "coupon""#), Attempt::Pending, "it does not parse");
    assert_differs(typed(coupon, r#""default": null, "name": "voucher""#), "`coupon`");
    assert_differs(typed(r#""name": "OrderPlaced""#, r#""default": null, "name": "OrderPlaced""#), "With your edit");
}

#[test]
fn each_listed_mistake_gets_its_own_explanation() {
    let mut count = 0;
    for (name, step, start, goal) in &steps() {
        for mistake in &step.mistakes {
            let review = mistake.replace.iter().fold(start.clone(), |it, (old, new)| with_replacement(&it, old, new));
            assert_eq!(judge(step, &review, start, goal), Attempt::Differs(vec![mistake.text.clone()]), "{name}");
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn what_differs_from_the_step_is_named() {
    assert_differs(attempt("backward/1", |_, goal| Review { mode: Mode::Forward, ..goal.clone() }), "FORWARD");
    assert_differs(attempt("backward/1", |start, _| with_replacement(start, "int", "long")), "v2");
    let changed = |edit: fn(&mut Review)| {
        attempt("backward/1", |_, goal| {
            let mut review = goal.clone();
            edit(&mut review);
            review
        })
    };
    assert_differs(changed(|it| it.services[1].pinned = true), "`carrier`");
    assert_differs(changed(|it| _ = it.services.pop()), "`carrier`");
    assert_differs(changed(|it| it.versions[0].text = it.versions[1].text.clone()), "v1");
    assert_differs(changed(|it| it.versions.push(it.versions[1].clone())), "2 versions");
}

#[test]
fn the_first_lesson_names_no_mode_and_no_registry_product() {
    let first: Lesson = content("lessons").remove(0);
    let said = format!("{:?}", first.steps.iter().map(|it| [&it.text, &it.question, &it.why]).collect::<Vec<_>>());
    assert!(["BACKWARD", "FORWARD", "FULL", "Confluent"].iter().all(|word| !said.contains(word)));
    assert!(first.plays_message && first.panels.contains(&"plain".into()));
}

#[test]
fn lessons_have_addresses_of_their_own() {
    let lessons: Vec<Lesson> = content("lessons");
    let ids: HashSet<_> = lessons.iter().map(|it| &it.id).collect();
    assert_eq!(ids.len(), lessons.len());
    assert!(ids.iter().all(|id| !id.is_empty() && id.chars().all(|it| it.is_ascii_lowercase() || it == '-')));
}
