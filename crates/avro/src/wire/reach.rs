//! Gathers flags from all the pairs of types that one pair leads to, exactly even through cycles, and remembers the
//! result for each of them.

use rustc_hash::FxHashMap;

use crate::{
    issue::{Inspection, MOST_PAIRS},
    memory::ByShapes,
    schema::Ty,
};

/// Set where the search met too many pairs.
pub const GAVE_UP: u8 = 1 << 7;

/// `inspect` gives a pair's own flags, and lists the pairs below it.
pub fn gather<'t>(
    known: &ByShapes<u8>,
    skips_equal_types: bool,
    reader: Ty<'t>,
    writer: Ty<'t>,
    inspect: &mut dyn FnMut(Ty<'t>, Ty<'t>, &mut Inspection<'t>) -> u8,
) -> u8 {
    let recall = |reader: Ty, writer: Ty| {
        let key = (reader.shape(), writer.shape());
        if skips_equal_types && key.0 == key.1 { Some(0) } else { known.borrow().get(&key).copied() }
    };
    if let Some(flags) = recall(reader, writer) {
        return flags;
    }
    let (mut pairs, mut edges) = (Vec::with_capacity(16), Vec::with_capacity(16));
    let mut flags = Vec::with_capacity(16);
    let mut level = Inspection { verdict_only: true, ..Inspection::of_differences() };
    let mut numbers = FxHashMap::with_capacity_and_hasher(14, Default::default());
    pairs.push((reader, writer));
    numbers.insert((reader.shape(), writer.shape()), 0);
    while let Some(&(reader, writer)) = pairs.get(flags.len()) {
        level.clear();
        let mut own = if flags.len() < MOST_PAIRS { inspect(reader, writer, &mut level) } else { GAVE_UP };
        for &(_, reader, writer) in &level.below {
            if let Some(settled) = recall(reader, writer) {
                own |= settled;
                continue;
            }
            let inner = *numbers.entry((reader.shape(), writer.shape())).or_insert_with(|| {
                pairs.push((reader, writer));
                pairs.len() - 1
            });
            edges.push((inner, flags.len()));
        }
        flags.push(own);
    }
    spread(&mut flags, edges);
    known.borrow_mut().extend(numbers.into_iter().map(|(key, number)| (key, flags[number])));
    flags[0]
}

/// Passes flags along `(from, to)` edges until nothing changes.
fn spread(flags: &mut [u8], mut edges: Vec<(usize, usize)>) {
    edges.sort_unstable();
    let mut changed: Vec<usize> = (0..flags.len()).collect();
    while let Some(from) = changed.pop() {
        let first = edges.partition_point(|edge| edge.0 < from);
        for &(_, to) in edges[first..].iter().take_while(|edge| edge.0 == from) {
            if flags[from] & !flags[to] != 0 {
                flags[to] |= flags[from];
                changed.push(to);
            }
        }
    }
}
