use skew_lessons::{Group, checked_pair};
use skew_model::{Mode, Review};

use crate::{assert_no_faults, content, engine, faults};

fn check(groups: &[Group]) {
    let mut found = Vec::new();
    for group in groups {
        for case in &group.cases {
            let (name, review) = (format!("{}, “{}”", group.id, case.title), group.review_of(case));
            assert!(review.format.is_some(), "{name} does not name its format");
            assert!(review.versions.windows(2).all(|it| it[0].text != it[1].text), "{name} has an edit with no effect");
            found.extend(faults(&name, &review, &case.claims));
        }
    }
    assert_no_faults(&found);
}

#[test]
fn every_common_change_does_what_its_row_says() {
    check(&content("changes"));
}

#[test]
fn every_example_shows_what_its_story_says() {
    check(&content("examples"));
}

#[test]
fn a_mode_is_explained_by_a_check_that_it_makes() {
    for group in content::<Group>("changes") {
        for case in &group.cases {
            for mode in Mode::SEVEN.into_iter().filter(|&mode| mode != Mode::None) {
                let report = engine(&Review { mode, ..group.review_of(case) }).overview(usize::MAX);
                let (reader, writer) = checked_pair(&report, mode).unwrap();
                assert!(report.transitions.last().unwrap().checks(mode, reader, writer), "{}, {mode}", case.title);
                assert_eq!(report.registry[reader][writer], report.accepted, "{}, {mode}", case.title);
            }
        }
    }
}
