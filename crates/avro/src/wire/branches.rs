//! How a library picks a branch of the reader's union.

use super::{Resolver, reach};
use crate::{
    clients::BranchChoice,
    issue::Step,
    rules::{self, enums, names, unions},
    schema::{Kind, Ty, short},
};

/// Trying a record tries the unions in its fields. Deeper than this, a record is taken to fit, and is judged later.
const MOST_NESTED_TRIALS: usize = 48;

impl Resolver<'_> {
    /// Java pairs the branches of two unions by position if they differ in nothing but namespaces.
    pub fn by_position(&self, reader: Ty, writer: Ty) -> bool {
        if self.library.branch != BranchChoice::Closest {
            return self.is_unchanged;
        }
        reader.branch_ids().len() == writer.branch_ids().len()
            && reader.branches().zip(writer.branches()).any(|(r, w)| r.shape() != w.shape() && r.label() != w.label())
            && self.are_alike(reader, writer)
    }

    /// What reads each branch of the writer's union: mostly, the reader's whole type.
    pub fn branch_readers<'t>(&self, reader: Ty<'t>, writer: Ty) -> impl Fn(usize) -> Ty<'t> + use<'t> {
        let by_position = self.by_position(reader, writer);
        move |position| if by_position { reader.branch(position) } else { reader }
    }

    pub(super) fn are_alike(&self, reader: Ty, writer: Ty) -> bool {
        reach::gather(&self.memory.unlike, true, reader, writer, &mut |reader, writer, level| {
            if !is_alike_on_top(reader, writer) {
                return 1;
            }
            let inner = reader.get().children().zip(writer.get().children());
            level.below.extend(inner.map(|(r, w)| (Step::Element, reader.at(r), writer.at(w))));
            0
        }) == 0
    }

    /// The branch that the library decodes into, even if that is a record with another name.
    pub fn taken_branch(&self, reader: Ty, writer: Ty) -> Option<usize> {
        self.branch_at_depth(reader, writer, 0)
    }

    /// The branch to compare the writer's type with: the library's, unless Java takes a record for its fields alone.
    /// Failing that, the one that it passed over, since that holds the real cause.
    pub fn meant_branch(&self, reader: Ty, writer: Ty) -> Option<usize> {
        if self.library.branch != BranchChoice::Closest {
            return self.taken_branch(reader, writer).or_else(|| intended(reader, writer));
        }
        if !writer.is_record() {
            return self.taken_branch(reader, writer);
        }
        let is_meant =
            |&at: &usize| reader.branch(at).is_record() && names::match_by_specification(reader.branch(at), writer);
        let names = [writer.short_name(), short(writer.declared_label())];
        let namesakes = || names.into_iter().flat_map(|name| reader.branches_called(name)).copied().filter(is_meant);
        if let Some(exact) = namesakes().find(|&at| reader.branch(at).label() == writer.label()) {
            Some(exact)
        } else if namesakes().any(|at| self.fits(reader.branch(at), writer, 0)) {
            self.taken_branch(reader, writer).filter(is_meant)
        } else {
            namesakes().next()
        }
    }

    pub fn is_wrong_branch(&self, reader: Ty, writer: Ty, taken: usize) -> bool {
        self.library.branch != BranchChoice::Closest && unions::is_wrong_branch(writer, taken, intended(reader, writer))
    }

    /// For a library that goes by the value: the branches that some value of a map or a named type fits, in order.
    pub fn fitting_branches(&self, reader: Ty, writer: Ty, depth: usize) -> impl Iterator<Item = usize> {
        (0..reader.branch_ids().len()).filter(move |&at| {
            let branch = reader.branch(at);
            match (&branch.kind, &writer.kind) {
                (Kind::Record(_), Kind::Record(_)) => self.fits(branch, writer, depth),
                (Kind::Enum(known), Kind::Enum(written)) => {
                    known.default.is_some() || enums::unknown(branch, writer).count() < written.symbols.len()
                }
                (Kind::Fixed(wanted), Kind::Fixed(size)) => wanted == size,
                (Kind::Record(record), Kind::Map(_)) => record.fields.iter().all(|field| field.default.is_some()),
                (Kind::Map(_), Kind::Map(_)) => true,
                _ => false,
            }
        })
    }

    fn branch_at_depth(&self, reader: Ty, writer: Ty, depth: usize) -> Option<usize> {
        match (self.library.branch, writer.name.is_some()) {
            (BranchChoice::FirstMatch, false) => {
                reader.branches().position(|it| it.same_kind(&writer) || self.library.promotes(&writer, &it))
            }
            (BranchChoice::FirstFit, false) if matches!(writer.kind, Kind::Map(_)) => {
                self.fitting_branches(reader, writer, depth).next()
            }
            (_, false) => intended(reader, writer),
            (BranchChoice::Closest, true) => self.closest_named(reader, writer, depth),
            (BranchChoice::FirstMatch, true) => {
                let matches = |&at: &usize| rules::mismatches(self.library, reader.branch(at), writer).next().is_none();
                let mut matching = reader.branches_called(writer.short_name()).iter().copied().filter(matches);
                // A library that checks up front passes over a record that it can't resolve.
                let resolves = |&at: &usize| !writer.is_record() || self.fits(reader.branch(at), writer, depth);
                matching.clone().find(|at| self.library.checks_up_front && resolves(at)).or_else(|| matching.next())
            }
            (BranchChoice::FirstFit, true) => self.fitting_branches(reader, writer, depth).next(),
        }
    }

    fn closest_named(&self, reader: Ty, writer: Ty, depth: usize) -> Option<usize> {
        let namesakes = reader.branches_called(writer.short_name()).iter().copied();
        let mut namesakes = namesakes.filter(|&at| {
            reader.branch(at).same_kind(&writer) && reader.branch(at).short_name() == writer.short_name()
        });
        let exact = namesakes.clone().find(|&at| reader.branch(at).label() == writer.label());
        if exact.is_some() || !writer.is_record() {
            return exact;
        }
        let fits = |branch: Ty| branch.is_record() && self.fits(branch, writer, depth);
        namesakes.rfind(|&at| fits(reader.branch(at))).or_else(|| reader.branches().position(fits))
    }

    /// The test of whether a record could stand for another, which looks at the fields and little deeper.
    fn fits(&self, reader: Ty, writer: Ty, depth: usize) -> bool {
        if !self.has_every_needed_field(reader, writer) {
            return false;
        }
        let key = (reader.shape(), writer.shape());
        if let Some(&known) = self.memory.fitting.borrow().get(&key) {
            return known != 0;
        }
        if depth > MOST_NESTED_TRIALS {
            return true;
        }
        let fits = writer.fields().iter().enumerate().all(|(source, field)| {
            let inner = self.field_for(reader, writer, source).map(|at| reader.field_type(at));
            inner.is_none_or(|inner| self.resolves(inner, writer.at(field.ty), depth + 1))
        });
        self.memory.fitting.borrow_mut().insert(key, fits.into());
        fits
    }

    fn resolves(&self, reader: Ty, writer: Ty, depth: usize) -> bool {
        match (&reader.kind, &writer.kind) {
            (_, Kind::Union(_)) => true,
            (Kind::Union(_), _) => self.branch_at_depth(reader, writer, depth).is_some(),
            (Kind::Record(_), Kind::Record(_)) => self.has_every_needed_field(reader, writer),
            _ => rules::mismatches(self.library, reader, writer).next().is_none(),
        }
    }

    fn has_every_needed_field(&self, reader: Ty, writer: Ty) -> bool {
        reader.fields().iter().enumerate().all(|(at, field)| {
            let aliases = if self.library.matches_aliases_by_field() { &field.aliases[..] } else { &[] };
            field.default.is_some()
                || [&field.name].into_iter().chain(aliases).any(|it| writer.position_of(it, at).is_some())
        })
    }
}

