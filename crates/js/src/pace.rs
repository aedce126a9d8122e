//! How much of a large matrix to compute at a time, so that an edit never waits long behind it.

use std::time::Duration;

/// Enough for the whole matrix of a small review.
pub(crate) const FIRST_CELLS: usize = 64;
const SLICE: Duration = Duration::from_millis(25);

/// How many cells to compute before the verdict shows. A part of a large matrix would only delay it.
pub(crate) fn before_verdict(versions: usize) -> usize {
    if versions * versions <= FIRST_CELLS { FIRST_CELLS } else { 0 }
}

/// How many cells to compute next, given that `cells` took `spent`. Cells differ in cost by a factor of thousands.
pub(crate) fn next_cells(cells: usize, spent: Duration, versions: usize) -> usize {
    let fitting = cells as f64 * SLICE.as_secs_f64() / spent.as_secs_f64().max(0.001);
    // Each answer repeats the whole matrix, so with many versions a few rows at a time is the least that pays.
    let least = (versions * versions / 50).max(8);
    (fitting as usize).min(cells.saturating_mul(4)).max(least)
}
