//! Numbers: a walk outwards from a usual value, in steps that the `multipleOf`s allow.

use serde_json::Value;

use super::{Doubt, Outcome, Solver, State};
use crate::{
    base::{decimal::Decimal, types::Types},
    logic::{Bound, Kind},
};

/// Enough to get past the multiples that are ruled out, and those that doubles get wrong.
const TRIES: usize = 120;

#[derive(Default)]
struct Wanted {
    bounds: Vec<Bound>,
    /// Each with whether the number is to be a multiple of it.
    units: Vec<(Decimal, bool)>,
}

impl Wanted {
    fn limit(&self, upper: bool) -> Option<Decimal> {
        let limits = self.bounds.iter().filter(|bound| bound.upper == upper).map(|bound| bound.limit);
        if upper { limits.min() } else { limits.max() }
    }

    fn admits(&self, number: Decimal) -> bool {
        self.bounds.iter().all(|bound| bound.admits(number, bound.limit))
            && self.units.iter().all(|&(unit, wanted)| number.is_multiple_of(unit) == wanted)
    }

    /// Validators compute with doubles, and a witness must convince them too.
    fn admits_double(&self, number: f64) -> bool {
        self.bounds.iter().all(|bound| bound.admits(number, bound.limit.to_f64()))
            && self.units.iter().all(|&(unit, wanted)| ((number / unit.to_f64()).fract() == 0.0) == wanted)
    }

    /// Multiples of `unit` within the bounds, from near `usual` outwards, and whether those are all of them.
    fn multiples(&self, unit: Decimal, usual: Decimal, tries: usize) -> (Vec<Decimal>, bool) {
        let (low, high) = (self.limit(false), self.limit(true));
        let start = high.into_iter().fold(low.into_iter().fold(usual, Ord::max), Ord::min);
        let Some(start) = start.floor_div(unit) else { return (Vec::new(), false) };
        let last = |limit: Option<Decimal>| limit.and_then(|limit| limit.floor_div(unit));
        let (first, last) = (last(low).unwrap_or(i128::MIN), last(high).unwrap_or(i128::MAX));
        let reach = tries as i128;
        let around = (0..=reach).flat_map(|offset| [start.saturating_sub(offset), start.saturating_add(offset + 1)]);
        let found: Option<Vec<_>> = around.filter(|at| (first..=last).contains(at)).map(|at| unit.times(at)).collect();
        let whole = found.is_some() && last.checked_sub(first).is_some_and(|span| span <= reach);
        (found.unwrap_or_default(), whole)
    }
}

impl Solver<'_> {
    pub(super) fn build_number(&self, state: &State) -> Outcome {
        let mut wanted = Wanted { units: vec![(Decimal::ONE, state.kind == Types::INTEGER)], ..Wanted::default() };
        for &claim in &state.atoms {
            match self.term(claim).kind {
                Kind::Bound(bound) => wanted.bounds.push(if claim.holds { bound } else { bound.negated() }),
                Kind::MultipleOf(unit) => wanted.units.push((unit, claim.holds)),
                _ => {}
            }
        }
        let mut units = wanted.units.iter().filter(|unit| unit.1).map(|unit| unit.0);
        let step = units
            .next()
            .map(|first| units.try_fold(first, Decimal::common_multiple).ok_or(Doubt::Keyword("multipleOf")))
            .transpose()?;
        if step.is_some_and(|step| wanted.units.iter().any(|&(unit, wanted)| !wanted && step.is_multiple_of(unit))) {
            return Ok(None);
        }
        let mut exists = false;
        let mut accept = |number: Decimal| {
            let value = number.to_number().map(Value::Number);
            let excluded = value.as_ref().is_some_and(|value| self.excluded(state).any(|set| set.contains(value)));
            let fits = !excluded && wanted.admits(number);
            exists |= fits;
            value.filter(|_| fits && wanted.admits_double(number.to_f64()))
        };
        let usual = self.usual_number(state);
        let (low, high) = (wanted.limit(false), wanted.limit(true));
        let mut whole = false;
        let found = match (low, high) {
            (Some(low), Some(high)) if low >= high => {
                whole = true;
                accept(low)
            }
            _ => accept(usual).or_else(|| {
                let tries = TRIES + self.excluded(state).map(|set| set.values().len()).sum::<usize>();
                let finest = wanted.bounds.iter().map(|bound| bound.limit.exponent()).fold(-1, i32::min);
                let fractions = [
                    Decimal::new(5, -1),
                    Decimal::new(1, -1),
                    Decimal::new(1, finest - 1),
                    Decimal::new(1, finest - 6),
                ];
                let near = step.as_ref().map_or(&fractions[..], std::slice::from_ref).iter().flat_map(|&unit| {
                    let (numbers, all) = wanted.multiples(unit, usual, tries);
                    whole = all && step.is_some();
                    _ = self.spend(1 + tries / 32);
                    numbers
                });
                // Next to a huge bound, doubles cannot tell neighbours apart.
                let limits = wanted.bounds.iter().map(|bound| bound.limit);
                let far = limits
                    .flat_map(|limit| [Decimal::new(1, limit.magnitude()), Decimal::new(-1, limit.magnitude()), limit]);
                near.chain(far).find_map(&mut accept)
            }),
        };
        match found {
            None if exists || !whole => Err(Doubt::Keyword(self.number_keyword(state))),
            found => Ok(found),
        }
    }

    fn number_keyword(&self, state: &State) -> &'static str {
        state.atoms.iter().find(|claim| !claim.holds).map_or("multipleOf", |&claim| self.term(claim).keyword)
    }
}
