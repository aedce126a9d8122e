use skew_lessons::Group;

use crate::{assert_no_faults, content, faults};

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
