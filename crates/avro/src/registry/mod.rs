//! The registries' check: Java's `SchemaCompatibility` and its ports. [`Behaviour`] has how they differ.
//!
//! All take a pair that they are still working on for compatible, and keep what they conclude from that. So an answer
//! inside a cycle depends on the order of the search, and only answers outside cycles are shared between cells.

mod admission;
mod explain;
mod inspect;
mod table;

use rustc_hash::FxHashMap;

pub use admission::{admission, same};
pub use table::Behaviour;

use crate::{
    issue::{Inspection, MOST_PAIRS},
    memory::ByShapes,
    schema::{Ty, TypeId},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    Passes,
    Fails,
    /// The checker throws. See [`Behaviour::rejects_on_exception`].
    Throws,
    /// Skew gave up.
    TooLarge,
}

/// One run of the check, over one reader and one writer.
pub struct Checker<'a> {
    behaviour: &'static Behaviour,
    shared: &'a ByShapes<Answer>,
    in_cycles: FxHashMap<(TypeId, TypeId), Answer>,
    inspected: usize,
}

struct Frame<'a> {
    reader: Ty<'a>,
    writer: Ty<'a>,
    /// A reader's union needs one of the pairs below it; everything else needs them all.
    needs_one: bool,
    answer: Answer,
    /// Where its pairs start in the shared list, and the next to check.
    first: usize,
    next: usize,
}

fn may_cycle(reader: Ty, writer: Ty) -> bool {
    reader.facts().recursive && writer.facts().recursive
}

fn passes_unseen(reader: Ty, writer: Ty) -> bool {
    let facts = reader.facts();
    facts.shape == writer.shape() && !facts.irregular
}

fn chooses_branch(reader: Ty, writer: Ty) -> bool {
    reader.is_union() && !writer.is_union()
}

impl<'a> Checker<'a> {
    pub fn new(behaviour: &'static Behaviour, shared: &'a ByShapes<Answer>) -> Self {
        Checker { behaviour, shared, in_cycles: FxHashMap::default(), inspected: 0 }
    }

    fn known(&self, reader: Ty, writer: Ty) -> Option<Answer> {
        if passes_unseen(reader, writer) {
            Some(Answer::Passes)
        } else if may_cycle(reader, writer) {
            self.in_cycles.get(&(reader.id, writer.id)).copied()
        } else {
            self.shared.borrow().get(&(reader.shape(), writer.shape())).copied()
        }
    }

    fn remember(&mut self, reader: Ty, writer: Ty, answer: Answer) {
        if may_cycle(reader, writer) {
            self.in_cycles.insert((reader.id, writer.id), answer);
        } else {
            self.shared.borrow_mut().insert((reader.shape(), writer.shape()), answer);
        }
    }

    fn enter(&mut self, reader: Ty<'a>, writer: Ty<'a>, work: &mut Inspection<'a>) -> Frame<'a> {
        if may_cycle(reader, writer) {
            self.remember(reader, writer, Answer::Passes);
        }
        self.inspected += 1;
        let first = work.below.len();
        work.issues.clear();
        let answer = self.inspect(reader, writer, work);
        Frame { reader, writer, needs_one: chooses_branch(reader, writer), answer, first, next: first }
    }

    /// A depth-first search in Java's order, on a stack of its own.
    pub fn answer(&mut self, reader: Ty<'a>, writer: Ty<'a>) -> Answer {
        if let Some(answer) = self.known(reader, writer) {
            return answer;
        }
        let (mut work, mut callers) = (Inspection::of_differences(), Vec::new());
        let mut frame = self.enter(reader, writer, &mut work);
        loop {
            let settled = frame.needs_one && frame.answer != Answer::Fails;
            let next = work.below.get(frame.next).filter(|_| !settled).copied();
            let answer = if let Some((_, reader, writer)) = next {
                frame.next += 1;
                match self.known(reader, writer) {
                    Some(answer) => answer,
                    None if self.inspected > MOST_PAIRS => return Answer::TooLarge,
                    None => {
                        let inner = self.enter(reader, writer, &mut work);
                        callers.push(std::mem::replace(&mut frame, inner));
                        continue;
                    }
                }
            } else {
                self.remember(frame.reader, frame.writer, frame.answer);
                work.below.truncate(frame.first);
                let Some(caller) = callers.pop() else { return frame.answer };
                std::mem::replace(&mut frame, caller).answer
            };
            frame.answer = if frame.needs_one { answer } else { frame.answer.max(answer) };
        }
    }
}
