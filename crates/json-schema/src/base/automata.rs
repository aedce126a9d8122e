//! Finds the shortest string that some patterns match and others do not, by walking their automata in step.

use std::{collections::VecDeque, ops::RangeInclusive};

use regex_automata::{
    MatchKind,
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    nfa::thompson,
    util::start,
};
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashSet;

/// The search ran out of steps or memory, so nothing is known.
pub struct GaveUp;

/// `None` once the pattern has matched: patterns are not anchored, so nothing can undo that.
type Position = Option<LazyStateID>;

struct Machine {
    dfa: DFA,
    cache: Cache,
    wanted: bool,
}

impl Machine {
    fn new(hir: &Hir, wanted: bool) -> Option<Machine> {
        let limits =
            thompson::Config::new().nfa_size_limit(Some(4 << 20)).which_captures(thompson::WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(limits).build_from_hir(hir).ok()?;
        // Clearing the cache would invalidate the states that the search holds.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(16 << 20).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Machine { cache: dfa.create_cache(), dfa, wanted })
    }

    fn start(&mut self) -> Result<Position, GaveUp> {
        self.dfa.start_state(&mut self.cache, &start::Config::new()).map(Some).map_err(|_| GaveUp)
    }

    fn step(&mut self, mut position: Position, letter: char) -> Result<Position, GaveUp> {
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            let Some(state) = position else { break };
            let next = self.dfa.next_state(&mut self.cache, state, byte).map_err(|_| GaveUp)?;
            position = (!next.is_match()).then_some(next);
        }
        Ok(position)
    }

    fn is_lost(&self, position: Position) -> bool {
        position.map_or(!self.wanted, |state| self.wanted && state.is_dead())
    }

    fn is_content(&mut self, position: Position) -> Result<bool, GaveUp> {
        let Some(state) = position else { return Ok(self.wanted) };
        Ok(self.dfa.next_eoi_state(&mut self.cache, state).map_err(|_| GaveUp)?.is_match() == self.wanted)
    }
}

/// `Ok(None)` proves that there is no such string. Each pattern comes with whether it is to match.
pub fn shortest(
    patterns: &[(&Hir, bool)],
    lengths: RangeInclusive<usize>,
    steps: &mut usize,
) -> Result<Option<String>, GaveUp> {
    let machines: Option<Vec<_>> = patterns.iter().map(|&(hir, wanted)| Machine::new(hir, wanted)).collect();
    let mut machines = machines.ok_or(GaveUp)?;
    let letters = alphabet(patterns.iter().map(|it| it.0));
    let start = machines.iter_mut().map(Machine::start).collect::<Result<Vec<_>, _>>()?;
    // Each string is its last letter and the index of the string before that.
    let mut strings = vec![(' ', 0)];
    let mut queue = VecDeque::from([(start, 0, 0)]);
    let mut seen = FxHashSet::default();
    while let Some((positions, length, index)) = queue.pop_front() {
        *steps = steps.checked_sub(1 + letters.len() / 8).ok_or(GaveUp)?;
        let mut content = lengths.contains(&length);
        for (machine, &position) in machines.iter_mut().zip(&positions) {
            content = content && machine.is_content(position)?;
        }
        if content {
            let backwards = std::iter::successors(Some(strings[index]), |it| Some(strings[it.1])).take(length);
            return Ok(Some(backwards.map(|it| it.0).collect::<Vec<_>>().into_iter().rev().collect()));
        }
        for &letter in letters.iter().filter(|_| length < *lengths.end()) {
            let stepped = machines.iter_mut().zip(&positions).map(|(machine, &at)| machine.step(at, letter));
            let next = stepped.collect::<Result<Vec<_>, _>>()?;
            let lost = machines.iter().zip(&next).any(|(machine, &at)| machine.is_lost(at));
            // Once long enough, a longer way to the same states leads nowhere new.
            if !lost && seen.insert((next.clone(), (length + 1).min(*lengths.start()))) {
                strings.push((letter, index));
                queue.push_back((next, length + 1, strings.len() - 1));
            }
        }
    }
    Ok(None)
}

/// One letter from each range that the patterns tell apart, the most readable first.
fn alphabet<'a>(patterns: impl Iterator<Item = &'a Hir>) -> Vec<char> {
    let mut ranges: Vec<(u32, u32)> =
        ['a'..='z', 'A'..='Z', '0'..='9', '_'..='_', ' '..='~', '\n'..='\n', '\r'..='\r', 'é'..='é']
            .map(|range| (u32::from(*range.start()), u32::from(*range.end())))
            .into();
    let mut todo: Vec<&Hir> = patterns.collect();
    while let Some(hir) = todo.pop() {
        match hir.kind() {
            HirKind::Literal(literal) => {
                ranges.extend(String::from_utf8_lossy(&literal.0).chars().map(|it| (u32::from(it), u32::from(it))));
            }
            HirKind::Class(Class::Unicode(class)) => {
                ranges.extend(class.iter().map(|it| (u32::from(it.start()), u32::from(it.end()))));
            }
            HirKind::Class(Class::Bytes(class)) => {
                ranges.extend(class.iter().map(|it| (u32::from(it.start()), u32::from(it.end()))));
            }
            other => todo.extend(other.subs()),
        }
    }
    let starts = ranges.into_iter().flat_map(|(first, last)| [first, last + 1]).chain([0, 0xE000]);
    let mut letters: Vec<char> = starts.filter_map(char::from_u32).collect();
    // Engines agree least about what lies outside ASCII.
    letters.sort_by_key(|&it| {
        (
            !it.is_ascii_lowercase(),
            !it.is_ascii_alphanumeric(),
            !it.is_ascii_graphic(),
            it != ' ',
            it != '\n',
            !it.is_ascii(),
            it,
        )
    });
    letters.dedup();
    letters
}
