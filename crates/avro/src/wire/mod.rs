//! What a decoder does with a pair. This one resolver serves every [`Library`].

pub mod aliases;
pub mod branches;
mod reach;
mod setup;
mod walk;

use std::rc::Rc;

use skew_model::{Pair, Reading, Role, Wire};

use crate::{
    clients::{AliasUse, BranchChoice, Library},
    issue::{Inspection, Issue, MOST_PAIRS, Step},
    memory::{self, ByShapes},
    rules::{self, Scope, limits, types, unions},
    schema::{Graph, Kind, Schema, Ty, quirks::QuirkAt},
};

/// One library's verdicts.
#[derive(Default)]
pub struct Memory {
    pub effects: ByShapes<u8>,
    pub unlike: ByShapes<u8>,
    pub fitting: ByShapes<u8>,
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
            _ if issue.rename.is_some() && issue.wire == Wire::Misreads => Effects::ASSUMED_RENAME,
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

/// One reader and one writer, as a library sees them.
pub struct Resolver<'a> {
    memory: &'a Memory,
    pub library: &'static Library,
    pub reader: &'a Graph,
    /// With the reader's aliases applied, if the library does that. Its types have the same ids as in the writer's own
    /// graph.
    pub writer: Rc<Graph>,
    rebuild_error: Option<aliases::RebuildError>,
    /// Why the library doesn't load one of the two schemas.
    pub rejected: Option<(Role, QuirkAt)>,
    /// The two schemas are equal, so a consumer decodes without resolving.
    is_unchanged: bool,
    /// Whether a type that both sides have alike is read as it was written. It is not where a library takes the first
    /// branch that matches.
    skips_equal_types: bool,
    /// Paths whose fate the review declares.
    declared: &'a [String],
}

impl<'a> Resolver<'a> {
    pub fn new(pair: &Pair<'a, Schema>, memory: &'a memory::Memory) -> Self {
        let (library, reader, writer) = (Library::of(pair.settings), pair.reader.schema, pair.writer.schema);
        let (renamed, rebuild_error) = match library.aliases {
            AliasUse::Rewrites => aliases::apply(reader, writer, &memory.shapes),
            _ => (writer.graph.clone(), None),
        };
        let rejected = [(Role::Reader, reader), (Role::Writer, writer)].into_iter().find_map(|(role, schema)| {
            Some((role, *schema.quirks.iter().find(|it| library.rejects.contains(&it.quirk))?))
        });
        let takes_closest = library.branch == BranchChoice::Closest;
        let is_unchanged = !takes_closest && reader.equals(writer);
        Resolver {
            memory: memory.of_library(library),
            library,
            reader: &reader.graph,
            writer: renamed,
            rebuild_error,
            rejected,
            is_unchanged,
            skips_equal_types: takes_closest || is_unchanged,
            declared: pair.declared,
        }
    }

    /// The reader's field that gets the writer's field at `source`.
    pub fn field_for(&self, reader: Ty, writer: Ty, source: usize) -> Option<usize> {
        let name = &writer.fields()[source].name;
        let may_alias = self.library.matches_aliases_by_field() && reader.facts().irregular;
        let by_alias = || may_alias.then(|| reader.fields().iter().rposition(|field| field.aliases.contains(name)))?;
        reader.position_of(name, source).or_else(by_alias)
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
        Effects(reach::gather(
            &self.memory.effects,
            self.skips_equal_types,
            reader,
            writer,
            &mut |reader, writer, level| {
                self.inspect(reader, writer, level);
                level.issues.iter().fold(0, |bits, issue| bits | Effects::of(issue))
            },
        ))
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
        let library = self.library;
        out.differing_only &= self.skips_equal_types;
        if writer.is_union() {
            let trials = reader.get().branch_ids().len() * writer.branch_ids().len();
            if library.branch == BranchChoice::FirstFit && trials > MOST_PAIRS && !self.is_unchanged {
                return out.issues.push(Issue::new(&limits::TOO_LARGE, Wire::Unknown, reader, writer));
            }
            // A branch that no library could read says enough.
            let is_mismatch = |branch: Ty| !branch.same_kind(&reader) && !branch.promotes_to(&reader);
            if !reader.is_union() && !library.reads_union_as_plain_type && !writer.branches().any(is_mismatch) {
                out.issues.push(Issue::new(&types::PROMOTION_UNSUPPORTED, Wire::Fails, reader, writer));
            }
            let (readers, known) = (self.branch_readers(reader, writer), reader.get().branch_ids());
            for (at, &id) in writer.get().branch_ids().iter().enumerate() {
                let is_same = known.get(at).is_some_and(|&own| reader.at(own).shape() == writer.at(id).shape());
                if !(is_same && out.differing_only) {
                    out.below.push((Step::Branch(at), readers(at), writer.at(id)));
                }
            }
        } else if reader.is_union() {
            let Some(mut branch) = self.meant_branch(reader, writer) else {
                return out.issues.push(unions::no_branch(reader, writer));
            };
            if self.is_wrong_branch(reader, writer, branch) {
                out.issues.push(Issue::new(&unions::WRONG_BRANCH, Wire::Misreads, reader, writer));
                // A value that doesn't fit the wrong branch goes on to the right one.
                if library.branch == BranchChoice::FirstFit {
                    branch = branches::intended(reader, writer).unwrap_or(branch);
                }
            }
            out.below.push((Step::Choice, reader.branch(branch), writer));
        } else {
            out.issues.extend(rules::mismatches(library, reader, writer));
            match (&reader.kind, &writer.kind) {
                (Kind::Record(_), Kind::Record(_)) => rules::fields::inspect(library, reader, writer, out),
                (Kind::Enum(_), Kind::Enum(_)) => rules::enums::inspect(library, reader, writer, &mut out.issues),
                (&Kind::Array(inner), &Kind::Array(written)) | (&Kind::Map(inner), &Kind::Map(written)) => {
                    out.below.push((Step::Element, reader.at(inner), writer.at(written)));
                }
                _ => out.issues.extend(rules::value_change(library, reader, writer)),
            }
        }
    }
}
