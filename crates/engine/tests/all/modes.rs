use skew_engine::Engine;
use skew_model::{Mode, Order, Review, Verdict, Version, Wire};

use crate::table::{Table, engine, review};

fn accepting_modes(review: Review) -> Vec<Mode> {
    let report = engine(review).report();
    Mode::SEVEN.into_iter().filter(|mode| report.transitions.last().unwrap().modes[mode] == Some(true)).collect()
}

#[test]
fn only_transitive_modes_look_past_the_last_version() {
    use Mode::*;
    assert_eq!(accepting_modes(review(&["...", "...", "f.."])), [Backward, Forward, ForwardTransitive, Full, None]);
    assert_eq!(accepting_modes(review(&["..f", "...", "..."])), [Backward, BackwardTransitive, Forward, Full, None]);
}

#[test]
fn a_soft_deleted_version_is_skipped_but_its_readers_still_count() {
    let mut review = review(&["...", "..f", ".f."]);
    review.versions[1].deleted = true;
    let report = engine(review).report();
    assert_eq!(report.transitions.iter().map(|it| (it.from, it.to)).collect::<Vec<_>>(), [(0, 2)]);
    assert_eq!(report.modes[&Mode::FullTransitive], Some(true));
    assert_eq!(report.assessment.reasons[0].pair, Some((2, 1)));
}

#[test]
fn a_repeated_version_is_accepted_unchecked_and_adds_nothing() {
    let mut review = review(&[".f.", "...", "f.."]);
    review.versions.insert(2, review.versions[0].clone());
    let report = engine(review).report();
    let steps: Vec<_> = report.transitions.iter().map(|it| (it.from, it.against.clone(), it.accepted)).collect();
    assert_eq!(steps, [(0, vec![0], Some(true)), (1, vec![], Some(true)), (2, vec![1], Some(true))]);
    assert_eq!(report.transitions[1].order, Order::ProducersFirst);
}

#[test]
fn a_lenient_schema_is_refused_in_every_mode() {
    assert_eq!(accepting_modes(review(&["..", "..!"])), []);
    assert_eq!(engine(review(&[".!"])).report().accepted, Some(false));
}

#[test]
fn disabled_refuses_every_new_version() {
    let report = engine(Review { mode: Mode::Disabled, ..review(&["..", ".."]) }).report();
    assert_eq!((report.accepted, report.modes[&Mode::Full]), (Some(false), Some(true)));
}

#[test]
fn the_order_comes_from_the_wire() {
    let order = |rows| engine(review(rows)).report().transitions[0].order;
    assert_eq!(order(&[".m", ".."]), Order::ConsumersFirst);
    assert_eq!(order(&["..", "f."]), Order::ProducersFirst);
    assert_eq!(order(&[".m", "m."]), Order::None);
    assert_eq!(order(&[".?", ".."]), Order::Unknown);
}

#[test]
fn a_version_that_does_not_parse_leaves_the_rest_answered() {
    let mut review = review(&["...", "...", "..."]);
    review.versions[2] = Version::new("broken");
    let report = engine(review).report();
    assert_eq!((report.accepted, report.headline.verdict), (None, Verdict::Invalid));
    assert_eq!(report.wire[1], [Some(Wire::Safe), Some(Wire::Safe), None]);
    assert_eq!(report.transitions.iter().map(|it| it.accepted).collect::<Vec<_>>(), [Some(true), None]);
}

#[test]
fn an_edit_redoes_one_row_and_one_column() {
    let format = Table::default();
    let (parses, comparisons) = (format.parses.clone(), format.comparisons.clone());
    let mut engine = Engine::new(format);
    let mut review = review(&[".........."; 10]);
    engine.load(review.clone());
    engine.overview(usize::MAX);
    review.versions[4].text = "4 f.........".into();
    review.versions.swap(0, 9);
    engine.load(review);
    assert_eq!(engine.overview(usize::MAX).wire[4][9], Some(Wire::Fails));
    assert_eq!((parses.get(), comparisons.get()), (10 + 1, 100 + 19));
}

#[test]
fn pending_cells_fill_in_without_changing_the_verdict() {
    let engine = engine(review(&["......", "......", "......", "......", "f.....", "......"]));
    let first = engine.overview(0);
    assert_eq!((first.accepted, first.modes[&Mode::BackwardTransitive], first.wire[4][0]), (Some(true), None, None));
    let last = engine.overview(first.pending);
    assert_eq!((last.pending, last.modes[&Mode::BackwardTransitive]), (0, Some(false)));
}

#[test]
fn too_many_versions_are_refused_unparsed() {
    let format = Table::default();
    let parses = format.parses.clone();
    let mut engine = Engine::new(format);
    engine.load(review(&["."; 501]));
    assert!(engine.report().headline.detail.contains("the limit is 500"));
    assert_eq!(parses.get(), 0);
}