/// The branch that the specification has in mind: the same type, or else one that it is promoted or renamed to.
pub fn intended(reader: Ty, writer: Ty) -> Option<usize> {
    if writer.name.is_none() {
        let same = reader.branches().position(|branch| branch.same_kind(&writer));
        return same.or_else(|| reader.branches().position(|branch| writer.promotes_to(&branch)));
    }
    let matches =
        |&at: &usize| reader.branch(at).same_kind(&writer) && names::match_by_specification(reader.branch(at), writer);
    let mut matching = reader.branches_called(writer.short_name()).iter().copied().filter(matches);
    matching.clone().find(|&at| reader.branch(at).label() == writer.label()).or_else(|| matching.next())
}

fn is_alike_on_top(reader: Ty, writer: Ty) -> bool {
    reader.same_kind(&writer)
        && reader.short_name() == writer.short_name()
        && match (&reader.kind, &writer.kind) {
            (Kind::Fixed(wanted), Kind::Fixed(size)) => wanted == size,
            (Kind::Enum(known), Kind::Enum(written)) => known.symbols == written.symbols,
            (Kind::Union(known), Kind::Union(written)) => known.branches.len() == written.branches.len(),
            _ => reader.fields().iter().map(|it| &it.name).eq(writer.fields().iter().map(|it| &it.name)),
        }
}
