//! What Java's decoder does with a pair. It first rewrites the writer's schema with the reader's [`aliases`], and from
//! then on matches by name alone.

pub mod aliases;
pub mod branches;
mod reach;
mod setup;
mod walk;

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use skew_model::{Reading, Wire};

use crate::{
    issue::{Inspection, Issue, Step},
    rules::{self, Scope},
    schema::{Graph, Kind, Schema, Ty, shape::Shapes},
};

/// Verdicts by the reader's and the writer's shape.
#[derive(Default)]
pub struct Memory {
    pub effects: RefCell<FxHashMap<(u32, u32), u8>>,
    pub unlike: RefCell<FxHashMap<(u32, u32), u8>>,
    pub fitting: RefCell<FxHashMap<(u32, u32), u8>>,
}

/// The kinds of issue that lie at or below a pair of types, as bits.
#[derive(Clone, Copy)]
pub struct Effects(u8);

impl Effects {
    const WIRES: [Wire; 5] = [Wire::Fails, Wire::Misreads, Wire::Unknown, Wire::Lossy, Wire::Safe];
    const ASSUMED_RENAME: u8 = 1 << 5;
    const STRICT: u8 = 1 << 6;

    fn of(issue: &Issue) -> u8 {
        match issue.check.scope {
            Scope::Strict => Effects::STRICT,
            _ if issue.assumes_rename && issue.wire == Wire::Misreads => Effects::ASSUMED_RENAME,
            _ => 1 << issue.wire as u8,
        }
    }

    fn has(self, bits: u8) -> bool {
        self.0 & bits != 0
    }

    fn certain(self) -> Wire {
        let worst = Effects::WIRES.into_iter().find(|&wire| self.has(1 << wire as u8)).unwrap_or_default();
        if self.has(reach::GAVE_UP) { worst.max(Wire::Unknown) } else { worst }
    }

    pub fn worst(self) -> Wire {
        if self.has(Effects::ASSUMED_RENAME) { self.certain().max(Wire::Misreads) } else { self.certain() }
    }

    fn matter_to(self, reading: Reading) -> bool {
        self.has(if reading == Reading::Strict { Effects::STRICT } else { !Effects::STRICT })
    }
}

/// One reader and one writer, as Java's decoder sees them.
pub struct Resolver<'a> {
    memory: &'a Memory,
    pub reader: &'a Graph,
    /// With the reader's aliases applied. Its types have the same ids as in the writer's own graph.
    pub writer: Rc<Graph>,
    alias_failure: Option<aliases::Failure>,
    /// Paths whose fate the review declares.
    declared: &'a [String],
}

impl<'a> Resolver<'a> {
    pub fn new(
        reader: &'a Schema,
        writer: &Schema,
        declared: &'a [String],
        shapes: &Shapes,
        memory: &'a Memory,
    ) -> Self {
        let (writer, alias_failure) = aliases::apply(reader, writer, shapes);
        Resolver { memory, reader: &reader.graph, writer, alias_failure, declared }
    }

    pub fn verdict(&self, reading: Reading) -> Wire {
        let effects = self.effects(self.reader.root(), self.writer.root());
        let depends_on_paths = effects.has(Effects::ASSUMED_RENAME) && !self.declared.is_empty();
        match reading {
            Reading::Whole if effects.certain() == Wire::Fails || self.setup_failure(reading).is_some() => Wire::Fails,
            Reading::Whole if !depends_on_paths => effects.worst(),
            _ => self.issues(reading).iter().map(|found| found.issue.wire).max().unwrap_or_default(),
        }
    }

    pub fn effects(&self, reader: Ty, writer: Ty) -> Effects {
        Effects(reach::gather(&self.memory.effects, reader, writer, &mut |reader, writer, level| {
            self.inspect(reader, writer, level);
            level.issues.iter().fold(0, |bits, issue| bits | Effects::of(issue))
        }))
    }

    /// Whether the review says what became of either field, so that no rename may be assumed.
    pub fn is_declared(&self, path: &str, writer_path: &str) -> bool {
        self.declared.iter().any(|declared| declared == path || declared == writer_path)
    }

    /// One level of the comparison. What no message can hold raises nothing.
    pub fn inspect<'t>(&self, reader: Ty<'t>, writer: Ty<'t>, out: &mut Inspection<'t>) {
        if !writer.has_values() {
            return;
        }
        if writer.is_union() {
            let (readers, known) = (self.branch_readers(reader, writer), reader.get().branch_ids());
            for (at, &id) in writer.get().branch_ids().iter().enumerate() {
                let is_same = known.get(at).is_some_and(|&own| reader.at(own).shape() == writer.at(id).shape());
                if !(is_same && out.differing_only) {
                    out.below.push((Step::Branch(at), readers(at), writer.at(id)));
                }
            }
        } else if reader.is_union() {
            match self.meant_branch(reader, writer) {
                Some(branch) => out.below.push((Step::Choice, reader.branch(branch), writer)),
                None => out.issues.push(rules::unions::no_branch(reader, writer)),
            }
        } else {
            out.issues.extend(rules::mismatches(reader, writer));
            match (&reader.kind, &writer.kind) {
                (Kind::Record(_), Kind::Record(_)) => rules::fields::inspect(reader, writer, out),
                (Kind::Enum(_), Kind::Enum(_)) => rules::enums::inspect(reader, writer, &mut out.issues),
                (&Kind::Array(inner), &Kind::Array(written)) | (&Kind::Map(inner), &Kind::Map(written)) => {
                    out.below.push((Step::Element, reader.at(inner), writer.at(written)));
                }
                _ => out.issues.extend(rules::value_change(reader, writer)),
            }
        }
    }
}
