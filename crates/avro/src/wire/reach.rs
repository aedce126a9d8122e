//! Gathers flags from all the pairs of types that one pair leads to, exactly even through cycles, and remembers the
//! result for each of them.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{
    issue::{Inspection, MOST_PAIRS},
    schema::Ty,
};

/// Set where the search met too many pairs.
pub const GAVE_UP: u8 = 1 << 7;

type Known = RefCell<FxHashMap<(u32, u32), u8>>;

/// Equal shapes raise no flag.
fn recall(known: &Known, reader: Ty, writer: Ty) -> Option<u8> {
    let key = (reader.shape(), writer.shape());
    if key.0 == key.1 { Some(0) } else { known.borrow().get(&key).copied() }
}

/// `inspect` gives a pair's own flags, and lists the pairs below it.
pub fn gather<'t>(
    known: &Known,
    reader: Ty<'t>,
    writer: Ty<'t>,
    inspect: &mut dyn FnMut(Ty<'t>, Ty<'t>, &mut Inspection<'t>) -> u8,
) -> u8 {
    if let Some(flags) = recall(known, reader, writer) {
        return flags;
    }
    let (mut pairs, mut edges) = (Vec::with_capacity(16), Vec::with_capacity(16));
    let (mut flags, mut level) = (Vec::with_capacity(16), Inspection::of_differences());
    let mut numbers = FxHashMap::with_capacity_and_hasher(14, Default::default());
    pairs.push((reader, writer));
    numbers.insert((reader.shape(), writer.shape()), 0);
    while let Some(&(reader, writer)) = pairs.get(flags.len()) {
        level.clear();
        let mut own = if flags.len() < MOST_PAIRS { inspect(reader, writer, &mut level) } else { GAVE_UP };
        for &(_, reader, writer) in &level.below {
            if let Some(settled) = recall(known, reader, writer) {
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
    spread(&mut flags, &edges);
    known.borrow_mut().extend(numbers.into_iter().map(|(key, number)| (key, flags[number])));
    flags[0]
}

/// Passes flags along `(from, to)` edges until nothing changes.
fn spread(flags: &mut [u8], edges: &[(usize, usize)]) {
    // The edges out of each pair are a linked list, so that nothing has to be sorted.
    let mut first = vec![None; flags.len()];
    let next: Vec<Option<usize>> = edges.iter().enumerate().map(|(at, edge)| first[edge.0].replace(at)).collect();
    let mut changed: Vec<usize> = (0..flags.len()).collect();
    while let Some(from) = changed.pop() {
        let mut edge = first[from];
        while let Some(at) = edge {
            let to = edges[at].1;
            if flags[from] & !flags[to] != 0 {
                flags[to] |= flags[from];
                changed.push(to);
            }
            edge = next[at];
        }
    }
}
