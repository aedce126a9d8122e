//! How Java picks a branch of the reader's union.

use super::{Resolver, reach};
use crate::{
    issue::Step,
    rules::{self, names},
    schema::{Kind, Ty, short},
};

/// Trying a record tries the unions in its fields. Deeper than this, a record is taken to fit, and is judged later.
const MOST_NESTED_TRIALS: usize = 48;

impl Resolver<'_> {
    /// Java pairs the branches of two unions by position if they differ in nothing but namespaces.
    pub fn by_position(&self, reader: Ty, writer: Ty) -> bool {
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
        reach::gather(&self.memory.unlike, reader, writer, &mut |reader, writer, level| {
            if !is_alike_on_top(reader, writer) {
                return 1;
            }
            let inner = reader.get().children().zip(writer.get().children());
            level.below.extend(inner.map(|(r, w)| (Step::Element, reader.at(r), writer.at(w))));
            0
        }) == 0
    }

    /// The branch that Java decodes into, even if that is a record with another name.
    pub fn java_branch(&self, reader: Ty, writer: Ty) -> Option<usize> {
        self.branch_at_depth(reader, writer, 0)
    }

    /// The branch to compare the writer's type with: Java's, unless only its fields match. Failing that, a record of
    /// the same name that Java passed over, since that holds the real cause.
    pub fn meant_branch(&self, reader: Ty, writer: Ty) -> Option<usize> {
        if !writer.is_record() {
            return self.java_branch(reader, writer);
        }
        let is_meant = |&at: &usize| reader.branch(at).is_record() && names::records_match(reader.branch(at), writer);
        let names = [writer.short_name(), short(writer.declared_label())];
        let namesakes = || names.into_iter().flat_map(|name| reader.branches_called(name)).copied().filter(is_meant);
        if let Some(exact) = namesakes().find(|&at| reader.branch(at).label() == writer.label()) {
            Some(exact)
        } else if namesakes().any(|at| self.fits(reader.branch(at), writer, 0)) {
            self.java_branch(reader, writer).filter(is_meant)
        } else {
            namesakes().next()
        }
    }

    fn branch_at_depth(&self, reader: Ty, writer: Ty, depth: usize) -> Option<usize> {
        if writer.name.is_none() {
            let same = reader.branches().position(|branch| branch.same_kind(&writer));
            return same.or_else(|| reader.branches().position(|branch| writer.promotes_to(&branch)));
        }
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

    /// Java's test of whether a record could stand for another, which looks at the fields and little deeper.
    fn fits(&self, reader: Ty, writer: Ty, depth: usize) -> bool {
        if !has_every_needed_field(reader, writer) {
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
            let inner = reader.position_of(&field.name, source).map(|at| reader.field_type(at));
            inner.is_none_or(|inner| self.resolves(inner, writer.at(field.ty), depth + 1))
        });
        self.memory.fitting.borrow_mut().insert(key, fits.into());
        fits
    }

    fn resolves(&self, reader: Ty, writer: Ty, depth: usize) -> bool {
        match (&reader.kind, &writer.kind) {
            (_, Kind::Union(_)) => true,
            (Kind::Union(_), _) => self.branch_at_depth(reader, writer, depth).is_some(),
            (Kind::Record(_), Kind::Record(_)) => has_every_needed_field(reader, writer),
            _ => rules::mismatches(reader, writer).next().is_none(),
        }
    }
}

fn has_every_needed_field(reader: Ty, writer: Ty) -> bool {
    let mut fields = reader.fields().iter().enumerate();
    fields.all(|(at, field)| field.default.is_some() || writer.position_of(&field.name, at).is_some())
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
