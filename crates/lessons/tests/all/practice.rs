use std::collections::HashSet;

use skew_lessons::{Group, Solution};

use crate::{content, engine};

const DRAWS: usize = 80;

#[test]
fn most_exercises_can_be_marked_and_their_answers_vary() {
    let mut random = fastrand::Rng::with_seed(20);
    for group in content::<Group>("changes") {
        let exercises: Vec<_> =
            (0..DRAWS).map(|draw| group.exercise(draw % 2 == 1, &[], |n| random.usize(..n))).collect();
        let solutions: Vec<_> = exercises.iter().filter_map(|it| Solution::of(&engine(&it.review).report())).collect();
        let answers: HashSet<_> = solutions.iter().map(|it| (it.accepted, it.order.word())).collect();
        assert!(solutions.len() > DRAWS / 2, "{}: only {} can be marked", group.id, solutions.len());
        assert!(answers.len() >= 5, "{}: {answers:?}", group.id);
        assert!(exercises.iter().any(|it| it.changes.len() == 2), "{}", group.id);
    }
}

#[test]
fn a_change_is_not_drawn_again_while_others_are_left() {
    let group: Group = content("changes").remove(0);
    let mut used = Vec::new();
    for _ in 0..group.cases.iter().filter(|case| case.edits.len() == 1).count() {
        let changes = group.exercise(false, &used, |_| 0).changes;
        assert!(!used.contains(&changes[0]));
        used.extend(changes);
    }
    assert_eq!(group.exercise(false, &used, |_| 0).changes, used[..1]);
}
